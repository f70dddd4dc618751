"""An IPython shell without a kernel, whose output is kept as plain data."""

import io
import sys
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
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


def start_shell(home: str) -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    return Shell.instance(config=config, ipython_dir=home, display_pub_class=Publisher)
