"""Is a reason true? Each claim is checked against the function by a search of its own, or by an experiment."""

import random
import re
from collections import Counter

import pytest

import compilerlab as cl
from compilerlab.ir import Instruction
from compilerlab.passes.arc import arc, events
from compilerlab.passes.arc.roots import root_of
from compilerlab.tracing import Trace
from tests.oracle import ir_programs, objc_builds, objc_programs, pointer_programs
from tests.support import PROGRAMS, function, lines

DROP = "release %x [imprecise]"
UP, DOWN = events.Direction.UP, events.Direction.DOWN


def build(body):
    return function(body.replace("; ", "\n"), "(%x: ptr, %y: ptr, %c: i1)")


def traced(f):
    arc(f, trace := Trace(f))
    return trace


def kept(trace):
    """Each retain and release that is left, with its verdict."""
    calls = [call for call in trace.function.instructions() if call.opcode.name in ("retain", "release")]
    return [(call, next(v for v in trace.verdicts[call] if v.fate == "kept")) for call in calls]


def first_cause(verdict):
    cause = getattr(verdict.event, "cause", None) or verdict.event
    return getattr(cause, "why", cause)


def why(body, text="retain %x"):
    trace = traced(build(body))
    return next(verdict for call, verdict in kept(trace) if repr(call).startswith(text)), trace


# What a reason claims about the function


def following(instruction, loops, backwards=False):
    """The instructions that can run next, or just before. `loops` are edges not to take."""
    block = instruction.block
    if backwards and instruction.prev:
        return [instruction.prev]
    if backwards:
        return [source.terminator for source in block.predecessors if (source, block) not in loops]
    if instruction.next:
        return [instruction.next]
    return [target.instructions.first for target in block.successors if (block, target) not in loops]


def reach(starts, loops=(), backwards=False):
    seen, pending = set(), list(starts)
    while pending:
        if (instruction := pending.pop()) not in seen:
            seen.add(instruction)
            pending += following(instruction, loops, backwards)
    return seen


def calls_on(root, opcode, code):
    return [call for call in code if call.opcode.name == opcode and root_of(call.operands[0]) is root]


def check_absence(claim, start, trace):
    """A path that is said to have no release, or no retain, has none."""
    loops = next(event.paths.back_edges for event in trace.events if isinstance(event, events.WalkBegan))
    live = reach([trace.function.entry.instructions.first])
    opcode, backwards = ("retain", True) if claim.direction is DOWN else ("release", False)
    assert not calls_on(claim.root, opcode, reach([start], loops, backwards) & live)
    if not claim.absence.back_edge:
        assert not calls_on(claim.root, opcode, reach([start], (), backwards) & live)


def check_need(call, judgement):
    """The threat comes after a retain, then the use, and then a release."""
    threat, use, is_outdated = judgement.witness
    if is_outdated or not threat or not threat.at.placed:
        return
    root, code = judgement.group.root, list(call.block.function.instructions())
    assert threat.at in reach(calls_on(root, "retain", code))
    last = threat.at
    if use and use.at.placed:
        assert use.at in reach(following(threat.at, ()))
        last = use.at
    assert calls_on(root, "release", reach(following(last, ())))


def check_claims(f, seen):
    trace = traced(f)
    for call, verdict in kept(trace):
        cause = first_cause(verdict)
        seen[type(cause).__name__] += 1
        for thing in verdict.reason.mentions():
            assert thing.placed if isinstance(thing, Instruction) else thing[1] in thing[0].successors, verdict
        assert trace.steps[verdict.step].event is verdict.event
        assert verdict.link <= verdict.step
        match cause:
            case events.Unmatched():
                check_absence(cause, call, trace)
            case events.MissingOnEdge(direction, cause=None):
                source, target = cause.edge
                check_absence(cause, target.instructions.first if direction is UP else source.terminator, trace)
            case events.PartialMerge(direction, _, block, first_merge):
                for merge in (block, first_merge):
                    assert len(merge.successors if direction is UP else merge.predecessors) > 1
            case events.Needed() | events.Immovable():
                check_need(call, cause)


def random_body(rng, extras):
    """A retain at the top, a release at each exit, and between them branches and calls."""
    count = rng.randint(1, 7)
    text = ["%z: ptr = load @g", "retain %x", "br b0"]
    for n in range(count):
        text.append(f"b{n}:")
        for _ in range(rng.randint(0, 3)):
            text.append(rng.choice(["call @clobber()", "call @peek(%x)", "call @use(%x)", "call @use(%y)", *extras]))
        later = [f"b{target}" for target in range(n + 1, count)]
        if not later:
            text += [DROP, "ret"]
        elif len(later) > 1 and rng.random() < 0.7:
            text.append(f"cond_br %c -> {later[0]}, {rng.choice(later[1:])}")
        elif extras and rng.random() < 0.3:
            text.append(f"cond_br %c -> {later[0]}, b{rng.randint(0, n)}")
        else:
            text.append(f"br {later[0]}")
    return "; ".join(text)


