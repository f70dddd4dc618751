"""What a diagnosis is."""

from dataclasses import dataclass
from os.path import commonprefix


@dataclass(frozen=True)
class Edit:
    """Puts `text` in the place of a cell's lines from `first` to `last`, counted from 1.

    With `last` one less than `first`, it is inserted above `first`.
    """

    first: int
    last: int
    text: str

    @classmethod
    def between(cls, before: str, after: str) -> "Edit":
        """The edit of the fewest lines that turns one source into the other."""
        old, new = before.split("\n"), after.split("\n")
        top = min(len(commonprefix([old, new])), len(new) - 1)
        bottom = len(commonprefix([old[top:][::-1], new[top + 1 :][::-1]]))
        return cls(top + 1, len(old) - bottom, "\n".join(new[top : len(new) - bottom]))

    def apply(self, source: str) -> str:
        lines = source.split("\n")
        return "\n".join([*lines[: self.first - 1], self.text, *lines[self.last :]])


@dataclass(frozen=True)
class Diagnosis:
    """The line of the student's code that is wrong, and why."""

    kind: str  # the same for all slips of one sort, such as "A colon is missing"
    cell: str  # the `cell_key` of the cell that holds the line
    line: int
    why: str  # a sentence for a beginner, with code in backticks
    code: str = ""  # the line itself
    edits: tuple[Edit, ...] = ()  # ways to fix it, the likeliest first
    within: str = ""  # the class or function that holds the line, such as "Deck.shuffle"
    is_lead: bool = False  # this line decided the result, but the fault may be in another

    def __str__(self) -> str:
        return f"Line {self.line}: {self.why}"

    @property
    def quoted(self) -> str:
        """The line itself, and where it stands."""
        return f"in {self.within}:  {self.code}" if self.within else self.code
