"""Runs the lessons, and writes them as a site that needs neither a kernel nor a network."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter
from tqdm import tqdm

from compilerlab import course, files
from compilerlab.draw.diagram import escape
from compilerlab.widgets.embedding import whole_page

_LEXERS = {"%%ir": "compilerlab-ir", "%%llvm": "llvm", "%%mini": "mini"}
_STYLE = f"""
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 60em; margin: 1em auto; padding: 0 1em; }}
nav {{ display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 2em; margin: 1em 0; }}
a {{ color: var(--cl-tracked); }}
.input_area {{ margin: 1em 0; }}
.highlight pre {{ padding: 0.6em 1em; }}
pre {{ overflow-x: auto; }}
.prompt, .anchor-link {{ display: none; }}
td, th {{ padding: 2px 10px; border-bottom: 1px solid var(--cl-title); text-align: left; }}
img {{ max-width: 100%; vertical-align: top; }}
@media not (prefers-color-scheme: dark) {{ {HtmlFormatter().get_style_defs(".highlight")} }}
@media (prefers-color-scheme: dark) {{ {HtmlFormatter(style="github-dark").get_style_defs(".highlight")} }}"""


class Lesson(NamedTuple):
    notebook: nbformat.NotebookNode
    page: str  # The name of its file in the site.
    title: str

    def link(self, template: str = "{}") -> str:
        return f'<a href="{escape(self.page)}">{template.format(escape(self.title))}</a>'


def export(folder: Path) -> None:
    files.make_folder(folder)
    lessons = [_read(path) for path in sorted(course.lessons_folder().glob("*.ipynb"))]
    with TemporaryDirectory() as scratch:
        course.install(Path(scratch))
        for number, lesson in enumerate(tqdm(lessons, desc="Running the lessons", unit="lesson")):
            _run(lesson.notebook, scratch)
            navigation = _navigation(lessons, number)
            body = f"{navigation}<main>{_html(lesson.notebook)}</main>{navigation}"
            files.write_whole(folder / lesson.page, whole_page(lesson.title, body, _STYLE))
    listed = "".join(f"<li>{lesson.link()}</li>" for lesson in lessons)
    files.write_whole(
        folder / "index.html", whole_page("compilerlab", f"<h1>The lessons</h1><ul>{listed}</ul>", _STYLE)
    )


def _read(path: Path) -> Lesson:
    notebook = nbformat.read(path, as_version=4)
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    return Lesson(notebook, f"{path.stem}.html", heading[1].replace("`", "") if heading else path.stem)


def _run(notebook: nbformat.NotebookNode, folder: str) -> None:
    client = NotebookClient(notebook, store_widget_state=False, resources={"metadata": {"path": folder}})
    client.execute(transport_encryption="auto")  # A kernel warns if anyone on the machine could listen to it.


def _navigation(lessons: list[Lesson], number: int) -> str:
    before = lessons[number - 1].link("← {}") if number else "<span></span>"
    after = lessons[number + 1].link("{} →") if number + 1 < len(lessons) else "<span></span>"
    return f'<nav>{before}<a href="index.html">All lessons</a>{after}</nav>'


def _html(notebook: nbformat.NotebookNode) -> str:
    for cell in notebook.cells:
        cell.source = re.sub(r"\[([^]]+)]\(lab-\d+\.ipynb\)", r"\1", cell.source).replace(".ipynb)", ".html)")
        for magic, lexer in _LEXERS.items():
            if cell.source.startswith(magic):
                cell.metadata.magics_language = lexer
    body, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    return str(body)
