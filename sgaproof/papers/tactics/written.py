"""A term as its author writes it: coefficients times quantities that are not multiplied out."""

from collections.abc import Iterable, Iterator

from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.syntax import add_up
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.papers.tactics.fractions import vanishes
from sgaproof.papers.tactics.samples import on_numbers

ONE = as_term(1)
Item = tuple[Term, Term]  # a coefficient, and a quantity or 1


def items(term: Term, inside_means: bool = False, scale: Term = ONE) -> Iterator[Item]:
    match term.op, term.args:
        case "add", parts:
            yield from (item for part in parts for item in items(part, inside_means, scale))
        case "neg", [x]:
            yield from items(x, inside_means, -scale)
        case "mul", [a, b] if _is_coefficient(a, b) or _is_coefficient(b, a):
            c, x = (a, b) if _is_coefficient(a, b) else (b, a)
            yield from items(x, inside_means, c if scale is ONE else scale * c)
        case "div", [x, c] if on_numbers(c):
            yield from items(x, inside_means, scale / c)
        case "expect", [x, _] if inside_means:
            yield from items(x, inside_means, scale)
        case _:
            plain = on_numbers(term) and term.op not in ("sum", "call")
            yield (scale * term, ONE) if plain else (scale, term)


def _is_coefficient(a: Term, b: Term) -> bool:
    """Of two sequences of numbers, the second is taken for the quantity."""
    return on_numbers(a) and not (on_numbers(b) and _has_sequence(a) and not _has_sequence(b))


def _has_sequence(term: Term) -> bool:
    return any(t.op in ("call", "sum") for t in subterms(term))


def cancelled(term: Term, inside_means: bool = False) -> list[Item]:
    """The items of a term, each quantity once, less those that cancel."""
    groups: dict[Term, tuple[list[Term], Term]] = {}
    for c, quantity in items(term, inside_means):
        groups.setdefault(canonical(quantity), ([], quantity))[0].append(c)
    sums = ((add_up(cs), quantity) for cs, quantity in groups.values())
    return [(c, quantity) for c, quantity in sums if not vanishes(normal(c))]


def is_size(term: Term) -> bool:
    """Whether a term is a norm, or a mean or a sum of such."""
    return is_size(term.args[0]) if term.op in ("expect", "sum", "lambda") else term.op == "norm"


def total_of(some: Iterable[Item]) -> Term:
    return add_up(c if quantity is ONE else c * quantity for c, quantity in some)


def vectors_in(*terms: Term) -> list[Term]:
    """The vectors in the norms and inner products of some terms."""
    products = (t for t in subterms(*terms) if t.op in ("norm", "dot") and not t.loose)
    return list({canonical(v): v for t in products for v in t.args}.values())


def fields_in(*terms: Term) -> list[Term]:
    """The sigma-fields given which some terms take means, beneath sums too."""
    fields = (t.args[1] for t in subterms(*terms) if t.op == "expect")
    return list(dict.fromkeys(canonical(G) for G in fields if not G.loose))
