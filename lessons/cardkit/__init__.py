"""What students get: checks, pictures and widgets. It holds no solution and no hidden test."""

import builtins
import gc

from cardkit import aliases, lazy

__version__ = "0.3.0"

_HOMES = {
    "check": "checking.checks",
    "Stopped": "checking.limits",
    "time_limit": "checking.limits",
    "shrink": "checking.shrinking",
    "load_earlier": "notebook.earlier",
    "ready": "notebook.earlier",
    "progress": "notebook.progress",
    "hand_in": "notebook.hand_in",
    "versions": "notebook.versions",
    "update": "updating.update",
    "save_run": "notebook.save_run",
    "save_program": "notebook.save_program",
    "show": "pictures",
    "class_diagram": "pictures.class_boxes",
    "watch": "pictures.player",
    "practice": "study.rounds",
    "skills": "study.rounds",
    "rehearse": "interview.rehearsal",
    "order_lines": "study.exercises",
}
__all__ = list(_HOMES)
__getattr__ = lazy.members(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__


aliases.install(aliases.MOVED)

from cardkit import mode as mode  # noqa: E402 (after the aliases, as it has an old name)

if mode.current.watched and hasattr(builtins, "__IPYTHON__"):
    __getattr__("notebook.workbench").install()
    __getattr__("study.predictions").install()
    __getattr__("updating.open_tabs").install()
    gc.freeze()  # a collection of all that is loaded would take as long as an answer's steps
