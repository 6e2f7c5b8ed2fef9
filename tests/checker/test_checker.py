import json
import random
from collections import Counter

import pytest

import compilerlab as cl
from benchmarks import checking
from compilerlab.checker.reports import explore
from compilerlab.cli import main
from tests.oracle import mini_mixes, objc_programs
from tests.support import LESSONS, PLAYLIST, TOUR, function

DROP = "release %x [imprecise]"
PAD = "%e: ptr = landing_pad"
WEAK = "%w = alloc_stack<ptr>; init_weak %w, %x"
LOOP = "br l(0); l(%i: i64):; BODY; %j = add %i, 1; %go = call @ask(); cond_br %go -> l(%j), e; e:"
# The original with `-` before each line that the rewrite deletes and `+` before each that it adds, and the verdict.
CASES = {
    "a needless pair": (f"-retain %x; call @use(%x); -{DROP}", "ok"),
    "a needed pair": (f"-retain %x; call @clobber(); call @use(%x); -{DROP}", "use after free"),
    "a call that writes nothing": (f"-retain %x; call @peek(%y); call @use(%x); -{DROP}", "ok"),
    "a nested pair": (f"retain %x; -retain %x; call @clobber(); call @use(%x); -{DROP}; {DROP}", "ok"),
    "half a pair": (f"retain %x; -{DROP}", "leak"),
    "the other half": (f"-retain %x; {DROP}", "extra release"),
    "dying sooner": (f"-retain %x; call @clobber(); -{DROP}", "ok"),
    "dying before a precise release": ("-retain %x; call @clobber(); -release %x", "early death"),
    "a precise release that rises": (
        "retain %x; call @clobber(); +release %x; call @clobber(); -release %x",
        "early death",
    ),
    "one path only": (
        f"-retain %x; cond_br %c -> a, b; a:; call @clobber(); br b; b:; call @use(%x); -{DROP}",
        "use after free",
    ),
    "the second trip": (f"-retain %x; {LOOP.replace('BODY', 'call @use(%x)')}; -{DROP}", "use after free"),
    "unwinding": (f"retain %x; invoke @clobber() -> a, h; h:; {PAD}; -{DROP}; resume %e; a:; {DROP}", "leak"),
    "a death that drops another": (
        f"retain %x; call @clobber(); -retain %y; {DROP}; +retain %y; call @use(%y); release %y",
        "use after free",
    ),
    "a death that drops a global": (
        f"retain %x; call @clobber(); %v = load @g; -retain %v; {DROP}; +retain %v; release %v",
        "use after free",
    ),
    "an original that needs its caller": (
        f"-retain %x; call @clobber(); call @use(%y); call @use(%x); -{DROP}",
        "use after free",
    ),
    "an original that is always unsafe": ("%o = alloc_object<C>; release %o; call @use(%o); +print 1", "undecided"),
    "an owned result": ("%v = call @make(); -retain %v; call @clobber(); call @use(%v); -release %v; release %v", "ok"),
    "a pool that holds a result": (
        "%p = pool_push; %v = call @make(); -retain %v; pool_pop %p; call @use(%v); -release %v [imprecise]",
        "use after free",
    ),
    "weak, nil sooner": (
        f"-retain %x; {WEAK}; call @clobber(); %v = load_weak %w; call @use(%v); destroy_weak %w; -{DROP}",
        "ok",
    ),
    "weak, never nil": (
        f"{WEAK}; call @clobber(); -%v = load_weak %w; +%v: ptr = cast %x; call @use(%v)",
        "use after free",
    ),
    "an old value that is read for nothing": ("-%v = load @g; retain %x; store %x, @g", "ok"),
    "an old value that is never released": (
        "-%v = load @g; retain %x; store %x, @g; -release %v [imprecise]",
        "leak",
    ),
    "another argument": ("-call @use(%x); +call @use(%y)", "other calls"),
    "another store": ("-store 1, @g; +store 2, @g", "other result"),
    "when they are the same": ("%s = cmp.eq %x, %y; cond_br %s -> a, b; a:; -print 1; br b; b:", "other calls"),
    "when it is null": ("%s = cmp.eq %x, null; cond_br %s -> a, b; a:; +print 1; br b; b:", "other calls"),
    "an impossible path": (
        "%n = call @count(); %s = cmp.gt %n, 5; cond_br %s -> a, z; a:; %t = cmp.lt %n, 3; cond_br %t -> b, z; b:; +print 1; br z; z:",
        "ok",
    ),
    "one number in many": (
        "%n = call @count(); %m = mul %n, 3; %s = cmp.eq %m, 21; cond_br %s -> a, b; a:; +print 1; br b; b:",
        "other calls",
    ),
    "the same number, spelled otherwise": (
        "%n = call @count(); -%m = add %n, %n; +%m = mul %n, 2; print %m",
        "ok",
    ),
    "what cannot be modelled": ("%t = metatype<C>; +print 1", "undecided"),
}


