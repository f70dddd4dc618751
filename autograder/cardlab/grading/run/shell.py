"""An IPython shell without a kernel, whose output is kept as plain data."""

import errno
import io
import os
import re
import shutil
import sys
from base64 import b64encode
from collections.abc import Callable
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from traitlets.config import Config

KEPT_CHARACTERS = 20_000
KEPT_IMAGES = 10


class Output(io.TextIOBase):
    """Stands for stdout and stderr while one cell runs."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.start(0, lambda: None)

    def start(self, limit: int, on_limit: Callable[[], None]) -> None:
        self.text = ""
        self.images: list[str] = []
        self.swallowed: BaseException | None = None  # shown by a widget rather than raised
        self.refused = False  # it tried to start a program
        self._room, self._on_limit = limit, on_limit

    def write(self, text: str) -> int:
        self.text += text[: KEPT_CHARACTERS - len(self.text)]
        self._room -= len(text)
        if self._room < 0:
            self._on_limit()
        return len(text)

    def close(self) -> None:
        """Stay open for the next cell."""

    def reconfigure(self, **options: object) -> None:
        """Accepted as on a real stream; there is nothing to set."""


output = Output()


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if isinstance(data.get("image/png"), (str, bytes)) and len(output.images) < KEPT_IMAGES:
            image = data["image/png"]
            output.images.append(image if isinstance(image, str) else b64encode(image).decode())
        else:
            output.write(f"{data.get('text/plain', '')}\n")

    def clear_output(self, wait: bool = False) -> None:
        """Keep it all."""


class Shell(InteractiveShell):
    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop; `%matplotlib inline` needs none."""

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        output.swallowed = (exc_tuple or sys.exc_info())[1]

    def finish_cell(self, source: str, value: object, show: bool) -> object:
        """Do with a cell's last value what IPython does. Returns it, unless a `;` silences it."""
        if (
            value is not None
            and ";" in source
            and DisplayHook.semicolon_at_end_of_expression(source)
        ):
            value = None
        if value is not None:
            self.execution_count += 1
            self.displayhook.update_user_ns(value)  # sets `_`
            if show:
                display(value)
        self.events.trigger("post_execute")  # which shows matplotlib's figures
        return value

    def run_capturing(self, source: str) -> None:
        """Run a cell that starts with `%%capture name`."""
        line, _, body = source.lstrip().partition("\n")
        self.run_cell_magic("capture", line.removeprefix("%%capture"), body)
        if output.swallowed:
            raise output.swallowed

    def confine(self) -> None:
        """Make the sandbox's refusals plain, and spare what needs no refusing."""

        def refuse(*_: object, **__: object) -> NoReturn:
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

        def fail_quietly(command: object) -> int:
            output.refused = True
            return -1

        self.system = self.getoutput = refuse  # type: ignore[method-assign]
        os.system = fail_quietly
        # A file's mode and times cannot be set here, and a copy is as good without them.
        shutil.copymode = shutil.copystat = lambda *_, **__: None


def captures(source: str) -> bool:
    return "%%capture" in source and bool(re.match(r"\s*%%capture( +--\S+)* +\w", source))


def start_shell(home: str) -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    return Shell.instance(config=config, ipython_dir=home, display_pub_class=Publisher)
