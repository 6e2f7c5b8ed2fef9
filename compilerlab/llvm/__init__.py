"""Reads and writes LLVM IR. No other package knows its syntax.

What an instruction means becomes our opcodes and typed attributes. What is left of its text, such as the name of a
struct type, rides along in the attribute `llvm`: a template with a `?` for each operand, which only the writer reads.

The reader is recursive descent. `reader.py` reads a module and `bodies.py` a function, with a rule for each kind of
instruction. They share one `Context`, which holds the tokens and the small readers of types, attributes and operands.
"""

__all__: list[str] = []
