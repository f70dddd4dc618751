"""Makes the zips that an LMS would, and looks at what became of them."""

import zipfile
from pathlib import Path


def zipped(files, name="download.zip", day=3):
    """A zip in the working folder, downloaded on this day of March 2026."""
    with zipfile.ZipFile(name, "w") as archive:
        for path, data in files.items():
            dated = zipfile.ZipInfo(path, (2026, 3, day, 0, 0, 0)) if type(path) is str else path
            archive.writestr(dated, data, zipfile.ZIP_DEFLATED)
    return Path(name)


def saved(text, name="sheet.csv"):
    Path(name).write_bytes(text.encode())
    return Path(name)


def moodle(name, number, file="a.ipynb"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def held(step="submitted", pattern="*.ipynb"):
    """What the files in one of the course's folders hold, by path."""
    return {p.relative_to(step).as_posix(): p.read_text() for p in Path(step).rglob(pattern)}
