"""A panel whose picture is an HTML form.

Typing and moving lines happen in the browser (sheet.js). A button sends the whole form in one
message, so a slow kernel can never mark half of what was typed.
"""

import json
from html import escape
from importlib.resources import files

import ipywidgets as ui

from cardkit.widgets.panel import Panel


class Sheet(Panel):
    """A subclass defines `reset`, `form` and `act`."""

    def __init__(self, title: str) -> None:
        super().__init__(title, "")
        self.seconds = None  # the time limit is set where the student's lines are run
        self.turn = 0
        self.script = f"<script>({_file('sheet.js')})(document.currentScript)</script>"
        self.heading = f"<style>{_file('sheet.css')}</style>"
        self.title = title
        self.inbox = ui.Text().add_class("cardkit-inbox")
        self.inbox.observe(lambda change: self._receive(change.new), "value")
        self.row(self.inbox)

    def form(self) -> str:
        """The fields and the buttons, as HTML. `data-focus` marks where the keyboard goes."""
        raise NotImplementedError

    def act(self, action: str, fields: dict[str, str]) -> None:
        """Answer the button that has this action."""
        raise NotImplementedError

    def picture(self) -> str:
        self.turn += 1
        return (
            f'<form class="cardkit-sheet" aria-label="{escape(self.title)}" autocomplete="off">'
            f'<input type="hidden" name="turn" value="{self.turn}">{self.form()}</form>'
        )

    def _receive(self, message: str) -> None:
        fields = json.loads(message)
        if fields["turn"] == str(self.turn):  # otherwise it is a late click on the previous screen
            self.do(lambda: self.act(fields["action"], fields))


def button(label: str, action: str, main: bool = False, focus: bool = False) -> str:
    """Shift+Enter presses the main button. Only `check` asks that the fields be filled in."""
    marks = ' class="main"' * main + " data-focus" * focus + " formnovalidate" * (action != "check")
    return f'<button value="{escape(action)}"{marks}>{escape(label)}</button>'


def buttons(*each: str) -> str:
    return f'<div class="buttons">{"".join(each)}</div>'


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
