"""Tries the rules in turn: for an error, for a name that is missing, and for a wrong result."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from types import FunctionType
from typing import Any

from cardkit.code import runs
from cardkit.code.syntax import binds, statements
from cardkit.diagnosis import (
    attributes,
    calls,
    headers,
    imports,
    members,
    program,
    quiet,
    tree,
    values,
)
from cardkit.diagnosis.crash import Crash, is_class
from cardkit.diagnosis.model import Diagnosis
from cardkit.diagnosis.names import (
    explain_name,
    is_undefined,
    misnamed,
    undefined_name,
)
from cardkit.diagnosis.spelling import nearest
from cardkit.diagnosis.syntax import diagnose_syntax
from cardkit.diagnosis.tree import Found

RULES = (
    undefined_name,
    imports.failed_import,
    headers.refused_class,
    attributes.property_misused,
    attributes.missing_attribute,
    calls.still_abstract,
    calls.wrong_arguments,
    calls.not_callable,
    calls.square_brackets,
    values.text_as_number,
    values.number_in_text,
    values.loop_over_number,
    calls.swapped_arguments,
)
PASSED_OVER = (Exception,)  # a rule that crashes on unusual code is skipped
SHOWN = {"__str__", "__repr__", "__len__"}  # these matter only to code that asks for them
CALLED_BY = [("len", "__len__")] + [
    (word, name) for word in ("str", "print", "format") for name in ("__str__", "__repr__")
]


@dataclass(frozen=True)
class Broken:
    """Why the last cell that holds a class or function did not define it."""

    source: str
    cause: Diagnosis | None
    error: BaseException | None = None  # None if Python cannot read the cell


def diagnose(error: BaseException) -> Diagnosis | None:
    """The slip behind an error, if it is recognised. The error must have its traceback."""
    return first([_of_error], error)


def diagnose_name(name: str) -> Diagnosis | None:
    """The slip that left a class or function undefined, though the student wrote it."""
    return first([_of_name], name)


def diagnose_result(code: str, names: Mapping[str, Any], crashed: bool) -> Diagnosis | None:
    """A slip that raises no error itself, in the parts of the student's code that `code` may use.

    If it only gave a wrong result, it has no edits, so the grader gives no points back for it.
    """
    return first([_of_result], code, names, crashed)


def broken(name: str) -> Broken | None:
    """What went wrong in the last cell that holds this class or function, if anything did."""
    source = next((s for s in reversed(runs.sources()) if runs.means_to_define(s, name)), "")
    if cause := diagnose_syntax(source):
        return Broken(source, cause)
    last_line = getattr(runs.definition(source, name), "end_lineno", 0)
    errors = [error for line, error in runs.crashes(source) if line <= last_line]
    if not errors:
        return None
    causes = (first([_of_crash], error) for error in errors)
    return Broken(source, next(filter(None, causes), None), errors[0])


def first(rules: Iterable[Callable[..., Found]], *evidence: Any) -> Diagnosis | None:
    for rule in rules:
        try:
            if found := next(rule(*evidence), None):
                return found
        except PASSED_OVER:
            continue
    return None


def _of_error(error: BaseException) -> Found:
    if isinstance(error, NameError) and error.name:
        yield from _of_name(error.name, misspelt=not Crash(error).at.own)
        if broken(error.name):  # the name is right, and its cell failed for an unknown reason
            return
    yield from _of_crash(error)
    # The student's own `except` may have turned a slip into another error.
    if isinstance(error.__context__, NameError | AttributeError):
        yield from _of_crash(error.__context__)


def _of_crash(error: BaseException) -> Found:
    if found := first(RULES, Crash(error)):
        yield found


def _of_name(name: str, misspelt: bool = True) -> Found:
    if failed := broken(name):
        if failed.cause:
            yield failed.cause
        return
    # The import or the assignment that would have set the name may be what failed.
    for source in reversed(runs.sources()):
        for line, error in runs.crashes(source):
            bound = binds(*(node for node in statements(source) if node.lineno == line))
            misspelt_import = isinstance(error, ImportError) and nearest(name, bound)
            if name in bound or name == getattr(error, "name", "") or misspelt_import:
                yield from _of_crash(error)
    written = program.current().setters
    for other in nearest(name, written) if misspelt else ():
        if _is_same_sort(name, written[other], other):
            yield misnamed(written[other], name)
    if misspelt and name[0].isupper():  # perhaps in a cell that has another slip as well
        for other in nearest(name, re.findall(r"(?mi)^class +(\w+)", "\n".join(runs.sources()))):
            if (failed := broken(other)) and failed.cause:
                yield failed.cause


def _is_same_sort(name: str, setter: ast.AST, written: str) -> bool:
    """Whether both are classes, functions or constants. `card = ...` is not a misspelt `Card`."""
    if isinstance(setter, ast.ClassDef):
        return name[0].isupper()
    if isinstance(setter, ast.FunctionDef):
        return name[0].islower()
    return name.isupper() and (written.isupper() or "_" in written)


def _of_result(code: str, names: Mapping[str, Any], crashed: bool) -> Found:
    whole, key = program.current(), (code, crashed)
    if key not in whole.diagnosed:  # many checks run the same line
        whole.diagnosed[key] = list(islice(_in_program(whole, code, names, crashed), 1))
    yield from whole.diagnosed[key]


def _in_program(
    whole: program.Program, code: str, names: Mapping[str, Any], crashed: bool
) -> Found:
    words = _with_helpers(re.findall(r"\w+", code), names)
    reached = whole.reached(words)
    functions = [node for node in reached if not isinstance(node, ast.ClassDef)]
    words |= {name.id for node in functions for name in tree.every(node, ast.Name)}
    for owner in (node for node in reached if isinstance(node, ast.ClassDef)):
        written = {function.name for function in tree.every(tree.root(owner), ast.FunctionDef)}
        implied = [name for word, name in CALLED_BY if word in words]
        implied += sorted({f"__{name.strip('_')}__" for name in written} & members.SPECIAL - SHOWN)
        for name in ["__init__", *implied, *sorted(words & written)]:
            yield from members.absent(whole, owner.name, name)
        for found in [
            *headers.of_class(owner),
            *members.absent(whole, owner.name, "__post_init__"),
        ]:
            yield found if crashed else replace(found, edits=())
        for function in program.methods(owner):
            if function in functions:
                yield from members.hidden_method(whole, owner, function.name)
    lent = _lent_methods(whole, names)
    for node in functions:
        yield from quiet.uncalled(whole, node, lent)
        for use in _swallowed(node):
            if is_undefined(use, names):
                yield from explain_name(use, whole, names)
        if quiet_slip := _first_wrong_result(whole, node):
            yield quiet_slip if crashed else replace(quiet_slip, edits=())


def _with_helpers(words: list[str], names: Mapping[str, Any]) -> set[str]:
    """These words, and the classes that a given function among them looks up by their names."""
    found = set(words)
    helpers = [value for value in map(names.get, words) if type(value) is FunctionType]
    for helper in helpers:
        texts = (part for part in helper.__code__.co_consts if type(part) is str)
        found |= {text for text in texts if is_class(names.get(text))}
        for called in map(helper.__globals__.get, helper.__code__.co_names):
            if type(called) is FunctionType and called.__module__ == helper.__module__:
                helpers += [] if called in helpers else [called]
    return found


def _lent_methods(whole: program.Program, names: Mapping[str, Any]) -> frozenset[str]:
    """The methods without arguments, in those of the notebook's classes that are the course's."""
    kinds = [v for name, v in names.items() if is_class(v) and name not in whole.definitions]
    own = [kind for kind in kinds if kind.__module__ == names.get("__name__")]
    found = [pair for kind in own for pair in vars(kind).items() if pair[0][0] != "_"]
    plain = {n for n, v in found if type(v) is FunctionType and v.__code__.co_argcount == 1}
    return frozenset(plain - {name for name, value in found if type(value) is not FunctionType})


@lru_cache(maxsize=256)  # one mistake fails many checks
def _first_wrong_result(whole: program.Program, node: ast.AST) -> Diagnosis | None:
    return next(_wrong_result(whole, node), None)


def _wrong_result(whole: program.Program, node: ast.AST) -> Found:
    yield from quiet.comparison(node)
    yield from quiet.glued_texts(node)
    yield from quiet.text_compared_with_number(node)
    if isinstance(node, ast.FunctionDef) and isinstance(tree.parent(node), ast.ClassDef):
        yield from members.self_too_late(node)
        yield from quiet.unmade_list(whole, node)
        yield from members.lost_values(whole, node)
        yield from quiet.stored_astray(whole, node)


def _swallowed(function: ast.AST) -> list[ast.Name]:
    """The names within a `try` whose `except` would hide a NameError."""
    return [
        name
        for block in tree.every(function, ast.Try)
        if any(not h.type or "Exception" in tree.last_word(h.type) for h in block.handlers)
        for statement in block.body
        for name in tree.every(statement, ast.Name)
    ]
