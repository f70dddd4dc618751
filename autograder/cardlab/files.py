"""Writing files so that a crash leaves the old version or the new, never half of one."""

import hashlib
import io
import os
import zipfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatch
from pathlib import Path

from cardlab.errors import CardlabError

CLUTTER = ("__pycache__", ".ipynb_checkpoints", ".DS_Store", "output.txt", "*_hand_in.zip")


def write(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, unless it holds this already."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_folder(
    folder: Path, files: Mapping[str, bytes], ours: Iterable[str] | None = None
) -> None:
    """Write these files, and remove any other that `ours` names: by default, all others."""
    for name, data in files.items():
        write(folder / name, data)
    for name in set(listing(folder) if ours is None else ours) - files.keys():
        (folder / name).unlink(missing_ok=True)


def contents(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in listing(folder)}


def listing(folder: Path) -> list[str]:
    """The files in one of the instructor's folders, by relative path, without clutter."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        name.as_posix()
        for name in names
        if not any(fnmatch(part, pattern) for part in name.parts for pattern in CLUTTER)
    ]


def dated_name() -> str:
    """A name for a new backup. Sorting such names puts them in the order of time."""
    return f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"


def check_zip_name(target: Path, example: str) -> None:
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise CardlabError(f"{target} is not a name for a zip file; try -o {example}.")


def zipped(files: Mapping[str, bytes], programs: Collection[str] = ()) -> bytes:
    """A zip without dates. All may read its files, and run those named in `programs`."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zip_entry(name, name in programs), data)
    return packed.getvalue()


def zip_entry(name: str, is_program: bool = False) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.create_system = 3  # Unix, whose permissions follow
    entry.external_attr = (0o100755 if is_program else 0o100644) << 16
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="replace") if isinstance(part, str) else part
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()
