"""The printed pages: a sheet for the student, and the same with its key for whoever asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.interview.sheet import Sheet
from cardlab import files
from cardlab.errors import CardlabError
from cardlab.views.pages import sentence, templates

MARK = ".cardlab-interview"
PAGE_MM, FRAME_MM = 250, 85  # the height of a page, and of its headings, boxes and gaps
_TEMPLATES = templates("cardlab.interview", sentence=sentence)


@dataclass(frozen=True)
class Page:
    student: str
    name: str
    sheet: Sheet

    @property
    def code(self) -> str:
        """Printed on the sheet and on its key. It differs if they were not made together."""
        return files.digest([repr(self.sheet)])[:4].upper()

    @property
    def zoom(self) -> float:
        """Less than 1 if the sheet, with its key or with room to answer, would not fit a page."""
        sheet = self.sheet
        listings = [sheet.numbered, sheet.helpers, *(q.shown for q in sheet.questions)]
        texts = [*sheet.notes, *(t for q in sheet.questions for t in (q.prompt, q.answer + q.why))]
        return round(
            min(1, PAGE_MM / (FRAME_MM + 3.7 * _rows(listings, 100) + 4.6 * _rows(texts, 80))), 2
        )


def _rows(texts: Sequence[str], width: int) -> int:
    return sum(len(line) // width + 1 for text in texts for line in text.splitlines())


def check_folder(folder: Path, lab: str) -> None:
    """It must be new, empty, or one that holds this lab's sheets."""
    mark = folder / MARK
    is_ours = mark.is_file() and mark.read_bytes() == lab.encode()
    if not is_ours and (folder.is_file() or any(folder.glob("[!.]*"))):
        raise CardlabError(f"{folder} is in use; name a new or empty folder for {lab}'s sheets.")


def write_pages(folder: Path, lab: str, pages: Sequence[Page], whole_class: bool) -> None:
    """Each student's two files. Those for the whole class also replace what is out of date."""

    def html(some: Sequence[Page], with_key: bool) -> bytes:
        template = _TEMPLATES.get_template("sheets.html")
        return template.render(lab=lab, pages=some, with_key=with_key).encode(errors="replace")

    made = {f"{page.student}.html": html([page], False) for page in pages}
    made |= {f"keys/{page.student}.html": html([page], True) for page in pages}
    earlier = []
    if whole_class:
        made |= {"print/sheets.html": html(pages, False), "print/keys.html": html(pages, True)}
        earlier = [name for name in files.listing(folder) if _is_ours(folder / name)]
    files.write(folder / MARK, lab)
    files.write(folder / ".gitignore", "*\n")  # they hold students' names and work
    files.write_folder(folder, made, earlier)


def _is_ours(path: Path) -> bool:
    return path.suffix == ".html" and b'content="cardlab interview"' in path.read_bytes()[:200]
