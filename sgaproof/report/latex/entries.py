"""Typesets a section: its assumptions, and each result with its heading and its proof."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width
from sgaproof.language.prose import prose, sentence
from sgaproof.proof.context import ADMITTED
from sgaproof.proof.result import Result
from sgaproof.proof.statements.naming import Naming
from sgaproof.proof.statements.statement import ASSUMED, Statement
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.introductions import GLOSSARY
from sgaproof.proof.wording.layout import punctuated, series
from sgaproof.proof.wording.phrases import Phrases
from sgaproof.proof.wording.theorem import Wording, paragraph
from sgaproof.report import formulas, sources
from sgaproof.report.latex import claims
from sgaproof.report.latex.abridging import Argument
from sgaproof.report.latex.parts import name_parts
from sgaproof.report.latex.proofs import Proof, Sources
from sgaproof.report.latex.references import References
from sgaproof.report.latex.standing import Standing
from sgaproof.report.outline import Outline
from sgaproof.report.records import Record

ABRIDGED = "(We omit the longer calculations.)"
PAGE = 60  # lines, after which the assumptions and the named terms are stated again
Entry = tuple[Record, Result]


class Writer:
    """Writes the results of one document, in which no step is set twice."""

    def __init__(self, records: Sequence[Record], width: float, others: Collection[str]) -> None:
        """`others` names the cited theorems and the errata that the document also holds."""
        self.width, self.refer = width, References(records, others)
        self.outline = Outline(sources.published(records))
        self.explained = set[object]()  # the notation that some section has explained
        self.cites = {record.label: record.cites for record in records}

    def recalled(self, lead: str, record: Record) -> str:
        """A result from elsewhere: in full, unless this document has it with its conditions."""
        result, reference = record.result, f"{lead} {self.refer.to(record.label)}"
        if result is None:
            return f"{reference}."
        if record.label not in self.refer.anchors:
            return f"{reference}, which reads:\n{paragraph(Wording(self.width).statement(result))}"
        return punctuated(f"{reference}. {claims.quotation(result, self.width)}")

    def section(self, records: Sequence[Record]) -> Iterator[str]:
        """The results of each setting stand apart, as its letters have their own meanings."""
        entries, number = [(record, record.result) for record in records if record.result], 1
        for _, run in groupby(entries, lambda entry: entry[1]._setting._book):
            passage = _Passage(self, [*run], number)
            yield from passage.lines()
            number += len(passage.standing.items)


class _Passage:
    """The results of one setting. Their assumptions are numbered from `first` on."""

    def __init__(self, writer: Writer, entries: Sequence[Entry], first: int) -> None:
        self.writer, self.refer = writer, writer.refer
        results, anchor = [x for _, x in entries], self.refer.anchors[entries[0][0].label]
        self.standing = Standing(results, writer.width, writer.explained, anchor, first)
        self.parts: dict[Term, str] = {}
        self.entries = [entry for entry in entries if not self._joins_an_item(*entry)]

    def _joins_an_item(self, record: Record, result: Result) -> bool:
        """Let a labelled assumption or definition head the standing one that says the same."""
        own, standing = formulas.hypotheses(result), self.standing
        if result.status not in ("assumption", "definition") or result._value is not None:
            return False
        items = standing.stating(own) if {*own} <= standing.stated.keys() else []
        if len(items) == 1:
            title = sentence(record.title, Naming(result).notation)
            caption = rf"\textbf{{{self.refer.heading(record.label)}}}"
            items[0].captions.append(caption + (title and rf" \emph{{{title}}}"))
            items[0].anchors.append(self.refer.anchors[record.label])
        return len(items) == 1

    def lines(self) -> Iterator[str]:
        standing, distance = self.standing, 0.0
        known, left = {*standing.known}, [result for _, result in self.entries]
        yield (listed := standing.listed())
        far = PAGE + 2 * _height(listed, self.writer.width)  # a long list is repeated less often
        for is_notation, run in groupby(self.entries, _is_notation):
            for entries in [[*run]] if is_notation else ([entry] for entry in run):
                if distance > far and standing.stating(left[0].hypotheses):
                    yield standing.listed(again_for=left)
                    self.writer.explained |= standing.known & GLOSSARY.keys()
                    standing.known, distance = known | self.writer.explained, 0
                lines = self._notation(entries) if is_notation else self._entry(*entries[0])
                yield (text := "\n".join(["", *filter(None, lines)]))
                distance += _height(text, self.writer.width)
                del left[: len(entries)]
        self.writer.explained |= standing.known & GLOSSARY.keys()

    def _notation(self, entries: Sequence[Entry]) -> Iterator[str]:
        """Some abbreviations in one paragraph."""
        anchor = self.refer.anchors[entries[0][0].label]
        yield rf"\sgaresult{{{anchor}}}{{Notation.}}{{}}%"
        text = [claims.supposition(self.standing.words_for(x), self.standing) for _, x in entries]
        text = "\n".join(text).splitlines()
        for is_short, run in groupby(text, lambda x: bool(re.fullmatch(r"Define \$.*\$\.", x))):
            lines = [*run]
            yield from [f"Define {series([x[7:-1] for x in lines])}."] if is_short else lines

    def _entry(self, record: Record, result: Result) -> Iterator[str]:
        argument = None
        if formulas.is_argued(result) and result._reason != ADMITTED:
            argument = Argument(result, self.writer.outline.chains(result, record.label))
        steps = argument.steps if argument else []
        others = [term for step in steps for term in (step.formula, *step.supposed)]
        words = self.standing.words_for(result, *others)
        for step in steps:
            words.naming.notation = step.result._setting._notation | words.naming.notation
        yield self._heading(record, result, words)
        if not formulas.is_argued(result):
            yield claims.supposition(words, self.standing)
        elif argument is None:
            yield claims.claim(words, self.standing, "we take for granted that")
        else:
            yield from self._proved(argument, result, words)
        if record.improves:
            yield self.writer.recalled("This sharpens", record.improves)

    def _proved(self, argument: Argument, result: Result, words: Phrases) -> Iterator[str]:
        """A claim and its proof. A proof of one step is a few words before the claim."""
        standing = self.standing
        name_parts(words, [result.statement], self.parts)
        argument.shorten(lambda step: latex_width(words.latex(step.shown)) / words.width)
        cited = map(formulas.Citation, result.cites)
        theorems = {each.name: self.refer.link(each.name, prose(each.phrase)) for each in cited}
        name_parts(words, [step.shown for step in argument.steps], self.parts)
        proof = Proof(argument, words, Sources(self.refer.to, standing.references, theorems))
        is_brief = proof.is_brief and len(claims.cases_of(words)) <= 1
        if is_brief:
            [chain] = proof.chains
            chained = (lambda: proof.shown(chain)) if chain[1:] else None
            yield claims.claim(words, standing, proof.why(0, brief=True).giving(), chained)
        else:
            yield claims.claim(words, standing)
        if doubt := Statement(result).doubt:
            yield rf"\textbf{{This is not a theorem:}} {prose(doubt.rstrip('.'))}."

        words.shown.clear()
        text = [] if is_brief else [*proof.sentences()]
        text.insert(0, standing.introduce(Hypotheses(words, (), standing.known)))
        text += [ABRIDGED] * argument.abridged
        # A cited theorem is named where it is first needed.
        named = {name for label in argument.labels for name in self.writer.cites.get(label, ())}
        named |= proof.named
        if unnamed := [phrase for name, phrase in theorems.items() if name not in named]:
            text.append(f"This rests on {series(unnamed)}.")
        body = punctuated("\n".join(text))
        yield body if is_brief else "\\sgaproof\n" + _closed(body)

    def _heading(self, record: Record, result: Result, words: Phrases) -> str:
        title, status = sentence(record.title, words.naming.notation), self._status(result)
        if not title and status in ("definition", "assumption"):
            title, status = status.title(), ""
        parts = [title and rf"\emph{{{title.rstrip('.')}}}", status and rf"\sgastatus{{{status}}}"]
        head, label = " ".join(filter(None, parts)), self.refer.heading(record.label)
        label += "." * (not label.endswith(")"))
        anchor = self.refer.anchors[record.label]
        return rf"\sgaresult{{{anchor}}}{{{label}}}{{{head and head + '. '}}}%"

    def _status(self, result: Result) -> str:
        """All that a reader should know of a result's standing, beyond that it is proved."""
        if result.admitted or result.status == "unknown":
            return rf"\textbf{{{ASSUMED if result.admitted else result.status}}}"
        notes = [formulas.standing(result)] * (formulas.standing(result) != "proved")
        if result.erratum and result.status in ("erratum", "remark"):
            name = str(result.erratum)
            notes.append(result.erratum.mention.replace(name, self.refer.link(name, name)))
        elif result.printed is not None:
            notes.append("as printed")
        return ", ".join(notes + ["our own"] * result.own)


def _is_notation(entry: Entry) -> bool:
    """Whether it only gives a name, so that no proof can refer to it."""
    record, result = entry
    return result.status == "definition" and result._theorem is None and not record.title


def _height(latex: str, width: float) -> float:
    """About how many lines some paragraphs take."""
    rows = len(re.findall(r"\\\[|\\\\|\\end\{(?:align|gather)", latex))
    words = re.sub(r"(?s)\\\[.*?\\\]|\\begin.*?\\end|\{sga:.*?\}|\\\w+|[${}^_]", "", latex)
    return 1.5 + 2.2 * rows + 0.45 * len(words) / width


def _closed(proof: str) -> str:
    """A proof with its closing mark, which goes inside a display that ends it."""
    marked, found = re.subn(r"\s*(\\\]|\\end\{align\*\})\Z", r" \\tag*{$\\square$}\n\1", proof)
    return marked if found else proof + r"\sgaqed"
