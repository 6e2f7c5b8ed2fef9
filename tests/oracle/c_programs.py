"""Writes C programs whose behaviour is defined, and compares our runs of any C program with native ones.

    python -m tests.oracle.c_programs 1 2000     # the programs of those seeds, each in one of the builds

Expressions have no effects, so their order does not matter. Signed arithmetic is done only on narrowed values, a
divisor is kept positive, and shifts and indices are masked.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import compilerlab as cl

BUILDS = ["-O0 -Xclang -disable-O0-optnone", "-O1 -g -Xclang -disable-llvm-passes", "-O1"]
INTEGERS = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]
CONSTANTS = [0, 1, 2, 3, 7, 8, 100, 127, 128, 255, 256, 32767, 65535, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1]
HEADER = "#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n"


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.names = 0
        self.fields = []  # Of the one struct: each as it is declared, and the ways to name a number in it.
        self.functions = []
        self.numbers, self.addressable, self.structs, self.arrays, self.counters = [], [], [], [], []

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def constant(self):
        value = self.rng.choice([*CONSTANTS, self.rng.getrandbits(64), self.rng.randrange(20), self.rng.randrange(20)])
        return str(value) if value < 2**31 else f"{value}u"

    def struct(self):
        rng, lines = self.rng, []
        for _ in range(rng.randint(1, 5)):
            name, type, kind = self.name("m"), rng.choice(INTEGERS), rng.random()
            if kind < 0.3:
                lines.append(f"{rng.choice(['int', 'unsigned'])} {name} : {rng.randint(2, 20)};")
                self.fields.append(name)
            elif kind < 0.45:
                lines.append(f"{type} {name}[2];")
                self.fields += [f"{name}[0]", f"{name}[1]"]
            else:
                lines.append(f"{type} {name};")
                self.fields.append(name)
        packed = "__attribute__((packed)) " if rng.random() < 0.15 else ""
        return f"typedef struct {packed}{{ {' '.join(lines)} }} record;"

    def place(self, depth=1):
        rng, kind = self.rng, self.rng.random()
        if kind < 0.2 and self.structs:
            return f"{rng.choice(self.structs)}.{rng.choice(self.fields)}"
        if kind < 0.4:
            (array, _), index = rng.choice(self.arrays), f"({self.expression(depth - 1)}) & 3"
            return rng.choice([f"{array}[{index}]", f"(*({array} + 3 - ({index})))"])
        if kind < 0.5:
            part, count = rng.choice([("bytes", 8), ("halves", 4), ("words", 2)])
            return f"shared.{part}[{rng.randrange(count)}]"
        return rng.choice(self.numbers)

    def expression(self, depth=2):
        rng = self.rng
        if depth <= 0:
            return rng.choice([self.constant(), *self.counters, rng.choice(self.numbers), rng.choice(self.numbers)])
        a, b, c = (self.place(depth) if rng.random() < 0.3 else self.expression(depth - 1) for _ in range(3))
        wide, bits = rng.choice([("uint32_t", 32), ("uint64_t", 64)])
        real = rng.choice(["float", "double"])
        forms = [
            f"({wide}){a} {rng.choice('+-*')} ({wide}){b}",
            f"({wide}){a} {rng.choice('+-*')} ({wide}){b}",
            f"(int16_t){a} {rng.choice('+-*')} (int8_t){b}",
            f"(int64_t)(int32_t){a} {rng.choice('+-*')} (int32_t){b}",
            f"{a} {rng.choice('&|^')} {b}",
            f"{a} {rng.choice('/%')} ((uint8_t){b} + 1)",
            f"({wide}){a} << ({b} & {bits - 1})",
            f"({rng.choice([wide, wide[1:]])}){a} >> ({b} & {bits - 1})",
            f"{a} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {b}",
            f"{a} {rng.choice(['&&', '||'])} {b}",
            f"{a} ? {b} : {c}",
            f"{rng.choice('~!')}{a}",
            f"({rng.choice(INTEGERS)}){a}",
            f"(int32_t)(({real})(int16_t){a} {rng.choice('+-*/')} (({real})(uint8_t){b} + 0.5f))",
        ]
        return f"({rng.choice(forms)})"

    def declaration(self):
        rng, type, kind = self.rng, self.rng.choice(INTEGERS), self.rng.random()
        name = self.name("v")
        if kind < 0.15:
            text = f"{type} {name}[4] = {{{', '.join(self.expression(0) for _ in range(rng.randint(1, 4)))}}};"
            self.arrays.append((name, type))
        elif kind < 0.3:
            text = f"record {name} = {rng.choice(self.structs)};"
            self.structs.append(name)
        elif kind < 0.45:
            target, type = rng.choice(self.addressable)
            others = [other for other, its_type in self.addressable if its_type == type]
            text = f"{type} *{name} = {self.expression(1)} ? &{target} : &{rng.choice(others)};"
            self.numbers.append(f"(*{name})")
        else:
            text = f"{type} {name} = {self.expression()};"
            self.numbers.append(name)
            self.addressable.append((name, type))
        return text

    def statement(self, depth):
        rng, kind = self.rng, self.rng.random()
        if kind < 0.2:
            return self.declaration()
        if depth and kind < 0.32:
            return f"if ({self.expression()}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if depth and kind < 0.44:
            self.counters.append(i := self.name("i"))
            leave = f"if ({self.expression(1)}) {rng.choice(['break', 'continue'])};" if rng.random() < 0.3 else ""
            body = self.block(depth - 1)
            self.counters.pop()
            return f"for (int {i} = 0; {i} < {rng.randint(1, 4)}; {i}++) {{ {leave} {body} }}"
        if depth and kind < 0.5:
            cases = (f"case {n}: {self.block(0)} {rng.choice(['break;', ''])}" for n in rng.sample(range(5), 3))
            return f"switch ({self.expression(1)} & 7) {{ {' '.join(cases)} default: {self.block(0)} }}"
        if kind < 0.6 and self.functions and len(self.counters) < 2:
            return self.call()
        if kind < 0.66:
            (array, _), start = rng.choice(self.arrays), rng.randrange(3)
            moves = [f"memmove({array} + {start}, {array} + 1, 2 * sizeof *{array});", f"memcpy(&shared, {array}, 4);"]
            return rng.choice([*moves, f"memset({array} + {start}, {self.expression(0)}, 2);"])
        if kind < 0.7:
            return f"{rng.choice(self.structs)} = {rng.choice(self.structs)};"
        return f"{self.place()} {rng.choice(['=', '=', '^=', '|='])} {self.expression()};"

    def call(self):
        name, type = self.rng.choice(self.functions)
        target = self.rng.choice([place for place, its_type in self.addressable if its_type == type])
        result = self.name("r")
        call = f"record {result} = {name}({self.expression(1)}, &{target}, {self.rng.choice(self.structs)});"
        self.structs.append(result)
        return call

    def block(self, depth, count=None, last=lambda: ""):
        scopes = self.numbers, self.addressable, self.structs, self.arrays
        sizes = [len(scope) for scope in scopes]
        lines = [*(self.statement(depth) for _ in range(count or self.rng.randint(1, 3))), last()]
        for scope, size in zip(scopes, sizes, strict=True):
            del scope[size:]
        return "{\n" + "\n".join(filter(None, lines)) + "\n}"

    def function(self):
        name, type = self.name("f"), self.rng.choice(INTEGERS)
        self.numbers += ["n", "(*p)"]
        self.structs.append("s")
        body = self.block(2, self.rng.randint(2, 5), lambda: f"return {self.rng.choice(self.structs)};")
        del self.numbers[-2:], self.structs[-1]
        self.functions.append((name, type))
        return f"record {name}({self.rng.choice(INTEGERS)} n, {type} *p, record s) {body}"

    def report(self):
        fields = [f"{struct}.{field}" for struct in self.structs for field in self.fields]
        elements = [f"{array}[{index}]" for array, _ in self.arrays for index in range(4)]
        places = [*self.numbers, *fields, *elements, "shared.whole"]
        return "\n".join([*(f'printf("%lld\\n", (long long){place});' for place in places), "return 0;"])

    def program(self):
        lines = [HEADER, self.struct()]
        lines.append("union { uint64_t whole; int32_t words[2]; uint16_t halves[4]; int8_t bytes[8]; } shared = {77};")
        for type in INTEGERS:
            name = self.name("g")
            lines.append(f"{self.rng.choice(['static ', ''])}{type} {name} = {self.constant()};")
            self.numbers.append(name)
            self.addressable.append((name, type))
        self.arrays.append(("table", type := self.rng.choice(INTEGERS)))
        self.structs.append("first")
        lines.append(f"{type} table[4] = {{{self.constant()}, {self.constant()}}};")
        lines.append(f"record first = {{ .{self.rng.choice(self.fields)} = {self.constant()} }};")
        lines += [self.function() for _ in range(self.rng.randint(1, 3))]
        lines.append(f"int main(void) {self.block(2, 6, lambda: self.call() + self.report())}")
        return "\n".join(lines) + "\n"


def program(seed):
    return Writer(seed).program()


def compiled(source, flags, compiler="clang-19", language="c"):
    """The LLVM IR of some C."""
    command = [compiler, "-w", *flags.split(), "-S", "-emit-llvm", "-x", language, "-", "-o", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout


def native(llvm):
    """What some LLVM IR prints when it is built and run, and its exit status."""
    with tempfile.TemporaryDirectory() as folder:
        executable = Path(folder, "program")
        subprocess.run(["clang-19", "-w", "-x", "ir", "-", "-lm", "-o", executable], input=llvm, text=True, check=True)
        done = subprocess.run([executable], capture_output=True, timeout=60)
    return done.stdout.decode(errors="surrogateescape"), done.returncode


def ours(llvm):
    run = cl.run(cl.parse_llvm(llvm))
    return run.output, str(run.faults[0]) if run.faults else run.result % 256


def main(first, last):
    agreed = 0
    for seed in range(first, last + 1):
        llvm = compiled(program(seed), BUILDS[seed % len(BUILDS)])
        try:
            result = ours(llvm)
        except cl.Error as error:
            result = "", error.message
        if result == native(llvm):
            agreed += 1
        else:
            print(f"seed {seed}: {result[1] or 'another output'}", flush=True)
    print(f"{agreed} of {last - first + 1} programs agree with native runs")
    return agreed <= last - first


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
