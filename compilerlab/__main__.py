"""`python -m compilerlab` is the `compilerlab` command."""

from compilerlab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
