"""What stays only so that programs written against a release keep working.

Nothing of ours uses it, and only the table in aliases.py leads here.
"""

import sqlite3

from cardlab.gradebook.acceptances import accepted_holds
from cardlab.model import Lab, Result


def accepted(db: sqlite3.Connection, lab: Lab, result: Result) -> set[str]:
    return {hold.text for hold in accepted_holds(db, lab.name, result)}
