"""The standing assumptions that open a section, and the names that the section has introduced."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import groupby

from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.result import Result
from sgaproof.proof.statements.conditions import model_of
from sgaproof.proof.wording.facts import Fact, implied_by
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.layout import series
from sgaproof.proof.wording.phrases import Phrases
from sgaproof.proof.wording.theorem import INDENT, Wording, is_local, paragraph
from sgaproof.report.formulas import is_argued

FEW = 4  # hypotheses that are rather put beside the one result that uses each
MANY = 16  # hypotheses, which are too many for the paragraph of a lone result
CROWD = 9  # conditions on parameters, which are too many to repeat beside each result
LONGEST_VALUE, FLOOR = 5, 0.75  # lines: of a constant of the lectures, and of a floor under one


@dataclass(eq=False)
class Item:
    """One numbered assumption, with the `captions` and `anchors` of the labels that it states."""

    number: int
    latex: str
    facts: Sequence[Fact]
    scope: Set[Result]  # the results for which it is in force
    captions: list[str] = field(default_factory=list)
    anchors: list[str] = field(default_factory=list)


class Standing(Wording):
    """Words the hypotheses that some `results` share, as `items` numbered from `first` on."""

    def __init__(
        self, results: Sequence[Result], width: float, known: Set[object], anchor: str, first: int
    ) -> None:
        super().__init__(width)
        self.anchor, self.first = anchor, first
        self.known.update(known)
        self.items: list[Item] = []
        self.remarks = ""  # on their notation
        self.stated: dict[Term, list[Item]] = {}  # the items that together say each hypothesis
        self._meanings: dict[str, object] = {}
        self._floors: set[Term] = set()
        # Hypotheses are said together only if they are in force for the same results.
        is_lone = len(results) == 1 and len(results[0].hypotheses) <= MANY
        results = [] if is_lone else [*filter(is_argued, results)]
        shared, groups = _shared(results), dict[frozenset[Result], list[Term]]()
        for h in dict.fromkeys(h for result in results for h in result._context if h in shared):
            groups.setdefault(frozenset(r for r in results if h in r._context), []).append(h)
        self._shared = [h for h in shared if not on_parameters(h)]
        for scope, group in sorted(groups.items(), key=lambda pair: -len(pair[0])):
            within = (result for result in results if result in scope)
            result = max(within, key=lambda result: len({*group} & {*result.hypotheses}))
            self._state(result, group, scope)

    def words_for(self, result: Result, *other: Term) -> Phrases:
        """Phrases for a result. Where it gives a name a new meaning, the old one is forgotten."""
        words = self.words(result, [h for h in self._shared if h in result._context], *other)
        for h in filter(on_parameters, result.hypotheses) if result._vouched else ():
            if h.op == "le" and h.args[1].op == "var" and self._lines(words, h.args[0]) > FLOOR:
                # A long floor under a constant was computed, and says no more than that it exists.
                words.names[h.args[0]] = name = f"{h.args[1].name}_min"
                words.naming.notation[name] = words.latex(h.args[1]) + r"^{\min}"
                self._floors.add(h.args[0])
        names = {name: (value, name) for value, name in words.names.items()}
        for name, key in (names | {x.name: (f, None) for x, f in words.meanings.items()}).items():
            if self._meanings.setdefault(name, key) != key:
                self.known.discard(self._meanings[name])
                self._meanings[name] = key
        self.known.difference_update([each for each in self.known if isinstance(each, Fact)])
        self.known.update(x for x in words.symbols if x.sort == REAL and not x.random)
        return words

    def _state(self, result: Result, hypotheses: Sequence[Term], scope: Set[Result]) -> None:
        words = self.words_for(result, *hypotheses)
        words.width -= INDENT
        usable = [item for item in self.items if item.scope >= scope]
        self.known.update(fact for item in usable for fact in item.facts)
        said = Hypotheses(words, hypotheses, self.known)
        integers = [x for x in said.new.new_symbols(hypotheses) if x.sort == INT and not x.random]
        opening = "".join(f"{each.latex}\n" for each in said.new.before(integers))
        context, omitted = (words.index, result._context), self._omitted(said, hypotheses)
        unsaid = [fact for fact in said.facts if not implied_by(fact, said.sources, *context)]
        for sentence in said.sentences(said.facts):
            facts = [fact for fact in unsaid if fact in self.known]
            unsaid = [fact for fact in unsaid if fact not in facts]
            agreed = [h for h in sentence.hypotheses if h in words.convention.states]
            if facts or agreed:
                item = Item(self.first + len(self.items), opening + sentence.latex, facts, scope)
                self.items.append(item)
                self.stated |= {hypothesis: [item] for hypothesis in agreed}
                usable.append(item)
            opening = "" if facts or agreed else f"{opening}{sentence.latex}\n"
        self.remarks += opening + omitted
        require_all_of(said)

        def give(items: Sequence[Item], wanted: Sequence[Fact]) -> bool:
            given = [fact for item in items for fact in item.facts]
            return all(fact in given or implied_by(fact, given, *context) for fact in wanted)

        for hypothesis in hypotheses:
            wanted = [fact for fact, sources in said.sources.items() if hypothesis in sources]
            if wanted and give(needed := usable, wanted):
                for item in usable:
                    fewer = [other for other in needed if other is not item]
                    needed = fewer if give(fewer, wanted) else needed
                self.stated[hypothesis] = needed

    def stating(self, hypotheses: Iterable[Term]) -> list[Item]:
        used = {item for hypothesis in hypotheses for item in self.stated.get(hypothesis, ())}
        return [item for item in self.items if item in used]

    def references(self, hypotheses: Iterable[Term], in_runs: bool = False) -> list[str]:
        """Links to the items that state some hypotheses."""
        numbers = [item.number for item in self.stating(hypotheses)]
        links = {n: rf"\sgalink{{{self.anchor}:{n}}}{{(A{n})}}" for n in numbers}
        ends = _runs(numbers) if in_runs else zip(numbers, strict=True)
        return ["--".join(links[n] for n in each) for each in ends]

    def listed(self, again_for: Sequence[Result] = ()) -> str:
        """The items; or again, as far as some later results need them."""
        used = self.stating(h for result in again_for for h in result.hypotheses)
        last, lines = used[-1].number if used else 0, []
        for item in self.items:
            anchors = [] if used else [f"{self.anchor}:{item.number}", *item.anchors]
            head = "".join(rf"\sgaanchor{{{anchor}}}" for anchor in anchors)
            head += "; ".join(item.captions) + ". " if item.captions and not used else ""
            # An item that is not used may still introduce a letter of a later one.
            if not used or item.number <= last:
                lines.append(f"\\item[(A{item.number})]{head}%\n{item.latex}")
        if lines:
            title = "The assumptions again, for what follows" if used else "Assumptions"
            lines = [rf"\begin{{sgaassumptions}}{{{title}}}", *lines, r"\end{sgaassumptions}"]
        return "\n".join([*lines, self.remarks]).strip()

    def introduce(self, said: Hypotheses, facts: Sequence[Fact] = ()) -> str:
        """State some facts, and say what is new among all that its words have shown."""
        shown = [*said.words.shown]
        omitted = self._omitted(said, shown)
        return f"{paragraph(said.sentences(facts, shown))}\n{omitted}".strip()

    def _omitted(self, said: Hypotheses, terms: Sequence[Term]) -> str:
        """Introduce, without their values, the new constants of the lectures that are too long."""
        words, new = said.words, said.new.new_names(terms) if said.result._vouched else []
        long = [x for x in new if x in self._floors or self._lines(words, x) > LONGEST_VALUE]
        self.known.update(map(said.new.key, long))
        return "".join(
            f"Here {words.term(value)} is a long explicit expression in"
            f" {series(sorted(map(words.name, value.variables)))},"
            " which \\texttt{sgaproof show} prints.\n"
            for value in long
        )

    def _lines(self, words: Phrases, value: Term) -> float:
        return latex_width(words.latex(value, expand=True)) / self.width


def is_a_sign(hypothesis: Term) -> bool:
    """Whether it is like mu > 0."""
    return hypothesis.op == "lt" and hypothesis is (hypothesis.args[1] > 0)


def require_all_of(said: Hypotheses) -> None:
    """Without one of its hypotheses, what is printed might be false."""
    for hypothesis in said.unsaid():
        raise RuntimeError(f"the document leaves out the hypothesis {said.result.text(hypothesis)}")


def _shared(results: Sequence[Result]) -> set[Term]:
    """The model, and what else several results use. A limit on the step-size is not among it."""
    uses = Counter(h for result in results for h in result.hypotheses if h not in result.admitted)
    shared = set[Term]()
    for result in results:
        S, model = result._setting, model_of(result)
        is_crowded = sum(map(on_parameters, result.hypotheses)) > CROWD
        for h in result.hypotheses:
            if is_local(h, result) or h in result.admitted:
                continue
            everywhere = all(h in other._context for other in results)
            if on_parameters(h) and h.op != "eq":
                limits_step = S.step in h.variables and not is_a_sign(h)
                shared.update(
                    [h] * ((everywhere and not limits_step) or (is_crowded and uses[h] > 1))
                )
            elif h in model or uses[h] > 1 or everywhere:
                shared.add(h)
    is_plain = len(shared) <= FEW and max(uses.values(), default=0) == 1
    return set() if is_plain else shared


def _runs(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    """The ends of each run of numbers: (1, 3), (5,), (6,) for 1, 2, 3, 5, 6."""
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [n for _, n in pairs]
        yield from [(run[0], run[-1])] if len(run) > 2 else zip(run, strict=True)
