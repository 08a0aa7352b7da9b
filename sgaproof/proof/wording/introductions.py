"""The sentences that say what each symbol and each name is, the first time that it is shown."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine.filtration import FILTRATION, GROWS
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.wording import formulas
from sgaproof.proof.wording.facts import Fact
from sgaproof.proof.wording.layout import displayed, punctuated, series
from sgaproof.proof.wording.order import Order
from sgaproof.proof.wording.vocabulary import Vocabulary

GLOSSARY = {
    "opnorm": "the norm of a matrix is its spectral norm",
    "mean_hessian": "a Hessian with a bar is its average over the segment between two points",
    "imaginary": "$j$ is the imaginary unit",
    "adjoint": "a star marks the conjugate transpose",
}


class Sentence(NamedTuple):
    """A sentence in LaTeX, and the hypotheses that it states, in whole or in part."""

    hypotheses: tuple[Term, ...]
    latex: str


class Introductions:
    """Introduces what is not `known`, and adds it to that."""

    def __init__(self, words: Vocabulary, order: Order, known: set[object]) -> None:
        self.words, self.order, self.known = words, order, known
        self.operations: set[str] = set()

    def before(self, terms: Sequence[Term], but: Collection[Term] = ()) -> Iterator[Sentence]:
        """Introduce the symbols and the names in some terms, `but` for some of them."""
        names = [x for x in self.new_names(terms) if x not in but]
        names.sort(key=lambda x: any(map(on_parameters, self.new_names([x]))))  # constants last
        if symbols := [x for x in self.new_symbols(terms) if x not in but]:
            self.known.update(symbols)
            grows = (GROWS,) * (FILTRATION in symbols and GROWS in self.words.result._context)
            yield Sentence(grows, f"{self.words.introduction(symbols)}.")
        if names:
            yield Sentence(self.equations(names), punctuated(f"Define {self.define(names)}."))
        self.operations |= {part.op for part in subterms(*terms, *map(self.value, names))}

    def glossary(self) -> Iterator[Sentence]:
        """Explain the less usual notation among all that has been introduced."""
        if new := [op for op in GLOSSARY if op in self.operations and op not in self.known]:
            self.known.update(new)
            yield Sentence((), f"Here {series([GLOSSARY[op] for op in new])}.")

    def new_symbols(self, terms: Iterable[Term]) -> list[Term]:
        symbols = self.order.symbols(x for term in terms for x in term.variables)
        new = (x for x in symbols & self.words.symbols if x not in self.known)
        return sorted(new, key=self.order.rank)

    def new_names(self, terms: Iterable[Term]) -> list[Term]:
        """The sequences from `let` and the named terms in some terms, each after what it needs."""
        found: dict[Term, None] = {}
        for term in terms:
            for x in sorted(term.variables & self.words.meanings.keys(), key=self.order.declared):
                found |= dict.fromkeys([*self.new_names([self.value(x)]), x])
            found |= dict.fromkeys(self.words.named_in(term))
        return [x for x in found if self.key(x) not in self.known]

    def value(self, name: Term) -> Term:
        if name not in self.words.meanings:
            return name
        return self.words.facts(self.words.meanings[name])[0].formula.args[1]

    def equations(self, names: Iterable[Term]) -> tuple[Term, ...]:
        """The hypotheses that give some names their values."""
        return tuple(self.words.meanings[x] for x in names if x in self.words.meanings)

    def define(self, names: Sequence[Term]) -> str:
        """Each name with its value."""
        self.known.update(map(self.key, names))
        width, parts = self.words.width, list[str]()
        forms = [(self._meaning(x, True), self._meaning(x, False)) for x in names]
        for is_long, run in groupby(forms, lambda form: _is_long(form[0], form[1], width)):
            in_line, apart = map(list, zip(*run, strict=True))
            parts += formulas.set_out(width, in_line, apart, is_long)
        is_apart = ["\n" in part for part in parts]
        if sum(is_apart) > 1 or any(is_apart[1:-1]):  # a list does not go in and out of displays
            return displayed([apart for _, apart in forms], width)
        return series(parts)

    def _meaning(self, name: Term, in_line: bool) -> str:
        words = self.words
        if name in words.meanings:
            return formulas.formula(words, words.facts(words.meanings[name])[0].formula, in_line)
        if name.op != "lambda":
            return f"{words.latex(name)} = {formulas.value(words, name, in_line)}"
        point = words.split.variable(name.data[0], Fact(name))
        value = formulas.value(words, name(point), in_line)
        return f"{words.latex(name)}({words.latex(point)}) = {value}"

    def key(self, name: Term) -> object:
        if name in self.words.convention.explains:
            return name
        return self.words.meanings.get(name, name), self.words.names.get(name)


def _is_long(in_line: str, apart: str, width: float) -> bool:
    is_tall = r"\sum" in apart or r"\begin" in apart
    return "\n" in formulas.set_out(width, [in_line], [apart], is_tall)[0]
