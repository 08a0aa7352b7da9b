"""The sentence that leads up to a step: what is done, and by which earlier results."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sgaproof.proof.wording.facts import Fact
from sgaproof.proof.wording.layout import series
from sgaproof.proof.wording.phrases import are_formulas
from sgaproof.report.latex.abridging import BOOKKEEPING

# A reason needs a line here unless it is a noun, or a participle such as "telescoped".
# An action has `{}` where the one result that it acts on may be named.
PHRASES = {
    "averaged over the past": "averaging {} over the past",
    "expectation taken": "taking expectations{ in }",
    "limit of the recursion": "passing to the limit{ in }",
    "in the limit": "passing to the limit{ in }",
    "negative terms dropped": "dropping negative terms{ in }",
    "coefficients raised": "bounding each coefficient{ of }",
    "unrolled by induction": "unrolling {}",
    "differentiated": "differentiating",
    "multiplied by D* and D": "multiplying {} by $D^{*}$ and $D$",
    "in real coordinates": "passing to real coordinates",
    "at each outcome": "arguing outcome by outcome",
    "for all large indices": "taking the index large enough",
    "each term is of that order": "collecting the terms of higher order",
    "weights found by linear programming": "adding up with suitable weights",
    "derived": "reading off the constant{ in }",
    "a constant read off": "reading off the constant{ in }",
    "by cases": "taking the cases in turn",
    "tower": "the tower rule",
    "norm is least": "the definition of the operator norm",
    "norm bounds": "the definition of the operator norm",
    "definition of limsup": "the definition of the limit superior",
    "definition of a limit": "the definition of a limit",
    "bounds on the spectrum": "the bounds on the spectrum",
    "bounds on a symmetric matrix": "the bounds on the quadratic form",
    "Cauchy-Schwarz": "the Cauchy–Schwarz inequality",
    "Cauchy-Schwarz and Young": "the inequalities of Cauchy–Schwarz and Young",
    "a gradient step cannot pass the minimum": "the fact that no gradient step passes the minimum",
    "a projection does not expand": "the fact that a projection does not expand",
    "the variances add up": "adding up the variances",
    "real power means": "the definition of a real power",
    "admitted without proof": "the unproved step",
}
# These say no more than that the step is algebra or logic.
SILENT = {"by certificate", "by substitution", "substituted bounds", "a choice, proved sufficient"}
SILENT |= {"modus ponens", "unfolded", "cited", "start", "a witness", "the rate is below 1"}
SILENT |= {"block by block", "the Hermitian product", "a complex multiple", "instance"}
SILENT |= {"a range for the step-size"} | BOOKKEEPING - PHRASES.keys()
MOST = 3  # actions in one sentence
_SLOT = re.compile(r" \{\}|\{( \w+ )\}")
# These are worth a word only if nothing else is done.
MINOR = ("expanding", "rearranging", "collecting", "arguing")


class Why(NamedTuple):
    """What is done, the formulas that it is done with, and the other grounds: all in LaTeX."""

    actions: Sequence[str]
    formulas: Sequence[str]
    grounds: Sequence[str]

    def giving(self) -> str:
        """The start of a sentence that a formula ends, or "" if it is a mere calculation."""
        used = [*self.formulas, *self.grounds]
        if self.actions:
            return f"{self._doing()} gives"
        return "hence" if used in (["this"], ["these"]) else series(used) and f"by {series(used)},"

    def closing(self, end: str = "the claim") -> str:
        """The last sentence of an argument."""
        if self.actions:
            return capital(f"{self._doing()} gives {end}.")
        used = [*self.formulas, *self.grounds]
        if used in (["this"], ["these"]):
            return capital(f"{end} follows.")
        return capital(f"{end} follows from {series(used) or 'a calculation'}.")

    def _doing(self) -> str:
        first, *later = self.actions
        others = [each for each in self.formulas if each not in ("this", "these")]
        if len(self.formulas) == 1 and others and _SLOT.search(first):
            first = _SLOT.sub(lambda found: (found[1] or " ") + others.pop(), first)
        doing = series([_SLOT.sub("", each) for each in (first, *later)])
        used = series([*others, *self.grounds])
        return f"{doing}, with {used}," if used else doing


def phrases(reasons: Iterable[str]) -> tuple[list[str], list[str]]:
    """Some reasons as actions, such as "squaring", and as grounds, such as "independence"."""
    worded = [_phrase(reason) for reason in reasons if reason not in SILENT]
    actions = [each for each in dict.fromkeys(worded) if re.match(r"\w+ing\b", each)]
    grounds = [each for each in dict.fromkeys(worded) if each not in actions]
    major = [each for each in actions if not each.startswith(MINOR)]
    return major[-MOST:] or actions[-1:], grounds


def _phrase(reason: str) -> str:
    if reason in PHRASES:
        return PHRASES[reason]
    if verb := re.match(r"([a-z]+?)(ied|ed)\b(.*)", reason):
        return verb[1] + ("ying" if verb[2] == "ied" else "ing") + (verb[3] or " {}")
    return reason.removeprefix("by ")


def leading_to(facts: Iterable[Fact], lead: str) -> str:
    """A `lead` that was meant for a formula, fitted to facts that may be clauses."""
    if are_formulas(Fact(fact.formula) for fact in facts):
        return lead
    return re.sub(r"gives\Z", "shows that", lead).replace("we have", "it holds that")


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]
