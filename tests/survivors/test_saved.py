"""`why` on IR that was saved, which needs no Clang."""

import shutil

import pytest

import compilerlab as cl
from compilerlab.survivors.function_names import functions_named
from compilerlab.survivors.ownership import counting_call
from tests.support import LESSONS, PLAYLIST, TOUR, error_of

SAVED = LESSONS / "playlist-debug.ll"


@pytest.fixture(autouse=True)
def _no_clang(monkeypatch, tmp_path):
    monkeypatch.setenv("CC", "absent")
    monkeypatch.chdir(tmp_path)


def test_the_lessons_file_finds_its_source_wherever_the_two_are(tmp_path):
    (folder := tmp_path / "my course").mkdir()
    shutil.copy(SAVED, folder)
    (folder / "playlist.m").write_text((LESSONS / "playlist.m").read_text(), encoding="utf-8-sig", newline="\r\n")
    report = cl.why(folder / SAVED.name)
    assert report.notes == [] and {s.file for s in report} == {"my course/playlist.m"}
    assert "retain_rv and release of `song.next`, in a loop" in str(report)


@pytest.mark.llvm
def test_the_lessons_file_gives_what_the_real_build_does(monkeypatch):
    monkeypatch.setenv("CC", "clang-19")
    saved, built = ([(s.function, s.call, s.kind) for s in cl.why(path)] for path in (SAVED, LESSONS / "playlist.m"))
    assert sorted(saved) == sorted(built), "run `compilerlab opt playlist.m -o playlist-debug.ll` in notebooks/"


@pytest.mark.parametrize(("text", "note"), [(None, "cannot be found"), ("// New.\n" * 60, "has changed")])
def test_a_missing_or_changed_source_is_not_quoted(text, note, tmp_path):
    shutil.copy(SAVED, tmp_path)
    if text:
        (tmp_path / "playlist.m").write_text(text)
    report = cl.why(SAVED.name)
    assert f"playlist.m {note}" in report.notes[0] and {s.file for s in report} == {SAVED.name}


def test_without_debug_information_the_calls_are_those_that_arc_leaves():
    module = cl.load(PLAYLIST)
    before, report = str(module), cl.why(module)
    left = [(f.name.lstrip("\1"), counting_call(i)) for f in cl.optimize(module) for i in f.instructions()]
    assert sorted((s.function, s.call) for s in report) == sorted(pair for pair in left if pair[1])
    assert "no debug information" in report.notes[0] and str(module) == before
    assert {s.function for s in cl.why(module["last"])} == {"last"}


def test_the_player_opens_at_the_deciding_step_in_the_sources_terms():
    retain = next(s for s in cl.why(SAVED, function="play_all") if s.call == "retain" and s.line == 26)
    player = cl.step(retain)
    assert "pool_pop" in player.step.text and player.selected is retain.instruction
    texts = "".join(player.everything()["recording"]["page"]["texts"])
    assert "Source: playlist.m" in texts and "[%song next]" in texts and "objc_msgSend(" not in texts


def test_a_loaded_file_steps_in_the_sources_terms_and_its_own_names_still_work():
    function = cl.load(SAVED)["play_all"]
    call = next(i for i in function.instructions() if i.bundles)
    player = cl.step(function)
    player.why(repr(call))
    assert repr(player.selected) == "%owner = call [%song owner] with retain_rv()"
    assert "objc_msgSend" in repr(call) and call.location.source.name == str(SAVED)


def test_other_code_is_refused_with_advice():
    assert "--explain" in error_of(cl.why, TOUR)
    assert "--explain" in error_of(cl.why, cl.load(TOUR))
    assert "takes no flags" in error_of(cl.why, SAVED, "-O2")


NAMES = ["\1-[Feed merge:with:]", "\1+[Feed(Old) load]", "__19-[Feed merge:with:]_block_invoke_2", "_i_Song__setNext_", "_ZN4Feed5drainEv", "last", "Shelf.add<A>(_:to:)", "closure #1 in Shelf.add<A>(_:to:)"]  # fmt: skip


@pytest.mark.parametrize(
    ("wanted", "indices"),
    [
        ("-[Feed merge:with:]", [0, 2]),
        ("merge:with:", [0, 2]),
        ("merge", [0, 2]),
        ("+[Feed load]", [1]),
        ("-[Song setNext:]", [3]),
        ("Feed::drain", [4]),
        ("@last", [5]),
        ("Shelf.add", [6, 7]),
        ("add(_:to:)", [6, 7]),
    ],
)
def test_a_function_is_found_by_its_own_name(wanted, indices):
    assert functions_named(NAMES, wanted) == [NAMES[index] for index in indices]
