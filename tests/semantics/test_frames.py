"""The value of each operation on a listed space, and a listed space against the tree."""

from fractions import Fraction as F
from itertools import product

import pytest
from listed_space import FiniteSpace

import sgaproof as sga
from sgaproof.kernel import syntax as s
from sgaproof.kernel.signature import COST, FIELD, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.terms import variable
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.exact import Undefined

x, y, z = (variable(name, random=True) for name in "xyz")
G, H = variable("G", FIELD), variable("H", FIELD)
A, v, f = variable("A", OPERATOR), variable("v", VECTOR), variable("f", COST)
COINS = FiniteSpace(
    [1, 1, 1, 1], {x: [0, 0, 1, 1], y: [0, 1, 0, 1], z: [0, 1, 1, 0], G: "aabb", H: "abcd"}
)
PLANE = FiniteSpace(
    [1],
    {A: ((2, 1), (1, 2)), v: (3, 4), f: s.function(VECTOR, lambda w: s.dot(w, A @ w) ** 2)},
    dimension=2,
)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (s.known(x, G), True),
        (s.known(y, G), False),
        (s.known(z, s.join(G, y)), True),
        (s.coarser(G, H), True),
        (s.coarser(H, G), False),
        (s.independent(x, z), True),
        (s.independent(x, z, s.join(s.TRIVIAL, y)), False),
        (s.independent(G, H), False),
        (s.eq(s.E(x + y, G), x + F(1, 2)), True),
        (s.eq(s.E(2, s.join(G, y)), 2), True),
        (x <= y, False),
        (s.always(x <= 1), True),
        (s.forall(REAL, lambda t: s.E((y - F(1, 2)) ** 2) <= s.E((y - t) ** 2)), True),
        (s.forall(REAL, lambda t: s.E((y - 1) ** 2) <= s.E((y - t) ** 2)), False),
        (~s.forall(REAL, lambda t: t <= s.E(x)), True),
        (s.forall(INT, lambda j: s.implies(1 <= j, j <= 3, j * j <= 9)), True),
        (s.forall(INT, lambda j: s.implies(1 <= j, j <= 4, j * j <= 9)), False),
    ],
)
def test_probability(formula, truth):
    assert COINS.holds(formula) is truth


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (s.norm(v), 5),
        (s.norm(A), 3),
        (s.inverse(A) @ v, (F(2, 3), F(5, 3))),
        (s.trace(s.outer(v, A @ v)), 74),
        (s.gram(v, A @ v), 49),
        (s.grad(f)(v), (4 * 74 * 10, 4 * 74 * 11)),
        (s.mean_hessian(f, v, 2 * v) @ v, (7 * 4 * 74 * 10, 7 * 4 * 74 * 11)),
        (s.total(lambda j: j * j, 1, 4), 14),
        (s.spectrum(A, 1, 3), True),
        (s.spectrum(A, 1, F(29, 10)), False),
        (s.spectrum(s.outer(v, A @ v), -1000, 1000), False),
    ],
)
def test_linear_algebra(term, value):
    assert PLANE.evaluate(term) == [value]


def test_a_gradient_is_right_where_two_kinks_cancel():
    unit = variable("unit", VECTOR)
    line = s.function(VECTOR, lambda w: s.maximum(s.dot(unit, w), 0) + s.minimum(s.dot(unit, w), 0))
    assert FiniteSpace([1], {unit: (1,)}).evaluate(s.grad(line)(0 * unit)) == [(1,)]


def test_no_value_is_made_up():
    with pytest.raises(Undefined):
        COINS.holds(s.eq(x / x, 1))
    with pytest.raises(Undecided):  # true of every constant, and false of some random t
        COINS.holds(s.forall(REAL, lambda t: s.eq(s.E(t), t), random=True))


def test_the_tree_agrees_with_the_list_of_all_paths():
    S = sga.Setting()
    a, b, w = S.draw("a", sga.REAL), S.draw("b", sga.REAL), S.process("w", sga.REAL)
    S.update(w, "min(w(k)*a(k), 3) + b(k)")
    tree = S.example(a=sga.one_of(-1, 2, weights=[1, 2]), b=sga.one_of(0, 1), w=1)

    paths = list(product(product([-1, 2], [0, 1]), repeat=3))

    def position(path, n):
        return min(position(path, n - 1) * path[n - 1][0], 3) + path[n - 1][1] if n else 1

    listed = FiniteSpace(
        [2 ** sum(gain == 2 for gain, _ in path) for path in paths],
        {
            a: [lambda n, path=path: path[int(n)][0] for path in paths],
            b: [lambda n, path=path: path[int(n)][1] for path in paths],
            w: [lambda n, path=path: position(path, int(n)) for path in paths],
            S.past.args[0]: lambda n: [path[: int(n)] for path in paths],
        },
    )
    past = S.past.args[0]
    for term in [
        w(3),
        w(3) * a(0) - w(1),
        s.E(w(3) ** 2, past(2)) * w(3),
        s.E(s.E(w(3), past(2)) * b(1), past(1)) + w(2),
        s.E(w(3), s.join(past(1), w(2))) * b(2),
        s.E(w(1) * w(3)) + a(2),
    ]:
        law = {}
        for chance, value in zip(listed.chances, listed.evaluate(term), strict=True):
            law[value] = law.get(value, 0) + chance
        assert tree.law(term) == law
    for formula in [
        s.known(w(2), past(2)),
        s.known(w(3), past(2)),
        s.independent(a(2), past(2)),
        s.independent(a(1), past(2)),
        s.independent(w(3), past(2)),
        s.independent(w(3), a(2), past(2)),
        s.independent(b(2), a(2), past(2)),
        s.independent(w(1), b(0)),
        s.independent(w(1), b(1)),
    ]:
        assert tree.value(formula) == listed.holds(formula)
