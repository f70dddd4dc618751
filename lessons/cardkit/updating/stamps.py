"""The stamp in a handed-out notebook's metadata: its version, and a digest of each cell."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from cardkit.notebook.answers import dig
from cardkit.updating import merge
from cardkit.updating.merge import Json

# Versions 0.1 and 0.2 wrote no stamps, so this holds the stamps that they would have written.
RELEASED = files("cardkit.updating") / "released.json"


def stamp(cells: Sequence[Json], own: Json) -> Json:
    """`own`, which is a notebook's `metadata.cardlab`, with the stamp of these cells."""
    own = {key: value for key, value in own.items() if key not in ("cells", "version")}
    own["cells"] = merge.pack(merge.base_of(cells))
    return own | {"version": merge.digest([own, [cell["metadata"] for cell in cells]])}


def stamped(data: bytes) -> bytes:
    notebook = merge.load(data)
    own = stamp(notebook["cells"], notebook["metadata"].get("cardlab", {}))
    return merge.dump(notebook | {"metadata": notebook["metadata"] | {"cardlab": own}})


def version(notebook: Json) -> str:
    return str(dig(notebook, "metadata", "cardlab", "version") or "")


def version_in(file: bytes) -> str:
    try:
        return version(merge.load(file))
    except ValueError:
        return ""


def given(notebook: Json) -> dict[str, str]:
    """The base: the notebook as it was handed out, as far as that is known."""
    own = merge.unpack(dig(notebook, "metadata", "cardlab", "cells"))
    return own or released(merge.base_of(notebook["cells"]))


def released(cells: merge.Base) -> dict[str, str]:
    """The notebook of a released version that these cells came from, or else nothing."""

    def likeness(base: merge.Base) -> tuple[int, int]:
        return len(base.items() & cells.items()), -len(base.keys() ^ cells.keys())

    best = max(_released(), key=likeness)
    return best if likeness(best)[0] * 4 > len(best) else {}


@cache
def _released() -> list[dict[str, str]]:
    return [merge.unpack(line) for line in json.loads(RELEASED.read_bytes()).values()]
