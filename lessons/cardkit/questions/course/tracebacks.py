from cardkit.questions import Dice, Question, Skill, block, find

skill = Skill("tracebacks", "Go from a traceback to the line that is wrong", lessons=[11])


@skill.asks("find")
def text_among_numbers(dice: Dice) -> Question:
    kind, name = dice.holder()
    it = kind.lower()
    numbers = dice.numbers(dice.pick(3, 4))
    methods = [
        block("def add(self, n):", f"    self.{name}.append(n)"),
        block("def total(self):", f"    return sum(self.{name})"),
    ]
    code = f"""
        class {kind}:
            def __init__(self):
                self.{name} = []
            {block(*dice.mixed(methods))}

        {it} = {kind}()
        {block(*(f"{it}.add({n})" for n in numbers))}
        print({it}.total())
    """
    n = dice.choice(numbers)
    good, bad, why = dice.pick(
        (
            f"add({n})",
            f'add("{n}")',
            f'`"{n}"` is text. It prints like {n}, but `sum` cannot add it.',
        ),
        (f"add({n})", f"add([{n}])", f"`[{n}]` is a list. `sum` cannot add it to a number."),
        ("append(n)", "append(str(n))", "This stores text, which `sum` cannot add later."),
        (f"sum(self.{name})", f"sum({name})", "This time the last arrow marks the bug."),
    )
    wrong = {
        "This line passes on a number, as it should.": ".add(",
        "This stores what it is given.": "append(n)",
    }
    goal = f"`add` takes a number. `total` returns the sum of the {name}."
    return find(code, good, bad, why, wrong, goal, with_traceback=True)


@skill.asks("find")
def where_none_came_from(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, price, fee = dice.numbers(3, 2)
    methods = [
        block("def price(self):", f"    return self.{field} * {price}"),
        block("def fee(self):", f"    return {fee}"),
        block("def total(self):", "    return self.price() + self.fee()"),
    ]
    it = kind.lower()
    code = f"""
        class {kind}:
            def __init__(self, {field}):
                self.{field} = {field}
            {block(*dice.mixed(methods))}

        {it} = {kind}({start})
        print({it}.total())
    """
    no_return = "Without `return`, this method gives `None`. The error comes when that is used."
    good, bad, why = dice.pick(
        (f"return self.{field} *", f"self.{field} *", no_return),
        (f"return {fee}", f"fee = {fee}", no_return),
        (f"self.{field} = {field}", f"{field} = {field}", "Without `self.`, nothing is stored."),
        (f"{kind}({start})", f'{kind}("{start}")', "This is text, so `price` returns text too."),
        ("+ self.fee()", "+ self.fee", "This time the last arrow marks the bug: no `()`."),
    )
    wrong = {"This line gives its result back, as it should.": "return "}
    goal = f"`{kind}` takes a number. Each of its methods returns a number."
    return find(code, good, bad, why, wrong, goal, with_traceback=True)


@skill.asks("find")
def a_key_that_is_missing(dice: Dice) -> Question:
    one, two, three = dice.numbers(3)
    prices = dict(zip((one, two, three), dice.numbers(3, 10, 30), strict=True))
    thing = dice.pick("room", "seat", "table", "floor")
    first, second = dice.sample(list(prices), 2)
    functions = [
        block(f"def price({thing}):", f"    return PRICES[{thing}]"),
        block("def both(first, second):", "    return price(first) + price(second)"),
    ]
    code = f"""
        PRICES = {prices}

        {functions[0]}

        {functions[1]}

        {block(*dice.mixed([f"mine = {first}", f"yours = {second}"]))}
        print("{thing}s", mine, yours)
        print(both(mine, yours))
    """
    text = "This is text. It prints like the number, but it is another key."
    good, bad, why = dice.pick(
        (f"mine = {first}", f'mine = "{first}"', text),
        (f"yours = {second}", f'yours = "{second}"', text),
        (str(prices), str(prices).replace(f"{first}:", f'"{first}":'), text),
        (
            f"PRICES[{thing}]",
            f'PRICES["{thing}"]',
            "With quotes, this is a word, not the parameter.",
        ),
    )
    wrong = {"All of these keys are whole numbers, as they should be.": "PRICES = "}
    goal = f"Each {thing} has a whole number. `PRICES` gives the price for that number."
    return find(code, good, bad, why, wrong, goal, with_traceback=True)
