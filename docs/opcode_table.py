"""Writes opcodes.md from the opcode table: `uv run docs/opcode_table.py`."""

from pathlib import Path

from compilerlab.ir import opcodes

PAGE = Path(__file__).with_name("opcodes.md")
INTRODUCTION = """\
# Opcodes

`docs/opcode_table.py` writes this page from the table in `compilerlab/ir/opcodes.py`.

**Takes** has a word for each operand. `same` is the type of the operand before, `*` repeats and `?` is
optional. **Gives** is the result's type; `stated` means that the instruction must say it. **Kind** is what
the ARC optimizer must assume:
"""


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def page() -> str:
    lines = [INTRODUCTION, *(f"- {kind.name.lower()}: {kind.value}." for kind in opcodes.Kind), ""]
    lines += [row("Opcode", "Takes", "Gives", "Kind", "Meaning"), "|---" * 5 + "|"]
    for opcode in opcodes.OPCODES.values():
        takes = f"`{' '.join(opcode.takes)}`" if opcode.takes else ""
        variants = f" Variants: `{' '.join(opcode.variants)}`." if opcode.variants else ""
        lines.append(row(f"`{opcode}`", takes, opcode.gives, opcode.kind.name.lower(), opcode.summary + variants))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
