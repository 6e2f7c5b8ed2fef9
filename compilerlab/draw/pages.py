"""Small pieces of HTML. All text goes through `escape`."""

from base64 import b64encode

from compilerlab.draw.cfg import cfg
from compilerlab.draw.diagram import Diagram, escape
from compilerlab.draw.theme import adaptive_stylesheet
from compilerlab.errors import Location
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value
from compilerlab.tracing import Table

_MOST_FUNCTIONS = 6
_MOST_ROWS = 40
_LINES_AROUND = 3


def prose(text: object) -> str:
    """A sentence, with what is between backticks set as code."""
    pieces = escape(str(text)).split("`")
    return "".join(f"<code>{piece}</code>" if index % 2 else piece for index, piece in enumerate(pieces))


def image(diagram: Diagram, marks: str = "") -> str:
    """A picture that needs no kernel, and that shows even in a notebook that is not trusted."""
    data = b64encode(diagram.svg(marks, adaptive_stylesheet()).encode()).decode()
    return f'<img alt="{escape(diagram.description)}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'


def function_html(function: Function) -> str:
    return image(cfg(function))


def module_html(module: Module) -> str:
    functions = list(module)
    images = "".join(f"<div>{function_html(function)}</div>" for function in functions[:_MOST_FUNCTIONS])
    page = f'<div style="display:flex;flex-wrap:wrap;gap:12px;align-items:flex-start">{images}</div>'
    if rest := functions[_MOST_FUNCTIONS:]:
        names = ", ".join(f"`{function.spelling}`" for function in rest[:_MOST_ROWS])
        more = f'Not drawn: {names}{" and more" * (len(rest) > _MOST_ROWS)}. `module["name"]` shows one.'
        page += f"<p>{prose(more)}</p>"
    return page if functions else "<p>This module defines no function.</p>"


def source_html(location: Location) -> str:
    """The lines around a place, with its own marked."""
    ends, line = [0, *location.source.line_ends], location.line
    lines = []
    for number in range(max(1, line - _LINES_AROUND), min(len(ends) - 1, line + _LINES_AROUND) + 1):
        text = location.source.text[ends[number - 1] : ends[number] - 1][:200].expandtabs(2)
        lines.append(f"<mark>▶{number:3} {escape(text)}</mark>" if number == line else f" {number:3} {escape(text)}")
    return "<pre>" + "\n".join(lines) + "</pre>"


def table_html(table: Table, lit: object = None) -> str:
    """A step's state. The row whose subject is `lit` stands out, and is kept if the table must be cut."""
    index = next((index for index, row in enumerate(table.rows) if row.subject is lit), 0)
    start = max(0, min(index - _MOST_ROWS // 2, len(table.rows) - _MOST_ROWS))
    lines = ["<tr>" + "".join(f"<th>{escape(column)}</th>" for column in table.columns) + "</tr>"]
    for subject, cells, _ in table.rows[start : start + _MOST_ROWS]:
        name = BARE.value(subject) if isinstance(subject, Value) else str(subject)
        data = "".join(f"<td>{prose(cell)}</td>" for cell in cells)
        style = ' class="cl-lit"' if subject is lit else ""
        lines.append(f"<tr{style}><td><code>{escape(name)}</code></td>{data}</tr>")
    if not 0 < len(table.rows) <= _MOST_ROWS:
        note = f"… and {len(table.rows) - _MOST_ROWS:,} more" if table.rows else "none"
        lines.append(f'<tr><td colspan="{len(table.columns)}"><i>{note}</i></td></tr>')
    return f'<table class="cl-table">{"".join(lines)}</table>'
