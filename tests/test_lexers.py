import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Keyword, Name, String

from tests.support import PROGRAMS, TOUR


def kinds(lexer, text):
    return {word: kind for kind, word in get_lexer_by_name(lexer).get_tokens(text)}


def test_the_ir():
    found = kinds("compilerlab-ir", 'func @"a;b"(%x: owned ptr) {\nretained:\n  retain %x ; why\n  br retained\n}')
    assert [found[word] for word in ('@"a;b"', "%x", "owned", "ptr", "retain", "; why", "retained")] == [
        *(Name.Function, Name.Variable, Keyword, Keyword.Type, Name.Builtin, Comment.Single, Name)
    ]


def test_mini():
    found = kinds("mini", 'func f(deferred: Node?) { defer { print("// if") } } /* a\nb */')
    assert [found[word] for word in ("defer", "deferred", "Node", "print", '"// if"', "/* a\nb */")] == [
        *(Keyword, Name, Keyword.Type, Name.Function, String, Comment.Multiline)
    ]


@pytest.mark.parametrize("path", [TOUR, PROGRAMS / "opcodes.ir"], ids=lambda path: path.name)
def test_a_whole_file_is_coloured_by_its_name(path):
    tokens = list(get_lexer_for_filename(path.name).get_tokens(text := path.read_text(encoding="utf-8")))
    assert "".join(word for _, word in tokens) == text
    assert Error not in {kind for kind, _ in tokens}
