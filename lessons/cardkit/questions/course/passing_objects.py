from cardkit.questions import Dice, Question, Skill, block, diagram, predict
from cardkit.questions.course._parts import plain_class

skill = Skill("passing_objects", "Say what a function did to the caller's object", lessons=[2, 4])

NO_COPY = "An argument is not copied. The parameter points at the caller's own object."
LOCAL = "Assigning to a parameter moves only the function's own name. The caller's name stays."
AFTER = "After `{} = ...`, the parameter points at a new object. Later changes go to that one."

_Parts = tuple[str, str, str, dict[str, str]]


def _a_list(dice: Dice) -> _Parts:
    _, name = dice.holder()
    one, two, three, four = dice.numbers(4)
    inside = dice.pick("numbers", name)
    change = dice.pick(f"{inside}.append({three})", f"{inside}[0] = {three}")
    move = f"{inside} = " + dice.pick(f"{inside} + [{four}]", f"[{four}]")
    lines = dice.pick([change, move], [move, change], [change, f"{inside}.append({four})"])
    code = f"""
        def change({inside}):
            {block(*lines, f"return {inside}")}

        {name} = [{one}, {two}]
        result = change({name})
    """
    call = f"result = change({name})"
    wrong = {
        NO_COPY: code.replace(call, f"result = change(list({name}))"),
        LOCAL: code.replace(call, f"{name} = {call}"),
    }
    if move not in lines:
        why = f"`{inside}` points at the caller's list. Both lines change that list."
    elif lines[0] == move:
        why = f"The first line moves `{inside}` to a new list. So the caller's list never changes."
    else:
        why = f"The first line changes the caller's list. The second moves `{inside}` to a new one."
    return code, f"print({name}, result)", why, wrong


def _two_objects(dice: Dice) -> _Parts:
    kind, field = dice.counter()
    a, b = dice.people(2)
    one, two, three = dice.numbers(3)
    first, second = dice.mixed(["x", "y"])
    move = f"{first} = " + dice.pick(second, f"{kind}(0)")
    change = f"{dice.pick('x', 'y')}.{field} += {three}"
    body = block(*dice.mixed([move, change]))
    code = f"""
        {plain_class(kind, field)}

        def change(x, y):
            {body}

        {a} = {kind}({one})
        {b} = {kind}({two})
        change({a}, {b})
    """
    call = f"change({a}, {b})"
    wrong = {
        NO_COPY: code.replace(call, f"change({kind}({one}), {kind}({two}))"),
        LOCAL: code.replace(body, block(body, "return x, y")).replace(call, f"{a}, {b} = {call}"),
        AFTER.format(first): code.replace(move, "pass"),
    }
    why = f"`{change}` changes the object that `{change[0]}` points at then. `{move}` moves a name."
    return code, f"print({a}.{field}, {b}.{field})", why, wrong


@skill.asks("predict")
def print_the_list(dice: Dice) -> Question:
    code, show, why, wrong = _a_list(dice)
    return predict(code, why, wrong, then=show)


@skill.asks("predict")
def print_the_objects(dice: Dice) -> Question:
    code, show, why, wrong = _two_objects(dice)
    return predict(code, why, wrong, then=show)


@skill.asks("predict")
def the_object_or_its_number(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, one, two = dice.numbers(3)
    it = kind.lower()
    by_number, by_object = f"grow_number({it}.{field})", f"grow_object({it})"
    kept = dice.pick("", "", f"{it}.{field} = ")
    code = f"""
        {plain_class(kind, field)}

        def grow_number(n):
            n += {one}
            return n

        def grow_object(thing):
            thing.{field} += {two}

        {it} = {kind}({start})
        {block(*dice.mixed([kept + by_number, by_object]))}
        print({it}.{field})
    """
    return predict(
        code,
        "`grow_object` changes the caller's object. `grow_number` changes only its own `n`: its "
        "result counts only if the caller stores it.",
        {
            NO_COPY: code.replace(f"grow_object({it})", f"grow_object({kind}(0))"),
            LOCAL: code.replace(f"grow_number({it}", f"{it}.{field} = grow_number({it}"),
        },
    )


@skill.asks("diagram")
def draw_them(dice: Dice) -> Question:
    code, _, why, wrong = dice.pick(_a_list, _two_objects)(dice)
    return diagram(code, why, wrong)
