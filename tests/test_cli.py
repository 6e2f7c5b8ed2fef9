import re
import subprocess
import sys
from pathlib import Path

import pytest

from compilerlab import course, files
from compilerlab.cli import main
from tests.support import PLAYLIST, TOUR

PAIR = "; café\nfunc @f(%x: ptr) {\n\tretain %x\n\trelease %x\n\tret\n}\n"
EMPTIED = "func @f(%x: ptr) {\nentry:\n  ret\n}\n"


@pytest.fixture
def run(capfd):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(run, tmp_path, encoding, newline):
    path = tmp_path / "my pair é.IR"
    path.write_text(PAIR, encoding=encoding, newline=newline)
    assert run("opt", path, "-p", "arc") == (0, EMPTIED, "")


def test_llvm_copied_from_a_web_page_reads_the_same(run, tmp_path):
    text = "@g = global ptr null\ndefine void @f(ptr %x) {\n  store ptr %x, ptr @g\n  ret void\n}\n"
    (tmp_path / "clean.ll").write_text(text)
    (tmp_path / "copied.ll").write_text(text.replace(" ", "\N{NO-BREAK SPACE}"), encoding="utf-8")
    assert run("opt", tmp_path / "copied.ll") == (0, run("opt", tmp_path / "clean.ll")[1], "")


def test_reports_stay_out_of_the_module(run):
    status, out, err = run("opt", PLAYLIST, "-p", "arc", "--explain", "--stats")
    assert (status, out) == run("opt", PLAYLIST, "-p", "arc")[:2]
    assert "define ptr @last" in out
    assert "`%0 = retain %song` in `entry` of @last\n    Kept." in err
    assert "3 paths freed of a retain and a release (NumRRs)" in err


@pytest.mark.parametrize("path", [PLAYLIST, TOUR])
def test_only_a_terminal_gets_colours(run, monkeypatch, path):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    plain = run("opt", path)[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    coloured = run("opt", path)[1]
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured).strip() == plain.strip() != coloured.strip()
    monkeypatch.setenv("NO_COLOR", "1")
    assert run("opt", path)[1] == plain


