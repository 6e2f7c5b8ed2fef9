"""Builds C and Objective-C with the user's own Clang.

`commands.py` decides the flags, `builds.py` calls Clang, `sources.py` finds the files that debug information
names, and `loading.py` makes a module of it all.
"""

__all__: list[str] = []
