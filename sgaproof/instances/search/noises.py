"""What the hypotheses declare of each draw, and whether it really is random on an instance."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sgaproof.instances.checking.always import sometimes
from sgaproof.instances.deciding import decide
from sgaproof.instances.model.meanings import at_present, offset
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.kernel.signature import COST, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import (
    FALSE,
    TRIVIAL,
    E,
    all_of,
    always,
    any_of,
    eq,
    grad,
    implies,
    known,
    ne,
    norm,
)
from sgaproof.kernel.terms import Term, as_term, open_binder, substitute, subterms, variable
from sgaproof.proof.context import Context
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.relevance import linked
from sgaproof.search import budget
from sgaproof.search.certify import find_certificate
from sgaproof.semantics import scalars
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.frames import Frame, holds
from sgaproof.semantics.scalars import Truth

POINT = variable("y", VECTOR)  # at which a drawn map is taken
MEMBER = variable("_j", INT)  # of a batch
EARLY, LATE = (0, 1, 2), 10**9


def clauses(formula: Term, k: Term) -> Iterator[Term]:
    """What a hypothesis says at the present index, at the point y, and of a member of a batch."""
    formula = at_present(formula, k)
    if formula.op in ("and", "always"):
        for part in formula.args:
            yield from clauses(part, k)
    elif formula.op == "forall" and formula.data[0] in (VECTOR, INT):
        var = POINT if formula.data[0] == VECTOR else MEMBER
        if var not in formula.variables:
            yield from clauses(open_binder(formula, var), k)
    elif formula.op == "implies" and all(
        part.op == "known" or part is (k >= 0) or MEMBER in part.variables
        for part in conjuncts(formula.args[:1])
    ):
        yield from clauses(formula.args[1], k)
    else:
        yield formula


def is_parameter(x: Term) -> bool:
    return not x.random and x.sort in (*SCALARS, *((INT, sort) for sort in SCALARS))


@dataclass(frozen=True, eq=False)
class Noise:
    """A random sequence, with the clauses of the hypotheses in force."""

    S: Context
    symbol: Term
    said: Sequence[Term]

    @cached_property
    def field(self) -> Term:
        """What is known before the draw."""
        if self.symbol in self.S._drawn:
            return self.S._scope.later.get(self.symbol(self.S.index), self.S.past)
        if self.S.index not in self.value.variables:
            return TRIVIAL
        means = (t for t in subterms(*self.said) if t.op == "expect" and not t.loose)
        return next((t.args[1] for t in means if self.value in subterms(t.args[0])), self.S.past)

    @cached_property
    def is_declared(self) -> bool:
        """Whether it is a draw, or a symbol that is not known beforehand but has a stated mean."""
        if self.symbol in self.S._drawn:
            return True
        state = self.symbol in self.S._states or known(self.value, self.field) in self.said
        averaged = (t for t in subterms(*self.said) if t.op == "expect")
        stated = self.mean is not None or any(not bound.random for bound in self.bounds)
        return stated and not state and any(self.symbol in t.variables for t in averaged)

    @cached_property
    def value(self) -> Term:
        """The draw of the present index: at the point y, or a member of it, if it has any."""
        value = self.symbol
        for argument in (self.S.index, MEMBER, POINT):
            if isinstance(value.sort, tuple) and value.sort[0] == argument.sort:
                value = value(argument)
        return value

    @cached_property
    def mean(self) -> Term | None:
        equations = (c.args for c in self.said if c.op == "eq")
        for left, right in (sides for pair in equations for sides in (pair, pair[::-1])):
            stated = left.op == "expect" and left.args[0] is self.value
            if stated and self.symbol not in right.variables:
                return right
        return None

    @cached_property
    def is_coin(self) -> bool:
        scalar = self.value.sort in SCALARS
        return scalar and eq(self.value, 0) | eq(self.value, 1) in self.said

    @cached_property
    def bounds(self) -> list[Term]:
        """Terms that are declared to bound its spread: where one vanishes, so does the noise."""
        found = [self.mean * (1 - self.mean)] if self.is_coin and self.mean is not None else []
        for clause in self.said:
            if clause.op in ("le", "eq") and self.symbol not in clause.args[1].variables:
                size, bound = clause.args
                moment = size.args[0] if size.op == "expect" else size
                base = moment.args[0] if moment.op == "pow" else moment
                sized = base.op in ("norm", "abs", "opnorm")
                base = base.args[0] if sized else base
                even = sized or (moment.op == "pow" and moment.data % 2 == 0)
                if even and self._deviates(base) and (size is not moment or bound.op != "number"):
                    found.append(bound)
                    plain = base is self.value and moment.op == "pow" and moment.data == 2
                    if plain and self.mean is not None and any(map(is_parameter, bound.variables)):
                        found.append(bound - norm(self.mean) ** 2)
        return found

    def _deviates(self, term: Term) -> bool:
        """Whether a term is the draw, less something that no draw affects."""
        parts = term.args if term.op == "add" else [term]
        draws = {self.symbol, *self.S._drawn}
        drawn = [part for part in parts if not part.variables.isdisjoint(draws)]
        wholes = [self.value, *self.uses]
        if self.symbol.sort == (INT, COST):
            wholes.append(grad(self.value.args[0])(POINT))
        return (
            len(drawn) == 1 and (drawn[0].args[0] if drawn[0].op == "neg" else drawn[0]) in wholes
        )

    @cached_property
    def uses(self) -> list[Term]:
        """The draw of the present index: at each random point where it is taken, and by itself.

        The latter counts too, since a point may bring randomness that is not the draw's own.
        """
        k, found = self.S.index, dict[Term, None]()
        for call in subterms(*self.said):
            if call.op == "call" and call.args[1].sort == VECTOR and not call.loose:
                head, point = call.args
                head = head.args[0] if head.op == "grad" else head
                mine = head.op == "call" and head.args[0] is self.symbol
                shift = offset(head.args[1], k) if mine else None
                if shift is not None and point.random and POINT not in point.variables:
                    found[at(call, k, k - shift)] = None
        members = (substitute(self.value, {MEMBER: as_term(j)}) for j in (0, 1))
        return [*found, *dict.fromkeys(members)]

    def quiet_at(self, index: int) -> bool:
        """Whether conditions on the parameters alone make a declared bound vanish."""
        return any(follows(self.said, bound <= 0, self.S.index, index) for bound in self.bounds)

    @cached_property
    def quiet(self) -> bool:
        return all(map(self.quiet_at, (*EARLY, LATE)))

    def spread(self, use: Term) -> Term:
        """The variance of a use, given what is known before the draw."""
        return E(norm(use - E(use, self.field)) ** 2, self.field)

    def varies(self, use: Term, index: int) -> Term:
        """That a use is random at an early index. A relative bound may vanish at the start."""
        if self.quiet_at(index):
            return all_of([])
        cases = [sometimes(0 < self.spread(use))]
        if index == 0:
            point = {POINT: use.args[1]} if use.args and use.args[1].sort == VECTOR else {}
            here = (substitute(bound, point, pathwise=True) for bound in self.bounds)
            cases += [always(b <= 0) for b in here if b.random and MEMBER not in b.variables]
        return any_of(cases)

    def varies_at_any_index(
        self, tree: Tree, use: Term, unknowns: Sequence[Term] = ()
    ) -> tuple[Truth, bool]:
        """That a use is random at the index ANY in some state; and whether the state matters."""
        frame = Frame(tree, None, {**somewhere(tree), self.S.index: ANY})
        spreads = list(map(scalars.simplified, tree.values(frame.observable(self.spread(use)))))
        terms = [x for x in spreads if isinstance(x, Term)]
        state = [x for x in variables_of(terms) if x is not ANY and x not in unknowns]
        samples = [
            Frame(tree, None, {x: Fraction(scale * (i + 2) ** 2, 7) for i, x in enumerate(state)})
            for scale in (1, -3)
        ]
        values = (at(x) if isinstance(x, Term) else x for x in spreads for at in samples)
        return scalars.some(scalars.compare("lt", scalars.ZERO, x) for x in values), bool(state)

    def is_live(self, tree: Tree) -> bool:
        """Whether each use is shown to be random: on the first steps, and by its law thereafter."""
        with suppress(*scalars.OPEN):
            return all(self._live(tree, use) for use in self.uses)
        return False

    def _live(self, tree: Tree, use: Term) -> bool:
        later, by_state = self.varies_at_any_index(tree, use)
        if later is True and not by_state:
            return True
        thereafter = implies(EARLY[-1] < ANY, later) if isinstance(later, Term) else later
        places = ({**somewhere(tree), self.S.index: Fraction(index)} for index in EARLY)
        return (self.quiet_at(LATE) or decide(thereafter)) and all(
            holds(tree, self.varies(use, index), place)
            for index, place in zip(EARLY, places, strict=True)
        )


def somewhere(tree: Tree) -> dict[Term, Value]:
    """A point y that is nothing special, for a drawn map that no update uses."""
    return {POINT: tuple(Fraction(13 + i, 7) for i in range(tree.dimension))}


def gains(S: Context, said: Sequence[Term]) -> list[Term]:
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
            visit(clause.args[0])
            visit(clause.args[1])
    return [
        any_of(dict.fromkeys(ne(at(factor, k, index), 0) for index in EARLY[1:]))
        for factor in found
        if MEMBER not in factor.variables
        and not all(follows(said, eq(factor, 0), k, index) for index in EARLY[1:])
    ]


def follows(said: Sequence[Term], goal: Term, k: Term, index: int) -> bool:
    """Whether the conditions on the parameters alone give a goal at an index."""
    facts = [c for c in said if all(map(is_parameter, c.variables)) and c.variables - {k}]
    near = linked(facts, [goal])
    there = [at(fact, k, index) for fact in facts if fact in near]
    # The conditions of a case may rule this index out, and then they would give anything.
    return _certified(implies(*there, at(goal, k, index))) and not _certified(
        implies(*there, FALSE)
    )


@budget.remembered
def _certified(formula: Term) -> bool:
    return find_certificate([], formula, effort=0) is not None
