"""The `t` of a check: runs lines of code on the student's classes and judges what comes back."""

import ast
import builtins
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NoReturn

from cardkit import mode
from cardkit.checking import style
from cardkit.checking.failures import (
    RAN,
    CheckFailed,
    Failure,
    calling_lines,
    clipped,
    described,
    is_beside_the_point,
    is_crash,
    shown,
)
from cardkit.checking.limits import untraced
from cardkit.checking.outdated import outdated, undefined, used_by
from cardkit.checking.recording import mentioned
from cardkit.checking.talk import Answers, Talk, scripted
from cardkit.checking.trail import Trail
from cardkit.code.frames import origin
from cardkit.code.objects import fields
from cardkit.diagnosis import Diagnosis, broken, diagnose, diagnose_result, program
from cardkit.facts.scene import ANYTHING, Wanted

MOST_LINES_RUN = 60
MOST_LINES_TYPED = 30
MOST_LINES_OF_SCREEN = 40
_PLUMBING = {"all", "any", "list", "range", "zip"}  # names that do not show what a check is about

Errors = type[BaseException] | tuple[type[BaseException], ...]


def wording_hint(error: BaseException, phrase: str) -> str:
    """Say what differs, if the right error only just misses the phrase."""
    if phrase.lower() in str(error).lower():
        return "The error is right. Copy its words exactly: capital and small letters differ."
    if len(error.args) > 1:
        return "Unlike print, an error does not join its arguments. Give it one f-string."
    return ""


def _other_words(error: BaseException, phrase: str) -> str:
    """If only the value in the message differs, the step's own hint says more."""
    is_own = (at := origin(error)) and at.code.startswith("raise ")
    if is_own and phrase.partition(":")[0] not in str(error):
        return "Your line raised the right kind of error, but with other words than we wanted."
    return ""


