"""Random scalars, vectors and claims, with names that are easy to misread."""

from fractions import Fraction

from hypothesis import strategies as st

from sgaproof.kernel import syntax
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import as_term, make, variable

SCALAR_NAMES = (
    "x y e E I O T L mu lambda beta_4 beta4 x1 x_1 xy wnorm local min log x_star w_tilde_k_plus_1 "
    "L_max sigma_s4 L_cal x_prime_star varphi for a__b"
)
VECTOR_NAMES = ["a", "b", "e1", "g_k", "xs"]

numbers = st.builds(Fraction, st.integers(-3, 12), st.sampled_from([1, 1, 2, 3])).map(as_term)
exponents = st.sampled_from([0, 2, 3, -1, -2, Fraction(1, 2), Fraction(2, 3), Fraction(-3, 2)])
names = st.sampled_from([variable(name) for name in SCALAR_NAMES.split()])


def several(op, parts, most=3):
    return st.lists(parts, min_size=2, max_size=most).map(lambda args: make(op, args))


def arithmetic(scalar):
    return st.one_of(
        several("add", scalar),
        several("mul", scalar, 2),
        several("mul", scalar, 2),
        several("div", scalar, 2),
        scalar.map(lambda x: -x),
    )


def vectors(scalar):
    plain = st.sampled_from([variable(name, VECTOR) for name in VECTOR_NAMES])
    sums = plain | several("add", plain | plain.map(lambda v: -v))
    scaled = st.builds(lambda c, v: c * v, scalar, sums) | st.builds(
        lambda c, v: v / c, scalar, sums
    )
    return sums | scaled | several("add", sums | scaled)


def compound(scalar):
    vector = vectors(scalar)
    return st.one_of(
        arithmetic(scalar),
        st.builds(lambda x, n: x**n, scalar, exponents),
        st.builds(lambda x, n: x**n, scalar, names | st.builds(lambda a, b: a - b, names, scalar)),
        st.builds(
            lambda op, x: make(op, [x]), st.sampled_from(["abs", "ceil", "exp", "log"]), scalar
        ),
        several("min", scalar) | several("max", scalar),
        vector.map(syntax.norm) | st.builds(syntax.dot, vector, vector),
    )


scalars = st.recursive(numbers | names, compound, max_leaves=8)
rational_functions = st.recursive(numbers | names, arithmetic, max_leaves=10)
comparisons = st.one_of(
    st.sampled_from(["lt", "le", "eq", "ne"]).flatmap(lambda op: several(op, scalars, 2)),
    st.builds(lambda a, b, c: (a < b) & (b <= c), scalars, scalars, scalars),
    st.builds(lambda a, b, c: (a > b) & (b >= c), names, scalars, names),
    st.builds(syntax.eq, vectors(names), vectors(names) | st.just(0)),
)
claims = st.recursive(
    comparisons,
    lambda f: several("and", f) | several("or", f) | several("implies", f, 2) | f.map(lambda x: ~x),
    max_leaves=3,
)
