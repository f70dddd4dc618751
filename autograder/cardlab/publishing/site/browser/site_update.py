"""Runs in the student's browser, for updates.js. Both sides speak JSON."""

import json

from cardkit.updating import merge
from cardkit.updating.work import updated


def update(mine: str, new: str) -> str:
    """{"content": the student's notebook in the new version, "changes": text for the student}."""
    done = updated(merge.load(mine.encode(errors="replace")), merge.load(new.encode()))
    return json.dumps({"content": done.notebook, "changes": "\n".join(done.lines(100))})
