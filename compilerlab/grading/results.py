"""How an answer did, as the check and the feedback show it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from compilerlab.draw.diagram import escape
from compilerlab.draw.pages import function_html
from compilerlab.ir.functions import Function

# The answer was wrong, raised, lacked a module or a file, or was stopped. Or this copy does not know the right one.
Cause = Literal["wrong", "raised", "missing", "stopped", "withheld"]


class Failure(NamedTuple):
    message: str
    expected: str = ""
    actual: str = ""
    place: str = ""  # The line of the answer at which it went wrong.
    cause: Cause = "wrong"

    def details(self) -> str:
        values = f"Expected: {self.expected}\nActual:   {self.actual}" if self.expected else ""
        return "\n".join(filter(None, [self.place, values]))


@dataclass(frozen=True, repr=False)
class Result:
    """How an answer did on some cases. `failure` is about `case`, the smallest that it failed, which `label` names."""

    passed: int
    total: int
    failure: Failure | None = None
    case: Any = None
    label: str = ""

    def headline(self) -> str:
        if not self.total:
            return "No case is visible. This answer is marked after you hand it in."
        return f"{'✗' if self.failure else '✓'} {self.passed} of {self.total} visible cases pass."

    def __repr__(self) -> str:
        if not self.failure:
            return self.headline()
        case = f"{self.label}{self.case}"
        separator = "\n" if "\n" in case else " "
        lines = [self.headline(), f"The smallest that fails:{separator}{case}", self.failure.message]
        return "\n".join([*lines, self.failure.details()]).rstrip()

    def _repr_html_(self) -> str:
        page = f"<p><b>{self.headline()}</b></p>"
        if self.failure:
            page += f"<p>The smallest that fails:</p>{case_html(self.case, self.label)}"
            page += f"<p>{prose(self.failure.message)}</p>"
            if details := self.failure.details():
                page += f"<pre>{escape(details)}</pre>"
        # JupyterLab would otherwise set what lies between two dollar signs as mathematics.
        return f'<div class="mathjax_ignore tex2jax_ignore">{page}</div>'


def case_html(case: Any, label: str = "") -> str:
    return function_html(case) if isinstance(case, Function) else f"<pre>{escape(f'{label}{case}')}</pre>"


def prose(text: str) -> str:
    """A sentence, with what is between backticks set as code, and otherwise exactly as it is."""
    pieces = escape(text).split("`")
    return "".join(f"<code>{piece}</code>" if index % 2 else piece for index, piece in enumerate(pieces))
