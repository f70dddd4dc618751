"""Works out what is to change in a course folder. Nothing here writes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from cardkit.updating import merge
from cardkit.updating.handouts import file_digest
from cardlab.errors import CardlabError
from cardlab.upgrading import notebooks
from cardlab.upgrading.notebooks import REMOVED, Conflict
from cardlab.upgrading.shipped import Base, Files

LAB_HOMES = ("source", "autograder/specimens")


@dataclass
class Plan:
    own: Files  # the course as it is
    files: dict[str, bytes | None] = field(default_factory=dict)  # None removes one
    conflicts: list[Conflict] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # deleted by the instructor


def plan(own: Files, base: Base, new: Files) -> Plan:
    """Carry over to `own` what has changed from `base` to `new`."""
    made, places = Plan(own), _places(own, base, new)
    gone = _deleted_labs(own, base, places)
    for name in sorted(base.keys() | new.keys()):
        was, _, cells = base.get(name, "").partition(" ")
        ours, place = new.get(name), places.get(name, name)
        mine = own.get(place)
        now, wanted = ("" if data is None else file_digest(data) for data in (mine, ours))
        if wanted in (was, now):
            continue
        if mine is None and (was or _lab(name) in gone):
            made.left_out.append(f"source/{_lab(name)}/" if _lab(name) in gone else name)
        elif now == was:
            made.files[place] = ours
        elif mine is not None and cells:
            _merge(made, place, mine, cells, ours)
        else:
            made.conflicts.append(Conflict(place, _plain(place, mine), _plain(place, ours)))
    return made


def _merge(made: Plan, name: str, mine: bytes, was: str, ours: bytes | None) -> None:
    notebook = _load(name, mine)
    if ours is None:
        if notebooks.summary(notebook) == was:
            made.files[name] = None
        else:
            made.conflicts.append(Conflict(name, _plain(name, mine), REMOVED))
        return
    merged, conflicts = notebooks.merged(notebook, was, _load(name, ours), name)
    made.conflicts += conflicts
    if merged != notebook:
        made.files[name] = merge.dump(merged)


def _load(name: str, data: bytes) -> merge.Json:
    try:
        return merge.load(data)
    except ValueError:
        raise CardlabError(
            f"Nothing was changed, since {name} cannot be read as a notebook. Put back a good "
            "copy; if a git merge is under way, end it with `git merge --abort`."
        ) from None


def _plain(name: str, data: bytes | None) -> str:
    if data is None:
        return REMOVED
    if name.endswith(".ipynb"):
        return "\n\n".join(map(merge.text_of, _load(name, data)["cells"]))
    return f"({len(data)} bytes, not text)" if b"\0" in data else data.decode(errors="replace")


def _lab(name: str) -> str:
    """The lab that a file belongs to, if any."""
    rests = (name.removeprefix(f"{home}/") for home in LAB_HOMES if name.startswith(f"{home}/"))
    return next((rest.partition("/")[0] for rest in rests if "/" in rest), "")


def _deleted_labs(own: Files, base: Base, places: dict[str, str]) -> set[str]:
    """The labs that the instructor has deleted. Nothing new is added to them."""
    masters = [name for name in base if name.startswith("source/") and name.endswith(".ipynb")]
    kept = {_lab(name) for name in masters if places.get(name, name) in own}
    return {_lab(name) for name in masters} - kept


def _places(own: Files, base: Base, new: Files) -> dict[str, str]:
    """Where our files lie now, if the instructor has renamed a notebook or a lab."""
    places = dict(_renamed(own, base, new))
    labs = {_lab(old): _lab(now) for old, now in places.items() if _lab(old) and _lab(now)}
    for name in (base.keys() | new.keys()) - places.keys() - own.keys():
        lab = _lab(name)
        folder = name.partition(f"/{lab}/")[0] + f"/{lab}/"
        if lab in labs and not any(other.startswith(folder) for other in own):
            places[name] = name.replace(f"/{lab}/", f"/{labs[lab]}/", 1)
    return places


def _renamed(own: Files, base: Base, new: Files) -> Iterator[tuple[str, str]]:
    others = {}
    for name in sorted(own.keys() - base.keys() - new.keys()):
        if name.endswith(".ipynb"):
            try:
                others[name] = [cell["id"] for cell in merge.load(own[name])["cells"]]
            except ValueError:
                continue
    for name in sorted(base.keys() - own.keys()):
        top = PurePosixPath(name).parts[0]
        near = {n: ids for n, ids in others.items() if n.startswith(f"{top}/")}
        if found := merge.likeliest(merge.unpack(base[name].partition(" ")[2]), near):
            del others[found]
            yield name, found
