"""Exercises, and the grading of them. docs/teaching.md says how to write one."""

from compilerlab.grading import samples
from compilerlab.grading.exercises import Exercise
from compilerlab.grading.judging import as_function, attempt, expect, expect_safe, require

__all__ = ["Exercise", "as_function", "attempt", "expect", "expect_safe", "require", "samples"]
