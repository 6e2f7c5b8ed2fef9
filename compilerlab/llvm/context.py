"""What every rule of the reader is given."""

from compilerlab.errors import Source
from compilerlab.ir.functions import Module
from compilerlab.llvm.attributes import AttributeReader
from compilerlab.llvm.metadata import MetadataReader
from compilerlab.llvm.operands import OperandReader
from compilerlab.llvm.tokens import Tokens
from compilerlab.llvm.types import TypeReader


class Context:
    """The module so far, and readers for the small parts of the syntax. They all move the one cursor, `tokens`."""

    def __init__(self, source: Source) -> None:
        self.module = Module()
        self.tokens = Tokens(source)
        self.types = TypeReader(self.tokens)
        self.attributes = AttributeReader(self.tokens, self.types)
        self.operands = OperandReader(self.tokens, self.types, self.module)
        self.metadata = MetadataReader(self.tokens)
        self.triple = ""  # The machine and system that the code is for, such as `arm64-apple-macos13`.
