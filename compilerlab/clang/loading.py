"""The module that a C or Objective-C source stands for."""

import sys

from compilerlab.analysis.verifier import verify
from compilerlab.clang.builds import build_with_lines, watched_build
from compilerlab.clang.commands import Command
from compilerlab.clang.sources import Sources
from compilerlab.errors import Error, Source
from compilerlab.ir.functions import Module
from compilerlab.llvm.debug_info import DebugInfo
from compilerlab.llvm.dumps import with_bodies
from compilerlab.llvm.reader import read_module
from compilerlab.llvm.source_terms import in_source_terms
from compilerlab.texts import MAX_FILE_BYTES


def load(command: Command) -> Module:
    """In Objective-C, each function is as the ARC optimizer met it. So `arc` does to it what the real build did."""
    if command.language == "c":
        text, warnings = build_with_lines(command)
    else:
        _, dumps, warnings = watched_build(command)
        text = with_bodies(dumps.module, dumps.before)
    sys.stderr.write(warnings)
    module, debug = read_output(text, command), DebugInfo(text, Sources(command).find)
    verify(module)
    for function in module:
        in_source_terms(function, debug)
    return module


def read_output(text: str, command: Command) -> Module:
    if len(text) > MAX_FILE_BYTES:
        raise Error(f"the IR of {command.name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return read_module(Source(f"<Clang's IR of {command.name}>", text))
