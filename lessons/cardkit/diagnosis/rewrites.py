"""The small changes that are tried on a statement that Python cannot read."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from cardkit.diagnosis.spelling import nearest
from cardkit.diagnosis.unreadable import HEADER, TEXT, masked

FOREIGN, NAME = "Not how Python writes it", "A name is not allowed"
QUOTE, UNCLOSED, UNOPENED = "A quote is missing", "A bracket is not closed", "A bracket is missing"
_WRONG_WORD = "A word is misspelt"
COLON, COMMA, EXTRA = "A colon is missing", "A comma is missing", "Something is left over"
_LOOK_ALIKES = dict(zip("“”„«»‘’´`–—−×。", '"""""\'\'\'\'---*.', strict=True))
_LOOK_ALIKES |= {"\u200b": "", "\ufeff": "", "≤": "<=", "≥": ">=", "≠": "!="}
_WORD = rf"\b(?!(?:{'|'.join(filter(str.islower, keyword.kwlist))})\b)\w++"
_VALUE = rf"(?:{_WORD}|[)\]}}]|{TEXT}++)"  # the last token of one


@dataclass(frozen=True)
class Rewrite:
    """Replaces the pattern `old` with `new`. Unless `raw`, it skips strings and comments."""

    kind: str
    old: str
    new: str | Callable[[str], list[str]]
    why: str = "Python writes `{new}`, not `{old}`."
    cost: int = 0  # 0 is for what is always wrong, whatever else is wrong with the statement
    when: str = ""  # a pattern that the statement must hold
    raw: bool = False

    def tries(self, statement: str, code: str) -> Iterator[tuple[str, int, str, int]]:
        """Each changed statement, with the place, reason and cost. The last changes every place."""
        if not re.search(self.when, code):
            return
        habit, places, first = statement, [], re.split(r"\W", code.strip())[0]
        for found in reversed(list(re.finditer(self.old, statement if self.raw else code))):
            left, right = found.span()
            old = statement[left:right]
            news = self.new(old) if callable(self.new) else [_filled(self.new, found, statement)]
            for new in news:
                why = self.why.format(old=old.strip(), new=new.strip(), first=first)
                places.append((left, why))
                yield statement[:left] + new + statement[right:], left, why, self.cost
            habit = habit[:left] + news[0] + habit[right:] if news else habit
        if places[1:]:
            yield habit, *places[-1], self.cost and self.cost + 1


def _filled(new: str, found: re.Match[str], statement: str) -> str:
    return re.sub(r"\\(\d)", lambda group: statement[slice(*found.span(int(group[1])))], new)


def _plain(odd: str) -> list[str]:
    plain = _LOOK_ALIKES.get(odd, unicodedata.normalize("NFKC", odd))
    return [plain] if plain != odd else []


def _keywords(word: str) -> list[str]:
    close = get_close_matches(word.lower(), keyword.kwlist, cutoff=0.8)
    return [] if word == "int" else nearest(word, keyword.kwlist) or close


