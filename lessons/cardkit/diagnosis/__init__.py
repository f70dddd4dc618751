"""Finds the line with a beginner's slip, and says why it is wrong. It knows nothing about cards.

A slip is a small error in the Python, such as a missing colon or `self.`. docs/slips.md lists them.
Nothing here raises, or calls a method of the student's.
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
