"""What each opcode does. Importing this package fills in the machine's table.

An operation is given the machine `m`, the instruction `i` and its operands' values, and returns its result.
"""

from compilerlab.runtime.operations import allocation, computing, control, counting, memory  # noqa: F401
