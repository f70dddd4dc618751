from cardkit.questions import Dice, Question, Skill, block, diagram, predict
from cardkit.questions.course._parts import plain_class

skill = Skill("copies", "Count the lists and objects after a copy", lessons=[2])

SHALLOW = "A copy of a list is a new list, but it points at the same items. They are not copied."
NEW_LIST = "`{}` makes a new list. Adding to one list, or taking from it, leaves the other alone."
ONCE = "`{}` runs only once here, so there is one object. The list points at it several times."
EACH_TIME = "`{}` runs again in each turn of the loop. Each turn makes a new object."

_Parts = tuple[str, str, str, dict[str, str]]


def _copied(dice: Dice) -> _Parts:
    kind, field = dice.counter()
    a, b = dice.people(2)
    one, two, three = dice.numbers(3)
    copy = dice.pick(f"list({a})", f"{a}[:]", f"{a}[0:2]")
    who, other = dice.mixed([a, b])
    change = dice.pick(f"{who}[0].{field} = {three}", f"{who}[0] = {kind}({three})")
    code = f"""
        {plain_class(kind, field)}

        {a} = [{kind}({one}), {kind}({two})]
        {b} = {copy}
        {change}
        {dice.pick(a, b)}.pop()
    """
    wrong = {
        SHALLOW: code.replace(copy, f"[{kind}(x.{field}) for x in {a}]"),
        NEW_LIST.format(copy): code.replace(copy, a),
    }
    if change.endswith(")"):
        why = f"There are two lists. `{change}` moves an arrow in `{who}`, and not in `{other}`."
        wrong[f"`{change}` puts a new object in one list. The old object does not change."] = (
            code.replace(change, f"{who}[0].{field} = {three}")
        )
    else:
        why = f"There are two lists, but they share their objects. So `{other}` sees the {three}."
    return code, f"print({a}[0].{field}, {b}[0].{field}, len({a}), len({b}))", why, wrong


def _repeated(dice: Dice, new: str, name: str, count: int) -> tuple[str, str, dict[str, str]]:
    """Lines that fill a list, why they give what they do, and the other way to read them."""
    once, each = f"{name} = [{new}] * {count}", f"{name} = [{new} for _ in range({count})]"
    loop = block(f"{name} = []", f"for _ in range({count}):", f"    {name}.append({new})")
    lines = dice.pick(once, once, each, loop)
    why = (ONCE if lines == once else EACH_TIME).format(new)
    return lines, why, {why: each if lines == once else once}


def _objects(dice: Dice) -> _Parts:
    kind, field = dice.counter()
    start, more = dice.numbers(2)
    count = dice.pick(2, 3)
    lines, why, others = _repeated(dice, f"{kind}({start})", "row", count)
    change = f"row[{dice.randrange(count)}].{field} += {more}"
    code = f"""
        {plain_class(kind, field)}

        {lines}
        {change}
    """
    wrong = {text: code.replace(lines, other) for text, other in others.items()}
    return code, f"print([x.{field} for x in row])", why, wrong


def _grid(dice: Dice) -> _Parts:
    one, two, three = dice.numbers(3)
    name = dice.pick("grid", "board", "table")
    lines, why, others = _repeated(dice, f"[{one}, {two}]", name, 2)
    row = f"{name}[{dice.pick(0, 1)}]"
    change = dice.pick(f"{row}[{dice.pick(0, 1)}] = {three}", f"{row}.append({three})")
    code = block(lines, change)
    return code, f"print({name})", why, {t: code.replace(lines, v) for t, v in others.items()}


@skill.asks("diagram")
def draw_a_copy(dice: Dice) -> Question:
    code, _, why, wrong = _copied(dice)
    return diagram(code, why, wrong)


@skill.asks("diagram")
def draw_repeats(dice: Dice) -> Question:
    code, _, why, wrong = dice.pick(_objects, _grid)(dice)
    return diagram(code, why, wrong)


@skill.asks("predict")
def print_a_copy(dice: Dice) -> Question:
    code, show, why, wrong = _copied(dice)
    return predict(code, why, wrong, then=show)


@skill.asks("predict")
def print_repeats(dice: Dice) -> Question:
    code, show, why, wrong = dice.pick(_objects, _grid)(dice)
    return predict(code, why, wrong, then=show)
