"""Metadata: the numbered nodes at the end of a module, and what it means to attach one to an instruction."""

import re
from collections.abc import Iterable

from compilerlab.llvm.facts import Facts, integers
from compilerlab.llvm.spellings import IMPRECISE
from compilerlab.llvm.tokens import Tokens

_NODE = re.compile(r"![0-9]+")
_WORD = re.compile(r'![0-9]+|!"[^"]*"|[-\w]+')


class MetadataReader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._texts: dict[str, str] = {}  # For each node, its text.
        self._first_nodes: dict[str, str] = {}  # For each text, the first node that has it.

    def define_node(self) -> None:
        tokens = self.tokens
        name = tokens.advance()
        tokens.expect("=")
        start = tokens.index
        tokens.skip_metadata()
        self._texts[name] = tokens.text(start)
        self._first_nodes.setdefault(self._texts[name], name)

    def pass_over(self, nodes: Iterable[str]) -> None:
        """These are defined, but their text has been left out."""
        self._texts |= {node: node for node in nodes}

    def check_all_defined(self) -> None:
        tokens = self.tokens.tokens
        missing = [token for token in self.tokens.distinct - self._texts.keys() if _NODE.fullmatch(token)]
        if missing:
            index = min(map(tokens.index, missing))
            raise self.tokens.error(f"the metadata node {tokens[index]} is never defined", index)

    def attachments(self) -> Facts:
        """The metadata that ends an instruction."""
        tokens = self.tokens
        attrs: Facts = {}
        while tokens.accept(","):
            if not tokens.at_metadata():
                raise tokens.expected("metadata, such as `!dbg !7`")
            kind, start = tokens.advance(), tokens.index
            tokens.skip_metadata()
            node = tokens.text(start)
            content = self._texts.get(node, node)
            if kind == "!dbg":
                attrs["debug_loc"] = node
            elif kind == IMPRECISE:
                # Releases merge only if their nodes are the same, and nodes with equal content are.
                same = node if content.startswith("distinct") else self._first_nodes.get(content, node)
                attrs["imprecise"] = True if content.replace(" ", "") == "!{}" else same
            else:
                attrs["metadata"] = f"{attrs.get('metadata', '')}, {kind} {node}"
                attrs |= self._promises(kind, node)
        return attrs

    def _promises(self, kind: str, node: str) -> Facts:
        if kind in ("!nonnull", "!noundef"):
            return {kind[1:]: True}
        if kind == "!invariant.load":
            return {"invariant": True}
        parts = self._parts(node)
        if kind == "!llvm.loop" and any('!"llvm.loop.mustprogress"' in self._parts(part) for part in parts):
            return {"mustprogress": True}
        if kind == "!range":
            return {"range": integers(parts)}
        if kind.startswith("!dereferenceable") and (sizes := integers(parts)):
            return {"dereferenceable": sizes[0], **({"or_null": True} if kind.endswith("null") else {})}
        if kind == "!tbaa" and len(parts) > 1:
            # A tag names the type of the whole object, then the type that is accessed, and its offset in the whole.
            whole, accessed = (self._type_name(part) for part in parts[:2])
            if accessed != "omnipotent char":  # C lets a `char` reach an object of any type.
                path = "" if whole == accessed else f" in {whole}+{''.join(map(str, integers(parts)[:1]))}"
                return {"alias_class": accessed + path}
        return {}

    def _type_name(self, node: str) -> str:
        return next((part[2:-1] for part in self._parts(node) if part.startswith('!"')), "") or node

    def _parts(self, node: str) -> list[str]:
        return _WORD.findall(self._texts.get(node, node))
