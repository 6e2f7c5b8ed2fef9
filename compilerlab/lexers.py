"""Pygments lexers for the IR and for Mini. Installing compilerlab registers them as `compilerlab-ir` and `mini`."""

import re
from importlib.resources import files
from typing import ClassVar

from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

from compilerlab.ir.opcodes import OPCODES
from compilerlab.ir.types import CONVENTIONS

_NAME = r'(?:"[^"\n]*"|(?:[\w$.]|-(?!>))+)'
_GRAMMAR = files("compilerlab.mini").joinpath("grammar.lark").read_text(encoding="utf-8")


class IrLexer(RegexLexer):
    name = "compilerlab IR"
    aliases = ("compilerlab-ir",)
    filenames = ("*.ir",)
    tokens: ClassVar = {
        "root": [
            (r"[^\S\n]+|\n", Whitespace),
            (r"(;|//|^%%ir\b).*", Comment.Single),
            (rf"^{_NAME}(?=[(:])", Name.Label),
            (rf"%{_NAME}", Name.Variable),
            (rf"@{_NAME}", Name.Function),
            (r'"[^"\n]*"', String),
            (r"-?[0-9][\w.-]*", Number),
            (words(["func", "declare", "global", "throws", "with", *CONVENTIONS], suffix=r"(?![\w.])"), Keyword),
            (words(["true", "false", "null", "undef", "poison", "none"], suffix=r"(?![\w.])"), Keyword.Constant),
            (words(OPCODES, suffix=r"(\.\w+)*\b"), Name.Builtin),
            (r"(i[0-9]+|f64|ptr|void|string|[$A-Z]\w*)\b", Keyword.Type),
            (_NAME, Name),
            (r"->|\S", Punctuation),
        ]
    }


class MiniLexer(RegexLexer):
    name = "Mini"
    aliases = ("mini",)
    filenames = ("*.mini",)
    tokens: ClassVar = {
        "root": [
            (r"[^\S\n]+|\n", Whitespace),
            (r"(//|^%%mini\b).*", Comment.Single),
            (r"/\*(?s:.*?)\*/", Comment.Multiline),
            (r'"([^"\\\n]|\\.)*"', String),
            (r"[0-9]\w*", Number),
            (words(["true", "false", "nil"], suffix=r"\b"), Keyword.Constant),
            (words(re.findall(r'"([a-z]+)"', _GRAMMAR), suffix=r"\b"), Keyword),
            (r"[A-Z]\w*", Keyword.Type),
            (r"\w+(?=\()", Name.Function),
            (r"\w+", Name),
            (r"[-+*/%!&|<>=?]", Operator),
            (r"\S", Punctuation),
        ]
    }
