"""Late days used in one lab affect the later ones, so commands bring every lab up to date."""

from cardlab.course import Course
from cardlab.gradebook.update import follow_late_days
from cardlab.publishing.report import renew_report
from cardlab.text import points


def carry_through(course: Course) -> list[str]:
    """Renew penalties, feedback and reports. Returns a note on each lab whose penalties moved."""
    notes = []
    for lab, changed in follow_late_days(course).items():
        if changed:
            renew_report(course, lab)
        moved = ", ".join(
            f"{now.student} ({points(before)} to {points(now.penalty)})"
            for now, before in changed
            if abs(now.penalty - before) > 0.004
        )
        if moved:
            notes.append(
                f"Late days were worked out again, and penalties in {lab} moved: {moved}. "
                "If you have returned these grades, export them again."
            )
    return notes
