"""Lab 1's worked solution: the published deal, the program in a terminal, and the steps."""

import importlib.util
import os
import re
import signal
import subprocess
import sys

import nbformat
import pytest

import cardkit
from cardkit.checking.failures import CheckFailed
from courses import ROOT

PROGRAM = ROOT / "solutions" / "lab1_cards" / "deal_hands.py"
PUBLISHED_ORDER = """
    4 7 5 3 J J K 6 K 9 3 2 8 Q A 7 J 6 10 9 4 10 J 9 5 5
    K 2 5 6 3 K 8 Q 4 A 6 7 9 Q 8 10 2 Q 8 4 A 3 7 2 A 10
""".split()  # noqa: SIM905
PUBLISHED_HANDS = ["4 K 8 10 5", "7 6 Q 9 5", "5 K A 4 K", "3 9 7 10 2", "J 3 J J 5", "J 2 6 9 6"]
UTF8 = os.environ | {"PYTHONUTF8": "1"}


@pytest.fixture
def program():
    spec = importlib.util.spec_from_file_location("deal_hands", PROGRAM)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def ranks(text):
    return text.translate(str.maketrans("", "", "♣♢♡♠[],")).split()


def in_terminal(typed):
    command = [sys.executable, "-I", "-S", "-X", "utf8", PROGRAM]  # no cardkit, no packages
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=60)


def test_the_published_six_player_deal(program, monkeypatch, capsys):
    def stack(cards):
        for rank in PUBLISHED_ORDER:  # move the first card of that rank to the bottom
            card = next(card for card in cards if ranks(str(card)) == [rank])
            cards.remove(card)
            cards.append(card)

    monkeypatch.setattr("random.shuffle", stack)
    monkeypatch.setattr("builtins.input", lambda prompt: "6")
    program.DealHands.main()

    printed = capsys.readouterr().out
    dealing, rest = printed.split("Shuffled\n")[1].split("What remains\n")
    lines = dealing.splitlines()
    assert ranks(" ".join(lines[:4])) == PUBLISHED_ORDER
    assert [" ".join(ranks(line)) for line in lines[4:]] == PUBLISHED_HANDS
    remains = ranks(rest.split("Test error handling")[0])
    assert len(remains) == 22
    assert remains == PUBLISHED_ORDER[30:]


def test_the_handouts_example_is_a_true_run_of_the_solution(program, monkeypatch, capsys):
    handout = nbformat.read(ROOT / "release" / "lab1_cards" / "4_deal_hands.ipynb", 4)
    text = next(cell.source for cell in handout.cells if "```text\nA brand new" in cell.source)
    example = text.split("```text\n")[1].split("```")[0]
    order = example.split("Shuffled")[1].split()[:52]
    answers = iter(["lots", "2"])

    def ask(prompt):
        print(prompt + (answer := next(answers)))
        return answer

    def stack(cards):
        cards.sort(key=lambda card: order.index(str(card).strip()))

    monkeypatch.setattr("random.shuffle", stack)
    monkeypatch.setattr("builtins.input", ask)
    program.DealHands.main()
    assert capsys.readouterr().out == example


def test_the_program_runs_in_a_terminal():
    run = in_terminal("lots\n11\n 3 \n")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith("A brand new, fresh deck\n 2♣  3♣")
    assert run.stdout.count("How many players? ") == 3
    assert run.stdout.count("[") == 3
    assert run.stdout.endswith("rank not valid: 15\nsuit not valid: -1\ndeck is empty\n")


def test_the_program_ends_cleanly_when_input_does():
    run = in_terminal("lots\n")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("How many players? ") == 2
    assert "What remains" not in run.stdout


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_the_program_ends_cleanly_on_ctrl_c():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, PROGRAM],
        env=UTF8,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # off in background jobs
        **pipes,
    ) as child:
        seen = b""
        while not seen.endswith(b"How many players? "):
            more = child.stdout.read1()
            assert more, f"the program ended before it asked: {seen}"
            seen += more
        child.send_signal(signal.SIGINT)
        _, errors = child.communicate(timeout=60)
    assert (child.returncode, errors) == (0, b"")


def without(*methods):
    return [rf"(?s)    def {name}\(.*?(?=\n\n|\Z)" for name in methods]


def main_until(line):
    return [rf"(?s)        {re.escape(line)}.*?(?=    @staticmethod)"]


VALIDATION = [r"        if not \(isinstance.*\n.*\n"]
# For each step, what to cut from the worked answer to leave it as it stood after that step.
STEPS = {
    "1_card": [[r"(?s)    def __init__.*"], VALIDATION + without("__str__"), without("__str__")],
    "2_deck": [
        without("__len__", "__str__", "deal_card", "shuffle"),
        without("__str__", "deal_card", "shuffle"),
        without("deal_card", "shuffle"),
        without("shuffle"),
    ],
    "3_hand": [without("add_card", "__str__"), without("__str__")],
    "4_deal_hands": [
        main_until("deck.shuffle()"),
        main_until("players = DealHands"),
        main_until("for hand in DealHands"),
        main_until('print("What remains")'),
        main_until('print("Test error handling")'),
    ],
}


@pytest.mark.parametrize(
    ("notebook", "step"), [(name, n + 1) for name in STEPS for n in range(len(STEPS[name]))]
)
def test_a_check_passes_as_soon_as_its_step_is_right(notebook, step, program, capsys):
    cells = nbformat.read(PROGRAM.with_name(f"{notebook}.ipynb"), 4).cells
    answer = next(cell.source for cell in cells if cell.id == notebook[2:])
    for pattern in STEPS[notebook][step - 1]:
        answer = re.sub(pattern, "", answer)
    names = vars(program) | {"cardkit": cardkit}
    exec(answer, names)

    checks = [cell.source for cell in cells if "_step_" in cell.id]
    for check in checks[:step]:
        exec(check, names)
    assert capsys.readouterr().out.count("✓") == step
    with pytest.raises(CheckFailed, match=f"Step {step + 1}"):
        exec(checks[step], names)
