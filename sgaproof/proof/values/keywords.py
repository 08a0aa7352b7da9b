"""What each keyword of `evaluate` stands for in a result, and which look like slips."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, LINEAR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine.logic import alike
from sgaproof.proof.evaluation import unknowns
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.state import Record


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

    def refuse_slips(self, unused: Iterable[str]) -> None:
        """An unused keyword is let pass, unless it garbles a name, as detla or Mu does."""
        symbols = (t.name for t in self.parts if t.op == "var" and not t.random)
        names = {_letters(name): name for name in symbols if len(name) > 1}
        for keyword in unused:
            if keyword not in self.names and (name := names.get(_letters(keyword))):
                raise InputError(f"there is no symbol {keyword}; did you mean {name}?")


def _among(term: Term, parts: Collection[Term]) -> list[Term]:
    return [term] if term in parts else [part for part in parts if alike(part, term)]


def _letters(word: str) -> str:
    return "".join(sorted(word.casefold().replace("_", "")))
