"""The one error that the command shows without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class CardlabError(Exception):
    """Something the user can fix. The message names the cause and what to do."""


def no_hand_in(student: str, lab: str) -> CardlabError:
    return CardlabError(f"There is no submitted/{student}/{lab}/; check the student's id.")


class Problems(list[str]):
    """Gathers errors, so that the user hears of all of them at once."""

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except CardlabError as error:
            self.append(str(error))

    def refuse(self) -> None:
        if self:
            raise CardlabError("\n\n".join(dict.fromkeys(self)))
