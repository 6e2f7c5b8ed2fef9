"""The player in a real JupyterLab, layout, and a kernel's memory. Prints each figure with its target.

uv run python -m benchmarks.notebook [player] [scrubbing] [layout] [memory]
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import compilerlab as cl
from compilerlab import course
from compilerlab.draw.cfg import whole_cfg
from tests.jupyterlab import browsing, serving
from tests.oracle import long_function

# From a click until the frame in which the text changed has been painted.
CLICK_TO_PAINT = """async (target, text) => {
  await new Promise((resolve) => setTimeout(resolve, 60 + 17 * Math.random()));  // No click pays for the last one.
  const { promise: hasChanged, resolve } = Promise.withResolvers();
  const observer = new MutationObserver(resolve);
  observer.observe(text, { childList: true, subtree: true, characterData: true });
  const start = performance.now();
  target.click();
  await hasChanged;
  observer.disconnect();  // Or every later click would pay for it.
  await new Promise(requestAnimationFrame);
  await scheduler.postTask(() => {}, { priority: "user-blocking" });  // The first task after the paint.
  return performance.now() - start;
}"""
BARE_BUTTON = """import ipywidgets
button, label = ipywidgets.Button(description="Bare"), ipywidgets.Label("0")
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
ipywidgets.HBox([button, label])"""


def fifty_blocks():
    """A ladder of branches, with six rows to a block and pairs that span several."""
    lines = ["declare @use(ptr)", "declare @make() -> ptr", "func @f(%c: i1) {"]
    for n in range(49):
        ending = f"cond_br %c -> b{n + 1}, b{n + 2}" if n % 3 == 0 and n < 48 else f"br b{n + 1}"
        lines += [f"b{n}:", f"%x{n} = call @make()", f"retain %x{n}", f"call @use(%x{n})", f"call @use(%x{n})"]
        lines += [f"release %x{n} [imprecise]", ending]
    return "\n".join([*lines, "b49:", "ret", "}"])


def milliseconds(target, text):
    return target.evaluate(CLICK_TO_PAINT, text.element_handle())


def summary(times):
    return f"p50 {statistics.median(times):.0f} ms, p95 {p95(times):.0f} ms"


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def player():
    with tempfile.TemporaryDirectory() as home, serving(Path(home)) as server, browsing(server) as lab:
        widget = lab.run(f"f = cl.parse({fifty_blocks()!r})", BARE_BUTTON, "player = cl.step(f)\nplayer")
        bare = lab.page.get_by_role("button", name="Bare"), lab.page.locator(".widget-label:visible").first
        ours = widget.get_by_role("button", name="Next"), widget.locator(".cl-caption")
        count = int(ours[1].locator("h4").inner_text().split()[3])
        mine, peer = zip(*[(milliseconds(*ours), milliseconds(*bare)) for _ in range(count)], strict=True)
        ratios = f"p50 {statistics.median(mine) / statistics.median(peer):.2f}, p95 {p95(mine) / p95(peer):.2f}"
        print(f"{count} steps: {summary(mine)} (under 16.7); a bare button {summary(peer)}")
        print(f"a step over the button: {ratios} (at most 0.5 at p95)")
        fresh = [first_picture(lab) for _ in range(10)]
        print(f"cl.step to the first picture, in a new kernel: {max(fresh):.2f} s at most (under 1)")


def first_picture(lab):
    lab.open(lab.write(f"f = cl.parse({fifty_blocks()!r})", "cl.step(f)"), run=False)
    for _ in range(2):
        lab.command("notebook:run-cell-and-select-next")
    start = time.monotonic()
    lab.command("notebook:run-cell")
    lab.page.wait_for_function("document.querySelector('.cl-pieces')")  # It looks at every frame.
    return time.monotonic() - start


def scrubbing():
    loop = "class C { let n: Int }\nfunc main() { var i = 0; while i < 20000 { i = i + C(1).n } }"
    traces = {"a run": f"cl.run(cl.compile({loop!r}))", "arc": f"cl.parse_llvm({long_function.module(4000)!r})"}
    with tempfile.TemporaryDirectory() as home, serving(Path(home)) as server, browsing(server) as lab:
        for name, subject in traces.items():
            widget = lab.run(f"cl.step({subject})")
            caption, slider = widget.locator(".cl-caption"), widget.get_by_label("Step", exact=True)
            count = int(caption.locator("h4").inner_text().split()[3])
            drag = CLICK_TO_PAINT.replace(
                "target.click()", "target.value = PLACE; target.dispatchEvent(new Event('input', { bubbles: true }))"
            )
            places = (str(number * 7919 % count + 1) for number in range(1, 61))
            times = [slider.evaluate(drag.replace("PLACE", place), caption.element_handle()) for place in places]
            print(f"{name}, {count:,} steps, a jump to anywhere: {summary(times)}")


def layout():
    """Each shape gives the successors of block `n` of `count`."""
    rng = random.Random(1)
    shapes = {
        "a ladder of early exits": lambda n, count: [n + 1, count - 1 - n] if n < count // 2 else [n + 1],
        "early exits to one block": lambda n, count: [count] if n % 2 else [n + 1, n + 2],
        "one switch": lambda n, count: [count] if n else list(range(1, count)),
        "50 random edges from each block": lambda n, count: rng.sample(range(1, count), 50),
    }
    for name, successors in shapes.items():
        for count, target in ((300, 3), (998, 15)):
            lines = ["func @f(%n: i64) {"]
            for n in range(count):
                first, *others = successors(n, count)
                lines += [f"b{n}:", f"switch %n -> b{first}" + "".join(f", {to}: b{to}" for to in others)]
            function = cl.parse("\n".join([*lines, f"b{count}:", "ret", "}"]))["f"]
            start = time.process_time()
            whole_cfg(function).svg()
            print(f"{name}, {count + 1} blocks: {time.process_time() - start:.1f} s of CPU (under {target})")


def memory():
    lessons = sorted(course.lessons_folder().glob("*.ipynb"))
    cells = [cell for path in lessons for cell in nbformat.read(path, as_version=4).cells]
    cells.append(nbformat.v4.new_code_cell("import psutil; print(psutil.Process().memory_info().rss >> 20)"))
    for number, cell in enumerate(cells):
        cell.id = str(number)
    with tempfile.TemporaryDirectory() as folder:
        course.install(Path(folder))
        client = NotebookClient(nbformat.v4.new_notebook(cells=cells), resources={"metadata": {"path": folder}})
        client.execute(transport_encryption="auto")
    print(f"one kernel after the whole course: {cells[-1].outputs[0].text.strip()} MB (under 500)")


if __name__ == "__main__":
    for benchmark in sys.argv[1:] or ["player", "scrubbing", "layout", "memory"]:
        globals()[benchmark]()
