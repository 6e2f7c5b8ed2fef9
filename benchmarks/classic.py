"""The classic passes beside opt-19's, and random pipelines of all our passes against native runs.

uv run python -m benchmarks.classic executed 1 200        # generated C, seeds 1 to 200
uv run python -m benchmarks.classic executed a.c b.c      # your own C
uv run python -m benchmarks.classic pipelines 1 2000
uv run python -m benchmarks.classic mini 1 500
uv run python -m benchmarks.classic checker 1 400
"""

import random
import statistics
import sys
import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import compilerlab as cl
from compilerlab.llvm.writer import write_module
from compilerlab.passes.pipeline import PASSES
from tests.oracle import c_programs, mini_mixes
from tests.oracle.compare import capture

OURS = "mem2reg,sccp,gvn,licm,dce,simplify-cfg"
LLVMS = "mem2reg,sccp,gvn,loop-mssa(licm),dce,simplifycfg"


def executed(sources: Iterable[str]) -> dict[str, float]:
    """The instructions that our interpreter executes for each version of some C programs."""
    totals, ratios = Counter(), []
    for source in sources:
        text = c_programs.compiled(source, c_programs.BUILDS[0])
        module = cl.parse_llvm(text)
        versions = {
            "clang": module,
            "mem2reg": cl.optimize(module, "mem2reg,dce,simplify-cfg"),
            "llvm": cl.parse_llvm(capture(["opt-19", "-S", f"-passes={LLVMS}"], text)),
            "ours": cl.optimize(module, OURS),
        }
        runs = {name: cl.run(version) for name, version in versions.items()}
        assert not runs["ours"].faults and runs["ours"].output == runs["clang"].output, runs["ours"].faults
        totals.update({name: run.steps for name, run in runs.items()})
        ratios.append(runs["ours"].steps / runs["llvm"].steps)
    return {**totals, "ratio": totals["ours"] / totals["llvm"], "median ratio": statistics.median(ratios)}


def random_pipeline(seed: int) -> list[str]:
    """Every pass once and some twice. Most have little to do before `mem2reg`, so it often goes first."""
    rng = random.Random(seed)
    passes = [*PASSES, *rng.choices(PASSES, k=3)]
    rng.shuffle(passes)
    return ["mem2reg", *passes] if rng.random() < 0.5 else passes


def changes_c(seed: int) -> bool:
    text = c_programs.compiled(c_programs.program(seed), c_programs.BUILDS[seed % len(c_programs.BUILDS)])
    better = write_module(cl.optimize(cl.parse_llvm(text), random_pipeline(seed)))
    capture(["opt-19", "-disable-output", "-disable-auto-upgrade-debug-info"], better)  # LLVM's verifier.
    return c_programs.native(better) != c_programs.native(text)


def changes_mini(seed: int) -> bool:
    module = cl.compile(mini_mixes.program(seed), ["inline", "shared"][seed % 2])
    before, after = cl.run(module), cl.run(cl.optimize(module, random_pipeline(seed)))
    return bool(after.faults) or after.output != before.output


def verdicts(seed: int) -> Counter:
    """What the checker makes of a random pipeline, for each function of a C program and of a Mini program."""
    text = c_programs.compiled(c_programs.program(seed), c_programs.BUILDS[seed % len(c_programs.BUILDS)])
    found = Counter()
    for language, module in (("C", cl.parse_llvm(text)), ("Mini", cl.compile(mini_mixes.program(seed)))):
        for name, outcome in cl.check(module, cl.optimize(module, random_pipeline(seed))).items():
            found[f"{language} {outcome.verdict}"] += 1
            if outcome.counterexample:
                print(seed, language, name, outcome, flush=True)
    return found


def main(what: str, *arguments: str) -> None:
    warnings.filterwarnings("ignore", ".* leaves every function alone")  # Each random pipeline has such a pass.
    if what == "executed" and not arguments[0].isdigit():
        print(executed(Path(name).read_text() for name in arguments))
        return
    seeds = range(int(arguments[0]), int(arguments[1]) + 1)
    if what == "executed":
        print(executed(map(c_programs.program, seeds)))
    elif what == "checker":
        print(dict(sum(map(verdicts, seeds), Counter())))
    else:
        changed = list(filter(changes_c if what == "pipelines" else changes_mini, seeds))
        print(f"{len(changed)} of {len(seeds)} programs print something else: {changed}")


if __name__ == "__main__":
    main(*sys.argv[1:])
