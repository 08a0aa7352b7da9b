"""Try the suggested step ceilings, and keep the largest that is proved.

A claim may also speak of iterates and gradients. At its worst case some hypotheses are active, so
each active set is solved and put into the claim, which leaves a ceiling in the parameters alone.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from sgaproof.errors import InputError
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import by_order, gap, normal, to_term
from sgaproof.kernel.signature import COMPARISONS, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRUE, add_up
from sgaproof.kernel.terms import Term, variable
from sgaproof.language import cancel, parse, tidy
from sgaproof.search import budget
from sgaproof.search.budget import Budget
from sgaproof.search.claims.statement import Statement, inline_names
from sgaproof.search.claims.verdict import Verdict
from sgaproof.search.decide.prover import decide_lazily, rechecked
from sgaproof.search.ranges import ceilings
from sgaproof.search.ranges.ceilings import NoCeiling, boundary, by_powers, critical, least
from sgaproof.search.ranges.result import StepRange
from sgaproof.search.worker import Stopped, stream, warm_up
from sgaproof.semantics.coordinates import conjuncts, variables_of

MAX_CHOICES = 40


def step_range(
    claim: Any,
    step: Any,
    given: Any = (),
    vectors: Iterable[str] = (),
    timeout: float = 20,
    in_terms_of: Iterable[Any] | None = None,
) -> StepRange:
    """Find a closed-form ceiling on the positive variable `step`, and prove the claim below it.

    The ceiling mentions only the names `in_terms_of`: by default, every scalar but those that the
    hypotheses bound by the step or by vectors. `claim`, `given`, `vectors` and `timeout` are as for
    `prove`.

    >>> sga.step_range("(1 - mu*L)**2 < 1", "mu", given="L > 0").ceiling
    2/L
    """
    allowed = Budget.of(timeout)
    warm_up()
    statement = Statement.read(claim, given, vectors)
    var = _scalar(step, statement)
    names = in_terms_of.replace(",", " ").split() if isinstance(in_terms_of, str) else in_terms_of
    parameters = None if names is None else [_scalar(name, statement) for name in names]
    found = StepRange(statement, var)
    try:
        for better in stream(RangeSearch(found).ranges, parameters, allowed=allowed):
            found = better
    except Stopped as reason:
        found = found if found else replace(found, message=str(reason))
    if found.verdict is None:
        return found
    within = Statement((*statement.given, found.condition), statement.claim)
    verdict = rechecked(found.verdict, within, allowed.seconds_left())
    if not verdict:
        return StepRange(statement, var, message=verdict.message)
    return replace(found, verdict=verdict)


def _scalar(name: Any, statement: Statement) -> Term:
    scalars = [x for x in statement.variables if x.sort == REAL]
    wanted = next((x for x in scalars if x.name == str(name)), None)
    if (wanted := parse(str(name)) if wanted is None else wanted) not in scalars:
        names = ", ".join(map(str, scalars)) or "none"
        raise InputError(f"{wanted} is not a scalar variable of the claim; those are: {names}")
    return wanted


class RangeSearch:
    def __init__(self, start: StepRange) -> None:
        self.start = start
        self.given, self.claim = start.statement
        self.step = start.step

    def ranges(self, parameters: Sequence[Term] | None) -> Iterator[StepRange]:
        """Ever better answers."""
        given, positive = self.given, (*self.given, 0 < self.step)
        with budget.limit(budget.left() / 10):
            list(decide_lazily(Statement(positive, TRUE)))  # raises if they cannot hold
        if verdict := self._verdict(positive, self.claim, 0.15):
            yield replace(self.start, verdict=verdict)
            return
        largest, message = None, "the claim may fail for steps however small"
        try:
            for bounds in self._candidates(parameters):
                if largest is not None and not self._verdict(given, largest <= least(bounds), 0.1):
                    continue
                if found := self._proved(bounds):
                    yield found
                    yield (best := self._with_converse(self._trimmed(found, bounds)))
                    if best.exact:
                        return
                    largest = best.bound
        except NoCeiling as failure:
            message = f"{self.step} stands where it cannot be solved for"
            if failure.missing is not None:
                message = f"it might help to add the hypothesis {tidy(failure.missing)}"
        if largest is None:
            yield replace(self.start, message=message)

    def _candidates(self, parameters: Sequence[Term] | None) -> Iterator[list[Term]]:
        # A name for something that depends on the step-size, such as a rate, is no parameter.
        facts, goal = inline_names(self.given, self.claim, lambda _, v: self.step in v.variables)
        unwanted = quantities(facts, goal, self.step)
        if parameters is not None:
            unwanted = set(self.start.statement.variables) - {self.step, *parameters}
        if goal.variables & unwanted:
            options = extreme_candidates(facts, goal, self.step, unwanted)
        else:
            polynomials = boundary(goal, {self.step})
            options = filter(None, ceilings.below_roots(facts, polynomials, self.step))
        seen = []
        for bounds in options:
            if (shown := [_readable(bound) for bound in bounds]) not in seen:
                seen.append(shown)
                yield shown

    def _proved(self, bounds: Sequence[Term]) -> StepRange | None:
        for strict in (False, True):
            found = replace(self.start, bound=least(bounds), strict=strict)
            if verdict := self._verdict((*self.given, found.condition), self.claim, 0.25):
                # A range that is empty for some parameters would prove nothing about them.
                nonempty = self._verdict((*self.given, 0 < self.step), 0 < least(bounds), 0.2)
                return replace(found, verdict=verdict) if nonempty else None
        return None

    def _trimmed(self, found: StepRange, bounds: list[Term]) -> StepRange:
        """Without the parts of a minimum that are not needed."""
        for bound in list(bounds):
            rest = [other for other in bounds if other is not bound]
            if rest and (wider := self._proved(rest)):
                found, bounds = wider, rest
        return found

    def _with_converse(self, found: StepRange) -> StepRange:
        positive, within = found.condition.args
        facts = (*self.given, positive, *obligations(self.claim), self.claim)
        return replace(found, converse=self._verdict(facts, within, 0.4))

    def _verdict(self, given: Sequence[Term], claim: Term, share: float) -> Verdict | None:
        # An `InputError` says that something is undefined in that range, or that it is empty.
        with suppress(InputError), budget.limit(share * budget.left()):
            return [*decide_lazily(Statement(tuple(given), claim))][-1]
        return None


def _readable(bound: Term) -> Term:
    return bound.with_args(map(_readable, bound.args)) if bound.op == "root" else cancel(bound)


def quantities(facts: Sequence[Term], goal: Term, var: Term) -> set[Term]:
    """The variables that are not parameters: vectors, and what the step-size or they bound."""
    moving = {var, *(x for x in variables_of([*facts, goal]) if x.sort == VECTOR)}
    parts = list(conjuncts(facts))
    fixed = {x for part in parts if not part.variables & moving for x in part.variables}
    bounded = {
        x
        for part in parts
        if part.op in COMPARISONS and part.args[0].sort in SCALARS and part.variables & moving
        for x, *others in filter(None, normal(gap(part)).coefficients)
        if x.op == "var" and not others
    }
    return (moving | (bounded - fixed)) - {var}


def extreme_candidates(
    facts: Sequence[Term], goal: Term, var: Term, unwanted: Set[Term]
) -> Iterator[list[Term]]:
    """Lists of bounds that do not mention the unwanted variables."""
    views = [(facts, goal, unwanted)]
    if any(x.sort == VECTOR for x in unwanted):
        on_a_line = [*map(_on_a_line, facts)], _on_a_line(goal), {*map(_on_a_line, unwanted)}
        views.insert(0, on_a_line)
    for hypotheses, aim, gone in views:
        tight = [p for fact in hypotheses for p in boundary(fact, gone)]
        choices = _eliminated(boundary(aim, {var, *gone}), tight, var, gone)
        found = [_coefficients(choice, var, gone) for choice in islice(choices, MAX_CHOICES)]
        together = tuple(dict.fromkeys(p for polynomials in found[1:] for p in polynomials))
        for polynomials in dict.fromkeys([*found, together]):
            with suppress(NoCeiling):
                yield from filter(None, ceilings.below_roots(facts, polynomials, var))


def _eliminated(
    goal: Sequence[Term], tight: Sequence[Term], var: Term, gone: Set[Term]
) -> Iterator[Sequence[Term]]:
    """The goal's polynomials, with each choice of the tight ones solved and put in."""
    yield goal
    for k, polynomial in enumerate(tight):
        for atom in sorted(normal(polynomial).atoms(), key=by_order):
            parts = by_powers(polynomial, atom)
            if not atom.variables & gone or parts.keys() != {0, 1} or parts[1].variables & gone:
                continue
            if any(atom in normal(p).atoms() for p in goal):
                value, rest = -parts[0] / parts[1], [*tight[:k], *tight[k + 1 :]]
                after = [_put(ps, atom, value, {var, *gone}) for ps in (goal, rest)]
                yield from _eliminated(after[0], after[1], var, gone)


def _put(polynomials: Sequence[Term], atom: Term, value: Term, varying: Set[Term]) -> list[Term]:
    sums = (add_up(c * value**k for k, c in by_powers(p, atom).items()) for p in polynomials)
    return list(dict.fromkeys(factor for total in sums for factor in critical(total, varying)))


def _coefficients(polynomials: Sequence[Term], var: Term, gone: Set[Term]) -> tuple[Term, ...]:
    groups = (normal(p).split(lambda atom: bool(atom.variables & gone)) for p in polynomials)
    factors = (f for group in groups for c in group.values() for f in critical(to_term(c), {var}))
    return tuple(dict.fromkeys(factors))


@lru_cache(maxsize=1 << 10)
def _on_a_line(term: Term) -> Term:
    """The term in dimension one, where vectors are numbers."""
    args = list(map(_on_a_line, term.args))
    match term.op:
        case "pow" if term.args[0].op == "norm" and term.data % 2 == 0:
            return args[0].args[0] ** int(term.data)
        case "var":
            return variable(term.name)
        case "null":
            return add_up([])
        case "dot":
            return args[0] * args[1]
        case "norm":
            return abs(args[0])
    return term.with_args(args)
