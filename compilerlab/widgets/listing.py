"""The annotated listing that `cl.why` shows in a notebook. script/listing.js is the other end."""

from compilerlab.draw.album import Json
from compilerlab.draw.diagram import escape
from compilerlab.draw.listing import listing_html
from compilerlab.errors import Error
from compilerlab.survivors.report import Report, Survivor
from compilerlab.survivors.text import as_text
from compilerlab.widgets.player import Player
from compilerlab.widgets.view import ModelView

_LINES_IN_A_STILL = 300


def player_at(survivor: Survivor) -> Player:
    """The player, at the step that decided that a call stays."""
    if survivor.decision is None:
        raise Error(f"there is no decision of our optimizer to show for this call. {survivor.reason}")
    trace, step, call = survivor.decision
    player = Player(trace)
    player.model.go_to(step)
    if call.placed:
        player.model.why(call)
    return player


class Listing(ModelView):
    model: Report

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.opened: Player | None = None

    def on_first_display(self) -> None:
        """It has no name of its own in the notebook: the report has."""

    def everything(self) -> Json:
        return {"listing": listing_html(self.model)}

    def news(self) -> Json:
        return {"opened": self.opened.link if self.opened else ""}

    def reply_to(self, request: Json) -> Json:
        if "open" in request:
            self.opened = player_at(self.model[request["open"]])
            self.opened.variable = ""
        return self.news()

    def still_html(self) -> str:
        lines = as_text(self.model, width=100).split("\n")
        if len(lines) > _LINES_IN_A_STILL:
            lines[_LINES_IN_A_STILL:] = [f"… and {len(lines) - _LINES_IN_A_STILL:,} more lines"]
        return "<pre>" + "\n".join(map(escape, lines)) + "</pre>"

    def __repr__(self) -> str:
        return "\n".join(repr(self.model).split("\n")[:_LINES_IN_A_STILL])
