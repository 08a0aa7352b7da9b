"""A paper through the command line, Python and pytest."""

import subprocess
import sys
from pathlib import Path

import pytest

import sgaproof as sga

START = "\\documentclass{article}\n\\begin{document}\nLet $a > 0$ and $b > 0$.\n"
RIGHT = "Then \\[ (a + b)^2 \\ge a^2 + b^2. \\]\n"
WRONG = "Then \\[ (a + b)^2 = a^2 + b^2. \\]\n"


@pytest.fixture
def paper(tmp_path):
    def write(body, **included):
        (tmp_path / "paper").mkdir(exist_ok=True)
        for name, text in {"main": f"{START}{body}\\end{{document}}\n", **included}.items():
            (tmp_path / "paper" / f"{name}.tex").write_text(text, encoding="utf-8")
        return "paper/main.tex"

    return write


def test_the_worst_step_comes_first_at_a_place_that_an_editor_can_follow(run, paper):
    outcome = run("check", paper(RIGHT + WRONG))
    assert outcome.status == 1
    assert outcome.out.startswith(f"{Path('paper/main.tex')}:5: suspect")
    assert "main.tex:4: proved from main.tex:3" in outcome.out


def test_json_has_one_line_for_each_step(run, paper):
    right, wrong = run("check", paper(RIGHT + "\\input{part}\n", part=WRONG), "--json").lines
    assert (right["file"], right["line"], right["status"]) == ("main.tex", 4, "proved")
    assert right["uses"] == ["main.tex:3"] and "counterexample" not in right
    assert (wrong["file"], wrong["line"], wrong["status"]) == ("part.tex", 1, "suspect")
    assert "2*a*b" in wrong["residual"] and {"a", "b"} <= wrong["counterexample"].keys()


@pytest.mark.parametrize("name", ["one.tex", "one", "./one.tex", "paper/one.tex", "one.tex:1"])
def test_only_takes_a_file_in_any_spelling(run, paper, name):
    main = paper("\\input{one}\n\\input{two}\n", one=RIGHT, two=WRONG)
    outcome = run("check", main, "--only", name, "--json")
    assert outcome.status == 0 and [step["file"] for step in outcome.lines] == ["one.tex"]


def test_only_takes_several_files(run, paper):
    main = paper(RIGHT + "\\input{one}\n\\input{two}\n", one=RIGHT, two=WRONG)
    outcome = run("check", main, "--only", "one.tex", "two.tex", "--json")
    assert [step["file"] for step in outcome.lines] == ["one.tex", "two.tex"]


def test_a_missing_file_keeps_the_check_from_passing(run, paper):
    outcome = run("check", paper(RIGHT + "\\input{lost}\n"))
    assert outcome.status == 3 and "main.tex:5: unread" in outcome.out and "lost" in outcome.out


def test_a_setting_file_makes_a_suspect_step_refuted(run, paper):
    Path("s.py").write_text("def extend(S, paper):\n    print('noise')\n    S.assume('a < 1')\n")
    outcome = run("check", paper(WRONG), "--setting", "s.py", "--json")
    assert outcome.status == 1 and outcome.lines[0]["status"] == "refuted"


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("x = 1", "s.py must define a function extend"),
        ("def extend(S paper): pass", "s.py:1: SyntaxError"),
        ("def extend(S, paper):\n    1/0", "s.py:2: ZeroDivisionError"),
        ("def extend(S, paper):\n    S.assume(paper['eq:none'])", "s.py:2: no formula has"),
        ("def extend(S, paper):\n    S.assume('a < 0')", "s.py:2: the hypotheses contradict"),
    ],
)
def test_a_fault_of_the_setting_file_is_told_at_its_line(run, paper, setting, complaint):
    Path("s.py").write_text(setting)
    outcome = run("check", paper(RIGHT), "--setting", "s.py")
    assert outcome.status == 2 and complaint in outcome.err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--annotate", "paper/main.tex", "--force"], "will not write over"),
        (["--annotate", "paper/part.tex", "--force"], "will not write over"),
        (["--annotate", "out.pdf"], "name a .tex file"),
        (["--only", "other.tex"], "not among the files of the paper: main.tex, part.tex"),
        (["--only", "main.tex"], "no displayed relation"),
        (["--symbolic"], "not for a paper"),
        (["3.47"], "name one main file"),
    ],
)
def test_a_wrong_option_is_refused_and_nothing_is_lost(run, paper, arguments, complaint):
    outcome = run("check", paper("\\input{part}\n", part=RIGHT), *arguments)
    assert outcome.status == 2 and complaint in outcome.err
    assert Path("paper/part.tex").read_text() == RIGHT


def test_the_options_of_a_paper_need_one(run):
    assert "are for a paper" in run("check", "3.47", "--annotate", "out.tex").err
    with pytest.raises(sga.InputError, match="are for a paper"):
        sga.check("3.47", only=["part.tex"])


def test_python_gives_the_same_verdicts(run, paper):
    main = paper(RIGHT + WRONG)
    report = sga.check(Path(main), annotate="copy.tex")
    assert report.to_dicts() == run("check", main, "--json").lines
    assert report["main.tex:5"].status == "suspect" and report.exit_status == 1
    assert Path("copy.tex").exists()


@pytest.mark.long
def test_pytest_makes_a_test_of_each_step_and_leaves_an_annotated_copy_alone(run, paper):
    run("check", paper(RIGHT + "\\input{part}\n", part=WRONG), "--annotate", "paper/copy.tex")
    command = [sys.executable, "-m", "pytest", "--sgaproof", "paper", "-p", "no:cacheprovider"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in printed and "part.tex:1: suspect" in printed


def test_fractions_that_cancel_need_only_their_denominator(run, paper):
    step = "Then \\[ \\frac{1}{L} - \\frac{L}{2 L^2} = \\frac{1}{2 L}. \\]\n"
    [found] = run("check", paper(step), "--json").lines
    assert found["status"] == "conditional" and "L" in found["needs"][0]


@pytest.mark.parametrize("option", [{"symbolic": True}, {"seed": 1}, {"property_tests": 5}])
def test_python_refuses_the_options_of_proof_files(option):
    with pytest.raises(sga.InputError, match="not for a paper"):
        sga.check("main.tex", **option)
