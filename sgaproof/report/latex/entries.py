"""Typesets each result: its heading, its statement, its proof, and what it rests on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width, to_latex
from sgaproof.language.displays import Row, display, inline
from sgaproof.language.prose import escaped, prose, sentence
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.forms import at_index
from sgaproof.proof.result import Result
from sgaproof.proof.state import State
from sgaproof.proof.statements.conditions import model_of
from sgaproof.proof.statements.naming import Naming, Style
from sgaproof.proof.statements.statement import ASSUMED, MARGIN, Statement, packed
from sgaproof.report import formulas, sources
from sgaproof.report.outline import Line, Outline, suppositions
from sgaproof.report.records import Record
from sgaproof.semantics.coordinates import conjuncts

BRIEF = 3  # lines of a chain that may stand for its own statement
REASONS = {"derived": "read off", "by certificate": "certificate"}
REASONS |= {"substituted bounds": "bounded", "a choice, proved sufficient": "relaxed, by choice"}


class Writer:
    """Writes the results of one document, in which each hypothesis and step is set only once."""

    def __init__(self, records: Sequence[Record], width: float, anchors: Collection[str]) -> None:
        """`anchors` names the cited theorems and the errata that the document also holds."""
        self.width, self.others = width, anchors
        self.style = Style(latex=True, width=width - MARGIN)
        self.outline = Outline(sources.published(records))
        self.anchors = {record.label: f"sga:{k}" for k, record in enumerate(records)}
        self.numbers: dict[str, int] = {}  # of the hypotheses, by their LaTeX
        self._keys: dict[tuple[State, Term], str] = {}
        self.defined: set[tuple[str, Term]] = set()
        self.labels: dict[str, str] = {}  # of the hypotheses that are results themselves
        for record, result in ((r, r.result) for r in records if r.result):
            if result._value is not None and result._value in result._abbreviations:
                self.defined.add((result._abbreviations[result._value], result._value))
            if result._kind in ("assumption", "definition"):
                own = formulas.hypotheses(result)
                if len(own) == 1:
                    self.labels.setdefault(self._key(result, own[0]), record.label)

    def reference(self, label: str) -> str:
        shown = f"({escaped(label)})"
        return rf"\sgalink{{{self.anchors[label]}}}{{{shown}}}" if label in self.anchors else shown

    def _key(self, result: Result, hypothesis: Term) -> str:
        """A hypothesis in LaTeX with no abbreviations, which is the same throughout a proof."""
        S = result._setting
        if (S, hypothesis) not in self._keys:
            self._keys[S, hypothesis] = to_latex(hypothesis, S._notation, index=S.index.name)
        return self._keys[S, hypothesis]

    def _standing(self, result: Result) -> list[Term]:
        """The hypotheses that are referred to, and not repeated beside the statement."""
        if not formulas.is_argued(result):
            return []
        standing = {*model_of(result), *_in_sentences(result)}
        return [hypothesis for hypothesis in result.hypotheses if hypothesis in standing]

    def hypotheses(self, results: Iterable[Result]) -> Iterator[str]:
        """Number and state the hypotheses that no earlier section has stated.

        An assumption's sentence comes with all its formulas, used or not, and names their numbers.
        """
        rows, meanings = list[str](), list[str]()
        for result in results:
            # An assumption comes after those that it is made of, and so speaks for them.
            worded = {h: a for a in result.assumptions if a.words for h in a.formulas}
            for hypothesis in self._standing(result):
                if not self._is_stated(result, hypothesis):
                    assumption = worded.get(hypothesis)
                    group = assumption.formulas if assumption else [hypothesis]
                    new = [h for h in group if not self._is_stated(result, h)]
                    numbered = [self._numbered(result, h) for h in new]
                    if assumption:
                        numbered = [self._sentence(result, assumption), *numbered, r"\smallskip"]
                    rows += numbered
                    for h in new:
                        meanings += self._meanings(result, at_index(h, result._setting.index))
        if rows:
            yield r"\par\addvspace{6pt}\sgawords{\textbf{Hypotheses}}\nopagebreak"
            yield r"\begin{list}{}{\leftmargin=3.4em \labelwidth=2.9em \labelsep=.5em"
            yield r"  \itemsep=1pt \parsep=0pt \topsep=2pt \raggedright}"
            yield from rows
            yield r"\end{list}"
            yield from self._where(meanings)

    def _is_stated(self, result: Result, hypothesis: Term) -> bool:
        key = self._key(result, hypothesis)
        return key in self.numbers or key in self.labels

    def _numbered(self, result: Result, hypothesis: Term) -> str:
        n = self.numbers[self._key(result, hypothesis)] = len(self.numbers) + 1
        return rf"\item[H{n}\hfill]\sgaanchor{{sga:H{n}}}{self.hypothesis(result, hypothesis)}"

    def _sentence(self, result: Result, assumption: Assumption) -> str:
        words = "".join(
            escaped(part) if isinstance(part, str) else self._symbol(result, part)
            for part in assumption.words
        )
        numbers = self._references(result, assumption.formulas)
        line = rf"\textit{{{words[0].upper()}{words[1:]}}} ({numbers}):"
        return rf"\item[]\hspace*{{-\leftmargin}}{line}\nopagebreak"

    def _symbol(self, result: Result, term: Term) -> str:
        latex = self._latex(result, term)
        return inline(f"({latex})" if term.op in ("add", "neg") else latex, self.width - 4)

    def _references(self, result: Result, hypotheses: Sequence[Term]) -> str:
        """Some hypotheses that have been stated, by their numbers or labels."""
        keys = [self._key(result, hypothesis) for hypothesis in hypotheses]
        numbered = _runs(sorted({self.numbers[key] for key in keys if key not in self.labels}))
        named = [self.reference(self.labels[key]) for key in keys if key in self.labels]
        return ", ".join(dict.fromkeys([*numbered, *named]))

    def entry(self, record: Record, result: Result) -> Iterator[str]:
        title = sentence(record.title, Naming(result).notation)
        status = self._status(result)
        label, anchor = escaped(record.label), self.anchors[record.label]
        yield rf"\sgaresult{{{anchor}}}{{({label})}}{{{title}}}{{{status}}}"
        chains = self.outline.chains(result, record.label) if formulas.is_argued(result) else []
        brief = len(chains) == 1 and len(chains[0]) <= BRIEF
        if result._kind == "definition":
            parts = conjuncts([result.statement])
            sides = [part.args[0] for part in parts if part.op in ("eq", "block_eq")]
            self.defined.update((n, t) for t, n in Naming(result).named_in(*sides).items())
        yield from self.statement(result, chains[0] if brief else (), self._standing(result))
        if record.improves and (printed := record.improves.result):
            yield rf"\sgawords{{This sharpens {self.reference(record.improves.label)}:}}"
            yield from self.statement(printed)
        if chains and not brief:
            yield from self._proof(result, chains)
        long = [line for chain in chains for line in chain if not self._fits(line)]
        uses = [label for line in long for label in line.uses + line.shown_elsewhere]
        if note := " ".join(self._footnote(result, uses)):
            yield rf"\sganote{{{note}}}"

    def statement(
        self, result: Result, chain: Sequence[Line] = (), elsewhere: Collection[Term] = ()
    ) -> Iterator[str]:
        """A whole statement, less the conditions that it refers to `elsewhere`.

        A short `chain` that proves it may stand for its formula.
        """
        statement = Statement(result)
        statement.conditions = [each for each in statement.conditions if each not in elsewhere]
        packs = packed(statement.given(self.style), self.width, gap=2)
        rows = [" and ".join(inline(item, self.width - 6) for item in row) for row in packs]
        surely = " almost surely" * statement.is_random
        if rows and formulas.is_argued(result):
            rows[-1] += f", then{surely}"
            yield rf"\sgawords{{\sgaindent If {rows[0]}}}"
            yield from (rf"\sgaitem{{and {row}}}" for row in rows[1:])
        elif rows or surely:
            yield rf"\sgawords{{{f'For {rows[0]} we' if rows else 'We'} have{surely}}}"
        shown = [*map(self._row, chain)] or [Row(self._latex(result, result.statement))]
        yield display(shown, self.width)
        self.defined -= {(name, value) for value, name in statement.abbreviations.items()}
        named = self._meanings(result, *statement.abbreviations, *(x.step.statement for x in chain))
        yield from self._where([*named, *statement.defined(self.style)])
        for step in result.admitted:
            unproved = self.hypothesis(result, step)
            yield rf"\sgawords{{\textbf{{Rests on the unproved step}} {unproved}.}}"
        if statement.doubt:
            yield rf"\sgawords{{\textbf{{Not a theorem:}} {escaped(statement.doubt)}}}"

    def _latex(self, result: Result, term: Term) -> str:
        return Statement(result, term).term(term, self.style)

    def hypothesis(self, result: Result, hypothesis: Term) -> str:
        latex = Statement(result, hypothesis).hypothesis(hypothesis, self.style)
        return inline(latex, self.width - 4)

    def _meanings(self, result: Result, *terms: Term) -> list[str]:
        """The values of the abbreviations that appear in some terms for the first time."""
        statement = Statement(result, *terms)
        named = statement.naming.named_in(*terms).items()
        new = [(name, value) for value, name in named if (name, value) not in self.defined]
        self.defined.update(new)
        return [statement.meaning(value, self.style) for _, value in new]

    def _where(self, meanings: Sequence[str]) -> Iterator[str]:
        short = [each for each in meanings if latex_width(each) <= self.width / 2]
        if meanings:
            yield rf"\sgawords{{where {_series([f'${each}$' for each in short])}}}"
        yield from (display([Row(each)], self.width) for each in meanings if each not in short)

    def _listed(self, result: Result, hypotheses: Sequence[Term]) -> str:
        """Some hypotheses, each by its label if it has one."""
        words = []
        for hypothesis in hypotheses:
            label = self.labels.get(self._key(result, hypothesis))
            words.append(self.reference(label) if label else self.hypothesis(result, hypothesis))
        return _series(words)

    def _proof(self, result: Result, chains: list[list[Line]]) -> Iterator[str]:
        yield r"\begin{sgaproof}"
        lead = rf"\textit{{{'From the cited theorem' if result._kind == 'cited' else 'Proof'}.}} "
        for chain, supposed in zip(chains, suppositions(result, chains), strict=True):
            step = chain[-1].step
            words = lead + (f"Suppose {self._listed(step, supposed)}." if supposed else "")
            if chain is chains[-1] and len(chain) == 1:
                yield rf"\sgawords{{The claim follows.\sgafill{self._reason(chain[0])}}}"
                break
            yield from [rf"\sgawords{{{words.strip()}}}"] if words else []
            yield display([*map(self._row, chain)], self.width)
            shown = [*supposed, *(line.step.statement for line in chain)]
            yield from self._where(self._meanings(step, *shown))
            lead = ""
        yield r"\end{sgaproof}"

    def _row(self, line: Line) -> Row:
        term = line.step.rhs if line.relation else line.step.statement
        return Row(self._latex(line.step, term), self._reason(line), line.relation)

    def _reason(self, line: Line) -> str:
        words = [prose(REASONS.get(line.step._reason, line.step._reason))]
        for link, labels in ("from", line.uses), ("as in", line.shown_elsewhere):
            if labels and self._fits(line):
                words.append(f"{link} {', '.join(map(self.reference, labels))}")
        return rf"\sgawhy{{{', '.join(words)}}}"

    def _fits(self, line: Line) -> bool:
        labels = [*line.uses, *line.shown_elsewhere]
        return len(line.step._reason) + sum(len(label) + 4 for label in labels) <= 1.5 * self.width

    def _footnote(self, result: Result, uses: list[str]) -> Iterator[str]:
        if uses:
            yield f"From {', '.join(map(self.reference, dict.fromkeys(uses)))}."
        if standing := self._standing(result):
            yield f"Under {self._references(result, standing)}."
        if result.cites:
            cited = map(formulas.Citation, result.cites)
            yield f"Cites {', '.join(self._link(c.name, sentence(c.title)) for c in cited)}."
        if result.printed is not None:
            yield "Equals the printed formula."

    def _link(self, name: str, words: str) -> str:
        return rf"\sgalink{{sga:{name}}}{{{words}}}" if name in self.others else words

    def _status(self, result: Result) -> str:
        if result.admitted or result.status == "unknown":
            return rf"\textnormal{{\textbf{{{ASSUMED if result.admitted else result.status}}}}}"
        if result.status in ("erratum", "remark"):
            name = str(result.erratum)
            mention = result.erratum.mention.replace(name, self._link(name, name))
            return f"{formulas.standing(result)}, {mention}"
        return result.status + ", our own" * result.own


def _in_sentences(result: Result) -> list[Term]:
    """The hypotheses that `S.assume` took from an assumption with a sentence.

    Those with no quantifier stay beside the statement, and so do all if it is about no model.
    """
    worded = (h for a in result.assumptions if a.words for h in a.formulas if h.op == "forall")
    own = (h for h in worded if h not in result._setting._model)
    in_view = any(a.subject in result.statement.variables for a in result.assumptions)
    return list(own) if in_view or model_of(result) else []


def _series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, ["; ".join(items[:-1]), *items[-1:]]))


def _runs(numbers: list[int]) -> Iterator[str]:
    """H1--H3, H5 for 1, 2, 3, 5."""
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *more = (rf"\sgalink{{sga:H{n}}}{{H{n}}}" for _, n in run)
        yield from [f"{first}--{more[-1]}"] if len(more) > 1 else [first, *more]
