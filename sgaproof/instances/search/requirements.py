"""What an instance must meet, so that a statement does not hold vacuously."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sgaproof.instances.checking.always import hold_at, possible
from sgaproof.instances.instance import Instance, model_of
from sgaproof.instances.search.noises import POINT, Noise, clauses, follows, gains
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import FALSE, eq, ne
from sgaproof.kernel.terms import Term, open_binder, subterms, variable
from sgaproof.proof.context import Context
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.relevance import linked
from sgaproof.proof.forms import on_parameters
from sgaproof.semantics.coordinates import conjuncts, variables_of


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
        """With live noise. A random condition need only hold with a positive probability."""
        assumed = dict.fromkeys([*hypotheses, *possible(conditions)])
        return Requirements(S, tuple(assumed), tuple(subject)).with_noise()

    @cached_property
    def hypotheses(self) -> list[Term]:
        return [h for h in self.assumed if self.S.index not in h.variables]

    @cached_property
    def conditions(self) -> list[Term]:
        return [h for h in self.assumed if self.S.index in h.variables]

    @cached_property
    def said(self) -> list[Term]:
        """The clauses of all that is assumed."""
        return [clause for h in self.assumed for clause in clauses(h, self.S.index)]

    @cached_property
    def randoms(self) -> list[Noise]:
        return [Noise(self.S, x, self.said) for x in variables_of(self.assumed) if x.random]

    @cached_property
    def equations(self) -> list[Term]:
        """What may fix the value of a symbol. The mean of a draw comes first, and then the draw."""
        k, values = self.S.index, {n.value for n in self.randoms if n.symbol not in self.S._states}
        means = {t for t in subterms(*self.said) if t.op == "expect" and t.args[0] in values}
        return [
            h
            for h in self.assumed
            if not any(c.op == "eq" and means & {*c.args} for c in clauses(h, k))
        ]

    def with_noise(self) -> Requirements:
        """The same, and that each draw is random unless the parameters are said to stop it."""
        model = model_of(self.S, {}, self.equations)
        fixed = {*model.meanings, *model.recursions} - self.S._drawn
        declared = (n for n in self.randoms if n.symbol not in fixed and n.is_declared)
        loud = tuple(noise for noise in declared if not noise.quiet)
        nonzero = [*(gains(self.S, self.said) if loud else ()), *self.unindexed.values()]
        return replace(self, noises=loud, nonzero=tuple(dict.fromkeys(nonzero)))

    @cached_property
    def unindexed(self) -> dict[Term, Term]:
        """That no constant beside a bare index is 0, as one that has lost its index would be."""
        k = self.S.index
        said = [c for h in self.hypotheses for c in clauses(h, k)]
        timed = [c for c in said if k in c.variables and on_parameters(c)]
        plain = [c for c in self.said if k not in c.variables]
        constants = (x for x in variables_of(timed) if x.sort == REAL and not x.random)
        return {x: ne(x, 0) for x in constants if not follows(plain, eq(x, 0), k, 0)}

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
        return next((noise for noise in self.noises if not noise.is_live(instance.tree)), None)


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
