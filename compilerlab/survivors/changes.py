"""Changes to a function's source that may spare it some counting calls. They are only proposals until compiled.

Compiling shows that the calls go. It cannot show that the program is still safe, so each change states its condition.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from compilerlab.analysis.uses import is_a
from compilerlab.errors import Source
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Module
from compilerlab.ir.values import Value
from compilerlab.passes.arc.roots import operand_root
from compilerlab.survivors.function_names import spellings
from compilerlab.survivors.functions import Examined
from compilerlab.survivors.ownership import taken_object
from compilerlab.survivors.report import Kind, Survivor
from compilerlab.survivors.source_text import SourceText, text_of

_BORROWED = "__attribute__((objc_externally_retained))"
_CLASS = re.compile(r"-\[([\w$]+)")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Change(NamedTuple):
    function: str  # Its name in the IR.
    extent: range  # Of the function's text.
    edits: list[Edit]
    survivors: list[Survivor]  # Those that it is aimed at.
    advice: str
    condition: str


class _Site(NamedTuple):
    """A function whose text has been found, with the survivors that come from that text."""

    examined: Examined
    text: SourceText
    body: range
    survivors: list[Survivor]
    assigned: set[str]

    def change(self, edits: list[Edit], survivors: list[Survivor], advice: str, condition: str) -> Change:
        function = self.examined.function
        assert function.location
        return Change(
            function.name, range(function.location.offset, self.body.stop), edits, survivors, advice, condition
        )


def proposals(functions: Mapping[Examined, list[Survivor]], source: Source, module: Module) -> list[Change]:
    # A change to inlined code would also change its callers, and each function's gain must be its own change's.
    places = {
        i.location for function in module for i in function.instructions() if i.location and i.location.inlined_at
    }
    inlined = {place.offset for place in places if place.source is source}
    defined = {spelling for function in module for spelling in spellings(function.name)}
    changes = []
    for examined, survivors in functions.items():
        body = _body(examined, source)
        if body and not any(offset in body for offset in inlined):
            own = [s for s in survivors if s.instruction and s.location.source is source and not s.location.inlined_at]
            site = _Site(examined, text_of(source), body, own, _assigned(examined))
            changes += [
                *_borrow_parameters(site),
                *_borrow_locals(site, defined),
                *_skip_getters(site, module),
                *_read_once(site),
            ]
    return changes


def _assigned(examined: Examined) -> set[str]:
    """The variables and properties that a function sets. An object which only one of those holds may die in it."""
    names = set()
    for instruction in examined.function.instructions():
        if setter := re.fullmatch(r"set(\w+):", str(instruction.attrs.get("selector", ""))):
            names.add(_bare(setter[1]))
        elif instruction.opcode in (op.STORE, op.STORE_STRONG):
            address = instruction.operands[1 if instruction.opcode is op.STORE else 0]
            names.add(_bare(examined.say.slot(address, instruction)))
    return names


def _bare(name: str) -> str:
    """It is the same for `other->_items`, `items` and the `Items` of `setItems:`."""
    return name.rpartition("->")[2].strip("`_").lower()


def _body(examined: Examined, source: Source) -> range | None:
    """The braces around all of the function's code."""
    start = examined.function.location
    if examined.is_artificial or start is None or start.source is not source:
        return None
    text, openers = text_of(source), [start.offset]
    if "_block_invoke" in examined.name:  # Only its line is known, and that may have several.
        line = range(start.offset, source.line_ends[start.line - 1])
        openers = [offset for offset in reversed(line) if text.char(offset) == "^"]
    places = filter(None, (examined.say.own_place(i) for i in examined.function.instructions() if i.opcode in op.CALLS))
    offsets = [place.offset for place in places if not place.inlined_at]
    bodies = filter(None, map(text.body_after, openers))
    return next((body for body in bodies if offsets and all(offset in body for offset in offsets)), None)


def _with_partners(site: _Site, takers: list[Survivor]) -> list[Survivor]:
    releases = {
        end for taker in takers if taker.instruction for end in site.examined.reasons.partners(taker.instruction)
    }
    return takers + [survivor for survivor in site.survivors if survivor.instruction in releases]


def _stuck_retains(site: _Site) -> Iterator[tuple[Survivor, Value]]:
    for survivor in site.survivors:
        if is_a(survivor.instruction, op.RETAIN) and survivor.why.kind is Kind.NOT_REMOVED:
            yield survivor, operand_root(survivor.instruction)


def _borrow_parameters(site: _Site) -> Iterator[Change]:
    retains = [retain for retain, _ in _stuck_retains(site) if retain.instruction in site.examined.say.entry_retains]
    if retains:
        edit = Edit(site.body.start, site.body.start, f" {_BORROWED} ")
        advice = f"Put `{_BORROWED}` before the function's `{{`"
        yield site.change([edit], _with_partners(site, retains), advice, "callers keep the arguments alive")


