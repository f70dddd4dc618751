"""`cardlab report`."""

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.commands.late_days import carry_through
from cardlab.commands.messages import tell_notes
from cardlab.publishing.report import write_report
from cardlab.terminal import say

app = new_app()


@app.command()
def command(lab: LabName) -> None:
    """Write reports/LAB.html: one page on how the class did."""
    with locked_course() as course:
        tell_notes(carry_through(course))
        say(f"Open {write_report(course, course.lab(lab))}")
