"""What an instance must meet, so that a statement does not hold vacuously.

Besides the hypotheses, each draw that they declare must really be random.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sgaproof.instances.checking.always import hold_at, possible
from sgaproof.instances.instance import Instance, model_of
from sgaproof.instances.search.noises import (
    EARLY,
    MEMBER,
    POINT,
    Noise,
    clauses,
    follows,
    is_parameter,
)
from sgaproof.kernel.signature import BLOCK, INT, REAL
from sgaproof.kernel.syntax import FALSE, any_of, eq, ne
from sgaproof.kernel.terms import Term, open_binder, subterms, variable
from sgaproof.proof.context import Context
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.relevance import linked
from sgaproof.proof.forms import on_parameters
from sgaproof.semantics.coordinates import conjuncts, variables_of


def _gains(S: Context, said: Sequence[Term]) -> list[Term]:
    """That no factor of a draw in an equation is zero, unless the parameters are said to make it.

    A step of zero would hide the noise as well as a variance of zero does.
    """
    k, found = S.index, dict[Term, None]()

    def visit(term: Term) -> None:
        if term.op == "expect" or term.loose or not term.random:
            return
        for factor, rest in (term.args, term.args[::-1]) if term.op == "mul" else ():
            drawn = any(x.random and x not in S._states for x in rest.variables)
            if drawn and factor.variables and all(map(is_parameter, factor.variables - {MEMBER})):
                found[factor] = None
        for arg in term.args:
            visit(arg)

    for clause in said:
        if clause.op == "eq":
            visit(clause)
    return [
        any_of(dict.fromkeys(ne(at(factor, k, index), 0) for index in EARLY[1:]))
        for factor in found
        if MEMBER not in factor.variables
        and not all(follows(said, eq(factor, 0), k, index) for index in EARLY[1:])
    ]


@dataclass(frozen=True, eq=False)
class Requirements:
    """Hypotheses, of which those that mention the index need hold at one index only.

    Each of the `noises` must really be random, and what `nonzero` says of parameters must hold.
    The symbols of the `subject` need values too.
    """

    S: Context
    assumed: tuple[Term, ...]
    subject: tuple[Term, ...] = ()
    noises: tuple[Noise, ...] = ()
    nonzero: tuple[Term, ...] = ()

    @staticmethod
    def of(
        S: Context, hypotheses: Iterable[Term], conditions: Sequence[Term], subject: Iterable[Term]
    ) -> Requirements:
        """Each draw must be random, unless the parameters are said to stop it.

        A random condition need only hold with a positive probability.
        """
        assumed = dict.fromkeys([*hypotheses, *possible(conditions)])
        needs = Requirements(S, tuple(assumed), tuple(subject))
        model = model_of(S, {}, needs.equations)
        fixed = {*model.meanings, *model.recursions} - S._drawn
        loud = [n for n in needs.randoms if n.symbol not in fixed and n.is_declared and not n.quiet]
        nonzero = [*(_gains(S, needs.said) if loud else ()), *needs.unindexed.values()]
        return replace(needs, noises=tuple(loud), nonzero=tuple(dict.fromkeys(nonzero)))

    @cached_property
    def hypotheses(self) -> list[Term]:
        return [h for h in self.assumed if self.S.index not in h.variables]

    @cached_property
    def conditions(self) -> list[Term]:
        return [h for h in self.assumed if self.S.index in h.variables]

    @cached_property
    def said(self) -> list[Term]:
        """The clauses of all that is assumed."""
        return [clause for h in self.assumed for clause in clauses(h, self.S)]

    @cached_property
    def randoms(self) -> list[Noise]:
        return [Noise(self.S, x, self.said) for x in variables_of(self.assumed) if x.random]

    def noises_in(self, formula: Term) -> list[Noise]:
        return [noise for noise in self.randoms if noise.symbol in formula.variables]

    @cached_property
    def equations(self) -> list[Term]:
        """What may fix the value of a symbol. The mean of a draw comes first, and then the draw."""
        values = {n.value for n in self.randoms if n.symbol not in self.S._states}
        means = {t for t in subterms(*self.said) if t.op == "expect" and t.args[0] in values}
        stating = {c for c in self.said if c.op == "eq" and means & {*c.args}}
        return [h for h in self.assumed if stating.isdisjoint(clauses(h, self.S))]

    @cached_property
    def unindexed(self) -> dict[Term, Term]:
        """That no constant beside a bare index is 0, as one that has lost its index would be."""
        k = self.S.index
        said = [c for h in self.hypotheses for c in clauses(h, self.S)]
        timed = [c for c in said if k in c.variables and on_parameters(c)]
        plain = [c for c in self.said if k not in c.variables]
        constants = (x for x in variables_of(timed) if x.sort == REAL and not x.random)
        return {x: ne(x, 0) for x in constants if not follows(plain, eq(x, 0), k, 0)}

    def is_complex(self, *more: Term) -> bool:
        """Whether blocks are spoken of, so that a vector has a real and an imaginary half."""
        return any(t.sort == BLOCK for t in subterms(*self.assumed, *self.subject, *more))

    def unmet(self, instance: Instance, first: Sequence[Term] = ()) -> Term | Noise | None:
        """A requirement that the instance is not shown to meet. Some may be tried `first`."""
        for term in (*self.assumed, *self.subject):
            if instance.model.missing(term):
                return term
        suspects = (h for h in first if h in self.hypotheses)
        if (hypothesis := instance._failing([*suspects, *self.assumed])) is not None:
            return hypothesis
        for formula in self.nonzero:
            if not hold_at(instance.tree, [formula], 0):
                return formula
        silent = (n for n in self.noises for use in n.uses if not n.is_live(instance.tree, use))
        return next(silent, None)


def requirements(
    S: Context, context: Sequence[Term], used: Sequence[Term], statement: Term
) -> list[Requirements]:
    """One for each conclusion of a statement, unless another conclusion has more conditions.

    A hypothesis in the context counts if it was used, or if shared symbols link it to one that
    counts or to the statement.
    """
    ways = dict.fromkeys(given for given, _ in conclusions(S, statement, context))
    longest = (a for a in ways if not any(b[: len(a)] == a and b != a for b in ways))
    found, neutral = [], {S.index, FILTRATION}
    for given in longest:
        near = linked(context, [*used, statement, *given], lambda t: t.variables - neutral)
        found.append(Requirements.of(S, [h for h in context if h in near], given, [statement]))
    return found


def conclusions(
    S: Context, statement: Term, taken: Sequence[Term]
) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """Each conclusion, after its conditions. "For all" gets a symbol that is not `taken`."""
    match statement.op, statement.args:
        case "implies", [condition, rest] if rest is not FALSE:  # that would be a negation
            for later, goal in conclusions(S, rest, [*taken, condition]):
                yield (*conjuncts([condition]), *later), goal
        case "forall", _:
            (sort, random), var = statement.data, S.index
            if (sort, random) != (INT, False) or var in statement.variables:
                names = map(variable, [*S._names, POINT.name])
                var = S._scope.unused(sort, random, statement, *taken, *names)
            yield from conclusions(S, open_binder(statement, var), [*taken, var])
        case "and" | "always", parts if parts:
            for part in parts:
                yield from conclusions(S, part, [*taken, statement])
        case _:
            yield (), statement
