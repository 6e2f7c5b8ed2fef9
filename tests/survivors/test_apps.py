"""`why` on code as applications have it: categories, macros, inlined helpers, exceptions and C++."""

from functools import cache

import pytest

import compilerlab as cl
from tests.oracle.counting_calls import differences
from tests.support import PROGRAMS

pytestmark = pytest.mark.llvm

APPS = PROGRAMS / "apps"
FLAGS = "-target arm64-apple-macos13 -fobjc-arc -O2 -g"


@pytest.fixture(autouse=True)
def _clang(monkeypatch):
    monkeypatch.setenv("CC", "clang-19")


@cache
def why(name):
    return cl.why(APPS / name, FLAGS)


def said(name, function, line):
    return "\n".join(repr(s) for s in why(name) if function in s.function and s.line == line)


@pytest.mark.parametrize("name", sorted(path.name for path in APPS.glob("*.m*")))
def test_the_calls_are_the_builds(name):
    assert not differences(why(name), APPS / name, FLAGS) and why(name).notes == []
    assert {s.kind for s in why(name)} <= {"needed", "not removed", "call result"}
    assert not any("`%" in s.reason or s.line == 1 for s in why(name))


@pytest.mark.parametrize(
    ("name", "function", "line", "words"),
    [
        ("Cache.m", "trim", 44, "retain of `last->_next`. Needed. It is stored in `last->_previous->_next`"),
        ("Cache.m", "length", 72, "retain of `node`. Not removed. ARC holds it until a release on this line."),
        ("Tree.m", "insert:", 34, "the old value of `_left` or the old value of `_right`"),
        ("Bridge.m", "Rotate", 54, "the old value of a part of `gRing`"),
        ("Bus.m", "boot]", 56, "claim_rv of the result of a call through a block"),
        ("Downloader.m", "get:", 44, "destroy_weak of the block's `self_weak_`"),
        ("Downloader.m", "cancellerFor:", 66, "holds this parameter until line 68"),
        ("Downloader.m", "get:", 40, "Read `self->_queue` in place of `self.queue`"),
        ("Machine.m", "step", 36, "it becomes one of several objects"),
        ("View.m", "description", 75, "while this statement uses it"),
        ("Store.mm", "Put", 33, "until line 39"),
        ("Store.mm", "Describe", 43, "retain of `prefix`"),
        ("Scene.mm", "cxx_destruct", 5, "release of an instance variable"),
    ],
)
def test_a_reason_is_true_of_the_source(name, function, line, words):
    assert words in said(name, function, line)


@pytest.mark.parametrize(
    ("name", "function", "line"), [("Tree.m", "mirror", 51), ("Machine.m", "runForever", 43), ("Bridge.m", "Save", 64)]
)
def test_a_local_is_not_offered_as_borrowed_if_its_object_must_be_held(name, function, line):
    """One overwrites the object's other owner, and one calls a method that does. The third asks for a precise lifetime."""
    assert "Not removed" in said(name, function, line) and "Declare" not in said(name, function, line)


def test_a_call_that_runs_only_after_an_exception_is_marked():
    releases = [s for s in why("Scene.mm") if "rename" in s.function and s.heading == "release of `old`"]
    assert sorted(s.after_exception for s in releases) == [False, True]
    assert "release of `old`, after an exception" in str(why("Scene.mm"))


def test_what_cannot_be_listed_or_quoted_is_noted(tmp_path):
    (path := tmp_path / "a.m").write_text("@interface A\n- (id)retain;\n@end\nvoid f(A *a) { [a retain]; }\n")
    assert "not listed: 1 call of `objc_retain`" in cl.why(path, "-target arm64-apple-macos13 -O2").notes[-1]
    path.write_text('#line 9 "a.y"\nid make(void);\nvoid f(void) { make(); }\n')
    assert "no source is found for `f`" in cl.why(path, "-fembed-bitcode").notes[0]


def test_a_file_of_flags_is_the_whole_build(tmp_path):
    (flags := tmp_path / "flags.rsp").write_text("-target arm64-apple-macos13 -fobjc-arc")
    assert {s.kind for s in cl.why(APPS / "Tree.m", [f"@{flags}"], function="mirror")} == {"not optimized"}


def test_arc_plus_is_not_tried_on_a_function_of_a_great_many_calls(tmp_path):
    functions = (f"void f{count}(void) {{ {'show(make());' * count} }}\n" for count in (1, 251))
    (path := tmp_path / "a.m").write_text("id make(void);\nvoid show(id);\n" + "".join(functions))
    report = cl.why(path)
    assert {s.function for s in report if s.remedies} == {"f1"} and "not tried on `f251`" in report.notes[0]
