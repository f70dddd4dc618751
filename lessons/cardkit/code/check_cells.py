"""Tells a cell that holds checks from any other."""

import ast
from functools import lru_cache

from cardkit.code.syntax import statements


@lru_cache(maxsize=1024)
def checks_in(source: str) -> tuple[ast.FunctionDef, ...]:
    """The functions of a cell that are decorated with `cardkit.check`."""
    nodes = (n for top in statements(source) for n in ast.walk(top)) if "check" in source else ()
    return tuple(node for node in nodes if isinstance(node, ast.FunctionDef) and _call(node))


@lru_cache(maxsize=1024)
def only_checks(source: str) -> bool:
    """Whether a cell has checks and defines nothing else, so that no other cell can need it."""
    checks = checks_in(source)
    rest = [node for node in statements(source) if node not in checks]
    return bool(checks) and all("require_first_cell" in ast.unparse(node) for node in rest)


def title_of(check: ast.FunctionDef) -> str:
    """Its title, or "" if that is only known when the cell runs."""
    match _call(check):
        case ast.Call(args=[ast.Constant(str(title)), *_]):
            return title
    return ""


def _call(function: ast.FunctionDef) -> ast.Call | None:
    calls = (node for node in function.decorator_list if isinstance(node, ast.Call))
    return next((call for call in calls if ast.unparse(call.func) == "cardkit.check"), None)
