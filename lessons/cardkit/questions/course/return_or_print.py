from cardkit.questions import Dice, Question, Skill, block, find, predict

skill = Skill("return_or_print", "Tell what a call returns from what it prints", lessons=[0, 1, 11])

PRINT = "`print` shows a value, but does not give it back. Without `return`, a call gives `None`."
BARE = "A value alone on a line is thrown away. Without `return`, a call gives `None`."
RETURN = "`return` gives a value back, and shows nothing. Only `print` shows it."
SHOWS = "`print` shows its value when the function runs, whatever happens to the result."


def _sum(dice: Dice, of: str = "n") -> tuple[str, str]:
    """The name of a small function, and what it calculates."""
    more = dice.randint(2, 9)
    return dice.pick(
        ("double", f"{of} * 2"),
        ("triple", f"{of} * 3"),
        ("bigger", f"{of} + {more}"),
        ("price", f"{of} * 10 + {more}"),
    )


def _beliefs(code: str, line: str, value: str) -> dict[str, str]:
    both = code.replace(line, block(f"print({value})", f"return {value}"))
    returns = code.replace(line, f"return {value}")
    if line.startswith("print"):
        return {PRINT: both, f"{SHOWS} And without `return`, the call gives `None`.": returns}
    return {RETURN: both} if line.startswith("return") else {BARE: returns}


def _why(line: str) -> str:
    return PRINT if line.startswith("print") else RETURN if line.startswith("return") else BARE


@skill.asks("predict")
def one_function(dice: Dice) -> Question:
    name, value = _sum(dice)
    one, two = dice.numbers(2, 2)
    line = dice.pick(f"print({value})", f"return {value}", f"return {value}", value)
    code = f"""
        def {name}(n):
            {line}

        {block(*dice.mixed([f"{name}({one})", f"result = {name}({two})"]))}
        print(result)
    """
    return predict(code, _why(line), _beliefs(code, line, value))


@skill.asks("predict")
def one_calls_another(dice: Dice) -> Question:
    name, value = _sum(dice)
    call = f"{name}(n + 1)"
    line = dice.pick(f"print({call})", f"return {call}", call)
    code = f"""
        def {name}(n):
            return {value}

        def {name}_next(n):
            {line}

        print({name}({dice.randint(2, 9)}))
        print({name}_next({dice.randint(2, 8)}))
    """
    why = f"`{name}` returns its value only to `{name}_next`. " + (
        f"The `return` in `{name}_next` passes it on, and prints nothing."
        if line.startswith("return")
        else f"`{name}_next` has no `return`, so it gives `None`."
    )
    return predict(code, why, _beliefs(code, line, call))


@skill.asks("predict")
def in_a_loop(dice: Dice) -> Question:
    limit = dice.randint(3, 6)
    line = dice.pick("print(n)", "return n")
    code = f"""
        def big(numbers):
            for n in numbers:
                if n > {limit}:
                    {line}
            return 0

        found = big({dice.numbers(4)})
        print(found)
    """
    ends = "`return` ends the function at once, even in the middle of a loop."
    goes_on = "`print` shows a value, and the function goes on. Only `return` ends it."
    if line == "return n":
        return predict(code, ends, {ends: code.replace(line, "print(n)")})
    return predict(code, goes_on, {goes_on: code.replace(line, block(line, "return n"))})


@skill.asks("predict", lesson=1)
def one_method(dice: Dice) -> Question:
    kind, field = dice.counter()
    value = f"self.{field} + n"
    line = dice.pick(f"print({value})", f"return {value}", value)
    start, one, two = dice.numbers(3)
    it = kind.lower()
    code = f"""
        class {kind}:
            def __init__(self):
                self.{field} = {start}
            def plus(self, n):
                {line}

        {it} = {kind}()
        {it}.plus({one})
        print({it}.plus({two}) == {start + two}, {it}.{field})
    """
    return predict(code, _why(line), _beliefs(code, line, value))


@skill.asks("find")
def lost_result(dice: Dice) -> Question:
    name, value = _sum(dice)
    fee, limit = f"n + {dice.pick(10, 100)}", dice.randint(3, 6)
    functions = [
        block(f"def {name}(n):", f"    return {value}"),
        block(
            "def cost(n):",
            f"    if n > {limit}:",
            "        return n - 1",
            "    else:",
            f"        return {fee}",
        ),
        block("def total(numbers):", "    return sum(numbers)"),
    ]
    first, second, third = dice.mixed(functions)
    code = f"""
        {first}

        {second}

        {third}

        print({name}({dice.randint(2, 9)}), total({dice.numbers(2)}))
        print(cost({limit + 2}), cost({limit - 1}))
    """
    lost = dice.pick(value, "n - 1", fee, "sum(numbers)")
    bad = dice.pick(f"print({lost})", lost)
    wrong = {
        "This line prints what the calls give back. Which call gives back `None`?": "print(",
        "This line gives its value back, as it should.": "return ",
    }
    return find(code, f"return {lost}", bad, _why(bad), wrong)
