"""`cardlab site`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cardlab.commands.arguments import locked_course, new_app
from cardlab.publishing.site.build import write_site
from cardlab.terminal import say

app = new_app()


@app.command()
def command(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    lab: Annotated[list[str] | None, Option(help="Only this lab; may be repeated.")] = None,
) -> None:
    """Write the course as a site that runs in a browser."""
    with locked_course() as course:
        write_site(course, lab or [], output)
    say(f"✓ Wrote {output}. No solution or hidden test was found in it.")
    say("To try it, run `python3 -m http.server` in that folder, and open http://localhost:8000/.")
