import re
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest

import compilerlab as cl
from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.analysis.cleanups import cleanup_of
from compilerlab.draw.cfg import whole_cfg
from compilerlab.sil.writer import write_module
from tests.support import SWIFT, error_of

FILES = sorted(SWIFT.glob("*.sil"))
EXITS = (SWIFT / "exits.sil").read_text(encoding="utf-8")


def load_text(text, folder):
    (path := folder / "some.sil").write_text(text, encoding="utf-8", newline="")
    return cl.load(path)


def shown(function):
    """The words of a diagram."""
    return " ".join(" ".join(ElementTree.fromstring(whole_cfg(function).svg()).itertext()).split())


def instructions(text):
    """How often each instruction stands in a file. We make a constant afresh for each of its users."""
    words = re.findall(
        r"^  (?:[%(][^=\n]*= )?([a-z_]+)\b", text[text.index("\nsil ") : text.index("\nsil_vtable")], re.M
    )
    return Counter(word for word in words if word not in ("integer_literal", "function_ref", "metatype"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_nothing_is_lost_in_writing(path, tmp_path):
    original, written = path.read_text(encoding="utf-8"), write_module(cl.load(path))
    assert instructions(written) == instructions(original)
    tables = [line for line in original.splitlines() if line.startswith(("sil_", "import ", "  #", "  method "))]
    assert set(tables) <= set(written.splitlines())
    assert write_module(load_text(written, tmp_path)) == written


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_sil_survives_being_kept_in_our_own_text(path):
    module = cl.load(path)
    assert write_module(cl.parse(str(module))) == write_module(module)


def test_a_function_answers_to_its_name_and_to_its_symbol():
    module = cl.load(SWIFT / "exits.sil")
    assert module["attempt(_:)"] is module["attempt"] is module["$s5exits7attemptyS2iKF"]


def test_a_diagram_speaks_of_the_swift_program():
    text = shown(cl.load(SWIFT / "exits.sil")["attempt(_:)"])
    assert "destroy_value %outer" in text and "look(_:)" in text and "let inner = Lease(2)" in text
    assert "$s5exits" not in text and "@convention" not in text


def test_lines_are_not_shown_from_a_program_that_was_edited_since(tmp_path):
    (tmp_path / "exits.swift").write_text("// A new line.\n" + (SWIFT / "exits.swift").read_text(encoding="utf-8"))
    assert "Lease(" not in shown(load_text(EXITS, tmp_path)["attempt(_:)"]).replace("Lease.", "")
    shutil.copy(SWIFT / "exits.swift", tmp_path)
    assert "Lease(2)" in shown(load_text(EXITS, tmp_path)["attempt(_:)"])


def test_each_exit_unwinds_the_cleanup_stack():
    blocks = cl.load(SWIFT / "exits.sil")["attempt(_:)"].blocks
    cleanups = [[c.label for i in b.instructions if (c := cleanup_of(i)) and not c.is_temporary] for b in blocks]
    assert list(filter(None, cleanups)) == [
        ["inner", "defer", "outer"],  # throw Refused()
        ["borrow of outer", "borrow of inner", "inner", "defer", "outer"],  # return inner.id
        ["defer", "outer"],  # guard ... else { return 0 }
    ]


@pytest.mark.parametrize("name", ["exits.sil", "exits.canonical.sil"])
def test_every_analysis_has_steps_to_show(name):
    function = cl.load(SWIFT / name)["search(_:)"]
    for analysis in ANALYSES:
        steps = cl.trace(function, analysis).steps
        assert len(steps) > 1 and not any("None" in step.text for step in steps), analysis


def test_what_needs_swifts_library_is_declined(tmp_path):
    module = cl.load(SWIFT / "exits.sil")
    for action, *arguments in [(cl.run, module), (cl.check, module, module), (cl.save, module, tmp_path / "a.ll")]:
        assert "Swift's library" in error_of(action, *arguments)


def test_a_header_may_have_brackets_within_brackets(tmp_path):
    words = '[_specialize exported: false, kind: full, where T == [String]] [_semantics "@no : $"]'
    module = load_text(f"sil {words} @f : $@convention(thin) <T> (@in_guaranteed T) -> ()\n", tmp_path)
    assert f"sil {words} @f :" in write_module(module)


def test_an_unknown_instruction_rides_along_and_its_operand_is_left_unchecked(tmp_path):
    text = "sil [ossa] @f : $@convention(thin) (@owned C) -> () {\nbb0(%0 : @owned $C):\n  swallow %0 : $C\n  %2 = tuple ()\n  return %2 : $()\n}\n"
    module = load_text(text, tmp_path)
    assert "  swallow %0 : $C" in write_module(module).splitlines()
    assert "1 value could not be checked" in cl.trace(module["f"], "ownership").steps[-1].text


@pytest.mark.parametrize("edit", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")])
def test_a_file_from_windows_reads_the_same(edit, tmp_path):
    assert write_module(load_text(edit(EXITS), tmp_path)) == write_module(load_text(EXITS, tmp_path))


@pytest.mark.parametrize("after", ["bb0(%0 : $Int32", "%9 = appl", "destroy_value %28 :", "sil_vtable Lease {\n  #Le"])
def test_a_file_that_was_cut_short_says_so(after, tmp_path):
    message = error_of(load_text, EXITS[: EXITS.index(after) + len(after)], tmp_path)
    assert re.search(r"some\.sil:\d+:\d+: error: .*cut short", message)


def test_a_binary_module_is_named_as_such(tmp_path):
    (path := tmp_path / "module.sil").write_bytes(b"\xe2\x9c\xa8\x0e\x01\x08\x00\x00\x4f\x02\x00\x00\x07\x01")
    assert re.search(r"module\.sil:1:\d+: error: this is a binary file", error_of(cl.load, path))


def test_swifts_counting_in_llvm_ir_is_pointed_out():
    text = "declare ptr @swift_retain(ptr)\ndefine void @f(ptr %x) {\n  call ptr @swift_retain(ptr %x)\n  ret void\n}"
    with pytest.warns(match="swift_retain.*SIL"):
        cl.optimize(cl.parse_llvm(text))
