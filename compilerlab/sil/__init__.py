"""Reads and writes Swift's SIL. No other package knows its syntax.

Reading goes from `reader.py` (a file into functions) through `statements.py` (a line into its parts) and
`meanings.py` (SIL's instructions into ours) to `bodies.py`, which builds the blocks. `inference.py` then works out
what the text leaves unsaid. What we do not model rides along in attributes whose names start with `sil`, and
`writer.py` puts it back.
"""