MISCHIEF = ["retain %x", DROP, "release %x", "retain %y", "release %y [imprecise]", "pool_pop %y", "call @peek(%z)"]


def test_what_reasons_claim_is_so():
    seen, rng = Counter(), random.Random(1)
    for _ in range(400):
        check_claims(build(random_body(rng, MISCHIEF)), seen)
    for generator in (ir_programs, pointer_programs):
        for f in cl.parse_llvm(generator.module(13, 150)):
            check_claims(f, seen)
    causes = "Unmatched MissingOnEdge PartialMerge Needed UnbalancedMove PoolPopped CfgHazard Started Matched Held"
    assert set(causes.split()) <= seen.keys()


@pytest.mark.llvm
def test_what_reasons_claim_is_so_in_clangs_code():
    seen = Counter()
    for f in cl.parse_llvm(objc_programs.module(13, 100)):
        check_claims(f, seen)
    assert seen["Needed"] and seen["MissingOnEdge"]


# Experiments


def numbered(body):
    """The body's lines, in a list that a location's line number indexes."""
    return [""] * build(body).entry.start.location.line + body.split("; ")


def test_the_blamed_threat_and_use_are_enough_to_keep_a_pair():
    rng, tried = random.Random(2), 0
    for _ in range(200):
        text = numbered(body := random_body(rng, []))
        for _, verdict in kept(traced(build(body)))[:1]:
            if isinstance(verdict.event, events.Needed):
                blamed = {event.at.location.line for event in verdict.event.witness[:2]}
                rest = [line for n, line in enumerate(text) if line and (n in blamed or "call" not in line)]
                assert "retain %x" in lines(cl.optimize(build("; ".join(rest)))), body
                tried += 1
    assert tried > 30


def test_a_pair_goes_once_every_blamed_cause_is_removed():
    rng, removed = random.Random(3), Counter()
    for _ in range(100):
        body = random_body(rng, [])
        while survivors := kept(traced(build(body))):
            text, cause = numbered(body), first_cause(survivors[0][1])
            removed[type(cause)] += 1
            if isinstance(cause, events.Judgement):
                text[cause.witness.threat.at.location.line] = ""
            elif isinstance(hazard := getattr(cause, "hazard", None), events.RiskRepeats):
                beyond = reach([hazard.edge[1].instructions.first])
                text[min(i.location.line for i in beyond if re.match("call @(use|clobber)", repr(i)))] = ""
            else:  # Take a branch out of the merge or the hazard that is blamed.
                fork = blamed_fork(cause, survivors[0][1])
                text[fork.location.line] = f"br {fork.successors[0].block}"
            edited = "; ".join(filter(None, text))
            assert edited != body
            body = edited
    assert removed[events.Needed] > 50 and removed[events.PartialMerge] > 5


def blamed_fork(cause, verdict):
    if isinstance(cause, events.CfgHazard):
        return verdict.event.cause.at
    assert isinstance(cause, events.PartialMerge), "every path has its release, so no other cause can be true"
    if cause.direction is UP:
        return cause.block.terminator
    ancestors = reach([cause.block.instructions.first], backwards=True)
    return max((i for i in ancestors if len(i.successors) > 1), key=lambda fork: fork.location.line)


def test_a_pair_goes_once_each_path_that_is_blamed_has_its_release():
    body = f"retain %x; cond_br %c -> a, b; a:; cond_br %c -> d, e; b:; ret; d:; {DROP}; ret; e:; ret"
    for expected in ("e", "b"):
        _, target = first_cause(why(body)[0]).edge
        assert target.name == expected
        body = body.replace(f"{target}:", f"{target}:; {DROP}")
    assert not kept(traced(build(body)))


def test_a_call_is_said_to_move_just_if_it_does():
    rng, fates = random.Random(4), Counter()
    arms = [f"{name}:; call @clobber(); call @peek(%x); br end" for name in "ab"]
    split = f"retain %x; cond_br %c -> a, b; {'; '.join(arms)}; end:; {DROP}; ret"
    for body in [split, *(random_body(rng, ["retain %y; release %y [imprecise]"]) for _ in range(200))]:
        f = build(body)
        landmarks = {i for i in f.instructions() if i.opcode.name not in ("retain", "release")}

        def place(call, landmarks=landmarks):
            return call.block, sum(other in landmarks for other in list(call.block.instructions)[: call.index])

        before = {call: place(call) for call in f.instructions() if call not in landmarks}
        trace = traced(f)
        for call in calls_on(f.parameters[0], "retain", f.instructions()):
            expected = ["kept"] if before.get(call) == place(call) else ["moved" if call in before else "added", "kept"]
            assert [verdict.fate for verdict in trace.verdicts[call]] == expected
            fates[expected[0]] += 1
    assert fates.keys() == {"kept", "moved", "added"}


