"""What `why` can be asked about."""

from pathlib import Path

from compilerlab import files
from compilerlab.clang.commands import command_for
from compilerlab.errors import Error
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Module
from compilerlab.survivors.builds import report_on_build
from compilerlab.survivors.copies import report_on_copies
from compilerlab.survivors.modules import report_on_module
from compilerlab.survivors.report import Report

_SWIFT = (".swift", ".sil", ".sib", ".swiftmodule")
_OTHER_CODE = "For Mini and for our own IR, use `cl.step` or `compilerlab opt FILE -p arc --explain`"


def report_on_file(path: Path, flags: files.Flags, function: str | None, database: Path | None) -> Report:
    suffix = path.suffix.lower()
    if suffix in (".m", ".mm", ".c"):
        return report_on_build(command_for(path, flags, database), function)
    if suffix not in (".ll", ".bc", *_SWIFT):
        raise Error(f"`why` takes a .m, .mm, .ll, .swift or .sil file, and {path} is none of those. {_OTHER_CODE}")
    if database:
        raise Error(f"{path} is not built by Clang, so it takes no {database.name}")
    report_on = report_on_copies if suffix in _SWIFT else report_on_module
    return report_on(files.load(path, flags=flags), str(path), function)


def report_on_code(module: Module, function: str | None) -> Report:
    if "sil" in module.attrs:
        return report_on_copies(Cloner().clone_module(module), "This module", function)
    if not all("llvm" in each.attrs for each in module):
        raise Error(f"`why` explains LLVM IR and SIL, and this module is neither. {_OTHER_CODE}")
    return report_on_module(Cloner().clone_module(module), "This module", function and function.removeprefix("\1"))
