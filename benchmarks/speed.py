"""compilerlab beside its peers, in one run. Prints each ratio with its target.

uv run --group benchmarks python -m benchmarks.speed [opt] [xdsl] [imports]
"""

import gc
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import compilerlab as cl
from compilerlab.analysis.verifier import verify
from compilerlab.errors import Source
from compilerlab.ir import Cloner
from compilerlab.ir.parser import parse_module
from tests.oracle import long_function, objc_programs, shapes


def processes(commands, repeats):
    """For each command, the median CPU seconds and the peak megabytes of its whole process. They take turns."""
    runs = [[] for _ in commands]
    # An installed package has its bytecode cached, which the first round then sees to.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    for _ in range(repeats):
        for command, own in zip(commands, runs, strict=True):
            _, status, usage = os.wait4(subprocess.Popen(command, env=environment).pid, 0)
            assert status == 0, command
            own.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return [statistics.median_low(own) for own in runs]


def spent(cpu, megabytes):
    return f"{cpu:.2f} s, {megabytes:.0f} MB"


def seconds(action, repeats=5):
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def opt():
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.ll"), Path(folder, "out.ll")
        for name, text, target in (
            ("500 functions", objc_programs.module(1, 500), "CPU at most 7.5"),
            ("long_function 4000", long_function.module(4000), "CPU under 0.33, memory under 0.1"),
            ("live_objects 400", shapes.DECLARATIONS + shapes.live_objects(400), "no target"),
            ("live_in_a_row 100", shapes.DECLARATIONS + shapes.live_in_a_row(100), "no target"),
            ("live_in_a_row 1000", shapes.DECLARATIONS + shapes.live_in_a_row(1000), "no target"),
        ):
            source.write_text(text)
            commands = [sys.executable, "-m", "compilerlab", "opt", "-p", "arc"], ["opt-19", "-S", "-passes=objc-arc"]
            ours, peer = processes([[*start, source, "-o", out] for start in commands], 15 if "500" in name else 3)
            ratios = f"CPU {ours[0] / peer[0]:.2f}, memory {ours[1] / peer[1]:.2f}"
            print(f"{name}: {spent(*ours)}; opt-19 {spent(*peer)}; {ratios} ({target})")


def diamonds(is_mlir):
    """One function of 500 if/else diamonds, each with 20 operations, in MLIR's text or in ours."""
    block = "^" if is_mlir else ""
    lines = ["func.func @f(%n : i64) -> i64 {" if is_mlir else "func @f(%n: i64) -> i64 {"]
    value = "%n"

    def arithmetic(prefix, value):
        for i, opcode in enumerate(("add", "mul", "sub", "xor", "add")):
            lines.append(
                f"  %{prefix}x{i} = " + (f"arith.{opcode}i {value}, %n : i64" if is_mlir else f"{opcode} {value}, %n")
            )
            value = f"%{prefix}x{i}"
        return value

    for d in range(500):
        value = arithmetic(f"h{d}", value)
        if is_mlir:
            lines += [f"  %k{d} = arith.constant {d} : i64", f"  %c{d} = arith.cmpi slt, {value}, %k{d} : i64"]
            lines.append(f"  cf.cond_br %c{d}, ^then{d}, ^else{d}")
        else:
            lines += [
                f"  %k{d} = add {d}, 0",
                f"  %c{d} = cmp.lt {value}, %k{d}",
                f"  cond_br %c{d} -> then{d}, else{d}",
            ]
        for arm in ("then", "else"):
            lines.append(f"{block}{arm}{d}:")
            result = arithmetic(f"{arm}{d}", value)
            lines.append(f"  cf.br ^join{d}({result} : i64)" if is_mlir else f"  br join{d}({result})")
        value = f"%j{d}"
        lines.append(f"{block}join{d}({value} : i64):")
    return "\n".join([*lines, f"  func.return {value} : i64" if is_mlir else f"  ret {value}", "}"])


def xdsl():
    from xdsl.context import Context
    from xdsl.dialects import arith, builtin, cf, func
    from xdsl.parser import Parser
    from xdsl.printer import Printer

    context, theirs, ours = Context(), diamonds(True), diamonds(False)
    for dialect in (builtin.Builtin, arith.Arith, cf.Cf, func.Func):
        context.load_dialect(dialect)
    peer, module = Parser(context, theirs).parse_module(), cl.parse(ours)
    for name, (mine, other) in {
        "parse": (lambda: parse_module(Source("", ours)), lambda: Parser(context, theirs).parse_module()),
        "verify": (lambda: verify(module), peer.verify),
        "print": (lambda: str(module), lambda: Printer(stream=io.StringIO()).print_op(peer)),
        "clone": (lambda: Cloner().clone_module(module), peer.clone),
    }.items():
        a, b = seconds(mine), seconds(other)
        print(f"{name}: {a * 1000:.0f} ms; xDSL {b * 1000:.0f} ms; {b / a:.1f} times its rate (at least 3)")


def imports():
    peer = "import xdsl.context, xdsl.parser, xdsl.printer; from xdsl.dialects import arith, builtin, cf, func"
    (ours, _), (theirs, _) = processes([[sys.executable, "-c", code] for code in ("import compilerlab", peer)], 15)
    print(f"import: {ours:.3f} s; xDSL {theirs:.3f} s; {ours / theirs:.2f} (under 1)")


if __name__ == "__main__":
    for benchmark in sys.argv[1:] or ["opt", "xdsl", "imports"]:
        globals()[benchmark]()
