"""Show a certificate as identities that a reader can check by expanding both sides."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import TypeAlias

from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.facts import Facts
from sgaproof.kernel.normal import normal
from sgaproof.kernel.signature import COMPARISONS, VECTOR
from sgaproof.kernel.syntax import add_up, all_of, dot, norm
from sgaproof.kernel.terms import Term, as_term
from sgaproof.language import tidy
from sgaproof.search.claims.lines import Line, as_text
from sgaproof.search.claims.statement import Statement
from sgaproof.search.logic import suffices
from sgaproof.semantics.coordinates import positive_form

WIDTH = 88  # characters that an identity may take on one line

# The summands of one side of an identity, each with whether it is subtracted.
Side: TypeAlias = list[tuple[bool, Term]]


def explained(statement: Statement, certificate: Certificate) -> tuple[list[Line], list[Line]]:
    """Why the claim holds, and why all is defined: the certificate's outermost lemmas."""
    facts = Facts().given(all_of(statement.given))
    claim, defined = _Explanation(), _Explanation()
    if not certificate.lemmas or certificate.lemmas[-1][0] is not statement.claim:
        claim.tell(Facts(), statement.formula, certificate, 0, final=True)
        return claim.lines, []
    *needs, last = certificate.lemmas
    told = facts
    for need, proof in needs:
        told, facts = defined.tell(told, need, proof, 1), facts.given(need)
    claim.tell(facts, *last, 0, final=True)
    heading = [Line(0, "all is defined:")] if defined.lines else []
    return claim.lines, heading + defined.lines


class _Explanation:
    def __init__(self) -> None:
        self.lines: list[Line] = []

    def tell(
        self, facts: Facts, lemma: Term, proof: Certificate, depth: int, final: bool = False
    ) -> Facts:
        """First the steps that stand by themselves; the rest follow from supposing the opposite."""
        if facts.says(lemma) and not final:
            return facts.given(lemma)
        steps, start = list(proof.lemmas), len(self.lines)
        while steps and suffices(facts.given(steps[0][0], False), steps[0][1]):
            facts = self.tell(facts, *steps.pop(0), depth)
        facts = facts.given(lemma | ~lemma)  # brings in what its atoms mean
        supposed, shown = facts.given(lemma, False), _plain(lemma)
        if supposed.contradictory:
            if final and len(self.lines) == start:
                self.lines.append(Line(depth, shown, ", by expanding it and the hypotheses"))
            elif final:
                self.lines.append(Line(depth, "hence ", shown))
        elif not steps and (direct := _direct(facts, proof)):
            part, left, right = direct
            whole = lemma.op in ("lt", "le")
            self._identity([shown if whole else part, ", since "], left, right, depth)
            if not whole:
                self.lines.append(Line(depth, "hence ", shown))
        else:
            self.lines.append(Line(depth, shown, ", for"))
            self.lines.append(Line(depth + 1, "suppose that ", _plain(~lemma)))
            for step in steps:
                supposed = self.tell(supposed, *step, depth + 1)
            if supposed.contradictory:
                self.lines.append(Line(depth + 1, "which is a contradiction"))
            else:
                right = _right_side(proof.summands, proof.multiples)
                self._identity(["then a positive sum is zero: "], as_term(0), right, depth + 1)
        return facts.given(lemma)

    def _identity(self, lead: list[str | Term], left: Term, right: Side, depth: int) -> None:
        rows: list[list[str | Term]] = []
        for subtracted, term in right or [(False, as_term(0))]:
            sign = (" - " if subtracted else " + ") if rows else " = -" if subtracted else " = "
            rows.append([sign, "(", term, ")"] if term.op in ("add", "neg") else [sign, term])
        identity = [left, *(part for row in rows for part in row)]
        if str(left) == " + ".join(str(term) for _, term in right):
            self.lines.append(Line(depth, lead[0]))
        elif len(as_text([whole := Line(depth, *lead, *identity)])) <= WIDTH:
            self.lines.append(whole)
        elif len(as_text([whole := Line(depth + 1, *identity)])) <= WIDTH:
            self.lines += [Line(depth, *lead), whole]
        else:
            self.lines += [Line(depth, *lead), Line(depth + 1, left)]
            self.lines += [Line(depth + 1, *row) for row in rows]


def _plain(formula: Term) -> Term:
    return positive_form(formula) if formula.op == "not" else formula


def _direct(facts: Facts, proof: Certificate) -> tuple[Term, Term, Side] | None:
    """A goal, multiplier x goal, and the sum that equals it: if only its denial is supposed."""
    used = [f for s in proof.summands for f in s.factors if f.op in COMPARISONS]
    denials = {f for f in [*used, *(m.equation for m in proof.multiples)] if not facts.says(f)}
    if len(denials) != 1 or (denial := denials.pop()).op not in ("lt", "le"):
        return None
    if any(summand.factors.count(denial) > 1 for summand in proof.summands):
        return None
    multiplier = add_up(
        _product(Summand(s.coefficient, tuple(f for f in s.factors if f is not denial)))
        for s in proof.summands
        if denial in s.factors
    )
    goal, rest = _plain(~denial), [s for s in proof.summands if denial not in s.factors]
    return goal, _times([multiplier, _gap(goal)]), _right_side(rest, proof.multiples)


def _right_side(summands: Sequence[Summand], multiples: Sequence[Multiple]) -> Side:
    side = [(False, _product(summand)) for summand in summands]
    for multiple in multiples:
        subtracted = all(c < 0 for c in normal(multiple.by).coefficients.values())
        by, zero = tidy(-multiple.by if subtracted else multiple.by), _gap(multiple.equation)
        side.append((subtracted, dot(by, zero) if by.sort == VECTOR else _times([by, zero])))
    return [(subtracted, term) for subtracted, term in side if normal(term).coefficients]


def _product(summand: Summand) -> Term:
    counts = Counter(summand.factors)
    powers = [_factor(f) if n == 1 else _factor(f) ** n for f, n in counts.items()]
    return _times([as_term(summand.coefficient), *sorted(powers, key=lambda power: power.depth)])


def _times(factors: Sequence[Term]) -> Term:
    return reduce(Term.__mul__, [f for f in factors if f is not as_term(1)] or [as_term(1)])


def _factor(factor: Term) -> Term:
    match factor.op, factor.args:
        case "lt" | "le", _:
            return _gap(factor)
        case "ne", [side, _]:
            return (norm(_gap(factor)) if side.sort == VECTOR else _gap(factor)) ** 2
        case "gram", [v]:
            return norm(tidy(v)) ** 2
        case "gram", [u, v]:
            u, v = tidy(u), tidy(v)
            return norm(u) ** 2 * norm(v) ** 2 - dot(u, v) ** 2
    return factor.with_args(map(tidy, factor.args))


def _gap(comparison: Term) -> Term:
    lesser, greater = comparison.args
    if not normal(lesser).coefficients:
        return greater
    return -lesser if not normal(greater).coefficients else greater - lesser
