"""Seeded Swift programs in which the moment of every deinit shows in the output.

uv run python -m tests.oracle.swift_programs 7   # prints the program of seed 7
"""

import random
import sys
from typing import NamedTuple

PRELUDE = """\
func say(_ n: Int) { print(n) }
var made = 0
protocol Sized { func size() -> Int }
final class Node: Sized {
  let id: Int
  var next: Node?
  init() { made += 1; id = made }
  func size() -> Int { id }
  deinit { say(-id) }
}
struct Pair {
  var a: Node; var b: Node
  mutating func turn() { defer { b = Node() }; a = b }
}
enum Slot { case none, one(Node), two(Node, Int) }
struct Refused: Error { let node: Node }
func same<T>(_ x: T) -> T { x }
func twice(_ f: (Int) -> Int) -> Int { f(f(1)) }
func renew(_ n: inout Node) { let old = n; n = Node(); say(old.id) }
func cut(_ n: inout Node?) { if let old = n { n = nil; say(old.id) } }
func tally(_ n: inout Int) { say(twice { n &+= $0; return n }) }
"""
TYPES = ["Node", "Node", "Node", "Int", "Node?", "Pair", "Slot", "(Int) -> Int", "any Sized"]
MUTATIONS = {"Node": "renew(&{})", "Node?": "cut(&{})", "Int": "tally(&{})", "Pair": "{}.turn()"}


class Variable(NamedTuple):
    name: str
    type: str
    is_mutable: bool = False
    can_escape: bool = True


