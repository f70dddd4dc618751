"""Puts the rest of the course that `cardlab init` copies into the wheel; see pyproject.toml."""

import shutil
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it reads the course from the checkout
            return
        # Hatch's own table can move neither single files, nor lessons/ apart from lessons/cardkit/.
        root = Path(self.root)
        single = ["course.toml", "nbgrader_config.py"]
        # `cardlab upgrade` needs these for a course that is a git clone.
        single += ["run.py", "requirements.txt", "pyproject.toml", "hatch_build.py"]
        for path in [*(root / name for name in single), *root.glob("lessons/**/*")]:
            name = path.relative_to(root).as_posix()
            unwanted = name.startswith("lessons/cardkit/") or "/." in name or "__pycache__" in name
            if path.is_file() and not unwanted:
                build_data["force_include"][str(path)] = f"cardlab/template/{name}"
        # For notebooks of version 0.2. Hatch puts a file in one place only, so these are copies.
        self._copies = TemporaryDirectory()
        for name in run_path(f"{root}/lessons/cardkit/aliases.py")["LAB_HELPERS"]:
            copy = shutil.copy(root / name, self._copies.name)
            build_data["force_include"][copy] = f"cardkit/labs/{Path(name).name}"
