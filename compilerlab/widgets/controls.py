"""A workbench's buttons, menus and fields, as data. script/controls.js puts them on the page."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from compilerlab.draw.album import Json
from compilerlab.errors import Error

Action = Callable[[], object]
Options = Iterable[str] | Mapping[str, str]  # Values, or a label for each value.


class Control:
    """Setting `value` is as if the learner had: `on_change` follows. `show` only changes what is seen."""

    def __init__(
        self,
        kind: str,
        label: str,
        value: str | bool = "",
        *,
        on_press: Action | None = None,
        on_change: Callable[[Any], object] | None = None,
        tip: str = "",
        style: str = "",
    ) -> None:
        self.kind, self.label, self.tip, self.style = kind, label, tip, style
        self.on_press, self.on_change = on_press, on_change
        self.options: dict[str, str] = {}
        self.is_enabled, self.is_hidden = True, False
        self._value = value

    @property
    def value(self) -> Any:
        return self._value

    @value.setter
    def value(self, value: str | bool) -> None:
        if self.options and value not in self.options:
            raise Error(f"{self.label} has no choice `{value}`; it has {', '.join(filter(None, self.options))}")
        is_new, self._value = value != self._value, value
        if is_new and self.on_change:
            self.on_change(value)

    def show(self, value: str | bool) -> None:
        self._value = value

    def offer(self, options: Options) -> "Control":
        """If the options really change, the first is chosen."""
        labelled = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
        if list(labelled) != list(self.options):
            self._value = next(iter(labelled), "")
        self.options = labelled
        return self

    def as_json(self, number: int) -> Json:
        fixed = {"id": number, "kind": self.kind, "label": self.label, "tip": self.tip, "style": self.style}
        options = [(label, value) for value, label in self.options.items()]
        return {
            **fixed,
            "value": self._value,
            "options": options,
            "isEnabled": self.is_enabled,
            "isHidden": self.is_hidden,
        }


def button(label: str, on_press: Action, tip: str = "", style: str = "") -> Control:
    return Control("button", label, on_press=on_press, tip=tip, style=style)


def field(placeholder: str, on_enter: Action, style: str = "") -> Control:
    return Control("field", placeholder, on_press=on_enter, style=style)


def menu(label: str, options: Options, on_change: Callable[[str], object] | None = None) -> Control:
    return Control("menu", label, on_change=on_change).offer(options)


def choice(label: str, options: Options, on_change: Callable[[str], object] | None = None) -> Control:
    """Like a menu, but with a button for each option."""
    return Control("choice", label, on_change=on_change).offer(options)
