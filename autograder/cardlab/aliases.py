"""Keeps the import paths of released versions working."""

from collections.abc import Callable
from typing import Any

from cardkit import aliases

# An old module, or one of its names that went elsewhere than the rest.
MOVED = {
    "cardlab.audit": "cardlab.audit.audit",
    "cardlab.audit_view": "cardlab.commands.audit",
    "cardlab.autograded": "cardlab.views.autograded",
    "cardlab.build": "cardlab.publishing.build",
    "cardlab.build.build": "cardlab.commands.build:build",
    "cardlab.build.verify": "cardlab.grading.prove:verify",
    "cardlab.cli.audit": "cardlab.commands.audit:command",
    "cardlab.cli.build": "cardlab.commands.build:command",
    "cardlab.cli.collect": "cardlab.commands.collect:command",
    "cardlab.cli.demo": "cardlab.commands.demo:command",
    "cardlab.cli.export": "cardlab.commands.export:command",
    "cardlab.cli.formgrader": "cardlab.commands.formgrader:command",
    "cardlab.cli.grade": "cardlab.commands.grade:command",
    "cardlab.cli.gradescope": "cardlab.commands.gradescope:command",
    "cardlab.cli.handout": "cardlab.commands.handout:command",
    "cardlab.cli.init": "cardlab.commands.init:command",
    "cardlab.cli.present": "cardlab.commands.present:command",
    "cardlab.cli.report": "cardlab.commands.report:command",
    "cardlab.cli.locked_course": "cardlab.commands.arguments:locked_course",
    "cardlab.demo": "cardlab.commands.demo",
    "cardlab.feedback": "cardlab.views.feedback",
    "cardlab.grade": "cardlab.gradebook.update",
    "cardlab.grade.Summary": "cardlab.views.summary:Summary",
    "cardlab.grade.grade_lab": "cardlab.commands.grade:grade_lab",
    "cardlab.gradebook": "cardlab.gradebook.db",
    "cardlab.gradebook.standing.accepted": "cardlab.retired:accepted",
    "cardlab.gradebook.marks.explained": "cardlab.gradebook.questions:explained",
    "cardlab.grader": "cardlab.grading.engine",
    "cardlab.gradescope": "cardlab.publishing.gradescope",
    "cardlab.handins": "cardlab.authoring.notebooks",
    "cardlab.handout": "cardlab.publishing.handout",
    "cardlab.lateness": "cardlab.gradebook.lateness",
    "cardlab.leaks": "cardlab.authoring.leaks",
    "cardlab.lms.directory.groups_of": "cardlab.lms.groups:groups_of",
    "cardlab.lms.directory.missing": "cardlab.lms.absence:missing",
    "cardlab.lms.groups.is_group": "cardlab.retired:is_group",
    "cardlab.lms.people": "cardlab.people",
    "cardlab.lms.plain.may_have_zero": "cardlab.retired:may_have_zero",
    "cardlab.lms.messages": "cardlab.commands.messages",
    "cardlab.lms.sheets.Cell": "cardlab.lms.sheets:Field",
    "cardlab.marking.questions": "cardlab.gradebook.questions",
    "cardlab.masters": "cardlab.authoring.masters",
    "cardlab.masters.engine": "cardlab.fingerprints:engine",
    "cardlab.masters.lab_files": "cardlab.course:lab_files",
    "cardlab.match": "cardlab.grading.match",
    "cardlab.mend": "cardlab.grading.mend",
    "cardlab.mutants": "cardlab.audit.mutants",
    "cardlab.pages": "cardlab.views.pages",
    "cardlab.plan": "cardlab.grading.plan",
    "cardlab.present": "cardlab.publishing.present",
    "cardlab.program": "cardlab.authoring.program",
    "cardlab.read": "cardlab.grading.read",
    "cardlab.read.bookkeeping": "cardlab.bookkeeping:bookkeeping",
    "cardlab.record": "cardlab.gradebook.save",
    "cardlab.records": "cardlab.model",
    "cardlab.report": "cardlab.views.report",
    "cardlab.report.write_report": "cardlab.publishing.report:write_report",
    "cardlab.run": "cardlab.grading.run",
    "cardlab.run.child": "cardlab.grading.run.child",
    "cardlab.run.job": "cardlab.grading.run.job",
    "cardlab.run.lend": "cardlab.grading.run.lend",
    "cardlab.run.parents": "cardlab.grading.run.parents",
    "cardlab.run.pristine": "cardlab.grading.run.pristine",
    "cardlab.run.process": "cardlab.grading.run.process",
    "cardlab.run.runner": "cardlab.grading.run.runner",
    "cardlab.run.sandbox": "cardlab.grading.run.sandbox",
    "cardlab.run.shell": "cardlab.grading.run.shell",
    "cardlab.run.watch": "cardlab.grading.run.watch",
    "cardlab.samples": "cardlab.audit.samples",
    "cardlab.score": "cardlab.grading.score",
    "cardlab.specimens": "cardlab.audit.specimens",
    "cardlab.standing": "cardlab.gradebook.standing",
    "cardlab.standing.rounded": "cardlab.model:rounded",
    "cardlab.structure": "cardlab.gradebook.assignments",
    "cardlab.summary": "cardlab.views.statistics",
    "cardlab.summary.Mistake": "cardlab.views.statistics:CommonFailure",
}


def old_names(module: str) -> Callable[[str], Any]:
    return aliases.old_names(module, MOVED)


def install() -> None:
    aliases.install(MOVED)
