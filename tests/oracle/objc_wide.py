"""Write random Objective-C in which references also change hands out of a function's sight.

To what objc_programs.py writes, this adds callees that are not inlined, `returned` and consumed
parameters, retained results, bridges, out parameters, objects that own others, pools that callees
push and pop, and blocks. It links against runtime.c.

    python -m tests.oracle.objc_wide --seed 1 --functions 200 --build O1 > programs.ll
"""

import argparse
import random
from dataclasses import replace

from tests.oracle import objc_programs
from tests.oracle.compare import capture
from tests.oracle.objc_programs import FunctionWriter, Scope

PRELUDE = """\
#define NOINLINE __attribute__((noinline))
#define RETAINED __attribute__((ns_returns_retained))
#define CONSUMED __attribute__((ns_consumed))
typedef const void *Raw;
typedef void (^Block)(id);
void sink(CONSUMED id);
void fetch(id *);
void perform(Block, id);
id child(id);
void adopt(id, id);
Raw CFRetain(Raw);
void CFRelease(Raw);
void *objc_autoreleasePoolPush(void);
void objc_autoreleasePoolPop(void *);
extern Block handler;
NOINLINE id identity(id x) { return x; }
NOINLINE RETAINED id keep(id x) { return x; }
NOINLINE RETAINED id pass(CONSUMED id x) { return x; }
NOINLINE id hand_back(CONSUMED id x) { clobber(); return x; }
NOINLINE id current(void) { return g0; }
NOINLINE void consume(CONSUMED id x) { use(x); }
NOINLINE void borrow_long(__unsafe_unretained id x) { clobber(); use(x); }
NOINLINE int is_nil(__unsafe_unretained id x) { return !x; }
NOINLINE Raw hold(Raw x) { return (__bridge_retained Raw)(__bridge id)x; }
NOINLINE void hold_quietly(Raw x) { (void)(__bridge_retained Raw)(__bridge id)x; }
NOINLINE void let_go(Raw x) { (void)(__bridge_transfer id)x; }
NOINLINE void give(id x, id *out) { *out = x; }
NOINLINE void assign(id x, __strong id *out) { *out = x; }
NOINLINE void *open_pool(void) { return objc_autoreleasePoolPush(); }
NOINLINE void close_pool(void *pool) { objc_autoreleasePoolPop(pool); }
NOINLINE void apply(__attribute__((noescape)) Block block, id x) { block(x); }
"""
_CLANG = "clang-19 -x objective-c -fobjc-arc -fblocks -fobjc-runtime=macosx-10.15 -fno-objc-exceptions -w"
_OUTPUT = "-fno-discard-value-names -S -emit-llvm - -o -"
_FRONT_END = f"{_CLANG} -O1 -Xclang -disable-llvm-passes {_OUTPUT}"
BUILDS = {
    # All but the ARC optimizer runs. LLVM infers attributes such as `returned`, and renames values by them.
    "O1": [f"{_CLANG} -O1 -mllvm -enable-objc-arc-opts=false {_OUTPUT}"],
    "O2": [f"{_CLANG} -O2 -mllvm -enable-objc-arc-opts=false {_OUTPUT}"],
    "ssa": [_FRONT_END, f"opt-19 -S -passes={objc_programs.PIPELINE}"],
    "raw": [_FRONT_END],
}


