from cardkit.questions import GAP, Dice, Question, Skill, block, order, predict
from cardkit.questions.course._parts import plain_class

skill = Skill("arguments", "Match the arguments to `self` and the parameters", lessons=[1, 11])

BEFORE_THE_DOT = "`self` is the object before the dot. The arguments fill the other parameters."
BY_ITSELF = "Python passes the object before the dot as the first argument. You do not write it."


@skill.asks("predict")
def one_gives_to_another(dice: Dice) -> Question:
    kind, field = dice.counter()
    a, b = dice.people(2)
    one, two = dice.numbers(2, 5, 12)
    loses, gains = dice.mixed(["self", "other"])
    caller, argument = dice.mixed([a, b])
    n = dice.randint(1, 4)
    call = dice.pick(*[f"{caller}.move("] * 2, f"{kind}.move({caller}, ") + f"{argument}, {n})"
    code = f"""
        {plain_class(kind, field)}
            def move(self, other, n):
                {loses}.{field} -= n
                {gains}.{field} += n

        {a} = {kind}({one})
        {b} = {kind}({two})
        {call}
        print({a}.{field}, {b}.{field})
    """
    why = f"In `{call}`, `self` is `{caller}`, `other` is `{argument}`, and `n` is {n}."
    wrong = {why: code.replace(call, f"{argument}.move({caller}, {n})")}
    if call.startswith(kind):
        why = f"`{call}` is the long way to write `{caller}.move({argument}, {n})`. {why}"
        wrong[f"A call through the class is allowed. {why}"] = code.replace(
            f"{kind}.move(", f"{caller}.move("
        )
    else:
        wrong[f"No argument is missing. {BY_ITSELF}"] = code.replace(
            f"{caller}.move", f"{kind}.move"
        )
    return predict(code, why, wrong)


@skill.asks("predict")
def count_the_arguments(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, two = dice.numbers(2)
    it = kind.lower()
    right = f"{it}.plus({two})"
    call = dice.pick(
        right, f"{kind}.plus({it}, {two})", f"{it}.plus({it}, {two})", f"{kind}.plus({two})"
    )
    code = f"""
        {plain_class(kind, field)}
            def plus(self, n):
                return self.{field} + n

        {it} = {kind}({start})
        print({it}.{field})
        print({call})
    """
    if call == f"{it}.plus({it}, {two})":
        why = f"{BY_ITSELF} So this call gives three arguments to two parameters."
    elif call == f"{kind}.plus({two})":
        why = (
            f"`{kind}` is the class, not an object. So {two} becomes `self`, and `n` gets nothing."
        )
    else:
        why = (
            f"`{right}` and `{kind}.plus({it}, {two})` are the same call. Both fill `self` and `n`."
        )
        return predict(code, why, {why: code.replace(call, f"{kind}.plus({two})")})
    return predict(code, why, {why: code.replace(call, right)})


@skill.asks("predict")
def by_place_not_by_name(dice: Dice) -> Question:
    kind, field = dice.counter()
    plus, minus = dice.pick(("won", "lost"), ("bought", "sold"), ("new", "old"))
    start, one, two = dice.randint(10, 20), *dice.numbers(2)
    first, second = dice.mixed([plus, minus])
    given = f"{second}, {first}"  # so that matching by name gives another answer
    it = kind.lower()
    code = f"""
        {plain_class(kind, field)}
            def update(self, {first}, {second}):
                self.{field} = self.{field} + {plus} - {minus}

        {plus} = {one}
        {minus} = {two}
        {it} = {kind}({start})
        {it}.update({given})
        print({it}.{field})
    """
    why = (
        f"Arguments go by place, not by name. The first one fills `{first}`, and the second fills "
        f"`{second}`. `self` is `{it}`."
    )
    return predict(
        code,
        why,
        {
            why: code.replace(f"update({given})", f"update({first}, {second})"),
            f"No argument is missing. {BY_ITSELF}": code.replace(f"{it}.update", f"{kind}.update"),
        },
    )


@skill.asks("order")
def move_them_all(dice: Dice) -> Question:
    kind, field = dice.counter()
    a, b = dice.people(2)
    name, source, target = dice.pick(("give_all", "self", "other"), ("take_all", "other", "self"))
    lines = [
        f"def {name}(self, other):",
        f"    {target}.{field} += {source}.{field}",
        f"    {source}.{field} = 0",
    ]
    extra, why_not = dice.pick(
        ((0, f"def {name}(other):"), f"A method needs `self` first. {BY_ITSELF}"),
        ((0, f"def {name}(other, self):"), "The first parameter gets the object before the dot."),
        ((1, f"    {source}.{field} += {target}.{field}"), BEFORE_THE_DOT),
    )
    start, end = (a, b) if source == "self" else (b, a)
    one, two = dice.numbers(2)
    return order(
        f"`{a}` and `{b}` are `{kind}` objects. `{a}.{name}({b})` moves all {field} from "
        f"`{start}` to `{end}`.",
        f"{plain_class(kind, field)}\n\n    {GAP}",
        block(*lines),
        extra[1].strip(),
        [
            f"{a} = {kind}({one})\n{b} = {kind}({two})\n{a}.{name}({b})\n"
            f"print({a}.{field}, {b}.{field})"
        ],
        f"`self` is `{a}`, the object before the dot. `other` is `{b}`.",
        {
            why_not: block(*lines).replace(lines[extra[0]], extra[1]),
            "Move the number before you set it to 0.": block(lines[0], lines[2], lines[1]),
        },
    )
