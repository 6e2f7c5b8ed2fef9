"""Our passes on SIL, judged by Swift: it must verify what we write, and the program must print the same.

uv run python -m benchmarks.swift passes 1 200        # generated programs, seeds 1 to 200
uv run python -m benchmarks.swift passes a.swift      # your own
uv run python -m benchmarks.swift copies a.swift      # the copies that we remove, and that Swift's own pass does
"""

import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import compilerlab as cl
from compilerlab.passes.pipeline import resolve, run_passes
from compilerlab.tracing import Narrator
from tests.oracle import swift, swift_programs


def passes(path: Path, totals: Counter) -> None:
    expected, raw, judged = swift.output(path, path.stem), path.with_suffix(".sil"), set()
    raw.write_text(swift.raw_sil(path, "-g", "-Xllvm", "-sil-print-debuginfo"))
    original, ours = cl.load(raw), path.with_name("ours.sil")
    for pipeline in swift.PIPELINES:
        module, narrator = cl.ir.Cloner().clone_module(original), Narrator()
        run_passes(module, resolve(pipeline), lambda _, narrator=narrator: narrator)
        if "," not in pipeline:
            totals.update(narrator.statistics)
        try:
            cl.save(module, ours)
            if ours.read_text() not in judged and swift.output(ours, path.stem) != expected:
                raise cl.Error("another output")
            judged.add(ours.read_text())
        except cl.Error as error:
            totals["failures"] += 1
            print(f"{path.name} after `{pipeline}`: {str(error)[:400]}", flush=True)


def copies(path: Path, totals: Counter) -> None:
    """`SIL_OPT` is the command for Swift's `sil-opt`, which is `swift-frontend` under that name."""
    raw = path.with_suffix(".sil")
    raw.write_text(swift.raw_sil(path))
    cl.save(cl.optimize(cl.load(raw), "copy-propagation"), ours := path.with_name("ours.sil"))
    texts = {"at first": raw.read_text(), "after ours": ours.read_text()}
    for theirs in ("-copy-propagation", "-semantic-arc-opts -copy-propagation"):
        command = [
            *shlex.split(f"{os.environ.get('SIL_OPT', 'sil-opt')} {theirs}"),
            "-module-name",
            path.stem,
            raw.name,
        ]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, check=True)
        texts[f"after {theirs}"] = done.stdout
    for name, text in texts.items():
        totals[f"copies {name}"] += text.count(" = copy_value ")


def main(what: str, *inputs: str) -> None:
    if inputs[0].isdecimal():
        programs = ((f"p{seed}", swift_programs.program(seed)) for seed in range(int(inputs[0]), int(inputs[1]) + 1))
    else:
        programs = ((Path(name).stem, Path(name).read_text()) for name in inputs)
    totals = Counter()
    for name, text in programs:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{name}.swift")
            path.write_text(text)
            {"passes": passes, "copies": copies}[what](path, totals)
        totals["programs"] += 1
    print(dict(totals))


if __name__ == "__main__":
    main(*sys.argv[1:])
