"""Fixtures and a small driver for real JupyterLab in Chromium.

In a test:

    def test_answer(jupyterlab, tmp_path):
        lab = jupyterlab(tmp_path)  # stopped when the test ends
        lab.open("1_card.ipynb")
        lab.type("card", "class Card: ...")  # a cell is its index, its id or its grade_id
        assert "✓" in lab.run(5)

In a script (with tests/ on the path), or in a fixture of a wider scope:

    with chromium() as browser, open_lab(folder, browser) as lab:
        lab.open("lessons/01_classes.ipynb")
        lab.run_all()
        lab.theme("dark")
        lab.screenshot("cell.png", cell=3)
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PATIENCE = 120  # seconds; only a failing test waits this long
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}
NOTEBOOK = "window.jupyterapp.shell.currentWidget"


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    """A headless Playwright browser: the Chromium on PATH."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def serve(folder, *options, env=None):
    """Run JupyterLab on loopback, with none of the user's settings; yield (address, token)."""
    with tempfile.TemporaryDirectory() as scratch:
        home, token = Path(scratch), secrets.token_hex(16)
        for name, values in SETTINGS.items():
            path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        environment = os.environ | {
            "PATH": str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"],
            "IPYTHONDIR": str(home / "ipython"),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
            "JUPYTER_TOKEN": token,
        }
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
            *("--LabApp.extension_manager=readonly", "--LabApp.news_url=None", *options),
        ]
        log = home / "server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                command, cwd=folder, env=environment | (env or {}), stdout=output, stderr=output
            )
        try:
            yield _address(server, home / "runtime", log), token
        finally:
            server.terminate()  # it stops its kernels first
            try:
                server.wait(20)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()


def _address(server, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in log.read_text(errors="replace"):
            with suppress(StopIteration, ValueError):  # the file may not be written yet
                port = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["port"]
                return f"http://127.0.0.1:{port}"
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")


@contextmanager
def open_lab(folder, browser, *options, env=None, size=(1280, 1000), scale=1):
    """JupyterLab serving `folder`, open in a new page. `options` go to the server."""
    with serve(folder, *options, env=env) as (address, token):
        viewport = {"width": size[0], "height": size[1]}
        context = browser.new_context(viewport=viewport, device_scale_factor=scale)
        try:
            context.set_default_timeout(PATIENCE * 1000)
            yield Lab(context.new_page(), address, token)
        finally:
            context.close()


class Lab:
    """One JupyterLab page. `page` is Playwright's, for anything that is not here."""

    def __init__(self, page, address, token):
        self.page, self.address, self.token = page, address, token
        self.outside_requests = []  # what the page tried to load from anywhere else
        page.on("request", self._note_request)
        page.goto(f"{address}/lab?token={token}")
        page.wait_for_function("window.jupyterapp !== undefined")
        page.evaluate("window.jupyterapp.restored.then(() => null)")
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        page.locator("#jupyterlab-splash").wait_for(state="detached")

    def _note_request(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            self.outside_requests.append(request.url)

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, and wait for it."""
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => null)"
        self.page.evaluate(script, [name, arguments])

    def open(self, path):
        """Open a notebook, by its path in the served folder, and wait for its kernel."""
        path = Path(path).as_posix()
        self.command("docmanager:open", path=path, kernel={"name": "python3"})
        self.page.wait_for_function(
            f"""path => {NOTEBOOK}?.context?.path === path && {NOTEBOOK}.context.isReady
                && {NOTEBOOK}.sessionContext.session?.kernel?.status === 'idle'""",
            arg=path,
        )

    def index(self, cell):
        """The position of a cell, given as a position, an id or a grade_id."""
        if isinstance(cell, int):
            return cell
        position = self.page.evaluate(
            f"""name => {NOTEBOOK}.content.widgets.findIndex(({{model}}) =>
                model.id === name || model.getMetadata('nbgrader')?.grade_id === name)""",
            cell,
        )
        assert position >= 0, f"the notebook has no cell {cell!r}"
        return position

    def cell(self, cell):
        """A locator for a whole cell."""
        panel = self.page.evaluate(f"{NOTEBOOK}.id")
        return self.page.locator(f'[id="{panel}"] .jp-Cell').nth(self.index(cell))

    def output(self, cell):
        """A locator for a cell's output."""
        return self.cell(cell).locator(".jp-Cell-outputArea")

    def type(self, cell, source):
        """Replace a cell's text through its editor."""
        self.cell(cell).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def run(self, cell):
        """Run a cell to its end, and return the text of its output."""
        self.page.evaluate(
            f"""index => {{
                {NOTEBOOK}.content.deselectAll();
                {NOTEBOOK}.content.activeCellIndex = index;
            }}""",
            self.index(cell),
        )
        self.command("notebook:run-cell")
        self._settle()
        return "".join(self.output(cell).all_inner_texts())

    def run_all(self):
        """Run all cells, as the menu does: it stops at the first error."""
        self.command("notebook:run-all-cells")
        self._settle()

    def save(self):
        self.page.evaluate(f"{NOTEBOOK}.context.save()")

    def theme(self, name):
        """Change to the "light" or the "dark" theme."""
        theme = f"JupyterLab {name.title()}"
        self.command("apputils:change-theme", theme=theme)
        self.page.locator(f'body[data-jp-theme-name="{theme}"]').wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def screenshot(self, path, cell=None):
        """Save a picture of the window, or of one cell's output."""
        target = self.page if cell is None else self.output(cell).locator(".jp-OutputArea-output")
        (target if cell is None else target.last).screenshot(path=path)

    def _settle(self):
        self.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )


# Playwright keeps an event loop running, which would upset asyncio in the tests of other files.
@pytest.fixture(scope="module")
def browser():
    """One Chromium for a file's tests. Without one they skip, unless they are required."""
    try:
        import playwright  # noqa: F401

        missing = None if find_chromium() else "there is no chromium on PATH"
    except ImportError:
        missing = "playwright is not installed"
    if missing and os.environ.get("CARDLAB_REQUIRE_BROWSER") == "1":
        pytest.fail(f"CARDLAB_REQUIRE_BROWSER=1, but {missing}")
    if missing:
        pytest.skip(f"browser test: {missing}")
    with chromium() as instance:
        yield instance


@pytest.fixture
def jupyterlab(browser):
    """A function like `open_lab`, without the browser, whose servers stop when the test ends."""
    with ExitStack() as stack:
        yield lambda folder, *options, **settings: stack.enter_context(
            open_lab(folder, browser, *options, **settings)
        )
