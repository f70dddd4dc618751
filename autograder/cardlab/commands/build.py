"""`cardlab build`."""

from typing import Annotated

from typer import Option

from cardlab import terminal
from cardlab.authoring import lesson_links
from cardlab.commands.arguments import AnyLab, locked_course, new_app
from cardlab.course import Course
from cardlab.publishing.build import build_labs, check_built, check_sound, compiled_labs
from cardlab.text import count, points

app = new_app()


@app.command()
def command(
    lab: AnyLab = None,
    check: Annotated[bool, Option("--check", help="Write nothing; fail if out of date.")] = False,
    strict: Annotated[bool, Option("--strict", help="Refuse a lab that has warnings.")] = False,
) -> None:
    """Generate release/ and solutions/ from source/."""
    with locked_course() as course:
        build(course, lab, check, strict)


def build(
    course: Course, name: str | None = None, check: bool = False, strict: bool = False
) -> None:
    labs = compiled_labs(course, name, prove=strict or not check)
    if check:
        check_built(course, labs)
        if strict:
            check_sound(course, labs, strict=True)
        terminal.say("release/ and solutions/ are up to date.")
        return
    warnings = build_labs(course, labs, strict)
    warnings += [] if name else lesson_links.in_lessons(course.root)
    for lab in labs:
        tests = count(sum(c.points > 0 for m in lab.masters for c in m.having("test")), "test")
        terminal.say(f"✓ {lab.name}: {tests}, {points(lab.points)} points")
    for warning in warnings:
        terminal.say(f"Warning: {warning}", "yellow")
    if not warnings:
        terminal.say("The solution passes every test, and the untouched release none.")
