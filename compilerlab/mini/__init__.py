"""Mini: Swift's surface with C's jumps, just large enough to need every mechanism that we teach.

`parser` makes a tree, `program` checks it and `lowering` turns it into IR. docs/mini.md is the language's manual.
"""

__all__: list[str] = []
