from cardkit.questions import Dice, Question, Skill, block, diagram, predict

skill = Skill("aliases", "Follow two names for one object", lessons=[2])

NO_COPY = "`=` never copies. After `{1} = {0}`, both names point at the same object."
MOVES_ONE = "Assigning to a name moves only that name's arrow. The other name stays where it was."
IS_A_COPY = "`{}` makes a new list. A change to one list does not reach the other."


def _two_lists(dice: Dice) -> tuple[str, str, str, dict[str, str]]:
    a, b = dice.people(2)
    one, two, three, four = dice.numbers(4)
    source = dice.pick(a, a, f"list({a})", f"{a}[:]")
    changed, moved = dice.pick(a, b), dice.pick(a, b)
    change = dice.pick(f"{changed}.append({three})", f"{changed}[1] = {three}")
    new = dice.pick(f"[{four}, {one}]", f"{moved} + [{four}]")
    link, move = f"{b} = {source}", f"{moved} = {new}"
    last = f"{dice.pick(a, b)}.pop(0)"
    code = block(f"{a} = [{one}, {two}]", link, change, *dice.mixed([move, last]))
    shared = code.replace(link, f"{b} = {a}")
    wrong = {}
    if source == a:
        why = f"`{link}` gives one list two names. Later, `{move}` gives `{moved}` a new list."
        wrong[MOVES_ONE] = code.replace(move, f"{a} = {b} = {new}")
        wrong[NO_COPY.format(a, b)] = code.replace(link, f"{b} = list({a})")
    else:
        why = f"`{source}` is a copy. So `{a}` and `{b}` never share a list."
        wrong[IS_A_COPY.format(source)] = shared
    return code, f"print({a}, {b})", why, wrong


def _three_names(dice: Dice) -> tuple[str, str, str, dict[str, str]]:
    kind, field = dice.counter()
    a, b, c = dice.people(3)
    one, two, three = dice.numbers(3)
    link = f"{c} = {a}"
    moved, stays = dice.mixed([a, c])
    move = f"{moved} = {b}"
    changed = dice.pick(a, b, c)
    code = f"""
        class {kind}:
            def __init__(self, {field}):
                self.{field} = {field}

        {a} = {kind}({one})
        {b} = {kind}({two})
        {link}
        {block(*dice.mixed([move, f"{changed}.{field} = {three}"]))}
    """
    copied = code.replace(link, f"{c} = {kind}({a}.{field})")
    wrong = {
        "`=` never copies an object. It makes one more arrow to the same object.": (
            copied.replace(move, f"{moved} = {kind}({b}.{field})")
        ),
        MOVES_ONE: code.replace(move, f"{a} = {c} = {b}"),
        f"`{move}` moves an arrow. It writes nothing into the object that `{moved}` had before.": (
            code.replace(move, f"{moved}.{field} = {b}.{field}")
        ),
    }
    why = f"`{move}` moves only `{moved}`. `{stays}` still points at the first {kind}."
    return code, f"print({a}.{field}, {b}.{field}, {c}.{field})", why, wrong


@skill.asks("diagram")
def draw_lists(dice: Dice) -> Question:
    code, _, why, wrong = _two_lists(dice)
    return diagram(code, why, wrong)


@skill.asks("diagram")
def draw_objects(dice: Dice) -> Question:
    code, _, why, wrong = _three_names(dice)
    return diagram(code, why, wrong)


@skill.asks("predict")
def print_them(dice: Dice) -> Question:
    code, show, why, wrong = dice.pick(_two_lists, _three_names)(dice)
    return predict(code, why, wrong, then=show)


@skill.asks("predict")
def number_and_list(dice: Dice) -> Question:
    _, field = dice.holder()
    one, two, three, more = dice.numbers(4)
    name = dice.pick("saved", "before", "old")
    number, numbers = dice.pick("total", name + "_total"), dice.pick(field, name)
    code = f"""
        total = {one}
        {field} = [{two}]
        {name}_total = total
        {name} = {field}
        {number} += {more}
        {numbers}.append({three})
        print(total, {name}_total, {field if numbers == name else name})
    """
    return predict(
        code,
        "`+=` gives one name a new number. `append` changes the one list that has two names.",
        {
            NO_COPY.format(field, name): code.replace(f"= {field}", f"= list({field})"),
            "A number never changes. `+=` makes a new number, and moves only one name to it.": (
                code.replace(f"{number} +=", f"total = {name}_total = total +")
            ),
        },
    )
