"""Finds a function by the name that its programmer knows it by, in Objective-C, C++ or Swift."""

import re
from collections.abc import Iterable

from compilerlab.errors import Error, suggestion


def functions_named(names: Iterable[str], wanted: str) -> list[str]:
    """Those that a programmer means by `-[Feed merge:]`, `merge:` or `merge`, with the blocks that are inside them."""
    names, wanted = list(names), wanted.strip().removeprefix("@")
    found = [name for name in names if wanted in spellings(name)]
    if not found:
        known = [name.removeprefix("\1") for name in names]
        hint = suggestion(wanted, [spelling for name in names for spelling in spellings(name)])
        listed = ", ".join(f"`{name}`" for name in known[:8]) + (" and more" if len(known) > 8 else "")
        raise Error(f"there is no function `{wanted}`{hint or '; there is ' + (listed or 'none')}")
    return found


def spellings(name: str) -> list[str]:
    name = name.removeprefix("\1")
    if block := re.fullmatch(r"__[0-9]*(.+)_block_invoke[_.0-9]*", name):
        return [name, *spellings(block[1])]
    if method := re.fullmatch(r"([-+])\[([^ (]+)(?:\(.*\))? (.+)\]", name):
        sign, owner, selector = method.groups()
    elif method := re.fullmatch(r"_([ic])_([^_]+)_[^_]*_(.+)", name):  # The GNU runtimes write `_` for `:`.
        sign, owner, selector = "-" if method[1] == "i" else "+", method[2], method[3]
        if selector.endswith("_"):
            selector = re.sub(r"(?<=[^_])_", ":", selector)
    else:
        return [name, *_cpp_spellings(name), *_swift_spellings(name)]
    return [name, f"{sign}[{owner} {selector}]", f"[{owner} {selector}]", selector, selector.partition(":")[0]]


def _cpp_spellings(name: str) -> list[str]:
    """`_ZN4Feed5mergeEv` is `Feed::merge`: each part has its length in front."""
    prefix = re.match(r"_Z(N?)[KL]?", name)
    parts: list[str] = []
    rest = name[prefix.end() :] if prefix else ""
    while prefix and (length := re.match(r"[0-9]{1,4}", rest)) and (prefix[1] or not parts):
        end = length.end() + int(length[0])
        parts.append(rest[length.end() : end])
        rest = rest[end:]
    return ["::".join(parts), parts[-1]] if parts else []


def _swift_spellings(name: str) -> list[str]:
    """`closure #1 in Shelf.add(_:)` is a part of `Shelf.add(_:)`, `add(_:)`, `Shelf.add` and `add`."""
    own = re.sub(r" #[0-9]+$|<[^<>]*>", "", name).rpartition(" in ")[2].removeprefix("static ")
    found = re.fullmatch(r"([\w.]+?)(?:(\(.*\))|\.(?:[gs]etter|modify|read|[a-z]+[sS]et))", own)
    if not found:
        return []
    path, labels = found[1], found[2] or ""
    last = path.rpartition(".")[2]
    return [own, last + labels, path, last]
