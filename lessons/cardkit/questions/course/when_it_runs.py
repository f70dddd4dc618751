from cardkit.questions import Dice, Question, Skill, block, find, predict
from cardkit.questions.course._parts import plain_class

skill = Skill("when_it_runs", "Know when a method, a property or a setter runs", lessons=[1, 11])

NO_CALL = "Without `()`, a method does not run. In an `if`, the method itself counts as true."
PROPERTY = "A property runs each time that it is read. It needs no `()`."
SETTER = "Each assignment to `{0}` runs the setter, also in `__init__`."
NO_SETTER = "`_{0}`, with the underscore, is a plain variable. Assigning to it runs no setter."


@skill.asks("predict")
def in_an_if(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, limit = dice.numbers(2)
    it = kind.lower()
    mark, parentheses = dice.pick(("", ""), ("", "()"), ("@property", ""))
    test = f"{it}.is_full{parentheses}:"
    code = f"""
        {plain_class(kind, field)}
            {block(mark, "def is_full(self):")}
                return self.{field} >= {limit}

        {it} = {kind}({start})
        if {test}
            print("full", {it}.{field})
        else:
            print("not full", {it}.{field})
    """
    if mark:
        return predict(code, PROPERTY, {PROPERTY: code.replace(mark, "")})
    if parentheses:
        why = "With `()`, the method runs, and the `if` tests what it returns."
        return predict(code, why, {why: code.replace(test, f"{it}.is_full:")})
    return predict(code, NO_CALL, {NO_CALL: code.replace(test, f"{it}.is_full():")})


@skill.asks("predict")
def named_or_called(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, step = dice.numbers(2, 2)
    it = kind.lower()
    uses = [f"{it}.grow()", *(f"{it}.grow{dice.pick('', '()')}" for _ in range(2))]
    lines = block(*dice.mixed(uses))
    code = f"""
        {plain_class(kind, field)}
            def grow(self):
                self.{field} += {step}

        {it} = {kind}({start})
        {lines}
        print({it}.{field})
    """
    why = "A method runs once for each call with `()`. Its name alone does nothing."
    return predict(
        code,
        why,
        {
            why: code.replace(lines, block(*[uses[0]] * 3)),
            "`def` only defines a method. Making the object does not run it.": code.replace(
                lines, block(uses[0], lines) if len(set(uses)) == 1 else lines
            ),
        },
    )


@skill.asks("predict")
def stored_or_calculated(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, new = dice.numbers(2, 2)
    value = f"self.{field} * {dice.pick(2, 3, 10)}"
    stored = f"    self.cost = {value}"
    calculated = block("@property", "def cost(self):", f"    return {value}")
    way = dice.pick(stored, calculated)
    it = kind.lower()
    code = f"""
        {plain_class(kind, field)}
            {way}

        {it} = {kind}({start})
        before = {it}.cost
        {it}.{field} = {new}
        print(before, {it}.cost)
    """
    if way == stored:
        why = "`__init__` runs once, and stores a number in `cost`. Nothing calculates it again."
        return predict(code, why, {why: code.replace(way, calculated)})
    number = "`before` holds the number that the property gave then. It is not calculated again."
    return predict(
        code,
        PROPERTY,
        {PROPERTY: code.replace(way, stored), number: code.replace("(before,", f"({it}.cost,")},
    )


def _with_setter(kind: str, field: str, limit: int, first: str) -> str:
    return block(
        f"class {kind}:",
        "    def __init__(self, n):",
        f"        self.{first} = n",
        "    @property",
        f"    def {field}(self):",
        f"        return self._{field}",
        f"    @{field}.setter",
        f"    def {field}(self, n):",
        f"        self._{field} = min(n, {limit})",
    )


@skill.asks("predict")
def through_the_setter(dice: Dice) -> Question:
    kind, field = dice.counter()
    limit = dice.randint(4, 9)
    one, two = dice.numbers(2, limit - 1, limit + 7)
    first, later = (dice.pick(field, field, f"_{field}") for _ in range(2))
    it = kind.lower()
    code = f"""
        {_with_setter(kind, field, limit, first)}

        {it} = {kind}({one})
        print({it}.{field})
        {it}.{later} = {two}
        print({it}.{field})
    """
    return predict(
        code,
        f"An assignment to `{field}` runs the setter. An assignment to `_{field}` does not.",
        {
            SETTER.format(field): code.replace(f".{field} = ", f"._{field} = "),
            NO_SETTER.format(field): code.replace(f"._{field} = n", f".{field} = n").replace(
                f"{it}._{field}", f"{it}.{field}"
            ),
        },
    )


@skill.asks("find")
def parentheses(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, limit = dice.randint(1, 4), dice.randint(7, 12)
    members = [
        block("@property", "def space(self):", f"    return {limit} - self.{field}"),
        block("def is_full(self):", "    return self.space == 0"),
        block("def add_one(self):", f"    self.{field} += 1"),
    ]
    it = kind.lower()
    test = block(f"if {it}.is_full():", '    print("full")')
    code = f"""
        {plain_class(kind, field)}
            {block(*dice.mixed(members))}

        {it} = {kind}({start})
        {block(*dice.mixed([f"{it}.add_one()", test]))}
        print({it}.space)
    """
    called = "`space` is a property, so it is already a number. `()` tries to call that number."
    good, bad, why = dice.pick(
        (f"{it}.is_full()", f"{it}.is_full", NO_CALL),
        (f"{it}.add_one()", f"{it}.add_one", "Without `()`, a method does not run."),
        (f"{it}.space", f"{it}.space()", called),
        ("self.space", "self.space()", called),
    )
    wrong = {
        "`space` is a property. It is read without `()`, as here.": ".space",
        "This is a method. It is called with `()`, as here.": f"{it}.",
    }
    return find(code, good, bad, why, wrong, goal="`space` is a property; the others are methods.")
