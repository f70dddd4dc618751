from cardkit.questions import GAP, Dice, Question, Skill, block, predict, write
from cardkit.questions.course._parts import plain_class

skill = Skill("equality", "Predict `is`, `==`, `in` and the size of a set", lessons=[2, 5, 9])

NO_EQ = "Without `__eq__`, an object is equal only to itself. Python does not compare the values."
IS = "`is` asks whether both sides are one object. Equal values are not enough."
NEEDS_HASH = "A class with `__eq__` also needs `__hash__`. Without it, a set raises `TypeError`."


def _eq(field: str) -> str:
    return block("    def __eq__(self, other):", f"        return self.{field} == other.{field}")


def _hash(field: str) -> str:
    return block("    def __hash__(self):", f"        return hash(self.{field})")


@skill.asks("predict")
def lists(dice: Dice) -> Question:
    a, b, c = dice.people(3)
    numbers = dice.numbers(2)
    ways = dice.sample([a, f"list({a})", str(numbers), str(numbers[::-1])], 2)
    asked = [f"print({a} {sign} {name})" for name in (b, c) for sign in ("==", "is")]
    code = block(f"{a} = {numbers}", f"{b} = {ways[0]}", f"{c} = {ways[1]}", *dice.mixed(asked))
    return predict(
        code,
        f"Lists are equal if they have equal items in the same order. {IS}",
        {
            IS: code.replace(" is ", " == "),
            "`==` compares the items of two lists. They need not be one list.": code.replace(
                "==", "is"
            ),
        },
    )


@skill.asks("predict", lesson=5)
def objects(dice: Dice) -> Question:
    kind, field = dice.counter()
    a, b, c = dice.people(3)
    one, two = dice.numbers(2)
    ways = dice.mixed([f"{kind}({one})", dice.pick(a, f"{kind}({two})")])
    # `in` finds the object itself without `__eq__`, so the list holds only other objects.
    others = ", ".join(name for name, way in zip((b, c), ways, strict=True) if way != a)
    asked = [f"{a} == {b}", f"{a} == {c}", f"{a} is {dice.pick(b, c)}", f"{a} in [{others}]"]
    start = plain_class(kind, field)
    has_eq = dice.pick(True, False)
    code = f"""
        {block(start, _eq(field) if has_eq else "")}

        {a} = {kind}({one})
        {b} = {ways[0]}
        {c} = {ways[1]}
        {block(*(f"print({test})" for test in dice.mixed(asked)))}
    """
    if not has_eq:
        return predict(code, NO_EQ, {NO_EQ: code.replace(start, block(start, _eq(field)))})
    why = "`==` calls `__eq__`, and so does `in`."
    return predict(
        code,
        f"{why} {IS}",
        {
            why: code.replace("__eq__", "unused"),
            IS: code.replace(" is ", " == "),
            "`in` uses `__eq__` too. An equal object in the list is enough.": code.replace(
                asked[-1], f"any({a} is x for x in [{others}])"
            ),
        },
    )


@skill.asks("predict", lesson=9)
def in_a_set(dice: Dice) -> Question:
    kind, field = dice.counter()
    one, two, three = dice.numbers(3)
    start, eq, both = plain_class(kind, field), _eq(field), block(_eq(field), _hash(field))
    methods = dice.pick("", eq, both, both)
    more = dice.sample(["first", f"{kind}({two})", f"{kind}({three})"], dice.randint(0, 3))
    items = dice.mixed(["first", f"{kind}({one})", *more])
    code = f"""
        {block(start, methods)}

        first = {kind}({one})
        things = [{", ".join(items)}]
        print(len(things))
        print(len(set(things)))
    """
    whole = code.replace(block(start, methods), block(start, both))
    if methods == eq:
        return predict(code, NEEDS_HASH, {NEEDS_HASH: whole})
    if not methods:
        return predict(code, f"{NO_EQ} A set drops only repeats of one object.", {NO_EQ: whole})
    why = "With `__eq__` and `__hash__`, a set keeps only one of several equal objects."
    return predict(code, why, {why: code.replace(block(start, both), start)})


@skill.asks("predict", lesson=5)
def which_values_count(dice: Dice) -> Question:
    kind, field = dice.counter()
    one, two = dice.numbers(2)
    a, b = (f'"{name.title()}"' for name in dice.people(2))
    counts = dice.pick("owner", field)
    others = dice.sample([(a, two), (b, one), (b, two), (a, one)], 3)
    code = f"""
        {block(plain_class(kind, "owner", field), _eq(counts))}

        first = {kind}({a}, {one})
        {block(*(f"print(first == {kind}({owner}, {n}))" for owner, n in others))}
    """
    why = f"`==` gives what `__eq__` returns. This one compares only `{counts}`."
    everything = code.replace(f"self.{counts} == other.{counts}", "vars(self) == vars(other)")
    return predict(code, why, {why: everything})


@skill.asks("write", lesson=9)
def write_eq(dice: Dice) -> Question:
    kind, field = dice.counter()
    ignored = dice.pick("owner", "colour", "label")
    one, two = dice.numbers(2)
    head, test = "def __eq__(self, other):", f"    return self.{field} == other.{field}"
    guard = block(f"    if not isinstance(other, {kind}):", "        return NotImplemented")
    first = f'{kind}({one}, "a")'
    return write(
        f"Write `__eq__`. Two objects of this class are equal if they have the same number of "
        f"{field}. The `{ignored}` does not matter. `==` with any other type must give `False`.",
        f"{plain_class(kind, field, ignored)}\n\n    {GAP}",
        block(head, guard, test),
        [
            f'print({first} == {kind}({one}, "b"))',
            f'print({first} == {kind}({two}, "a"))',
            f'print({kind}({two}, "a") == {first})',
            f"print({first} == {one})",
        ],
        "You compare only the value that counts, and only with an object that has it.",
        {
            f"`other` can be anything, and a number has no `{field}`. Ask `isinstance` first.": (
                block(head, test)
            ),
            f"Compare only `{field}`.": block(head, guard, "    return vars(self) == vars(other)"),
        },
    )


@skill.asks("write", lesson=9)
def write_hash(dice: Dice) -> Question:
    kind, field = dice.counter()
    ignored = dice.pick("owner", "colour", "label")
    one, two = dice.numbers(2)
    head = "def __hash__(self):"
    return write(
        "Write the method that lets a set hold these objects, and keep only one of two equal ones.",
        f"{block(plain_class(kind, field, ignored), _eq(field))}\n\n    {GAP}",
        block(head, f"    return hash(self.{field})"),
        [f'print(len({{{kind}({one}, "a"), {kind}({n}, "b")}}))' for n in (one, two)],
        "Equal objects must have equal hashes. So `__hash__` uses the same value as `__eq__`.",
        {
            f"Equal objects must have equal hashes. Use only `{field}`, as `__eq__` does.": block(
                head, f"    return hash((self.{field}, self.{ignored}))"
            ),
        },
        start="def ",
    )
