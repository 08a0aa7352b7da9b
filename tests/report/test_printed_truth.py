"""What is printed of the lectures and the derivations is true as it stands.

Each statement is read back where its names mean the same, but nothing is assumed of them.
"""

import random
from fractions import Fraction
from functools import cache

import pytest
import sympy
from derivation_files import FILES, cases, run

import sgaproof as sga
from sgaproof import language, lectures
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.proof.forms import at_index, on_parameters
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.reading.recognition import plain_form
from sgaproof.proof.statements.statement import Statement
from sgaproof.search.certify import find_certificate
from sgaproof.semantics.coordinates import conjuncts

SOURCES = ["lectures", *FILES]
NUMBERS = {*SCALARS, *((INT, sort) for sort in SCALARS)}
TRIALS = 40


@cache
def theorems(source):
    if source in FILES:
        results = run(source)["S"].results.values()
    else:
        results = [part.result(label) for part in lectures.sections() for label in part.labels]
    return [r for r in results if r._theorem and r._kind not in ("assumption", "definition")]


@cache
def read_back(result):
    """The conditions of the printed statement, and its formula."""
    bare = result.setting.branch()
    bare._names = {x.name: x for h in result._context for x in h.variables} | bare._names
    bare._scope.declared, bare._scope.abbreviations = {}, dict(result._abbreviations)
    statement = Statement(result)
    texts = statement.text(caveat=False), statement.formula()
    whole, formula = (read(bare, text, assumed=True) for text in texts)  # no hypothesis has f_inf
    if whole is formula:
        return [], formula
    assert whole.op == "implies" and plain_form(whole.args[1]) is plain_form(formula)
    return [*conjuncts(whole.args[:1])], formula


def on_numbers(formula):
    return all(x.sort in NUMBERS and not x.random for x in formula.variables)


def unprinted(result, conditions):
    """The hypotheses on numbers and fixed sequences that do not follow from some conditions."""
    k, printed = result.setting.index, {plain_form(each) for each in conditions}
    free = any(k in term.variables for term in (result.statement, *conditions))
    return [
        link
        for hypothesis in result.proof.hypotheses
        for link in conjuncts([hypothesis])
        if any(map(on_numbers, conjuncts([at_index(link, k)])))
        if plain_form(link) not in printed and (free or link is not (k >= 0))
        if not find_certificate([*filter(on_parameters, conditions)], link, effort=1)
    ]


@pytest.mark.parametrize("source", ["lectures", *cases()])
def test_each_hypothesis_on_numbers_follows_from_the_printed_conditions(source):
    assert theorems(source)
    for result in theorems(source):
        conditions, formula = read_back(result)
        assert unprinted(result, conditions) == [], result.label
        # A derived constant reads back as its value, and a block may be put together otherwise.
        if result._kind != "derived" and result.statement.op != "block_eq":
            assert plain_form(formula) is plain_form(result.statement), result.label


def test_a_condition_that_is_left_out_is_noticed():
    result = sga.result("3.95")
    conditions = [each for each in read_back(result)[0] if each.op != "summable"]
    assert [each.op for each in unprinted(result, conditions)] == ["summable"]


def outcomes(conditions, formula, seed):
    """The truth of a formula, at those of some random exact points that meet its conditions."""
    rng, terms = random.Random(seed), [*conditions, formula]
    fixed = dict(c.args for c in conditions if c.op == "eq" and c.args[0].op == "var")
    symbols = sorted({x for term in terms for x in term.variables}, key=str)
    *given, claim = map(language.to_sympy, terms)
    for _ in range(TRIALS):
        values = {}
        for x in symbols:
            size = Fraction(rng.randint(1, 9), rng.choice([1, 1, 3, 10, 1000]))
            value = rng.randint(-1, 6) if x.sort == INT else size * rng.choice([1] * 9 + [-1])
            values[language.to_sympy(x)] = sympy.Rational(value)
        for x, value in fixed.items():
            values[language.to_sympy(x)] = language.to_sympy(value).xreplace(values)
        try:
            if all(condition.xreplace(values) for condition in given):
                yield bool(claim.xreplace(values))
        except TypeError:  # a comparison of what is undefined there
            continue


@pytest.mark.long
def test_no_statement_on_parameters_is_false_at_random_values():
    tried = needing = 0
    for result in (result for source in SOURCES for result in theorems(source)):
        conditions, formula = read_back(result)
        if result._kind != "derived" and all(map(on_parameters, [*conditions, formula])):
            found = [*outcomes(conditions, formula, result.label)]
            assert all(found), result.label
            tried += bool(found)
            needing += not all(outcomes([], formula, result.label))
    assert tried >= 15 and needing >= 10  # so the values do reach the statements, and can fail them
