"""Helpers that several test files share."""

import difflib
from collections import Counter
from pathlib import Path
from textwrap import dedent

import pytest

import compilerlab as cl
from compilerlab.analysis.verifier import verify
from compilerlab.ir import Function
from compilerlab.llvm.writer import write_module
from tests.oracle import compare

ROOT = Path(__file__).parent.parent
LESSONS = ROOT / "notebooks"
PLAYLIST = LESSONS / "playlist.ll"
PROGRAMS = ROOT / "tests" / "programs"
SWIFT = PROGRAMS / "swift"
TOUR = PROGRAMS / "tour.mini"
STRATEGIES = ("inline", "shared")

DECLARATIONS = """
declare @use(ptr)
declare @clobber()
declare @make() -> ptr
declare @peek(ptr) [writes=nothing]
global @g
global @forever [inert]
"""


def function(body, header="(%x: ptr, %y: ptr, %c: i1)"):
    """A function in our IR, with some declarations to call."""
    return cl.parse(f"{DECLARATIONS}func @f{header} {{\n{dedent(body)}\n}}")["f"]


def ownership_form(body):
    """The text of a function that owns `%x` and is lent `%g`. Semicolons stand for the ends of lines."""
    declared = "declare @take(owned ptr)\ndeclare @look(ptr)\ndeclare @make() -> ptr"
    return f"{declared}\nfunc @f(%x: owned ptr, %g: ptr, %c: i1) [ossa] {{\n{body.replace('; ', chr(10))}\n}}"


def lines(code):
    """A function's labels and instructions, without the attributes that nearly every call has."""
    text = str(code)
    for mark in ("tail, ", ", tail", "nounwind, ", ", nounwind", " [tail]", " [nounwind]"):
        text = text.replace(mark, "")
    return [line.strip() for line in text.splitlines()[1:-1]]


def error_of(action, *args, **options):
    with pytest.raises(cl.Error) as caught:
        action(*args, **options)
    return str(caught.value)


def assert_agrees_with_llvm(text, passes="arc"):
    """Our result must be opt-19's, function by function. With no pass, that checks the round trip."""
    expected = compare.functions(text, "objc-arc" if passes else "verify")
    actual = compare.functions(write_module(cl.optimize(cl.parse_llvm(text), passes)))
    assert expected
    assert actual.keys() == expected.keys()
    for name in expected:
        difference = difflib.unified_diff(expected[name].splitlines(), actual[name].splitlines(), lineterm="")
        assert actual[name] == expected[name], "\n".join([name, *difference])


def output_of(code, *arguments, **options):
    """What a program prints, as words. It must have no fault."""
    run = cl.run(code, *arguments, **options)
    assert run.faults == []
    return " ".join(run.output.split())


def checked(module, passes):
    """The module after some passes, verified."""
    better = cl.optimize(module, passes)
    verify(better)
    return better


def opcodes_in(code):
    functions = [code] if isinstance(code, Function) else code
    return Counter(instruction.opcode.name for f in functions for instruction in f.instructions())
