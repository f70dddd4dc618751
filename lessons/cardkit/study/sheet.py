"""A panel whose picture is an HTML form.

Typing and moving lines happen in the browser (sheet.js). A button sends the whole form in one
message, so a slow kernel can never mark half of what was typed.

The forms that the `foreseen` buttons lead to are sent along, so that they show without waiting for
the kernel. It learns of such a press from the `turn` of the next message.
"""

import copy
import json
from functools import partial
from html import escape
from importlib.resources import files

import ipywidgets as ui

from cardkit.pictures.guard import guarded
from cardkit.widgets.panel import Panel


class Sheet(Panel):
    """A subclass defines `reset`, `form` and `act`."""

    def __init__(self, title: str) -> None:
        super().__init__(title, "")
        self.seconds = None  # the time limit is set where the student's lines are run
        self.turn = 0
        self.ahead: dict[str, tuple[Sheet, str]] = {}  # by action: the sheet after it, as HTML too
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

    def foreseen(self) -> list[str]:
        """Actions to try in advance, on a shallow copy. They must change nothing in place."""
        return []

    def picture(self) -> str:
        self.turn, self.ahead = self.turn + 1, {}
        for action in self.foreseen():
            guarded(partial(self._look_ahead, action), self.seconds)  # a click will show the error
        self.caption += f"<!--{self.turn}-->"  # sent even if it is the same: sheet.js changes it
        return self._framed(str(self.turn)) + "".join(html for _, html in self.ahead.values())

    def _look_ahead(self, action: str) -> None:
        sheet = copy.copy(self)
        sheet.act(action, {})
        form = sheet._framed(f"{self.turn} {action}")
        marks = f'data-action="{action}" data-caption="{escape(sheet.caption)}"'
        self.ahead[action] = sheet, f"<template {marks}>{form}</template>"

    def _framed(self, turn: str) -> str:
        return (
            f'<form class="cardkit-sheet" aria-label="{escape(self.title)}" autocomplete="off">'
            f'<input type="hidden" name="turn" value="{turn}">{self.form()}</form>'
        )

    def _receive(self, message: str) -> None:
        fields = json.loads(message)
        turn, _, pressed = fields["turn"].partition(" ")
        if turn != str(self.turn):  # a late click on the previous screen
            return
        if pressed:
            vars(self).update(vars(self.ahead[pressed][0]))
        self.do(lambda: self.act(fields["action"], fields))


def button(label: str, action: str, main: bool = False, focus: bool = False) -> str:
    """Shift+Enter presses the main button. Only `check` asks that the fields be filled in."""
    marks = ' class="main"' * main + " data-focus" * focus + " formnovalidate" * (action != "check")
    return f'<button value="{escape(action)}"{marks}>{escape(label)}</button>'


def buttons(*each: str) -> str:
    return f'<div class="buttons">{"".join(each)}</div>'


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
