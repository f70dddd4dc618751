"""Scores how unlikely it is that anyone meant a piece of code, though Python can read it."""

import ast
import builtins
import keyword
import re
from collections import Counter

from cardkit.code.syntax import last_word, top_level
from cardkit.diagnosis.unreadable import balance

ABSURD = 100  # a fix that costs this much is not offered
_NO_VALUE = {"print", "append", "extend", "sort"}
_NUMBERS = {"len", "int", "float", "abs", "round", "sum"}
_ARGUMENTS = {name: {1} for name in ("len", "str", "int", "float", "abs", "type", "chr", "append")}
_ARGUMENTS |= {"input": {0, 1}, "list": {0, 1}, "isinstance": {2}, "range": {1, 2, 3}}
_ARGUMENTS |= {"round": {1, 2}, "sorted": {1}, "sum": {1, 2}, "join": {1}, "super": {0, 2}}
# The type that these calls and displays give. `range` stands for any that has no use in a sum.
_TYPES: dict[object, type] = {kind.__name__: kind for kind in (str, list, set, tuple, dict)}
_TYPES |= dict.fromkeys(("input", "format", "join", ast.Constant, ast.JoinedStr), str)
_TYPES |= dict.fromkeys(("range", "zip", "map", "enumerate", ast.GeneratorExp), range)
_TYPES |= {"sorted": list, ast.Tuple: tuple}
_EVERYBODYS = {*dir(builtins), *keyword.kwlist, *dir(list), "self", "cls", "math", "random"}
_EVERYBODYS |= {f".{name}" for kind in (list, str, dict, set) for name in dir(kind)}
_ACTIONS = ast.Call | ast.Await | ast.Yield | ast.YieldFrom
_WORK = ast.If | ast.For | ast.While | ast.Raise | ast.AugAssign
_TESTS = ast.Compare | ast.BoolOp
_DISPLAYS = ast.Constant | ast.JoinedStr | ast.Tuple | ast.List | ast.Dict | ast.Set


def words(code: str) -> Counter[str]:
    """How often each name is written. An attribute has its dot; a method's name counts as both."""
    members = re.findall(r"(?m)(?:\bdef |^ +(?=[A-Z_]+ =))(\w+)", code)
    return Counter(re.findall(r"\.?\b[^\W\d]\w*", code) + [f".{name}" for name in members])


def strangers(own: Counter[str], others: Counter[str]) -> set[str]:
    """The names in a statement that appear nowhere else in the cell."""
    return {word for word in own if own[word] + others[word] == 1} - _EVERYBODYS


def of_statement(tree: ast.Module, in_class: bool) -> int:
    odd = 0
    for node in ast.walk(tree):
        odd += ABSURD * _is_absurd(node)
        match node:
            case ast.Constant(str(text)):  # code that a wrong quote has swallowed
                odd += 3 * bool(balance(text) or re.search(r"\w\(|\w\.\w| \+ |[\"]|^\W*[,+]", text))
            case ast.Call(ast.Name("print"), [_, _, *_] as parts):  # commas and + are seldom mixed
                odd += any(isinstance(p, ast.BinOp) and _has_text(p) for p in parts)
            case ast.Return(ast.Tuple([first, *_]) as value) | ast.Assign(
                [ast.Name() | ast.Attribute()], ast.Tuple([first, *_]) as value
            ):
                odd += 1 + (first.col_offset == value.col_offset)  # one more without brackets
            case ast.Attribute(value, name) if name.isupper() or name.startswith("_"):
                is_plain = isinstance(value, ast.Name | ast.Attribute | ast.Subscript)
                odd += 2 * (not is_plain and _called(value) not in ("super", "type"))
            case ast.Subscript(ast.Call(_, [])) | ast.BinOp(ast.Call(ast.Name("input"))):
                odd += 1
            case ast.Subscript(value):
                odd += _called(value) in ("str", "format", "zip", "map", "set")
            case ast.Compare(ast.BoolOp() | ast.Compare()):
                odd += 1
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(_, [_, *_])))) | ast.Raise(
                ast.Call(ast.Attribute())
            ):
                odd += 1
            case ast.Call(ast.Name(name), []):
                odd += name.islower() and name not in _EVERYBODYS
            case ast.FunctionDef(args=ast.arguments(args=arguments)):
                odd += in_class != any(a.arg in ("self", "cls") for a in arguments[:1])
    return odd


