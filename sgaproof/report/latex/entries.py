"""Typesets a section: its standing assumptions, and each result with its conditions and proof."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width
from sgaproof.language.prose import escaped, prose, sentence
from sgaproof.proof.context import ADMITTED
from sgaproof.proof.forms import minimiser_in, on_parameters
from sgaproof.proof.result import Result
from sgaproof.proof.statements.naming import Naming
from sgaproof.proof.statements.statement import ASSUMED, Statement
from sgaproof.proof.wording.facts import Fact, solved_for
from sgaproof.proof.wording.formulas import formulas as set_formulas
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.introductions import GLOSSARY
from sgaproof.proof.wording.layout import displayed, punctuated, series
from sgaproof.proof.wording.phrases import Phrases, are_formulas
from sgaproof.proof.wording.theorem import Case, Wording, conclusion, paragraph, provisos_of
from sgaproof.report import formulas, sources
from sgaproof.report.latex.abridging import Argument
from sgaproof.report.latex.parts import name_parts
from sgaproof.report.latex.proofs import Proof, Sources
from sgaproof.report.latex.reasons import capital
from sgaproof.report.latex.standing import FEW, Standing, runs
from sgaproof.report.outline import Outline
from sgaproof.report.records import Record

ABRIDGED = "(The longer calculations are left to the kernel.)"
QUOTED = 1.5  # lines: a longer result is referred to, and not quoted
PLAIN = ("lt", "le", "eq", "and", "block_eq", "spectrum")


class Writer:
    """Writes the results of one document, in which no step is set twice."""

    def __init__(self, records: Sequence[Record], width: float, anchors: Collection[str]) -> None:
        """`anchors` names the cited theorems and the errata that the document also holds."""
        self.width, self.others = width, anchors
        self.outline = Outline(sources.published(records))
        self.anchors = {record.label: f"sga:{k}" for k, record in enumerate(records)}
        self.explained = set[object]()  # the notation that some section has explained
        self.cites = {record.label: record.cites for record in records}

    def reference(self, label: str) -> str:
        shown = f"({escaped(label)})"
        return rf"\sgalink{{{self.anchors[label]}}}{{{shown}}}" if label in self.anchors else shown

    def link(self, name: str, words: str) -> str:
        return rf"\sgalink{{sga:{name}}}{{{words}}}" if name in self.others else words

    def recalled(self, lead: str, record: Record) -> str:
        """A result from elsewhere: in full, unless this document has it with its conditions."""
        result, reference = record.result, f"{lead} {self.reference(record.label)}"
        if result is None:
            return f"{reference}."
        wording = Wording(self.width)
        if record.label not in self.anchors:
            return f"{reference}, which reads:\n{paragraph(wording.statement(result))}"
        words = wording.words(result, ())
        facts = words.facts(result.statement)
        if latex_width(words.latex(result.statement)) > QUOTED * self.width:
            return f"{reference}."
        # What makes the difference: a limit on the step-size, or what an erratum adds.
        step, repairs = (
            result._setting.step,
            result.erratum._repairs(result) if result.erratum else [],
        )
        limits = [h for h in result.hypotheses if on_parameters(h) and step in h.variables]
        repairs = (repairs if len(repairs) <= FEW else []) + [
            h for h in limits if h is not (step > 0)
        ]
        needed = words.listing(fact for h in repairs for fact in words.facts(h))
        among = needed and f", among them that {needed}"
        return punctuated(
            f"{reference}. Under the conditions there{among}, {_claimed(words, facts)}."
        )

    def section(self, records: Sequence[Record]) -> Iterator[str]:
        return _Section(self, records).lines()


class _Section:
    def __init__(self, writer: Writer, records: Sequence[Record]) -> None:
        self.writer, self.anchor = writer, writer.anchors[records[0].label]
        self.entries = [(record, record.result) for record in records if record.result]
        argued = [result for _, result in self.entries if formulas.is_argued(result)]
        self.standing = Standing(argued, writer.width, writer.explained)
        self.parts: dict[Term, str] = {}
        self.entries = [entry for entry in self.entries if not self._joins_an_item(*entry)]

    def _joins_an_item(self, record: Record, result: Result) -> bool:
        """Let a labelled assumption or definition head the standing one that says the same."""
        own = formulas.hypotheses(result)
        if result.status not in ("assumption", "definition") or result._value is not None:
            return False
        numbers = self.standing.numbers(own) if {*own} <= self.standing.stated.keys() else []
        if len(numbers) == 1:
            self.standing.items[numbers[0] - 1].records.append(record)
        return len(numbers) == 1

    def lines(self) -> Iterator[str]:
        if self.standing.items:
            yield r"\begin{sgaassumptions}"
            for n, item in enumerate(self.standing.items, 1):
                heads = "; ".join(map(self._caption, item.records))
                yield rf"\item[(A{n})]\sgaanchor{{{self.anchor}:{n}}}{heads and heads + '. '}%"
                yield item.latex
            yield r"\end{sgaassumptions}"
        yield from [self.standing.remarks.strip()] * bool(self.standing.remarks)
        for record, result in self.entries:
            yield ""
            yield from filter(None, self._entry(record, result))
        self.writer.explained |= self.standing.known & GLOSSARY.keys()

    def _caption(self, record: Record) -> str:
        title = record.result and sentence(record.title, Naming(record.result).notation)
        anchor = self.writer.anchors[record.label]
        label = rf"\sgaanchor{{{anchor}}}\textbf{{({escaped(record.label)})}}"
        return label + (rf" \emph{{{title}}}" if title else "")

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
            yield self._supposed(words)
        elif argument is None:
            yield self._claim(words, "we take for granted that")
        else:
            yield from self._proved(record, argument, words)

    def _proved(self, record: Record, argument: Argument, words: Phrases) -> Iterator[str]:
        """A claim and its proof. A proof of one step is a few words before the claim."""
        result, writer = words.result, self.writer
        name_parts(words, [result.statement], self.parts)
        argument.shorten(lambda step: latex_width(words.latex(step.shown)) / words.width)
        cited = map(formulas.Citation, result.cites)
        theorems = {each.name: writer.link(each.name, prose(each.phrase)) for each in cited}
        name_parts(words, [step.shown for step in argument.steps], self.parts)
        proof = Proof(argument, words, Sources(writer.reference, self._numbers, theorems))
        is_brief = proof.is_brief and len(_cases(words)) <= 1
        if is_brief:
            [chain] = proof.chains
            chained = (lambda: proof.shown(chain)) if chain[1:] else None
            yield self._claim(words, proof.why(0, brief=True).giving(), chained)
        else:
            yield self._claim(words)
        if doubt := Statement(result).doubt:
            yield rf"\textbf{{This is not a theorem:}} {prose(doubt.rstrip('.'))}."

        words.shown.clear()
        text = [] if is_brief else [*proof.sentences()]
        text.insert(0, self.standing.introduce(Hypotheses(words, (), self.standing.known)))
        text += [ABRIDGED] * argument.abridged
        # A cited theorem is named where it is first needed.
        named = {name for label in argument.labels for name in writer.cites.get(label, ())}
        named |= proof.named
        if unnamed := [phrase for name, phrase in theorems.items() if name not in named]:
            text.append(f"This rests on {series(unnamed)}.")
        body = punctuated("\n".join(text))
        yield body if is_brief else "\\sgaproof\n" + _closed(body)
        if record.improves:
            yield writer.recalled("This sharpens", record.improves)

    def _heading(self, record: Record, result: Result, words: Phrases) -> str:
        title, status = sentence(record.title, words.naming.notation), self._status(result)
        parts = [title and rf"\emph{{{title.rstrip('.')}}}", status and rf"\sgastatus{{{status}}}"]
        head, anchor = " ".join(filter(None, parts)), self.writer.anchors[record.label]
        return rf"\sgaresult{{{anchor}}}{{({escaped(record.label)})}}{{{head and head + '. '}}}%"

    def _status(self, result: Result) -> str:
        """All that a reader should know of a result's standing, beyond that it is proved."""
        if result.admitted or result.status == "unknown":
            return rf"\textbf{{{ASSUMED if result.admitted else result.status}}}"
        notes = [formulas.standing(result)] * (formulas.standing(result) != "proved")
        if result.status in ("erratum", "remark"):
            name = str(result.erratum)
            notes.append(result.erratum.mention.replace(name, self.writer.link(name, name)))
        elif result.printed is not None:
            notes.append("as printed")
        return ", ".join(notes + ["our own"] * result.own)

    def _supposed(self, words: Phrases) -> str:
        """An assumption or a definition, which claims nothing."""
        said = Hypotheses(words, (), self.standing.known)
        facts = words.facts(words.result.statement)
        sides = [fact.formula.args for fact in facts if fact.formula.op in ("eq", "block_eq")]
        if words.result._value in words.names:
            text = f"Define {said.new.define([words.result.term])}"
        elif len(sides) == len(facts) and all(_is_a_name(words, *pair) for pair in sides):
            text = f"Define {said.new.define([name for name, _ in sides])}"
        else:
            defined = {*map(solved_for, facts)}
            lead = "Let" if None not in defined else "this means that"
            lead = "Suppose that" if words.result._kind == "assumption" else lead
            self.standing.known.update(said.new.key(x) for x in defined if x in words.meanings)
            self.standing.known.update(defined if lead == "Let" else ())
            text = f"{lead} {words.listing(facts) if lead == 'Let' else _claimed(words, facts)}"
        return punctuated(f"{self.standing.introduce(said)}\n{capital(text)}.")

    def _claim(self, words: Phrases, why: str = "", chain: Callable[[], str] | None = None) -> str:
        """A result under all its hypotheses: the standing ones by number, and its own in full."""
        result, standing = words.result, self.standing
        own = [h for h in formulas.hypotheses(result) if h not in standing.stated]
        local = [h for h in own if words.index in h.variables]
        said = Hypotheses(words, [h for h in own if h not in local], standing.known)
        conditions = [f for f in said.facts if said.owner(f) is None and not said.class_of(f)]
        model = [fact for fact in said.facts if fact not in conditions]
        conditions += [fact for h in local for fact in words.facts(h)]
        under, cases = series(self._numbers(result.hypotheses, in_runs=True)), _cases(words)

        words.shown.clear()
        text = [*_unconstrained(words)]
        if result.admitted and result._reason != ADMITTED:
            steps = words.listing(fact for h in result.admitted for fact in words.facts(h))
            text.append(rf"\textbf{{Take for granted, without proof,}} that {steps}.")
        if len(cases) > 1:
            given = filter(None, [under, conditions and f"that {words.listing(conditions)}"])
            assumed = ", and ".join(given)
            text += [assumed and f"Assume {assumed}.", conclusion(words, [], cases)]
        else:
            provisos, facts = cases[0] if cases else ((), [])
            conditions += [fact for guard in provisos for fact in words.facts(guard)]
            given = conditions and f"if {words.listing(conditions)}, then"
            lead = " ".join(filter(None, [under and f"under {under},", given, why]))
            claim = chain() if chain else f"{_claimed(words, facts, provisos)}." if cases else ""
            text.append(capital(f"{lead or 'we have'} {claim or _value(said)}"))
        return punctuated("\n".join([standing.introduce(said, model), *text]))

    def _numbers(self, hypotheses: Iterable[Term], in_runs: bool = False) -> list[str]:
        """The standing assumptions that state some hypotheses."""
        numbers = self.standing.numbers(hypotheses)
        links = {n: rf"\sgalink{{{self.anchor}:{n}}}{{(A{n})}}" for n in numbers}
        ends = runs(numbers) if in_runs else zip(numbers, strict=True)
        return ["--".join(links[n] for n in each) for each in ends]


