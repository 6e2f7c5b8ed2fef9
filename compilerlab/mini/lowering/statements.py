"""Statements. Every way out of a scope is one `stack.branch`, and the stack sees to the cleanups."""

from compilerlab.cleanups.entries import Destination, Exit, State
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.functions import Block
from compilerlab.ir.values import NULL
from compilerlab.mini import syntax as ast
from compilerlab.mini.constants import fold
from compilerlab.mini.lowering.declarations import Declarations
from compilerlab.mini.lowering.expressions import Expressions
from compilerlab.mini.lowering.frame import Frame
from compilerlab.mini.lowering.labels import Labels
from compilerlab.mini.types import VOID, Type

_INTENTS: dict[type, str] = {
    ast.Declare: "A declaration.",
    ast.Assign: "An assignment stores the new value, and then releases the old.",
    ast.Evaluate: "An expression. Its temporaries end with the statement.",
    ast.If: "An `if` needs a block for each arm, and one where they meet.",
    ast.While: "A loop. Its test and its end go on the break and continue stack.",
    ast.Switch: "A `switch` needs a block for each case. Its end goes on the break stack.",
    ast.Catch: "Errors inside this `do` will go to its `catch`.",
    ast.Defer: "A `defer` emits nothing here. Its body becomes a cleanup.",
    ast.Pool: "A pool is pushed here, and popped by a cleanup.",
    ast.Leave: "This leaves one or more scopes.",
    ast.Label: "A label starts a block.",
    ast.Goto: "A jump to a label.",
}