# Known cases, and their words


@pytest.mark.llvm
def test_ordinary_objective_c(tmp_path):
    (path,) = [path for path in objc_builds.build(PROGRAMS / "reasons.m", tmp_path) if path.stem == "reasons-arm64-ssa"]
    module = cl.load(path)
    for name, block in (("nested", "if.then"), ("early", "if.end4")):
        trace = traced(module[name])
        for _, verdict in kept(trace):
            assert f"a second partial merge, in `{block}`" in str(verdict)
            assert trace.steps[verdict.link].at.name == block
    reasons = [str(verdict) for _, verdict in kept(traced(module["maybe_the_same"]))]
    assert sum(bool(re.search("objc_msgSend.* is not given .* only possible aliasing", text)) for text in reasons) == 2


def test_too_many_paths_are_not_taken_for_a_missing_release():
    forks = "; ".join(f"d{n}:; cond_br %c -> l{n}, d{n + 1}; l{n}:; br d{n + 1}" for n in range(40))
    _, trace = why(f"retain %x; br d0; {forks}; d40:; {DROP}; ret")
    assert [type(first_cause(verdict)) for _, verdict in kept(trace)] == [events.PathsOverflowed] * 2


def test_a_release_beyond_a_back_edge_is_not_denied():
    verdict, _ = why(f"br head; head:; {DROP}; cond_br %c -> body, out; body:; retain %x; br head; out:; ret")
    assert "No `release` of `%x` comes after it, except by way of `body` → `head`" in str(verdict)


def test_a_certain_use_is_preferred_to_a_possible_alias():
    calls = "call @clobber(); call @peek(%w); call @peek(%z); call @peek(%w)"
    verdict, _ = why(f"%w: ptr = load %y; %z: ptr = load @g; retain %z; {calls}; release %z [imprecise]; ret", "retain")
    assert "`call @peek(%z)` in `entry` uses it afterwards" in str(verdict)


def test_a_deleted_release_is_not_quoted():
    inner = "release %y [imprecise]"
    verdict, _ = why(
        f"retain %x; retain %y; {inner}; call @clobber(); {inner.replace('%y', '@g')}; call @peek(%x); {DROP}; ret"
    )
    assert "The pair is needed" in str(verdict) and "release %y" not in str(verdict)
    verdict, trace = why(f"retain %x; retain %y; {inner}; call @peek(%x); {DROP}; ret")
    assert "a since deleted `release` of `%y`" in str(verdict) and "does not look again" in str(verdict)
    assert not kept(traced(trace.function))


def test_pairing_shows_the_counts_that_it_compares():
    trace = cl.trace(build(f"retain %x; cond_br %c -> a, b; a:; {DROP}; ret; b:; {DROP}; ret"))
    (step,) = [step for step in trace.steps if isinstance(step.event, events.Judgement)]
    assert [row.cells[1:] for row in step.table().rows] == [("1", "2", "2"), ("1", "1", "1"), ("1", "1", "1")]
    assert "2 through a retain, and 1 + 1 = 2 through a release" in step.text


@pytest.mark.parametrize(
    ("before", "after", "doubt"),
    [
        ("", "", "no other retain of `%x` is sure to come before it"),
        ("retain %x; call @use(%y); ", f"; {DROP}", "an earlier retain of `%x` stopped counting at `call @use(%y)`"),
        ("retain %x; ", "", "no other release of `%x` is sure to come after it"),
    ],
)
def test_why_a_pair_is_not_known_safe(before, after, doubt):
    trace = traced(build(f"{before}retain %x; call @clobber(); call @peek(%x); {DROP}{after}; ret"))
    assert f"The pair is not known safe, since {doubt}" in trace.explanation()


def test_the_first_phase_is_not_said_to_have_seen_no_retain():
    assert "The first phase left no `retain`" in traced(build("retain null; release %x; ret")).explanation()


def test_a_later_round_names_the_operands_that_the_last_one_left():
    body = """
        retain %x
        %inner = retain %x
        call @use(%inner)
        call @use(%inner)
        release %x [imprecise]
        release %x [imprecise]
        ret"""
    steps = cl.trace(function(body)).steps
    uses = [step.event for step in steps if isinstance(step.event, events.Used) and "round 2" in step.phase]
    assert uses
    assert {use.operand.name for use in uses} == {"x"}
