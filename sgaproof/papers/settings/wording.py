"""The givens of a setting as they were read, in plain sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import TRUE, all_of
from sgaproof.kernel.terms import Term
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.said import Said
from sgaproof.papers.statements import Phrase

# A part in square brackets is left out with its argument. Any other phrase reads "f is convex".
SENTENCES = {
    "convex": "{0} is convex[ on {1}]",
    "concave": "{0} is concave[ on {1}]",
    "strictly convex": "{0} is strictly convex[ on {1}]",
    "strongly convex": "{0} is [{1}-]strongly convex[ on {2}]",
    "strongly concave": "{0} is [{1}-]strongly concave[ on {2}]",
    "weakly convex": "{0} is [{1}-]weakly convex",
    "quasi strongly convex": "{0} is [{1}-]quasi-strongly convex",
    "smooth": "{0} is [{1}-]smooth[ on {2}]",
    "PL": "{0} satisfies the Polyak–Łojasiewicz inequality[ with constant {1}]",
    "Lipschitz": "{0} is [{1}-]Lipschitz[ on {2}]",
    "bounded gradients": "the gradients of {0} are bounded[ by {1}][ on {2}]",
    "bounded below": "{0} is bounded below[ by {1}]",
    "minimiser": "there is a minimiser[ {0}][ of {1}][ over {2}]",
    "minimum value": "{0} is the least value[ of {1}][ over {2}]",
    "Bregman": "{0} is the Bregman divergence[ of {1}]",
    "convex set": "{0} is a convex set",
    "bounded set": "{0} is a bounded set",
    "diameter": "{0} has a diameter[ of at most {1}]",
    "projection": "{0} is the projection[ onto {1}]",
    "prox": "{0} is the proximal map[ of {1}]",
    "strongly monotone": "{0} is [{1}-]strongly monotone",
    "contraction": "{0} is a contraction[ with modulus {1}]",
    "solution": "there is a solution[ {0}]",
    "zero": "{0} is a zero[ of {1}]",
    "fixed point": "{0} is a fixed point[ of {1}]",
    "deterministic": "{0} is not random",
    "unbiased": "{0} is an unbiased estimate[ of {1}]",
    "zero mean": "{0} has mean zero",
    "variance": "the variance of {0} is {1}",
    "bounded variance": "the variance of {0} is bounded[ by {1}]",
    "bounded second moment": "the second moment of {0} is bounded[ by {1}]",
    "independent": "the draws[ {0}] are independent",
    "iid": "the draws[ {0}] are independent and alike",
    "uniform index": "the index[ {0}] is drawn uniformly",
    "minibatch": "a batch is drawn[, of size {1}]",
    "coin": "{0} is a coin[ that is 1 with probability {1}]",
    "known": "{0} is a function of the draws so far",
    "compressor": "{0} is an unbiased compressor[ with relative variance {1}]",
    "contractive compressor": "{0} is a [{1}-]contractive compressor",
}
NOTATION = {
    "norm", "conditional expectation", "filtration", "integer", "constant", "vector", "matrix",
    "index", "distributed", "random",
}  # fmt: skip


def sentence(P: Plan, said: Said) -> str:
    """A formula or a phrase, or nothing if it is mere notation."""
    written, says = P.translation.as_written, said.statement.says
    if isinstance(says, Phrase) and says.name == "subgradient":
        return written(said.term) * (said.term is not TRUE)
    if said.property is None or not (isinstance(says, Phrase) or said.term.op in ("and", "forall")):
        return _formula(P, said)
    if (name := said.property.name) in NOTATION:
        return ""
    texts = ["" if term is None else written(term) for term in said.arguments]
    texts[0] = texts[0] or ", ".join(sorted(x.name for x in said.named if x in P.cast.draws))
    texts += [""] * 3

    def optional(part: re.Match[str]) -> str:
        return part[1] if texts[int(part[2])] else ""

    template = SENTENCES.get(name, f"{{0}} is {name}")
    return re.sub(r"\[([^\]]*\{(\d)\}[^\]]*)\]", optional, template).format(*texts)


def _formula(P: Plan, said: Said) -> str:
    term, variables, conditions, *_ = P.cast.V.read(said.statement)
    if term is TRUE:
        return ""
    written = P.translation.as_written
    points = [str(x) for x in variables if x in term.variables and x is not P.k]
    text = written(term) + f" for all {', '.join(points)}" * bool(points)
    return f"{text}, if {written(all_of(conditions))}" if conditions else text


def bearing(P: Plan, givens: Sequence[Said]) -> Iterator[Said]:
    """Some givens, but for the signs of constants that nothing else here speaks of."""

    def is_on_numbers(said: Said) -> bool:
        return all(value_sort(x) in SCALARS for x in said.symbols)

    others = (*P.nearby, *(said for said in givens if not is_on_numbers(said)))
    used: set[Term] = {x for said in others for x in said.symbols}
    return (s for s in givens if not is_on_numbers(s) or not used.isdisjoint(s.symbols - {P.k}))
