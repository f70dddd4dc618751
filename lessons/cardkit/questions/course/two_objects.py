from cardkit.questions import Dice, Question, Skill, block, diagram, predict
from cardkit.questions.course._parts import plain_class

skill = Skill("two_objects", "Follow two objects of one class", lessons=[1])

OWN = (
    "Each object has instance variables of its own. A call changes only the object before the dot."
)
NEW = "Each call of the class makes a new object. The first object is still there, unchanged."
KEEPS = "An object keeps its changes. The next call starts from where the last one ended."


def _mixed_calls(dice: Dice) -> tuple[str, str, dict[str, str]]:
    kind, field = dice.counter()
    a, b = dice.people(2)
    one, two = dice.numbers(2)
    name, change = dice.pick(("double", "*= 2"), ("lose_one", "-= 1"), ("empty", "= 0"))
    calls = [f"add({dice.randint(1, 5)})", f"add({dice.randint(1, 5)})", f"{name}()"]
    steps = list(zip(dice.mixed([a, b, dice.pick(a, b)]), dice.mixed(calls), strict=True))
    lines = block(*(f"{who}.{call}" for who, call in steps))
    code = f"""
        {plain_class(kind, field)}
            def add(self, n):
                self.{field} += n
            def {name}(self):
                self.{field} {change}

        {a} = {kind}({one})
        {b} = {kind}({two})
        {lines}
    """
    on_both = block(*(f"{who}.{call}" for _, call in steps for who in (a, b)))
    only_last = block(*(f"{who}.{call}" for who, call in dict(steps).items()))
    wrong = {
        OWN: code.replace(lines, on_both),
        NEW: code.replace(f"{b} = {kind}", f"{a} = {b} = {kind}"),
        KEEPS: code.replace(lines, only_last),
    }
    return code, f"print({a}.{field}, {b}.{field})", wrong


def _made_later(dice: Dice) -> tuple[str, str, dict[str, str]]:
    kind, field = dice.counter()
    a, b = dice.people(2)
    start, one, two = dice.numbers(3)
    make = f"{b} = {kind}()"
    code = f"""
        class {kind}:
            def __init__(self):
                self.{field} = {start}
            def add(self, n):
                self.{field} += n

        {a} = {kind}()
        {a}.add({one})
        {make}
        {dice.pick(a, b)}.add({two})
    """
    wrong = {
        NEW: code.replace(make, f"{a} = {make}"),
        OWN: code.replace(make, f"{b} = {a}"),
        f"`__init__` runs for each new object. So `{b}` starts with {start}, whatever `{a}` has.": (
            code.replace(make, block(make, f"{b}.{field} = {a}.{field}"))
        ),
    }
    return code, f"print({a}.{field}, {b}.{field})", wrong


@skill.asks("predict")
def mixed_calls(dice: Dice) -> Question:
    code, show, wrong = _mixed_calls(dice)
    return predict(code, OWN, wrong, then=show)


@skill.asks("predict")
def made_later(dice: Dice) -> Question:
    code, show, wrong = _made_later(dice)
    return predict(code, f"{NEW} Each keeps its own count.", wrong, then=show)


@skill.asks("predict")
def one_reads_the_other(dice: Dice) -> Question:
    kind, field = dice.counter()
    a, b = dice.people(2)
    one, two, more = dice.numbers(3)
    source, target = dice.mixed([a, b])
    take, change = f"{target}.{field} = {source}.{field}", f"{dice.pick(a, b)}.{field} += {more}"
    code = f"""
        {plain_class(kind, field)}

        {a} = {kind}({one})
        {b} = {kind}({two})
        {take}
        {change}
        print({a}.{field}, {b}.{field})
    """
    why = f"`{take}` passes on a number, once. After it, the two objects are still separate."
    backwards = code.replace(take, f"{source}.{field} = {target}.{field}")
    return predict(
        code,
        why,
        {
            why: code.replace(take, f"{target} = {source}"),
            "An assignment changes its left side. The right side is only read.": backwards,
        },
    )


@skill.asks("diagram")
def draw_them(dice: Dice) -> Question:
    code, _, wrong = dice.pick(_mixed_calls, _made_later)(dice)
    return diagram(code, "There are two objects, and each keeps its own count.", wrong)
