from cardkit.questions import Dice, Question, Skill, block, predict

skill = Skill("iterators", "Follow an iterator as it is used up", lessons=[9])

ONCE = "An iterator does not start again. It goes on from where it stopped, until it is empty."
USES_UP = "`{}` takes items out of an iterator. It does not only look at them."
A_LIST = "A list is not used up. Each use starts again from its first item."


@skill.asks("predict")
def next_and_the_rest(dice: Dice) -> Question:
    _, name = dice.holder()
    numbers = dice.numbers(dice.pick(4, 5))
    uses = [f"next({name})"] * dice.randint(1, 2) + [f"{dice.pick('list', 'sum')}({name})"]
    code = block(
        f"{name} = iter({numbers})", *(f"print({use})" for use in uses), f"print(list({name}))"
    )
    rest = code.replace(
        f"print({uses[-1]})", block(f"{name} = list({name})", f"print({uses[-1]})"), 1
    )
    return predict(
        code,
        f"`next` takes one item. `{uses[-1]}` takes all the rest. Then nothing is left.",
        {
            ONCE: code.replace(f"list({name})", str(numbers)).replace(
                f"sum({name})", f"sum({numbers})"
            ),
            USES_UP.format(uses[-1]): rest,
        },
    )


@skill.asks("predict")
def only_looking(dice: Dice) -> Question:
    _, name = dice.holder()
    *numbers, missing = dice.numbers(5)
    wanted = dice.pick(*numbers[:3], missing)
    look, word, takes = dice.pick(
        (f"{wanted} in {name}", "in", "takes items until it finds the number, or until the end"),
        (f"{wanted} in {name}", "in", "takes items until it finds the number, or until the end"),
        (f"max({name})", "max", "must take every item to find the greatest"),
    )
    iterator = f"iter({numbers})"
    source = dice.pick(iterator, iterator, str(numbers))
    code = block(f"{name} = {source}", f"print({look})", f"print(list({name}))")
    if source != iterator:
        return predict(code, A_LIST, {A_LIST: code.replace(source, iterator)})
    wrong = {USES_UP.format(word): code.replace(source, str(numbers))}
    if word == "in":
        emptied = code.replace(f"in {name}", f"in list({name})")
        wrong["`in` stops as soon as it finds the number. The later items are still there."] = (
            emptied
        )
    return predict(code, f"`{word}` {takes}. What it has taken is gone.", wrong)


@skill.asks("predict")
def two_iterators(dice: Dice) -> Question:
    _, name = dice.holder()
    fresh = f"b = iter({name})"
    second = dice.pick(fresh, "b = a")
    turns = dice.mixed(["a", "b", dice.pick("a", "b")])
    code = block(
        f"{name} = {dice.numbers(4)}",
        f"a = iter({name})",
        second,
        *(f"print(next({turn}))" for turn in turns),
        f"print(len({name}))",
    )
    if second == fresh:
        why = "Each `iter(...)` of a list makes a new iterator, with a place of its own."
    else:
        why = "`b = a` makes no new iterator. Both names take from the same one."
    return predict(
        code,
        f"{why} The list itself does not change.",
        {
            why: code.replace(second, "b = a" if second == fresh else fresh),
            "An iterator only remembers a place. It removes nothing from the list.": code.replace(
                f"len({name})", "len(list(a))"
            ),
        },
    )


@skill.asks("predict")
def a_loop_that_stops(dice: Dice) -> Question:
    _, name = dice.holder()
    numbers = dice.numbers(5)
    place = dice.randint(1, 3)
    iterator = f"iter({numbers})"
    source = dice.pick(iterator, iterator, str(numbers))
    code = f"""
        {name} = {source}
        for n in {name}:
            if n == {numbers[place]}:
                break
        print(list({name}))
    """
    if source != iterator:
        return predict(code, A_LIST, {A_LIST: code.replace(source, iterator)})
    return predict(
        code,
        f"The loop takes the items up to {numbers[place]}, that one too. The rest is still there.",
        {
            ONCE: code.replace(source, str(numbers)),
            f"The loop had to take {numbers[place]} out, to look at it.": code.replace(
                f"list({name})", f"[n, *{name}]"
            ),
        },
    )
