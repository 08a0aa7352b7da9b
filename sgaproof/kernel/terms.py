"""Terms: immutable, well sorted, and built once, so that equal terms are the same object.

A term denotes a random variable, and a formula an event. A variable that is not marked `random`
stands for a constant. Bound variables are de Bruijn indices, so substitution cannot capture.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import count
from threading import Lock
from typing import Any, ClassVar, NoReturn, TypeAlias
from weakref import WeakValueDictionary

from sgaproof.errors import InputError, LimitError, Rejected
from sgaproof.kernel import signature as sig
from sgaproof.kernel.signature import FORMULA, INT, REAL, SCALARS, Sort, describe, fits, pointwise

MAX_DEPTH = 120
MAX_EXPONENT = 1000

# The name or index of a variable, its sort, and whether it is random.
Slot: TypeAlias = tuple[Any, Sort, bool]


class Term:
    """An expression or a formula. Build one with operators; write `eq(a, b)` for an equation.

    >>> term = sga.Setting()["mu*L"] + 1
    >>> term.op, term.args, term.with_args([2, 3])
    ('add', (mu*L, 1), 2 + 3)
    """

    op: str
    args: tuple[Term, ...]
    data: Any  # a number's value, a variable's Slot, a binder's (sort, random), or an exponent
    sort: Sort
    random: bool
    depth: int
    variables: frozenset[Term]  # the free ones
    loose: frozenset[Slot]  # bound variables whose binder lies outside this term
    pinned: frozenset[Slot]  # those of them beneath an operation that is not pointwise
    printer: ClassVar[Callable[[Term], str]] = lambda t: f"{t.op}{(t.data, *t.args)}"

    def __new__(cls) -> Term:
        raise TypeError("terms are built by `make`")

    def __init_subclass__(cls) -> None:
        raise TypeError("Term has no subclasses")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a term cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        return Term.printer(self)

    def __bool__(self) -> NoReturn:
        raise InputError("a term is not True or False; write `a < b < c` as `(a < b) & (b < c)`")

    @property
    def name(self) -> str:
        return str(self.data[0])

    @cached_property
    def order(self) -> tuple[Any, ...]:
        """A sort key that is the same in every run."""
        data = self.data if self.op == "number" else repr(self.data)
        return self.depth, self.op, data, tuple(arg.order for arg in self.args)

    def with_args(self, args: Iterable[Term]) -> Term:
        """The same operation on other `args`."""
        args = tuple(args)
        return self if args == self.args else make(self.op, args, self.data)

    def __add__(self, other: Like) -> Term:
        return make("add", (*(self.args if self.op == "add" else [self]), as_term(other)))

    def __radd__(self, other: Like) -> Term:
        return as_term(other) + self

    def __neg__(self) -> Term:
        return make("neg", [self])

    def __sub__(self, other: Like) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: Like) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Like) -> Term:
        return make("mul", [self, as_term(other)][:: 1 if self.sort in SCALARS else -1])

    def __rmul__(self, other: Like) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Like) -> Term:
        return make("div", [self, as_term(other)])

    def __rtruediv__(self, other: Like) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Like) -> Term:
        exponent = as_term(other)
        if exponent.op != "number":
            return make("power", [self, exponent])
        top, bottom = exponent.data.as_integer_ratio()
        base = self if bottom == 1 else make("root", [self], bottom)
        value = base if abs(top) == 1 else make("pow", [base], abs(top))
        return value if top >= 0 else 1 / value

    def __rpow__(self, other: Like) -> Term:
        return as_term(other) ** self

    def __matmul__(self, other: Term) -> Term:
        return make("matmul", [self, other])

    def __call__(self, *arguments: Like) -> Term:
        value = self
        for argument in arguments:
            value = make("matmul" if value.sort == sig.OPERATOR else "call", [value, argument])
        return value

    def __lt__(self, other: Like) -> Term:
        return make("lt", [self, other])

    def __le__(self, other: Like) -> Term:
        return make("le", [self, other])

    def __gt__(self, other: Like) -> Term:
        return make("lt", [other, self])

    def __ge__(self, other: Like) -> Term:
        return make("le", [other, self])

    def __and__(self, other: Term) -> Term:
        return make("and", (*(self.args if self.op == "and" else [self]), other))

    def __or__(self, other: Term) -> Term:
        return make("or", (*(self.args if self.op == "or" else [self]), other))

    def __invert__(self) -> Term:
        return make("not", [self])

    def __abs__(self) -> Term:
        return make("abs", [self])


Like: TypeAlias = Term | int | Fraction | float
Visit: TypeAlias = Callable[[Term, int], Term | None]  # a subterm, and the binders around it

_built: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_building = Lock()
_serials = count()
_NOTHING: frozenset[Any] = frozenset()


def union(sets: Iterable[frozenset[Any]]) -> frozenset[Any]:
    """One of the sets, if it holds the others. Most terms and theorems share theirs in this way."""
    whole = _NOTHING
    for part in sets:
        if not part <= whole:
            whole = part if whole <= part else whole | part
    return whole


def as_term(value: Like) -> Term:
    """A number as an exact term: 0.1 is 1/10."""
    if type(value) is Term:
        return value
    if isinstance(value, float) and float(f"{value:.12g}") == value and value - value == 0:
        value = Fraction(f"{value:.12g}")
    if isinstance(value, bool):
        raise InputError("expected a term, got True or False; write `a == b` as `eq(a, b)`")
    if not isinstance(value, int | Fraction):
        raise InputError(f"expected a term or an exact number such as Fraction(1, 3): {value!r}")
    return make("number", (), Fraction(value))


def make(op: str, arguments: Iterable[Like] = (), data: Any = None) -> Term:
    """The one constructor. It checks sorts, and applies a function to its argument at once."""
    args = tuple(map(as_term, arguments))
    key = (op, args, data)
    if (term := _built.get(key)) is not None:
        return term
    sort = _sort_of(op, args, data)
    if op == "call" and args[0].op == "lambda":
        return open_binder(*args)
    if op == "lambda" and args[0].op == "call":
        function, argument = args[0].args
        passed_on = argument is make("bound", (), (0, *data)) and function.sort == sort
        if passed_on and all(index for index, _, _ in function.loose):
            return _shift(function, -1)  # k -> f(k) is f

    random = data[2] if op in ("var", "bound") else any(arg.random for arg in args)
    if op in sig.OF_THE_LAW or (op == "expect" and args[1].op == "trivial"):
        random = False
    if random and sort == sig.FIELD:
        raise InputError("a sigma-field cannot be random, nor be taken at a random index")
    loose = frozenset([data]) if op == "bound" else union([arg.loose for arg in args])
    pinned = union([arg.pinned for arg in args]) if loose and pointwise(op, data) else loose
    if op in sig.BINDERS:
        if any(slot[0] == 0 and slot[1:] != data for slot in loose):
            raise InputError("a bound variable does not match its binder")
        if op == "lambda" and random and data[0] != INT and (0, *data) in pinned:
            # Uncountably many null sets do not add up to a null set.
            raise InputError("a random function of a continuous argument must be pointwise")
        loose, pinned = (frozenset((i - 1, s, r) for i, s, r in x if i) for x in (loose, pinned))
    depth = 1 + max((arg.depth for arg in args), default=0)
    if depth > MAX_DEPTH:
        raise LimitError(f"an expression is nested deeper than the limit of {MAX_DEPTH} levels")

    term = object.__new__(Term)
    variables = frozenset([term]) if op == "var" else union([arg.variables for arg in args])
    vars(term).update(op=op, args=args, data=data, sort=sort, random=random, depth=depth)
    vars(term).update(variables=variables, loose=loose, pinned=pinned)
    with _building:
        return _built.setdefault(key, term)


def _sort_of(op: str, args: tuple[Term, ...], data: Any) -> Sort:
    sorts = [arg.sort for arg in args]
    match op, sorts, data:
        case "number", [], Fraction():
            return INT if data.denominator == 1 else REAL
        case ("var", [], (str(), sort, bool())) | ("bound", [], (int(), sort, bool())):
            if sig.is_sort(sort) and (data[0].isidentifier() if op == "var" else data[0] >= 0):
                return data[1]  # type: ignore[no-any-return]
        case "lambda", [value], (sort, False) if sig.is_sort((sort, value)):
            return sort, value
        case "forall" | "exists", [sig.FORMULA], (sort, bool()) if sig.is_sort(sort):
            return FORMULA
        case "call", [(wanted, value), given], None if fits(given, wanted):
            return value
        case "and" | "or", [], None:
            return FORMULA
        case "pow" | "root", _, int() if data > MAX_EXPONENT:
            raise LimitError(f"an exponent is past the limit of {MAX_EXPONENT}")
    least = {"pow": 0, "root": 2}.get(op)
    if data is None if least is None else type(data) is int and data >= least:
        for wanted_sorts, value in sig.SHAPES.get(op, ()):
            expected = wanted_sorts * max(len(sorts), 1) if op in sig.VARIADIC else wanted_sorts
            if len(sorts) == len(expected) and all(map(fits, sorts, expected)):
                return value
    raise InputError(f"`{op}` does not apply to ({', '.join(map(describe, sorts))})")


def variable(name: str, sort: Sort = REAL, random: bool = False) -> Term:
    """A free variable. Its name carries no sign and no other meaning."""
    if not name.isidentifier():
        raise InputError(f"{name!r} is not a name")
    return make("var", (), (name, sort, random))


def fresh(sort: Sort, random: bool = False) -> Term:
    """A variable that occurs in no living term."""
    slots = ((f"_{serial}", sort, random) for serial in _serials)
    return make("var", (), next(slot for slot in slots if ("var", (), slot) not in _built))


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, innermost first."""
    seen: set[Term] = set()
    path: list[Term] = []
    unread = [iter(terms)]
    while unread:
        for term in unread[-1]:
            if term not in seen:
                seen.add(term)
                path.append(term)
                unread.append(iter(term.args))
                break
        else:
            unread.pop()
            if path:
                yield path.pop()


