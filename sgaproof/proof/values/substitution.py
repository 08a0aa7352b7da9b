"""The kernel's substitution, and then a tidying of which the kernel checks each move."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import TRUE, ZERO, all_of, eq
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import prover
from sgaproof.proof.engine.certificates import certified
from sgaproof.proof.engine.logic import conjuncts, replace, rewrite, rewrite_goal, tidy_indices
from sgaproof.proof.engine.scope import Owner, Scope
from sgaproof.proof.evaluation import holds, rational, unknowns
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.state import State
from sgaproof.proof.values.folding import Folding


class Substitution:
    """Puts `values` into terms and theorems. The parts of the `written` terms keep their form.

    A value such as 2/nu may cancel, if some hypotheses of the `context` keep nu from zero.
    """

    def __init__(
        self,
        S: State,
        values: Mapping[Term, Term],
        written: Iterable[Term],
        context: Iterable[Term],
    ) -> None:
        self.values, self.index = values, S.index
        self.folding = Folding([*written, *values.values()], S.step)
        self._divides = any(t.op == "div" and t.variables for t in subterms(*values.values()))
        self._kept = [h for h in context if on_parameters(h) and not self.touches(h)]
        self._law = cache(lambda term: _law(term) or self._cancellation(term))
        self._grounds = cache(self._from_tidy_form)

    def touches(self, term: Term) -> bool:
        return not term.variables.isdisjoint(self.values)

    def term(self, term: Term) -> Term:
        if not self.touches(term):
            return term
        term = self._folded(substitute(term, self.values))
        while law := self._next_law(term):
            old, new = law.statement.args
            term = self._folded(replace(term, {old: new}))
        return term

    def hypothesis(self, hypothesis: Term) -> list[Term]:
        """What a hypothesis becomes: one formula, or none if it is now plainly true."""
        if not self.touches(hypothesis):
            return [hypothesis]
        return [*self._grounds(hypothesis).hypotheses.difference(self._kept)]

    def theorem(self, theorem: Theorem) -> Theorem:
        untidy = self.untidy(theorem)
        return self.tidy(untidy) if self.touches(theorem.statement) else untidy

    def untidy(self, theorem: Theorem) -> Theorem:
        """A theorem with the values in it, and only its hypotheses tidied."""
        changed = sorted(filter(self.touches, theorem.hypotheses), key=by_order)
        if not changed and not self.touches(theorem.statement):
            return theorem
        theorem = rules.substitute(theorem, *chain.from_iterable(self.values.items()))
        return rules.cut(theorem, *map(self._grounds, changed))

    def tidy(self, theorem: Theorem) -> Theorem:
        theorem = rules.restate(self._folded(theorem.statement), theorem)
        while law := self._next_law(theorem.statement):
            theorem = rewrite(theorem, [law])
            theorem = rules.restate(self._folded(theorem.statement), theorem)
        return theorem

    def equivalent(self, goal: Term, fact: Theorem) -> Theorem | None:
        """A formula from one that differs from it only by decided conditions."""
        if goal is fact.statement:
            return fact
        bare = Scope(self.index, Owner(), prover.establish)
        return bare.attempt(goal, [fact, *self._facts()], effort=1)

    def _folded(self, term: Term) -> Term:
        return self.folding.fold(tidy_indices(term))

    def _next_law(self, term: Term) -> Theorem | None:
        new = (t for t in subterms(term) if t.args and t not in self.folding.written)
        return next(filter(None, (self._law(part) for part in new if not part.loose)), None)

    def _cancellation(self, term: Term) -> Theorem | None:
        if not self._divides or (short := self.folding.cancelled(term)) is None:
            return None
        return certified(eq(term, short), self._facts(), 1)

    def _facts(self) -> list[Theorem]:
        return [part for h in self._kept for part in conjuncts(rules.assume(h))]

    def _from_tidy_form(self, hypothesis: Term) -> Theorem:
        """A hypothesis with the values in it, proved from its tidy form."""
        return self._supposed(substitute(hypothesis, self.values))

    def _supposed(self, formula: Term) -> Theorem:
        tidy = self._folded(formula)
        if law := self._next_law(tidy):
            goal, back = rewrite_goal(tidy, [law])
            return rules.restate(formula, back(self._supposed(goal)))
        short = decided(tidy, hypothesis=True)
        fact = rules.restate(TRUE) if short is TRUE else rules.assume(short)
        return rules.restate(formula, self.equivalent(tidy, fact) or rules.assume(tidy))


def fails(formula: Term) -> bool:
    """Whether a formula is false on its numbers alone."""
    if formula.op == "implies" and not unknowns(formula.args[0]):
        return holds(formula.args[0]) and fails(formula.args[1])
    if formula.op == "and":
        return any(map(fails, formula.args))
    return not unknowns(formula) and not holds(formula)


def decided(formula: Term, hypothesis: bool = False) -> Term:
    """A formula without the parts whose conditions fail, and without the conditions that hold.

    A `hypothesis` also loses what is plainly true, such as 0 < 1 or nu <= nu.
    """
    match formula.op, formula.args:
        case "and", parts:
            kept = (decided(part, hypothesis) for part in parts)
            return all_of(part for part in kept if part is not TRUE)
        case "implies", [condition, conclusion]:
            conclusion = TRUE if fails(condition) else decided(conclusion, hypothesis)
            condition = decided(condition, hypothesis=True)
            plain = condition is TRUE or conclusion is TRUE
            return conclusion if plain else formula.with_args([condition, conclusion])
        case "forall", [body]:
            body = decided(body, hypothesis)
            return TRUE if body is TRUE else formula.with_args([body])
    return TRUE if hypothesis and on_parameters(formula) and certified(formula, [], 0) else formula


def _law(term: Term) -> Theorem | None:
    """The value of sqrt(4), min(1, 2, x) and their like, which no normal form knows."""
    value = None if term.op in ("add", "neg", "mul", "div", "pow") else rational(term)
    if term.op in ("min", "max"):
        numbers = sorted((x for x in term.args if x.op == "number"), key=lambda x: x.data)
        best = numbers[:1] if term.op == "min" else numbers[-1:]
        rest = list(dict.fromkeys(x for x in term.args if x.op != "number" or x in best))
        if value is None and len(rest) < len(term.args):
            value = term.with_args(rest) if rest[1:] else rest[0]
    elif term.op == "norm" and term.args[0] is ZERO[VECTOR]:
        value = ZERO[REAL]
    return None if value is None else certified(eq(term, value), [], 1)