class Probe:
    """Code is given as text, so that a failure can show exactly what to run again."""

    shown = staticmethod(shown)

    def __init__(
        self,
        title: str,
        hint: str,
        names: dict[str, Any],
        expects: Errors = (),
        trail: Trail | None = None,
    ) -> None:
        self.title = title
        self.expects = expects
        self.hint = hint
        self.names = dict(names)
        self._notebook = names
        self.drawing: str | Callable[[], str] = ""
        self.topic = ""  # for a check that runs no lines; feedback joins failures of one topic
        self.trail = trail or Trail()
        is_asked = mode.current.watched and not self.trail.is_trial
        self._outdated = outdated(names) if is_asked else set()
        self.fresh()

    def fresh(self) -> None:
        """Start a new case: forget the lines run and the notes made so far."""
        self.trail.lines.clear()
        self._notes: dict[str, str] = {}
        self._talk: Talk | None = None
        self._crash: BaseException | None = None

    def note(self, label: str, text: object) -> None:
        """Add a row to the failure, should there be one."""
        self._notes[label] = str(text)

    def picture(self, html: str | Callable[[], str]) -> None:
        """Draw this in the notebook, should the check fail."""
        self.drawing = html

    def run(self, code: str, hint: str = "", lets_out: Errors = ()) -> Any:
        """Run statements, and return the value of the last if it is an expression."""
        try:
            return self._execute(code)
        except lets_out:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, (CheckFailed, MemoryError)):
                raise
            raise CheckFailed(self.crash(error, hint)) from None

    def equal(self, code: str, wanted: object, hint: str = "") -> None:
        got = self._asked(code, wanted, hint)
        kind: Any = (int, float) if isinstance(wanted, (int, float)) else type(wanted)
        if not (isinstance(got, kind) and wanted == got):
            self.fail(shown(got), shown(wanted), hint)
        self._done_with(code)

    def text(self, code: str, wanted: str, hint: str = "") -> None:
        """Like `equal`, but blank lines and space at the end of a line do not matter."""
        got = self._asked(code, wanted, hint)
        if not isinstance(got, str) or lines_of(got) != lines_of(wanted):
            self.fail(shown(got), shown(wanted), hint)
        self._done_with(code)

    def raises(
        self, code: str, kind: type[Exception], phrase: str = "", hint: str = ""
    ) -> Exception:
        """The code must raise this kind of error, with the phrase in its message."""
        wanted = kind.__name__ + (f" with “{phrase}” in its message" if phrase else "")
        with scripted() as talk:
            try:
                value = self._execute(code, Wanted(kind, phrase))
            except (CheckFailed, MemoryError):
                raise
            except (Exception, SystemExit) as error:
                if isinstance(error, kind) and phrase in str(error):
                    self._done_with(code)
                    return error
                if isinstance(error, kind):
                    hint = wording_hint(error, phrase) or hint or _other_words(error, phrase)
                raise CheckFailed(self.crash(error, hint, wanted)) from None
        got = "no error"
        if talk.printed.strip():
            got += f"; it printed “{clipped(talk.printed.strip())}”, and printing is not raising"
        elif isinstance(value, Exception):
            got += f"; it returned {shown(value)}, and returning is not raising"
        elif code.endswith(")") and (value is None or isinstance(value, (str, int))):
            got += f"; it gave {shown(value)}"
        self.fail(got, wanted, hint)

    def talk(self, code: str, answers: Answers = (), eof: bool = False, hint: str = "") -> Talk:
        """Run code with a scripted keyboard. With `eof`, it may end by running out of input."""
        with scripted(answers) as talk:
            self._talk = talk
            try:
                talk.value = self._execute(code)
            except (CheckFailed, MemoryError):
                raise
            except (Exception, SystemExit) as error:
                talk.eof = isinstance(error, EOFError)
                if not (talk.eof and eof):
                    raise CheckFailed(self.crash(error, hint)) from None
        return talk

    def fields(self, code: str) -> dict[str, Any]:
        """An object's instance variables, whether it keeps them in a dict or in slots."""
        return fields(self.run(code))

    def source(self, name: str) -> str:
        """The text of the cell that defines this class or function."""
        source = style.source_of(name) if name in self._notebook else None
        if source is None:
            raise CheckFailed(undefined(self.title, name, self._notebook))
        self._require_current(name)
        return source

    def suggested(self, class_name: str, *methods: str) -> None:
        """Call a practice check not started until the class has one of these methods."""
        written = self.run(class_name)
        self.fresh()
        if not any(hasattr(written, method) for method in methods):
            advice = f"{class_name} has none of these methods yet: {', '.join(methods)}."
            raise CheckFailed(Failure(self.title, (("not started", advice),), started=False))

    def docstrings(self, name: str, hint: str = "") -> None:
        missing = list(style.undocumented(self._written(name)))
        self.require(
            not missing,
            "no docstring on " + ", ".join(missing),
            "a docstring on each class, and on each def whose name does not start with _",
            hint,
        )

    def named_numbers(self, name: str, hint: str = "") -> None:
        lines = self.source(name).split("\n")
        found = [
            f"{number.value!r} on line {number.lineno}:  {lines[number.lineno - 1].strip()}"
            for number in style.magic_numbers(self._written(name))
        ]
        wanted = "no number but 0, 1 and -1 inside a function; name the others as constants"
        self.require(not found, "\n".join(found), wanted, hint)

    def require(self, condition: object, got: str = "", wanted: str = "", hint: str = "") -> None:
        self.trail.count += 1
        if not condition:
            self.fail(got, wanted, hint)

    def fail(self, got: str = "", wanted: str = "", hint: str = "") -> NoReturn:
        if got == shown(None):  # a helper has looked at the last line's value, and found none
            self.trail.wanted = Wanted(value=wanted)
        self.trail.wanted = replace(self.trail.wanted, shown=(str(got), str(wanted)))
        raise CheckFailed(self.failure(got, wanted, hint))

    def crashed(self, error: BaseException) -> None:
        """Note an error that the check caught itself, so that a failure can show it."""
        self._crash = error

    def failure(self, got: str, wanted: str = "", hint: str = "", where: str = "") -> Failure:
        if error := self._crash:
            self.note("it crashed", described(error))
            where = where or calling_lines(error)
        cause = self._slip(error, crashed=bool(error or where or (self._talk and self._talk.eof)))
        return self._failure(got, wanted, hint or self._stock_hint(error), where, cause).of(error)

    def crash(self, error: BaseException, hint: str = "", wanted: str = "") -> Failure:
        """The failure for an exception that the check did not expect, or not in this form."""
        where = calling_lines(error)
        if type(error) is NameError and error.name and (not where or broken(error.name)):
            return undefined(self.title, error.name, self._notebook)
        # Where an error was wanted, another one is just what the step's hint is about.
        hint = hint or self._stock_hint(None if wanted else error)
        cause = self._slip(error, crashed=True)
        return self._failure(described(error), wanted, hint, where, cause).of(error)

    def _slip(self, error: BaseException | None, crashed: bool) -> Diagnosis | None:
        ran = "\n".join(self.trail.lines.values())

        def slip() -> Diagnosis | None:
            with untraced():
                return (error and diagnose(error)) or diagnose_result(ran, self._notebook, crashed)

        self.trail.error, self.trail.diagnose = error, slip
        return slip() if self.trail.diagnosing else None

    def _stock_hint(self, error: BaseException | None) -> str:
        """The step's hint, or "" after an error that the hint is not about."""
        if error is None or isinstance(error, self.expects):
            return self.hint
        return "" if is_crash(error) or is_beside_the_point(error) else self.hint

    def _failure(
        self, got: str, wanted: str, hint: str, where: str, cause: Diagnosis | None
    ) -> Failure:
        rows = [(RAN, _shortened(self.trail.counted(), MOST_LINES_RUN, "# "))]
        rows += self._notes.items()
        if self._talk and self._talk.typed:
            typed = _shortened([repr(text) for text in self._talk.typed], MOST_LINES_TYPED)
            rows.append(("typing", typed.replace("\n", ", ")))
        if self._talk and self._talk.eof:
            screen = re.sub(r"\x1b\[[0-9;]*m", "", self._talk.screen)
            rows.append(("the screen", _shortened(lines_of(screen), MOST_LINES_OF_SCREEN)))
        rows += [("you got", got), ("at", where), ("we wanted", wanted), ("hint", hint)]
        kept = tuple((label, clipped(text)) for label, text in rows if text)
        topic = self.topic or self._topic()
        return Failure(self.title, kept, cause=cause, topic=topic, uses=self._uses())

    def _topic(self) -> str:
        """The names that the last line used."""
        last = next(reversed(self.trail.lines.values()), "")
        passed_over = (self.names.keys() - self._notebook.keys()) | _PLUMBING
        asked = sorted(name for name in mentioned(last) - passed_over if not name.isupper())
        return " ".join(asked + ["compared"] * bool(re.search("[=!]=|[<>]", last)))

    def _uses(self) -> tuple[str, ...]:
        if not self.trail.diagnosing or mode.current.watched:  # only feedback needs it
            return ()
        with untraced():
            return program.current().used_by(self.trail.lines.values(), mode.loaded)

    def _require_current(self, code: str) -> None:
        for name in used_by(code, self._outdated) if self._outdated else ():
            raise CheckFailed(undefined(self.title, name, self._notebook))

    def _written(self, name: str) -> ast.Module:
        tree = style.own_part(self.source(name), name)
        if style.is_hollow(tree, name):
            advice = f"{name} has no working code yet, so there is no style to check."
            raise CheckFailed(Failure(self.title, (("not started", advice),), started=False))
        return tree

    def _execute(self, code: str, wanted: Wanted = ANYTHING) -> Any:
        self._require_current(code)
        return self.trail.execute(code, self.names, wanted)

    def _asked(self, code: str, wanted: object, hint: str) -> Any:
        got = self.run(code, hint)
        self.trail.wanted = Wanted(value=wanted, got=got)
        return got

    def _done_with(self, code: str) -> None:
        """Leave a passed line out of later failures, unless it used the check's own objects."""
        used = mentioned(code)
        own = (name in self.names and name not in self._notebook for name in used)
        self.trail.passing, self.trail.wanted = not any(own), ANYTHING


def lines_of(text: str) -> list[str]:
    """The lines that matter: none blank, none with space at its end."""
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def notebook_names(names: dict[str, Any]) -> dict[str, Any]:
    """A copy of a notebook's names without those, like `list = [...]`, that hide a built-in."""
    hidden = vars(builtins)
    return {name: v for name, v in names.items() if name not in hidden or name.startswith("__")}


def _shortened(lines: list[str], most: int, mark: str = "") -> str:
    if len(lines) > most:
        half = most // 2
        lines = [*lines[:half], f"{mark}... {len(lines) - 2 * half} more ...", *lines[-half:]]
    return "\n".join(lines)
