"""Guesses at a word or a sign that Python writes in another way."""

import keyword
import re

from cardkit.diagnosis.spelling import nearest
from cardkit.diagnosis.unreadable import Guess, Guesses, Unreadable

FOREIGN = "Not how Python writes it"
EQUALS = "`=` and `==` are mixed up"
# What is written, what Python wants there, and the reason if there is more to say than that.
REWRITES = [
    (r"\b(else if|elseif|elsif)\b", "elif", ""),
    (r"\belse(?= +[^ :].*:$)", "elif", "`else` takes no condition. With one, write `elif`."),
    (r"\belif(?= *:)", "else", "`elif` needs a condition. With none, write `else`."),
    (r"\bcatch\b", "except", ""),
    (r"\bthrow( new)?\b", "raise", ""),
    (r"\b(function|func)\b", "def", ""),
    (r"&&", "and", ""),
    (r"\|\|", "or", ""),
    (r"!(?=[\w(])", "not ", ""),
    (r"===|(?<== )=(?= )", "==", ""),
    (r"!==|<>|=!|=/=|\bnot ==?", "!=", ""),
    (r"=<|< =", "<=", ""),
    (r"=>|> =", ">=", ""),
    (r"\+ =", "+=", ""),
    (r"- =", "-=", ""),
    (r"\+\+$", " += 1", ""),
    (r"--$", " -= 1", ""),
    (r"\bis in\b", "in", ""),
    (r"\bis not in\b", "not in", ""),
    (r"(?<!\S)//(?= *[A-Za-z])", "#", "a comment starts with `#` in Python."),
    (r"\b(?:new|var|let|const) (?=\w)", "", "Python needs no `{old}` here. Leave it out."),
    (r"\bdef(?=_)", "def ", "a space is missing after `def`."),
    (r"(?<=def )self\.", "", "a method's name has no `self.` in front of it after `def`."),
    (r"(?<=def )(\w+) *(?=:)", r"\1(self)", "a `def` needs parentheses after its name."),
    (r" extends (\w+)", r"(\1)", "a class names its parent in parentheses: `{new}`."),
    (r"\b0+(?=[1-9]\d*\b)(?<!\.0)", "", "a whole number must not start with 0."),
]
ASSIGNMENT = r"(?<![-+*/%=<>!:])=(?!=)"


def other_languages(cell: Unreadable) -> Guesses:
    for n in range(cell.begins(cell.at), cell.last + 1):
        code, line = cell.code[n], cell.lines[n]
        if found := re.match(r"\s*print( +)[^ (=]", code):
            why = "`print` needs parentheses around what it prints."
            fixed = cell.spliced(
                n, found.start(1), len(code), f"({line[found.end(1) : len(code)]})"
            )
            yield Guess(FOREIGN, n, why, fixed)
        for pattern, new, reason in REWRITES:
            if matches := list(re.finditer(pattern, code)):
                old, first = matches[0][0].strip(), matches[0].expand(new).strip()
                why = (reason or "Python writes `{new}`, not `{old}`.").format(old=old, new=first)
                yield Guess(FOREIGN, n, why, cell.changed({n: _swapped(line, matches, new)}))
        signs = list(re.finditer(ASSIGNMENT, code))
        if (
            re.search(r"\b(if|elif|while|return|assert|and|or)\b", code)
            or n > cell.begins(n)
            or signs[1:]
        ):
            why = "`=` gives a name a value. To ask whether two things are equal, write `==`."
            for chosen in [*([sign] for sign in signs), *([signs] if len(signs) > 1 else [])]:
                yield Guess(EQUALS, n, why, cell.changed({n: _swapped(line, chosen, "==")}))


def _swapped(line: str, matches: list[re.Match[str]], new: str) -> str:
    for found in reversed(matches):
        line = line[: found.start()] + found.expand(new) + line[found.end() :]
    return line


def misspelt(cell: Unreadable) -> Guesses:
    for n in range(cell.begins(cell.at), cell.last + 1):
        for found in re.finditer(r"(?<![.\w])[A-Za-z]+\b", cell.code[n]):
            word = found[0]
            if keyword.iskeyword(word):
                if re.match(r" *=[^=]", cell.code[n][found.end() :]):
                    why = f"`{word}` is one of Python's own words. Choose another name."
                    yield Guess(
                        "A name is taken", n, why, cell.spliced(n, *found.span(), word + "_")
                    )
                continue
            for meant in nearest(word, keyword.kwlist):
                why = f"`{word}` should be `{meant}`"
                why += ", in small letters." if word.lower() == meant else "."
                yield Guess("A word is misspelt", n, why, cell.spliced(n, *found.span(), meant))