def rebuild(term: Term, visit: Visit) -> Term:
    """Rebuild a term; `visit` gives a subterm's replacement, or None to look inside it."""
    return _walk(term, 0, visit, {})


def _walk(part: Term, binders: int, visit: Visit, done: dict[tuple[Term, int], Term]) -> Term:
    # Not a closure, which would refer to itself and so keep its terms until the collector comes.
    if (new := done.get((part, binders))) is None:
        if (new := visit(part, binders)) is None:
            inside = binders + (part.op in sig.BINDERS)
            new = part.with_args([_walk(arg, inside, visit, done) for arg in part.args])
        done[part, binders] = new
    return new


def _shift(term: Term, by: int, first: Term | None = None) -> Term:
    """Renumber the loose variables, and put `first`, if given, for the innermost one."""

    def visit(part: Term, binders: int) -> Term | None:
        if all(index < binders for index, _, _ in part.loose):
            return part
        if part.op != "bound":
            return None
        if first is not None and part.data[0] == binders:
            return _shift(first, binders)
        return make("bound", (), (part.data[0] + by, *part.data[1:]))

    return rebuild(term, visit) if term.loose else term


def open_binder(binder: Term, value: Term) -> Term:
    """The body of a function or a quantifier, at a value."""
    (sort, random), [body] = binder.data, binder.args
    if not fits(value.sort, sort):
        raise InputError(f"expected {describe(sort)}, got {describe(value.sort)}: {value}")
    # Outcome by outcome, a function takes any value, and so does a quantifier over the integers.
    by_outcome = pointwise(binder.op, binder.data)
    if value.random and not random and (not by_outcome or (0, sort, False) in body.pinned):
        raise Rejected(f"{value} is random, and cannot stand for a constant in {binder}")
    return _shift(body, -1, value)


def bind(op: str, var: Term, body: Term) -> Term:
    """Bind a free variable by "lambda", "forall" or "exists"."""
    if var.op != "var" or body.loose:
        raise InputError(f"cannot bind {var}")

    def visit(part: Term, binders: int) -> Term | None:
        if part is var:
            return make("bound", (), (binders, var.sort, var.random))
        return None if var in part.variables else part

    return make(op, [rebuild(body, visit)], (var.sort, var.random))


def substitute(term: Term, values: Mapping[Term, Term], pathwise: bool = False) -> Term:
    """Replace free variables, all at once. Only `pathwise` may a constant become random."""
    for var, value in values.items():
        if var.op != "var" or value.loose or not fits(value.sort, var.sort):
            raise InputError(f"{value} cannot stand for {var}, of sort {describe(var.sort)}")
        if value.random and not var.random and not pathwise:
            raise Rejected(f"{value} is random, and cannot stand for the constant {var}")
    return rebuild(term, lambda t, _: t if t.variables.isdisjoint(values) else values.get(t))
