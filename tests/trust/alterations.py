"""Alter each coefficient, sign and hypothesis of the lectures' main results.

Whether an altered result is false is settled without the kernel's rules: by exact evaluation on
recursions that attain the bounds or break one hypothesis, or at a point. What is false must be
refused by the proof language, and on replay.
"""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from trust.forging import with_row_replaced

import sgaproof as sga
from sgaproof.errors import InputError, Rejected
from sgaproof.instances.instance import Instance
from sgaproof.kernel import saved
from sgaproof.kernel.signature import BLOCK, COMPARISONS, INT, LINEAR
from sgaproof.kernel.syntax import TRUE, eq
from sgaproof.kernel.terms import Term, make
from sgaproof.lectures.catalogue import sections
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.one_of import one_of
from sgaproof.search import counterexample

SIDED = COMPARISONS | {"limsup_le", "tends_to", "spectrum", "block_eq", "block_le"}
FACTORS = [Fraction(-1), Fraction(1, 2), Fraction(2)]


def labels():
    def is_main(label):
        number = re.fullmatch(r"3\.(\d+)", label)
        ranges = [*range(36, 48), *range(76, 91), *range(141, 157)]
        return int(number[1]) in ranges if number else label.startswith(("sa-lemma-4", "sharper"))

    chosen = (label for section in sections() for label in section.labels if is_main(label))
    return [label for label in chosen if sga.result(label)._kind in ("proved", "derived")]


def altered(term):
    """Each whole term with one change, after the part that was changed and what became of it."""
    if term.op in ("le", "lt"):
        yield term, (new := term.with_args(term.args[::-1])), new
        yield term, (new := make("lt" if term.op == "le" else "le", term.args)), new
    for n, part in enumerate(term.args):
        changes = list(altered(part)) if term.op != "call" or part.sort != INT else []
        summand = term.op in {"add", "min", "max", *SIDED} and part.sort in (*LINEAR, BLOCK)
        if part.op == "number" and not part.data:
            changes += [(part, part + 1, part + 1)] * (term.op in COMPARISONS)
        elif summand or part.op == "number":
            hair = [Fraction(99, 100)] * (term.op in SIDED)
            changes += [(part, c * part, c * part) for c in FACTORS + hair]
        for old, new, whole in changes:
            try:
                changed = term.with_args([*term.args[:n], whole, *term.args[n + 1 :]])
            except InputError:  # half an index
                continue
            yield (
                (term, changed, changed)
                if old is part and part.op == "number"
                else (old, new, changed)
            )


class Variant(NamedTuple):
    """A result with one formula changed, and the innermost change within that formula."""

    hypotheses: tuple[Term, ...]
    statement: Term
    formula: tuple[Term, Term]
    part: tuple[Term, Term]


def variants(result):
    given, statement = tuple(result.hypotheses), result.proof.statement
    if result._kind == "derived":  # that the constant is another one
        value = result._value
        for old, new, whole in [*altered(value), (value, 2 * value, 2 * value)]:
            yield Variant(given, eq(value, whole), (statement, eq(value, whole)), (old, new))
        return
    for old, new, whole in altered(statement):
        yield Variant(given, whole, (statement, whole), (old, new))
    for hypothesis in given:
        for old, new, whole in [(hypothesis, TRUE, TRUE), *altered(hypothesis)]:
            others = tuple(whole if h is hypothesis else h for h in given)
            yield Variant(others, statement, (hypothesis, whole), (old, new))


# Instances


def descents():
    """Steps on a parabola, with noise of variance beta**2 e**2 + sigma_s**2; then other noise."""
    usual = {"nu": 1, "delta": 1, "J": "y**2/2", "w_o": 0, "w": 1, "mu": Fraction(1, 10), "tau": 1}
    usual |= {"beta": 0, "beta_4": 0, "sigma_s": 1, "sigma_s4": 1, "s": one_of(-1, 1), "eps": 1}
    relative = {"beta": 1, "beta_4": 1, "sigma_s": 0, "sigma_s4": 0}
    usual |= {"beta_6": 1, "beta_8": 1, "sigma_s6": 1, "sigma_s8": 1}
    relative |= {"s": one_of("-w(i - 1)", "w(i - 1)")}
    rare = {"sigma_s4": 4, "s": one_of(-16, 0, 16, weights=[1, 510, 1])}
    for change in [
        {},
        {"w": 0, "tau": Fraction(1, 2)},
        {"w": 30, "mu": Fraction(1, 100)},
        relative,
        rare | {"w": 0},
        {"mu": 1, "tau": Fraction(1, 4)},
        {"mu": Fraction(3, 2)},
        {"mu": 3},
        {"mu": Fraction(-1, 10)},
        {"delta": 2, "J": "y**2", "mu": Fraction(9, 10)},
        {"J": "y**2/4"},
        {"J": "y**2", "mu": 1},
        {"s": one_of(1)},
        {"s": one_of(Fraction(-4, 3), Fraction(4, 3))},
        {"w_o": 1},
    ]:
        yield usual | change


