"""Colours. Each mark also has a sign or a kind of line, so that none depends on colour alone."""

from importlib.resources import files
from string import Template

_COLOURS = {
    "paper": ("#ffffff", "#111111"),
    "box": ("#ffffff", "#1c1f24"),
    "title": ("#eceff4", "#30353e"),
    "ink": ("#1b1f24", "#e6e9ee"),
    "faint": ("#656d78", "#9aa3af"),
    "line": ("#7d8590", "#7d8590"),
    "counting": ("#0550ae", "#79b8ff"),
    "current": ("#e09b00", "#f2c14e"),
    "tracked": ("#0a69da", "#58a6ff"),
    "point": ("#8250df", "#c9a3ff"),
    "added": ("#116b2e", "#62d183"),
    "removed": ("#b4232c", "#ff8f8a"),
    "variable0": ("#0969da", "#58a6ff"),
    "variable1": ("#bc4c00", "#ffa657"),
    "variable2": ("#1a7f37", "#56d364"),
    "variable3": ("#8250df", "#c9a3ff"),
    "variable4": ("#bf3989", "#ff9bce"),
    "variable5": ("#087f8c", "#56d4dd"),
}
_RULES = Template((files("compilerlab.draw") / "diagram.css").read_text(encoding="utf-8"))


def stylesheet(*, dark: bool = False) -> str:
    return _RULES.substitute({name: pair[dark] for name, pair in _COLOURS.items()}, scope="")


def colour_variables(*, dark: bool) -> str:
    """For a page, whose theme can change while a diagram is on it."""
    return "".join(f"--cl-{name}: {pair[dark]};" for name, pair in _COLOURS.items())


def stylesheet_with_variables(scope: str) -> str:
    return _RULES.substitute({name: f"var(--cl-{name})" for name in _COLOURS}, scope=scope)


def adaptive_stylesheet() -> str:
    """For an image, which can see the colour scheme of the page around it but not its styles."""
    return f"{stylesheet()}@media (prefers-color-scheme: dark) {{{stylesheet(dark=True)}}}"


def adaptive_ink() -> str:
    """For an image that some other program drew: the colour of its text and lines."""
    light, dark = (f"svg {{ color: {ink}; fill: {ink}; }}" for ink in _COLOURS["ink"])
    return f"{light}@media (prefers-color-scheme: dark) {{{dark}}}"
