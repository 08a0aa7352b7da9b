"""Names for building terms, beside the arithmetic and comparison operators of `Term`."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from sgaproof.kernel.signature import INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.terms import Like, Term, as_term, bind, fresh, make

TRUE, FALSE = make("and"), make("or")
IDENTITY = make("identity")
TRIVIAL = make("trivial")  # the sigma-field that knows nothing
ZERO: dict[Sort, Term] = {
    INT: as_term(0),
    REAL: as_term(0),
    VECTOR: make("null"),
    OPERATOR: 0 * IDENTITY,
}


def _operation(op: str) -> Callable[..., Term]:
    return lambda *arguments: make(op, arguments)


dot, outer, gram = map(_operation, ["dot", "outer", "gram"])
transpose, inverse, trace = map(_operation, ["transpose", "inverse", "trace"])
minimum, maximum, ceil, exp, log = map(_operation, ["min", "max", "ceil", "exp", "log"])
power, if_else, spectrum, always = map(_operation, ["power", "if", "spectrum", "always"])
known, coarser, join = map(_operation, ["known", "coarser", "join"])
tends_to, limsup_le = map(_operation, ["tends_to", "limsup_le"])
summable, converges = map(_operation, ["summable", "converges"])
grad, hessian, mean_hessian = map(_operation, ["grad", "hessian", "mean_hessian"])
slope = _operation("slope")
differentiable, twice_differentiable = map(_operation, ["differentiable", "twice_differentiable"])


def sqrt(x: Like) -> Term:
    return as_term(x) ** Fraction(1, 2)


def norm(x: Term) -> Term:
    """The size of a scalar, the Euclidean norm of a vector, or the induced norm of an operator."""
    return make("norm" if x.sort == VECTOR else "opnorm" if x.sort == OPERATOR else "abs", [x])


def E(x: Like, given: Term = TRIVIAL) -> Term:
    """The expectation of x, given a sigma-field."""
    return make("expect", [x, given])


def finite(x: Like, given: Term = TRIVIAL) -> Term:
    """E(|x| given the sigma-field) is finite, almost surely."""
    return make("finite", [x, given])


def independent(x: Term, y: Term, given: Term = TRIVIAL) -> Term:
    return make("independent", [x, y, given])


def eq(a: Like, b: Like) -> Term:
    """The equation a = b; the number 0 serves as the zero of any sort."""
    a, b = as_term(a), as_term(b)
    return make("eq", [ZERO.get(t.sort, s) if s is ZERO[REAL] else s for s, t in [(a, b), (b, a)]])


def ne(a: Like, b: Like) -> Term:
    return make("ne", eq(a, b).args)


def _gather(op: str, terms: Iterable[Term]) -> Term:
    items = tuple(terms)
    return items[0] if len(items) == 1 else make(op, items)


def all_of(formulas: Iterable[Term]) -> Term:
    return _gather("and", formulas)


def any_of(formulas: Iterable[Term]) -> Term:
    return _gather("or", formulas)


def add_up(terms: Iterable[Term], sort: Sort = REAL) -> Term:
    return _gather("add", list(terms) or [ZERO[sort]])


def implies(*formulas: Term) -> Term:
    """All the formulas but the last, together, imply the last."""
    *conditions, conclusion = formulas
    return make("implies", [all_of(conditions), conclusion]) if conditions else conclusion


def iff(a: Term, b: Term) -> Term:
    return implies(a, b) & implies(b, a)


def _binder(op: str, sort: Sort, body: Callable[[Term], Like], random: bool = False) -> Term:
    var = fresh(sort, random)
    return bind(op, var, as_term(body(var)))


def function(sort: Sort, body: Callable[[Term], Like]) -> Term:
    return _binder("lambda", sort, body)


def sequence(body: Callable[[Term], Like]) -> Term:
    return function(INT, body)


def forall(sort: Sort, body: Callable[[Term], Term], random: bool = False) -> Term:
    """For all constants of the sort or, with `random`, for all random variables."""
    return _binder("forall", sort, body, random)


def exists(sort: Sort, body: Callable[[Term], Term], random: bool = False) -> Term:
    return _binder("exists", sort, body, random)


def eventually(body: Callable[[Term], Term]) -> Term:
    """At every index from some fixed one on."""
    return exists(INT, lambda n: forall(INT, lambda k: implies(n <= k, body(k))))


def total(terms: Term | Callable[[Term], Like], start: Like, stop: Like) -> Term:
    """The sum of terms(j) over start <= j < stop."""
    return make("sum", [terms if isinstance(terms, Term) else sequence(terms), start, stop])
