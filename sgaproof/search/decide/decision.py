"""Decide a statement: whether it is defined, its hypotheses can hold, and it is true."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, reduce

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel import rules
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.facts import Facts, obligations
from sgaproof.kernel.normal import by_order, same
from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.syntax import all_of, implies, ne
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.kernel.theorem import RULES, Theorem
from sgaproof.language import tidy
from sgaproof.search import budget, elementary
from sgaproof.search.certify import used_facts
from sgaproof.search.claims.proof import Proof
from sgaproof.search.claims.statement import Statement, without_transcendental_names
from sgaproof.search.claims.values import point_to_text
from sgaproof.search.claims.verdict import Verdict
from sgaproof.search.decide.schedule import Attempt, contradictory
from sgaproof.search.domains import definedness, needs
from sgaproof.search.logic import by_logic, renamed, suffices
from sgaproof.search.refute.finder import Finder
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.exact import Point, satisfies

UNMET = (
    "the claim follows from the hypotheses, but no values were found that meet them, "
    "so they may contradict each other"
)
NEAR_PI = "the claim fails at a number within 1e-9 of pi, but was not seen to fail at pi itself"


def decide(statement: Statement) -> Iterator[Verdict]:
    """Ever better verdicts within the budget, so that a search cut short leaves its best one."""
    return _Decision(statement).verdicts()


class _Decision:
    """The search sees standard names; verdicts and messages have the user's."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.names = statement.standard_names()
        self.back = {standard: name for name, standard in self.names.items()}
        given, self.claim = statement.substituted(self.names)
        self.given = sorted(set(given), key=lambda hypothesis: hypothesis.order)
        self.needs = [n for n in definedness(*self.given, self.claim) if not Facts().says(n)]
        self.laws: dict[Term, Theorem] = {}  # that the certificates start from
        self.guarded: dict[Term, Term] = {}  # each guarded hypothesis, and its plain form
        self.instance: Point | None = None

    def verdicts(self) -> Iterator[Verdict]:
        defined: list[Attempt] = []
        for need in self.needs:
            defined.append(self._defined(need, defined))
        facts = [*self.given, *(attempt.goal for attempt in defined)]
        refuter = Finder([*self.given, *definedness(*self.given, self.claim), ~self.claim])
        main = Attempt(facts, self.claim, refuter)
        main.sample()
        if main.point is None:
            self._meet_hypotheses(min(budget.left() / 8, 600_000))
            if self.instance is not None and satisfies(self.instance, [*self.given, ~self.claim]):
                main.point = self.instance  # floats miss what overflows them
        hopeful = True
        for stage, _ in enumerate(main.stages()):
            if stage == 1:
                self._certify_by_laws(main)
            if main.proved and self.instance is None and hopeful:
                # Contradictory hypotheses prove anything, so an instance now matters most.
                yield self._without_certificate(main, defined)
                self._meet_hypotheses(min(budget.left() / 2, 2_000_000))
                if self.instance is None:
                    self._meet_hypotheses(budget.left(), rounds=200)
                hopeful = False
            if not main.settled:
                yield self._without_certificate(main, defined)
        if main.point is not None:
            yield self._refuted(main.point)
            yield self._refuted(main.finder.simplest(main.point, 300_000))
            return
        verdict = None if self.instance is None else self._certified([*defined, main])
        yield self._without_certificate(main, defined) if verdict is None else verdict
        if self.instance is None and hopeful:
            self._meet_hypotheses(2_000_000)  # a contradiction would explain why nothing was found
            yield self._without_certificate(main, defined)

    def _defined(self, need: Term, earlier: Sequence[Attempt]) -> Attempt:
        """Show that one denominator or radicand is in its domain, or raise at a point outside."""
        # A hypothesis says nothing where it is undefined, so none can vouch for itself or, in a
        # circle, for another.
        shown, parts = [attempt.goal for attempt in earlier], list(conjuncts(self.given))
        pending = set(self.needs).difference(shown)
        guarded = [implies(*filter(pending.__contains__, definedness(p)), p) for p in parts]
        self.guarded |= zip(guarded, parts, strict=True)
        sure = [part for part in parts if part in guarded]
        attempt = Attempt([*sure, *shown], need, Finder([*guarded, *shown, ~need]))
        attempt.certify(min(budget.left() / 8, 100_000), effort=0)
        if not attempt.settled:
            attempt.facts = [*guarded, *shown]
            attempt.sample()
            self._certify_by_laws(attempt)
        with budget.limit(budget.left() / 2):
            list(attempt.stages())
        if attempt.point is None:
            return attempt
        need = substitute(need, self.back)
        formulas = (*self.statement.given, self.statement.claim)
        guarded_parts = (n for formula in formulas for n in needs(formula, True))
        need = next((n.bare for n in guarded_parts if n.condition is need), need)
        culprit = next(term for term in subterms(*formulas) if need in obligations(term))
        point = self._restored(attempt.point) or {}
        at = point_to_text({x: v for x, v in point.items() if x in need.variables})
        if not at:
            raise InputError(f"{culprit} is undefined")
        advice = f"add one that gives {need}"
        if culprit.op == "power" and culprit.args[0].op == "var":
            advice += f", or for an iterate write {culprit.args[0]}_{{{culprit.args[1]}}}"
        if [x.name for x in need.variables] == ["e"]:
            advice += ", or for Euler's number write exp(1)"
        raise InputError(f"{culprit} is undefined at {at}, which the hypotheses allow; {advice}")

    def _certify_by_laws(self, attempt: Attempt) -> None:
        """Seek a certificate that starts from the laws of exp, which it cannot know by itself."""
        groups = elementary.laws(attempt.goal, [*map(rules.assume, conjuncts(attempt.facts))])
        while not attempt.settled:
            with budget.limit(budget.left() / 3):
                if (group := next(groups, None)) is None:
                    return
            laws = {law.statement: law for law in map(_unconditional, group)}
            helped = Attempt([*laws, *attempt.facts], attempt.goal, attempt.finder)
            with suppress(LimitError):
                helped.certify(budget.left() / 8)
            if helped.certificate is not None:
                used = _needed(laws, attempt, helped.certificate)
                self.laws |= {formula: laws[formula] for formula in used}
                attempt.facts, attempt.certificate = [*used, *attempt.facts], helped.certificate

    def _meet_hypotheses(self, work: float, rounds: int = 1) -> None:
        """Find an instance, with no zeros if that is easy; raise if there can be none."""
        assumed = Statement(tuple(self.given), self.claim).assumed
        facts = without_transcendental_names([*self.needs, *assumed])
        named = set(variables_of(self.given)).difference(variables_of(facts))
        free = [x for x in self.back if x not in named]
        generous = Finder([*(ne(x, 0) for x in free), *facts], free)
        self.instance = generous.sample()
        if self.instance is None:
            self.instance = generous.descend(work / 4, rounds)
        if self.instance is None and contradictory(self.given, work / 2):
            raise InputError(self._contradiction())
        if self.instance is None:
            self.instance = Finder(facts, free).search(work / 2)

    def _contradiction(self) -> str:
        clash = list(dict.fromkeys(self.statement.given))
        share = min(300_000, budget.left() / (2 * len(clash)))
        for hypothesis in list(clash):
            rest = [other for other in clash if other is not hypothesis]
            if budget.left() > share and contradictory(rest, share):
                clash = rest
        if len(clash) == 1:
            return f"the hypotheses are contradictory: nothing satisfies {clash[0]}"
        return f"the hypotheses contradict each other: {'; '.join(map(str, clash))}"

    def _restored(self, point: Point | None) -> Point | None:
        own = ((x, self.names[x]) for x in self.statement.variables)
        return None if point is None else {x: point[name] for x, name in own if name in point}

    def _refuted(self, point: Point) -> Verdict:
        statement = self.statement
        if (exact := statement.at_pi(self._restored(point) or {})) is None:
            return Verdict("unknown", None, statement, tried=("numbers near pi",), message=NEAR_PI)
        message = "; ".join(statement.caveats()) or None
        return Verdict("refuted", statement=statement, point=exact, message=message)

    def _certified(self, attempts: Sequence[Attempt]) -> Verdict | None:
        lemmas = tuple((a.goal, a.certificate) for a in attempts if a.certificate is not None)
        if len(lemmas) < len(attempts):
            return None
        back = self.back
        pairs = [term for pair in back.items() for term in pair]
        laws = _afresh(rules.substitute(law, *pairs) for law in self.laws.values())
        goals, cases = all_of(attempt.goal for attempt in attempts), None
        if sum(part.op not in COMPARISONS for part in conjuncts([goals])) > 1:
            cases = by_logic(Facts().given(goals).given(goals, False), goals)
        certificate = renamed(Certificate(lemmas + (cases.lemmas if cases else ())), back)
        whole = Proof(self.statement, certificate, laws=laws).checked()
        used = {
            substitute(self.guarded.get(part, part), self.back)
            for attempt, (goal, proof) in zip(attempts, lemmas, strict=True)
            for part in conjuncts(used_facts(attempt.facts, goal, proof))
        }
        unused = tuple(h for h in self.statement.given if used.isdisjoint(conjuncts([h])))
        verdict = Verdict("proved", "certificate", self.statement, whole, unused=unused)
        return replace(verdict, instance=self._restored(self.instance))

    def _without_certificate(self, main: Attempt, defined: Sequence[Attempt]) -> Verdict:
        unknown = Verdict("unknown", None, self.statement, tried=tuple(dict.fromkeys(main.tried)))
        doubts = tuple(substitute(a.goal, self.back) for a in defined if not a.proved)
        instance = self._restored(self.instance)
        if not main.proved or doubts:
            return replace(unknown, instance=instance, doubts=doubts)
        if instance is None:
            return replace(unknown, message=UNMET)
        return Verdict("proved", "z3", self.statement, instance=instance)