def test_the_outputs_suffix_picks_its_language(run, tmp_path):
    assert run("opt", PLAYLIST, "-o", tmp_path / "out.ir") == (0, "", "")
    assert "func @last(" in (tmp_path / "out.ir").read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ll", b"define void @f() {\n  rte void\n}", "a.ll:2:3: error: expected an instruction"),
        ("a.ll", b"BC\xc0\xde\x35\x14\x00", "llvm-dis"),
        ("a.ll", b"#import <Foundation/Foundation.h>", "belongs in a .c or .m file"),
        ("a.m", None, "No such file"),
        ("a.ir", b"sil_stage canonical", "Swift's SIL"),
        ("a.ir", b"define void @f() {", "looks like LLVM IR"),
        ("a.ll", PAIR.encode(), "looks like compilerlab's IR"),
        ("a.txt", b"", "must end in .ll"),
        ("a.ll", None, "No such file"),
    ],
)
def test_bad_input_is_explained_and_the_output_is_left_alone(run, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (output := tmp_path / "out.ll").write_text("precious")
    status, out, err = run("opt", tmp_path / name, "-p", "arc", "-o", output)
    assert (status, out) == (2, "")
    assert message in err
    assert output.read_text() == "precious"


def test_a_failed_write_leaves_the_old_file_and_no_draft(run, tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        with path.open("wb") as file:
            file.write(data[:10])
        raise OSError(28, "No space left on device")

    (output := tmp_path / "out.ll").write_text("precious")
    monkeypatch.setattr(type(output), "write_bytes", fill_the_disk)
    assert "No space left" in run("opt", PLAYLIST, "-o", output)[2]
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(output, "precious")]


def test_a_file_past_the_limit_is_refused(run, tmp_path):
    (tmp_path / "big.ll").write_bytes(b" " * (files.MAX_FILE_BYTES + 1))
    assert "larger than the limit of 32 MB" in run("opt", tmp_path / "big.ll")[2]


def test_draw(run, tmp_path):
    assert run("draw", PLAYLIST, "--function", "last", "-o", tmp_path / "f.svg") == (0, "", "")
    assert "while.body" in (tmp_path / "f.svg").read_text()
    assert "did you mean `last`?" in run("draw", PLAYLIST, "--function", "lastt", "-o", tmp_path / "f.svg")[2]


def test_the_course_never_replaces_a_learners_file(tmp_path):
    assert course.install(tmp_path) == []
    lesson = min(tmp_path.glob("*.ipynb"))
    lesson.write_text("my work")
    (tmp_path / "playlist.ll").unlink()
    assert course.install(tmp_path) == [lesson.relative_to(tmp_path)]
    assert lesson.read_text() == "my work"
    assert (tmp_path / "playlist.ll").read_bytes() == PLAYLIST.read_bytes()


def test_an_upgrade_renews_only_what_the_learner_has_not_changed(tmp_path, monkeypatch):
    def install(**texts):
        monkeypatch.setattr(course, "course_files", lambda _: {Path(n): t.encode() for n, t in texts.items()})
        return course.install(tmp_path)

    install(untouched="1", edited="2", dropped="3")
    (tmp_path / "edited").write_text("1")
    (tmp_path / "own").write_text("mine")
    for _ in range(2):
        assert install(untouched="new", edited="new", own="new", added="new") == [Path("edited"), Path("own")]
    found = {path.name: path.read_text() for path in tmp_path.iterdir() if path.name != course.RECEIPTS}
    assert found == {"untouched": "new", "edited": "1", "dropped": "3", "own": "mine", "added": "new"}


@pytest.mark.parametrize("flags", [[], ["--cleanups", "shared", "-p", "arc"]])
def test_run_prints_only_the_programs_output(flags, capfd):
    assert main(["run", str(TOUR), "--stats", *flags]) == 0
    out, err = capfd.readouterr()
    assert out == TOUR.with_suffix(".out").read_text()
    assert "alloc_object" in err


def test_run_reports_a_fault_with_status_1(tmp_path, capfd):
    (path := tmp_path / "é 1.mini").write_bytes("\ufefffunc main() {\r\n\tprint(1)\r\n\tprint(1 / 0)\r\n}".encode())
    assert main(["run", str(path)]) == 1
    out, err = capfd.readouterr()
    assert out == "1\n"
    assert err.startswith(f"trap: division by zero\nstopped at {path}:3:10")


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "compilerlab", *arguments], text=True, stderr=subprocess.PIPE, **options
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [("opt", PLAYLIST), ("run", TOUR)])
def test_a_full_disk_is_an_error_and_no_traceback(arguments):
    with Path("/dev/full").open("w") as full:
        done = command(*arguments, stdout=full)
    assert (done.returncode, done.stderr) == (2, "error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_running_out_of_memory_is_an_error_and_no_traceback(tmp_path):
    import resource

    (tmp_path / "big.ir").write_text("func @f() {\n" + "print 1\n" * 2_000_000 + "ret\n}")
    done = command(
        "opt", tmp_path / "big.ir", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (150 * 2**20,) * 2)
    )
    assert done.returncode == 2 and done.stderr.startswith("error: out of memory") and done.stderr.count("\n") == 1


@pytest.mark.llvm
@pytest.mark.parametrize(("flags", "is_left_alone"), [([], True), (["-Xclang", "-disable-O0-optnone"], False)])
def test_a_module_built_at_o0_says_which_flag_lets_the_passes_in(run, tmp_path, flags, is_left_alone):
    path = tmp_path / "twice.ll"
    clang = ["clang-19", *flags, "-x", "c", "-", "-S", "-emit-llvm", "-o", path]
    subprocess.run(clang, input="int twice(int n) { return n + n; }", text=True, check=True)
    status, out, err = run("opt", path, "-p", "mem2reg,dce")
    assert status == 0 and ("alloca" in out) == is_left_alone
    assert err.count("warning: every function is marked `optnone`") == err.count("-disable-O0-optnone") == is_left_alone
