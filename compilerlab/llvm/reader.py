"""Reads a module. Anything may be used before it is defined, so the text is first cut into its
top-level entities, and those are read kind by kind: types, attributes, headers and last the bodies.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from compilerlab.errors import Source
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.names import read_name, unquote
from compilerlab.ir.scanner import END
from compilerlab.ir.scope import Scope
from compilerlab.ir.types import PTR, VOID, Foreign, Parameter, Pointer, Signature
from compilerlab.ir.values import Argument, Attribute, Constant, Global, Literal
from compilerlab.llvm import intrinsics
from compilerlab.llvm.attributes import Found, function_facts, number, pointer_facts
from compilerlab.llvm.bodies import BodyReader
from compilerlab.llvm.tokens import words
from compilerlab.llvm.types import round_up

_KEYWORDS = words("define declare attributes source_filename module uselistorder uselistorder_bb")
_REPLACEABLE = words("weak linkonce common extern_weak")  # The linker may put another definition in its place.
_LINKAGE = _REPLACEABLE | words("""
    private internal available_externally appending linkonce_odr weak_odr external dso_local dso_preemptable
    default hidden protected dllimport dllexport thread_local unnamed_addr local_unnamed_addr
    externally_initialized
""")
_PLACEMENT = words("unnamed_addr local_unnamed_addr addrspace comdat")
_POINTER_BITS = re.compile(r'(?:"|-)p0?:([0-9]{1,3}):')
_NODE = re.compile(r"![0-9]+")
_LANDMARKS = frozenset({*_KEYWORDS, "target", "{", "}", "=", END})


def read_module(source: Source) -> Module:
    """Read LLVM IR. The result is not yet verified."""
    return _ModuleReader(source).read()


class _ModuleReader(BodyReader):
    def read(self) -> Module:
        entities = self.entities()
        # A `blockaddress` names a block in text that no edit would keep up to date.
        tokens = self.tokens if "blockaddress" in self.source.text else []
        named = (tokens[at + 2] for at, token in enumerate(tokens) if token == "blockaddress")
        self.with_labels_taken = {read_name(name[1:]) for name in named if name[:1] == "@" and name[1:]}
        by_kind: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for start, end in entities:
            word = self.tokens[start]
            by_kind["global" if word in ("define", "declare") or word[0] == "@" else word[0]].append((start, end))
        for start, _ in by_kind["%"]:
            self.named_types[self.tokens[start]] = Foreign(self.tokens[start])
        rules = {"t": self.setting, "s": self.setting, "m": self.setting, "%": self.type_definition}
        for kind, rule in (rules | {"a": self.attribute_group, "!": self.node}).items():
            for start, end in by_kind[kind]:
                self.seek(start)
                rule()
                self.end_entity(end)
        self.check_nodes()
        unfinished = []
        for start, end in by_kind["global"]:
            self.seek(start)
            unfinished.append((self.variable() if self.token[0] == "@" else self.header(), self.index, end))
        for finish, index, end in unfinished:
            self.seek(index)
            finish()
            self.end_entity(end)
        texts = {"llvm.head": "smt%$", "llvm.tail": "a!^"}
        for key, kinds in texts.items():
            lines = [self.text(*run) for run in sorted(run for kind in kinds for run in by_kind[kind])]
            self.module.attrs = {**self.module.attrs, key: "\n".join(lines)} if lines else self.module.attrs
        return self.module

    def entities(self) -> list[tuple[int, int]]:
        """The run of tokens that each top-level entity takes."""
        tokens, starts, depth, opener = self.tokens, [], 0, 0
        for index, token in enumerate(tokens):
            if token not in _LANDMARKS:
                continue
            if token == "{":
                depth, opener = depth + 1, opener if depth else index
            elif token == "}":
                depth -= depth > 0
            elif depth:
                if token in ("define", "declare", END):
                    raise self.error("this `{` is never closed", opener)
            elif token in _KEYWORDS or (token == "target" and tokens[index + 1] != "("):
                starts.append(index)
            elif token == "=" and index and tokens[index - 1][0] in "@%$!^":
                starts.append(index - 1)
        starts.append(tokens.index(END))
        self.end_entity(starts[0])
        return list(pairwise(starts))

    def end_entity(self, end: int) -> None:
        if self.index != end:
            hint = "; this looks like compilerlab's IR, which belongs in a .ir file or a %%ir cell"
            raise self.expected("`define`, `declare` or a global", hint if self.token == "func" else "")

    def setting(self) -> None:
        word = self.advance()
        if word == "module":
            self.expect("asm")
        elif word == "target" and not (self.accept("triple") or self.accept("datalayout")):
            raise self.expected("`triple` or `datalayout`")
        if word != "module":
            self.expect("=")
        if (bits := _POINTER_BITS.search(self.string())) and word == "target":
            self.pointer_size = int(bits[1]) // 8

    def type_definition(self) -> None:
        name = self.advance()
        self.expect("=", "type")
        if self.accept("opaque"):
            return
        is_struct = "{" in (self.token, self.peek())
        type = self.type()
        if is_struct and type in self.shapes:
            self.shapes[self.named_types[name]] = self.shapes[type]
        else:
            self.named_types[name] = type

    def attribute_group(self) -> None:
        self.expect("attributes")
        name = self.advance()
        self.expect("=", "{")
        found: Found = {}
        while not self.accept("}"):
            found |= self.attributes()
            if self.token != "}":  # The braces show where a group ends, so a newer attribute can pass.
                self.skip()
        self.groups[name] = found

    def node(self) -> None:
        name = self.advance()
        self.expect("=")
        start = self.index
        self.skip_metadata()
        self.nodes[name] = self.text(start)
        self.first_nodes.setdefault(self.nodes[name], name)

    def check_nodes(self) -> None:
        missing = [token for token in set(self.tokens) - self.nodes.keys() if _NODE.fullmatch(token)]
        if missing:
            index = min(map(self.tokens.index, missing))
            raise self.error(f"the metadata node {self.tokens[index]} is never defined", index)

    def variable(self) -> Callable[[], None]:
        """Declare a variable, and return the rule that reads the rest once all globals are known."""
        location, name = self.location(), self.name("@")
        self.expect("=")
        start = self.index
        self.skip_words(_LINKAGE)
        pointer = Pointer(self.address_space()) if self.token == "addrspace" else PTR
        self.skip_words(_LINKAGE)
        linkage = set(self.tokens[start : self.index])
        if self.token not in ("global", "constant", "alias", "ifunc"):
            raise self.expected("`global`, `constant` or `alias`")
        kind, held = self.advance(), self.type()
        variable = self.module.add(Global(pointer, name), location)

        def finish() -> None:
            attrs: dict[str, Attribute] = {kind: True} if kind != "global" else {}
            is_defined = not linkage & {"external", "extern_weak"}
            if kind in ("alias", "ifunc"):
                self.expect(",")
                is_bare = self.token in ("bitcast", "getelementptr", "addrspacecast", "inttoptr")
                variable.mention((self.value(PTR if is_bare else self.type()),))
            elif is_defined:
                value = self.value(held)
                variable.mention((value,) if isinstance(value, (Global, Constant)) else ())
                if value.name not in ("null", "zeroinitializer"):
                    initial = value.value if isinstance(value, Literal) else None
                    attrs["initial"] = initial if isinstance(initial, int) else "other"
            found = self.properties()
            if "section" in found:
                attrs["section"] = unquote(found["section"][0])
            if '"objc_arc_inert"' in found:
                attrs["inert"] = True
            if linkage & _REPLACEABLE:
                attrs["replaceable"] = True
            elif is_defined and kind in ("global", "constant") and (layout := self.layout(held)):
                attrs["size"] = round_up(layout.size, number(found, "align"))
            variable.attrs = attrs | {"llvm": self.text(start)}

        return finish

    def properties(self) -> Found:
        """What follows a variable's initializer: `, section "x", align 8`, metadata and attributes."""
        found: Found = {}
        while self.accept(","):
            word = self.advance()
            if word in ("section", "partition", "code_model"):
                found[word] = [self.string()]
            elif word == "align":
                found[word] = [str(self.integer())]
            elif word[0] == "!":
                self.skip_metadata()
            elif self.token == "(":
                self.skip()
        return found | self.attributes()

    def header(self) -> Callable[[], None]:
        """Like `variable`, for a function."""
        is_defined, start = self.advance() == "define", self.index
        self.holes.clear()
        while self.at_metadata():
            self.advance()
            self.skip_metadata()
        self.skip_words(_LINKAGE)
        self.calling_convention()
        of_result, result = self.attributes(), self.type()
        location = self.location()
        self.holes.append((self.index, self.index + 1))
        function = self.module.add(Function(self.name("@"), Signature((), VOID)), location)
        function.location = location
        scope, arguments, of_parameters = Scope(function, self), [], []
        self.next_number = 0

        def parameter() -> Parameter | None:
            if self.accept("..."):
                return None
            type, found = self.type(), self.attributes()
            at, name = self.index, self.name("%") if self.token[:1] == "%" else ""
            of_parameters.append(found)
            if is_defined:
                self.holes.append((at, self.index))
                arguments.append(Argument(type, self.numbered(name, at), pointer_facts(found)))
                scope.define(arguments[-1], at)
            return Parameter(type)

        self.expect("(")
        listed = self.separated(parameter, ")")
        function.type = Signature(tuple(filter(None, listed)), result, None in listed)
        own = self.placement()
        facts = intrinsics.facts_of(function.name, function_facts(own, of_result, of_parameters))
        holes, next_number = self.holes.copy(), self.next_number
        if is_defined:
            facts = facts | {word: True for word in ("noinline", "naked", "returns_twice") if word in own}
            facts |= {"replaceable": True} if _REPLACEABLE.intersection(self.tokens[start : self.index]) else {}
            facts |= {"labels_taken": True} if function.name in self.with_labels_taken else {}

        def finish() -> None:
            while self.token in ("prefix", "prologue", "personality"):
                word, value = self.advance(), self.value(self.type())
                if word == "personality":
                    facts["personality"] = value.name
                if word == "personality" and value.name in intrinsics.FUNCLET_PERSONALITIES:
                    facts["funclets"] = True
            while is_defined and self.at_metadata():
                self.advance()
                self.skip_metadata()
            self.holes, self.next_number = holes, next_number
            function.attrs = facts | {"llvm": self.template(start)}
            if is_defined:
                self.body(scope, arguments)

        return finish

    def placement(self) -> Found:
        """What follows a function's parameters: its attributes, among words on where it goes."""
        found: Found = {}
        while True:
            start = self.index
            self.skip_words(_PLACEMENT)
            found |= self.attributes()
            if self.token in ("section", "partition", "gc"):
                self.advance()
                self.string()
            if self.index == start:
                return found
