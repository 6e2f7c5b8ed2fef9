"""A small C library, which behaves as glibc does. Importing this package fills in the table of its functions."""

from compilerlab.runtime.library import characters, maths, stdio, stdlib, strings  # noqa: F401
