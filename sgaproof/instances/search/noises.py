"""What the hypotheses say of each draw, and whether it really is random on an instance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sgaproof.instances.checking.always import sometimes
from sgaproof.instances.deciding import decide
from sgaproof.instances.model.meanings import at_present, called, offset
from sgaproof.instances.model.reading import indices_of
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import COST, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import FALSE, TRIVIAL, E, any_of, eq, implies, known, norm
from sgaproof.kernel.terms import Term, as_term, open_binder, substitute, subterms, variable
from sgaproof.proof.context import Context
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.members import span_of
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


def clauses(formula: Term, S: Context) -> Iterator[Term]:
    """What a hypothesis says at the present index, at the point y, and of an arbitrary member."""
    formula, running = at_present(formula, S.index), S._scope.running
    if formula.op in ("and", "always"):
        for part in formula.args:
            yield from clauses(part, S)
    elif formula.op == "forall" and formula.data[0] in (VECTOR, INT):
        alike = (
            i for i in running if span_of(formula) and open_binder(formula, i).args[0] is running[i]
        )
        var = POINT if formula.data[0] == VECTOR else next(alike, MEMBER)
        if var not in formula.variables:
            body = open_binder(formula, var)
            yield from clauses(body.args[1] if var in running else body, S)
    elif formula.op == "implies" and all(
        part.op == "known" or part is (S.index >= 0) or MEMBER in part.variables
        for part in conjuncts(formula.args[:1])
    ):
        yield from clauses(formula.args[1], S)
    else:
        yield formula


def last_of(S: Context, i: Term) -> Term:
    """The last member, or the last stage of a loop."""
    return S._scope.members[i] if i in S._scope.members else S._scope.loops[i].length - 1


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
            own, loops = self.indices.values(), self.S._scope.loops
            now = self.symbol(self.S.index, *own)
            inner = next((loops[t].field for t in own if t in loops), self.S.past)
            return substitute(
                self.S._scope.later.get(now, inner), {b: a for a, b in self.indices.items()}
            )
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
        for argument in (self.S.index, *(self.indices or [MEMBER]), POINT):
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
        if self.value.op == "call" and self.value.args[0].sort == COST:
            wholes.append(syntax.grad(self.value.args[0])(POINT))
        unsigned = [part.args[0] if part.op == "neg" else part for part in drawn]
        return len(unsigned) == 1 and unsigned[0] in wholes

    @cached_property
    def uses(self) -> list[Term]:
        """The draw of the present index: at each random point where it is taken, and by itself.

        The latter counts too, since a point may bring randomness that is not the draw's own.
        """
        k, found = self.S.index, dict[Term, None]()
        for call in subterms(*self.said):
            if call.op == "call" and call.args[1].sort == VECTOR and not call.loose:
                head, point = call.args
                symbol, indices = called(head.args[0] if head.op == "grad" else head)
                shift = offset(indices[0], k) if symbol is self.symbol and indices else None
                if shift is not None and point.random and POINT not in point.variables:
                    found[at(call, k, k - shift)] = None
        ends = [{MEMBER: as_term(j)} for j in (0, 1)]
        ends[1] |= {i: last_of(self.S, i) for i in self.indices if i in self.S._scope.members}
        return list(dict.fromkeys(substitute(u, end) for u in (*found, self.value) for end in ends))

    @cached_property
    def indices(self) -> dict[Term, Term]:
        """Its indices of loops and members, under the names that `clauses` gives them."""
        running = self.S._scope.running
        return {
            next(i for i in running if running[i] is substitute(running[own], {own: i})): own
            for own in indices_of(self.S, self.symbol)
        }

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
            return syntax.TRUE
        cases = [sometimes(0 < self.spread(use))]
        if index == 0:
            point = {POINT: use.args[1]} if use.args and use.args[1].sort == VECTOR else {}
            members = dict(zip(self.indices, called(use)[1][1:], strict=False))
            here = (substitute(bound, point | members, pathwise=True) for bound in self.bounds)
            cases += [syntax.always(b <= 0) for b in here if b.random and MEMBER not in b.variables]
        return any_of(cases)

    def varies_at_any_index(
        self, tree: Tree, use: Term, unknowns: Sequence[Term] = ()
    ) -> tuple[Truth, bool]:
        """That a use is random at the index ANY in some state; and whether the state matters."""
        frame = Frame(tree, None, somewhere(tree, ANY))
        spreads = list(map(scalars.simplified, tree.values(frame.observable(self.spread(use)))))
        terms = [x for x in spreads if isinstance(x, Term)]
        state = [x for x in variables_of(terms) if x is not ANY and x not in unknowns]
        samples = [
            Frame(tree, None, {x: Fraction(scale * (i + 2) ** 2, 7) for i, x in enumerate(state)})
            for scale in (1, -3)
        ]
        values = (at(x) if isinstance(x, Term) else x for x in spreads for at in samples)
        return scalars.some(scalars.compare("lt", scalars.ZERO, x) for x in values), bool(state)

    def is_live(self, tree: Tree, use: Term) -> bool:
        """Whether a use is shown to be random: on the first steps, and by its law thereafter."""
        with suppress(*scalars.OPEN):
            later, by_state = self.varies_at_any_index(tree, use)
            if later is True and not by_state:
                return True
            thereafter = implies(EARLY[-1] < ANY, later) if isinstance(later, Term) else later
            early = (holds(tree, self.varies(use, i), somewhere(tree, Fraction(i))) for i in EARLY)
            return (self.quiet_at(LATE) or decide(thereafter)) and all(early)
        return False


def somewhere(tree: Tree, index: scalars.Scalar) -> dict[Term, Value]:
    """An index, and a point y that is nothing special, for a drawn map that no update uses."""
    point = tuple(Fraction(13 + i, 7) for i in range(tree.dimension))
    return {POINT: point, tree.model.index: index}


def follows(said: Sequence[Term], goal: Term, k: Term, index: int) -> bool:
    """Whether the conditions on the parameters alone give a goal at an index."""
    facts = [c for c in said if all(map(is_parameter, c.variables)) and c.variables - {k}]
    near = linked(facts, [goal])
    there = [at(fact, k, index) for fact in facts if fact in near]
    # The conditions of a case may rule this index out, and then they would give anything.
    return _gives(*there, at(goal, k, index)) and not _gives(*there, FALSE)


@budget.remembered
def _gives(*formulas: Term) -> bool:
    return find_certificate([], implies(*formulas), effort=0) is not None