# fmt: off
_ALWAYS = [
    Rewrite("A character only looks right", r"[^\S -~\t\n]|[\u200b\ufeff]", _plain,
            "this line has a character that cannot be seen. Type its spaces again."),
    Rewrite("A character only looks right", rf"[^\s\w -~{TEXT}]|`", _plain,
            "this {old} only looks like `{new}`. Delete it, and type `{new}` yourself."),
    Rewrite(FOREIGN, r"\b(else +if|elseif|elsif)\b", "elif"),
    Rewrite(FOREIGN, r"\belse(?=[ (].*\S.*:\s*\Z)", "elif",
            "`else` takes no condition. With one, write `elif`.", when=r"\A\s*else"),
    Rewrite(_WRONG_WORD, r"\b(Class|Def|If|Elif|Else|For|While)\b", lambda w: [w.lower()],
            "`{old}` should be `{new}`, in small letters.", when=rf"\A{HEADER}"),
    Rewrite(FOREIGN, r" *&& *", " and "),
    Rewrite(FOREIGN, r" *\|\| *", " or "),
    Rewrite(FOREIGN, r"!(?=[\w(])", "not "),
    Rewrite(FOREIGN, r"===", "=="),
    Rewrite(FOREIGN, rf"\b(end|sep) *(?={TEXT})", r"\1=", when=r"\bprint\b"),
    Rewrite(FOREIGN, r"!==|<>|=!|=/=|\bnot ==?", "!="),
    Rewrite(FOREIGN, r"(?<!=)==?([<>])", r"\1="),
    Rewrite(FOREIGN, r"([<>])==", r"\1="),
    Rewrite(FOREIGN, r"(\*\*|//|[-+*/%<>=!]) +=(?!=)", r"\1=", "`{new}` has no space in it."),
    Rewrite(FOREIGN, r"([-+])\1(?=;?\s*\Z)", r" \1= 1"),
    Rewrite(FOREIGN, r"\bis ((?:not )?in\b|[<>]=?|[=!]=)", r"\1"),
    Rewrite(FOREIGN, r"(?<=\bprint)(?: +|\b)([^\s(=.,)](?:.*\S)?)", r"(\1)",
            "`print` needs parentheses around what it prints."),
    Rewrite(FOREIGN, r"(?<![\w.])0+(?=[1-9]\d*\b)", "", "a whole number must not start with 0."),
    Rewrite(COLON, r"(?<![:\s]) *;(?=\s*\Z)|(?<![:;(])(?<!\belif)(?<=\S)(?=\s*\Z)", ":",
            "a line that starts with `{first}` must end with a colon, `:`.",
            when=rf"\A(?:{HEADER}|\s*(?:match|case) )"),
]
_PERHAPS = [
    Rewrite(_WRONG_WORD, rf"(?<!\.){_WORD}", _keywords, "`{old}` should be `{new}`.", 1),
    Rewrite(_WRONG_WORD, r"(?<!\S)i[snd](?=[ (])", "if", "`{old}` should be `if`.", 1,
            r"\A\s*i[snd]\b"),
    Rewrite(FOREIGN, r"\bcatch\b", "except", cost=1),
    Rewrite(FOREIGN, r"\bthrow( new)?\b", "raise", cost=1),
    Rewrite(FOREIGN, r"\b(function|func)\b", "def", cost=1),
    Rewrite(FOREIGN, r"\bfor(?!.* in )\b", "while", "to repeat on a condition, write `while`.", 1,
            when=r"[<>]|[=!]="),
    Rewrite(FOREIGN, r"\belif(?= *:)", "else", "with no condition, write `else`, not `elif`.", 1),
    Rewrite(FOREIGN, r"(?<!\S)//(?= *[A-Za-z])", "#", "a comment starts with `#` in Python.", 1),
    Rewrite(FOREIGN, r" extends (\w+)", r"(\1)", "a class names its parent so: `{new}`.", 1),
    Rewrite(FOREIGN, r"\b(?:new|var|let|const|int|float|double|str|bool|the) (?=\w)| then\b", "",
            "Python needs no `{old}` here. Leave it out.", 2),
    Rewrite(FOREIGN, r"(?<=def )self\.", "", "after `def`, a name has no `self.` in front.", 1),
    Rewrite("`=` and `==` are mixed up", r"(?<![-+*/%=<>!:])=(?!=)", "==",
            "`=` gives a name a value. To ask whether two things are equal, write `==`.", 1,
            when=r"\b(if|elif|while|return|assert)\b|=.*\bfor\b"),
    Rewrite(COLON, rf"(?<=[\w)\]{TEXT}])(?= +\w)", ":", "a colon, `:`, is missing.", 2,
            when=rf"\A{HEADER}(?!.*:\s*\Z)"),
    Rewrite("Two lines in one", r"(?<=\)) *(?=\w+ ?[(=.])", "; ",
            "two statements stand on this line. Give each a line of its own.", 3),
    Rewrite("`def` is missing", r"(?<!\S)(?=\w+ ?\()", "def ", "the word `def` is missing.", 1),
    Rewrite(UNOPENED, r"(?<=def )(\w+) *(?=:)", lambda name: [f"{name}()", f"{name}(self)"],
            "a `def` needs parentheses after its name: `{new}`.", 1),
    Rewrite(UNOPENED, rf"\b(range|len|int|str|float|input|format) (\w+\([^()]*\)|{_VALUE})",
            r"\1(\2)", "a call needs parentheses: `{new}`.", 1),
    Rewrite("A space is missing", r"\b(def|class|return|import|if|elif|while)\.?(?=\w)", r"\1 ",
            "a space is missing after `{new}`.", 1),
    Rewrite(COMMA, rf"({_VALUE})(?=\s*(?:{_WORD}|[{TEXT}{{]|(?<=\s)[-(\[]))", r"\1,",
            "a comma is missing after `{old}`.", 1),
    Rewrite("A `+` is missing", rf"({TEXT}++) *(?={_WORD})|({_VALUE}) *(?={TEXT})", r"\1\2 + ",
            "a `+` is missing after `{old}`, to join the parts of this text.", 1),
    Rewrite("A `*` is missing", r"((?<!/)\b\d+(?=[A-Za-z])|\)(?=\d+ *[-+*/)]))", r"\1 * ",
            "to multiply, write a `*` after `{old}`.", 1),
    Rewrite("A `*` is missing", r"(?<=/)(\d+)([A-Za-z]\w*)", r"(\1 * \2)",
            "to multiply, write a `*`: `{new}`.", 1),
    Rewrite(UNOPENED, r"(?:(?<== )|(?<==)|(?<=return ))(\w.* for .* in .*[^:\s])\s*\Z", r"[\1]",
            "a list that is made with `for` stands in square brackets: `{new}`.", 2),
    Rewrite("Two lines in one", r"(?: and | *, *)(?=[\w.]+ *[-+]?=[^=])", "; ",
            "`{old}` cannot join two assignments. Give each a line of its own.", 2,
            r"\A\s*[\w.]+ *[-+]?=[^=]"),
    Rewrite("An assignment is backwards", r"(?<!\S)(\S.*?) *= *([\w.]+)(?=\s*\Z)", r"\2 = \1",
            "the name that gets the value stands on the left: `{new}`.", 2,
            r"\A[^=(]*[-+*/] *\w+ *="),
    Rewrite("A dot is missing", r"\b(self|cls) +(?=\w)", r"\1.", "a dot is missing: `{new}`.", 1),
    Rewrite(NAME, r"(?<=\w) (?=\w)", lambda _: ["_"], "a name cannot have a space in it.", 2,
            when=rf"\A\s*((def|class) \w+ \w|{_WORD}( \w+)+ *=)"),
    Rewrite("A space in a name", r"(?<=[a-z]) (?=\w)", lambda _: ["_", ""],
            "a name cannot have a space in it.", 1),
    Rewrite(NAME, r"\b(\d+[A-Za-z_]\w+)", r"_\1", "a name cannot start with a digit: `{old}`.", 2),
    Rewrite(NAME, rf"\b(?!{_WORD})(\w+)(?= *(?:[-+]?=[^=]|[,)]))", r"\1_",
            "`{old}` is one of Python's own words. Choose another name.", 2, when=r"=|\bdef\b"),
    Rewrite("A colon too many", r"(?<!:):(?=\s*\Z)", "",
            "this line starts no block, so it must not end with a colon.", 1),
    Rewrite(EXTRA, r"(?<=([,.:]))\s*\1|[.\\?$](?=\s*\Z)|[.+](?= *[,)])|\.(?=[\[(])"
            r"|(?<=\(),(?!\))", "", "there is one `{old}` too many.", 2),
    Rewrite(COMMA, r"(?<=\w)[:;](?=.*[\w)])", ",", "Python wants a comma here, not `{old}`.", 3,
            when=r"\brange\(|\bfor\b|\(.*;"),
    Rewrite(QUOTE, r"(?<=\()([A-Za-z]+(?: \w+)+[ :!?.]*|[-*,#_]+)(?=\))", r'"\1"',
            "a text needs quotes around it: `{new}`.", 4, when=r"(print|input|split|Error) ?\("),
    Rewrite("A bracket is wrong", r"(?<=\w)\(([^()]*:[^()]*)\)", r"[\1]",
            "a slice stands in square brackets: `{new}`.", 1, r"\A(?!.*\b(range|print|def)\b)"),
    Rewrite("A bracket is wrong", r"(?<=\w)\(((?:[^()]|\([^()]*\))+)\)(?=(,.*)? *[-+]?=[^=])",
            r"[\1]", "an item of a list or a dictionary stands in square brackets: `{new}`.", 2),
    Rewrite(QUOTE, r"""(?s)\A(?=.*(?:""|''))(\s*)(["'])\2{0,3}(.*[^"'])\2{0,4}\s*\Z""",
            r"\1\2\2\2\3\2\2\2", "a docstring must begin and end with three quotes.", 1,
            rf"\A\s*[{TEXT}\"']", True),
    Rewrite(QUOTE, r"'([^'\"]*\w'\w[^'\"]*)'", r'"\1"',
            "the `'` inside this text ends it early. Put the text between `\"` and `\"`.", 1,
            raw=True),
    Rewrite(UNCLOSED, r"""(\{[^{}"']*?[\w)\]])(?=["']|\s*\{| \w)""", r"\1}",
            "a `{{` in this f-string is never closed. A `}}` is missing.", 1, TEXT, True),
]
# fmt: on


