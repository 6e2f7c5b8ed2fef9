"""Small pieces of HTML. All text goes through `escape`."""

from base64 import b64encode

from compilerlab.draw.cfg import cfg, readable
from compilerlab.draw.diagram import Diagram, escape
from compilerlab.draw.theme import adaptive_stylesheet
from compilerlab.errors import Location
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value
from compilerlab.tracing import Row, Table

_MOST_FUNCTIONS = 6
_MOST_ROWS = 40
_LINES_AROUND = 3


def prose(text: object) -> str:
    """A sentence, with what is between backticks set as code."""
    pieces = escape(readable(str(text))).split("`")
    return "".join(f"<code>{piece}</code>" if index % 2 else piece for index, piece in enumerate(pieces))


def section(title: str, body: str, style: str = "") -> str:
    return f'<section class="{style}"><h4>{prose(title)}</h4>{body}</section>'


def image(svg: str, description: str) -> str:
    """A picture that needs no kernel, and that shows even in a notebook that is not trusted."""
    data = b64encode(svg.encode()).decode()
    return f'<img alt="{escape(description)}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'


def diagram_html(diagram: Diagram, marks: str = "") -> str:
    return image(diagram.svg(marks, adaptive_stylesheet()), diagram.description)


def function_html(function: Function) -> str:
    return diagram_html(cfg(function))


def module_html(module: Module) -> str:
    functions = list(module)
    images = "".join(f"<div>{function_html(function)}</div>" for function in functions[:_MOST_FUNCTIONS])
    page = f'<div style="display:flex;flex-wrap:wrap;gap:12px;align-items:flex-start">{images}</div>'
    if rest := functions[_MOST_FUNCTIONS:]:
        names = ", ".join(f"`{function.spelling}`" for function in rest[:_MOST_ROWS])
        if len(rest) > _MOST_ROWS:
            names += " and more"
        more = f'Not drawn: {names}. `module["name"]` shows one.'
        page += f"<p>{prose(more)}</p>"
    return page if functions else "<p>This module defines no function.</p>"


def source_html(location: Location) -> str:
    """The lines around a place, with its own marked."""
    ends, line = [0, *location.source.line_ends], location.line
    lines = []
    for number in range(max(1, line - _LINES_AROUND), min(len(ends) - 1, line + _LINES_AROUND) + 1):
        text = location.source.text[ends[number - 1] : ends[number] - 1][:200].expandtabs(2)
        tag, sign = ("mark", "▶") if number == line else ("span", " ")
        lines.append(f"<{tag}><small>{sign}{number:3}</small><code>{escape(text)}</code></{tag}>")
    return f'<div class="cl-source">{"".join(lines)}</div>'


def table_html(table: Table) -> str:
    lines = [f"<tr>{head_html(table)}</tr>", *(f"<tr>{cells_html(row)}</tr>" for row in table.rows[:_MOST_ROWS])]
    if not 0 < len(table.rows) <= _MOST_ROWS:
        note = f"… and {len(table.rows) - _MOST_ROWS:,} more" if table.rows else "none"
        lines.append(f'<tr><td colspan="{len(table.columns)}"><i>{note}</i></td></tr>')
    return f'<table class="cl-table">{"".join(lines)}</table>'


def head_html(table: Table) -> str:
    return "".join(f"<th>{escape(column)}</th>" for column in table.columns)


def cells_html(row: Row) -> str:
    name = BARE.value(row.subject) if isinstance(row.subject, Value) else str(row.subject)
    return f"<td><code>{escape(name)}</code></td>" + "".join(f"<td>{prose(cell)}</td>" for cell in row.cells)
