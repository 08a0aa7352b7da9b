"""What each keyword of `evaluate` stands for in a result, and which look like slips."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, LINEAR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine.logic import alike
from sgaproof.proof.evaluation import unknowns
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.state import Record

SIMILAR = 0.75  # the share of their letters that a slip and its name have in common


class Keywords:
    """The names of the parts of some `terms`, of which the first is the result's formula."""

    def __init__(self, result: Record, terms: Sequence[Term]) -> None:
        self.result, self.setting = result, result._setting
        valued = (t for t in subterms(*terms) if t.sort in (INT, *LINEAR) and not t.loose)
        self.parts = dict.fromkeys(valued)
        self.quantities = [*dict.fromkeys(q for term in terms for q in unknowns(term))]
        self.names = {name: term for term, name in result._abbreviations.items()}
        self.names |= self.setting._names | {t.name: t for t in self.parts if t.op == "var"}
        # A sequence that the formula has at one index, such as mu(i), goes by its bare name too.
        calls = [q for q in unknowns(terms[0]) if q.op == "call" and q.args[1].sort == INT]
        heads = [call.args[0] for call in calls]
        single = (c for c in calls if c.args[0].op == "var" and heads.count(c.args[0]) == 1)
        self.names |= {call.args[0].name: call for call in single}

    def meaning(self, keyword: str) -> tuple[Term, int] | None:
        """The part that a keyword gives a power of, with the exponent; None if it is not used."""
        term = self.names.get(keyword)
        if term is None and not keyword.isidentifier():
            with suppress(InputError):
                term = read(self.setting.branch(), keyword)
        if term is None or (term is self.result.term and term not in self.quantities):
            return None
        if term.op == "pow" and term.data and (base := _among(term.args[0], self.quantities)):
            return base[0], term.data
        found = _among(term, self.parts)
        return (found[0], 1) if found and term.op != "number" else None

    def refuse_slips(self, unused: Iterable[str], given: Collection[Term]) -> None:
        """An unused keyword is let pass, unless it looks like a name that the result has."""
        strangers = [keyword for keyword in unused if keyword not in self.names]
        symbols = [t for t in self.parts if t.op == "var" and not t.random]
        for part in dict.fromkeys([*self.quantities, *symbols] if strangers else []):
            name = part.name if part.op == "var" else self.result.text(part)
            for keyword in strangers:
                if _garbles(keyword, name) or (part not in given and _resembles(keyword, name)):
                    raise InputError(f"there is no symbol {keyword}; did you mean {name}?")


def _among(term: Term, parts: Collection[Term]) -> list[Term]:
    return [term] if term in parts else [part for part in parts if alike(part, term)]


def _garbles(keyword: str, name: str) -> bool:
    """Whether two words have the same letters, whatever their case, order and underscores."""
    first, second = (sorted(word.casefold().replace("_", "")) for word in (keyword, name))
    return len(name) > 1 and name.isidentifier() and first == second


def _resembles(keyword: str, name: str) -> bool:
    """Whether two words are close. With two subscripts, sigma_s and sigma_v are two symbols."""
    (stem, _, first), (other, _, second) = keyword.partition("_"), name.partition("_")
    if stem == other and not (first.startswith(second) or second.startswith(first)):
        return False
    return SequenceMatcher(None, keyword, name).ratio() >= SIMILAR
