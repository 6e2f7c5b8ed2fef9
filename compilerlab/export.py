"""Runs the lessons, and writes each as a page that needs neither a kernel nor a network."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter

from compilerlab import course, files

_LEXERS = {"%%ir": "compilerlab-ir", "%%llvm": "llvm", "%%mini": "mini"}
_PAGE = """<!doctype html><meta charset="utf-8"><title>{title}</title><style>
{colours}
body {{ font: 16px/1.5 sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em; }}
.input_area {{ background: #f8f8f8; padding: 0 1em; }} pre {{ overflow-x: auto; }}
.prompt, .anchor-link {{ display: none; }}
td, th {{ padding: 2px 10px; border-bottom: 1px solid #ddd; text-align: left; }}
img {{ max-width: 100%; vertical-align: top; }}
</style>{body}"""


def export(folder: Path) -> None:
    files.make_folder(folder)
    with TemporaryDirectory() as scratch:
        course.install(Path(scratch))
        for path in sorted(course.lessons_folder().glob("*.ipynb")):
            notebook = nbformat.read(path, as_version=4)
            NotebookClient(notebook, store_widget_state=False, resources={"metadata": {"path": scratch}}).execute()
            files.write_whole(folder / f"{path.stem}.html", _page(notebook, path.stem))


def _page(notebook: nbformat.NotebookNode, title: str) -> str:
    for cell in notebook.cells:
        cell.source = re.sub(r"\[([^]]+)]\(lab-\d+\.ipynb\)", r"\1", cell.source).replace(".ipynb)", ".html)")
        for magic, lexer in _LEXERS.items():
            if cell.source.startswith(magic):
                cell.metadata.magics_language = lexer
        for output in cell.get("outputs", []):  # Each widget also has a still picture, which then shows.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    body, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    return _PAGE.format(title=title, colours=HtmlFormatter().get_style_defs(".highlight"), body=body)
