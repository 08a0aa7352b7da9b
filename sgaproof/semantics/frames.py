"""The meaning of each operation of the kernel, at one outcome of a space.

`Undefined` is raised where the kernel leaves a value arbitrary, and `Undecided` where it is fixed
but cannot be computed. Neither is ever turned into a value.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from sgaproof.kernel import blocks
from sgaproof.kernel.signature import FIELD, OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, add_up, all_of, always, dot
from sgaproof.kernel.terms import Term, fresh
from sgaproof.semantics import arrays, derivatives, quantifiers, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.scalars import ARBITRARY, NORMAL, ONE, ZERO, Truth, symbols_in
from sgaproof.semantics.spaces import Field, Observable, Outcome, Space

MAX_SUMMANDS = 10_000
ON_SCALARS = frozenset({"root", "abs", "min", "max", "exp", "log", "ceil", "power"})
LIMITS = frozenset({"tends_to", "limsup_le", "summable", "converges"})


class Frame:
    """An outcome, with values for the variables that are bound."""

    def __init__(self, space: Space, outcome: Outcome, bindings: Mapping[Term, Value] = {}) -> None:
        self.space, self.outcome, self.bindings = space, outcome, bindings
        self.values = dict(bindings)

    def __call__(self, term: Term) -> Value:
        value = self.values.get(term)
        if value is None:
            value = self.values[term] = self._compute(term) if term.random else self._constant(term)
        return value

    def binding(self, more: Mapping[Term, Value]) -> Frame:
        return Frame(self.space, self.outcome, {**self.bindings, **more})

    def observable(self, term: Term) -> Observable:
        return lambda outcome: Frame(self.space, outcome, self.bindings)(term)

    def _constant(self, term: Term) -> Value:
        if term.op == "number":
            return term.data
        key = self._key(term)
        value = self.space.constants.get(key)
        if value is None:
            value = self.space.constants[key] = Frame(self.space, None, self.bindings)._compute(
                term
            )
        return value

    def _compute(self, term: Term) -> Value:
        op, args, size = term.op, term.args, self.space.dimension
        match op:
            case "var":
                return self.space.symbol(term, self.outcome)
            case "call":
                return self(args[0])(self(args[1]))
            case "lambda":
                var, body = quantifiers.opened(term)
                return lambda argument: self.binding({var: argument})(body)
            case "add":
                return arrays.add([self(arg) for arg in args])
            case "neg":
                return arrays.scaled(-ONE, self(args[0]))
            case "mul":
                return arrays.scaled(self(args[0]), self(args[1]))
            case "div":
                if self(args[1]) == 0:
                    raise Undefined(term)
                return arrays.scaled(scalars.apply("div", ONE, self(args[1])), self(args[0]))
            case "pow" if args[0].op in ("norm", "opnorm", "abs") and term.data % 2 == 0:
                return self._power(self._squared(args[0].args[0]), term.data // 2)
            case "pow":
                return self._power(self(args[0]), term.data)
            case "norm" | "opnorm" if size == 1:
                return scalars.apply("abs", *arrays.entries(self(args[0])))
            case "norm" | "opnorm":
                return scalars.apply("root", self._squared(args[0]), data=2)
            case _ if op in ON_SCALARS:
                try:
                    return scalars.apply(op, *map(self, args), data=term.data)
                except Undefined:
                    raise Undefined(term) from None
            case "if":
                condition = self(args[0])
                if isinstance(condition, bool):
                    return self(args[1 if condition else 2])
                return arrays.entrywise(
                    lambda a, b: scalars.apply("if", condition, a, b), *map(self, args[1:])
                )
            case "dot":
                return arrays.dot(self(args[0]), self(args[1]))
            case "matmul":
                return arrays.product(self(args[0]), self(args[1]))
            case "null":
                return (ZERO,) * size
            case "identity":
                return arrays.identity(size)
            case "outer":
                return tuple(arrays.scaled(x, self(args[1])) for x in self(args[0]))
            case "transpose" | "inverse":
                return getattr(arrays, op)(self(args[0]))
            case "trace":
                return scalars.add(row[i] for i, row in enumerate(self(args[0])))
            case "gram":
                return arrays.determinant([[self(dot(u, v)) for u in args] for v in args])
            case "sum" if isinstance(scalars.simplified(self(args[2])), Term):
                return self.space.long_sum(term, self.outcome, self.bindings)
            case "sum":
                summand, indices = (
                    self(args[0]),
                    range(*(scalars.integer(self(a)) for a in args[1:])),
                )
                if indices.stop - indices.start > MAX_SUMMANDS:
                    raise Undecided(f"a sum has more than {MAX_SUMMANDS:,} terms")
                if indices.stop < indices.start:
                    raise Undefined(term)
                parts = [summand(Fraction(j)) for j in indices]
                return arrays.add(parts) if parts else self(add_up([], term.sort))
            case "expect" if not args[0].random:
                return self(args[0])
            case "expect":
                return self._mean(term)
            case "trivial":
                return Field()
            case "join":
                return self(args[0]) | self._field(args[1])
            case _ if op in derivatives.OPERATIONS:
                return derivatives.OPERATIONS[op](self, *map(self, args))
        return self._truth(term)

    def _key(self, term: Term) -> tuple[Any, ...]:
        return term, *(pair for pair in self.bindings.items() if pair[0] in term.variables)

    def _mean(self, term: Term) -> Value:
        field, space = self(term.args[1]), self.space
        if (cell := space.cell(field, self.outcome)) is None:
            return space.mean(self.observable(term.args[0]), field, self.outcome)
        if (key := (self._key(term), cell)) not in space.constants:
            space.constants[key] = space.mean(self.observable(term.args[0]), field, self.outcome)
        return space.constants[key]

    def _power(self, base: Any, exponent: int) -> Value:
        return base if exponent == 1 else scalars.apply("pow", base, data=exponent)

    def _squared(self, term: Term) -> Value:
        value = self(term)
        if term.sort == OPERATOR:
            return arrays.squared_norm(value)
        return arrays.dot(value, value) if term.sort == VECTOR else scalars.times(value, value)

    def _field(self, term: Term) -> Field:
        return self(term) if term.sort == FIELD else Field(0, (self.observable(term),))

    def _truth(self, formula: Term) -> Truth:
        op, args = formula.op, formula.args
        match op:
            case "lt" | "le":
                return scalars.compare(op, self(args[0]), self(args[1]))
            case "eq" | "ne":
                equal = arrays.equal(self(args[0]), self(args[1]))
                return equal if op == "eq" else scalars.negation(equal)
            case "not":
                return scalars.negation(self(args[0]))
            case "and":
                return scalars.every(self._each(args))
            case "or":
                return scalars.some(self._each(args))
            case "implies":
                condition, conclusion = args
                either = scalars.some(self._each((~condition, conclusion)))
                if isinstance(either, Term) and isinstance(self(condition), Term):
                    return formula.with_args(scalars.symbolic(self(arg)) for arg in args)
                return either
            case "forall" | "exists":
                return quantifiers.truth(self, formula)
            case "always":
                truth = scalars.every(self.space.values(self.observable(args[0])))
                return self._almost_surely(truth) if symbols_in(truth, NORMAL) else truth
            case "finite" | "known" | "coarser" | "independent":
                defined = self(always(all_of(needs(formula)))) if needs(formula) else True
                if defined is False:
                    raise Undefined(formula)
                truth = self._of_the_law(op, *args)
                if not truth and defined is not True:
                    raise Undecided("a value is not shown to be defined")
                return truth and defined
            case "spectrum":
                H, low, high = args
                gaps = (self(H - low * IDENTITY), self(high * IDENTITY - H))
                return scalars.every(map(arrays.semidefinite, gaps))
            case "block_eq":
                return self(blocks.equality_means(*args).statement.args[0].args[1])  # type: ignore[no-any-return]
            case "block_le":
                return arrays.semidefinite(self._real_form(args[1] - args[0]))
            case _ if op in LIMITS:
                return self.space.limit(op, args[0], self.bindings, *map(self, args[1:]))
        raise Undecided(f"`{op}` is not evaluated")

    def _of_the_law(self, op: str, *args: Term) -> bool:
        match op:
            case "finite":
                return self.space.finite(self.observable(args[0]))
            case "known":
                return self._known(*args)
            case "coarser":
                return self.space.coarser(self(args[0]), self(args[1]))
        return self.space.independent(*map(self._field, args))

    def _almost_surely(self, truth: Any) -> bool:
        """The normal draws in a formula belong to it alone, so it is decided here."""
        if self.space.prover.settle(truth):
            return True
        if truth.variables != symbols_in(truth, NORMAL):
            raise Undecided("whether it holds almost surely depends on a symbol")
        return False

    def _each(self, formulas: tuple[Term, ...]) -> Iterator[Truth]:
        """One true case settles a disjunction and one false part a conjunction, come what may."""
        failure = None
        for formula in formulas:
            try:
                yield self(formula)
            except (Undecided, Undefined) as error:
                failure = error
        if failure:
            raise failure

    def _known(self, x: Term, field: Term) -> bool:
        if not x.random or (x.op == "var" and x in self.bindings):
            return True
        if not isinstance(x.sort, tuple):
            return self.space.known(self.observable(x), self(field))
        anywhere = fresh(VECTOR)
        point = arrays.filled(VECTOR, self.space.dimension, lambda: scalars.symbol(ARBITRARY))
        return self.binding({anywhere: point})._known(x(anywhere), field)

    def _real_form(self, matrix: Term) -> arrays.Matrix:
        """[[X, -Y], [Y, X]] for X + jY; it is positive semidefinite just when X + jY is."""

        def rows(entry: blocks.Entry, part: Term) -> arrays.Matrix:
            value = self(part)
            if entry.tall:
                return value if entry.wide else [(x,) for x in value]
            return [value if entry.wide else (value,)]

        def joined(pieces: list[arrays.Matrix]) -> Iterator[tuple[Any, ...]]:
            return (sum(map(tuple, parts), ()) for parts in zip(*pieces, strict=True))

        grid = blocks.entries(matrix)
        top = [[(e, e.re) for e in line] + [(e, -e.im) for e in line] for line in grid]
        bottom = [[(e, e.im) for e in line] + [(e, e.re) for e in line] for line in grid]
        return [row for line in top + bottom for row in joined([rows(*pair) for pair in line])]


def holds(space: Space, formula: Term, bindings: Mapping[Term, Value] = {}) -> bool:
    """Whether a formula holds at every outcome."""
    truths = space.values(Frame(space, None, bindings).observable(formula))
    return space.prover.settle(scalars.every(truths))
