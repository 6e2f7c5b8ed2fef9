"""What every widget shares: a model, buttons that each make one call on it, and a still picture."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from compilerlab.draw.diagram import escape
from compilerlab.draw.pages import image, prose
from compilerlab.errors import Error
from compilerlab.widgets.interrupts import finishing_first
from compilerlab.widgets.stage import Stage


class ModelView(ipywidgets.VBox):  # type: ignore[misc]
    """The model's public methods can be called on the widget too, which then redraws."""

    variable: str  # What to call the widget in the line that shows the last call.

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.add_class("cl-widget")
        self.model = model
        self.stage = Stage(self.guarded(self.on_click), self.guarded(self.on_command))
        self.last_call = ""
        self.failure = ""
        self._is_drawing = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "model" not in self.__dict__:
            raise AttributeError(name)
        member = getattr(self.model, name)
        is_method = getattr(member, "__self__", None) is self.model
        return (lambda *args, **options: self.call(name, *args, **options)) if is_method else member

    @finishing_first()
    def call(self, method: str, *args: Any, **options: Any) -> Any:
        """Make one call on the model, and show it, so that a learner can move from clicking to coding."""
        listed = [*map(repr, args), *(f"{name}={value!r}" for name, value in options.items())]
        self.last_call, self.failure = f"{self.variable}.{method}({', '.join(listed)})", ""
        try:
            return getattr(self.model, method)(*args, **options)
        finally:
            self.refresh()

    @finishing_first()
    def refresh(self) -> None:
        self._is_drawing = True  # Setting a control's value must not count as the learner's doing.
        try:
            self.draw()
        finally:
            self._is_drawing = False

    def guarded(self, action: Callable[..., object]) -> Callable[..., None]:
        """ipywidgets would swallow an exception from a callback, so it is shown in the widget."""

        def callback(*args: Any) -> None:
            if self._is_drawing:
                return
            try:
                action(*args)
            except Exception as error:
                self.failure = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
                self.refresh()

        return callback

    def button(self, label: str, action: Callable[[], object], tooltip: str = "", **options: Any) -> Any:
        button = ipywidgets.Button(description=label, tooltip=tooltip or label, layout={"width": "auto"}, **options)
        button.on_click(self.guarded(lambda _: action()))
        return button

    def undo_buttons(self) -> list[Any]:
        return [self.button("Undo", lambda: self.call("undo")), self.button("Redo", lambda: self.call("redo"))]

    def watch(self, control: Any, action: Callable[[Any], object]) -> Any:
        control.observe(self.guarded(lambda change: action(change["new"])), "value")
        return control

    def failure_html(self) -> str:
        if "\n" in self.failure:  # It has an excerpt with a caret, which must line up.
            return f'<pre class="cl-error" role="alert">{escape(self.failure)}</pre>'
        return f'<p class="cl-error" role="alert">{prose(self.failure)}</p>' if self.failure else ""

    def footer_html(self, legend: str) -> str:
        return f"<span>{escape(legend)}</span><code>{escape(self.last_call)}</code>"

    def draw(self) -> None:
        raise NotImplementedError

    def on_click(self, key: Any) -> None:
        """A row or an arrow of a diagram was clicked."""

    def on_command(self, command: str) -> None:
        """A key was pressed, or a link in the side panel was clicked."""

    def step_by_key(self, command: str) -> None:
        """For a model that has steps. The command is a key's name, or a step's number."""
        keys = {"ArrowLeft": ["back"], "ArrowRight": ["next"], "Home": ["go_to", "0"], "End": ["go_to", "-1"]}
        method, *numbers = keys.get(command) or ["go_to", command]
        self.call(method, *map(int, numbers))

    def still_html(self) -> str:
        pictures = "".join(image(pane.diagram, pane.marks) for pane in self.stage.panes)
        return f"<div>{self.stage.frame['caption']}</div>{pictures}"

    @finishing_first()
    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = f"{self.still_html()}<p><i>Run this cell in JupyterLab to use the controls.</i></p>"
        return {**super()._repr_mimebundle_(**options), "text/html": still}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


def row(*controls: Any) -> Any:
    box = ipywidgets.HBox(controls)
    box.add_class("cl-controls")
    return box


def menu(label: str, options: Any, width: str = "auto", **settings: Any) -> Any:
    style = {"description_width": "initial"}
    return ipywidgets.Dropdown(description=label, options=options, style=style, layout={"width": width}, **settings)


def field(placeholder: str, width: str, **settings: Any) -> Any:
    return ipywidgets.Text(placeholder=placeholder, layout={"width": width}, **settings)


def offer(dropdown: Any, options: list[Any]) -> None:
    """Change a menu's options. If they really change, the first is chosen."""
    if list(dropdown.options) != options:
        dropdown.options = options
        dropdown.index = 0 if options else None


def section(title: str, body: str, style: str = "") -> str:
    return f'<section class="{style}"><h4>{prose(title)}</h4>{body}</section>'