class WideWriter(FunctionWriter):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.callees: list[str] = []
        self.captured: tuple[str, ...] = ()  # Inside a block, the variables that cannot be assigned.
        self.shared: set[str] = set()  # The `__block` variables, which can.
        self.is_nested = False  # In a callee or a block. Calling `handler` there could recurse for ever.
        self.novelty = rng.choice([0.15, 0.3, 0.6])

    def function(self, name: str) -> str:
        callees = [self.callee(f"{name}_callee{i}") for i in range(self.rng.choice([0, 0, 1, 2]))]
        return "".join(callees) + super().function(name)

    def callee(self, name: str) -> str:
        linkage, result = self.rng.choice(["", "static"]), self.rng.choice(["", "RETAINED"])
        first, second = self.rng.choices(["", "CONSUMED"], [2, 1], k=2)
        self.is_nested = True
        body = self.block(Scope(depth=3), returns=True)
        self.is_nested = False
        self.callees.append(name)
        return f"{linkage} NOINLINE {result} id {name}({first} id a, {second} id b) {{\n{body}}}\n"

    def fresh(self) -> str:
        self.declared += 1
        return f"t{self.declared}"

    def statement(self, scope: Scope) -> str:
        if self.rng.random() < self.novelty:
            if scope.depth < 3 and self.rng.random() < 0.5:
                return self.bracket(replace(scope, depth=scope.depth + 1))
            return self.call(scope)
        if not self.captured:
            return super().statement(scope)
        return self.rng.choice([f"use({self.value(scope)});", f"g0 = {self.value(scope)};", "clobber();"])

    def call(self, scope: Scope) -> str:
        x, y, t = self.value(scope), self.value(scope), self.fresh()
        writable = [name for name in scope.variables if name not in self.captured or name in self.shared]
        target = self.rng.choice(writable)
        options = [
            f"sink({x});",
            f"consume({x});",
            f"adopt({x}, {y});",
            f"(void)identity({x});",
            f"if (is_nil({x})) clobber();",
            f"{{ __attribute__((objc_precise_lifetime)) id {t} = {x}; borrow_long({t}); }}",
            f"{{ id {t}; fetch(&{t}); {target} = {t}; }}",
            f"{{ id {t}; give({x}, &{t}); clobber(); {target} = {t}; }}",
            f"{{ id {t} = {y}; assign({x}, &{t}); {target} = {t}; }}",
            f"{{ __autoreleasing id {t} = {x}; clobber(); use({t}); }}",
            f"{{ id {t}[2] = {{{x}, {y}}}; {t}[maybe()] = {target}; use({t}[maybe()]); }}",
        ]
        if not self.is_nested:
            options.append(f"{{ Block {t} = handler; if ({t}) {t}({x}); }}")
        return self.rng.choice(options)

    def bracket(self, scope: Scope) -> str:
        """Something is opened, other statements run, and it is closed again."""
        x, t = self.rng.choice(scope.variables), self.fresh()
        kind = self.rng.choice(["bridge", "pool", "block"])
        if kind == "block" and not self.captured:
            return self.closure(scope)
        inside = self.straight(scope)
        if kind == "pool":
            pooled = f"{{ __autoreleasing id {self.fresh()} = {x}; }}"
            before, after = self.rng.choices([pooled, ""], k=2)
            return f"{{ void *{t} = open_pool(); {before}\n{inside}close_pool({t}); {after} }}"
        take = self.rng.choice(
            [
                f"Raw {t} = (__bridge_retained Raw)(id){x};",
                f"Raw {t} = hold((__bridge Raw)(id){x});",
                f"Raw {t} = CFRetain((__bridge Raw)(id){x});",
                f"id {t}_ = {x}; Raw {t} = (__bridge Raw){t}_; hold_quietly({t});",
                f"id {t}_ = {x}; Raw {t} = (__bridge Raw){t}_; CFRetain({t});",
            ]
        )
        give_up = self.rng.choice([f"use((__bridge_transfer id){t});", f"let_go({t});", f"CFRelease({t});"])
        return f"{{ {take}\n{inside}use((__bridge id){t}); {give_up} }}"

    def straight(self, scope: Scope) -> str:
        """Statements that control cannot jump out of."""
        innermost = replace(scope, depth=3)
        return "".join(f"{self.statement(innermost)}\n" for _ in range(self.rng.randint(1, 3)))

    def closure(self, scope: Scope) -> str:
        shared, parameter, block = self.fresh(), self.fresh(), self.fresh()
        declaration = ""
        if self.rng.random() < 0.3:
            declaration = f"__block id {shared} = {self.value(scope)};"
            self.shared.add(shared)
            scope = replace(scope, variables=(*scope.variables, shared))
        was_nested, self.is_nested, self.captured = self.is_nested, True, scope.variables
        literal = f"^(id {parameter}) {{\n{self.straight(replace(scope, variables=(*scope.variables, parameter)))}}}"
        self.is_nested, self.captured = was_nested, ()
        x = self.value(scope)
        usage = self.rng.choice(
            [
                f"perform({literal}, {x});",
                f"apply({literal}, {x});",
                f"handler = {literal};",
                f"Block {block} = {literal};\n{self.straight(scope)}{block}({x});",
            ]
        )
        return f"{{ {declaration} {usage}\n{self.straight(scope)}}}"

    def value(self, scope: Scope) -> str:
        if self.rng.random() >= self.novelty:
            return super().value(scope)
        x, y = self.rng.choices(scope.variables, k=2)
        options = [f"{name}({x})" for name in ("identity", "keep", "pass", "hand_back", "child")]
        options += ["current()", f"(__bridge_transfer id)hold((__bridge Raw)(id){x})"]
        options += [f"{name}({x}, {y})" for name in self.callees] * 3
        return self.rng.choice(options)


def source(seed: int, functions: int) -> str:
    names = [f"f{i}" for i in range(functions)]
    bodies = [WideWriter(random.Random(f"wide/{seed}/{name}")).function(name) for name in names]
    table = f"id (*const programs[])(id, id) = {{{', '.join(names)}, 0}};\n"
    return objc_programs.PRELUDE + PRELUDE + "".join(bodies) + table


def module(seed: int, functions: int, build: str = "O1") -> str:
    text = source(seed, functions)
    for command in BUILDS[build]:
        text = capture(command.split(), text)
    return text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--functions", type=int, default=200)
    parser.add_argument("--build", choices=BUILDS, default="O1")
    parser.add_argument("--source", action="store_true", help="print the Objective-C instead")
    args = parser.parse_args()
    print(source(args.seed, args.functions) if args.source else module(args.seed, args.functions, args.build), end="")
