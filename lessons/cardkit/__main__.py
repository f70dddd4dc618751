"""Runs `cardkit.update` from a new handout, for students whose own cardkit does not have it.

They run `import runpy; runpy.run_path("new.zip/new/lessons/cardkit");` in a notebook of the lab.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path


def _update() -> None:
    def take_out() -> dict[str, object]:
        names = [name for name in sys.modules if name.partition(".")[0] == "cardkit"]
        return {name: sys.modules.pop(name) for name in names}

    # Hide the kernel's own cardkit, and import this one without running its __init__.py.
    home, older = Path(__file__).parent, take_out()
    spec = ModuleSpec("cardkit", None, is_package=True)
    spec.submodule_search_locations = [str(home)]
    sys.modules["cardkit"] = module_from_spec(spec)
    try:
        update = import_module("cardkit.updating.update").update
    finally:
        take_out()
        sys.modules.update(older)  # type: ignore[arg-type]
    update(next((path for path in home.parents if path.is_file()), home.parents[1]))


if __name__ != "cardkit.__main__":
    _update()
