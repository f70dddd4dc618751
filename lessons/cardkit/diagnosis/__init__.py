"""Names a beginner's slip: the line that is wrong, and why. It knows nothing about cards."""

from collections.abc import Mapping
from typing import Any

from cardkit.code.frames import cell_key
from cardkit.code.syntax import parse
from cardkit.diagnosis.model import Diagnosis, Edit

__all__ = ["Diagnosis", "Edit", "diagnose", "diagnose_syntax"]


def diagnose_syntax(source: str) -> Diagnosis | None:
    """Why Python cannot read this cell, or None if it can."""
    try:
        parse(source)
    except SyntaxError as error:
        why, code = f"Python cannot read this: {error.msg}.", (error.text or "").strip()
        return Diagnosis(
            "Python cannot read a line", cell_key(source), error.lineno or 1, why, code
        )
    return None


def diagnose(error: BaseException, names: Mapping[str, Any]) -> Diagnosis | None:
    """The slip behind an error, if it is recognised. `names` are the notebook's."""
    return None
