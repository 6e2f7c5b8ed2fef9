"""Runs a lesson's cells in this process, so that a test can look at what each one gave, or edit it and run it again.

A code cell is known by its id. tests/test_notebooks.py runs the same lessons in a real kernel.
"""

import ast
import io
from contextlib import chdir, redirect_stdout
from typing import Any, NamedTuple

import nbformat

import compilerlab as cl
from compilerlab.ir import Function
from compilerlab.ir.printer import BARE
from tests.support import LESSONS


class Output(NamedTuple):
    value: Any  # That of the last expression, or the error if the cell is tagged to raise one.
    printed: str

    @property
    def lines(self):
        return [" ".join(line.split()) for line in self.printed.splitlines()]


def path_of(number):
    (path,) = LESSONS.glob(f"{number:02}-*.ipynb")
    return path


def texts_of(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "markdown"]


class Lesson:
    """`lesson["cell"]` is a cell's output, and `lesson.name` is a variable as the last cell left it."""

    folder = LESSONS

    def __init__(self, path):
        self.text = "\n".join(texts_of(path))
        self.cells = {cell.id: cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"}
        self.names = {"display": lambda *things: things}
        self.outputs, self.names_before = {}, {}
        for name in self.cells:
            self.names_before[name] = dict(self.names)
            self.outputs[name] = self.run(name)
        self.names_at_end = dict(self.names)

    def __getitem__(self, name):
        return self.outputs[name]

    def __getattr__(self, name):
        return self.names[name]

    def says(self, words):
        """Tie the assertions that follow to the lesson's words, so that neither can change without the other."""
        assert words in self.text

    def snippet(self):
        """The Python that the text asks a reader to paste."""
        return self.text.partition("```python\n")[2].partition("\n```")[0]

    def go_back(self, name=None):
        """Put the variables back as they were before a cell, or else as they were at the end."""
        self.names.clear()
        self.names.update(self.names_before[name] if name else self.names_at_end)

    def edit(self, name, *changes):
        """Do a "Try it": go back to a cell, replace some pieces of it, and run it."""
        self.go_back(name)
        return self.run(name, *changes)

    def run(self, name, *changes):
        source = self.cells[name].source
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        with chdir(LESSONS), redirect_stdout(io.StringIO()) as printed:
            try:
                value = self._magic(source) if source.startswith("%%") else self._python(source)
            except cl.Error as error:
                if not changes and "raises-exception" not in self.cells[name].metadata.get("tags", []):
                    raise
                value = error
        return Output(value, printed.getvalue())

    def _magic(self, source):
        heading, _, text = source.partition("\n")
        language, *words = heading.replace("--cleanups shared", "").split()
        if language == "%%mini":
            module = cl.compile(text, "shared" if "shared" in heading else "inline")
        else:
            module = {"%%ir": cl.parse, "%%llvm": cl.parse_llvm}[language](text)
        self.names.update(dict.fromkeys(words, module))
        return module

    def _python(self, source):
        tree = ast.parse(source)
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, "<cell>", "exec"), self.names)
        return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), self.names)


def steps(output, phase=None):
    """The words of a player's steps, as one text."""
    return "\n".join(step.text for step in output.value.model.trace.steps if phase in (None, step.phase))


def ended(output):
    """The function as a player leaves it."""
    output.value.go_to(-1)
    return output.value.model.trace.function


def story(output):
    return " ".join(output.value.counterexample.story)


def printed(output):
    """What a run wrote, as words. It must have no fault."""
    assert output.value.faults == []
    return " ".join(output.value.output.split())


def faults(output):
    return [fault.kind for fault in output.value.faults]


def bars(chart):
    """A bar chart's numbers, as {series: {label: length}}."""
    (axes,) = chart.axes
    labels = [label.get_text() for label in axes.get_yticklabels()]
    return {group.get_label(): dict(zip(labels, group.datavalues, strict=True)) for group in axes.containers}


def names(things):
    return {thing.name for thing in things}


def keyed(by_block):
    return {block.name: value for block, value in by_block.items()}


def edges(pairs):
    return {f"{source} {target}" for source, target in pairs}


def rows(block):
    """A block's instructions, without their attributes."""
    return [BARE.instruction(instruction) for instruction in block.instructions]


def retained(code):
    """The operand of each plain retain."""
    functions = [code] if isinstance(code, Function) else code
    return [i.operands[0].spelling for f in functions for i in f.instructions() if i.opcode.name == "retain"]
