"""Model-played students' own answers and mistakes: the line that is named first."""

import re
import tomllib
from pathlib import Path

import pytest

from cardkit.diagnosis import Edit, causes
from courses import edit
from desk import cells_of, desk, release  # noqa: F401

CASES = [
    pytest.param(reader["answers"][mistake["lab"]], mistake, id=f"{path.stem} {mistake['about']}")
    for path in sorted(Path(__file__).with_name("readers").glob("*.toml"))
    for reader in [tomllib.loads(path.read_text(encoding="utf-8"))]
    for mistake in reader["mistake"]
    if not mistake.get("missed")  # a correct line is still named for these
]


@pytest.mark.full(but=1)
@pytest.mark.parametrize(("answers", "mistake"), CASES)
def test_the_first_line_named_is_the_faulty_one(desk, monkeypatch, answers, mistake):  # noqa: F811
    monkeypatch.setattr(causes, "PASSED_OVER", ())

    def fill_in(cells):
        for cell in cells:
            cell["source"] = answers.get(cell["id"], cell["source"])

    for path in sorted(release(mistake["lab"], desk.folder).glob("*.ipynb")):
        edit(path, fill_in)
        if mistake["cell"] in (cells := cells_of(path)):
            break
    desk.run(next(source for source in cells.values() if "import cardkit" in source))
    for name in list(cells)[: list(cells).index(mistake["cell"])]:
        if name in answers or "class FakeHand" in cells[name]:
            desk.run(cells[name], name)
    source = Edit(*mistake["edit"]).apply(answers[mistake["cell"]])
    desk.run(source, mistake["cell"])
    shown = desk.outputs[-1]["text/plain"]
    named = re.search(r"[Ll]ine (\d+)", shown)
    assert int(named[1]) in mistake["faulty"] if named else mistake.get("unnamed")
