"""What `why` can be asked about."""

from pathlib import Path

from compilerlab import files
from compilerlab.clang.commands import command_for
from compilerlab.errors import Error
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Module
from compilerlab.survivors.builds import report_on_build
from compilerlab.survivors.modules import report_on_module
from compilerlab.survivors.report import Report

_OTHER_CODE = "For Mini and for our own IR, use `cl.step` or `compilerlab opt FILE -p arc --explain`"


def report_on_file(path: Path, flags: files.Flags, function: str | None, database: Path | None) -> Report:
    suffix = path.suffix.lower()
    if suffix in (".m", ".mm", ".c"):
        return report_on_build(command_for(path, flags, database), function)
    if suffix not in (".ll", ".bc"):
        raise Error(f"`why` takes a .m, .mm or .ll file, and {path} is none of those. {_OTHER_CODE}")
    if database:
        raise Error(f"{path} is read without a compiler, so it takes no {database.name}")
    return report_on_module(files.load(path, flags=flags), str(path), function)


def report_on_code(module: Module, function: str | None) -> Report:
    if not all("llvm" in each.attrs for each in module):
        raise Error(f"`why` explains what Clang made, and this module is not LLVM IR. {_OTHER_CODE}")
    return report_on_module(Cloner().clone_module(module), "This module", function and function.removeprefix("\1"))
