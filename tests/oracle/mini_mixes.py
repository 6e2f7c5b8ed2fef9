"""Random Mini programs with errors, closures, generics, weak references and conditional temporaries.

They have no twin in C. Every deinit prints, so two compilations of one agree only if all objects die in
the same order. None traps and none makes a cycle.

    mini_mixes.py SEED > program.mini
"""

import random
import sys
from dataclasses import dataclass, replace

PRELUDE = """\
class Box {
  let id: Int
  var next: Box?
  weak var friend: Box?
  deinit { print(-self.id) }
}
class Holder {
  let call: (Int) -> Int
  unowned let owner: Box
}
func make(id: Int) -> Box { print(id); return Box(id, nil, nil) }
func fail(n: Int) throws -> Int { if n % 3 == 0 { throw n }; return n }
func risky(box: owned Box, n: Int) throws -> Box { print(try fail(n)); return box }
func eat(box: owned Box, n: Int) -> Int { return box.id % 7 + n % 5 }
func look(box: Box?) -> Int { if let it = box { return it.id % 11 }; return 0 }
func pick<T>(first: Bool, a: T, b: owned T) -> T { return first ? a : b }
func swap<T>(a: inout T, b: inout T) { let t = a; a = b; b = t }
func twice<T>(f: (T) throws -> T, x: T) throws -> T { var y = try f(x); y = try f(y); return y }
func later<T>(x: T, n: Int) -> () -> T { let get = func() -> T { print(n); return x }; get(); return get }
func soon<T>(x: T, y: T, n: Int) -> T {
  let box = make(n)
  let get = func(first: Bool) -> T { print(box.id); return first ? x : y }
  if n % 2 == 0 { return get(true) }
  return get(false)
}
"""


@dataclass(frozen=True)
class Scope:
    depth: int = 0
    lets: tuple[str, ...] = ()
    vars: tuple[str, ...] = ()
    optionals: tuple[str, ...] = ()
    closures: tuple[str, ...] = ()
    exits: tuple[str, ...] = ()
    can_throw: bool = False


