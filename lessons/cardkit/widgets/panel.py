"""What every widget shares: its frame, its buttons, and running other people's code safely."""

import time
from collections.abc import Callable
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as ui
from IPython.display import display

from cardkit.pictures import charts
from cardkit.pictures.guard import SECONDS, guarded
from cardkit.pictures.rows import FONT
from cardkit.widgets import sources

FIRST_FRAME, FRAME = 0.01, 0.1  # seconds of simulation before the first picture, and between two
VIEW = "application/vnd.jupyter.widget-view+json"


class Panel:
    """A title, rows of controls, a picture, a caption and a place for errors.

    A subclass makes its controls, and defines `reset` and `picture`. Every action goes through
    `do`, which draws the picture again afterwards. To fit a slide, a picture is at most 820 pixels
    wide and about 300 high, and none of its text is smaller than 15.
    """

    fold = ""  # a title under which the still picture is folded, if it would spoil a prediction

    def __init__(self, title: str, source: str) -> None:
        self.caption = ""
        self.script = ""  # HTML to display beside the widget, where scripts can run
        # A time limit slows code down, and the course's own code does not need one.
        self.seconds = None if source in (sources.SOLUTIONS, sources.RECORDING) else SECONDS
        self.buttons: dict[str, ui.Button] = {}
        self.heading = (
            '<div style="display:flex;flex-wrap:wrap;justify-content:space-between;gap:0 20px;'
            f'align-items:baseline"><b style="font-size:21px">{escape(title)}</b> '
            f'<span style="font-size:15px">{escape(source)}</span></div>'
        )
        self.canvas, self.status, self.problem = ui.HTML(), ui.HTML(), ui.HTML()
        self.progress = ui.FloatProgress(max=1)
        self.progress.layout.visibility = "hidden"
        self.rows: list[ui.HBox] = []

    def reset(self) -> None:
        """Go back to the start."""
        raise NotImplementedError

    def picture(self) -> str:
        """Draw the present state as HTML, and enable the buttons that apply."""
        raise NotImplementedError

    def preview(self) -> None:
        """Use `do` or `repeat` to reach a state that makes a good still picture."""

    def button(self, label: str, action: Callable[[], object], main: bool = False) -> ui.Button:
        """A button whose action runs as one guarded step."""
        return self._button(label, lambda: self.do(action), main)

    def repeat_button(
        self, label: str, step: Callable[[], object], times: Callable[[], int], main: bool = False
    ) -> ui.Button:
        """A button that repeats a step, with a progress bar."""
        return self._button(label, lambda: self.repeat(step, times()), main)

    def field(self, control: Any, width: int, action: Callable[[], object] | None = None) -> Any:
        """Size an input, and run the action whenever its value changes."""
        control.layout.width = f"{width}px"
        if action:
            control.observe(lambda _: self.do(action), "value")
        return control

    def row(self, *controls: ui.Widget) -> None:
        self.rows.append(ui.HBox(controls))

    def enable(self, wanted: dict[str, object]) -> None:
        for label, enabled in wanted.items():
            self.buttons[label].disabled = not enabled

    def do(self, action: Callable[[], object]) -> bool:
        """Run an action, then draw. If either fails, show why and return False."""
        problem = guarded(action, self.seconds)
        drawing_problem = guarded(self._draw, self.seconds)
        problem = problem or drawing_problem
        self.status.value = f'<div role="status" style="min-height:24px">{self.caption}</div>'
        self.problem.value = alert(problem) if problem else ""
        self.problem.layout.display = "" if problem else "none"  # the site cannot send None
        return not problem

    def repeat(self, step: Callable[[], object], times: int) -> None:
        """Run a step many times, drawing as it goes."""
        done = 0

        def work() -> None:
            nonlocal done
            until = time.perf_counter() + (FRAME if done else FIRST_FRAME)
            while done < times and time.perf_counter() < until:
                step()
                done += 1

        try:
            while self.do(work) and done < times:
                self.progress.value = done / times
                self.progress.description = f"{done / times:.0%}"
                self.progress.layout.visibility = "visible"
        finally:
            self.progress.layout.visibility = "hidden"

    def show(self) -> None:
        """Display the widget, and a still picture that takes its place when it cannot run."""
        started = self.do(self.reset)
        if started:
            self.preview()
        still = self.heading + self.still()
        if started and type(self).preview is not Panel.preview:
            self.do(self.reset)

        self.box = ui.VBox().add_class("cardkit-panel")
        name = f"cardkit-still-{self.box.model_id}"
        style = f"<style>{_css('panel')}.{name} {{ display: none; }}</style>"
        top = ui.HTML(style + self.heading).add_class("cardkit-heading")
        self.box.children = [top, *self.rows, self.canvas, self.problem, self.status]
        view = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        display({VIEW: view, "text/plain": ""}, raw=True)
        html = (
            f'<div class="cardkit-still {name}" style="{FONT};max-width:880px">'
            f"<style>{_css('still')}</style>{charts.as_images(still)}"
            "<div><i>This is only a picture. Run the cell to get the buttons.</i></div></div>"
            f"{self.script}"
        )
        display({"text/html": html, "text/plain": charts.as_text(still)}, raw=True)

    def still(self) -> str:
        """What a reader without a kernel sees, after `preview`."""
        shown = self.canvas.value + self.status.value
        if self.fold:
            shown = f"<details><summary>{self.fold}</summary>{shown}</details>"
        return shown + self.problem.value

    def _draw(self) -> None:
        self.canvas.value = self.picture()

    def _button(self, label: str, click: Callable[[], object], main: bool) -> ui.Button:
        def clicked(button: ui.Button) -> None:
            if button.disabled:  # a second click that was sent before the first was answered
                return
            click()
            usable = [other for other in self.buttons.values() if not other.disabled]
            if button.disabled and usable:  # or the keyboard would lose its place
                usable[0].focus()

        self.buttons[label] = ui.Button(description=label, button_style="primary" if main else "")
        self.buttons[label].on_click(clicked)
        return self.buttons[label]


def _css(name: str) -> str:
    return files(__package__).joinpath(f"{name}.css").read_text(encoding="utf-8")


def code(source: object) -> str:
    style = "white-space:pre-wrap;background-color:#8882;padding:1px 5px;border-radius:5px"
    return f'<code style="{style};color:inherit;font-size:1em">{escape(str(source))}</code>'


def alert(message: str) -> str:
    return (
        '<div role="alert" style="border-left:6px solid #e5484d;background-color:#e5484d22;'
        "padding:8px 12px;border-radius:6px;white-space:pre-wrap;overflow-wrap:anywhere;"
        f'font-family:monospace;font-size:16px">✗ {escape(message)}</div>'
    )


def refusal(call: str, error: Exception) -> str:
    """A caption for an error that the class is meant to raise."""
    return f"{code(call)} raises <b>{escape(f'{type(error).__name__}: {error}')}</b>"