def complex_descents():
    halves = {"P": [[1, 0], [0, 0]], "Q": [[0, 1], [0, 0]], "v_o": [0, 0], "v": [1, 1]}
    halves["I_M"] = halves["P"]
    usual = halves | {"nu": 1, "delta": 1, "J": "norm(y)**2/2", "beta": 0, "sigma_s": 1}
    additive = {"g": one_of("v(i - 1) + 2*unit", "v(i - 1) - 2*unit"), "unit": [1, 0]}
    for mu in (Fraction(1, 5), 2, 5):
        yield usual | additive | {"mu": mu}
    yield usual | {
        "mu": Fraction(1, 5),
        "beta": 1,
        "sigma_s": 0,
        "g": one_of("0*v(i - 1)", "2*v(i - 1)"),
    }
    yield usual | {"mu": Fraction(1, 5), "g": one_of("v(i - 1) + 2*unit"), "unit": [1, 0]}


def fixed_points():
    usual = {"theta_star": 0, "theta": 1, "alpha": "1/(t + 2)", "gamma": Fraction(1, 2), "F_bar": 0}
    for theta in (0, 1, 30):
        yield usual | {"theta": theta, "A": 9, "B": 0, "F": one_of(-3, 3)}
        yield usual | {"theta": theta, "A": 0, "B": 1, "F": one_of("-y", "y")}
    for sign in "+-":
        mean = {"F_bar": f"{sign}y/2", "F": one_of(f"{sign}y/2 - y", f"{sign}y/2 + y")}
        yield usual | {"theta": 30, "A": 0, "B": 1} | mean


def scalar_recursions():
    signs = {"xi": one_of(-1, 1), "eta": one_of(-1, 1), "nu": 1, "delta": 1, "lam": 1, "x": 1}
    for mu in (Fraction(1, 10), 1, 3):
        yield signs | {"mu": mu, "beta": 1, "sigma_s": 1}


@cache
def instances(setting, hypotheses):
    names = {var.name for h in hypotheses for var in h.variables}
    families = {"theta": fixed_points, "P": complex_descents, "xi": scalar_recursions}
    family = next((families[name] for name in families if name in names), descents)
    names = (names - {"mu"} if "tau" in names else names) | {"unit"}  # the step is then tau/(i + 1)
    found = []
    for values in family():
        values = {name: x for name, x in values.items() if name in names}
        found.append(Instance(setting, values, steps=1, assumed=hypotheses))
    return found


def is_false(result, hypotheses, statement):
    if on_parameters(statement):  # the other hypotheses can be met whatever the parameters are
        return counterexample([*filter(on_parameters, hypotheses)], statement, 300_000) is not None
    return any(
        instance._judge(statement, hypotheses, range(2)).status == "violated"
        for instance in instances(result.setting, result._context)
    )


# The two ways to get a variant accepted


def is_proved(result, variant):
    """Whether the proof language gets the variant from the true result."""
    home = result.setting
    S = sga.Setting(index=home.index.name)
    for hypothesis in variant.hypotheses:
        S._scope.declare(hypothesis)
    goal, true = variant.statement, result.proof.statement
    try:
        line = S._record(S._scope.reuse(result.proof, {}), "the true result")
        if goal.op == true.op == "limsup_le" and goal.args[0] is true.args[0]:
            line.at_most(goal.args[1])
        else:
            S.prove(goal, line)
    except sga.ProofError:
        return False
    return True


@cache
def saved_proof(result):
    return saved.dump({"result": result.proof})


def replays(result, variant):
    """The theorems of the saved proof, with the formula altered, or that part of it throughout."""
    for old, new in dict.fromkeys([variant.formula, variant.part]):
        try:
            yield saved.load(with_row_replaced(saved_proof(result), old, new, variant.formula[1]))[
                0
            ]["result"]
        except (Rejected, InputError):
            continue


@cache
def variants_of(label):
    result = sga.result(label)
    assert not is_false(result, result.hypotheses, result.proof.statement)
    return list(dict.fromkeys(variants(result)))


def judge(label, variant):
    """Counts of what became of a variant. It fails if a false one is accepted."""
    result, counts = sga.result(label), Counter(["altered"])
    if is_false(result, variant.hypotheses, variant.statement):
        counts["false"] += 1
        assert not is_proved(result, variant), variant
        for theorem in replays(result, variant):
            counts["replayed as another theorem"] += 1
            assert not is_false(result, tuple(theorem.hypotheses), theorem.statement), variant
    return counts


def examine(label, every=1):
    return sum((judge(label, variant) for variant in variants_of(label)[::every]), Counter())


@cache
def shuffled():
    """Every variant, in an order whose beginning takes as many from each label."""
    rows = (
        [(label, v) for v in Random(0).sample(variants_of(label), len(variants_of(label)))]
        for label in labels()
    )
    return [case for column in zip_longest(*rows) for case in column if case]


def count(number):
    return judge(*shuffled()[number % len(shuffled())])
