"""Each operation has a record, each back end covers each record, and the back ends agree.

The terms are built from the tables, so that a new record is tested with no change here.
"""

import subprocess
import sys
from contextlib import suppress
from fractions import Fraction as F
from itertools import product
from random import Random

import mpmath
import numpy as np
import pytest
import sympy
from listed_space import FiniteSpace

from sgaproof.kernel import syntax as s
from sgaproof.kernel.facts import definition, obligations
from sgaproof.kernel.signature import (
    BINDERS,
    BLOCK,
    FIELD,
    FORMULA,
    INT,
    OPERATOR,
    REAL,
    SHAPES,
    VARIADIC,
    VECTOR,
)
from sgaproof.kernel.terms import as_term, make, subterms, variable
from sgaproof.language import from_sympy, parse, to_latex, to_sympy, to_text
from sgaproof.search.budget import WORK_PER_SECOND
from sgaproof.search.domains import needs
from sgaproof.search.solvers.smt import Question
from sgaproof.semantics import floating
from sgaproof.semantics.algebraic import Undecided, to_float
from sgaproof.semantics.derivatives import derivative
from sgaproof.semantics.exact import Evaluation, Undefined
from sgaproof.semantics.floating import Program
from sgaproof.semantics.operations import (
    ARITHMETIC,
    DISCONTINUOUS,
    LOGIC,
    OPERATIONS,
    PIECEWISE,
    TRANSCENDENTAL,
    cases_of,
    operands,
)
from sgaproof.semantics.scalars import symbolic

x, y, n = variable("x"), variable("y"), variable("n", INT)
EDGES = [F(-2), F(-1, 2), F(0), F(1), F(9, 4)]
DATA = {"pow": [0, 1, 2, 3], "root": [2, 3]}


def applied(op, scalar, formula, data):
    """An operation on numbers or formulas, at the arguments that two functions give in turn."""
    sorts = next(wanted for wanted, _ in SHAPES[op] if {*wanted} <= {REAL, FORMULA})
    sorts *= 3 if op in VARIADIC else 1
    return make(op, [scalar() if sort == REAL else formula() for sort in sorts], data)


def simplest(op, data):
    scalars, formulas = iter([x, y, as_term(1)]), iter([x < y, 0 <= x, y <= 1])
    return applied(op, scalars.__next__, formulas.__next__, data)


SIMPLEST = [simplest(op, data) for op in ARITHMETIC | LOGIC for data in DATA.get(op, [None])]
SIMPLEST += [s.power(x, n), s.TRUE, s.FALSE]
each_operation = pytest.mark.parametrize("term", SIMPLEST, ids=to_text)


def points(term):
    variables = sorted(term.variables, key=str)
    choices = [[v for v in EDGES if z is not n or v.denominator == 1] for z in variables]
    return [dict(zip(variables, values, strict=True)) for values in product(*choices)]


def defined_points(term):
    return [p for p in points(term) if all(map(Evaluation(p).holds, obligations(term)))]


def compiled(term, point, precise=False):
    inputs = {var: f"values[{i}]" for i, var in enumerate(point)}
    return Program("values", inputs, term, precise).function()


def assert_agreement(term, point):
    exact = Evaluation(point)(term)
    wanted = exact if term.sort == FORMULA else pytest.approx(to_float(exact), rel=1e-9)
    floats = {var: float(value) for var, value in point.items()}
    assert floating.value(term, floats).item() == wanted, point
    with np.errstate(all="ignore"):
        assert compiled(term, point)(np.array([*floats.values()])) == wanted, point
    in_sympy = sympy.S(to_sympy(term)).xreplace({to_sympy(z): sympy.S(v) for z, v in point.items()})
    assert (bool if term.sort == FORMULA else float)(in_sympy.doit()) == wanted, point


def assert_derivative(term, point):
    slope = Evaluation(point).scalar(symbolic(derivative(term, x)))
    function = compiled(term, point, precise=True)
    with mpmath.workdps(40):
        values = {z: mpmath.fdiv(*value.as_integer_ratio()) for z, value in point.items()}
        wanted = mpmath.diff(
            lambda t: function([*(values | {x: t}).values()]), values[x], direction=1
        )
    assert to_float(slope) == pytest.approx(float(wanted), rel=1e-9, abs=1e-20), point


def test_each_operation_of_the_kernel_has_a_record():
    assert set(OPERATIONS) == {*SHAPES, *BINDERS}


def test_the_records_load_no_library():
    heavy = "{'numpy', 'sympy', 'z3', 'mpmath'}"
    program = f"import sys, sgaproof.semantics.frames; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def sample(sort):
    if isinstance(sort, tuple):
        return s.function(sort[0], lambda _: sample(sort[1]))
    if sort == BLOCK:
        return make("lift", [1])
    values = {FORMULA: s.TRUE, FIELD: s.TRIVIAL, VECTOR: s.ZERO[VECTOR], OPERATOR: s.IDENTITY}
    return values.get(sort, as_term(1))


@pytest.mark.parametrize("op", SHAPES)
def test_the_exact_evaluator_covers_each_operation(op):
    for sorts, value in SHAPES[op]:
        term = make(op, map(sample, sorts), DATA.get(op, [None])[-1])
        term = make("block_eq", [term, term]) if value == BLOCK else term
        try:
            assert FiniteSpace([1], {}, dimension=2).evaluate(term)
        except Undecided as error:
            assert "a limit" in str(error)  # which only the tree of outcomes decides


@each_operation
def test_the_evaluators_and_sympy_agree_at_the_edges(term):
    assert defined_points(term)
    for point in defined_points(term):
        assert_agreement(term, point)