class Statements:
    def __init__(self, expressions: Expressions, frame: Frame, result_type: Type) -> None:
        self.expressions = expressions
        self.frame = frame
        self.result_type = result_type
        self.memory, self.stack = expressions.memory, expressions.stack
        self.emitter, self.emit = expressions.emitter, expressions.emit
        self.declarations = Declarations(expressions)
        self.labels = Labels(self.stack)
        # Where `break`, `continue` and an error go, innermost last.
        self.breaks: list[Destination] = []
        self.continues: list[Destination] = []
        self.handlers = expressions.calls.handlers

    def body(self, body: ast.Block) -> None:
        """The body of a function or a `defer`, which has labels of its own."""
        outer, self.labels = self.labels, Labels(self.stack)
        self.labels.pass_anchor(body.anchor)
        self.statement(body)
        self.labels = outer

    def statement(self, statement: ast.Statement) -> None:
        """Each kind of node has the method of its own name: `ast.While` has `_while`."""
        with self.emitter.at(statement.location):
            if not self.emitter.is_reachable:
                if not self.labels.can_lead_into(statement):
                    self.stack.say("Nothing can reach this statement, so nothing is emitted.")
                    return
                if not isinstance(statement, (ast.Label, ast.Block)):
                    self.emitter.start(self.emitter.new_block("dead"))
            if intent := _INTENTS.get(type(statement)):
                self.stack.say(intent)
            getattr(self, f"_{type(statement).__name__.lower()}")(statement)

    def _arm(self, block: Block, body: ast.Statement | None, end: Destination) -> None:
        if block.branches:
            self.emitter.start(block)
        if body:
            self.statement(body)
        if self.emitter.is_reachable:
            self.emitter.jump(end.block)

    def _block(self, block: ast.Block) -> None:
        with self.stack.scope():
            for statement in block.statements:
                self.statement(statement)
            self.emitter.location = block.end

    def _declare(self, declare: ast.Declare) -> None:
        self.declarations.declare(declare.variable, declare.value)
        self.labels.pass_anchor(declare.anchor)

    def _assign(self, assign: ast.Assign) -> None:
        with self.stack.scope():
            self.memory.write(
                self.expressions.place(assign.target), self.expressions.value_as(assign.value, assign.target.type)
            )

    def _evaluate(self, evaluate: ast.Evaluate) -> None:
        with self.stack.scope():
            self.expressions.value(evaluate.value)

    def _if(self, statement: ast.If) -> None:
        if statement.binding:
            self._if_let(statement, statement.binding)
            return
        if (constant := fold(statement.condition)) is not None:
            live = statement.then if constant else statement.otherwise
            dead = statement.otherwise if constant else statement.then
            if not self.labels.can_lead_into(dead):
                self.stack.say("The condition is always {}, so only one arm is emitted.", str(bool(constant)).lower())
                if live:
                    self.statement(live)
                return
            self.stack.say("The condition is constant, but the dead arm has a label, so it must be emitted too.")
        then, end = self.emitter.new_block("if.then"), self.stack.destination("if.end")
        otherwise = self.emitter.new_block("if.else") if statement.otherwise else end.block
        self.expressions.conditions.branch_on_statement(statement.condition, then, otherwise)
        self._arm(then, statement.then, end)
        if statement.otherwise:
            self._arm(otherwise, statement.otherwise, end)
        self.stack.enter(end)

    def _if_let(self, statement: ast.If, binding: ast.Variable) -> None:
        """Both arms take the optional over, so its cleanup must come back to life between them."""
        emitter, stack = self.emitter, self.stack
        some, none, end = emitter.new_block("if.some"), emitter.new_block("if.none"), stack.destination("if.end")
        value = self.expressions.full_value(statement.condition)
        with stack.scope():
            subject = self.memory.own(value)
            self.emit(op.COND_BR, self.emit("cmp.ne", value, NULL, name="is.some"), to=[some, none])
            emitter.start(some)
            with stack.restoring() as save, stack.scope():
                if subject.entry:
                    save(subject.entry, State.PERSISTENTLY_ACTIVE)
                self.expressions.variables.values[binding] = subject.cloner(stack)(subject.forward(stack)).value
                self.expressions.variables.named.add(value)
                self.labels.pass_anchor(statement.anchor)
                self.statement(statement.then)
            if emitter.is_reachable:
                emitter.jump(end.block)
            emitter.start(none)
            subject.forward(stack)  # Here it is nil, which owns nothing.
        if statement.otherwise:
            self.statement(statement.otherwise)
        if end.block.branches:
            emitter.start(end.block)

    def _while(self, loop: ast.While) -> None:
        test, end = self.stack.destination("while.test"), self.stack.destination("while.end")
        body = self.emitter.new_block("while.body")
        self.emitter.start(test.block)
        self.expressions.conditions.branch_on_statement(loop.condition, body, end.block)
        self.breaks.append(end)
        self.continues.append(test)
        self._arm(body, loop.body, test)
        self.breaks.pop()
        self.continues.pop()
        self.stack.enter(end)

    def _switch(self, switch: ast.Switch) -> None:
        subject, end = self.expressions.full_value(switch.subject), self.stack.destination("switch.end")
        blocks = {case: self.emitter.new_block("case" if case.values else "default") for case in switch.cases}
        default = next((block for case, block in blocks.items() if not case.values), end.block)
        targets = {fold(value) or 0: block for case, block in blocks.items() for value in case.values}
        self.emit(op.SWITCH, subject, *targets, to=[default, *targets.values()])
        self.breaks.append(end)
        for case, block in blocks.items():
            self._arm(block, case.body, end)
        self.breaks.pop()
        self.stack.enter(end)

    def _catch(self, catch: ast.Catch) -> None:
        handler, end = self.stack.destination("catch", Exit.UNWIND, ir.INT), self.stack.destination("do.end")
        self.handlers.append(handler)
        self.statement(catch.body)
        self.handlers.pop()
        if not handler.block.branches:
            return
        if self.emitter.is_reachable:
            self.emitter.jump(end.block)
        if error := self.stack.enter(handler):
            self.expressions.variables.values[catch.error] = error
        self.labels.pass_anchor(catch.anchor)
        self.statement(catch.handler)
        self.stack.enter(end)

    def _defer(self, defer: ast.Defer) -> None:
        self.memory.push(f"defer on line {defer.location.line}", lambda: self.body(defer.body))
        self.labels.pass_anchor(defer.anchor)

    def _pool(self, pool: ast.Pool) -> None:
        with self.stack.scope():
            token = self.emit(op.POOL_PUSH, name="pool")
            self.memory.push("pop the pool", lambda: self.emit(op.POOL_POP, token))
            self.labels.pass_anchor(pool.anchor)
            self.statement(pool.body)

    def _leave(self, leave: ast.Leave) -> None:
        with self.stack.scope():
            if leave.keyword == "return":
                result = self.expressions.value_as(leave.value, self.result_type) if leave.value else None
                self.frame.give_back(None if self.result_type == VOID else result)
            elif leave.value:
                self.stack.branch(self.handlers[-1], self.expressions.value(leave.value).value)
            else:
                targets = self.breaks if leave.keyword == "break" else self.continues
                self.stack.branch(targets[-1])

    def _label(self, label: ast.Label) -> None:
        self.labels.place(label)

    def _goto(self, goto: ast.Goto) -> None:
        if isinstance(goto.target, str):
            self.labels.goto(goto.candidates[0])
        else:
            self.labels.computed_goto(self.expressions.full_value(goto.target), goto.candidates)
