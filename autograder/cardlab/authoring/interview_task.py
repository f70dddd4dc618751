"""The cell that makes an interview count: one of nbgrader's tasks, marked like any other."""

from typing import Any

TEXT = """## Interview ({points} points)

You will be asked about a short piece of the code that you hand in. Write nothing here.

=== BEGIN MARK SCHEME ===

| Points | For | Students read |
|:--|:--|:--|
{items}

Give half of an item for an answer that was partly right, or that needed help.

=== END MARK SCHEME ==="""


def add_interview(notebook: Any, points: int) -> None:
    from nbformat.v4 import new_markdown_cell

    from cardkit.interview.sheet import QUESTIONS

    items = "\n".join(
        f"| {points / QUESTIONS} | Question {n} of their sheet | You explained question {n}. |"
        for n in range(1, QUESTIONS + 1)
    )
    grading = {"grade_id": "interview", "points": points, "schema_version": 3}
    grading |= {"task": True, "locked": True, "grade": False, "solution": False}
    text = TEXT.format(points=points, items=items)
    metadata = {"nbgrader": grading, "cardlab": {"interview": True}}
    notebook.cells.append(new_markdown_cell(text, id="cardlab-interview", metadata=metadata))
    if notebook.nbformat_minor < 5:  # cells had no ids then
        del notebook.cells[-1]["id"]
