"""Puts a widget into HTML that needs nothing else: its still picture, its data and the script that plays it.

A notebook that is not trusted drops the script, and shows the still picture.
"""

import gzip
import hashlib
import json
import re
from base64 import b64encode
from pathlib import Path

from compilerlab.draw.album import Json
from compilerlab.draw.diagram import escape
from compilerlab.draw.theme import colour_variables, stylesheet_with_variables

_FOLDER = Path(__file__).parent / "script"
# Each module comes after those that it imports.
_MODULES = (
    "dom write marks pane view recording panels transport player controls bench listing server download link element"
)
_TYPE_COMMENT = re.compile(r"/\*\*.*?\*/\s*", re.DOTALL)  # Each output has a copy of the script.
_LIGHT, _DARK = colour_variables(dark=False), colour_variables(dark=True)

# For a page of our own, which follows the system's theme as a notebook follows JupyterLab's.
_PAGE_STYLE = f"""
:root {{ color-scheme: light dark; }}
body {{ {_LIGHT} color: var(--cl-ink); background: var(--cl-paper); }}
@media (prefers-color-scheme: dark) {{ body {{ {_DARK} }} }}"""
_ALONE = "body { margin: 8px; --cl-beside: 230px; --cl-tallest: 100vh; }"  # A player that has the window to itself.


def _joined_modules() -> str:
    """The modules as one script. Their top-level names differ, so they need no imports once they share a scope."""
    text = "".join((_FOLDER / f"{name}.js").read_text(encoding="utf-8") for name in _MODULES.split())
    return re.sub(r"^import [^;]*;\n|^export ", "", _TYPE_COMMENT.sub("", text), flags=re.MULTILINE)


def _stylesheet() -> str:
    themes = f"""
        :where(body) {{ {_LIGHT} }}
        body:is([data-jp-theme-light="false"], .vscode-dark) {{ {_DARK} }}"""
    return themes + stylesheet_with_variables(".cl-widget") + (_FOLDER / "widget.css").read_text(encoding="utf-8")


_SCRIPT, _STYLE = _joined_modules(), _stylesheet()
# An output that another version saved has another tag, so its own script plays it.
_TAG = f"compilerlab-{hashlib.sha256((_SCRIPT + _STYLE).encode()).hexdigest()[:8]}"
_INSTALL = f"install({json.dumps(_TAG)}, {json.dumps(_STYLE)})"

MODULE = f"{_SCRIPT}\nexport default {_INSTALL};"


def embedded(data: Json, still: str, link: str = "") -> str:
    packed = b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()
    element = f'<{_TAG} style="display:block" data-link="{link}" data-packed="{packed}">{still}</{_TAG}>'
    return f"{element}<script>(() => {{\n{_SCRIPT}\n{_INSTALL};\n}})();</script>"


def whole_page(title: str, body: str, style: str = _ALONE) -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    styles = f"<style>{_PAGE_STYLE}{style}</style>"
    return f'<!doctype html>\n<html lang="en">{head}<title>{escape(title)}</title>{styles}{body}</html>\n'