def rewrites(statement: str) -> list[Rewrite]:
    """The rewrites to try. Brackets and quotes are changed only where they do not pair up."""
    code = masked(statement)
    marks = [mark for mark in "\"'" if statement.count(mark) % 2 and re.search("[\"']", code)]
    return [*_ALWAYS, *_PERHAPS, *_quotes(marks), *_brackets(code)]


def _quotes(marks: list[str]) -> Iterator[Rewrite]:
    for mark in marks:
        why = "a text must end with the same kind of quote that it begins with."
        yield from (Rewrite(QUOTE, other, mark, why, 1, raw=True) for other in {*marks} - {mark})
        ends = r"(?m)(?=[,:)\[\]}]|\.\w+\(| [+%*]|(?<! )[+%*]| (?:if|else|in|or|and) |$)"
        yield Rewrite(
            QUOTE, ends, mark, f"a text here has no closing quote, `{mark}`.", 2, raw=True
        )
        both = f"this line needs a closing quote and a bracket at its end: `{mark})`."
        yield Rewrite(QUOTE, r"(?<=[^)\s])(?=\s*\Z)", f"{mark})", both, 3, r"\(", raw=True)
        starts = r"((?:[(\[{]|[,=+:] ?|\b(?:return|yield|in|else|case) |(?m:^) +)[fr]?)(?!\s)"
        why = f"a text here has no opening quote, `{mark}`."
        yield Rewrite(QUOTE, starts, rf"\1{mark}", why, 2, raw=True)


def _brackets(code: str) -> Iterator[Rewrite]:
    for opener, closer in ("()", "[]", "{}"):
        missing, it = code.count(opener) - code.count(closer), re.escape(closer)
        if missing > 0:
            why = "a bracket is opened and never closed: `{new}` is missing."
            ends = rf"(?<=[\w{TEXT})\]}}(\[{{])(?![\w{TEXT}(])(?!(?<=self)\.)|(?<=,)(?=\s*\Z)"
            yield Rewrite(UNCLOSED, ends, closer * missing, why, 1)
            why = "this bracket must be closed with `{new}`, not with `{old}`."
            yield Rewrite("A bracket is wrong", r"[])}]", closer, why, 1)
        elif missing < 0:
            why = "there is one `{old}` too many: it closes a bracket that was never opened."
            yield Rewrite("A bracket too many", rf"(?<={it}){it}", "", why, 1)
            yield Rewrite("A bracket too many", it, "", why, 2)
            why = "a bracket is closed that was never opened: `{new}` is missing."
            yield Rewrite(UNOPENED, rf"(?<!{TEXT})|(?!{TEXT})", opener, why, 2)
