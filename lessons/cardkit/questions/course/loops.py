from cardkit.questions import Dice, Question, Skill, break_it, predict

skill = Skill("loops", "Break a loop that skips an item or never ends", lessons=[2, 5, 11])

SKIPS = (
    "After a `remove`, the later items move one place to the left. The loop still goes one place "
    "to the right, so it skips the next item."
)


@skill.asks("break")
def removing(dice: Dice) -> Question:
    _, name = dice.holder()
    limit = dice.randint(10, 90)
    test, rule, goes, stays = dice.pick(
        (f"n == {limit}", f"every {limit}", limit, limit + 1),
        (
            f"{limit} <= n <= {limit + 5}",
            f"the numbers {limit} to {limit + 5}",
            limit + 2,
            limit - 3,
        ),
    )
    code = f"""
        def clean({name}):
            for n in list({name}):
                if {test}:
                    {name}.remove(n)
            return {name}
    """
    return break_it(
        f"`clean` must remove {rule}, and keep the other numbers.",
        code,
        f"in list({name})",
        f"in {name}",
        call="clean([{}])",
        between=(0, 99),
        inputs=[[goes, goes]],
        why=SKIPS,
        wrong={
            "One removal works. What happens to the item just after it?": [goes],
            "The loop skips only a number that stays anyway. Make it skip one that must go.": (
                [goes, stays, goes]
            ),
        },
    )


@skill.asks("break")
def misses_an_end(dice: Dice) -> Question:
    _, name = dice.holder()
    wanted, other = dice.numbers(2, 1, 99)
    good = f"range(len({name}))"
    code = f"""
        def count({name}):
            found = 0
            for i in {good}:
                if {name}[i] == {wanted}:
                    found += 1
            return found
    """
    bad, why = dice.pick(
        (
            f"range(len({name}) - 1)",
            "`range` already stops before its end. So this misses the last.",
        ),
        (f"range(1, len({name}))", "The first item has the index 0. So this loop misses it."),
    )
    return break_it(
        f"`count` must return how many times {wanted} is in the list.",
        code,
        good,
        bad,
        call="count([{}])",
        between=(0, 99),
        inputs=[[other, wanted], [wanted, other]],
        why=why,
        wrong={
            "The loop sees the items in the middle. Does it see both ends?": [other, wanted, other],
            f"Without a {wanted} in the list, a skipped item does not show.": [other],
        },
    )


@skill.asks("break", lesson=5)
def jumps_past(dice: Dice) -> Question:
    step = dice.randint(2, 5)
    goal = step * dice.randint(4, 18)
    field, name = dice.pick(("money", "weeks"), ("pages", "days"), ("points", "rounds"))
    code = f"""
        def {name}({field}):
            count = 0
            while {field} < {goal}:
                {field} += {step}
                count += 1
            return count
    """
    return break_it(
        f"`{name}` must count how many times it adds {step}, until `{field}` is {goal} or more.",
        code,
        f"< {goal}",
        f"!= {goal}",
        call=f"{name}({{}})",
        between=(goal - 3 * step, goal),
        inputs=[goal - 1],
        why=f"A step can jump past {goal}. Then `!= {goal}` stays true, and the loop never ends.",
        wrong={
            f"From there, the steps land exactly on {goal}. Must they always?": goal - 2 * step,
            "The loop does not start, and 0 is right. Try a number that needs some steps.": goal,
        },
    )


@skill.asks("break")
def leaves_too_early(dice: Dice) -> Question:
    _, name = dice.holder()
    wanted, other = dice.numbers(2, 1, 99)
    code = f"""
        def has_it({name}):
            for n in {name}:
                if n == {wanted}:
                    return True
            return False
    """
    return break_it(
        f"`has_it` must return `True` if {wanted} is in the list, and `False` if it is not.",
        code,
        "    return False",
        "        return False",
        call="has_it([{}])",
        between=(0, 99),
        inputs=[[other, wanted]],
        why="`return False` is inside the loop. So the function ends after the first item.",
        wrong={"The loop does look at the first item. Does it reach the second?": [wanted, other]},
    )


@skill.asks("predict")
def what_is_left(dice: Dice) -> Question:
    _, name = dice.holder()
    over = dice.pick(name, name, f"list({name})")
    test = f"n {dice.pick('<', '>')} {dice.randint(4, 6)}"
    code = f"""
        {name} = {dice.numbers(5)}
        for n in {over}:
            if {test}:
                {name}.remove(n)
        print({name})
    """
    if over == name:
        return predict(code, SKIPS, {SKIPS: code.replace(f"in {name}", f"in list({name})")})
    why = "The loop goes through a copy, which does not change. So it skips nothing."
    return predict(code, why, {why: code.replace(over, name)})


@skill.asks("predict")
def which_places(dice: Dice) -> Question:
    _, name = dice.holder()
    start, stop = dice.pick("", "1, "), dice.pick(f"len({name})", f"len({name}) - 1")
    code = f"""
        {name} = {dice.numbers(4)}
        seen = []
        for i in range({start}{stop}):
            seen.append({name}[i])
        print(seen)
    """
    return predict(
        code,
        "The first item has the index 0, and `range` stops just before its end.",
        {
            "`range` stops just before its end. It never gives the end itself.": code.replace(
                f"{stop})", f"{stop} + 1)"
            ),
            "The first item has the index 0. So index 1 is the second item.": code.replace(
                "range(1, ", "range(0, "
            ),
        },
    )
