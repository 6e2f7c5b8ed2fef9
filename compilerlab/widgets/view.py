"""What every widget shares: a plain model, an output that stands alone, and a line to the script in that output.

A saved view of an ordinary widget is an error once its kernel has gone. So the output is plain HTML, and this
widget is never displayed as one: it only carries messages. script/element.js is the other end.
"""

import threading
import uuid
from typing import Any

import anywidget
import traitlets

from compilerlab.draw.album import Json
from compilerlab.errors import Error
from compilerlab.widgets import embedding, notebook
from compilerlab.widgets.interrupts import finishing_first
from compilerlab.workbench.calls import Call


class ModelView(anywidget.AnyWidget):
    """The model's public methods can be called on the widget too, which then redraws."""

    _esm = embedding.MODULE
    link = traitlets.Unicode().tag(sync=True)

    variable = ""  # An expression that gives this widget, for the line that shows the last call.

    def __init__(self, model: Any) -> None:
        link = uuid.uuid4().hex
        super().__init__(model_id=link, link=link)
        self.model = model
        self.last_call = ""
        self._is_shown = False
        self._is_answering = False
        self._lock = threading.RLock()  # The kernel may hand over a message while a cell runs in another thread.
        self.on_msg(self._receive)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "model" not in self.__dict__:
            raise AttributeError(name)
        member = getattr(self.model, name)
        is_method = getattr(member, "__self__", None) is self.model
        return (lambda *args, **options: self.call(name, *args, **options)) if is_method else member

    def call(self, method: str, *args: Any, **options: Any) -> Any:
        """Make one call on the model, and show it, so that a learner can move from clicking to coding."""
        call = Call(method, list(args), options)
        with self._lock, finishing_first():
            result = self.perform(call)
            is_plain = all(isinstance(value, str | int | None) for value in (*args, *options.values()))
            self.last_call = str(call) if is_plain else ""  # An object has no spelling that could be run.
            self.refresh()
        return result

    def perform(self, call: Call) -> Any:
        return call.make(self.model)

    def refresh(self) -> None:
        with self._lock:
            if self._is_shown and not self._is_answering:
                self.send(self.news())

    def rename(self, variable: str) -> None:
        if variable != self.variable:
            self.variable = variable
            self.refresh()

    # What each kind of widget decides

    def news(self) -> Json:
        """What brings a view up to date."""
        raise NotImplementedError

    def everything(self) -> Json:
        """What a new view is made from."""
        return self.news()

    def reply_to(self, request: Json) -> Json:
        raise NotImplementedError

    def still_html(self) -> str:
        raise NotImplementedError

    def on_first_display(self) -> None:
        notebook.track_name(self, self.rename)

    def _receive(self, _widget: object, request: Json, _buffers: object) -> None:
        """ipywidgets would swallow an exception, so it goes to the page."""
        with self._lock:
            self._is_shown = self._is_answering = True
            try:
                reply = self.everything() if "everything" in request else self.reply_to(request)
            except Exception as error:
                reply = {"error": describe(error)}
            finally:
                self._is_answering = False
            if "ticket" in request:
                self.send({**reply, "ticket": request["ticket"]})

    def _repr_mimebundle_(self, **options: Any) -> Any:
        with self._lock, finishing_first():
            if not self._is_shown:
                self.on_first_display()
                self._is_shown = True
            html = embedding.embedded(self.everything(), self.still_html(), self.link)
        return {"text/html": html, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
