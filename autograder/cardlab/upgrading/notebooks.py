"""Merges an instructor's notebook with our new one. Where both changed a thing, theirs stays."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from cardkit.notebook.answers import dig
from cardkit.updating import merge
from cardkit.updating.merge import Json

# Jupyter and nbgrader write these by themselves.
NOISE = {"collapsed", "scrolled", "execution", "trusted", "outputs_hidden", "checksum", "vscode"}
USUAL = {"editable": True, "deletable": True, "slide_type": "", "source_hidden": False}
REMOVED = "(removed)"


class Parts(NamedTuple):
    """What is merged separately in a cell, so that new points do not hold back a new text."""

    text: str = ""
    settings: str = ""
    points: str = ""

    @classmethod
    def of(cls, cell: Json) -> "Parts":
        points = dig(cell, "metadata", "nbgrader", "points")
        shown = f"{points:.10g}" if isinstance(points, (int, float)) else ""
        return cls(merge.text_digest(cell), merge.digest(_settings(cell))[:4], shown)


@dataclass(frozen=True)
class Conflict:
    place: str
    yours: str
    new: str


def summary(notebook: Json) -> str:
    """All that a later merge needs to know of this notebook. "*" stands for its own settings."""
    cells = {cell["id"]: "/".join(Parts.of(cell)) for cell in notebook["cells"]}
    return merge.pack({"*": merge.digest(_own(notebook))} | cells)


def merged(mine: Json, was: str, new: Json, file: str) -> tuple[Json, list[Conflict]]:
    """`was` is the summary of the notebook that both came from."""
    base = {name: Parts(*parts.split("/")[:3]) for name, parts in merge.unpack(was).items()}
    own_settings = base.pop("*", Parts()).text
    conflicts = []

    def settle(name: str, own: Json | None, ours: Json | None) -> list[Json]:
        place, old = f"{file}, cell {name}", base.get(name)
        if own is None:
            assert ours
            if old and old.text != Parts.of(ours).text:
                conflicts.append(Conflict(place, REMOVED, merge.text_of(ours)))
            return [] if old else [ours]
        if ours is None:
            if old and Parts.of(own)[:2] == old[:2]:
                return []
            conflicts.append(Conflict(place, merge.text_of(own), REMOVED))
            return [own]
        take = {}
        for part, a, b, c in zip(
            Parts._fields, old or Parts(), Parts.of(own), Parts.of(ours), strict=True
        ):
            take[part] = a == b != c
            if len({a, b, c}) == 3:
                where = place if part == "text" else f"{place}, its {part}"
                conflicts.append(Conflict(where, _shown(own, part), _shown(ours, part)))
        metadata = (ours if take["settings"] else own)["metadata"]
        points = dig(ours if take["points"] else own, "metadata", "nbgrader", "points")
        if points is not None and dig(metadata, "nbgrader", "points") is not None:
            metadata = metadata | {"nbgrader": metadata["nbgrader"] | {"points": points}}
        return [(ours if take["text"] else own) | {"id": own["id"], "metadata": metadata}]

    texts = {name: parts.text for name, parts in base.items()}
    cells = merge.merged(mine["cells"], texts, new["cells"], settle)
    metadata = mine["metadata"]
    if merge.digest(_own(new)) != own_settings:
        is_untouched = merge.digest(_own(mine)) == own_settings
        metadata = metadata | {"cardlab": _own(new) | ({} if is_untouched else _own(mine))}
    return mine | {"cells": cells, "metadata": metadata}, conflicts


def _own(notebook: Json) -> Json:
    own = dig(notebook, "metadata", "cardlab")
    return own if isinstance(own, dict) else {}


def _settings(cell: Json) -> Json:
    def meant(values: Json) -> Json:
        inner = {k: meant(v) if isinstance(v, dict) else v for k, v in values.items()}
        wanted = {k: v for k, v in inner.items() if k not in NOISE | {"points", "id"}}
        return {k: v for k, v in wanted.items() if v not in ({}, [], USUAL.get(k))}

    return meant(cell["metadata"])


def _shown(cell: Json, part: str) -> str:
    if part == "settings":
        return json.dumps(_settings(cell), indent=1, sort_keys=True, ensure_ascii=False)
    return merge.text_of(cell) if part == "text" else Parts.of(cell).points
