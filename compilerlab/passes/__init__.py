"""Passes rewrite a function in place, and narrate what they do. `cl.optimize` runs them by name, on a copy."""
