"""The course's own seed. Students have the generators, so the seed is all that hides the keys."""

import secrets
from contextlib import suppress

from cardlab import files
from cardlab.course import Course
from cardlab.errors import CardlabError

SECRET = ".cardlab-quiz/secret"  # delete it, and the next quiz makes a new one
_BYTES = 16


def course_secret(course: Course) -> str:
    """The secret, which is made on first use."""
    path = course.root / SECRET
    path.parent.mkdir(mode=0o700, exist_ok=True)
    files.write(path.with_name(".gitignore"), "*\n")  # an adopted course's own may not name it
    with suppress(FileExistsError), path.open("x", encoding="utf-8") as new:
        new.write(secrets.token_hex(_BYTES) + "\n")
    secret = path.read_text("utf-8-sig", errors="replace").strip()
    if len(secret) < _BYTES:
        raise CardlabError(
            f"{SECRET} is too short to be a secret; put your copy back, or delete it for a new one."
        )
    return secret
