"""A result as a theorem that stands alone: its hypotheses, its conditions and its conclusion."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from string import ascii_lowercase

from sgaproof.errors import InputError
from sgaproof.kernel.signature import FIELD, OF_THE_LAW
from sgaproof.kernel.syntax import TRUE, always
from sgaproof.kernel.terms import Term, subterms
from sgaproof.language import for_pdflatex, latex_width
from sgaproof.language.prose import prose, sentence
from sgaproof.proof.conventions import Convention
from sgaproof.proof.engine.members import free_members, in_range
from sgaproof.proof.state import Record
from sgaproof.proof.statements.naming import LATEX, Naming
from sgaproof.proof.statements.statement import Statement
from sgaproof.proof.wording.facts import Fact, is_recursion, solved_for, terms_of
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.introductions import Sentence
from sgaproof.proof.wording.layout import punctuated
from sgaproof.proof.wording.order import is_constant
from sgaproof.proof.wording.phrases import Phrases
from sgaproof.proof.wording.vocabulary import DIMENSION

WIDTH = 32  # ems: the text of an article in 12 points, which is the narrowest
INDENT = 3  # ems that a list takes
SHORT = 75  # characters of a sentence that may be joined to the one before it
HEADINGS = {"assumption": "Assumption", "definition": "Definition"}
Case = tuple[tuple[Term, ...], list[Fact]]  # some conditions, and what holds under them


class Wording:
    """Words results within `width` ems, and does not repeat what it has said.

    A theorem that stands `alone` need not be in the terms of its proof: it may speak of complex
    vectors where the proof has their coordinates.
    """

    def __init__(self, width: float = WIDTH, alone: bool = False) -> None:
        self.width, self.alone, self.known = width, alone, set[object]()

    def words(self, result: Record, hypotheses: Sequence[Term], *other: Term) -> Phrases:
        """The phrases for a result with some of its `hypotheses`, and for some `other` terms."""
        assumptions = result._setting._assumptions
        offered = (a._convention(result, hypotheses, self.alone) for a in assumptions)
        if (convention := next(filter(None, offered), None)) is None:
            is_random = not self.alone or _has_chance(result, *other)
            convention = _of_the_dimension(result, hypotheses)._replace(is_random=is_random)
        return Phrases(result, self.width, *other, convention=convention)

    def sentences(
        self, result: Record, hypotheses: Collection[Term], later: Sequence[Term] = ()
    ) -> list[Sentence]:
        """State some of a result's `hypotheses`, and introduce the symbols of some `later` terms.

        Those that speak of the present index are left out, since they go with the claim.
        """
        chosen = [h for h in result.hypotheses if h in hypotheses and not is_local(h, result)]
        said = Hypotheses(self.words(result, chosen, *later), chosen, self.known)
        return [*said.sentences(said.facts, later)]

    def statement(self, result: Record) -> list[Sentence]:
        """The body of a theorem. Each hypothesis that it needs is in a sentence, or was said."""
        used = [h for h in result.hypotheses if h not in result.admitted]
        words = self.words(result, used, result.proof.statement)
        local = [h for h in used if is_local(h, result)]
        said = Hypotheses(words, [h for h in used if h not in local], self.known)
        claim = at_the_index(words, result.proof.statement, local)
        claim = [fact for fact in claim if not _is_assumed(fact, said)] or claim
        _write_out(words, claim, terms_of(said.facts))
        cases = [(provisos, [*run]) for provisos, run in groupby(claim, provisos_of)]
        tuned = _tuned(said) if len(cases) == 1 else ()
        conditions = [fact for fact in said.facts if _is_condition(fact, said, tuned)]
        model = [fact for fact in said.facts if fact not in conditions]

        last = []
        if steps := [fact for h in result.admitted for fact in at_the_index(words, h, local)]:
            text = f"Take for granted, without proof, that {words.listing(steps, claimed=True)}."
            last.append(Sentence(tuple(result.admitted), punctuated(text)))
        sources = (*(h for fact in conditions for h in said.sources[fact]), *local)
        text = conclusion(words, conditions, cases)
        last.append(Sentence(tuple(dict.fromkeys(sources)), punctuated(text)))
        first = [*said.sentences(model, later=[*words.shown])]
        for hypothesis in said.unsaid():  # a theorem without it might be false
            raise RuntimeError(f"the theorem leaves out its hypothesis {result.text(hypothesis)}")
        return [*first, *last]

    def supposition(self, result: Record) -> list[Sentence]:
        """The body of an assumption or a definition, which claims nothing."""
        words, value = self.words(result, result.hypotheses), result._value
        if value is not None and value in words.names:
            return self.sentences(result, (), [value])
        present = {h for h in result.hypotheses if is_local(h, result)}
        if result.hypotheses and value is None and present <= result._setting._scope.ranges:
            named = [x for x, meaning in words.meanings.items() if meaning in result.hypotheses]
            return self.sentences(result, result.hypotheses, named)
        facts = at_the_index(words, result.statement, [])
        sides = [fact.formula.args for fact in facts if fact.formula.op in ("eq", "block_eq")]
        if len(sides) == len(facts) and all(a is b and a in words.names for a, b in sides):
            return self.sentences(result, (), [a for a, _ in sides])
        lead = "Suppose that" if result._kind == "assumption" else "This means that"
        if None not in (defined := {*map(solved_for, facts)}) and self.known.isdisjoint(defined):
            lead = "Let"
            self.known.update(defined)
        text = punctuated(f"{lead} {words.listing(facts, claimed=lead != 'Let')}.")
        first = Hypotheses(words, (), self.known).sentences((), later=[*words.shown])
        return [*first, Sentence((), text)]


def _of_the_dimension(result: Record, hypotheses: Sequence[Term]) -> Convention:
    """A symbol that is assumed to be the trace of the identity is the size of every vector."""
    for h in hypotheses:
        if h.op == "eq" and h.args[1] is DIMENSION and (size := h.args[0]).op == "var":
            letter = Naming(result).show(size, LATEX)
            return Convention(f"Let ${letter}$ be the dimension.", [h], [size], dimension=letter)
    return Convention()


def _has_chance(result: Record, *other: Term) -> bool:
    """Whether anything is drawn or averaged. If not, a result holds for each outcome alone."""
    S = result._setting
    random = {x for x in S._names.values() if x.op == "var" and x.random}
    meanings = (fact.statement for _, fact in S._definitions.values())
    parts = subterms(result.statement, *result.hypotheses, *meanings, *other)
    has_law = any(part.sort == FIELD or part.op in OF_THE_LAW for part in parts)
    return has_law or not random <= {*S._updates, *S._definitions}


def _is_assumed(fact: Fact, said: Hypotheses) -> bool:
    """Whether a part of a claim only repeats a hypothesis, and is no case of its own."""
    return not provisos_of(fact) and not {fact, Fact(fact.formula)}.isdisjoint(said.sources)


def _write_out(words: Phrases, claim: Sequence[Fact], hypotheses: Sequence[Term]) -> None:
    """Show the sum that a claim bounds in full, if its name would be used just once."""
    [bound, *more] = claim
    if not more and bound.formula.op in ("le", "lt"):
        left, right = bound.formula.args
        is_once = left not in subterms(right, *bound.guards, *hypotheses)
        if is_once and any(part.op == "sum" for part in subterms(left)):
            words.names.pop(left, None)


def _tuned(said: Hypotheses) -> set[Term]:
    """What a user of the algorithm chooses: the step-size, and the other numbers in its updates."""
    facts, step = said.sources, said.result._setting.step
    if all(said.owner(fact) is None for fact in facts):
        return {x for fact in facts for x in fact.symbols}
    chosen = {x for fact in filter(is_recursion, facts) for x in fact.symbols if is_constant(x)}
    chosen.difference_update(*(size.variables for size in said.words.members.values()))
    return chosen.union(() if step is None else step.variables)


def _is_condition(fact: Fact, said: Hypotheses, tuned: Collection[Term]) -> bool:
    """Whether a fact follows "If": it limits what is chosen, and does not describe the model."""
    on_numbers = all(is_constant(x) or x in tuned for x in fact.symbols) and not any(fact[1:])
    return on_numbers and not said.class_of(fact) and not fact.symbols.isdisjoint(tuned)


def is_local(hypothesis: Term, result: Record) -> bool:
    """Whether a hypothesis speaks of the present index or of the arbitrary member."""
    S = result._setting
    return not hypothesis.variables.isdisjoint([S.index, *S._scope.members])


def at_the_index(words: Phrases, formula: Term, local: Sequence[Term]) -> list[Fact]:
    """The facts of a formula, for each index and each member that meet the `local` hypotheses."""
    members = free_members(words.members, formula, *local)
    ranges = [in_range(i, words.members[i]) for i in members]
    special = [h for h in local if h not in ranges and not h.variables.isdisjoint(members)]
    limits = [always(h) if h.random else h for h in map(words.form, special)]
    rest = [h for h in local if h not in ranges and h not in special]
    facts = []
    for fact in _in_time(words, formula, rest, members, *special):
        own = [i for i in members if limits or i in fact.symbols]
        at = int(fact.bound[:1] == (words.index,))
        bound = (*fact.bound[:at], *own, *fact.bound[at:])
        guards = (in_range(i, words.members[i]) for i in own)
        facts.append(Fact(fact.formula, bound, (*guards, *limits, *fact.guards)))
    return facts


def _in_time(
    words: Phrases, formula: Term, local: Sequence[Term], members: Sequence[Term], *special: Term
) -> list[Fact]:
    k = words.index
    limits = [words.form(h) for h in local if h is not (k >= 0)]
    guards = [always(limit) if limit.random else limit for limit in limits]
    if (k >= 0) in local or not any(h.op in ("le", "lt") and h.args[1] is k for h in guards):
        guards.insert(0, k >= 0)
    is_limited = bool(limits) or any(k in h.variables for h in special)
    scope = Fact(k >= 0 if is_limited else TRUE, tuple(members))
    return [
        Fact(fact.formula, (k, *fact.bound), (*guards, *fact.guards))
        if is_limited or k in fact.symbols
        else fact
        for fact in words.split.facts(words.form(formula), scope)
    ]


def provisos_of(fact: Fact) -> tuple[Term, ...]:
    """The guards that speak of no bound variable."""
    return tuple(guard for guard in fact.guards if guard.variables.isdisjoint(fact.bound))


def conclusion(words: Phrases, conditions: list[Fact], cases: list[Case]) -> str:
    """If some conditions hold, then a claim; or a list of such, if the claim has cases."""

    def case(provisos: Sequence[Term], facts: Sequence[Fact], lead: str) -> str:
        given = [*conditions, *(each for guard in provisos for each in words.split.facts(guard))]
        rest = (f._replace(guards=tuple(g for g in f.guards if g not in provisos)) for f in facts)
        lead = f"If {words.listing(given)}, then" if given else lead
        return f"{lead} {words.listing(rest, claimed=True)}."

    if len(cases) == 1:
        return case(*cases[0], "Then")
    words.width -= INDENT
    marks = ascii_lowercase if len(cases) <= 26 else map(str, range(1, len(cases) + 1))
    items = [
        rf"\item[\upshape({mark})] {case(*each, 'In any case,')}"
        for mark, each in zip(marks, cases, strict=False)
    ]
    words.width += INDENT
    return "\n".join(["Then the following hold.", r"\begin{enumerate}", *items, r"\end{enumerate}"])


def paragraph(sentences: Iterable[Sentence]) -> str:
    """Sentences, one to a line; but a short "Let" or "Define" goes on from the one before it."""
    lines = [""]
    for _, latex in sentences:
        verb = latex.partition(" ")[0]
        is_open = lines[-1].startswith("Let ") and not re.search(r"\n|;|, and ", lines[-1])
        is_short = len(latex) <= SHORT and not re.search(r"\n| and |, ", latex)
        if verb in ("Let", "Define") and is_open and is_short and latex_width(lines[-1]) < 100:
            lines[-1] = f"{lines[-1][:-1]}, and {verb.lower()}{latex[len(verb) :]}"
        else:
            lines.append(latex)
    text = "\n".join(lines).strip()
    return re.sub(r"\AThen( the)?", lambda found: "The" if found[1] else "We have", text)


def _stating(constant: Record) -> Record:
    """The theorem in which a derived constant appears: its source, or else a later one."""
    steps, value = constant._setting._book.steps, constant._value
    later = [r for r in steps[steps.index(constant) :] if r._status_of_proof == r._kind == "proved"]
    named = [r for r in later if value in r._abbreviations]
    candidates = [constant, *sorted(named, key=lambda r: not r.label)]
    stating = (r for r in candidates if any(t is value for t in subterms(r.proof.statement)))
    return next((r for r in stating if not r.doubt), constant)


def theorem(result: Record, title: str | None = None) -> str:
    """A `theorem` environment if a result is proved, and else a paragraph that says what it is."""
    if not isinstance(title, str | None):
        raise InputError(f"a title is text, got {title!r}")
    status = "unknown" if result.doubt else result._status_of_proof
    if title is None:  # a caption in the lectures leans on the lines around it, or cites them
        is_name = status in HEADINGS and not re.search(r"\w\.\d", result.title)
        origins = result._setting._book.steps if result.fixed else [result]
        is_caption = any(step._vouched for step in origins)
        title = result.title if is_name or not is_caption else ""
    heading = sentence(title.strip(), Naming(result).notation)
    wording = Wording(alone=True)
    if status in HEADINGS or result._theorem is None:
        body = paragraph(wording.supposition(result))
    else:
        body = paragraph(
            wording.statement(_stating(result) if result._kind == "derived" else result)
        )
    if status in ("proved", "cited"):
        option = heading and (f"[{{{heading}}}]" if "]" in heading else f"[{heading}]")
        return for_pdflatex(f"\\begin{{theorem}}{option}\\sloppy\n{body}\n\\end{{theorem}}")
    if doubt := Statement(result).doubt:
        body += f"\nThis is not established: {prose(doubt.rstrip('.'))}."
    word = HEADINGS.get(status, "Claim, not proved")
    head = rf"\textbf{{{word}}} ({heading})\textbf{{.}}" if heading else rf"\textbf{{{word}.}}"
    return for_pdflatex(f"\\begin{{trivlist}}\\sloppy\n\\item[]{head}\n{body}\n\\end{{trivlist}}")
