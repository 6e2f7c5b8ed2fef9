"""Reads and writes LLVM IR. No other package knows its syntax.

What we model becomes our opcodes, and what passes may rely on becomes plain attributes. The rest of
an instruction's text rides along in the attribute `llvm`, a template with a `?` for each operand.
The reader is one recursive-descent parser in layers, each file adding rules to the one before:
tokens, types, attributes, constants, calls, instructions, and the module in `reader.py`.
"""

__all__: list[str] = []
