"""The part that each symbol of a step plays, and how much the hypotheses say of it."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from sgaproof.instances.instance import model_of
from sgaproof.instances.model.equations import defined_by
from sgaproof.instances.model.meanings import called, each_index, signature
from sgaproof.instances.search.noises import clauses, is_parameter
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.signature import COST, FIELD, INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.language.sets import SET
from sgaproof.papers.diagnosis.extremes import spelt_out
from sgaproof.proof.engine.relevance import linked
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.setting import Setting

COMPARATORS = "u"  # in online learning, any sequence in the set
FORMAL = ("known", "finite", "coarser", "differentiable", "twice_differentiable")


def relation_of(goal: Term) -> Term:
    """A goal less its conditions."""
    return relation_of(goal.args[1]) if goal.op == "implies" else goal


def with_relation(goal: Term, relation: Term) -> Term:
    """Another relation under the conditions of a goal."""
    if goal.op != "implies":
        return relation
    return goal.with_args([goal.args[0], with_relation(goal.args[1], relation)])


class Symbols:
    """Those that the value of a goal depends on, through definitions and updates too."""

    def __init__(self, S: Setting, goal: Term, unsaid: Collection[Term] = ()) -> None:
        """The hypotheses that are `unsaid` do not count as what the paper says of a symbol."""
        self.S, self.goal, self.k = S, goal, S.index
        self.required = Requirements(S, spelt_out(S._scope.declared, goal))
        self.model = model_of(S, {}, self.required.equations)
        self.needed = self._named(*self.model.terms_needed(goal))
        conditions = (t.args[0] for t in subterms(goal) if t.op == "implies" and not t.loose)
        self.said: dict[Term, Term | None] = {}  # each clause, with the symbol that it defines
        for h in (*(h for h in self.required.assumed if h not in unsaid), *conditions):
            parts = conjuncts([each_index(h, self.k)])
            opened = conjuncts(part for one in parts for part in [*clauses(one, S)] or [one])
            own = (part for part in opened if not _is_formal(part))
            self.said |= dict.fromkeys(own, defined_by(self.model, h))

    def _named(self, *terms: Term) -> list[Term]:
        """Less indices, sigma-fields and the arguments of definitions."""
        bound = {x for meaning in self.model.meanings.values() for x in meaning.parameters}
        skipped = {self.k, *self.S._scope.running, *bound}
        named = (x for x in variables_of(terms) if not x.name.startswith("_"))
        return [x for x in named if x not in skipped and signature(x.sort)[1] != FIELD]

    @cached_property
    def own(self) -> set[Term]:
        """Those of the relation itself, and of the definitions that it uses."""
        return self.model.in_one_step().symbols_needed(relation_of(self.goal)) - {self.k}

    @cached_property
    def near(self) -> list[Term]:
        """Those too that a hypothesis ties to them. A constant ties it to other constants only."""
        assumed = self.required.assumed

        def objects(term: Term) -> frozenset[Term]:
            return frozenset(x for x in self._named(term) if not is_parameter(x))

        tied = linked([h for h in assumed if objects(h)], self.needed, objects)
        seeds = [*self.needed, *(h for h in assumed if h in tied)]
        plain = [h for h in assumed if not objects(h)]
        tied = linked(plain, seeds, lambda term: frozenset(self._named(term)))
        return self._named(*seeds, *(h for h in plain if h in tied))

    def is_defined(self, x: Term) -> bool:
        return x in self.model.meanings or x in self.model.recursions

    def now(self, x: Term) -> Term:
        """A constant, or the present value of a sequence."""
        return x(self.k) if isinstance(x.sort, tuple) else x

    def is_in_time(self, x: Term) -> bool:
        """Whether a symbol is a sequence, and not a family alone."""
        member = self.S._families.get(x)
        if member is not None and member.op == "call":
            return False
        return isinstance(x.sort, tuple) and x.sort[0] == INT

    @cached_property
    def parameters(self) -> list[Term]:
        """The real constants, and real sequences that are not random, that no equation fixes."""
        timed = (x for x in self.near if x.sort == REAL or self.is_in_time(x))
        real = (x for x in timed if x.sort in (REAL, (INT, REAL)) and not x.random)
        return [x for x in real if not self.is_defined(x) or x in self.model.recursions]

    @cached_property
    def horizons(self) -> list[Term]:
        sizes = self.S._scope.members.values()
        integers = (x for x in self.near if x.sort == INT and not x.random)
        return [x for x in integers if x not in sizes and not self.is_defined(x)]

    @cached_property
    def costs(self) -> list[Term]:
        return [x for x in self.near if x.sort == COST and not x.random]

    @cached_property
    def states(self) -> list[Term]:
        """The vectors that are updated. The iterate, at which a cost is taken, comes first."""
        found = [x for x in self.needed if x in self.model.recursions and x.sort == (INT, VECTOR)]
        return sorted(found, key=lambda x: x not in self.points)

    @cached_property
    def points(self) -> set[Term]:
        """The symbols at which some function is taken."""
        calls = (t for t in subterms(*self.said, self.goal) if t.op == "call")
        return {called(t.args[1])[0] for t in calls if t.args[1].sort == VECTOR}

    @cached_property
    def gains(self) -> list[Term]:
        """The parameters of the method: step-sizes and weights, which no assumption on f names."""
        updates = [r.body for x, r in self.model.recursions.items() if not is_parameter(x)]
        used = self.model.in_one_step().symbols_needed(*updates) | {self.S._names.get(self.S._step)}
        return [x for x in self.parameters if x in used and self.is_a_choice(x)]

    def about(self, x: Term) -> list[Term]:
        """What is said of a symbol, other than its use in the update or definition of another."""
        said = self.said.items()
        return [c for c, y in said if x in c.variables and (y is None or y is x)]

    def is_a_choice(self, x: Term) -> bool:
        """Whether a parameter is compared with other parameters alone, and bounds nothing else."""
        return all(map(on_numbers, self.about(x)))

    def has_a_sign(self, x: Term) -> bool:
        return any(_is_sign(clause, x) for clause in self.about(x))

    def is_loose(self, x: Term) -> bool:
        """Whether no more than its sign is said of a symbol."""
        return not self.is_defined(x) and all(_is_sign(clause, x) for clause in self.about(x))

    def is_unanchored(self, x: Term) -> bool:
        """Whether a constant is neither a weight nor a step, nor a bound on anything."""
        updates = (r.body for y, r in self.model.recursions.items() if not is_parameter(y))
        bodies = self.model.in_one_step().terms_needed(*updates)
        if x.name == self.S._step or any(_occurs(x, body)[0] for body in bodies):
            return False
        about = self.about(x)
        weight = any(c.args[:1] == (x,) and c.args[1] is as_term(1) for c in about)
        return x in self.parameters and x.sort == REAL and not weight and self.is_a_choice(x)

    def undetermined(self) -> Iterator[Term]:
        """The symbols of which too little is said for the paper to mean any such."""
        terms = self.model.terms_needed(relation_of(self.goal))
        for x in (x for x in self.needed if not self.is_defined(x)):
            if x in self.gains or not isinstance(x.sort, tuple):
                # The weight in Young's inequality is arbitrary, and stands above and below.
                bound = sum(_occurs(x, relation_of(self.goal))) == 1 and self.is_unanchored(x)
                if bound and not all(map(is_parameter, self.needed)):
                    yield x
            elif self.is_loose(x) or (x in self.S._states and not self._is_followed(x, terms)):
                yield x

    def _is_followed(self, x: Term, terms: Sequence[Term]) -> bool:
        """Whether a state with no update is tied to other sequences, or if need be to its past."""

        def values(*terms: Term) -> set[Term]:
            calls = (t for t in subterms(*terms) if t.op == "call" and t.args[0].op == "var")
            return {t for t in calls if t.random and self.is_in_time(t.args[0])}

        def present(clause: Term) -> int:
            return sum(t.args[0] is x and self.k in t.variables for t in values(clause))

        if x.name == COMPARATORS and any(y.sort == SET for c in self.about(x) for y in c.variables):
            return True
        own, laws = [t for t in values(*terms) if t.args[0] is x], [*map(present, self.about(x))]
        is_input = any(x in r.body.variables for r in self.model.recursions.values())
        if own[1:] or (any(t.loose for t in own) and not is_input):
            return any(count > 1 for count in laws)
        return any(laws) and any(len(values(c)) > 1 for c in self.said if x in c.variables)


def is_a_point(x: Term) -> bool:
    """Whether a symbol is a vector, or a sequence or a family of them."""
    arguments, sort = signature(x.sort)
    return sort == VECTOR and {*arguments} <= {INT}


def _occurs(x: Term, term: Term) -> tuple[bool, bool]:
    """Whether a symbol stands above the bar of a fraction in a term, and whether below."""
    if term is x or x not in term.variables:
        return term is x, False
    parts = [_occurs(x, arg) for arg in term.args]
    if term.op == "div":
        parts[1] = parts[1][::-1]
    return any(above for above, _ in parts), any(below for _, below in parts)


def _is_formal(clause: Term) -> bool:
    """Whether a clause says only that something is measurable, integrable or differentiable."""
    if clause.op in ("forall", "implies"):
        return _is_formal(clause.args[-1])
    return all(map(_is_formal, clause.args)) if clause.op == "and" else clause.op in FORMAL


def on_numbers(clause: Term) -> bool:
    return all(map(is_parameter, clause.variables))


def _is_sign(clause: Term, x: Term) -> bool:
    if clause.op not in ("lt", "le") or clause.args[0] is not as_term(0):
        return False
    return clause.args[1].sort in SCALARS and called(clause.args[1])[0] is x
