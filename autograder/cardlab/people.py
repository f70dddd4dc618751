"""A person as a download or a sheet describes them."""

import html
import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    """Each key reads "scope:value" and belongs to one person; the LMS's own id comes first.

    The scope of an id that holds for one assignment only includes the lab: "moodle:lab1:7301".
    """

    keys: tuple[str, ...]
    wanted_id: str  # their folder in submitted/, if they are new
    name: str = ""
    last_name: str = ""  # the end of `name`, where it is known
    email: str = ""


def account(login: str) -> str:
    """The key for a user name, an email address or a student number."""
    return f"account:{login.casefold()}"


def scope(key: str) -> str:
    return key.rpartition(":")[0]


def value(key: str) -> str:
    return key.rpartition(":")[2]


def folded(name: str) -> str:
    """A name without its word order, case, accents and punctuation, which an LMS may change."""
    plain = unicodedata.normalize("NFKD", unescaped(name)).casefold()
    words = ("".join(filter(str.isalnum, word)) for word in re.split(r"[\s,_]+", plain))
    return " ".join(sorted(filter(None, words)))


def unescaped(name: str) -> str:
    """Moodle escapes "Q&A" as for a web page, and a file's name then loses the &: "Qamp;A"."""
    return re.sub(r"&?(amp|lt|gt|quot|#0?39);", lambda m: html.unescape(f"&{m[1]};"), name)


def slug(*parts: str) -> str:
    return "_".join(re.findall(r"\w+", " ".join(parts).lower()))


def file_name(text: str) -> str:
    """The text as a name that every file system takes, and that is not hidden."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]', "_", text).strip(" .") or "_"
    while len(name.encode()) > 200:
        name = name[: len(name) // 2] + name[len(name) // 2 + 1 :]
    return f"_{name}" if re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name) else name