def _borrow_locals(site: _Site, defined: set[str]) -> Iterator[Change]:
    """For `Song *song = _current;`, where the object has an owner already. The file's other code may well set that."""
    calls = [call for call in site.examined.function.instructions() if call.opcode in op.CALLS]
    if any((call.attrs.get("selector") or call.operands[0].name.removeprefix("\1")) in defined for call in calls):
        return
    edits, retains, names = [], [], []
    for retain, root in _stuck_retains(site):
        variable = site.examined.say.variables.get(root)
        if not (is_a(root, op.LOAD) and variable and variable.location and variable.location.line == retain.line):
            continue
        if _bare(site.examined.say.slot(root.operands[0], root)) not in site.assigned:
            declaration = re.compile(rf"[^;\n]*?\b{re.escape(variable.name)}()\s*=\s*(?:self->)?\w+\s*;")
            found = declaration.match(site.text.code, variable.location.offset)
            if not found or "objc_precise_lifetime" in found[0]:  # The programmer has asked for that retain.
                continue
            if retain.location.offset < found.end() and f"`{variable.name}`" not in names:
                edits.append(Edit(found.start(1), found.start(1), f" {_BORROWED}"))
                retains.append(retain)
                names.append(f"`{variable.name}`")
    if retains:
        advice = f"Declare {' and '.join(names)} with `{_BORROWED}`"
        condition = "nothing that the function calls sets the variable that it is copied from"
        yield site.change(edits, _with_partners(site, retains), advice, condition)


def _skip_getters(site: _Site, module: Module) -> Iterator[Change]:
    """For `self.items`, if the getter is Clang's own and only reads `_items`."""
    owner = _CLASS.search(site.examined.title)
    edits: dict[int, Edit] = {}
    results = []
    names: dict[str, None] = {}
    for survivor in site.survivors:
        if owner and survivor.call == "retain_rv" and survivor.why.kind is Kind.CALL_RESULT and survivor.instruction:
            message = taken_object(survivor.instruction) or survivor.instruction
            name, end = str(message.attrs.get("selector", "")), survivor.location.offset
            start = end - len("self.")
            is_dotted = site.text.word(end) == name and site.text.start_of_chain(end) == start
            is_own = name and is_dotted and site.text.word(start) == "self"
            if is_own and _is_plain(owner[1], name, site.text, module) and _bare(name) not in site.assigned:
                edits[start] = Edit(start, end, "self->_")
                results.append(survivor)
                names[name] = None
    if results:
        # In a block, `self` may be a strong copy of a weak one. A bare `_items` would capture the method's.
        prefix = "self->_" if "_block_invoke" in site.examined.name else "_"
        advice = "Read " + " and ".join(f"`{prefix}{name}` in place of `self.{name}`" for name in names)
        advice += f" on {site.examined.say.lines((s.instruction for s in results if s.instruction), 'and')}"
        condition = "no subclass overrides the getter, and the property is not set while its object is in use"
        yield site.change(list(edits.values()), _with_partners(site, results), advice, condition)


def _is_plain(owner: str, name: str, text: SourceText, module: Module) -> bool:
    """Whether Clang wrote the getter, in this file, and it is neither atomic nor weak."""
    getter = next((module[each] for each in (f"-[{owner} {name}]", f"_i_{owner}__{name}") if each in module), None)
    if getter is None or name in _special_properties(text):
        return False
    return not any(i.opcode in (*op.CALLS, op.LOAD_WEAK, op.LOAD_WEAK_RETAINED) for i in getter.instructions())


@lru_cache(maxsize=1)
def _special_properties(text: SourceText) -> set[str]:
    """Those with a getter that is written out, or with a variable that is not named `_name`."""
    names = set(re.findall(r"^\s*-\s*\([^\n]*\)\s*([\w$]+)\b[^:;{]*;?\s*{", text.code, re.MULTILINE))
    for listed in re.findall(r"@synthesize([^;]*)", text.code):
        pairs = ("".join(item.split()).partition("=") for item in listed.split(","))
        names |= {name for name, _, variable in pairs if variable != f"_{name}"}
    return names


def _read_once(site: _Site) -> Iterator[Change]:
    """For a block that reads `weakSelf` again and again. A block inside it would come to capture the strong copy."""
    code = site.text.code
    if "_block_invoke" not in site.examined.name or "^" in code[site.body.start : site.body.stop]:
        return
    reads = defaultdict(list)
    for survivor in site.survivors:
        if survivor.call == "load_weak_retained" and (name := survivor.subject.strip("`")).isidentifier():
            reads[name].append(survivor)
    for name, loads in reads.items():
        mentions = list(
            re.compile(rf"(?<![\w$.>]){name}\b(\s*=(?!=))?").finditer(code, site.body.start, site.body.stop)
        )
        if len(loads) > 1 and not any(mention[1] for mention in mentions):
            opening = Edit(
                site.body.start + 1, site.body.start + 1, f"__strong __typeof__({name}) {name}__held = {name};"
            )
            edits = [opening, *(Edit(mention.start(), mention.end(), f"{name}__held") for mention in mentions)]
            advice = f"Read `{name}` once, into a strong variable at the start of the block"
            yield site.change(edits, loads, advice, "it does no harm that the object lives until the block ends")
