"""A correction reaches a student who has begun, also past a tab that was left open."""

import json
import shutil

import pytest

from browser import NOTEBOOK
from cardkit.updating import stamps
from courses import edit
from published import plain_server, visit

CARD = "lab1_cards/1_card.ipynb"


def correct(site, sentence):
    """Publish a corrected notebook, as `cardlab site` would."""
    path, listed = site / "jupyter/files" / CARD, site / "jupyter/course/versions.json"
    edit(path, lambda cells: cells[0]["source"].append(f"\n\n{sentence}"))
    path.write_bytes(stamps.stamped(path.read_bytes()))
    versions = json.loads(listed.read_bytes()) | {CARD: stamps.version_in(path.read_bytes())}
    listed.write_text(json.dumps(versions))


@pytest.mark.full
def test_a_correction_arrives_on_opening(browser, published_site, tmp_path):
    site = shutil.copytree(published_site, tmp_path / "site")
    with plain_server(site) as address, visit(browser, address) as student:
        student.enter()
        student.open(CARD, kernel=False)
        student.keys("card", " # my card")
        student.save()
        old = json.loads(student.stored(CARD))
        correct(site, "Aces are <b>high</b>.")

        second = student.second_tab()
        second.page.goto(f"{address}/jupyter/lab/index.html")
        dialog = second.page.locator("#course-update")
        dialog.get_by_text("Aces are <b>high</b>.").wait_for()
        second.screenshot(tmp_path / "dialog.png")
        dialog.get_by_role("button", name="Go on").click()
        assert "# my card" in second.stored(CARD) and "Aces are <b>" in second.stored(CARD)
        copies = second.page.evaluate(
            "jupyterapp.serviceManager.contents.defaultDrive.storage.then(all => all.keys())"
        )
        (copy,) = (p for p in copies if p.startswith("before_update/") and p.endswith(CARD))
        assert json.loads(second.stored(copy))["cells"] == old["cells"]
        student.page.wait_for_function(f"{NOTEBOOK}.model.toString().includes('Aces are <b>')")
        student.keys("card", " # and more")
        student.save()
        assert "# my card # and more" in student.stored(CARD)
        assert stamps.version(json.loads(student.stored(CARD))) != stamps.version(old)
        student.page.close()

        # Whatever stores the old text again, as a zip that is brought back does, is updated too.
        old["cells"][-1]["source"] = "# typed since"
        old["cells"][-1]["id"] = "mine"
        second.page.evaluate(
            "([path, file]) => jupyterapp.serviceManager.contents.save(path, file)",
            [CARD, {"type": "file", "format": "json", "content": old}],
        )
        dialog.get_by_role("button", name="Go on").click()
        assert "# typed since" in second.stored(CARD) and "Aces are <b>" in second.stored(CARD)
