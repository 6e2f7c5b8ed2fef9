"""The module that a C or Objective-C source stands for."""

import sys
from collections.abc import Callable, Iterator

from compilerlab.analysis.verifier import verify
from compilerlab.clang.builds import build_with_lines, debug_build, watched_build
from compilerlab.clang.commands import Command
from compilerlab.clang.sources import Sources
from compilerlab.errors import Error, Source
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.printer import BARE
from compilerlab.llvm.debug_info import DebugInfo
from compilerlab.llvm.dumps import BEFORE, with_bodies
from compilerlab.llvm.reader import read_module
from compilerlab.llvm.source_terms import in_source_terms
from compilerlab.texts import MAX_FILE_BYTES


def load(command: Command) -> Module:
    """In Objective-C, each function is as the ARC optimizer met it. So `arc` does to it what the real build did."""
    if command.language == "c":
        text, warnings = build_with_lines(command)
    else:
        _, later, warnings = debug_build(command)
        text = with_bodies(later, watched_build(command, BEFORE))
    sys.stderr.write(warnings)
    module, debug = read_output(text, command), DebugInfo(text, Sources(command).find)
    verify(module)
    for function in module:
        in_source_terms(function, debug)
    return module


def with_source(function: Function) -> tuple[Function, dict[str, str]]:
    """If the function is from a .ll file whose source can be found, a copy in the source's terms.

    With it comes what each of its values and instructions now reads as, by what it read as before.
    """
    header = str(function.attrs.get("llvm", ""))
    if "!dbg" not in header or not function.location or function.location.source.is_compiled:
        return function, {}
    debug = DebugInfo(str(function.module.attrs.get("llvm.tail", "")), Sources.of(function.module).find)
    subprogram = debug.subprogram(header)
    if not subprogram or not subprogram.location:
        return function, {}
    copy = Cloner().clone_module(function.module)[function.name]
    in_source_terms(copy, debug)
    return copy, dict(zip(_texts(function), _texts(copy), strict=True))


def _texts(function: Function) -> Iterator[str]:
    for block in function.blocks:
        yield from map(BARE.value, (*block.arguments, *block.instructions))
        for instruction in block.instructions:
            text = BARE.instruction(instruction)
            yield from (repr(instruction), text, text.partition(" = ")[2])


def read_output(text: str, command: Command, reader: Callable[[Source], Module] = read_module) -> Module:
    if len(text) > MAX_FILE_BYTES:
        raise Error(f"the IR of {command.name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return reader(Source(f"<Clang's IR of {command.name}>", text))
