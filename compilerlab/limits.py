"""The default limits that a caller can raise. They stand apart so that naming one imports nothing slow."""

MAX_STEPS = 5_000_000  # Of one run.
TRIPS = 4  # Round unknown loops, in one execution that the checker tries.
