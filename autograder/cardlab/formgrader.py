"""nbgrader's Formgrader, with its buttons changed to run cardlab's commands.

Left alone, Generate Feedback would print hidden tests, Autograde would run student code
without the sandbox, and Generate would release a lab that was never checked.
"""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader import base

from cardlab.subcommand import run_cardlab

Outcome = dict[str, Any]


class CourseAPI(NbGraderAPI):
    """What the buttons call. Any other course on the same server keeps nbgrader's own steps."""

    def generate_assignment(self, lab: str) -> Outcome:
        return self._cardlab("build", "--", lab) or super().generate_assignment(lab)

    def autograde(self, lab: str, student: str) -> Outcome:
        words = ("grade", "--force", f"--student={student}", "--", lab)
        return self._cardlab(*words) or super().autograde(lab, student)

    def generate_feedback(self, lab: str, student: str | None = None) -> Outcome:
        only = [] if student is None else [f"--student={student}"]
        return self._cardlab("grade", *only, "--", lab) or super().generate_feedback(lab, student)

    def _cardlab(self, *words: str) -> Outcome | None:
        """Run the command for Formgrader's dialog; None if this course is not one of ours."""
        if not Path(self.coursedir.root, "course.toml").is_file():
            return None
        done = run_cardlab(self.coursedir.root, *words)
        command = " ".join(word for word in words if word != "--")
        log = f"$ cardlab {command}\n{done.stdout}{done.stderr}"
        return {"success": done.returncode == 0, "log": log}


class _NamesAsText:
    """Formgrader's exporter, whose page would otherwise take a student's name for HTML."""

    def __init__(self, handler: Any) -> None:
        self.exporter = handler.settings["nbgrader_exporter"]

    def from_filename(self, filename: str, resources: dict[str, Any]) -> Any:
        names = ("student", "first_name", "last_name", "notebook_path")
        safe = {key: escape(resources[key]) for key in names if resources.get(key)}
        return self.exporter.from_filename(filename, resources=resources | safe)


def guard() -> None:
    """Change the Formgrader of this process. nbgrader's own commands are not affected."""
    base.NbGraderAPI = CourseAPI
    base.BaseHandler.exporter = property(_NamesAsText)


def serve(root: Path, lab: str | None, options: Sequence[str]) -> None:
    """Open Formgrader's manual grading in a browser, until Ctrl-C. `options` go to Jupyter."""
    from jupyterlab.labapp import LabApp

    guard()  # even if the instructor has replaced nbgrader_config.py
    os.chdir(root)
    page = f"/formgrader/gradebook/{quote(lab or '')}"
    settings = [
        f"--ServerApp.root_dir={root}",
        f"--LabApp.default_url={page}",
        # Without this, a login on one of Formgrader's pages would not count on the others.
        "--IdentityProvider.cookie_options=path=/",
    ]
    LabApp.launch_instance(["-y", *settings, *options])
