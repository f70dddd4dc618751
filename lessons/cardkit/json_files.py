"""The small files in which cardkit keeps notes. A missing or damaged one raises no error."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any


def read_dict(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def read_lines(path: Path) -> Iterator[Any]:
    return parse_lines(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def parse_lines(data: bytes) -> Iterator[Any]:
    """The value on each line. Lines that cannot be read are skipped."""
    for line in filter(None, data.splitlines()):
        with suppress(ValueError, RecursionError):
            yield json.loads(line)


def append_lines(path: Path, values: Iterable[object]) -> None:
    """Raises OSError. The line break comes first, in case the last line was cut short."""
    with path.open("ab") as file:
        file.write("".join("\n" + json.dumps(value) for value in values).encode())