@each_operation
def test_the_domain_is_that_of_the_kernel(term):
    assert [need.condition for need in needs(term)] == obligations(term)
    for point in points(term):
        natural = term.op == "power" and point.get(y) in (0, 1)  # whatever the exponent's sort
        if point not in defined_points(term) and not natural:
            with pytest.raises(Undefined):
                Evaluation(point)(term)


@each_operation
def test_the_value_meets_the_definition_and_the_cases(term):
    for point in defined_points(term):
        at = Evaluation(point)
        assert at.holds(definition(term))
        if term.op in PIECEWISE:
            condition, a, b = cases_of(term)
            assert at(term) == at(a if at.holds(condition) else b)


@each_operation
def test_z3_allows_the_exact_value_and_no_other(term):
    for point in defined_points(term)[::3] + defined_points(term)[2:3]:
        there, value = [s.eq(z, v) for z, v in point.items()], Evaluation(point)(term)
        if term.sort == FORMULA:
            right = term if value else ~term
        else:
            near = F(to_float(value))
            right = (near - F(1, 1000) < term) & (term < near + F(1, 1000))
        assert Question([*there, right]).possible(WORK_PER_SECOND) is True
        if term.op not in TRANSCENDENTAL:  # of these z3 is told only bounds
            assert Question([*there, ~right]).possible(WORK_PER_SECOND) is False


@pytest.mark.parametrize("term", [t for t in SIMPLEST if t.sort != FORMULA], ids=to_text)
def test_the_derivative_from_the_right_is_that_of_mpmath(term):
    if OPERATIONS[term.op].derivative is None:
        assert term.op in DISCONTINUOUS
        with pytest.raises(Undecided):
            derivative(term, x)
        return
    record = OPERATIONS[term.op]
    for point in defined_points(term):
        at = Evaluation(point)
        outside = record.domain and at(record.edge(term, *operands(term, [*term.args]))) == 0
        outside = outside or (term.op == "power" and point[x] < 0)
        if not outside and not (term.op == "if" and point[x] == point[y]):
            assert_derivative(term, point)


@pytest.mark.parametrize("term", [t for t in SIMPLEST if t.args and n not in t.variables], ids=str)
def test_each_operation_reads_back(term):
    assert parse(to_latex(term)) is parse(to_text(term))
    others = [parse(to_text(term)), *([from_sympy(to_sympy(term))] if term.op != "if" else [])]
    for point, other in product(defined_points(term), others):
        assert Evaluation(point)(other) == Evaluation(point)(term)


def test_each_name_and_bracket_is_read():
    for op, record in ARITHMETIC.items():
        arguments = "x, y" if op in VARIADIC else "x"
        for name in record.names.split():
            assert parse(f"{name}({arguments})").op == op
        for opening, closing in zip(*map(str.split, record.brackets or ()), strict=True):
            assert parse(f"{opening} x {closing}").op == op


@pytest.mark.parametrize("name", ["exp", "ceil", "floor", "sign"])
def test_a_symbol_may_be_named_like_a_function(name):
    term = variable(name) * (x + 1)
    assert parse(to_text(term)) is parse(to_latex(term)) is term


def random_term(random, sort, depth):
    if sort == REAL and (depth <= 0 or random.random() < 0.15):
        return random.choice([x, y, x, y, as_term(2), as_term(F(-3, 4))])
    fitting = [t.op for t in SIMPLEST if (t.sort == FORMULA) == (sort == FORMULA)]
    op = random.choice(sorted({*fitting}) if depth > 0 else ["lt", "le"])
    return applied(
        op,
        lambda: random_term(random, REAL, depth - 1),
        lambda: random_term(random, FORMULA, depth - 1),
        random.choice(DATA.get(op, [None])),
    )


def test_the_back_ends_agree_on_random_terms():
    random, compared, differentiated = Random(0), 0, 0
    for _ in range(150):
        term = random_term(random, REAL, 3)
        point = {x: F(random.randint(-300, 300), 128), y: F(random.randint(1, 300), 128)}
        with suppress(Undefined, Undecided):
            at = Evaluation(point)
            if all(map(at.holds, obligations(term))):
                assert_agreement(term, point)
                compared += 1
                if DISCONTINUOUS.isdisjoint(part.op for part in subterms(term)):
                    assert_derivative(term, point)
                    differentiated += 1
    assert compared > 75 and differentiated > 25


def test_a_step_too_near_its_jump_is_undecided():
    tie = s.log(as_term(8)) / s.log(as_term(2)) - 3
    for op in DISCONTINUOUS - {"if"}:
        with pytest.raises(Undecided):
            Evaluation({})(make(op, [tie]))
        assert Evaluation({})(make(op, [s.sqrt(2) ** 2 - 2])) == 0


def test_a_point_knows_nothing_of_a_law():
    noise = variable("noise", random=True)
    for formula in [s.E(noise) <= 1, s.always(noise <= 1), s.known(noise, s.TRIVIAL)]:
        with pytest.raises(Undecided):
            Evaluation({noise: F(0)}).holds(formula)


def test_floats_take_arrays_and_whole_quantities():
    mean = s.E(variable("noise", random=True) ** 2)
    found = floating.value(mean / (1 - (1 - x)), {mean: [[1], [2]], x: [0, 0.5, 2.0**-50]})
    np.testing.assert_array_equal(found, [[np.nan, 2, 2**50], [np.nan, 4, 2**51]])
    assert floating.value(s.exp(x), {x: 1000}) == np.inf
