"""Runs on Gradescope's machine: grades /autograder/submission, and writes results.json."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, with_config

from cardkit.checking.failures import Failure
from cardlab import files
from cardlab.errors import CardlabError
from cardlab.grading import read
from cardlab.grading.engine import Grader, unconfined
from cardlab.grading.prove import prove
from cardlab.model import Lab, Master, NotebookResult, Result
from cardlab.settings import Grading, Settings
from cardlab.text import points
from cardlab.views.autograded import CARRIED

Entry = dict[str, Any]
Failures = dict[tuple[str, str], Failure]
LATER = "after_published"
DOUBT = "Points may have been lost through no fault of yours. Ask your instructor to look."
# Gradescope's format demands a number, and has no way to say "no grade".
NO_MARK = "The 0 shown for this is a placeholder, not a mark."


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Bundle:
    """All that grading takes from the course folder."""

    lab: Lab
    settings: Settings
    given: dict[str, bytes]  # the lab's files other than notebooks

    def grader(self, private: Path) -> Grader:
        return Grader(self.lab, self.settings, self.given, private, 1)

    def as_released(self) -> "Bundle":
        """The same bundle without hidden tests, and never using the solution's classes."""
        masters = []
        for master in self.lab.masters:
            cells = (replace(c, json=c.json | {"source": c.released}) for c in master.cells)
            masters.append(replace(master, cells=tuple(cells)))
        settings = self.settings.model_copy(update={"grading": Grading(carry_forward=False)})
        return Bundle(replace(self.lab, masters=tuple(masters)), settings, self.given)

    def prove(self, private: Path) -> None:
        """Refuse a lab whose own solution loses points here."""
        with self.grader(private) as grader:
            prove(grader, cure="fix it, or name a missing library with --with")


def run(root: Path, bundle: Bundle) -> None:
    target = root / "results" / "results.json"
    # This result remains if the run is cut short.
    cause = f"NOT GRADED: the autograder did not finish. {NO_MARK} Tell your instructor."
    files.write(target, json.dumps(_page(0, [cause], [], [m.name for m in bundle.lab.masters])))
    hand_in = read.read_folder(root / "submission", bundle.settings.limits)
    with bundle.grader(root / "source") as grader:
        result = grader.grade("student", hand_in)
    files.write(target, json.dumps(results(bundle.lab, result)))

    # Student code can put whatever it finds into a message. So the messages that are shown at
    # once come from a second run, in which there is nothing to find.
    if _failures(bundle.lab, result) and not unconfined(bundle.settings):
        with bundle.as_released().grader(root / "source") as grader:
            public = grader.grade("student", hand_in)
        files.write(target, json.dumps(results(bundle.lab, result, public)))


def _failures(lab: Lab, result: Result) -> Failures:
    """The errors in answers and the failed visible checks, by notebook and title or grade_id."""
    found: Failures = {}
    for master, notebook in zip(lab.masters, result.notebooks, strict=True):
        hidden = {cell.name for cell in master.cells if cell.is_hidden}
        found |= {(master.name, error.title): error for error in notebook.errors}
        for verdict in notebook.verdicts:
            if verdict.failure and verdict.name not in hidden:
                found[master.name, verdict.name] = verdict.failure
    return found


def results(lab: Lab, result: Result, public: Result | None = None) -> Entry:
    """A result in Gradescope's format. Only messages from `public` are shown at once."""
    safe = _failures(lab, public) if public else {}
    masters = {master.name: master for master in lab.masters}
    unread = [notebook for notebook in result.notebooks if notebook.problem]
    lines = list(dict.fromkeys(f"NOT GRADED: {notebook.problem}" for notebook in unread))
    if unread:
        lines.append(f"{NO_MARK} Hand in again, or tell your instructor.")
    tests: list[Entry] = []
    for notebook in result.notebooks:
        if not notebook.problem:
            lines += [f"{notebook.name}: {note}" for note in notebook.notes]
            lines += [f"{notebook.name}: {DOUBT}"] if notebook.doubts else []
            tests += _entries(masters[notebook.name], notebook, safe)
    if any(test["visibility"] == LATER for test in tests):
        lines.append("More results, and your score, appear when the grades are published.")
    return _page(result.score, lines, tests, [notebook.name for notebook in unread])


def _page(score: float, lines: list[str], tests: list[Entry], unread: list[str]) -> Entry:
    return {
        "score": float(points(score)),
        "output": "\n".join(lines),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"not_graded": unread},
        "tests": tests,
    }


def _entries(master: Master, notebook: NotebookResult, safe: Failures) -> Iterator[Entry]:
    def told(key: str, failure: Failure) -> tuple[str, str]:
        shown = safe.get((master.name, key))
        return (str(shown), "visible") if shown else (str(failure), LATER)

    for error in notebook.errors:
        yield _entry(f"{master.name}: {error.title}", *told(error.title, error), status="failed")

    cells = {cell.name: cell for cell in master.cells}
    for verdict in notebook.verdicts:
        cell = cells[verdict.name]
        passed = "", LATER if cell.is_hidden else "visible"
        if cell.points or verdict.failure:
            yield _entry(
                f"{master.name}: {cell.title or cell.name}",
                *(told(cell.name, verdict.failure) if verdict.failure else passed),
                status="failed" if verdict.failure else "passed",
                score=verdict.score,
                max_score=cell.points,
            )

    for slip in notebook.slips:
        edit = f"{slip.cause}\n- {slip.before}\n+ {slip.shown}\nIt cost {points(slip.cost)} points."
        done = "a part that we left out" if slip.left_out else "a slip that we fixed"
        yield _entry(f"{master.name}: {done}", edit, LATER)
    for verdict in (verdict for verdict in notebook.verdicts if verdict.unscreened):
        yield _entry(f"{master.name}: {verdict.name}, in full", str(verdict.unscreened), "hidden")
    for reason in notebook.doubts:
        yield _entry(f"{master.name}: NEEDS ATTENTION", reason, "hidden")
    if notebook.carried:
        yield _entry(f"{master.name}: earlier work", CARRIED, LATER)
    for cell in master.having("manual"):
        answer = notebook.answers.get(cell.name) or "(no answer)"
        title = f"{master.name}: {cell.name} (marked by hand, out of {points(cell.points)})"
        yield _entry(title, answer if cell.is_filled_in else "", "visible")


def _entry(name: str, output: str, visibility: str, **fields: Any) -> Entry:
    formats = {"name_format": "text", "output_format": "text"}
    return {"name": name, "output": output, "visibility": visibility, **formats, **fields}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="/autograder, or a folder laid out like it")
    parser.add_argument("--self-test", action="store_true", help="grade the solution instead")
    options = parser.parse_args()
    source = options.root / "source"
    bundle = TypeAdapter(Bundle).validate_json((source / "lab.json").read_bytes())
    try:
        if options.self_test:
            bundle.prove(source)
            print(f"The solution of {bundle.lab.name} passes every test.")
        else:
            run(options.root, bundle)
    except CardlabError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
