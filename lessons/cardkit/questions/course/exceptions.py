from cardkit.questions import GAP, Dice, Question, Skill, block, order, predict

skill = Skill("exceptions", "Follow an exception to the right `except`", lessons=[4, 10])

NO_WAY_BACK = "After an `except`, Python goes on below it. It never goes back into the `try`."
FIRST_FITS = "Python takes the first `except` that fits, even if a later one fits better."
ONLY_ONE = "Only one `except` runs for an error: the first that fits."


def _texts(dice: Dice) -> list[str]:
    """Texts for `int`. One of them, but not the last, is a word."""
    texts = [str(number) for number in dice.numbers(3)]
    texts.insert(dice.randrange(3), dice.words(1)[0])
    return texts


def _quoted(texts: list[str]) -> str:
    return str(texts).replace("'", '"')


@skill.asks("predict")
def try_and_loop(dice: Dice) -> Question:
    loop, add = f"for text in {_quoted(_texts(dice))}:", "total += int(text)"
    inside = block(
        loop, "    try:", f"        {add}", "    except ValueError:", '        print("bad")'
    )
    outside = block(
        "try:", f"    {loop}", f"        {add}", "except ValueError:", '    print("bad")'
    )
    lines = dice.pick(inside, outside)
    code = block("total = 0", lines, "print(total)")
    if lines == inside:
        why = "The `try` is inside the loop. So after the `except`, the loop takes the next text."
        return predict(code, why, {why: code.replace(lines, outside)})
    why = f"The loop is inside the `try`, so the error ends it. {NO_WAY_BACK}"
    undone = code.replace('print("bad")', 'print("bad"); total = 0')
    return predict(
        code, why, {why: code.replace(lines, inside), "An error undoes nothing.": undone}
    )


@skill.asks("predict")
def through_calls(dice: Dice) -> Question:
    one, two, three, four = dice.words(4)
    limit, n = dice.randint(2, 5), dice.randint(3, 9)
    refuse = 'raise ValueError("too big")'
    code = f"""
        def check(n):
            if n > {limit}:
                {refuse}

        def work(n):
            check(n)
            print("{one}")

        try:
            work({n})
            print("{two}")
        except ValueError:
            print("{three}")
        print("{four}")
    """
    if n <= limit:
        why = "Nothing is raised here. An `except` runs only after an error."
        return predict(code, why, {why: code.replace("except ValueError:", "finally:")})
    return predict(
        code,
        "The error ends `check`, then `work`, and then the `try`. Python goes on at the `except`.",
        {
            NO_WAY_BACK: code.replace(refuse, f'print("{three}")'),
            "The error also ends the rest of the `try`, and not only the function.": code.replace(
                refuse, f'print("{three}"); return True'
            ).replace("    check(n)", "    if check(n): return"),
            "The error was caught. So the program goes on after the `except`.": code.replace(
                f'print("{four}")', ""
            ),
            "An error travels up through the calls, until an `except` catches it.": code.replace(
                "except ValueError", "except KeyError"
            ),
        },
    )


@skill.asks("predict")
def inner_or_outer(dice: Dice) -> Question:
    one, two, three, four = dice.words(4)
    place, raised = dice.pick((1, "ValueError"), (5, "IndexError"))
    inner, outer = dice.mixed(["ValueError", "IndexError"])
    code = f"""
        def work(texts):
            try:
                print(int(texts[{place}]))
            except {inner}:
                print("{one}")
            print("{two}")

        try:
            work(["{dice.randint(1, 9)}", "hello"])
            print("{three}")
        except {outer}:
            print("{four}")
    """
    if inner == raised:
        why = f"The `except` in `work` catches the `{raised}`. The caller never hears of it."
        again = code.replace(f'print("{one}")', f'print("{one}"); return')
        wrong = {"After an `except`, the function goes on with its next line.": again}
        passed_on = code.replace(f'print("{one}")', f'print("{one}"); raise {outer}')
        return predict(code, why, wrong | {why: passed_on})
    why = f"`except {inner}` does not catch the `{raised}`. It goes on to the caller."
    rest = code.replace(f'print("{two}")', f'finally: print("{two}")')
    return predict(
        code,
        why,
        {
            "An `except` catches only the kind of error that it names.": code.replace(
                f"except {inner}", "except Exception"
            ),
            "An error that is not caught ends the function at once.": rest,
        },
    )


