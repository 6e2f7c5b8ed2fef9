"""What compilerlab adds to IPython: diagrams for functions and modules, and the cell magics."""

import re
from collections.abc import Callable
from typing import Any

from compilerlab import files
from compilerlab.draw import pages
from compilerlab.errors import Error
from compilerlab.ir.functions import Function, Module

_SUFFIXES = {"ir": ".ir", "llvm": ".ll", "mini": ".mini"}
_CLEANUPS = re.compile(r"--cleanups[= ]+(\S+)")


def register(shell: Any) -> None:
    formatters = shell.display_formatter.formatters
    formatters["text/html"].for_type(Function, pages.function_html)
    formatters["text/html"].for_type(Module, pages.module_html)
    formatters["text/plain"].for_type(Function, lambda function, printer, _: printer.text(str(function)))
    for name, suffix in _SUFFIXES.items():
        shell.register_magic_function(_magic(shell, name, suffix), "cell", name)


def _magic(shell: Any, name: str, suffix: str) -> Callable[[str, str], Module]:
    def magic(line: str, cell: str) -> Module:
        variable, reader = line.strip(), files.READERS[suffix]
        if name == "mini" and (option := _CLEANUPS.search(variable)):
            variable, reader = _CLEANUPS.sub("", variable).strip(), files.mini_reader(option[1])
        if variable and not variable.isidentifier():
            raise Error(f"`%%{name}` takes one Python name to keep the module in, as in `%%{name} module`")
        # The magic's own line is put back, so that an error's line number is the cell's.
        module = files.read(files.source("<cell>", "\n" + cell), reader)
        if variable:
            shell.user_ns[variable] = module
        return module

    magic.__doc__ = f"Read the cell as a {suffix} file and draw it. `%%{name} NAME` also keeps it in NAME."
    return magic
