"""The IR: SSA form with block arguments, one shape of instruction and one table of opcodes."""

from compilerlab.ir.builder import Builder
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Bundle, Edge, Instruction
from compilerlab.ir.journal import Journal
from compilerlab.ir.types import Type
from compilerlab.ir.values import Argument, Value, literal

__all__ = [
    "Argument",
    "Block",
    "Builder",
    "Bundle",
    "Cloner",
    "Edge",
    "Function",
    "Instruction",
    "Journal",
    "Module",
    "Type",
    "Value",
    "literal",
]
