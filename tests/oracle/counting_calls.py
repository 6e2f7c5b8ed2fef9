"""The counting calls in Clang's own output, found with none of our readers, to judge `why` by."""

import re
import subprocess
from collections import Counter

from compilerlab.compilers import CLANG
from compilerlab.llvm.intrinsics import RUNTIME


def calls_in_build(path, flags):
    """For each function, opcode and line, how many calls Clang's output has. The line is 0 if it gives none."""
    command = [*CLANG.command(), *flags.split(), "-S", "-emit-llvm", "-o", "-", path]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout.replace("\n          to ", " ")
    lines = dict(re.findall(r"^(!\d+) = (?:distinct )?!DILocation\(line: (\d+)", text, re.MULTILINE))
    found = Counter()
    for line in text.splitlines():
        if line.startswith("define"):
            function = re.search(r'@("[^"]*"|[\w.]+)', line)[1].strip('"').removeprefix("\\01")
        elif line.startswith("  ") and (call := re.search(r"@(llvm\.objc\.(?!clang|sync)\w+)", line)):
            place = re.search(r"!dbg (!\d+)", line)
            found[function, RUNTIME[call[1]].name, int(lines[place[1]]) if place else 0] += 1
    return found


def differences(report, path, flags):
    """The calls that only one of the two has, by function, and those that `why` has on another line."""
    expected = calls_in_build(path, flags)
    ours, theirs = Counter((s.function, s.call) for s in report), Counter(key[:2] for key in expected.elements())
    located = Counter({key: count for key, count in expected.items() if key[2]})
    return (ours - theirs) + (theirs - ours) + (located - Counter((s.function, s.call, s.line) for s in report))
