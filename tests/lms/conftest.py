import csv
from pathlib import Path

import pytest

from cardlab.authoring.masters import compile_lab
from cardlab.authoring.notebooks import filled_in
from cardlab.course import Course
from cardlab.files import zipped as packed
from courses import LAB, SOLVED, WRONG
from downloads import zipped


@pytest.fixture(scope="session")
def work(built_tiny):
    """Zips that earn 8 and 5 of 10 points, with nothing to mark by hand."""
    lab, right = compile_lab(Course.find(built_tiny), LAB), SOLVED | {"why": ""}
    return {
        8: packed(filled_in(lab, right)),
        5: packed(filled_in(lab, right | {"fahrenheit": WRONG})),
    }


class Term:
    """A course in Berlin that takes 10% for each day after 15 December 2025."""

    def __init__(self, cardlab, work):
        self.cardlab, self.work, self.said = cardlab, work, ""
        settings = Path("course.toml").read_text().replace("per_day = 0", "per_day = 10")
        self.settings = settings.replace('"UTC"', '"Europe/Berlin"')
        self.dates()

    def dates(self, more="", due="2025-12-15 23:59:00"):
        Path("course.toml").write_text(f"{self.settings}\n[labs.{LAB}]\ndue = {due}\n{more}")

    def run(self, *words):
        done = self.cardlab(*words)
        assert not done.exit_code, done.output
        self.said = done.output
        return self.said

    def collect(self, scores, *options, lab=LAB):
        """`scores` gives the LMS's prefix for each hand-in, and what that earns."""
        files = {f"{prefix}hw.zip": self.work[score] for prefix, score in scores.items()}
        return self.run("collect", lab, zipped(files), *options)

    def scores(self, *options, by="student", column="score"):
        """The export's, with 0 for the absent. None is an empty cell."""
        self.run("grade", LAB)
        Path("out.csv").unlink(missing_ok=True)
        self.run("export", LAB, "-o", "out.csv", "--missing-as-zero", *options)
        rows = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
        return {
            row[by].partition("@")[0]: float(row[column]) if row[column] else None
            for row in rows
            if row[by]
        }


@pytest.fixture
def term(tiny, cardlab, work):
    return Term(cardlab, work)
