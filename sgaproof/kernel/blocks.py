"""Complex block matrices. Each denotes the grid of real and imaginary parts that `entries` gives.

No variable is a block. No axiom speaks of a block term that `entries` refuses.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from sgaproof.errors import Rejected
from sgaproof.kernel import syntax as s
from sgaproof.kernel.schemas import Operator, _axiom
from sgaproof.kernel.signature import BLOCK, OPERATOR, VECTOR
from sgaproof.kernel.terms import Like, Term, as_term, make

j = make("imaginary")


def block(x: Like) -> Term:
    """A real scalar, vector or operator, as a matrix of one block."""
    term = as_term(x)
    return term if term.sort == BLOCK else make("lift", [term])


def _operation(op: str) -> Callable[..., Term]:
    return lambda *arguments: make(op, map(block, arguments))


row, column, adjoint = map(_operation, ["row", "column", "adjoint"])
block_eq, block_le = map(_operation, ["block_eq", "block_le"])


class Entry(NamedTuple):
    """re + j im. A side is long if it has the dimension of the vectors, and has length 1 if not."""

    re: Term
    im: Term
    tall: bool
    wide: bool  # a row, wide and not tall, is held as the vector that it is the transpose of


Grid: TypeAlias = tuple[tuple[Entry, ...], ...]


@lru_cache(maxsize=1 << 12)
def entries(term: Term) -> Grid:
    grids = [entries(arg) for arg in term.args if arg.sort == BLOCK]
    match term.op:
        case "imaginary":
            return ((Entry(as_term(0), as_term(1), False, False),),)
        case "lift":
            [x] = term.args
            return ((Entry(x, s.ZERO[x.sort], x.sort in (VECTOR, OPERATOR), x.sort == OPERATOR),),)
        case "neg" | "mul" | "div" | "expect" if grids:

            def inside(x: Term) -> Term:
                return term.with_args(x if arg.sort == BLOCK else arg for arg in term.args)

            return _each(lambda e: e._replace(re=inside(e.re), im=inside(e.im)), grids[0])
        case "transpose" if grids:
            return _transposed(grids[0])
        case "adjoint":
            return _each(lambda e: e._replace(im=-e.im), _transposed(grids[0]))
        case "add" if len({(_heights(g), _widths(g)) for g in grids}) == 1:
            return tuple(tuple(map(_sum, zip(*r, strict=True))) for r in zip(*grids, strict=True))
        case "row" if len(set(map(_heights, grids))) == 1:
            return tuple(sum(rows, ()) for rows in zip(*grids, strict=True))
        case "column" if len(set(map(_widths, grids))) == 1:
            return sum(grids, ())
        case "matmul" if grids and _heights(grids[0]) == _widths(grids[0]) == (False,):
            return _each(lambda e: _scaled(grids[0][0][0], e), grids[1])
        case "matmul" if grids and _widths(grids[0]) == _heights(grids[1]):
            columns = list(zip(*grids[1], strict=True))
            return tuple(tuple(_sum(map(_product, r, c)) for c in columns) for r in grids[0])
    raise Rejected(f"{term} is not a block matrix whose parts fit together")


def _heights(grid: Grid) -> tuple[bool, ...]:
    return tuple(line[0].tall for line in grid)


def _widths(grid: Grid) -> tuple[bool, ...]:
    return tuple(entry.wide for entry in grid[0])


def _each(change: Callable[[Entry], Entry], grid: Grid) -> Grid:
    return tuple(tuple(map(change, line)) for line in grid)


def _transposed(grid: Grid) -> Grid:
    def turned(e: Entry) -> Entry:
        re, im = (s.transpose(x) if x.sort == OPERATOR else x for x in e[:2])
        return Entry(re, im, e.wide, e.tall)

    return _each(turned, tuple(zip(*grid, strict=True)))


def _sum(parts: Iterable[Entry]) -> Entry:
    re, im, tall, wide = zip(*parts, strict=True)
    return Entry(s.add_up(re), s.add_up(im), tall[0], wide[0])


def _complex(times: Callable[[Term, Term], Term], a: Entry, b: Entry) -> tuple[Term, Term]:
    return times(a.re, b.re) - times(a.im, b.im), times(a.re, b.im) + times(a.im, b.re)


def _scaled(a: Entry, b: Entry) -> Entry:
    return Entry(*_complex(Term.__mul__, a, b), b.tall, b.wide)


def _product(a: Entry, b: Entry) -> Entry:
    def times(x: Term, y: Term) -> Term:
        if not a.wide:
            return s.outer(x, y) if a.tall and b.wide else x * y
        return x @ y if a.tall else s.transpose(y) @ x if b.wide else s.dot(x, y)

    return Entry(*_complex(times, a, b), a.tall, b.wide)


@_axiom
def equality_means(A: Term, B: Term) -> Term:
    """Two matrices are equal if their real and imaginary parts are, block by block."""
    parts = (x for line in entries(block(A) - block(B)) for entry in line for x in entry[:2])
    return s.iff(block_eq(A, B), s.all_of(s.eq(x, 0) for x in parts))


@_axiom
def order_means(A: Operator, B: Operator) -> Term:
    """A <= B says that B - A is Hermitian and positive semidefinite; here, for real A and B."""
    form = s.forall(VECTOR, lambda x: s.dot(x, A @ x) <= s.dot(x, B @ x), random=True)
    return s.iff(block_le(A, B), s.eq(s.transpose(B - A), B - A) & form)


@_axiom
def congruent(A: Term, B: Term, L: Term, C: Term, D: Term) -> Term:
    """If B - A is positive semidefinite, so is L* (B - A) L."""
    outer, inner = block(D) - block(C), adjoint(L) @ ((block(B) - block(A)) @ block(L))
    entries(outer - inner)
    return s.implies(block_le(A, B), block_eq(outer, inner), block_le(C, D))
