"""Uses a workbench with no browser, by sending the messages that its script would."""

import json
import re


def exchange(widget, **request):
    replies = []
    widget.send = lambda message, buffers=None: replies.append(json.loads(json.dumps(message)))
    widget._receive(widget, {**request, "ticket": 1}, [])
    assert "error" not in replies[-1], replies[-1]["error"]
    return replies[-1]


class Hands:
    def __init__(self, widget):
        self.widget, self.edits = widget, {}
        self.send(hello=True)

    def send(self, **request):
        self.frame = exchange(self.widget, **request, edits=self.edits)["frame"]
        self.edits = {}

    @property
    def controls(self):
        return [control for row in self.frame["above"] + self.frame["below"] for control in row]

    @property
    def names(self):
        """Of all that can be clicked in the diagrams."""
        return [name for piece in self.frame["album"]["pieces"] for name in piece["keys"] if name]

    @property
    def alert(self):
        return "".join(re.findall(r'role="alert">(.*?)</p', re.sub("</?code>", "", self.frame["caption"]), re.DOTALL))

    def control(self, label):
        return next(control for control in self.controls if control["label"].startswith(label))

    def press(self, *labels):
        for label in labels:
            self.send(press=self.control(label)["id"])

    def type(self, label, value):
        self.edits[str(self.control(label)["id"])] = value

    def choose(self, label, value):
        self.type(label, value)
        self.send()

    def enter(self, label, text):
        self.type(label, text)
        self.press(label)

    def click(self, text):
        self.send(click=next(name for name in self.names if text in name))