def versions(case):
    lines = case.split("; ")
    for dropped in "+-":
        body = "\n".join(line.lstrip("+-") for line in lines if line[0] != dropped)
        yield function(f"{body}\nret\n}}\ndeclare @ask() -> i1\ndeclare @count() -> i64\nfunc @unused() {{ ret")


@pytest.mark.parametrize("name", CASES)
def test_a_rewrite(name):
    case, expected = CASES[name]
    outcome = cl.check(*versions(case))["f"]
    assert expected in (outcome.verdict, outcome.reason), outcome
    if outcome.counterexample:
        player = cl.step(outcome.counterexample)
        for index in range(len(player.trace.steps)):
            player.go_to(index)
        assert player.trace.other and expected.capitalize() in player.step.text


def test_ok_states_its_bound_and_a_wider_one_finds_more():
    seventh = "%s = cmp.eq %i, 6; cond_br %s -> a, b; a:; +print 1; br b; b:"
    before, after = versions(CASES["the second trip"][0].replace("call @use(%x)", seventh).replace("-r", "r"))
    assert "up to 4 trips" in cl.check(before, after)["f"].reason
    assert [cl.check(before, after, trips=n).verdict for n in (5, 6)] == ["ok", "counterexample"]


@pytest.mark.parametrize("name", ["early_release", "late_retain"])
def test_llvms_miscompilations(name, tmp_path, capfd):
    path = str(LESSONS / f"{name}.ll")
    for passes, status, verdict in (("arc", 1, "counterexample"), ("arc-plus", 0, "ok")):
        main(["opt", path, "-p", passes, "-o", str(tmp_path / "after.ll")])
        assert main(["check", path, str(tmp_path / "after.ll"), "--json"]) == status
        assert json.loads(capfd.readouterr().out)[name]["verdict"] == verdict


@pytest.mark.llvm
@pytest.mark.parametrize(("seed", "name"), [(4, "f235"), (6, "f184")])
def test_llvms_faults_in_generated_code(seed, name):
    f = cl.parse_llvm(objc_programs.module(seed, int(name[1:]) + 1))[name]
    assert cl.check(f, cl.optimize(f)).counterexample.kind == "use after free"


@pytest.mark.llvm
def test_no_function_is_flagged_against_itself():
    modules = [cl.parse_llvm(objc_programs.module(21, 40)), cl.load(PLAYLIST), cl.load(TOUR)]
    assert not [f.name for module in modules for f in module if explore(f, f).counterexample]


@pytest.mark.llvm
def test_it_flags_whatever_breaks_natively():
    totals, rng = Counter(), random.Random(1)
    checking.judge(22, lambda f: checking.delete_a_pair(f, rng), 60, totals, [])
    assert totals["broken natively"] > 10
    assert totals["broken but not flagged"] == totals["undecided"] == 0


@pytest.mark.llvm
def test_arc_plus_is_safe_and_beats_llvm():
    checking.judge(23, "arc-plus", 60, totals := Counter(), [])
    assert (totals["ok"], totals["broken natively"]) == (60, 0)
    assert totals["calls after"] < 0.8 * totals["calls llvm"]


@pytest.mark.parametrize("source", [TOUR.read_text(), mini_mixes.program(3)], ids=["tour", "mixes"])
@pytest.mark.parametrize("passes", ["arc", "specialize,closures,inline,mem2reg,arc-plus"])
def test_inlining_and_the_rest_are_no_difference_in_mini(source, passes):
    module = cl.compile(source)
    report = cl.check(module, cl.optimize(module, passes))
    assert report["main"].verdict == "ok" and not report.counterexample, report


def test_mini_that_prints_something_else():
    before, after = (cl.compile(TOUR.read_text().replace("n / 2", wrong)) for wrong in ("n / 2", "n / 3"))
    report = cl.check(before, after)
    assert "prints 2, where the original prints 4" in str(report["main"])
    assert report["half"].verdict == "counterexample" and report["pick"].verdict == "ok"


def test_the_story_shows_each_trip_round_a_loop_of_one_block():
    twice = "br loop(true)\nloop(%again: i1):\ncall @use(%x)\ncond_br %again -> loop(false), done\ndone:\n"
    before, after = function(f"retain %x\n{twice}release %x [imprecise]\nret"), function(f"{twice}ret")
    assert "The new version takes the path `entry → loop → loop`." in cl.check(before, after).counterexample.story


@pytest.mark.parametrize(
    ("body", "paths"),
    [
        ("call @clobber()", []),
        ("call @clobber()\nbr done\ndone:", ["The new version takes the path `entry → done`."]),
    ],
)
def test_the_path_to_an_early_death_does_not_go_back_to_it(body, paths):
    found = cl.check(function(f"retain %x\n{body}\nrelease %x\nret"), function(f"{body}\nret")).counterexample
    assert found.kind == "early death"
    assert [sentence for sentence in found.story if "path" in sentence] == paths
