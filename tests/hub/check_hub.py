"""Opens the start page through a real JupyterHub on loopback. It is not part of the default run:

uv run --with jupyterhub --with configurable-http-proxy pytest tests/hub/check_hub.py
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, suppress

from playwright.sync_api import expect, sync_playwright

from compilerlab import course
from tests.jupyterlab import KERNEL, OFFLINE, Lab, use_the_start_page

CONFIG = """
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url, c.ConfigurableHTTPProxy.api_url = {urls!r}
c.JupyterHub.authenticator_class, c.Authenticator.allow_all = "dummy", True
c.JupyterHub.spawner_class, c.SimpleLocalProcessSpawner.home_dir_template = "simple", {home!r}
c.Spawner.default_url, c.Spawner.http_timeout = "/lab/tree/00-start-here.ipynb", 120
c.Spawner.args = ["--allow-root", "--LabApp.expose_app_in_browser=True", *{offline!r}]
c.Spawner.env_keep = ["PATH", "PYTHONPATH", "VIRTUAL_ENV", "JUPYTER_PATH"]
"""


def test_the_start_page_through_a_hub(tmp_path):
    with ExitStack() as probes:
        servers = [probes.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        urls = [f"http://127.0.0.1:{server.getsockname()[1]}" for server in servers]
    course.install(tmp_path / "home")
    (tmp_path / "jupyterhub_config.py").write_text(
        CONFIG.format(urls=urls, home=str(tmp_path / "home"), offline=OFFLINE)
    )
    hub = subprocess.Popen([sys.executable, "-m", "jupyterhub"], cwd=tmp_path, start_new_session=True)
    try:
        for _ in range(120):
            with suppress(OSError), urllib.request.urlopen(f"{urls[0]}/hub/login"):
                break
            time.sleep(0.5)
        expect.set_options(timeout=20_000)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(90_000)
            page.goto(urls[0])
            page.fill("#username_input", "student")
            page.click("#login_submit")
            page.wait_for_url("**/user/student/lab/**")
            page.wait_for_function(f"{KERNEL}?.status == 'idle'")
            lab = Lab(page, urls[0], "", tmp_path)
            lab.command("notebook:run-all-cells")
            use_the_start_page(lab)
    finally:
        hub.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            hub.wait(20)
        with suppress(ProcessLookupError):
            os.killpg(hub.pid, signal.SIGKILL)
