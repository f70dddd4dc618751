"""Reads course.toml."""

import re
import tomllib
import unicodedata
from datetime import date, datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    ValidationInfo,
)
from pydantic import field_validator as validates

from cardlab.errors import CardlabError
from cardlab.text import decode_saved

Seconds = Annotated[float, Field(gt=0, le=86_400)]
Percent = Annotated[float, Field(ge=0, le=100)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Grading(Table):
    carry_forward: bool = True
    sandbox: bool = True
    slip_percent: Percent = 100


class Limits(Table):
    cell_seconds: Seconds = 2
    notebook_seconds: Seconds = 60
    memory_mb: PositiveInt = 400
    output_kb: PositiveInt = 1000
    file_mb: PositiveInt = 20
    hand_in_file_mb: PositiveInt = 64
    hand_in_total_mb: PositiveInt = 200
    hand_in_entries: PositiveInt = 2000
    hand_in_depth: PositiveInt = 8


class Late(Table):
    grace_minutes: NonNegativeFloat = 0
    percent_per_day: Percent = 0
    max_percent: Percent = 100
    bank_days: NonNegativeInt = 0  # for the term; under a lab, the most that it may take of them


class LabDates(Table):
    due: datetime | date | None = None
    extensions: dict[str, datetime | date] = {}  # student: their own due date
    handed_in: dict[str, datetime] = {}  # student: the time, where the LMS gave none
    limits: Limits = Limits()  # only what is set here counts
    late: Late = Late()
    hidden_files: list[str] = []  # patterns of files that tests need and students do not get
    interview_points: Annotated[int, Field(ge=0, le=10_000)] = 0  # on top of the lab's own


PERSONAL = {"extensions", "handed_in"}  # the keys of a lab that name students, and end with a term


class Settings(Table):
    time_zone: str = "UTC"
    lessons_url: str = ""  # where students open a lesson; {lesson} stands for its name
    grading: Grading = Grading()
    limits: Limits = Limits()
    late: Late = Late()
    labs: dict[str, LabDates] = {}
    name: str = ""  # the course's, on the site, in the handout and on feedback

    @validates("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError('it should name a zone, such as "Europe/Berlin"') from None
        return name

    @validates("lessons_url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        if url and not (url.startswith(("http://", "https://")) and "{lesson}" in url):
            raise ValueError("it should start with https:// and hold {lesson}")
        return url

    @validates("labs")
    @classmethod
    def _within_bank(cls, labs: dict[str, LabDates], info: ValidationInfo) -> dict[str, LabDates]:
        bank = info.data.get("late", Late()).bank_days
        if lab := next((name for name, own in labs.items() if own.late.bank_days and not bank), ""):
            raise CardlabError(
                f"course.toml lets {lab} use late days, but the term has none; "
                "set bank_days under [late] too."
            )
        return labs

    def lab(self, name: str) -> LabDates:
        """What is set under [labs.NAME]."""
        return self.labs.get(name, LabDates())

    def interview_points(self, lab: str) -> int:
        return self.lab(lab).interview_points

    def for_lab(self, lab: str) -> "Settings":
        """These settings, with the lab's own limits and late policy in force."""
        own = self.lab(lab)
        limits = self.limits.model_copy(update=own.limits.model_dump(exclude_unset=True))
        late = self.late.model_copy(update=own.late.model_dump(exclude_unset=True))
        return self.model_copy(update={"limits": limits, "late": late})


def settings_text(path: Path) -> str:
    """The file's text, whichever encoding and line endings it was saved with."""
    return "\n".join(decode_saved(path.read_bytes())[0].splitlines())


def read_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(text := settings_text(path)))
    except tomllib.TOMLDecodeError as error:
        advice = "fix that line"
        # Text that is pasted from a web page or from Word has characters that only look right.
        if odd := re.search('(?m)^[^#"\n]*?([\xa0\u2018\u201c])', text):
            line = text.count("\n", 0, odd.end()) + 1
            advice = f"line {line} has a {unicodedata.name(odd[1]).lower()}, so type it again"
        raise CardlabError(f"{path.name} is not valid TOML: {error}; {advice}.") from None
    except RecursionError:
        raise CardlabError(f"{path.name} nests its brackets too deeply; fix that.") from None
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"] if part not in ("datetime", "date"))
        if first["type"] == "extra_forbidden":
            advice = "check its spelling, and which [table] it is under"
            raise CardlabError(f"{path.name} has an unknown setting, {key}; {advice}.") from None
        reason = first["msg"].removeprefix("Value error, ").replace("Input", "it")
        if first["type"] in ("int_type", "float_type", "bool_type") and type(first["input"]) is str:
            reason += ", without quotes"
        if first["type"].startswith("date"):
            reason = "write a date without quotes, such as 2027-03-02 23:59:00"
        raise CardlabError(f"{path.name} sets {key} to {first['input']!r}; {reason}.") from None
