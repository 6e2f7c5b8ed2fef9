"""A real JupyterLab, started as a learner would start it, and a browser to drive it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.support import ROOT

SCREENSHOTS = ROOT / "screenshots"
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
SETTINGS = {
    # Lab otherwise takes cells that are out of view off the page, where a test cannot find them.
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "apputils-extension/notification": '{"fetchNews": "false"}',
}
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


class Lab:
    def __init__(self, page, url, token, folder):
        self.page, self.url, self.token, self.folder = page, url, token, folder
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))

    def open(self, name=None, run=True):
        """Open a notebook, or else the page that a learner is sent to, and run all of its cells."""
        path = f"/lab/workspaces/{uuid.uuid4().hex}/tree/{name}" if name else "/"
        self.page.goto(f"{self.url}{path}?token={self.token}")
        self.page.wait_for_function(f"{KERNEL}?.status == 'idle'")
        if run:
            self.command("notebook:run-all-cells")

    def run(self, *cells):
        """Run some cells in a new notebook, and return the last widget that they show."""
        self.open(self.write(*cells))
        return self.widget(-1)

    def write(self, *cells):
        name = f"{uuid.uuid4().hex}.ipynb"
        cells = [nbformat.v4.new_code_cell(cell) for cell in ("import compilerlab as cl", *cells)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        return name

    def widget(self, index):
        widget = self.page.locator(".cl-widget").nth(index)
        widget.locator(".cl-scroller svg").first.wait_for(state="attached")
        widget.evaluate("element => element.scrollIntoView({block: 'center'})")
        return widget

    def command(self, name, **arguments):
        self.page.evaluate("async ([n, a]) => { await window.jupyterapp.commands.execute(n, a) }", [name, arguments])

    def screenshot(self, widget, name):
        widget.screenshot(path=SCREENSHOTS / f"{name}.png")


@contextmanager
def serving(home, program=(sys.executable, "-m", "compilerlab")):
    """Runs `compilerlab lab`, with all its files in `home`. Gives its address, its token and the course's folder."""
    token = uuid.uuid4().hex
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    for name, text in SETTINGS.items():
        path = home / "config" / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(text)
    environment = os.environ | {f"JUPYTER_{kind}_DIR": str(home / kind.lower()) for kind in ("CONFIG", "RUNTIME")}
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser", *OFFLINE]
    command = [*program, "lab", home / "my course", "--", *flags]
    with (home / "log").open("w") as log:
        environment["JUPYTER_TOKEN"] = token
        process = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        deadline = time.monotonic() + 90
        while "is running at" not in (home / "log").read_text():
            assert process.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}", token, home / "my course"
    finally:
        os.killpg(process.pid, signal.SIGTERM) if hasattr(os, "killpg") else process.terminate()
        process.wait()


@contextmanager
def browsing(server):
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(90_000)
        lab = Lab(page, *server)
        yield lab
        assert lab.errors == []
        browser.close()
