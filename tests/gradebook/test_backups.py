"""Manual marks do not vanish in silence, and can be had back."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from courses import LAB, edit, hand_in, mark_by_hand, standings

BOOK, BACKUP = Path("gradebook.db"), Path("backups/gradebook.db")


@pytest.fixture
def marked(tiny, cardlab):
    hand_in(tiny, "a")
    cardlab("grade", LAB)
    mark_by_hand(tiny, "a", "why", 1.5, "Nearly.")
    assert standings(tiny)["a"].total == 9.5
    return tiny


def start_anew():
    """Leave a gradebook that has its tables, and nothing in them."""
    with closing(sqlite3.connect(BOOK)) as db, db:
        for table in ("grade", "comment", "submitted_notebook", "submitted_assignment"):
            db.execute(f"DELETE FROM {table}")


@pytest.mark.parametrize(
    "loss", [BOOK.unlink, start_anew, lambda: BOOK.write_text(""), lambda: BOOK.write_text("junk")]
)
def test_a_loss_stops_every_command_until_the_backup_is_back(marked, cardlab, loss):
    loss()
    for words in (["grade", LAB], ["export", LAB, "-o", "out.csv"]):
        result = cardlab(*words)
        assert result.exit_code == 1 and f"copy {BACKUP.as_posix()} over" in result.output
    shutil.copy(BACKUP, BOOK)
    assert standings(marked)["a"].total == 9.5


def test_one_can_go_on_without_the_marks(marked, cardlab):
    with Gradebook(f"sqlite:///{BOOK}") as gradebook:
        gradebook.remove_student("a")
    assert "Marks have vanished" in cardlab("grade", LAB).output
    BACKUP.rename("backups/before.db")
    assert cardlab("grade", LAB).exit_code == 0


def test_a_loss_that_no_backup_covers_is_said(marked, cardlab):
    shutil.rmtree("backups")
    BOOK.write_text("")
    result = cardlab("grade", LAB)
    assert result.exit_code == 0 and "manual marks have vanished" in result.output


def test_an_older_gradebook_copied_over_it_is_noticed(marked, cardlab):
    shutil.copy(BOOK, "old.db")
    mark_by_hand(marked, "a", "boiling", 1)
    assert standings(marked)["a"].total == 7.5
    shutil.copy("old.db", BOOK)
    said = re.search(r"\(1\) are gone .* copy (\S+) over", cardlab("grade", LAB).output)
    shutil.copy(said[1], BOOK)
    assert standings(marked)["a"].total == 7.5


def test_a_cleared_mark_or_a_removed_question_is_no_loss(marked, cardlab):
    mark_by_hand(marked, "a", "why", None, "Nearly.")
    assert standings(marked)["a"].waiting == 1
    edit(marked / "source" / LAB / "1_convert.ipynb", list.pop)
    assert [cardlab("grade", LAB).exit_code for _ in range(2)] == [0, 0]


def test_a_few_backups_are_kept_and_only_changes_make_one(marked):
    for tenths in range(8):
        mark_by_hand(marked, "a", "why", tenths / 10)
        standings(marked)
    kept = sorted(BACKUP.parent.iterdir())
    standings(marked)
    assert len(kept) == 6 and sorted(BACKUP.parent.iterdir()) == kept
