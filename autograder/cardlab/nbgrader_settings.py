"""Loads a course's nbgrader settings, from every place where nbgrader looks."""

import logging
import re
import sys
from contextlib import chdir
from pathlib import Path
from traceback import walk_tb
from typing import Any

from cardlab.errors import CardlabError

# Sections that belong to one of nbgrader's commands, or that it translates from older names.
_COMMANDS = re.compile(r"NbGrader.*|BasicConfig|.*App(lication)?")


def by_nbgrader(root: Path) -> Any:
    """The settings that `nbgrader generate_assignment` would work with in this folder."""
    from nbgrader.apps import GenerateAssignmentApp
    from nbgrader.coursedir import CourseDirectory

    app = _loaded(GenerateAssignmentApp, root)
    for section in app.section_names():  # as in `c.GenerateAssignmentApp.CourseDirectory.ignore`
        app.config.CourseDirectory.merge(app.config[section][CourseDirectory.__name__])
    return app.config


def quickly(root: Path) -> Any:
    """The same settings. Where they are simple, this avoids nbgrader's slow import."""
    from jupyter_core.application import JupyterApp

    config = _loaded(JupyterApp, root).config
    if any(map(_COMMANDS.fullmatch, config)) or "course_id" in config.Exchange:
        return by_nbgrader(root)
    return config


def _loaded(kind: Any, root: Path) -> Any:
    from traitlets.config import Application

    log = logging.getLogger("cardlab.nbgrader")
    log.handlers, log.propagate = [logging.NullHandler()], False
    app = kind(log=log, config_file_name="nbgrader_config", raise_config_file_errors=True)
    sys.path.append(str(root))  # a setting may name a plugin that lies in the course
    try:
        with chdir(root):
            app.load_config_file()
            Application.load_config_file(app, app.config_file_name, str(root))
    except Exception as error:
        raise CardlabError(f"{_culprit(error, root)} does not run ({error}); fix it.") from None
    finally:
        sys.path.remove(str(root))
    app.config.CourseDirectory.root = str(root)
    return app


def _culprit(error: Exception, root: Path) -> str:
    """The file that was being loaded."""
    name = "nbgrader's configuration"
    for frame, _ in walk_tb(error.__traceback__):
        name = getattr(frame.f_locals.get("loader"), "full_filename", name)
    return name.removeprefix(f"{root}/")
