from cardkit.questions import Dice, Question, Skill, block, predict

skill = Skill("enums", "Tell a member from its name and its value", lessons=[10])

KINDS = (
    ("Size", "SMALL", "MEDIUM", "LARGE"),
    ("Level", "LOW", "NORMAL", "HIGH"),
    ("Speed", "SLOW", "MEDIUM", "FAST"),
    ("Meal", "BREAKFAST", "LUNCH", "DINNER"),
    ("Medal", "BRONZE", "SILVER", "GOLD"),
    ("Water", "COLD", "WARM", "HOT"),
)
# These have no order of their own, so any values make sense.
UNORDERED = (
    ("Fruit", "APPLE", "LEMON", "BANANA"),
    ("Colour", "RED", "GREEN", "BLUE"),
    ("Pet", "DOG", "CAT", "FISH"),
    ("Drink", "TEA", "MILK", "WATER"),
)
NOT_ITS_VALUE = "A member of an `Enum` is not equal to its value. Use `.value` to get that."
A_NUMBER = "A member of an `IntEnum` is also a whole number. It compares and prints as one."
NOT_ITS_NAME = "A member is not equal to the text of its name. Use `.name` to get that."


def _enum(dice: Dice, base: str, ordered: bool = True) -> tuple[str, str, dict[str, int]]:
    """The lines of an enum, its name, and its members with their values."""
    kind, *names = dice.choice(KINDS if ordered else UNORDERED)
    numbers = dice.numbers(3)
    values = dict(zip(names, sorted(numbers) if ordered else numbers, strict=True))
    members = (f"    {name} = {value}" for name, value in values.items())
    return block(f"from enum import {base}", " ", f"class {kind}({base}):", *members), kind, values


def _other_kind(code: str) -> str:
    return code.replace("IntEnum", "Enum") if "IntEnum" in code else code.replace("Enum", "IntEnum")


@skill.asks("predict")
def equal_to_what(dice: Dice) -> Question:
    base = dice.pick("Enum", "IntEnum")
    start, kind, values = _enum(dice, base)
    name = dice.choice(list(values))
    to_name = f'x == "{name}"'
    others = [
        f"x.value == {values[name]}",
        to_name,
        f"x is {kind}({dice.choice([*values.values()])})",
    ]
    tests = dice.mixed([f"x == {values[name]}", *dice.sample(others, 2)])
    code = block(start, " ", f"x = {kind}.{name}", *(f"print({test})" for test in tests))
    why = NOT_ITS_VALUE if base == "Enum" else A_NUMBER
    return predict(
        code,
        f"{why} {NOT_ITS_NAME}" if to_name in tests else why,
        {why: _other_kind(code), NOT_ITS_NAME: code.replace('x == "', 'x.name == "')},
    )


@skill.asks("predict")
def how_it_prints(dice: Dice) -> Question:
    base = dice.pick("Enum", "IntEnum")
    start, kind, values = _enum(dice, base)
    name = dice.choice(list(values))
    found = dice.pick(f"{kind}.{name}", f"{kind}({values[name]})", f'{kind}["{name}"]')
    lines = dice.mixed(["print(x)", f"print(x.{dice.pick('name', 'value')})"])
    code = block(start, " ", f"x = {found}", *lines)
    plain = "A member of an `Enum` prints as its class, a dot, and its name."
    why = plain if base == "Enum" else A_NUMBER
    return predict(
        code,
        why,
        {
            why: _other_kind(code),
            f"Only `.name` gives the name alone. {why}": code.replace("print(x)", "print(x.name)"),
        },
    )


@skill.asks("predict")
def in_which_order(dice: Dice) -> Question:
    base = dice.pick("Enum", "IntEnum", "IntEnum")
    start, kind, values = _enum(dice, base, ordered=False)
    one, two = dice.sample(list(values), 2)
    test = f"{kind}.{one} < {kind}.{two}"
    code = block(start, " ", f"print(list({kind})[{dice.randrange(3)}].name)", f"print({test})")
    written = "`list` gives the members in the order in which they are written."
    if base == "Enum":
        why = "The members of a plain `Enum` have no order. So `<` raises `TypeError`."
        return predict(code, why, {why: _other_kind(code)})
    why = "The members of an `IntEnum` compare by their values."
    return predict(
        code,
        f"{written} {why}",
        {
            written: code.replace(f"list({kind})", f"sorted({kind})"),
            f"{why} Their place in the class does not count.": code.replace(
                test, f"list({kind}).index({kind}.{one}) < list({kind}).index({kind}.{two})"
            ),
        },
    )


@skill.asks("predict")
def finding_a_member(dice: Dice) -> Question:
    kind, *names = dice.choice(KINDS)
    place = dice.randrange(3)
    by_name = f'{kind}["{names[place]}"]'
    found = dice.pick(by_name, f"{kind}({place + 1})", f'{kind}("{names[place]}")')
    code = f"""
        from enum import Enum, auto

        class {kind}(Enum):
            {block(*(f"{name} = auto()" for name in names))}

        print({kind}.{dice.choice(names)}.value)
        print({found}.name)
    """
    how = f"`{kind}(...)` finds a member by its value, and `{kind}[...]` by its name."
    from_zero = code.replace(f"{names[0]} = auto()", f"{names[0]} = 0")
    wrong = {"`auto()` counts from 1, and not from 0.": from_zero}
    if '("' in found:
        how += " No member has this text as its value, so Python raises `ValueError`."
        wrong[how] = code.replace(found, by_name)
    return predict(code, f"`auto()` counts from 1. {how}", wrong)
