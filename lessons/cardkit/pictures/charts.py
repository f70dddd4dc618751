"""SVG building blocks, and the charts that several widgets share. Text takes the theme's colour."""

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape, unescape

COLOURS = ("#3584e4", "#e66100", "#26a269", "#c061cb", "#c29200", "#e5484d")
DASHES = ("none", "10 5", "2 5", "14 4 3 4", "6 6", "20 6")
GRID = "#8885"
WIDTH = 880
BOLD = 'font-weight="700"'
SMALL = 'font-size="15"'  # the least that the back row can read

Point = tuple[float, float]


def svg(width: float, height: float, description: str, body: str, shrink: bool = True) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(description)}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" height="{height:.0f}" '
        f'style="max-width:{"100%" if shrink else "none"};height:auto;vertical-align:top" '
        f'font-size="17" font-family="system-ui,sans-serif" fill="currentColor">{body}</svg>'
    )


def size(drawing: str) -> tuple[int, int]:
    """The width and height of what `svg` made."""
    width, height = re.findall(r'viewBox="0 0 (\d+) (\d+)"', drawing)[0]
    return int(width), int(height)


def label(x: float, y: float, words: object, anchor: str = "middle", extra: str = "") -> str:
    """Text whose middle is at height y."""
    place = f'x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}"'
    return f"<text {place} {extra}>{escape(str(words))}</text>"


def rect(x: float, y: float, width: float, height: float, fill: str, extra: str = "") -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{fill}" {extra}/>'


def line(points: Sequence[Point], colour: str = GRID, width: float = 1, dash: str = "none") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return (
        f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
        f'stroke-dasharray="{dash}" stroke-linejoin="round"/>'
    )


def scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    """Map low..high on to start..end; values outside stop at the edge."""
    return lambda value: start + (end - start) * min(1, max(0, (value - low) / (high - low)))


def histogram(
    counts: dict[str, int],
    expected: dict[str, float],
    width: int,
    colours: dict[str, str] | None = None,
    percent: bool = False,
) -> str:
    """A bar for each outcome, and a dashed mark at its expected share."""
    total = sum(counts.values())
    base, step = 236, width / len(counts)
    most = max(*counts.values(), total * max(expected.values(), default=0), 5)
    y = scale(0, max(most, total * 0.34 if percent else 0), base, 30)
    parts, said = [line([(0, base), (width, base)], "#888")], []
    small = f'font-size="{min(17, step / 2.4):.0f}"'
    for place, (name, number) in enumerate(counts.items()):
        x, mark = step * (place + 0.5), y(total * expected.get(name, 0))
        half = min(step * 0.36, 60)
        value = f"{number / (total or 1):.1%}" if percent else f"{number:,}"
        colour = (colours or {}).get(name, COLOURS[0])
        parts.append(rect(x - half, y(number), 2 * half, base - y(number), colour, 'rx="3"'))
        if total and name in expected:
            parts.append(
                line([(x - half - 6, mark), (x + half + 6, mark)], "currentColor", 2.5, "6 4")
            )
        parts.append(label(x, min(y(number), mark) - 14, value, extra=f"{BOLD} {small}"))
        parts.append(label(x, base + 18, name[:12], extra=f"{BOLD} {small}"))
        if percent and name in expected:
            parts.append(label(x, base + 40, f"{expected[name]:.2%}", extra=SMALL))
        said.append(f"{name}: {value}")
    return svg(
        width, base + (54 if percent else 32), "Histogram. " + ", ".join(said), "".join(parts)
    )


def as_images(html: str) -> str:
    """Turn charts into images on white, since an untrusted notebook drops inline SVG."""

    def image(match: re.Match[str]) -> str:
        drawing = match[0].replace('style="', 'style="background:#fff;', 1)
        data = b64encode(drawing.encode()).decode()
        return (
            f'<img alt="{match[1]}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'
        )

    return re.sub(r'<svg [^>]*?aria-label="([^"]*)".*?</svg>', image, html, flags=re.DOTALL)


def as_text(html: str) -> str:
    """The words of a picture, with each image's description in its place."""
    html = re.sub(r'<img alt="([^"]*)"[^>]*>', r"[\1] ", as_images(html))
    words = unescape(re.sub(r"<[^>]*>", "", html.replace("</div>", "\n")))
    return "\n".join(line.strip() for line in words.splitlines() if line.strip())
