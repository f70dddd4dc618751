"""The record of a sheet. It holds only text and numbers, so it can be stored as JSON."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cardkit.questions.model import Question

QUESTIONS = 4
# A sheet's merit says how near it is to one ideal, so that sheets are alike in difficulty.
MOST, GOOD_ENOUGH, POOR, LEAST = 4 * QUESTIONS, 12, 3, -100


@dataclass(frozen=True)
class Sheet:
    """A piece of a student's code, and questions on it.

    A question's `shown` is the call that it is about, if that is not the one before. Its form is
    "holds", "gives", "change", "rule", "extend", or "explain", which has no key from a run.
    """

    subject: str = ""  # such as "Hand.value"
    code: str = ""  # its lines are numbered
    helpers: str = ""  # the student's other functions that the calls run
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()
    merit: float = LEAST
    notebook: str = ""

    @property
    def numbered(self) -> str:
        return "\n".join(f"{n:>2}  {line}" for n, line in enumerate(self.code.split("\n"), 1))

    def call_heading(self, number: int) -> str:
        """What stands above the call of the question with this number."""
        return f"{'A' if number == 1 else 'Another'} call of `{self.subject}` starts like this:"

    @property
    def is_thin(self) -> bool:
        """Whether too few good questions come from a run for it to match other students' sheets."""
        from_a_run = sum(question.form != "explain" for question in self.questions)
        return from_a_run < QUESTIONS - 1 or self.merit < POOR


def best_sheet(
    ways: Iterable[Callable[[float], Sheet | None]], floor: float = LEAST
) -> Sheet | None:
    """The first sheet that is good enough, else the best. Each way is told the merit to beat."""
    best = None
    for tries, way in enumerate(ways):
        if (sheet := way(floor)) and sheet.merit > floor:
            best, floor = sheet, sheet.merit
        if floor >= GOOD_ENOUGH - tries:  # each try lowers the bar
            break
    return best


def first_full(attempts: Iterable[Callable[[], Sheet | None]]) -> Sheet | None:
    """The first that is not thin, or else the first of all."""
    thin = None
    for attempt in attempts:
        if (sheet := attempt()) and not sheet.is_thin:
            return sheet
        thin = thin or sheet
    return thin
