"""What each opcode does. Importing this package fills in the machine's tables.

An operation is given the machine `m`, the instruction `i` and its operands' values, and returns its result.
"""

from compilerlab.runtime.operations import (  # noqa: F401
    aggregates,
    allocation,
    blocks,
    builtins,
    computing,
    control,
    counting,
    memory,
)
