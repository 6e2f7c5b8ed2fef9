"""`why` on Swift. shelf.sil is what Swift 6.0.3 printed for shelf.swift."""

import json
import re
import shutil
from collections import Counter
from functools import cache

import pytest

import compilerlab as cl
from compilerlab.cli import main
from tests.support import SWIFT, error_of

SHELF = SWIFT / "shelf.sil"


@cache
def shelf():
    return cl.why(SHELF)


@pytest.mark.parametrize("name", ["shelf.sil", "closures.sil"])
def test_the_copies_are_those_in_the_sil_that_the_pass_writes(name, tmp_path, capfd):
    assert main(["opt", str(SWIFT / name), "-p", "copy-propagation", "-o", str(tmp_path / name)]) == 0
    written = (tmp_path / name).read_text(encoding="utf-8")
    located = Counter(re.findall(r'= copy_value .*?, loc (?:\* )?"(\w+.swift)":([1-9]\d*)', written))
    assert main(["why", str(SWIFT / name), "--json"]) == 0
    out, err = capfd.readouterr()
    listed = Counter((each["file"], str(each["line"])) for each in json.loads(out))
    assert listed.total() == written.count("= copy_value") and located.total() > 3 and located <= listed
    assert "our analysis and not Swift's optimizer" in err and "%" not in out


@pytest.mark.parametrize(
    ("function", "line", "kind", "words"),
    [
        ("same(_:)", 18, "needed", "It is returned, so the caller gets a reference of its own, and `book` is only"),
        ("Book.lend(to:)", 5, "needed", "The store to `reader.current` on line 5"),
        ("twice()", 28, "needed", "`keep(_:)` on line 28 takes a reference of its own, and `book` is used again on"),
        ("last()", 34, "not removed", "holds the object until line 36. If it were handed on, a `deinit`"),
        ("remind(_:)", 45, "needed", "The closure on line 45"),
        ("has(_:)", 49, "not removed", "does not follow it"),
        ("find(_:)", 55, "needed", "The store on line 55"),
    ],
)
def test_each_reason_speaks_of_the_swift_source(function, line, kind, words):
    (copy,) = [survivor for survivor in shelf() if survivor.function == function]
    assert (copy.file, copy.line, copy.call, copy.kind) == ("shelf.swift", line, "copy_value", kind)
    assert words in copy.reason


def test_a_copy_in_a_loop_comes_first_with_a_caret_and_opens_the_player():
    assert str(shelf()).splitlines()[2:4] == ["   40 |     /* é */ keep(loan.book)", "      | " + " " * 22 + "^"]
    assert shelf()[0].heading == "copy_value of `loan.book`" and shelf()[0].in_loop
    assert "takes over a count" in cl.step(shelf()[0]).step.text


def test_a_module_is_not_changed_and_a_functions_own_name_narrows():
    module = cl.load(SHELF)
    before = str(module)
    assert cl.why(module, function="onlyLooks") == [] and "no copies" in str(cl.why(module["onlyLooks(_:)"]))
    assert [s.function for s in cl.why(module, function="sequel")] == ["Book.sequel.setter"]
    assert str(module) == before


def test_without_the_source_or_without_debug_information_it_says_so(tmp_path):
    report = cl.why(shutil.copy(SHELF, tmp_path))
    assert [s.reason for s in report] == [s.reason for s in shelf()] and "cannot be found" in report.notes[-1]
    (bare := tmp_path / "bare.sil").write_text(re.sub(r", loc .*", "", SHELF.read_text("utf-8")), "utf-8")
    report = cl.why(bare, function="same")
    assert "copy_value" in bare.read_text("utf-8").split("\n")[report[0].line - 1]
    assert "the lines are the SIL's" in report.notes[-1]


def test_sil_that_has_lost_its_ownership_is_refused_with_advice():
    assert "-emit-silgen" in error_of(cl.why, SWIFT / "exits.canonical.sil")


@pytest.mark.swift
def test_a_swift_file_is_compiled_first(monkeypatch):
    monkeypatch.chdir(SWIFT)
    assert {(s.function, s.line) for s in cl.why("shelf.swift", function="twice")} == {("twice()", 28)}
