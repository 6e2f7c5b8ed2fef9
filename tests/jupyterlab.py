"""A real JupyterLab, started as a learner would start it, and a browser to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
import zipfile
from contextlib import contextmanager

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright

from tests.support import ROOT

SCREENSHOTS = ROOT / "screenshots"
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
KERNEL = f"{SESSION}?.session?.kernel"
CLOSE_NOTEBOOKS = """async () => {
  for (const notebook of [...window.jupyterapp.shell.widgets("main")].filter((tab) => tab.sessionContext)) {
    await notebook.sessionContext.shutdown();
    notebook.dispose();
  }
}"""
SETTINGS = {
    # Lab otherwise takes cells that are out of view off the page, where a test cannot find them.
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "apputils-extension/notification": '{"fetchNews": "false"}',
}
# It logs an error when a kernel ends while it is being asked for its breakpoints.
NO_DEBUGGER = '{"disabledExtensions": {"@jupyterlab/debugger-extension": true}}'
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
        if name and self.page.evaluate("'jupyterapp' in window"):  # Loading the page costs more than most tests do.
            self.page.evaluate(CLOSE_NOTEBOOKS)
            self.command("docmanager:open", path=name)
        else:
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
        widget.locator(".cl-pieces").first.wait_for(state="attached")
        widget.evaluate("element => element.scrollIntoView({block: 'center'})")
        return widget

    def command(self, name, **arguments):
        self.page.evaluate("async ([n, a]) => { await window.jupyterapp.commands.execute(n, a) }", [name, arguments])

    def restart(self):
        """Restart the kernel, and leave the page as it is."""
        self.page.evaluate(f"() => {KERNEL}.restart()")
        self.page.wait_for_function(f"{KERNEL}?.status == 'idle'")

    def come_back(self, name, new_page=False):
        """Save, end the kernel, and open the notebook again with a new one."""
        self.command("docmanager:save")
        self.page.evaluate(f"() => {SESSION}.shutdown()")
        if new_page:
            self.page.goto("about:blank")
        self.open(name, run=False)

    def screenshot(self, widget, name):
        if os.environ.get("SCREENSHOTS"):
            widget.screenshot(path=SCREENSHOTS / f"{name}.png")


def use_the_start_page(lab):
    player = lab.widget(0)
    player.get_by_role("button", name="Next").click()
    expect(player.locator(".cl-caption")).to_contain_text("The count of Node#1 starts at 1")
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Download all my work").click()
    assert {"00-start-here.ipynb", "lab-04.ipynb"} <= set(zipfile.ZipFile(download.value.path()).namelist())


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
    (home / "config" / "labconfig").mkdir()
    (home / "config" / "labconfig" / "page_config.json").write_text(NO_DEBUGGER)
    environment = os.environ | {f"JUPYTER_{kind}_DIR": str(home / kind.lower()) for kind in ("CONFIG", "RUNTIME")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each kernel would compile all its libraries again.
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
        started = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        process.terminate()
        process.wait()
        _, left = psutil.wait_procs(started, timeout=10)
        left = [child for child in left if child.status() != psutil.STATUS_ZOMBIE]
        for child in left:
            child.kill()
        assert not left or os.name == "nt", "`compilerlab lab` has ended, and left JupyterLab or a kernel running"


@contextmanager
def new_page():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(90_000)
        yield page
        browser.close()


@contextmanager
def browsing(server):
    with new_page() as page:
        lab = Lab(page, *server)
        yield lab
        assert lab.errors == []


@contextmanager
def offline_page():
    """For pages that are files, which must ask for nothing else."""
    with new_page() as page:
        errors = []
        page.context.set_offline(True)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or errors.append(request.url))
        yield page
        assert errors == []