class Writer:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.count = rng, 100

    def fresh(self) -> int:
        self.count += 1
        return self.count

    def one(self, *options):
        """Pick among the options that apply. Each is a function, so that only the chosen one is written."""
        return self.rng.choice([option for option in options if option])()

    def box(self, s: Scope, fuel: int = 2) -> str:
        names, less = s.lets + s.vars, fuel - 1
        return self.one(
            lambda: f"make({self.fresh()})",
            *[names and (lambda: self.rng.choice(names))] * 3,
            fuel and (lambda: f"({self.test(s, less)} ? {self.box(s, less)} : {self.box(s, less)})"),
            fuel and (lambda: f"pick({self.test(s, less)}, {self.box(s, less)}, {self.box(s, less)})"),
            fuel and (lambda: f"later({self.box(s, less)}, {self.fresh()})()"),
            fuel and (lambda: f"soon({self.box(s, less)}, {self.box(s, less)}, {self.fresh()})"),
            fuel and (lambda: f"Box({self.fresh()}, {self.optional(s, less)}, {self.optional(s, less)})"),
            fuel and s.can_throw and (lambda: f"(try risky({self.box(s, less)}, {self.number(s, less)}))"),
            fuel
            and s.can_throw
            and (lambda: f"(try twice(func(b: Box) throws -> Box {{ return try risky(b, n) }}, {self.box(s, less)}))"),
        )

    def optional(self, s: Scope, fuel: int = 2) -> str:
        return self.one(
            lambda: "nil",
            lambda: self.box(s, fuel),
            lambda: f"{self.box(s, fuel)}.{self.rng.choice(['next', 'friend'])}",
            s.optionals and (lambda: self.rng.choice(s.optionals)),
            fuel and (lambda: f"({self.test(s, fuel - 1)} ? nil : {self.box(s, fuel - 1)})"),
        )

    def number(self, s: Scope, fuel: int = 2) -> str:
        less = fuel - 1
        return self.one(
            lambda: f"(n + {self.rng.randrange(3)})",
            fuel and (lambda: f"{self.box(s, less)}.id"),
            fuel and (lambda: f"look({self.optional(s, less)})"),
            fuel and (lambda: f"eat({self.box(s, less)}, {self.number(s, less)})"),
            fuel and (lambda: f"({self.test(s, less)} ? {self.number(s, less)} : {self.number(s, less)})"),
            fuel and (lambda: f"pick({self.test(s, less)}, {self.number(s, less)}, 4)"),
            fuel and s.closures and (lambda: f"{self.rng.choice(s.closures)}({self.number(s, less)})"),
            *[fuel and s.can_throw and (lambda: f"(try fail({self.number(s, less)}))")] * 2,
        )

    def test(self, s: Scope, fuel: int = 2) -> str:
        return self.one(
            *[lambda: f"{self.number(s, fuel)} % 2 == 0"] * 3,
            lambda: f"{self.optional(s, fuel)} != nil",
            lambda: self.rng.choice(["true", "false"]),
            *[fuel and (lambda: f"!({self.test(s, fuel - 1)} {self.rng.choice(['&&', '||'])} {self.test(s, fuel)})")]
            * 2,
        )

    def block(self, s: Scope, last=lambda s: "") -> str:
        lines, s = [], replace(s, depth=s.depth + 1)
        for _ in range(self.rng.randint(1, 7 - s.depth)):
            text, s = self.declaration(s) if self.rng.random() < 0.35 else (self.statement(s), s)
            lines.append(text)
        return "{\n" + "\n".join(lines) + f"\n{last(s)}}}"

    def declaration(self, s: Scope) -> tuple[str, Scope]:
        name, kind = f"v{self.fresh()}", self.rng.choice(["let", "let", "var", "var", "weak", "closure", "array"])
        if kind == "weak":
            return f"weak var {name}: Box? = {self.optional(s)}", replace(s, optionals=(*s.optionals, name))
        if kind == "array":
            return f"var {name}: [Box?; n % 2 + 2]", replace(s, optionals=(*s.optionals, f"{name}[1]"))
        if kind == "closure" and s.depth < 3:
            # It assigns to nothing that could hold it, and an array cannot be captured.
            inner = replace(
                s, exits=("return 1",), can_throw=False, optionals=tuple(o for o in s.optionals if "[" not in o)
            )
            body = self.block(inner, lambda last: f"return {self.number(last)}")
            return f"let {name} = func(k: Int) -> Int {body}", replace(s, closures=(*s.closures, name))
        if kind == "var":
            return f"var {name} = {self.box(s)}", replace(s, vars=(*s.vars, name))
        return f"let {name} = {self.box(s)}", replace(s, lets=(*s.lets, name))

    def statement(self, s: Scope) -> str:
        name, nests, pick = f"v{self.fresh()}", s.depth < 3, self.rng.choice
        in_loop = replace(s, exits=(*s.exits, "break", "continue"))
        return self.one(
            *[lambda: f"print({self.number(s)})"] * 2,
            lambda: f"print({self.test(s)})",
            lambda: f"{self.box(s)}.next = {pick(['nil', f'make({self.fresh()})'])}",
            lambda: f"{self.box(s)}.friend = {self.optional(s)}",
            s.vars and (lambda: f"{pick(s.vars)} = {self.box(s)}"),
            s.vars and (lambda: f"swap(&{pick(s.vars)}, &{pick(s.vars)})"),
            s.optionals and (lambda: f"{pick(s.optionals)} = {self.optional(s)}"),
            s.closures and s.lets and (lambda: f"print(Holder({pick(s.closures)}, {pick(s.lets)}).call(2))"),
            s.exits and (lambda: f"if {self.test(s)} {{ {pick(s.exits)} }}"),
            s.can_throw and (lambda: f"if {self.test(s)} {{ throw {self.number(s)} }}"),
            nests and (lambda: f"if {self.test(s)} {self.block(s)} else {self.block(s)}"),
            nests
            and (
                lambda: (
                    f"if let {name} = pick(true, {self.box(s, 0)}.next, {self.optional(s)}) {self.block(replace(s, lets=(*s.lets, name)))}"
                )
            ),
            nests
            and (lambda: f"do {self.block(replace(s, can_throw=True))} catch e {self.block(s, lambda _: 'print(e)')}"),
            nests and (lambda: f"defer {self.block(replace(s, exits=(), can_throw=False))}"),
            nests and (lambda: f"autoreleasepool {self.block(s)}"),
            nests and (lambda: f"var {name} = 0\nwhile {name} < 2 {{ {name} = {name} + 1\n{self.block(in_loop)} }}"),
        )


def program(seed: int) -> str:
    writer = Writer(random.Random(seed))
    body = writer.block(Scope(lets=("a",), exits=("return a",), can_throw=True), lambda s: f"return {writer.box(s)}")
    calls = "\n".join(f"do {{ print((try f({n}, make({n + 1}))).id) }} catch e {{ print(e) }}" for n in range(4))
    return f"{PRELUDE}func f(n: Int, a: owned Box) throws -> Box {body}\nfunc main() {{\n{calls}\n}}\n"


if __name__ == "__main__":
    print(program(int(sys.argv[1])), end="")
