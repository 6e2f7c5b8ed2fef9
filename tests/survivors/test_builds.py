"""`why` on real builds, judged by what Clang itself prints."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from functools import cache

import pytest

import compilerlab as cl
from compilerlab.cli import main
from compilerlab.survivors import builds
from compilerlab.survivors.ownership import counting_call
from compilerlab.survivors.text import as_text
from tests.oracle.counting_calls import calls_in_build, differences
from tests.support import LESSONS, PROGRAMS, ROOT, error_of

pytestmark = pytest.mark.llvm

APPLE = "-target arm64-apple-macos13 -fobjc-arc -fblocks"
IDIOMS, SHOP = PROGRAMS / "idioms.m", PROGRAMS / "shop.m"


@pytest.fixture(autouse=True)
def _clang(monkeypatch):
    monkeypatch.setenv("CC", "clang-19")


@cache
def shop():
    return cl.why(SHOP)


def the(function, call, line, report=None):
    (found,) = [s for s in report or shop() if (s.function, s.call, s.line) == (function, call, line)]
    return found


@pytest.mark.parametrize(
    ("path", "flags"),
    [
        (IDIOMS, f"{APPLE} -O1"),
        (IDIOMS, f"{APPLE} -Os -g -fobjc-arc-exceptions"),
        (IDIOMS, "-target x86_64-windows-msvc -fobjc-runtime=gnustep-2.0 -fobjc-arc -fblocks -O2 -x objective-c++"),
        (SHOP, f"{APPLE} -O2 -g"),
        (SHOP, "-target x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc -fblocks -O3 -g"),
        (LESSONS / "playlist.m", f"{APPLE} -O2 -g"),
    ],
    ids=lambda value: getattr(value, "name", value.split(" -fblocks ")[-1] if isinstance(value, str) else ""),
)
def test_the_calls_are_the_builds_and_each_has_a_line_and_a_reason(path, flags):
    report = cl.why(path, flags)
    assert report and not differences(report, path, flags) and report.notes == []
    for survivor in report:
        assert (survivor.file, survivor.line > 1) == (str(path), True)
        assert survivor.kind in ("needed", "not removed", "call result")
        assert "%" not in survivor.reason and "objc_msgSend" not in survivor.reason


def test_a_pair_is_blamed_on_the_source():
    retain = the("-[Shop greet]", "retain", 35)
    assert "`tick()` on line 36 may release it, and then `show(owner)` on line 37 uses it." in retain.reason
    assert retain.why.obstacle == the("-[Shop greet]", "release", 37).why.obstacle
    assert "   36 |   tick();\n      |   ^ may release it" in str(shop())


@pytest.mark.parametrize(
    ("function", "line", "kind", "words"),
    [
        ("-[Shop keep:]", 45, "needed", "stored in `_owner` on line 45"),
        ("-[Shop keep:]", 44, "not removed", "this parameter until line 47"),
        ("-[Shop either:]", 49, "needed", "It is returned"),
        ("-[Shop either:]", 48, "not removed", "this parameter until line 52"),
        ("-[Shop lazy]", 29, "needed", "returned"),
        ("-[Shop swap:]", 39, "not removed", "becomes one of several objects"),
    ],
)
def test_a_needed_retain_is_told_from_one_that_was_not_removed(function, line, kind, words):
    retain = the(function, "retain", line)
    assert retain.kind == kind and words in retain.reason


def test_messages_are_quoted_in_each_of_their_forms():
    subjects = [s.subject for s in shop() if s.call == "retain_rv" and s.function in ("forms", "inlined")]
    assert subjects == [
        "`rows[2]`",
        "the result of the message `name` in `SHOW_NAME`",
        "`@[ shop, rows ]`",
        "`shop.name`",
    ]
    assert the("forms", "retain_rv", 63).location.column == len("  /* é */ show(r")


def test_calls_in_loops_come_first_and_copies_share_a_reason():
    assert [(s.function, s.line, s.in_loop) for s in shop()[:7]] == [("unrolled", 70, True)] * 6 + [
        ("unrolled", 68, False)
    ]
    assert "3 × retain_rv and release of `shop.stock`, in a loop" in str(shop())


def test_a_call_that_a_later_pass_merged_says_so():
    assert sum("merged 1 call from other branches" in s.reason for s in shop() if s.function == "merged") == 1


@pytest.mark.parametrize(
    ("function", "call", "line", "old", "new"),
    [
        ("-[Shop keep:]", "retain", 44, "keep:(id)item {", "keep:(id)item __attribute__((objc_externally_retained)) {"),
        ("-[Shop greet]", "retain", 35, "id owner =", "id owner __attribute__((objc_externally_retained)) ="),
        ("-[Shop open]", "retain_rv", 32, "show(self.stock)", "show(_stock)"),
        ("__14-[Shop reopen]_block_invoke", "load_weak_retained", 56, "[weakSelf open];\n    [weakSelf", "Shop *s = weakSelf; [s open]; [s"),
    ],
)  # fmt: skip
def test_following_a_remedy_gives_the_count_that_it_promises(function, call, line, old, new, tmp_path):
    survivor = next(s for s in shop() if (s.function, s.call, s.line) == (function, call, line))
    after, before = map(int, re.search(r"has (\d+) counting calls? and not (\d+)", survivor.reason).groups())
    (changed := tmp_path / "shop.m").write_text(SHOP.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    for path, promised in ((SHOP, before), (changed, after)):
        assert sum(key[0] == function for key in calls_in_build(path, f"{APPLE} -O2").elements()) == promised
    assert after < before


def test_no_remedy_is_offered_that_would_not_compile_or_would_skip_code():
    assert the("-[Shop swap:]", "retain", 39).remedies == []  # Its parameter is assigned, so it cannot be `const`.
    assert not any("`_lazy` in place" in s.reason for s in shop())


def test_arc_plus_is_offered_for_the_calls_that_it_removes():
    report = cl.why(IDIOMS, function="merge:")
    left = cl.optimize(cl.load(IDIOMS), "arc,arc-plus")["-[Feed merge:]"]
    promised = Counter(s.call for s in report if "arc-plus" not in s.reason)
    assert promised == Counter(filter(None, map(counting_call, left.instructions())))
    assert promised.total() < len(report)


def test_where_the_optimizers_differ_no_cause_is_given():
    """With room for no pointers, LLVM gives up on pairs that ours removes."""
    flags = f"{APPLE} -O2 -mllvm -arc-opt-max-ptr-states=0"
    report = cl.why(IDIOMS, flags, function="merge:")
    assert len(report) == sum(key[0] == "-[Feed merge:]" for key in calls_in_build(IDIOMS, flags).elements())
    assert "differs in `-[Feed merge:]`" in report.notes[0]
    assert {s.kind for s in report if s.call == "retain"} == {"unexplained"}
    assert "may release it" not in str(report) and "no decision" in error_of(cl.step, report[0])


def test_if_debug_information_changes_the_code_the_plain_build_is_listed(tmp_path, monkeypatch):
    (path := tmp_path / "a.m").write_text(
        "id make(void);\nvoid f(void) {\n  make();\n#ifndef G\n  make();\n#endif\n}\n"
    )
    debug_build = builds.debug_build
    monkeypatch.setattr(builds, "debug_build", lambda c: debug_build(type(c)(c.path, (*c.flags, "-DG"))))
    assert [(s.call, s.kind) for s in cl.why(path)] == [("claim_rv", "unexplained")] * 2


def test_without_optimization_or_arc_it_says_so():
    report = cl.why(SHOP, "-O0", function="greet")
    assert {s.kind for s in report} == {"not optimized"} and "-O1 or more" in report.notes[0]
    report = cl.why(LESSONS / "late_retain.m", "-target arm64-apple-macos13 -O2")
    assert report == [] and "no -fobjc-arc" in report.notes[0]


def test_the_command_prints_json_with_flags_from_a_database(tmp_path, capfd, monkeypatch):
    (folder := tmp_path / "my app; $HOME").mkdir()
    shutil.copy(SHOP, folder / "a b.m")
    entry = {"directory": str(folder), "file": "a b.m", "command": f"cc {APPLE} -Os -c 'a b.m' -o a.o"}
    (tmp_path / "db.json").write_text(json.dumps([entry]))
    monkeypatch.chdir(tmp_path)
    name = os.path.relpath(folder / "a b.m")
    assert main(["why", name, "--json", "-f", "greet", "--compile-commands", "db.json", "--", "-w"]) == 0
    retain, release = json.loads(capfd.readouterr().out)
    assert "Compiled that way" in retain.pop("reason")
    assert retain == {"function": "-[Shop greet]", "file": name, "line": 35, "call": "retain"}
    assert release["call"] == "release" and [path.name for path in folder.iterdir()] == ["a b.m"]


def test_a_methods_own_name_narrows_both_commands(capfd):
    assert main(["why", str(SHOP), "--function", "-[Shop reopen]"]) == 0
    assert re.findall(r"^(\S.*): \d+ counting", capfd.readouterr().out, re.M)[:-1] == [
        "-[Shop reopen]",
        "__14-[Shop reopen]_block_invoke",
    ]
    assert main(["opt", str(SHOP), "-p", "arc", "--explain", "-f", "keep:", "-o", os.devnull, "--", "-O1"]) == 0
    assert set(re.findall(r"shop\.m:4\d:\d+: .* of @(.*)", capfd.readouterr().out)) == {'"\\01-[Shop keep:]"'}
    assert main(["why", str(SHOP), "-f", "gret"]) == 2
    assert "did you mean `greet`?" in capfd.readouterr().err


def test_a_compilers_flag_in_the_wrong_place_gets_advice(capfd):
    with pytest.raises(SystemExit):
        main(["why", str(SHOP), "-O2"])
    assert "-O2; flags for the compiler go after `--`" in capfd.readouterr().err


def test_the_readme_shows_real_output(monkeypatch):
    monkeypatch.chdir(ROOT)
    pattern = r"\$ uv run compilerlab why (\S+) --function (\S+) -- (.*)\n((?s:.*?))\.\.\.\n"
    path, function, flags, shown = re.search(pattern, (ROOT / "README.md").read_text(encoding="utf-8")).groups()
    assert "may release it" in shown and as_text(cl.why(path, flags, function=function), 100).startswith(shown)


def test_clangs_error_is_the_whole_message(tmp_path, capfd):
    (path := tmp_path / "a.m").write_text("int x = y;\n")
    command = ["clang-19", *APPLE.split(), "-fsyntax-only", path]
    assert main(["why", str(path)]) == 2
    assert capfd.readouterr().err == subprocess.run(command, capture_output=True, text=True).stderr
