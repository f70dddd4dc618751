from cardkit.questions import GAP, Dice, Question, Skill, block, predict, write
from cardkit.questions.course._parts import plain_class

skill = Skill("str_and_repr", "Say whether `__str__` or `__repr__` is used", lessons=[1, 9])

MUST_RETURN = "`__str__` must return the text. If it only prints, it returns `None`: a `TypeError`."
IN_A_LIST = "A list always shows its items with `__repr__`, even inside `print` or `str`."
FOR_USERS = "`print`, `str` and a plain f-string use `__str__`."


@skill.asks("predict")
def returns_or_prints(dice: Dice) -> Question:
    kind, field = dice.counter()
    text = f'f"{{self.{field}}} {field}"'
    returns, prints = f"return {text}", f"print({text})"
    line = dice.pick(returns, returns, prints)
    it = kind.lower()
    code = f"""
        {plain_class(kind, field)}
            def __str__(self):
                {line}

        {it} = {kind}({dice.randint(2, 9)})
        text = {dice.pick(f"str({it})", f'f"{{{it}}}"')}
        print("I have", text)
    """
    if line == prints:
        return predict(code, MUST_RETURN, {MUST_RETURN: code.replace(line, returns)})
    why = "`__str__` returns the text, and prints nothing. Only the last line prints."
    return predict(code, why, {why: code.replace(line, block(prints, returns))})


@skill.asks("predict")
def when_it_is_made(dice: Dice) -> Question:
    kind, field = dice.counter()
    one, two = dice.numbers(2, 2)
    it = kind.lower()
    text = dice.pick(f"str({it})", f'f"{{{it}}}"')
    kept = dice.pick(text, text, it)
    code = f"""
        {plain_class(kind, field)}
            def __str__(self):
                return f"{{self.{field}}} {field}"

        {it} = {kind}({one})
        saved = {kept}
        {it}.{field} = {two}
        print(saved)
        print({it})
    """
    if kept == it:
        why = "`saved` is the object itself. `__str__` runs at each `print`, with the newest value."
    else:
        why = f"`{kept}` calls `__str__` at once. The text that it gives never changes."
    other = code.replace(f"saved = {kept}", f"saved = {text if kept == it else it}")
    return predict(code, why, {why: other})


@skill.asks("predict", lesson=9)
def which_text(dice: Dice) -> Question:
    kind, field = dice.counter()
    it = kind.lower()
    for_users = dice.pick(it, f"str({it})", f'f"{{{it}}}"')
    in_list = dice.pick(f"[{it}]", f"str([{it}])")
    asked = dice.pick(f"repr({it})", f'f"{{{it}!r}}"')
    lines = [
        f"print({use})"
        for use in dice.sample([for_users, in_list, asked, f"{it}.{field}, {it}"], 2)
    ]
    code = f"""
        {plain_class(kind, field)}
            def __str__(self):
                return f"{{self.{field}}} {field}"
            def __repr__(self):
                return f"{kind}({{self.{field}}})"

        {it} = {kind}({dice.randint(2, 9)})
        {block(*lines)}
    """
    return predict(
        code,
        f"{FOR_USERS} A list, `repr` and `!r` use `__repr__`.",
        {
            IN_A_LIST: code.replace(f"[{it}]", f'"[" + str({it}) + "]"'),
            FOR_USERS: code.replace("__str__", "unused"),
            "`repr(...)` and `!r` ask for `__repr__`.": code.replace(asked, it),
        },
    )


@skill.asks("write")
def write_str(dice: Dice) -> Question:
    kind, field = dice.counter()
    one, two = dice.numbers(2, 2, 30)
    shape = dice.pick(f"# {field}", f"{field}: #", f"{kind.lower()} with # {field}", f"<# {field}>")
    text = 'f"' + shape.replace("#", f"{{self.{field}}}") + '"'
    head = "def __str__(self):"
    return write(
        f"Write `__str__`, so that `print({kind}({one}))` shows `{shape.replace('#', str(one))}`. "
        "It must work for any number.",
        f"{plain_class(kind, field)}\n\n    {GAP}",
        block(head, f"    return {text}"),
        [f"print({kind}({one}))", f'text = str({kind}({two}))\nprint("I see", text)'],
        "`__str__` returns the text, and `print` shows it.",
        {
            MUST_RETURN: block(head, f"    print({text})"),
            f"The number must come from the object: `self.{field}`.": block(
                head, f'    return "{shape.replace("#", str(one))}"'
            ),
        },
    )


@skill.asks("write", lesson=9)
def write_repr(dice: Dice) -> Question:
    kind, field = dice.counter()
    one, two = dice.numbers(2, 2, 30)
    head, text = "def __repr__(self):", f'f"{kind}({{self.{field}}})"'
    return write(
        f"Write the method that makes `print([{kind}({one})])` show `[{kind}({one})]`. "
        "It must work for any number.",
        f"{plain_class(kind, field)}\n\n    {GAP}",
        block(head, f"    return {text}"),
        [f"print([{kind}({one})])", f"print([{kind}({two}), {kind}(1)])"],
        IN_A_LIST,
        {
            IN_A_LIST: block("def __str__(self):", f"    return {text}"),
            "The method must return the text, and not print it.": block(head, f"    print({text})"),
        },
        start="def ",
    )
