"""What compilerlab adds to IPython: diagrams for functions and modules, and the cell magics."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from compilerlab import files
from compilerlab.analysis.verifier import OwnershipError
from compilerlab.draw import pages
from compilerlab.errors import Error, Source
from compilerlab.ir.functions import Function, Module

_SUFFIXES = {"ir": ".ir", "llvm": ".ll", "mini": ".mini", "c": ".c", "objc": ".m", "sil": ".sil", "swift": ".swift"}
_CLEANUPS = re.compile(r"--cleanups[= ]+(\S+)")
_FIRST_FLAG = re.compile(r"(?:^|\s)(?=-)")


def register(shell: Any) -> None:
    formatters = shell.display_formatter.formatters
    formatters["text/html"].for_type(Function, pages.function_html)
    formatters["text/html"].for_type(Module, pages.module_html)
    formatters["text/plain"].for_type(Function, lambda function, printer, _: printer.text(str(function)))
    shell.display_formatter.mimebundle_formatter.for_type_by_name("compilerlab.survivors.report", "Report", _listing)
    for name, suffix in _SUFFIXES.items():
        shell.register_magic_function(_magic(shell, name, suffix), "cell", name)


def _read_or_show(text: Source, reader: Callable[[Source], Module]) -> Module:
    try:
        return files.read(text, reader)
    except OwnershipError as error:
        from IPython.display import display

        from compilerlab.api import step

        display(step(error))  # type: ignore[no-untyped-call]
        raise


def _listing(report: Any) -> Any:
    from compilerlab.widgets.listing import Listing

    return Listing(report)._repr_mimebundle_()


def _magic(shell: Any, name: str, suffix: str) -> Callable[[str, str], Module]:
    def magic(line: str, cell: str) -> Module:
        variable, flags, reader = line.strip(), "", files.READERS.get(suffix)
        if name == "mini" and (option := _CLEANUPS.search(variable)):
            variable, reader = _CLEANUPS.sub("", variable).strip(), files.mini_reader(option[1])
        if suffix in files.COMPILERS and (first := _FIRST_FLAG.search(variable)):
            variable, flags = variable[: first.start()].strip(), variable[first.end() :]
        if variable and not variable.isidentifier():
            raise Error(f"`%%{name}` takes one Python name to keep the module in, as in `%%{name} module`")
        if reader:
            # The magic's own line is put back, so that an error's line number is the cell's.
            module = _read_or_show(files.source("<cell>", "\n" + cell), reader)
        else:
            module = files.COMPILERS[suffix](Path(f"cell{suffix}"), flags, cell)
        if variable:
            shell.user_ns[variable] = module
        return module

    magic.__doc__ = f"Read the cell as a {suffix} file and draw it. `%%{name} NAME` also keeps it in NAME."
    if suffix in files.COMPILERS:
        magic.__doc__ += " Flags for the compiler may follow."
    return magic
