"""With one given unread, a slip is still accused, and a step that needs the given is not."""

import re

import pytest
from short_papers import outline_of

from sgaproof.errors import InputError
from sgaproof.papers.diagnosis import diagnose
from sgaproof.papers.settings import Settings
from sgaproof.papers.settings.scene import Passage
from sgaproof.papers.tactics import CHEAP, establish

SLOPE = r"\|\nabla f(x_k)\|^2"
MOMENT = r"\mathbb{E}_k \|g_k\|^2"
GD = ["smooth(f; L)", r"\gamma > 0", r"step: x_{k+1} = x_k - \gamma \nabla f(x_k)"]
SGD = [*GD[:2], r"step: x_{k+1} = x_k - \gamma g_k", r"\mathbb{E}_k[g_k] = \nabla f(x_k)"]
SUM = [r"def: f(x) = \frac1n \sum_{i=1}^n f_i(x)", "smooth(f_i; L) @ i", "minimiser(x^*; f)"]
SPREAD = r"\frac1n \sum_{i=1}^n \|\nabla f_i(x^*)\|^2"
LOST_HALF = rf"f(x_{{k+1}}) \le f(x_k) - \gamma {SLOPE}"

# What is read, what is not, true steps that need it, and false ones.
CASES = {
    "a lower bound": (
        GD,
        r"f(y) \ge B @ y",
        [r"f(x_0) - f(x_k) \le f(x_0) - B"],
        [LOST_HALF],
    ),
    "a bound on the step-size": (
        GD,
        r"\gamma \le 1/L",
        [r"f(x_{k+1}) \le f(x_k)", r"\gamma^2 L \le \gamma"],
        [LOST_HALF],
    ),
    "a bound on the noise": (
        SGD,
        rf"{MOMENT} \le {SLOPE} + \sigma^2",
        [rf"\gamma {MOMENT} \le \gamma {SLOPE} + \gamma \sigma^2"],
        [rf"{MOMENT} \le {SLOPE}", r"\gamma \sigma^2 \le \gamma \sigma^2 / 2"],
    ),
    "a constant that only the step-size shows": (
        [*SGD, r"\gamma \le 1/(\rho L)"],
        rf"{MOMENT} \le \rho {SLOPE}",
        [rf"\gamma L {MOMENT} \le {SLOPE}", rf"{MOMENT} \le \rho {SLOPE}"],
        [],
    ),
    "a constant that is zero on a plain instance": (
        [*SUM, r"\sigma > 0"],
        rf"def: \sigma^2 = {SPREAD}",
        [rf"2 \cdot {SPREAD} = 2 \sigma^2"],
        [],
    ),
    "a tuned step-size": (
        [*GD, "R > 0", "G > 0"],
        r"\gamma = R/G",
        [r"R^2/\gamma + \gamma G^2 \le 2 R G"],
        [r"R^2/\gamma + \gamma G^2 \le R^2/\gamma"],
    ),
    "a bound with no constant": (GD, r"\|\nabla f(y)\| \le 1 @ y", [rf"{SLOPE} \le 1"], []),
    "a vector with no definition": (
        GD,
        r"def: v_k = 2 x_k",
        [r"\|v_k\|^2 \le 4 \|x_k\|^2"],
        [r"2 \langle v_k, x_k \rangle \le \|v_k\|^2 + \frac12 \|x_k\|^2"],
    ),
    "an update": (
        [*GD[:2], "minimiser(x^*; f)"],
        r"step: x_{k+1} = x_k - \nabla f(x_k) / L",
        [r"f(x_{k+1}) \le f(x_k)"],
        [r"f(x_{k+1}) + 3 L \le f(x_k) + L"],
    ),
    "a term that is gained": (
        GD[:2],
        r"step: x_{k+1} = x_k / 2",
        [
            r"\|x_{k+1}\|^2 + \|x_k\|^2 \le 2 \|x_k\|^2",
            r"\langle x_{k+1}, 2 x_{k+1} - x_k \rangle = 0",
        ],
        [],
    ),
    "a quality in words": (
        [*GD, "minimiser(x^*; f)"],
        "$f$ is well rounded",
        [r"f(x_k) - f(x^*) \le \langle \nabla f(x_k), x_k - x^* \rangle"],
        [LOST_HALF],
    ),
    "a fixed point": (
        [*SGD, rf"{MOMENT} \le {SLOPE} + \sigma^2"],
        r"\nabla f(z) = 0",
        [r"\|\nabla f(z)\|^2 + \sigma^2 \le \sigma^2"],
        [
            r"\|x_0 - z\|^2 + 3 \sigma^2 \le 2 \|x_0 - z\|^2 + \sigma^2",
            r"\mathbb{E}[\|x_k - z\|^2] = (\mathbb{E}[\|x_k - z\|])^2",
        ],
    ),
    "words that name no symbol": (GD, "the problem is tame", [LOST_HALF], []),
    "words that no plain instance meets": (
        SGD,
        "the oracle is exact",
        [rf"{MOMENT} \le {SLOPE}"],
        [],
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("case", CASES)
def test_an_unread_given_excuses_only_the_steps_that_it_could_save(case, monkeypatch):
    givens, unread, true, false = CASES[case]
    outline = outline_of([*givens, unread], [*true, *false])
    lost, claims = outline.statements[len(givens)], outline.statements[len(givens) + 1 :]
    if " is " in unread:
        lost.says, lost.mentions = None, tuple(re.findall(r"\$(.*?)\$", unread))

    def said(passage, statement, given, read=Passage.said):
        if statement is lost:
            raise InputError("not read")
        return read(passage, statement, given)

    monkeypatch.setattr(Passage, "said", said)
    readings = map(Settings(outline).at, claims)
    assert accused(readings) == [False] * len(true) + [True] * len(false)


SMOOTH = [r"\gamma > 0", "smooth(f; L)"]
# Givens of which one was passed over in silence, a step that needs it, and a slip.
UNTIED = {
    "functions": (
        [*SMOOTH, "smooth(h; L)", "convex(h)", "convex(f)"],
        r"f(x) \le h(x)",
        r"2 f(x) h(x) \le f(x)^2 + \frac12 h(x)^2",
    ),
    "a lost quantifier": (
        [*GD, r"\nabla f(y) = 2 y"],
        r"\|\nabla f(x_k)\| \le 2 \|x_k\|",
        r"(f(x_k) + 1)^2 = f(x_k)^2 - 2 f(x_k) + 1",
    ),
    "constants": (
        [r"0 < \beta", r"\beta < 1", r"0 < \theta", r"\theta < 1"],
        r"\beta + \theta \le 1",
        r"\beta + \theta \le \beta",
    ),
}


def accused(readings):
    def prove(S, goal):
        return establish(S, goal, work=CHEAP)

    return [diagnose(one, one.goal, prove).status == "suspect" for one in readings]


@pytest.mark.long
@pytest.mark.parametrize("case", UNTIED)
def test_a_step_that_relates_what_nothing_ties_is_accused_only_of_a_slip(case):
    givens, *claims = UNTIED[case]
    outline = outline_of(givens, claims)
    assert accused(map(Settings(outline).at, outline.statements[-2:])) == [False, True]


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "is_accused"),
    [("The base case is", False), ("We omit the noise term", False), ("We drop a square", True)],
)
def test_words_that_recast_a_step_excuse_it(words, is_accused):
    outline = outline_of(GD, [LOST_HALF])
    outline.statements[-1].reason = words
    assert accused([Settings(outline).at(outline.statements[-1])]) == [is_accused]