class Callee(NamedTuple):
    name: str
    parameters: list
    result: str
    throws: bool


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.callees, self.names = [], 0
        self.scope, self.result, self.may_throw, self.in_loop, self.may_leave = [], "Int", False, False, True

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def variable(self, type):
        names = [variable.name for variable in self.scope if variable.type == type]
        return self.rng.choice(names) if names else None

    def expression(self, type, depth=2):
        rng, name = self.rng, self.variable(type)
        if name and (depth <= 0 or rng.random() < 0.55):
            return name
        callees = [c for c in self.callees if c.result == type and (self.may_throw or not c.throws)]
        if depth > 0 and callees and rng.random() < 0.4:
            return self.call(rng.choice(callees), depth - 1)
        if depth <= 0 and type in ("Node", "Int"):
            return "Node()" if type == "Node" else str(rng.randrange(4))
        if type == "(Int) -> Int":
            return self.closure()
        forms = {
            "Node": [
                "Node()",
                "{Pair}.a",
                "{Pair}.b",
                "({Node?} ?? Node())",
                "({Int} > 2 ? {Node} : {Node})",
                "same({Node})",
            ],
            "Int": [
                "{Node}.id",
                "{Node}.size()",
                "({Int} &+ {Int})",
                "{any Sized}.size()",
                *(["{F}({Int})", "{F}({Int})", "twice({F})"] if self.variable("(Int) -> Int") else []),
            ],
            "Node?": ["Node?.none", "Optional({Node})", "{Node}.next"],
            "Pair": ["Pair(a: {Node}, b: {Node})"],
            "Slot": ["Slot.none", "Slot.one({Node})", "Slot.two({Node}, {Int})"],
            "any Sized": ["({Node} as any Sized)"],
        }
        return self.fill(rng.choice(forms[type]), depth - 1)

    def fill(self, form, depth):
        first, *pieces = form.split("{")
        for piece in pieces:
            type, _, after = piece.partition("}")
            first += self.expression("(Int) -> Int" if type == "F" else type, 0 if type == "F" else depth) + after
        return first

    def closure(self):
        """It does not store anything, so no cycle forms through it."""
        saved = self.scope, self.may_throw
        self.scope, self.may_throw = [variable for variable in self.scope if variable.can_escape], False
        node, weak = self.variable("Node"), ""
        terms = [
            self.fill(self.rng.choice(["{Node}.id", "{Pair}.a.id", "{Int}", "{any Sized}.size()"]), 0) for _ in range(2)
        ]
        if node and self.rng.random() < 0.2:
            weak, terms = f"[weak w = {node}] ", [*terms, "(w?.id ?? 0)"]
        body = "".join(f" t &+= {term};" for term in terms)
        self.scope, self.may_throw = saved
        return f"{{ {weak}(x: Int) -> Int in var t = x;{body} say(t); return t }}"

    def call(self, callee, depth):
        arguments = ", ".join(self.expression(type, depth) for type in callee.parameters)
        return f"(try {callee.name}({arguments}))" if callee.throws else f"{callee.name}({arguments})"

    def block(self, depth, *bound, last=()):
        outer, self.scope = self.scope, [*self.scope, *bound]
        lines = [
            line
            for _ in range(self.rng.randint(2, 5) if depth == 2 else self.rng.randint(1, 2))
            for line in self.statement(depth)
        ]
        lines += [self.fill(form, 1) for form in last]
        self.scope = outer
        return [f"  {line}" for line in lines]

    def statement(self, depth):
        simple = [self.declaration] * 5 + [self.assignment] * 2 + [self.printing] * 3
        simple += [self.mutation, self.local_closure, self.leaving]
        nested = [self.condition, self.binding, self.loop, self.switch, self.catching, self.deferring]
        return self.rng.choice(simple + nested if depth else simple)(depth - 1)

    def declaration(self, depth):
        variable = Variable(self.fresh(), self.rng.choice([*TYPES, "(Int) -> Int"]), self.rng.random() < 0.3)
        is_closure = "->" in variable.type
        line = f"{'var' if variable.is_mutable and not is_closure else 'let'} {variable.name}: {variable.type} = {self.expression(variable.type)}"
        self.scope.append(variable._replace(is_mutable=variable.is_mutable and not is_closure))
        return [line, f"say({variable.name}(1))"] if is_closure and self.rng.random() < 0.7 else [line]

    def local_closure(self, depth):
        """One that is only called, which is what `closures` looks for."""
        name = self.fresh()
        return [f"let {name} = {self.closure()}", f"say({name}(0) % 2 == 0 ? {name}(1) : 0)"]

    def assignment(self, depth):
        mutable = [variable for variable in self.scope if variable.is_mutable]
        if not mutable or self.rng.random() < 0.3:
            return [self.fill("({Node}).next = {Node?}", 1).replace("(", "same(", 1)]
        variable, value = self.rng.choice(mutable), self.fresh()
        return [f"let {value}: {variable.type} = {self.expression(variable.type)}", f"{variable.name} = {value}"]

    def mutation(self, depth):
        mutable = [variable for variable in self.scope if variable.is_mutable and variable.type in MUTATIONS]
        if not mutable:
            return [self.fill("cut(&same({Node}).next)", 1)]
        variable = self.rng.choice(mutable)
        return [MUTATIONS[variable.type].format(variable.name)]

    def printing(self, depth):
        return [f"say({self.expression('Int')})"]

    def leaving(self, depth):
        ways = [f"return {self.expression(self.result, 1)}"] if self.may_leave else []
        if self.may_throw:
            ways.append(f"throw Refused(node: {self.expression('Node', 1)})")
        if self.in_loop:
            ways += ["break", "continue"]
        return [f"if ({self.expression('Int', 1)}) % 3 == 0 {{ {self.rng.choice(ways)} }}"] if ways else ["say(0)"]

    def condition(self, depth):
        return [
            f"if ({self.expression('Int', 1)}) % 2 == 0 {{",
            *self.block(depth),
            "} else {",
            *self.block(depth),
            "}",
        ]

    def binding(self, depth):
        name = self.fresh()
        return [f"if let {name} = ({self.expression('Node?', 1)}) {{", *self.block(depth, Variable(name, "Node")), "}"]

    def loop(self, depth):
        name, outer, self.in_loop = self.fresh(), self.in_loop, True
        body, self.in_loop = self.block(depth), outer
        return [f"var {name} = 0", f"while {name} < 2 {{", f"  {name} += 1", *body, "}"]

    def switch(self, depth):
        one, two = Variable(self.fresh(), "Node"), Variable(self.fresh(), "Node")
        lines = [f"switch ({self.expression('Slot', 1)}) {{", f"case .one(let {one.name}):", *self.block(depth, one)]
        lines += [f"case .two(let {two.name}, let n) where n > 1:", *self.block(depth, two)]
        return [*lines, "default: say(7)", "}"]

    def catching(self, depth):
        outer, self.may_throw = self.may_throw, True
        body, self.may_throw = self.block(depth), outer
        return ["do {", *body, "} catch {", *self.block(depth), "}"]

    def deferring(self, depth):
        outer, self.may_throw = self.may_throw, False
        line, self.may_throw = f"defer {{ say({self.expression('Int', 1)}) }}", outer
        return [line]

    def function(self, name):
        rng, declared, self.scope = self.rng, [], []
        for _ in range(rng.randint(1, 3)):
            variable = Variable(self.fresh(), rng.choice(TYPES))
            convention = "@escaping " if "->" in variable.type else rng.choice(["", "", "__owned "])
            declared.append(f"_ {variable.name}: {convention}{variable.type}")
            self.scope.append(variable)
        callee = Callee(name, [variable.type for variable in self.scope], rng.choice(TYPES), rng.random() < 0.3)
        self.result, self.may_throw = callee.result, callee.throws
        body = self.block(2, last=["return {F}" if "->" in callee.result else f"return {{{callee.result}}}"])
        self.callees.append(callee)
        return [
            f"func {name}({', '.join(declared)}){' throws' if callee.throws else ''} -> {callee.result} {{",
            *body,
            "}",
        ]

    def program(self):
        lines = [line for number in range(2) for line in self.function(f"f{number}")]
        self.scope, self.may_throw = [], True
        for callee in self.callees:
            lines += [f"for _ in 0..<2 {{ do {{ _ = {self.call(callee, 1)}; say(0) }} catch {{ say(999) }} }}"]
        return PRELUDE + "\n".join(lines) + "\n"


def program(seed):
    return Writer(seed).program()


if __name__ == "__main__":
    print(program(int(sys.argv[1])), end="")
