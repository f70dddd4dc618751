"""A live diagram of names, objects and what they share."""

import ast
import json
import textwrap
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as ui
from IPython import get_ipython

from cardkit.code.frames import remember
from cardkit.code.syntax import first_line, plain_tree
from cardkit.pictures import object_layout
from cardkit.pictures.charts import size
from cardkit.pictures.guard import Problem, guarded
from cardkit.pictures.object_graph import trace
from cardkit.widgets.panel import Panel, code


def object_diagram(steps: str = "", /, **names: Any) -> None:
    """Draw the named objects, then what each statement of `steps` does to them.

    The statements see the notebook's names. Names that they assign stay inside the widget.
    """
    if not isinstance(steps, str):
        raise TypeError("Give each object a name, as in object_diagram(hand=hand).")
    ObjectDiagram(steps, names).show()


class ObjectDiagram(Panel):
    """Each statement runs once, and its picture is kept: stepping back undoes nothing."""

    def __init__(self, steps: str, names: dict[str, Any]) -> None:
        super().__init__("Object diagram", "Drawn from the live objects")
        shell = get_ipython()
        self.namespace = {**(shell.user_ns if shell else {}), **names}
        self.watched = dict.fromkeys(names)
        self.statements: list[str] = []
        self.frames: list[tuple[str, str, str]] = []  # picture, caption, problem
        self.steps, self.shown = textwrap.dedent(steps), 0
        entry = ui.Text(
            description="Statement", placeholder="such as b = a", continuous_update=False
        )
        self.entry = self.field(entry, 400).add_class("cardkit-code").add_class("cardkit-statement")
        sent = ui.Text(layout={"display": "none"})  # by statement.js
        sent.observe(lambda new: self.do(lambda: self._run_sent(json.loads(new.new)[1])), "value")
        script = files(__package__).joinpath("statement.js").read_text(encoding="utf-8")
        self.script = f"<script>({script})()</script>"
        self.row(
            self.button("Next step", lambda: self.go_to(self.shown + 1), main=True),
            self.button("Back", lambda: self.go_to(self.shown - 1)),
            self.entry,
            sent,
            self.button("Run", self.run_entry).add_class("cardkit-run"),
            self.button("Redraw", self.redraw),
        )

    def reset(self) -> None:
        if not self.frames:
            self.frames.append((self._diagram(), "", ""))
            self.run(self.steps)
        self.go_to(0)

    def preview(self) -> None:
        self.do(self.finish)

    def still(self) -> str:
        if not self.statements:
            return super().still()
        # The reader is asked to predict the steps, so their result is folded.
        return (
            f"{self._listing(0)}<details><summary>The picture after the last step</summary>"
            f"{self.frames[-1][0]}</details>{self.problem.value}"
        )

    def finish(self) -> None:
        self.go_to(len(self.statements))

    def go_to(self, number: int) -> None:
        self.shown = number
        _, self.caption, problem = self.frames[number]
        if problem:
            raise Problem(problem)

    def redraw(self) -> None:
        """Catch up with what other cells have done to the objects."""
        self.frames[-1] = (self._diagram(), "The objects as they are now.", "")
        self.finish()

    def run_entry(self) -> None:
        self.run(self.entry.value.strip())
        self.entry.value = ""
        self.finish()

    def run(self, source: str) -> None:
        try:
            tree = plain_tree(source)
        except SyntaxError as error:
            raise Problem(f"SyntaxError: {error.msg}\n    {(error.text or '').strip()}") from None
        for node in tree.body:
            first = first_line(node)
            whole_lines = "\n".join(source.splitlines()[first - 1 : node.end_lineno])
            self._run_one(
                whole_lines if first < node.lineno else ast.get_source_segment(source, node) or ""
            )

    def _run_one(self, statement: str) -> None:
        node, values = plain_tree(statement).body[0], []
        filename = remember(statement, "statement")

        def execute() -> None:
            mode = "eval" if isinstance(node, ast.Expr) else "exec"
            value = eval(compile(statement, filename, mode), self.namespace)
            values.extend([] if value is None else [repr(value)[:200]])

        problem = guarded(execute)
        if not isinstance(node, ast.ClassDef | ast.FunctionDef):
            self.watched |= dict.fromkeys(_assigned(node))
        self.statements.append(statement)
        caption = f"{code(statement)} is {code(values[0])}" if values else ""
        self.frames.append((self._diagram(), caption, problem))

    def _run_sent(self, text: str) -> None:
        try:
            self.run(text.strip())
        except Problem:
            self.entry.value = text  # to be corrected
            raise
        self.finish()

    def _diagram(self) -> str:
        names = {name: self.namespace[name] for name in self.watched if name in self.namespace}
        return object_layout.draw(trace(names))

    def picture(self) -> str:
        self.enable({"Next step": self.shown < len(self.statements), "Back": self.shown})
        # Room for the largest diagram, so that no step moves the buttons or the slide.
        sizes = [size(picture) for picture, _, _ in self.frames]
        width, height = max(width for width, _ in sizes), max(height for _, height in sizes)
        room = f"width:{width}px;max-width:100%;min-height:{height}px;overflow-x:auto"
        diagram = f'<div style="{room}">{self.frames[self.shown][0]}</div>'
        style = "display:flex;flex-wrap:wrap;gap:6px 12px"
        return f'<div style="{style}"><div>{self._listing(self.shown)}</div>{diagram}</div>'

    def _listing(self, done: int) -> str:
        lines = []
        for number, statement in enumerate(self.statements, 1):
            mark = "✓" if number <= done else "▶" if number == done + 1 else ""
            shade = "background-color:#3584e433" if number == done else ""
            lines.append(
                f'<div style="display:flex;padding:1px 6px;{shade}">'
                f'<span style="min-width:22px">{mark} </span>'
                f'<span style="font-family:monospace;font-size:16px;white-space:pre-wrap">'
                f"{escape(statement)}</span></div>"
            )
        return "".join(lines)


def _assigned(statement: ast.stmt) -> list[str]:
    names = [n for n in ast.walk(statement) if isinstance(n, ast.Name)]
    return [name.id for name in names if isinstance(name.ctx, ast.Store) and name.id != "_"]