@skill.asks("predict", lesson=10)
def which_except(dice: Dice) -> Question:
    own = dice.pick("FullError", "EmptyError", "LateError", "PriceError")
    one, two, three = dice.words(3)
    raised = dice.pick(own, own, "ValueError")
    first, second = dice.mixed([own, "ValueError"])
    handlers = [
        block(f"except {k}:", f'    print("{w}")') for k, w in [(first, one), (second, two)]
    ]
    code = f"""
        class {own}(ValueError):
            \"""Our own kind of error.\"""

        try:
            raise {raised}("no")
        {block(*handlers)}
        print("{three}")
    """
    fits = f"Every `{own}` is a `ValueError`, but a plain `ValueError` is not one of these."
    both = code.replace(f'print("{one}")', f'print("{one}"); print("{two}")')
    if raised == "ValueError" and first == own:
        return predict(code, fits, {fits: code.replace(f"except {own}", "except Exception")})
    if first == own:  # the first one is also the one that fits best
        why = f"Both fit, since every `{own}` is a `ValueError`. {ONLY_ONE}"
        return predict(code, why, {ONLY_ONE: both})
    swapped = code.replace(block(*handlers), block(*handlers[::-1]))
    return predict(code, f"{FIRST_FITS} {fits}", {FIRST_FITS: swapped, ONLY_ONE: both})


@skill.asks("order")
def around_or_inside(dice: Dice) -> Question:
    name = dice.pick("show", "report", "tell")
    word, times = dice.pick("bad", "no", "oops"), dice.pick(2, 3, 10, 100)
    loop, work, say = "for text in texts:", f"print(int(text) * {times})", f'print("{word}")'
    catch, extra = "except ValueError:", dice.pick("except TypeError:", "except IndexError:")
    inside = block(loop, "    try:", f"        {work}", f"    {catch}", f"        {say}")
    outside = block("try:", f"    {loop}", f"        {work}", catch, f"    {say}")
    answer, other, then, why = dice.pick(
        (
            inside,
            outside,
            "goes on with the next text",
            f"To go on, the `try` must be inside the loop. {NO_WAY_BACK}",
        ),
        (
            outside,
            inside,
            "skips all later texts",
            "To skip the rest, the loop must be inside the `try`: the error ends it.",
        ),
    )
    return order(
        f'`{name}` gets a list such as `["4", "cat", "5"]`. It prints each number times {times}. '
        f'If a text is not a number, it prints "{word}", and then {then}.',
        f"def {name}(texts):\n    {GAP}",
        answer,
        extra,
        [f"{name}({_quoted(_texts(dice))})", f'{name}(["1", "2"])'],
        why,
        {
            why: other,
            "`int` raises `ValueError` for a word.": answer.replace(catch, extra),
        },
    )


@skill.asks("order", lesson=10)
def special_first(dice: Dice) -> Question:
    own, limit = dice.pick("TooBigError", "LimitError", "FullError"), dice.randint(5, 50)
    big, bad = dice.pick("too big", "too much", "too high"), dice.pick("no number", "not a number")
    special = block(f"except {own}:", f'    print("{big}")')
    general = block("except ValueError:", f'    print("{bad}")')
    start = block("try:", "    print(read(text))")
    code = f"""
        class {own}(ValueError):
            \"""The number is too big.\"""

        def read(text):
            if int(text) > {limit}:
                raise {own}(text)
            return int(text)

        def show(text):
            {GAP}
    """
    return order(
        f'`show` prints the number in `text`. If that is above {limit}, it prints "{big}" instead. '
        f'If `text` is a word, it prints "{bad}".',
        code,
        block(start, special, general),
        "except TypeError:",
        ['show("1")', f'show("{limit + 1}")', 'show("cat")'],
        f"Every `{own}` is also a `ValueError`. So its `except` must come first.",
        {FIRST_FITS: block(start, general, special)},
    )
