from itertools import product

from cardkit.questions import GAP, Dice, Question, Skill, block, break_it, predict, write
from cardkit.questions.course._parts import plain_class

skill = Skill("sort_keys", 'Write "first by this, then by that" as a sort key', lessons=[9, 10])

# A class, the value that counts first, and the value that breaks a tie.
PAIRS = (
    ("Team", "wins", "goals"),
    ("Seat", "row", "place"),
    ("Date", "month", "day"),
    ("Room", "floor", "door"),
    ("Word", "page", "line"),
    ("Age", "years", "months"),
    ("Result", "level", "points"),
    ("Shop", "stars", "likes"),
)
FIRST_DECIDES = "The first values decide. The second ones count only if the first are equal."


@skill.asks("break")
def one_comparison(dice: Dice) -> Question:
    kind, x, y = dice.choice(PAIRS)
    good = f"(self.{x}, self.{y}) < (other.{x}, other.{y})"
    code = f"""
        {plain_class(kind, x, y)}
            def __lt__(self, other):
                return {good}
    """
    first, second = f"self.{x} < other.{x}", f"self.{y} < other.{y}"
    bad, why = dice.pick(
        (f"{first} and {second}", f"`and` wants both values to be smaller. {FIRST_DECIDES}"),
        (f"{first} or {second}", f"`or` lets a smaller `{y}` win over `{x}`. {FIRST_DECIDES}"),
        (first, f"`{y}` is never looked at. It must decide when `{x}` is equal."),
        (f"self.{x} + self.{y} < other.{x} + other.{y}", f"A sum mixes them. {FIRST_DECIDES}"),
        (f"(self.{y}, self.{x}) < (other.{y}, other.{x})", f"In a tuple, put `{x}` first."),
    )
    low = dice.randint(1, 8)
    return break_it(
        f"Of two objects, the one with the lower `{x}` is smaller. If both have the same `{x}`, "
        f"the one with the lower `{y}` is smaller.",
        code,
        good,
        bad,
        call=f"{kind}({{}}, {{}}) < {kind}({{}}, {{}})",
        between=(low, low + 3),
        inputs=dice.mixed(product([low, low + 1, low + 3], repeat=4)),
        why=why,
        wrong={
            "With both values smaller, the code is right. Try a tie, or let them disagree.": (
                (low, low, low + 1, low + 1)
            ),
            "For two equal objects, `False` is right. Let them differ.": (low, low, low, low),
        },
    )


@skill.asks("write")
def a_key(dice: Dice) -> Question:
    kind, *fields = dice.choice(PAIRS)
    x, y = fields
    listed = dice.mixed(fields)
    it = kind.lower()
    name = dice.pick("sort_key", "position", "order_of", f"{it}_key")
    head = f"def {name}({it}):"
    pairs = [(2, 3), (10, 1), (1, 500), (2, 1), (1, 2), (2, 2)]
    made = ", ".join(f"{kind}{pair if listed == fields else pair[::-1]}" for pair in pairs)
    return write(
        f"Write a function for `sorted(things, key={name})`. The object with the lower `{x}` "
        f"comes first. If two have the same `{x}`, the one with the lower `{y}` comes first. "
        "Both values can be any whole number.",
        f"{plain_class(kind, *listed)}\n\n{GAP}",
        block(head, f"    return ({it}.{x}, {it}.{y})"),
        [f"things = [{made}]\nprint([(t.{x}, t.{y}) for t in sorted(things, key={name})])"],
        f"Tuples compare from the left. {FIRST_DECIDES}",
        {
            f"Put the value that counts most first in the tuple: `{x}`.": block(
                head, f"    return ({it}.{y}, {it}.{x})"
            ),
            f"Ties need `{y}` too. Return a tuple of both.": block(head, f"    return {it}.{x}"),
            "A sum mixes the two values. Return a tuple.": block(
                head, f"    return {it}.{x} + {it}.{y}"
            ),
        },
    )


@skill.asks("predict")
def tuples(dice: Dice) -> Question:
    low, high = sorted(dice.numbers(2))
    seconds = dice.numbers(4)
    pairs = dice.mixed(zip([low, low, high, high], seconds, strict=True))
    best = dice.pick("min", "max")
    code = block(f"pairs = {pairs}", f"print({best}(pairs))")
    return predict(
        code,
        f"Tuples compare from the left. {FIRST_DECIDES}",
        {
            f"Python does not add the values. {FIRST_DECIDES}": code.replace(
                "(pairs)", "(pairs, key=sum)"
            ),
            "If the first values are equal, the second ones decide.": code.replace(
                "(pairs)", "(pairs, key=lambda pair: pair[0])"
            ),
        },
    )


@skill.asks("predict")
def by_a_key(dice: Dice) -> Question:
    key = dice.pick("(len(word), word)", "(len(word), word)", "(word, len(word))")
    words = str(dice.words(4)).replace("'", '"')
    code = f"""
        def key(word):
            return {key}

        for word in sorted({words}, key=key):
            print(word)
    """
    by_length = key.split(",")[0][1:]
    other = "(len(word), word)" if by_length == "word" else "word"
    return predict(
        code,
        f"`sorted` compares the keys, smallest first. {FIRST_DECIDES}",
        {
            f"The first value in the key counts most. Here that is `{by_length}`.": code.replace(
                key, other
            ),
            "Words of the same length are put in order by the second value, the word itself.": (
                code.replace(key, by_length)
            ),
        },
    )


@skill.asks("predict", lesson=10)
def dataclass_order(dice: Dice) -> Question:
    kind, *fields = dice.choice(PAIRS)
    first, second = dice.mixed(fields)
    (a, b), (c, d) = sorted(dice.numbers(2)), sorted(dice.numbers(2))
    made = dice.mixed(f"{kind}({fields[0]}={x}, {fields[1]}={y})" for x, y in [(a, d), (b, c)])
    listed = block(f"{first}: int", f"{second}: int")
    code = f"""
        from dataclasses import dataclass

        @dataclass(order=True)
        class {kind}:
            {listed}

        a = {made[0]}
        b = {made[1]}
        chosen = {dice.pick("min", "max")}(a, b)
        print(chosen.{fields[0]}, chosen.{fields[1]})
    """
    why = f"A dataclass compares in the order of its lines. So `{first}` counts most here."
    return predict(code, why, {why: code.replace(listed, block(f"{second}: int", f"{first}: int"))})
