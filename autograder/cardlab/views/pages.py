"""Fills in the HTML templates. Every value is escaped unless it is marked safe."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardlab.text import count, points

_TEMPLATES = Environment(
    loader=PackageLoader("cardlab.views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(points=points, counted=count)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
