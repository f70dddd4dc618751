"""`cardlab handout`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from cardlab import terminal
from cardlab.commands.arguments import locked_course, new_app
from cardlab.publishing import handout

app = new_app()


@app.command()
def command(
    output: Annotated[Path, Option("--output", "-o", metavar="ZIP", help="The zip to write.")],
    lab: Annotated[list[str] | None, Option(help="Only this lab; may be repeated.")] = None,
) -> None:
    """Pack the lessons, the released labs and cardkit for students."""
    with locked_course() as course:
        folders = handout.write_handout(course, lab or [], output)
    terminal.say(f"✓ Wrote {output}. No solution or hidden test was found in it.")
    name, inside = (
        json.dumps(path, ensure_ascii=False)
        for path in (output.name, f"{output.name}/{output.stem}/{folders[0]}/cardkit")
    )
    terminal.say(
        "Students who have begun put it beside their notebooks, and run this in a new cell:\n"
        f"    cardkit.update({name})\n"
        "or this, if their handout was made by cardlab 0.1 or 0.2:\n"
        f"    import runpy; runpy.run_path({inside});"
    )