def _unconditional(law: Theorem) -> Theorem:
    """A law as one would write it, with its hypotheses as a condition."""
    if same(plain := tidy(law.statement), law.statement):
        law = rules.restate(plain, law)
    if not (hypotheses := sorted(law.hypotheses, key=by_order)):
        return law
    together = rules.assume(all_of(hypotheses))
    law = rules.cut(law, *(rules.restate(hypothesis, together) for hypothesis in hypotheses))
    return rules.discharge(law, together.statement)


def _afresh(laws: Iterable[Theorem]) -> tuple[Theorem, ...]:
    """The laws with their steps in one order, whichever lemmas earlier claims have proved."""

    @cache
    def replayed(step: Theorem) -> Theorem:
        return RULES[step.rule](
            *(replayed(x) if isinstance(x, Theorem) else x for x in step.inputs)
        )

    return tuple(map(replayed, laws))


def _needed(laws: Iterable[Term], attempt: Attempt, proof: Certificate) -> list[Term]:
    """The laws that a certificate cannot do without."""
    kept = used_facts([*laws, *attempt.facts], attempt.goal, proof)
    for law in [formula for formula in kept if formula not in attempt.facts]:
        rest = [formula for formula in kept if formula is not law]
        if suffices(reduce(Facts.given, rest, Facts()).given(attempt.goal, False), proof):
            kept = rest
    return [formula for formula in kept if formula not in attempt.facts]
