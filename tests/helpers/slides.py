"""Drive `cardlab present` in Chromium at 1280x720, with real keys and clicks."""

import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

from browser import NOTEBOOK, PATIENCE
from published import NO_SPINNERS

SCREEN = {"width": 1280, "height": 720}
SMALLEST_TEXT = 19  # pixels on the screen: the size of a slide's code
_CELLS = f"{NOTEBOOK}.content.widgets"
_FOCUSED = "document.activeElement.matches('.jp-deck-mod-visible.jp-mod-active')"
_IDLE = f"""{NOTEBOOK}.sessionContext.isReady
    && {NOTEBOOK}.sessionContext.kernelDisplayStatus === 'idle'
    && !{_CELLS}.some(cell => cell.model.executionState === 'running')"""
_FRAMES = "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"
_DRAWN = "panel => [...panel.querySelectorAll('.widget-html')].map(part => part.innerHTML).join()"
# A text's size on the screen is its font size, times the zoom or the scale of its drawing.
_SMALLEST = """panel => {
    const sizes = [], texts = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const element = texts.currentNode.parentElement, svg = element.closest('svg');
        if (!texts.currentNode.data.trim() || !element.checkVisibility()) continue;
        const scale = svg ? svg.getBoundingClientRect().width / svg.viewBox.baseVal.width
            : element.currentCSSZoom;
        sizes.push(scale * parseFloat(getComputedStyle(element).fontSize));
    }
    return Math.min(...sizes);
}"""


@contextmanager
def presenting(browser, course, *words):
    """Run the real command in the course's folder, and open the address that it prints."""
    log, token = course / "present.log", secrets.token_hex(16)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += ["--expose-app-in-browser", f"--IdentityProvider.token={token}"]
    command = [sys.executable, "-m", "cardlab", "present", *words, "--", *options]
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=course, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"http://127.0.0.1:[1-9]\S+token=", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        with browser.new_context(viewport=SCREEN) as context:
            context.set_default_timeout(PATIENCE * 1000)
            context.add_init_script(NO_SPINNERS)
            yield Slides(context.new_page(), address[0] + token)
    finally:
        server.terminate()
        server.wait(30)


class Slides:
    """One lecture. Scripts only read the page; all that changes it is a key or a click."""

    def __init__(self, page, address):
        self.page, self.outside_requests = page, []
        page.on("request", self._note_request)
        page.goto(address)
        self.wait_for_start()

    def wait_for_start(self):
        self.page.locator("#slides-stop").wait_for(state="attached")
        self.page.locator(".jp-Deck .jp-deck-mod-visible.jp-mod-active:focus").wait_for()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.wait_for_kernel()

    def _note_request(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            self.outside_requests.append(request.url)

    def wait_for_kernel(self):
        self.page.wait_for_function(_IDLE)

    def press(self, key):
        """Press a key, and wait until the cell that it leads to is ready for the next."""
        self.page.keyboard.press(key)
        self.page.evaluate(_FRAMES)
        self.page.wait_for_function(f"{_FOCUSED} && {_IDLE}")

    def go_to(self, text):
        """Page Down until the marked cell holds this text."""
        while text not in self.source():
            assert self.active() < self.count() - 1, f"no cell has {text!r}"
            self.press("PageDown")

    def overflow(self):
        """By how many pixels the slide is too long for the screen."""
        self.page.evaluate(_FRAMES)
        script = "outer => outer.scrollHeight - outer.clientHeight"
        return self.page.locator(".jp-Deck .jp-WindowedPanel-outer").evaluate(script)

    def cell(self, index):
        return self.page.locator(".jp-Deck .jp-Cell").nth(index)

    def click(self, button):
        """Click where the button is now, as slowly as a person does, and without scrolling."""
        box = button.bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=150)

    def active(self):
        return self.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex")

    def count(self):
        return self.page.evaluate(f"{_CELLS}.length")

    def source(self):
        return self.page.evaluate(f"{_CELLS}[{self.active()}].model.sharedModel.source")

    def runs(self, index):
        """The cell's execution count, which changes whenever it is run."""
        return self.page.evaluate(f"{_CELLS}[{index}].model.executionCount")

    def widget(self, index):
        panel = self.cell(index).locator(".cardkit-panel")
        panel.locator("[role=status]").wait_for()
        return panel

    def drawn(self, panel):
        """The widget's picture and caption, without its buttons, which change at any touch."""
        return panel.evaluate(_DRAWN)

    def wait_for_change(self, panel, before):
        """Wait until the widget shows something else, and has finished its work."""
        script = f"([panel, before]) => ({_DRAWN})(panel) !== before"
        self.page.wait_for_function(script, arg=[panel.element_handle(), before])
        self.page.wait_for_timeout(300)  # a simulation shows its progress bar after its first frame
        panel.locator(".progress").wait_for(state="hidden")

    def is_in_view(self, locator):
        box = locator.bounding_box()
        right, bottom = box["x"] + box["width"], box["y"] + box["height"]
        return (
            min(box["x"], box["y"]) >= 0 and right <= SCREEN["width"] and bottom <= SCREEN["height"]
        )

    def smallest_text(self, panel):
        return panel.evaluate(_SMALLEST)
