"""Decide a statement: whether it is defined, its hypotheses can hold, and it is true."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import monotonic

from sgaproof.errors import InputError
from sgaproof.kernel.certificate import Certificate, check
from sgaproof.kernel.facts import Facts, obligations
from sgaproof.kernel.syntax import implies, ne
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.search.certify import used_facts
from sgaproof.search.exact import Point, satisfies
from sgaproof.search.naming import renamed, standard_names
from sgaproof.search.points.finder import Finder, refuter
from sgaproof.search.points.scalars import conjuncts
from sgaproof.search.proof import Proof
from sgaproof.search.schedule import Attempt, contradictory
from sgaproof.search.statement import Statement
from sgaproof.search.verdict import Verdict
from sgaproof.search.wording import point_to_text

CHECKING = 0.5  # seconds past the deadline that the caller may need to check a certificate


def decide(statement: Statement, deadline: float) -> Iterator[Verdict]:
    """Ever better verdicts, so that a search which is cut short leaves its best one."""
    return _Decision(statement, deadline).verdicts()


class _Decision:
    """The search sees standard names; verdicts and messages have the user's."""

    def __init__(self, statement: Statement, deadline: float) -> None:
        self.statement, self.deadline = statement, deadline
        self.names = standard_names(*statement)
        self.back = {standard: name for name, standard in self.names.items()}
        given, self.claim = statement.substituted(self.names)
        self.given = sorted(set(given), key=lambda hypothesis: hypothesis.order)
        self.needs = [n for n in obligations(*self.given, self.claim) if not Facts().says(n)]
        self.guarded: dict[Term, Term] = {}  # each guarded hypothesis, and its plain form
        self.instance: Point | None = None

    @property
    def left(self) -> float:
        return self.deadline - monotonic()

    def verdicts(self) -> Iterator[Verdict]:
        definedness: list[Attempt] = []
        for need in self.needs:
            definedness.append(self._defined(need, definedness))
        facts = [*self.given, *(attempt.goal for attempt in definedness)]
        main = Attempt(facts, self.claim, refuter(self.given, self.claim))
        main.sample()
        if main.point is None:
            self._meet_hypotheses(min(self.left / 8, 0.6))
            if self.instance is not None and satisfies(self.instance, [~self.claim]):
                main.point = self.instance  # floats miss what overflows them
        for _ in main.stages(self.deadline):
            if not main.settled:
                yield self._without_certificate(main, definedness)
        if main.point is not None:
            yield self._refuted(main.point)
            yield self._refuted(main.finder.simplest(main.point, min(self.left, 0.3)))
            return
        verdict = self._certified([*definedness, main])
        verdict = self._without_certificate(main, definedness) if verdict is None else verdict
        yield verdict
        if self.instance is None:
            self._meet_hypotheses(min(self.left, 2))
            yield replace(verdict, instance=self._restored(self.instance))

    def _defined(self, need: Term, earlier: Sequence[Attempt]) -> Attempt:
        """Show that one denominator or radicand is in its domain, or raise at a point outside."""
        # A hypothesis says nothing where it is undefined, so none can vouch for itself or, in a
        # circle, for another.
        shown, parts = [attempt.goal for attempt in earlier], list(conjuncts(self.given))
        pending = set(self.needs).difference(shown)
        guarded = [implies(*filter(pending.__contains__, obligations(p)), p) for p in parts]
        self.guarded |= zip(guarded, parts, strict=True)
        sure = [part for part in parts if part in guarded]
        attempt = Attempt([*sure, *shown], need, Finder([*guarded, *shown, ~need]))
        attempt.certify_simply(min(self.left / 8, 0.1))
        if not attempt.settled:
            attempt.facts = [*guarded, *shown]
            attempt.sample()
        if attempt.run(monotonic() + self.left / 2).point is None:
            return attempt
        need = substitute(need, self.back)
        terms = subterms(*self.statement.given, self.statement.claim)
        culprit = next(term for term in terms if need in obligations(term))
        point = self._restored(attempt.point) or {}
        at = point_to_text({x: v for x, v in point.items() if x in need.variables})
        if not at:
            raise InputError(f"{culprit} is undefined")
        raise InputError(
            f"{culprit} is undefined at {at}, which the hypotheses allow; add one that gives {need}"
        )

    def _meet_hypotheses(self, seconds: float) -> None:
        """Find an instance, with no zeros if that is easy; raise if there can be none."""
        facts = [*self.needs, *self.given]
        generous = Finder([*(ne(x, 0) for x in self.back), *facts], list(self.back))
        self.instance = generous.sample()
        if self.instance is None:
            self.instance = generous.descend(seconds / 4)
        if self.instance is None and contradictory(self.given, seconds / 2):
            raise InputError(self._contradiction())
        if self.instance is None:
            self.instance = Finder(facts, list(self.back)).search(seconds / 2)

    def _contradiction(self) -> str:
        clash = list(dict.fromkeys(self.statement.given))
        share = min(0.3, self.left / (2 * len(clash)))
        for hypothesis in list(clash):
            rest = [other for other in clash if other is not hypothesis]
            if self.left > share and contradictory(rest, share):
                clash = rest
        if len(clash) == 1:
            return f"the hypotheses are contradictory: nothing satisfies {clash[0]}"
        return f"the hypotheses contradict each other: {'; '.join(map(str, clash))}"

    def _restored(self, point: Point | None) -> Point | None:
        if point is None:
            return None
        return {x: point[self.names[x]] for x in self.statement.variables if self.names[x] in point}

    def _refuted(self, point: Point) -> Verdict:
        return Verdict("refuted", statement=self.statement, point=self._restored(point))

    def _certified(self, attempts: Sequence[Attempt]) -> Verdict | None:
        lemmas = tuple((a.goal, a.certificate) for a in attempts if a.certificate is not None)
        if len(lemmas) < len(attempts):
            return None
        certificate = renamed(Certificate(lemmas), self.back)
        start = monotonic()
        check(self.statement.formula, certificate)
        if monotonic() - start > self.left + CHECKING:
            late = "a certificate was found, too late to be checked"
            return Verdict("unknown", statement=self.statement, message=late)
        used = {
            substitute(self.guarded.get(part, part), self.back)
            for attempt, (goal, proof) in zip(attempts, lemmas, strict=True)
            for part in conjuncts(used_facts(attempt.facts, goal, proof))
        }
        return Verdict(
            "proved",
            "certificate",
            self.statement,
            certificate=Proof(self.statement, certificate),
            instance=self._restored(self.instance),
            unused=tuple(h for h in self.statement.given if used.isdisjoint(conjuncts([h]))),
        )

    def _without_certificate(self, main: Attempt, definedness: Sequence[Attempt]) -> Verdict:
        instance = self._restored(self.instance)
        doubts = [substitute(a.goal, self.back) for a in definedness if not a.proved]
        if main.proved and not doubts:
            return Verdict("proved", "z3", self.statement, instance=instance)
        tried = tuple(dict.fromkeys(main.tried))
        return Verdict(
            "unknown", None, self.statement, instance=instance, tried=tried, doubts=tuple(doubts)
        )