def _is_absurd(node: ast.AST) -> bool:
    inner = () if isinstance(node, ast.Expr | ast.Lambda) else ast.iter_child_nodes(node)
    if any(_called(part) in _NO_VALUE or _is_uncalled(part, node) for part in inner):
        return True
    match node:
        case ast.Expr(value):
            is_docstring = isinstance(value, ast.Constant) and isinstance(value.value, str)
            return not (is_docstring or isinstance(value, _ACTIONS)) or _called(value) in _NUMBERS
        case ast.Call(function, arguments, options):
            name = _called(node)
            if name != "print" and any(option.arg == "end" for option in options):
                return name in (*_ARGUMENTS, "format")
            if name == "print" and "{}" in map(ast.unparse, arguments):
                return True
            if name == "replace" and len(arguments) == 1 and not options:
                return True
            if isinstance(function, ast.Attribute) != (name in ("append", "join")):
                return False
            if len(arguments) not in _ARGUMENTS.get(name, {len(arguments)}):
                return True
            if name in _ARGUMENTS.keys() - {"append", "int", "str"}:
                return any(isinstance(a, _TESTS) or name == "len" and _is_sum(a) for a in arguments)
            return not isinstance(function, ast.Name | ast.Attribute | ast.Subscript)
        case ast.Subscript(value, index):
            is_no_list = _called(value) in _NUMBERS or getattr(value, "id", "") in ("str", "int")
            return is_no_list or isinstance(index, ast.Compare | ast.Tuple)
        case ast.Attribute(value, name):
            kind = _TYPES.get(_called(value) or type(value))
            return bool(kind and not hasattr(kind, name)) or _called(value) in _NUMBERS
        case ast.BinOp(left) if _TYPES.get(_called(left)) is range:
            return True
        case ast.BinOp(left, ast.Add(), right) if _has_text(node):
            return any(_is_number(side) for side in (left, right))
        case ast.BinOp(left, operator, right) if not isinstance(operator, ast.Mod | ast.Add):
            return isinstance(left, ast.Tuple) or isinstance(right, ast.Tuple)
        case ast.If(ast.Tuple()) | ast.While(ast.Tuple()) | ast.Raise(ast.BinOp() | ast.Tuple()):
            return True
        case ast.Tuple([*_, ast.Compare(ast.Name("end" | "sep") | ast.Constant())]):
            return True
        case ast.Assign([ast.Name()], ast.Tuple(parts) as value):
            is_bare = bool(parts) and parts[0].col_offset == value.col_offset
            return is_bare and not all(isinstance(part, _DISPLAYS) for part in parts)
        case ast.Assign([ast.Tuple(names)], value):
            if isinstance(value, ast.Tuple):
                return len(names) != len(value.elts)
            taken = any(ast.unparse(name) in _EVERYBODYS for name in names)
            return taken or isinstance(value, ast.BinOp | ast.Constant)
        case ast.For(iter=ast.Tuple([ast.Call() | ast.Name("range"), *_])):
            return True
        case ast.For(iter=ast.Compare() | ast.Name("range")) | ast.UnaryOp(ast.UAdd()):
            return True
        case ast.AnnAssign(annotation=hint, value=value):
            return isinstance(hint, _DISPLAYS | ast.Call) and not value
    return False


def _called(node: ast.AST) -> str:
    return last_word(node.func) if isinstance(node, ast.Call) else ""


def _is_uncalled(node: ast.AST, holder: ast.AST) -> bool:
    """A method of a text, such as `"{}".format`, without its parentheses."""
    is_method = isinstance(node, ast.Attribute) and isinstance(node.value, ast.Constant)
    return is_method and node is not getattr(holder, "func", None)


def _is_sum(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and (_is_number(node.right) or _is_number(node.left))


def _is_number(node: ast.AST) -> bool:
    return isinstance(getattr(node, "value", None), int | float) or _called(node) in _NUMBERS


def _has_text(node: ast.BinOp) -> bool:
    return any(isinstance(getattr(side, "value", None), str) for side in (node.left, node.right))


def of_layout(tree: ast.Module, step: int) -> int:
    """Count uneven indentation, lines that can never run, and methods outside a class."""
    odd = 0
    for node in ast.walk(tree):
        for block in (getattr(node, field, None) for field in ("body", "orelse")):
            if not (isinstance(block, list) and block):
                continue
            if isinstance(node, ast.stmt) and block[0].lineno > node.lineno:
                odd += block[0].col_offset - node.col_offset not in (0, step)
            ends = ast.Return | ast.Raise | ast.Break | ast.Continue
            odd += any(isinstance(line, ends) for line in block[:-1])
            for line in block:
                if isinstance(line, ast.FunctionDef):
                    is_method = any(a.arg in ("self", "cls") for a in line.args.args[:1])
                    odd += is_method and not isinstance(node, ast.ClassDef)
                    odd += ABSURD * (is_method and isinstance(node, _WORK))
                elif isinstance(line, ast.ClassDef):
                    odd += not isinstance(node, ast.Module)
                elif isinstance(node, ast.ClassDef | ast.Module):
                    odd += any(getattr(part, "id", "") == "self" for part in top_level(line))
                    odd += isinstance(node, ast.ClassDef) and isinstance(line, _WORK)
    return odd
