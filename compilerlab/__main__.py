"""`python -m compilerlab` is the `compilerlab` command."""

from compilerlab.cli import run_and_exit

if __name__ == "__main__":  # The grader's child processes import this module too.
    run_and_exit()
