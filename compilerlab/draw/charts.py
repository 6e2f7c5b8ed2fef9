"""Charts, made with matplotlib. Each is an ordinary `Figure`, so it can be restyled or saved."""

from collections import Counter
from collections.abc import Mapping, Sequence
from io import BytesIO, StringIO

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from compilerlab.analysis.calls import uncounted_calls
from compilerlab.draw.pages import image
from compilerlab.draw.theme import adaptive_ink
from compilerlab.errors import warn
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function, Module
from compilerlab.runtime import Run

_MOST_OBJECTS = 12
# Hatching tells the series apart where colour does not.
_STYLES = [
    ("#9db7d5", ""),
    ("#2f74d0", "//"),
    ("#e09b00", ".."),
    ("#62a87c", "xx"),
    ("#8250df", "\\\\"),
    ("#999", "--"),
]


class Chart(Figure):
    """A figure that shows in a notebook without pyplot, and so only once."""

    def _repr_png_(self) -> bytes:
        self.savefig(buffer := BytesIO(), format="png", dpi=100)
        return buffer.getvalue()

    def _repr_html_(self) -> str:
        """With no background, and with the page's ink in place of black, it suits a dark theme too."""
        self.savefig(buffer := StringIO(), format="svg", transparent=True, metadata={"Date": None})
        svg = buffer.getvalue().replace("#000000", "currentColor")
        return image(svg.replace("</svg>", f"<style>{adaptive_ink()}</style></svg>"), "A chart")


def runtime_calls(subject: Module | Function) -> Counter[str]:
    functions = [subject] if isinstance(subject, Function) else subject
    if note := uncounted_calls(functions):
        warn(note)
    opcodes = (instruction.opcode for function in functions for instruction in function.instructions())
    return Counter(dict(Counter(opcode.name for opcode in opcodes if op.is_counting(opcode)).most_common()))


def executed(run: Run) -> dict[str, int]:
    opcodes = [op.OPCODES[name] for name in run.counts]
    return {o.name: run.counts[o.name] for o in opcodes if op.is_counting(o) or o in op.ALLOCATIONS}


def count_chart(history: Mapping[str, Sequence[tuple[int, int]]], steps: int) -> Chart:
    """A strip for each object, so that equal counts cannot hide one another. A cross marks its death."""
    shown = list(history.items())[:_MOST_OBJECTS] or [("no objects", [(0, 0)])]
    chart = Chart(figsize=(7, 0.9 + 0.6 * len(shown)), layout="constrained")
    strips = chart.subplots(len(shown), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, (name, changes) in zip(strips, shown, strict=True):
        points, last_count = list(changes), changes[-1][1]
        if last_count:  # It outlives the run.
            points.append((steps, last_count))
        times, counts = zip(*points, strict=True)
        axes.fill_between(times, counts, step="post", color=_STYLES[0][0])
        axes.step(times, counts, where="post", color=_STYLES[1][0])
        if not counts[-1]:
            axes.plot(times[-1], 0, "x", color="#b4232c", clip_on=False)
        axes.set_ylabel(literal(name), rotation=0, ha="right", va="center")
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        axes.spines[["top", "right"]].set_visible(False)
    strips[-1].set(xlabel="step", xlim=(0, steps), ylim=(0, None))
    more = f" (the first {_MOST_OBJECTS} of {len(history):,})" if len(history) > _MOST_OBJECTS else ""
    chart.suptitle(f"Each object's count{more}", fontsize="medium")
    return chart


def line_chart(series: Mapping[str, Mapping[float, float]], across: str, up: str) -> Chart:
    chart = Chart(figsize=(7, 3.6), layout="constrained")
    axes = chart.subplots()
    for index, (name, points) in enumerate(series.items()):
        colour, marker = _STYLES[(index + 1) % len(_STYLES)][0], "os^Dvx"[index % 6]
        axes.plot(list(points), list(points.values()), color=colour, marker=marker, label=literal(name))
    axes.set(xlabel=literal(across), ylabel=literal(up), ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return chart


def bar_chart(series: Mapping[str, Mapping[str, float]], quantity: str) -> Chart:
    """A group of bars for each key of the series, with one bar for each series."""
    keys = list(dict.fromkeys(key for values in series.values() for key in values))
    chart = Chart(figsize=(7, 1.3 + 0.24 * max(len(keys), 1) * (len(series) + 0.5)), layout="constrained")
    axes = chart.subplots()
    thickness = 0.8 / len(series)
    for index, (name, values) in enumerate(series.items()):
        colour, hatch = _STYLES[index % len(_STYLES)]
        places = [row + index * thickness for row in range(len(keys))]
        lengths = [values.get(key, 0) for key in keys]
        bars = axes.barh(places, lengths, thickness, color=colour, hatch=hatch, edgecolor="white", label=literal(name))
        axes.bar_label(bars, padding=3)
    axes.set_yticks([row + 0.4 - thickness / 2 for row in range(len(keys))], [literal(key) for key in keys])
    axes.invert_yaxis()
    axes.margins(x=0.08)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(quantity)
    axes.spines[["top", "right"]].set_visible(False)
    chart.legend(loc="outside upper center", ncols=min(len(series), 4), frameon=False)
    return chart


def literal(text: str) -> str:
    """matplotlib reads text between dollar signs as mathematics."""
    return text.replace("$", r"\$")
