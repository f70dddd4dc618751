"""Why Python cannot read a cell: rules guess at the slip, and the parser tells which is right."""

import ast
import builtins
import itertools
import re
from collections import Counter
from functools import lru_cache

from cardkit.code.frames import cell_key
from cardkit.code.running import compiled_cell
from cardkit.code.syntax import LONGEST_CELL, top_level
from cardkit.diagnosis import indentation, keywords, punctuation
from cardkit.diagnosis.model import Diagnosis, Edit
from cardkit.diagnosis.tree import last_word, parameters
from cardkit.diagnosis.unreadable import Guess, Unreadable, attempt, masked

UNRECOGNISED = "Python cannot read a line"
RULES = (
    punctuation.odd_characters,
    punctuation.docstring_quotes,
    punctuation.quotes,
    punctuation.brackets,
    punctuation.colon,
    keywords.other_languages,
    keywords.misspelt,
    indentation.tabs,
    indentation.block,
    indentation.line,
    punctuation.braces_in_text,
    punctuation.gaps,
)
MOST_EDITS = 3
MOST_CHARACTERS = 500_000  # parsed in all, for the guesses at one cell
# Python reports these before any other error, even one that stands above them.
REPORTED_FIRST = re.compile("unterminated|invalid (non-printable )?character|unmatched|not match")
ONE_ARGUMENT = {"len", "str", "int", "abs", "type", "list", "input", "append"}


@lru_cache(maxsize=64)
def diagnose_syntax(source: str) -> Diagnosis | None:
    """Why Python cannot read this cell, or None if it can."""
    try:
        compiled_cell(source, "<cell>")
        return None
    except SyntaxError as problem:
        error = problem
    except Exception:
        return None
    guesses: list[Guess] = []
    try:
        if len(source) <= LONGEST_CELL and isinstance(plain := attempt(source), SyntaxError):
            error = plain
            guesses = _confirmed(Unreadable(source, error))
    except Exception:  # such as a null byte, or brackets nested too deeply
        pass
    why = f"Python cannot read this line, or the end of the one above it ({error.msg})."
    best = guesses[0] if guesses else Guess(UNRECOGNISED, error.lineno or 1, why, source)
    lines = source.split("\n")[: best.line]
    edits = tuple(dict.fromkeys(Edit.between(source, guess.source) for guess in guesses))
    owners = re.findall(r"(?mi)^(?:class|def) +(\w+)", "\n".join(lines[:-1]))
    within = owners[-1] if owners and lines[-1][:1].isspace() else ""
    code = lines[-1].strip()
    return Diagnosis(best.kind, cell_key(source), len(lines), best.why, code, edits, within)


def _confirmed(cell: Unreadable) -> list[Guess]:
    """The best guesses of the first rule that makes the cell readable, or else gets further."""
    tries = MOST_CHARACTERS // len(cell.source)
    words = Counter(re.findall(r"\w+", masked(cell.source)))
    partly: list[tuple[int, Guess]] = []
    for rule in RULES:
        wholly = []
        for guess in itertools.islice(rule(cell), tries):
            tries -= 1
            result = attempt(guess.source)
            if isinstance(result, ast.Module):
                wholly.append((_oddness(result, guess.line, words), guess))
            elif _got_further(cell, guess, result):
                partly.append((-(result.lineno or 0), guess))
        if wholly:
            return _best(wholly)
    return _best(partly)[:1]


def _best(ranked: list[tuple[int, Guess]]) -> list[Guess]:
    return [guess for _, guess in sorted(ranked, key=lambda pair: pair[0])][:MOST_EDITS]


def _got_further(cell: Unreadable, guess: Guess, error: SyntaxError) -> bool:
    """Whether the error that is left is another slip, and not one that the guess has made."""
    line = error.lineno or 0
    if line < min(cell.begins(cell.at), guess.line):
        return bool(REPORTED_FIRST.search(cell.message)) and "never closed" not in error.msg
    edit = Edit.between(cell.source, guess.source)
    below = max(cell.at, edit.last)
    if isinstance(error, IndentationError):
        return cell.above(min(line, len(cell.code))) > below
    return line > below


def _oddness(tree: ast.Module, line: int, words: Counter[str]) -> int:
    """How unlikely it is that anyone meant this line, which Python can read."""
    odd = 0
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef | ast.Module):
            here = (top_level(part) for part in node.body if part.lineno == line)
            odd += any(last_word(inner) == "self" for part in here for inner in part)
        if getattr(node, "lineno", 0) != line:
            continue
        match node:
            case ast.Name(name):
                odd += not words[name] or (words[name] == 1 and not hasattr(builtins, name))
            case ast.Call(function, arguments) if last_word(function) in ONE_ARGUMENT:
                odd += len(arguments) != 1 or _is_odd_argument(last_word(function), arguments[0])
            case ast.Call(ast.Name("isinstance"), arguments):
                odd += len(arguments) != 2 or isinstance(arguments[1], ast.BoolOp)
            case ast.Call(_, [ast.UnaryOp(ast.UAdd()), *_] | [*_, ast.Compare() | ast.BoolOp()]):
                odd += 1
            case ast.Subscript(_, ast.Compare() | ast.BoolOp() | ast.Tuple()):
                odd += 1
            case ast.FunctionDef() if node.col_offset:
                odd += not {"self", "cls"} & set(parameters(node)) and not node.decorator_list
            case ast.NamedExpr(_, ast.Compare()):
                odd += 1
            case ast.Raise(ast.BinOp()) | ast.Expr(ast.Name() | ast.Attribute() | ast.Tuple()):
                odd += 1
            case ast.Call(ast.Constant() | ast.Tuple() | ast.Call()):
                odd += 1
    return odd


def _is_odd_argument(function: str, argument: ast.expr) -> bool:
    if function in ("len", "str", "int") and isinstance(argument, ast.BinOp | ast.IfExp):
        return True
    return isinstance(argument, ast.Compare | ast.BoolOp)
