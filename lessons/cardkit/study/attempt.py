"""The state of one practice question, from the empty answer box to the explanation."""

from html import escape

from cardkit.notebook.markup import sentence
from cardkit.questions import CLOSED_FORMS, Marked, Question, mark
from cardkit.study import question_view as view
from cardkit.study.lines import Lines
from cardkit.study.sheet import button, buttons


class Attempt:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.lines = Lines(question.choices, spare=True)
        self.given = ""
        self.marked: Marked | None = None
        # Whether the first answer was right; later ones do not count.
        self.right: bool | None = None
        self.closed = False  # the right answer is on the screen
        self.editing = True

    def act(self, action: str, fields: dict[str, str]) -> None:
        if self.editing:
            self.lines.update(fields)
            is_order = self.question.form == "order"
            self.given = self.lines.code() if is_order else fields.get("answer", "")
        if action == "check":
            self.marked = mark(self.question, self.given)
            if self.marked.counts:
                self._settle(self.marked.right)
                self.closed = self.marked.right or self.question.form in CLOSED_FORMS
        elif action == "reveal":
            self._settle(False)
            self.marked, self.closed, self.given = None, True, ""
        elif action == "retry":
            self.marked, self.editing = None, True

    def _settle(self, right: bool) -> None:
        self.right, self.editing = right if self.right is None else self.right, False

    @property
    def program(self) -> str:
        """The program to watch: with the student's own answer, or else with the right one."""
        return (self.marked or mark(self.question, self.question.answer)).program

    def html(self, onwards: str, give_up: str) -> str:
        """`onwards` and `give_up` are buttons, for after and before the question is answered."""
        question = self.question
        needs_room = self.closed and question.pictures
        parts = [] if needs_room else [f"<p>{sentence(question.prompt)}</p>"]
        if question.shown:
            parts.append(f"<pre>{escape(question.shown)}</pre>")
        if question.form == "diagram":
            parts.append(view.choices(question, self.given, self.closed))
        elif self.editing and question.form == "order":
            parts.append(self.lines.html() + self.lines.keys())
        elif self.editing and question.form != "find":
            parts.append(view.text_box(question, self.given))
        parts.append(self.verdict())
        if self.editing:
            keys = "<small>Shift+Enter checks.</small>"
            last = buttons(button("Check", "check", main=True), give_up, keys)
        else:
            again = button("Try again", "retry", True, True) + button("Show the answer", "reveal")
            watch = button("Watch it run", "watch") if self.program else ""
            last = buttons("" if self.closed else again, onwards, watch)
        code = view.program(question, self.given, self.closed)
        if self.given and not self.editing and question.form in ("order", "write"):
            code += f'<small>Your code</small><pre class="listing">{escape(self.given)}</pre>'
        left = f'<div class="program">{code}</div>' if code else ""
        return f'<div class="columns">{left}<div>{"".join(parts)}{last}</div></div>'

    def verdict(self) -> str:
        return view.verdict(self.question, self.given, self.marked, self.closed)
