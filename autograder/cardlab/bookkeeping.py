"""The small files that nbgrader's exchange or `cardlab collect` puts beside a hand-in."""

from contextlib import suppress
from pathlib import Path

BOOKKEEPING = ("timestamp.txt", "submission_secret.txt", "late.txt", "refused.txt")


TIMESTAMP, SECRET, LATE, REFUSED = BOOKKEEPING


def bookkeeping(folder: Path) -> dict[str, bytes]:
    """The small files that say when and how a hand-in came."""
    found = {}
    for name in BOOKKEEPING:
        with suppress(OSError):
            if (folder / name).is_file() and not (
                (folder / name).is_symlink() or folder.is_symlink()
            ):
                with open(folder / name, "rb") as file:
                    found[name] = file.read(1000)
    return found
