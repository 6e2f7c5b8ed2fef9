"""Keeps opened types apart when code has been copied.

An instruction that opens an existential defines a new type, which SIL names by a UUID. Two copies of that instruction
in one function must not share one. A mention of the UUID means the nearest such instruction that dominates it.
"""

import re
import uuid

from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.orders import reverse_postorder
from compilerlab.ir.functions import Block, Function

_UUID = re.compile(r"[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}")
_OPENING = re.compile(
    rf'  %\d+ = open_(?:existential_\w+ .* to \$.*?@opened\(|pack_element .*uuid )"?({_UUID.pattern})'
)


def rename_archetypes(function: Function, lines: dict[Block, list[str]]) -> None:
    """Change the lines of each block in place."""
    opened = [found[1] for block in lines.values() for line in block if (found := _OPENING.match(line))]
    if len(set(opened)) == len(opened):
        return
    parents, copies = Dominators(function).parent, dict.fromkeys(opened, 0)
    meanings: dict[Block, dict[str, str]] = {}
    for block in reverse_postorder(function):
        names = meanings[block] = dict(meanings[parents[block]]) if block in parents else {}
        for index, line in enumerate(lines[block]):
            if found := _OPENING.match(line):
                copies[found[1]] += 1
                names[found[1]] = str(uuid.uuid5(uuid.UUID(found[1]), str(copies[found[1]]))).upper()
            for old in _UUID.findall(line):
                line = line.replace(old, names.get(old, old))
            lines[block][index] = line
