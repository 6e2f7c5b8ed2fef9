"""Runs the lessons, and writes them as a site that needs neither a kernel nor a network."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter
from tqdm import tqdm

from compilerlab import course, files
from compilerlab.draw.diagram import escape
from compilerlab.errors import Error
from compilerlab.grading.handouts import LINK, pages_of
from compilerlab.grading.syllabus import Syllabus, load, title_of
from compilerlab.widgets.embedding import whole_page

_LEXERS = {
    "ir": "compilerlab-ir",
    "sil": "compilerlab-ir",
    "llvm": "llvm",
    "mini": "mini",
    "objc": "objc",
    "c": "c",
    "swift": "swift",
}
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


def export(folder: Path, syllabus: Syllabus | None = None) -> None:
    files.make_folder(folder)
    syllabus = syllabus or load()
    with TemporaryDirectory() as scratch:
        course.install(Path(scratch), syllabus)
        lessons = [_read(Path(scratch, name)) for name in pages_of(syllabus) if "/" not in name]
        for number, lesson in enumerate(tqdm(lessons, desc="Running the lessons", unit="lesson")):
            _run(lesson, scratch)
            navigation = _navigation(lessons, number)
            body = f"{navigation}<main>{_html(lesson.notebook, lessons)}</main>{navigation}"
            files.write_whole(folder / lesson.page, whole_page(lesson.title, body, _STYLE))
    listed = "".join(f"<li>{lesson.link()}</li>" for lesson in lessons)
    files.write_whole(
        folder / "index.html",
        whole_page(syllabus.title or "compilerlab", f"<h1>The lessons</h1><ul>{listed}</ul>", _STYLE),
    )


def _read(path: Path) -> Lesson:
    notebook = nbformat.read(path, as_version=4)
    return Lesson(notebook, f"{path.stem}.html", title_of(path).replace("`", ""))


def _run(lesson: Lesson, folder: str) -> None:
    client = NotebookClient(lesson.notebook, store_widget_state=False, resources={"metadata": {"path": folder}})
    client.widget_registry.clear()  # Its imitation of an `Output` widget fails without the widgets' state.
    try:
        client.execute(transport_encryption="auto")  # A kernel warns if anyone on the machine could listen to it.
    except CellExecutionError as error:
        advice = "If it is meant to, give the cell the tag `raises-exception`"
        raise Error(f"a cell of “{lesson.title}” fails with {error.ename}: {error.evalue}. {advice}") from None
    except DeadKernelError:
        raise Error(f"the kernel died while running “{lesson.title}”") from None


def _navigation(lessons: list[Lesson], number: int) -> str:
    before = lessons[number - 1].link("← {}") if number else "<span></span>"
    after = lessons[number + 1].link("{} →") if number + 1 < len(lessons) else "<span></span>"
    return f'<nav>{before}<a href="index.html">All lessons</a>{after}</nav>'


def _html(notebook: nbformat.NotebookNode, lessons: list[Lesson]) -> str:
    pages = {lesson.page for lesson in lessons}

    def relink(link: re.Match[str]) -> str:
        """A lab has no page, so only the words of a link to one are kept."""
        page = f"{link['file'].removesuffix('.ipynb')}.html"
        return f"[{link['words']}]({page}{link['section'] or ''})" if unquote(page) in pages else link["words"]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(relink, cell.source)
        elif (magic := re.match(r"%%(\w+)", cell.source)) and magic[1] in _LEXERS:
            cell.metadata.magics_language = _LEXERS[magic[1]]
    body, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    return str(body)
