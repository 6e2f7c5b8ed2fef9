import pytest

import compilerlab as cl
from tests.support import error_of, function


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("retain %c\nret", "`retain` needs a reference, but %c is i1"),
        ("retain\nret", "takes 1 operand, but has 0"),
        ("%v = release %x\nret", "gives no result"),
        ("%v = add 1, %c\nret", "needs equal types"),
        ("%v = cmp %x, %y\nret", "must be one of `cmp.eq`"),
        ("call @use()\nret", "@use takes 1 argument, but is given 0"),
        ("ret %x", "@f returns void, but %x is ptr"),
        ("ret\nret", "this can never run"),
        ("br entry", "nothing may jump to the entry block"),
        ("cond_br %c -> b\nb:\nret", "leads to 2 blocks"),
        ("br b\nb(%v: ptr):\nret", "block `b` takes 1 argument, but is given 0"),
        ("br b(%c)\nb(%v: ptr):\nret", "argument 1 of block `b` must be ptr"),
        ("switch 1 -> b, 2: b, 2: b\nb:\nret", "all different"),
        ("release %v\n%v = call @make()\nret", "used before its definition"),
        ("%v = invoke @make() -> a, b\na:\nret\nb:\nrelease %v\nret", "returns normally, but the path entry -> b"),
    ],
)
def test_a_fault_is_explained(body, message):
    assert message in error_of(function, body)


def test_a_fault_of_dominance_shows_the_path_that_misses_the_definition():
    body = """
        cond_br %c -> left, right
        left:
          %v = call @make()
          br join
        right:
          br join
        join:
          release %v
          ret"""
    assert "%v is defined in `left`, but the path entry -> right -> join gets here" in error_of(function, body)


def test_a_branch_that_is_like_a_sound_one_must_still_fit_its_target():
    text = "define void @f() {\nentry:\n  br label %again\nagain:\n  br label %entry\n}"
    assert "nothing may jump to the entry block" in error_of(cl.parse_llvm, text)


def test_unreachable_code_may_use_anything():
    assert len(function("ret\ndead:\n%a: ptr = retain %b\n%b = retain %a\nbr dead").blocks) == 2