def _claimed(words: Phrases, facts: Sequence[Fact], provisos: Sequence[Term] = ()) -> str:
    """Some facts, less their `provisos`. A plain relation holds almost surely by convention."""
    facts = [f._replace(guards=tuple(g for g in f.guards if g not in provisos)) for f in facts]
    if are_formulas(facts) and all(fact.formula.op in PLAIN for fact in facts):
        return set_formulas(words, [fact.formula for fact in facts], prominent=True)[0]
    return words.listing(facts, claimed=True)


def _unconstrained(words: Phrases) -> Iterator[str]:
    """Beside a map that may be a projection, a minimiser could be taken for one over its set."""
    if any(x.sort == (VECTOR, VECTOR) for x in words.symbols):
        for point, f in filter(None, map(minimiser_in, words.result.hypotheses)):
            yield f"Here {words.term(point)} is an unconstrained minimiser of {words.term(f)}."


def _is_a_name(words: Phrases, left: Term, right: Term) -> bool:
    """Whether an equation only says what a name stands for."""
    return left in words.names and words.latex(left, expand=True) == words.latex(right, expand=True)


def _closed(proof: str) -> str:
    """A proof with its closing mark, which goes inside a display that ends it."""
    marked, found = re.subn(r"\s*(\\\]|\\end\{align\*\})\Z", r" \\tag*{$\\square$}\n\1", proof)
    return marked if found else proof + r"\sgaqed"


def _value(said: Hypotheses) -> str:
    """A derived constant with its value."""
    words, value = said.words, said.result.term
    said.known.add(said.new.key(value))
    return (
        displayed([f"{words.latex(value)} = {words.latex(value, expand=True)}"], words.width) + "."
    )


def _cases(words: Phrases) -> list[Case]:
    """What a result claims, under each of its provisos. A derived constant only has a value."""
    if words.result._kind == "derived" and words.result._value in words.names:
        return []
    facts = words.facts(words.result.statement)
    return [(provisos, [*run]) for provisos, run in groupby(facts, provisos_of)]
