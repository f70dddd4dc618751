"""Names a beginner's slip: the line that is wrong, and why. It knows nothing about cards.

Nothing here raises, or calls a method of the student's. docs/slips.md lists the slips.
"""

from cardkit.diagnosis.causes import Broken, broken, diagnose, diagnose_name, diagnose_result
from cardkit.diagnosis.model import Diagnosis, Edit
from cardkit.diagnosis.syntax import diagnose_syntax

__all__ = [
    "Broken",
    "Diagnosis",
    "Edit",
    "broken",
    "diagnose",
    "diagnose_name",
    "diagnose_result",
    "diagnose_syntax",
]
