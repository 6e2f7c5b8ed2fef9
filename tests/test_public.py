"""What a release promises: the names, arguments and flags in public.txt, and that the files in stored/ still open.

Lines and files are added to those, and never changed or removed.
"""

import inspect
import pkgutil
from importlib import import_module

import pytest

import compilerlab as cl
from compilerlab.cli import main
from compilerlab.grading import Exercise, batch
from compilerlab.grading.submissions import Submission
from tests.support import ROOT

RECORD = (ROOT / "tests" / "public.txt").read_text(encoding="utf-8").splitlines()
STORED = ROOT / "tests" / "stored"
MODULES = [
    cl,
    *(import_module(m.name) for m in pkgutil.walk_packages(cl.__path__, "compilerlab.") if "__" not in m.name),
]
PUBLIC = {f"{m.__name__}.{name}": getattr(m, name) for m in MODULES for name in getattr(m, "__all__", ())}


def parameters(thing):
    """As they are recorded: `name=` has a default, and `*name=` can be given only by name."""
    marks = {
        inspect.Parameter.VAR_POSITIONAL: "*",
        inspect.Parameter.KEYWORD_ONLY: "*",
        inspect.Parameter.VAR_KEYWORD: "**",
    }
    listed = (p for p in inspect.signature(thing).parameters.values() if p.name != "self")
    return [marks.get(p.kind, "") + p.name + "=" * (p.default is not p.empty) for p in listed]


def test_every_public_name_is_recorded():
    assert PUBLIC.keys() - {line.partition("(")[0] for line in RECORD} == set()


def test_every_public_name_has_an_example():
    """pytest runs the examples. An instance shares its class's, which must then name it."""
    for name, thing in PUBLIC.items():
        word = name.rpartition(".")[2]
        assert ">>>" in (thing.__doc__ or "") and (word in thing.__doc__ or not word.isupper()), name


@pytest.mark.parametrize("line", [line for line in RECORD if line.startswith("compilerlab.")])
def test_a_name_still_takes_its_arguments(line):
    name, bracket, listed = line.removesuffix(")").partition("(")
    assert name in PUBLIC or name.rpartition(".")[0] in PUBLIC
    thing = pkgutil.resolve_name(name)
    if bracket:
        old, new = listed.replace(",", "").split(), parameters(thing)
        by_place = [parameter for parameter in old if parameter[0] != "*"]
        assert new[: len(by_place)] == by_place and set(old) <= set(new)
        assert all(parameter.endswith("=") for parameter in set(new) - set(old))


@pytest.mark.parametrize("line", [line for line in RECORD if line.startswith("compilerlab ")])
def test_a_command_still_has_its_flags(line, capsys):
    _, command, *flags = line.split()
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(flags) <= set(capsys.readouterr().out.replace(",", " ").split())


def stored(*patterns):
    paths = sorted(path for pattern in patterns for path in STORED.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(STORED)))


@stored("*.mini", "*.ir")
def test_a_stored_program_still_runs(path):
    run = cl.run(cl.load(path))
    assert (run.output, list(run.faults)) == (path.with_suffix(".out").read_text(encoding="utf-8"), [])


@stored("lab.ipynb")
def test_a_stored_submission_is_still_marked(path):
    exercise = Exercise(path.with_name("exits.py"))
    marked = batch.grade("lab.ipynb", Submission(path), [exercise], seconds=30)
    assert (marked.student_id, marked.total) == ("s1", exercise.points)
