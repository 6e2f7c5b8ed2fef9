"""The player, which shows any trace. The page steps by itself: script/player.js is the other end."""

from functools import cached_property
from os import PathLike
from pathlib import Path

from compilerlab.draw.album import Json
from compilerlab.draw.cfg import readable
from compilerlab.draw.pages import diagram_html, prose
from compilerlab.draw.recording import FOR_A_CELL, FOR_A_FILE, FOR_A_REPLY, Recorder
from compilerlab.draw.slides import slide_svg
from compilerlab.errors import Error
from compilerlab.files import write_whole
from compilerlab.tracing import Trace
from compilerlab.widgets import embedding
from compilerlab.widgets.view import ModelView
from compilerlab.workbench.playback import Playback

_STEPS_IN_A_STILL = 60
_STILL = '<div style="display:inline-block;vertical-align:top"><div><b>{}</b></div>{}</div>'
_OTHER_FORMATS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".pdf", ".eps")


class Player(ModelView):
    """Steps through a trace. The methods of `Playback`, such as `next` and `why`, work on it too.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> player = cl.step(f)
    >>> player.jump("Pairing")
    >>> player.save_svg(tmp_path / "pairing.svg", narration=True)
    >>> player.save_html(tmp_path / "pairing.html")
    """

    variable = "player"
    model: Playback

    def __init__(self, trace: Trace) -> None:
        super().__init__(Playback(trace))

    @cached_property
    def _recorder(self) -> Recorder:
        return Recorder(self.model)

    def save_svg(self, path: str | PathLike[str], narration: bool = False) -> None:
        """Save this step's diagram with its marks, and if wanted its words, for a slide."""
        target = Path(path)
        if target.suffix.lower() in _OTHER_FORMATS:
            raise Error(f"`save_svg` writes SVG and not {target.suffix}, so the name must end in .svg")
        with self._lock:
            write_whole(target, slide_svg(self._recorder.scene, narration))

    def save_html(self, path: str | PathLike[str]) -> None:
        """Save one file that plays the trace, starting at this step, with no kernel and no network."""
        with self._lock:
            data = {"recording": self._recorder.recording(FOR_A_FILE), "place": self._place(), "variable": ""}
            body = embedding.embedded(data, self.still_html())
        write_whole(Path(path), embedding.whole_page(readable(self.model.trace.function.spelling), body))

    def rename(self, variable: str) -> None:
        if variable != self.variable:
            self.variable = variable
            self.send({"variable": variable})

    def news(self) -> Json:
        return {"place": self._place(), "variable": self.variable, "call": self.last_call}

    def everything(self) -> Json:
        return {"recording": self._recorder.recording(FOR_A_CELL), **self.news()}

    def reply_to(self, request: Json) -> Json:
        recorder = self._recorder
        if "page" in request:
            wanted = None if request["wanted"] is None else recorder.key_of(request["wanted"])
            return {"page": recorder.page(request["page"], FOR_A_REPLY, wanted, request["ends"])}
        if "find" in request:
            return {"found": recorder.find(request["step"], request["find"])}
        if place := request.get("place"):
            subjects = list(self.model.subjects)
            self.model.go_to(place["step"])
            self.model.follow(None if place["followed"] is None else subjects[place["followed"]])
            self.model.selected = None if place["selected"] is None else recorder.key_of(place["selected"])
            self.last_call = ""
        return self.news()

    def still_html(self) -> str:
        """With no controls, one step tells little. So show both ends, and the first of the steps between."""
        scene, comparison, steps = self._recorder.scene, self._recorder.comparison, self.model.trace.steps
        if comparison:
            diagrams = {}
            for is_after, title in ((False, "Before"), (True, "After")):
                with scene.at_end(is_after):
                    diagrams[title] = comparison.diagram(is_after, comparison.first_difference(is_after))
        else:
            diagrams = {shot.title: scene.diagram(shot.function, shot.focus) for shot in scene.shots()}
        pictures = [_STILL.format(title, diagram_html(diagram)) for title, diagram in diagrams.items()]
        listed = [f"<li>{prose(step.text)}</li>" for step in steps[1:_STEPS_IN_A_STILL]]
        summary = f"<summary>The steps ({len(listed)} of {len(steps) - 1})</summary>"
        advice = "<p><i>Run this cell in JupyterLab, or trust the notebook, to use the controls.</i></p>"
        return f"{advice}{' '.join(pictures)}<details>{summary}<ol>{''.join(listed)}</ol></details>"

    def _place(self) -> Json:
        model, recorder = self.model, self._recorder
        return {
            "step": model.index,
            "followed": recorder.subject_numbers.get(model.followed) if model.followed else None,
            "selected": recorder.name_of(model.selected) if model.selected else None,
        }
