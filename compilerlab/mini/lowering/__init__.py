"""Turns a checked Mini program into IR. One lowering drives either cleanup stack.

Counting is naive, as in a real front end: reading a variable or a field retains, and a fresh value is
forwarded. Each class below adds one job to the one before: `places`, `calls`, `expressions`,
`conditions`, `declarations`, `statements`, and `functions`, where it starts.
"""
