"""Damaged programs. Whatever is done with one, the only outcomes are a right result or our own error."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab import files
from compilerlab.analysis.verifier import problems
from compilerlab.checker import search
from compilerlab.checker.reports import explore
from compilerlab.draw.cfg import cfg
from compilerlab.ir.opcodes import APPLICATIONS, CALL, OPCODES, PARTIAL_APPLY
from compilerlab.llvm.writer import write_module
from compilerlab.passes.pipeline import PASSES
from compilerlab.sil.writer import write_module as write_sil
from tests.support import LESSONS, PLAYLIST, PROGRAMS, SWIFT, TOUR

READERS = {".ll": cl.parse_llvm, ".ir": cl.parse, ".mini": cl.compile}
SAMPLES = [
    *((path.suffix, path.read_text(encoding="utf-8")) for path in (TOUR, PROGRAMS / "opcodes.ir")),
    *((".ll", path.read_text(encoding="utf-8")) for path in (PLAYLIST, PROGRAMS / "syntax.ll")),
    (".ir", str(cl.load(TOUR, "shared"))),
    (".ir", str(cl.load(LESSONS / "late_retain.ll"))),
    (".ll", (PROGRAMS / "clang" / "clang23.ll").read_text(encoding="utf-8")),
    (".ir", str(cl.load(PROGRAMS / "clang" / "clang15.ll"))),
]
ODDITIES = ["", "0", "-1", "9" * 30, "²", "é", "\0", "\udc80", '"', "\\", "(", "}", "\n", "null", "undef", "void"]
TYPES = [
    "i1",
    "i64",
    "i8",
    "f64",
    '"pair"<16>',
    "ptr",
    "ptr",
    "C",
    "*ptr",
    "*i64",
    "box<C>",
    "unowned<C>",
    "enum.E<void, C>",
    "tuple<i64, C>",
]
PROGRAM = """global @g
declare @use(ptr)
func @two(%a: owned ptr, %b: in *ptr) -> ptr {{ ret %a }}
func @peek(%a: ptr) -> ptr {{
  %n: i64 = load %a
  store %n, %a
  %b = retain %a
  ret %b
}}
func @any<$T>(%a: in *$T) {{
  destroy_addr %a
  ret
}}
func @main() {{
{}
ret
}}"""


@pytest.fixture(autouse=True, scope="module")
def small_budget():
    """Damage makes endless loops, and each would take the checker's whole budget."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "MAX_WORK", 20_000)
        yield


def damaged(text, rng):
    """A word or a line is lost, repeated or put in the wrong place. Like for like gets furthest past the parser."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        pieces = text.splitlines(keepends=True) if rng.random() < 0.25 else re.findall(r"[%@$]?\w+|\s+|.", text)
        here = rng.choice([index for index, piece in enumerate(pieces) if piece.strip()])
        near = pieces[max(0, here - 80) : here + 80]
        alike = [piece for piece in rng.choice([near, pieces]) if kind(piece) == kind(pieces[here])]
        if pieces[here] in OPCODES and rng.random() < 0.5:
            alike = [name for name, row in OPCODES.items() if len(row.takes) == len(OPCODES[pieces[here]].takes)]
        pieces[here] = rng.choice([*[rng.choice(alike)] * 5, pieces[here] + rng.choice(near), rng.choice(ODDITIES), ""])
        text = "".join(pieces)
    return text


def kind(piece):
    return "a" if piece[0].islower() else "A" if piece[0].isupper() else "0" if piece[0].isdigit() else piece[0]


def nonsense(rng):
    """A program that verifies but means nothing: random instructions, mostly such as run without a fault."""
    values = ["null", "undef", "0", "1", "3", "true", "1.5", "@g", "@use", "@two", "@peek", "@any", '"text"']
    lines, made = [], []
    while len(lines) < 10:
        opcode = rng.choice([row for row in OPCODES.values() if row.edges is None] + [CALL, PARTIAL_APPLY] * 20)
        variant = f".{rng.choice(opcode.variants).replace('*', rng.choice('012'))}" if opcode.variants else ""
        count = (
            rng.choice([2, 2, 3])
            if opcode in APPLICATIONS
            else len(opcode.takes)
            + rng.choice([-1, 0, 0, 1]) * ((opcode.takes[-1:] and opcode.takes[-1][-1] in "*?") or 0)
        )
        operands = ", ".join(rng.choice(values + made * 3) for _ in range(count))
        if opcode in APPLICATIONS:
            operands = "{}({})".format(*operands.partition(", ")[::2])
        name = f"%v{len(lines)}"
        result = {"": "", "stated": f"{name}: {rng.choice(TYPES)} = "}.get(opcode.gives, f"{name} = ")
        types = f"<{rng.choice(TYPES)}>" * ("typed" in opcode.traits or "@any" in operands[:4])
        flags = rng.choice(["", "", "[take]", "[init]", "[imprecise]"])
        line = f"{result * (opcode.name != 'call' or rng.random() < 0.5)}{opcode}{variant}{types} {operands} {flags}"
        with suppress(cl.Error):
            faults = cl.run(cl.parse(PROGRAM.format("\n".join([*lines, line])))).faults
            if rng.random() < 0.05 or all(fault.kind == "leak" for fault in faults):
                lines.append(line)
                made += [name] * line.startswith(name)
    return PROGRAM.format("\n".join(lines))


def put_to_use(suffix, text, rng):
    try:
        module = READERS[suffix](text)
    except cl.Error as error:
        assert str(error)
        return
    assert str(cl.parse(str(module))) == str(module)
    with suppress(cl.Error):
        write_module(module)
    passes = rng.sample(PASSES, 5)
    better = cl.optimize(module, passes)
    assert [problem for function in better for problem in problems(function)] == []
    for function in module:
        with suppress(cl.Error):
            repr(cl.run(function, max_steps=3000))
    for function in rng.sample(list(module), min(len(list(module)), 3)):
        cfg(function)
        report = cl.check(function, better, trips=1)
        # LLVM's own optimizer, which `arc` follows, has faults. No other pass may have one.
        assert "arc" in passes or not report.counterexample, (passes, report, str(module))
        assert not explore(function, function, trips=1).counterexample, str(function)


@pytest.mark.parametrize("suffix", READERS)
@given(rng=st.randoms(use_true_random=True))
def test_a_damaged_program(suffix, rng):
    put_to_use(suffix, damaged(rng.choice([text for own, text in SAMPLES if own == suffix]), rng), rng)


@settings(max_examples=settings().max_examples // 2)
@given(st.randoms(use_true_random=True))
def test_damaged_sil(rng):
    text = re.sub(r" *// (users?|id):.*", "", (SWIFT / "handles.sil").read_text(encoding="utf-8"))
    try:
        module = files.read(files.source("damaged.sil", damaged(text, rng)), files.READERS[".sil"])
    except cl.Error as error:
        assert str(error).startswith("damaged.sil:")
        return
    better = cl.optimize(module, rng.sample(["closures", "inline", "copy-propagation"], 3))
    assert [problem for function in better for problem in problems(function)] == []
    with suppress(cl.Error):
        write_sil(better)


@given(st.randoms(use_true_random=True))
def test_a_senseless_program(rng):
    put_to_use(".ir", nonsense(rng), rng)


@pytest.mark.parametrize("suffix", [*READERS, ".sil"])
@given(content=st.binary() | st.text().map(str.encode))
def test_any_bytes(suffix, content, tmp_path_factory):
    (path := tmp_path_factory.getbasetemp() / f"any{suffix}").write_bytes(content)
    try:
        assert list(cl.load(path)) == []
    except cl.Error as error:
        assert path.name in str(error)
