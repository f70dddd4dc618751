"""What a version of cardlab put into a course folder, as digests: the base of the next merge."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

import cardkit
from cardkit.updating import merge
from cardkit.updating.handouts import file_digest
from cardlab import files
from cardlab.course import PACKAGE, TEMPLATE_PARTS, template
from cardlab.errors import CardlabError
from cardlab.upgrading.notebooks import summary

Files = Mapping[str, bytes]
# By file: its digest, and for a notebook a space and its summary.
Base = dict[str, str]
BASE = TypeAdapter(Base)
RECORD = ".course-base.json"
# Versions 0.1 and 0.2 left no record, nor does a git clone, so this has each release's.
RELEASES = Path(__file__).with_name("released.json")
BY_CHANCE = 10  # cells that anybody's labs may share with ours, such as `import cardkit`
# A git clone holds cardlab itself too.
PROGRAM = (
    *("lessons/cardkit", "autograder/cardlab"),
    *("run.py", "requirements.txt", "pyproject.toml", "hatch_build.py"),
)


def read(root: Path, parts: Iterable[str]) -> dict[str, bytes]:
    """The files in these parts of a course folder, without hidden ones."""
    found = {}
    for part in parts:
        if (root / part).is_file():
            found[part] = (root / part).read_bytes()
        found |= {f"{part}/{name}": data for name, data in files.contents(root / part).items()}
    return {name: data for name, data in found.items() if "/." not in name}


def is_in(name: str, parts: Iterable[str]) -> bool:
    return any(f"{name}/".startswith(f"{part}/") for part in parts)


def is_program(name: str) -> bool:
    return is_in(name, PROGRAM)


def installed(with_program: bool = False) -> dict[str, bytes]:
    found = read(template(), [*TEMPLATE_PARTS, *PROGRAM[2:]])
    if not with_program:
        return {name: data for name, data in found.items() if not is_program(name)}
    for part, package in zip(PROGRAM, (Path(cardkit.__file__).parent, PACKAGE), strict=False):
        own = files.contents(package).items()
        found |= {f"{part}/{n}": data for n, data in own if not n.startswith("template/")}
    return found


def entry(name: str, data: bytes) -> str:
    with suppress(ValueError):
        if name.endswith(".ipynb"):
            return f"{file_digest(data)} {summary(merge.load(data))}"
    return file_digest(data)


def base_of(contents: Files) -> Base:
    return {name: entry(name, data) for name, data in contents.items()}


def dump(base: Base) -> bytes:
    return BASE.dump_json(dict(sorted(base.items())), indent=0) + b"\n"


def recorded(root: Path) -> Base | None:
    try:
        return BASE.validate_json((root / RECORD).read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:
        raise CardlabError(
            f"{RECORD} is damaged. Put back a good copy, or delete it: cardlab then works out "
            "which version your files came from."
        ) from None


def worked_out(own: Files, newest: Base) -> Base:
    """The base of a course that has no record: for each file, the version that is most like it."""
    versions = [*TypeAdapter(dict[str, Base]).validate_json(RELEASES.read_bytes()).values(), newest]
    words = {name: set(line.split()) for name, line in base_of(own).items()}
    # Compare across all files, since some may be renamed. Every course has the top-level ones.
    everywhere = set().union(*(words[name] for name in words if "/" in name))

    def shared(version: Base) -> int:
        return len(everywhere & {word for line in version.values() for word in line.split()})

    likeliest = max(versions, key=shared)
    if shared(likeliest) <= BY_CHANCE:
        return newest  # the course has nothing of ours, and so gets nothing
    base = dict(likeliest)
    for name in own:  # `init --lab` may have added some from a later version
        if lines := [version[name] for version in (likeliest, *versions) if name in version]:
            best = max(lines, key=lambda line: -len(words[name] ^ set(line.split())))
            if words[name].intersection(best.split()):
                base[name] = best
    return base


def note_added(root: Path, parts: Sequence[str]) -> None:
    """Record that these parts of the course folder have just come from the installed version."""
    newest = base_of(installed())
    added = {name: line for name, line in newest.items() if is_in(name, parts)}
    others = {name: data for name, data in read(root, TEMPLATE_PARTS).items() if name not in added}
    base = recorded(root) or worked_out(others, newest)
    files.write(root / RECORD, dump(base | added))
