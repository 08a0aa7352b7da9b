"""The statement of a theorem: which assumptions it is under, and which of its parts they bind."""

from __future__ import annotations

import re
from dataclasses import dataclass

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import SECTION, Clause, Parse
from sgaproof.papers.prose.directives import PREMISES, alters, direct, entitle, unsettle
from sgaproof.papers.prose.ledger import Ledger, Taken
from sgaproof.papers.prose.moods import HYPOTHETICAL
from sgaproof.papers.prose.named import guesses
from sgaproof.papers.prose.occurrences import Context
from sgaproof.papers.prose.parts import FURTHER, Part, divide
from sgaproof.papers.prose.phrases import WORDS
from sgaproof.papers.prose.quantifiers import EVERY, Quantifier
from sgaproof.papers.prose.references import Target
from sgaproof.papers.prose.scope import Given, Scope
from sgaproof.papers.prose.stock import LEAST
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Statement

SAME = r"\b(same|previous|preceding|above|before|last|these|those|our)\b"
SAME_VALUES = r"\bsame (choice|step|learning)|§ (be |is |chosen )*as (above|before)"
GOES_ON = r"(?<=[⟧,;] )(and|but|so|hence|which|while) [^⟦]*\b(is|are|has|have|\w+s) [^⟦]+$"
EXPLAINS = (
    r"\b(where|here|denot\w+|defined|expectations?|proof|see|appendix|notation|assum\w+|suppos\w+"
    r"|let|consider|following)\b"
)
ARBITRARY = (
    r"\b(for (any|every|all)|arbitrary) ([\w⟦⟧-]+,? ){0,3}(?<!step )(functions?|sequences?|reals?"
    r"|real numbers?) §(,? and §|, §)*(?! (of iterates|generated|produced|defined|given|obtained"
    r"|that|satisf|such|with|as in|in\b))|§ be (an? )?arbitrary(?=\W*$| (\w+ )?(function|sequence"
    r"|real))"
)
VARIES = r"(decreas|diminish|decay|vanish|vary)ing|variable|adaptive"
VARYING = (
    rf"({VARIES}) (step|learning)|(step[- ]?size|learning rate)s? (be|are|is) (\w+ )?({VARIES})"
)
OFFERED = 20  # of the assumptions that theorems name, the latest that another may mean


@dataclass
class Stated:
    """What the proof of a theorem starts from."""

    scope: Scope
    around: Scope  # what was in force before it
    seen: set[str]
    parts: list[Part]
    ranges: list[Quantifier]  # of its conclusions
    claims: list[Statement]
    order: int  # of the first given after it


class Theorems:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.layout = ledger, ledger.layout
        self.stated: dict[Region | None, Stated] = {}
        self.offered: list[tuple[Region, list[Given]]] = []  # assumptions that hold where named
        self.previous: Region | None = None
        lists = [self._named(theorem) for theorem in self.layout.theorems]
        self.named = set().union(*lists, *map(self._listed, self.layout.parses))
        lists = [named for named in lists if any(isinstance(t, Region) for t in named)]
        self.always = set.intersection(*lists) if len(lists) > 1 else set()
        parses = (
            parse for theorem in self.layout.theorems for parse in self.layout.within(theorem)
        )
        supposed = (c.says for parse in parses for c in parse.clauses if c.mood in HYPOTHETICAL)
        self.worded = {(p.name, p.arguments[0]) for p in supposed if isinstance(p, Phrase)}

    def _listed(self, parse: Parse) -> set[Target]:
        """The assumptions that a section names as its own."""
        if parse.reach < SECTION or self.layout.kinds[parse.sentence.region] != "text":
            return set()
        found = self.layout.references.directives(parse, "text")
        return {m.target for m in found if not m.dropped and isinstance(m.target, Region)}

    def _named(self, theorem: Region) -> set[Target]:
        references, kinds = self.layout.references, self.layout.kinds
        found = (
            m for p in self.layout.within(theorem) for m in references.directives(p, "theorem")
        )
        targets = (mention.target for mention in found if not mention.dropped)
        return {t for t in targets if isinstance(t, Formula) or kinds.get(t) == "assumption"}

    def complete(self, scope: Scope, parses: list[Parse], own: set[str]) -> None:
        """Adds what some sentences use with no word, or cite though it is not in force."""
        ledger, words = self.ledger, " ".join(map(_words, parses))
        cited = ledger.givens_of(ledger.cited(words))
        for region, company in self.offered[-OFFERED:] if not scope.explicit else ():
            called = any(g in cited or (g.restricts and _worded(g, words)) for g in company)
            if (called or region in self.always) and not any(map(scope.bars, company)):
                scope.add(*company)
        for given in cited:
            if given.defines and given.declares and not scope.definition(given.defines):
                scope.add(*[given] * (given.defines not in own))
            elif given.statement.region.kind != "proof":
                scope.doubt(given)
        ledger.memory.recall(scope, set().union(*(parse.keys for parse in parses)), own)
        ledger.strays.doubt(scope, parses, own)
        for role, latex in guesses(parses, scope):
            place, region = parses[0].line.place, parses[0].sentence.region
            [says] = sy.relations(latex, place)
            guess = ledger.enrol(Statement(place, region, role, says, f"${latex}$"))
            scope.doubt(guess, ledger.unread(parses[0], latex))  # a guess accuses no step

    def read(self, region: Region, around: Scope, last: Region | None) -> None:
        """`last` is the theorem before it, if that is in the same section."""
        ledger, scope = self.ledger, around.copy()
        parses = list(self.layout.within(region))
        entitle(ledger, region, scope, set().union(*(parse.keys for parse in parses)))
        context = Context("theorem", scope.copy())
        invoked: dict[Parse, list[Given]] = {}
        for parse in parses:
            invoked[parse] = direct(ledger, parse, scope, "theorem") + self._implied(parse)
            if not parse.clauses and has(
                r"^(?!then).*\b(origin|zero|vanish\w*)\b", parse.line.text
            ):
                invoked[parse].append(ledger.unread(parse))
            context.scope.add(*invoked[parse])
            context.scope.add(*(given for _, given in ledger.take(parse, context).givens))
        takens = [ledger.taken[parse] for parse in parses]
        _ensure_claim(region, takens)
        _further_claims(region, takens)
        _one_step(takens, self.layout.topic.time)
        common, parts = divide(takens, invoked, region)
        listed = [g for givens in invoked.values() for g in givens if ledger.is_numbered(g)]
        scope.explicit = scope.explicit or bool(listed)
        for taken in (t for t in takens if not has(FURTHER, t.parse.line.text)):
            for clause, given in (pair for pair in taken.givens if pair[1] in common):
                before = taken.parse.line.text[: clause.at]
                scope.loosen(given, free=has(rf"\b{EVERY} (\w+ ){{0,2}}$", before))
        scope.add(*common)
        general = sy.keys(*(n for t in takens for _, s in t.claims for n in s.for_all))
        proof = [p for each in self.layout.proofs[region] for p in self.layout.within(each)]
        if listed:
            self._unlisted(scope, listed, parses + proof)
        if last and self._serves(region, last):
            self._inherit(
                scope, common, last, parses + proof if has("corollar", region.name) else []
            )
        self.complete(scope, parses + proof, (defined_in(proof) - context.seen) | general)
        for parse in parses:
            _free(parse, scope, common)
        _vary(takens, scope, common, self.layout.indices)
        if not any(g.statement.role == "update" for g in common):
            for parse in filter(alters, parses):
                unsettle(ledger, parse, scope)
        ledger.settle(scope, [statement for taken in takens for statement in taken.statements])
        for part in (part for part in parts if part.givens):
            inner = scope.copy()
            inner.add(*part.givens)
            ledger.settle(inner, part.claims)
        ledger.memory.keep(g for g in common if g.declares and (g.defines or g.name in LEAST))
        claims = [pair for taken in takens for pair in taken.claims]
        self.stated[region] = Stated(
            scope,
            around.copy(),
            context.seen,
            parts,
            [q for clause, _ in claims for q in clause.ranges if q.names and q.conditions],
            [statement for _, statement in claims],
            len(ledger.given),
        )
        ledger.hypotheses[region], self.previous = common, region

    def _inherit(self, scope: Scope, own: list[Given], last: Region, parses: list[Parse]) -> None:
        """A corollary that cites its theorem and states no assumptions is under the same."""
        mentions = self.layout.references.within(" ".join(map(_words, parses)))
        same = any(m.target is last for m in mentions) and not any(g.restricts for g in own)
        anew = (c for p in parses for c in p.clauses if c.chain and c.cue not in ("", "for"))
        lacking = set().union(*(p.keys for p in parses)) - {
            symbol.key for c in anew if c.mood != "claim" and (symbol := sy.named(c.chain[0]))
        }
        for given in self.ledger.hypotheses[last]:
            named = given.declares and given.defines in lacking and not scope.about(given.defines)
            if named or (same and (given.restricts or self.ledger.is_numbered(given))):
                scope.add(given)
            elif not given.declares and not any(given.subjects & other.subjects for other in own):
                scope.doubt(given)

    def _unlisted(self, scope: Scope, listed: list[Given], parses: list[Parse]) -> None:
        """A theorem that names some assumptions may not mean a later one that none names."""
        first = min(given.order for given in listed)
        used = set().union(*(parse.keys for parse in parses), *(g.keys for g in listed))
        cited = self.ledger.cited(" ".join(map(_words, parses)))
        for given in [g for g in scope.givens if g.tacit and g.restricts and g.order > first]:
            if not any(
                g.constants & used or g.statement in cited or g in listed for g in given.company
            ):
                scope.remove(given)
                scope.doubt(given)

    def _serves(self, region: Region, last: Region) -> bool:
        """Whether it is a corollary of the last theorem, or a lemma on the way to its proof."""
        siblings = self.layout.children[region.parent]
        later = siblings[siblings.index(region) :]
        proofs = self.layout.proofs[last]
        is_owed = not proofs and has("lemma", region.name) and has("theorem", last.name)
        return has("corollar", region.name) or is_owed or any(p in later for p in proofs)

    def _implied(self, parse: Parse) -> list[Given]:
        """What "under the same assumptions" means, and a method that is named by its caption."""
        ledger, text, found = self.ledger, parse.line.text, []
        same = has(rf"{SAME} (\w+ )?{PREMISES}|{PREMISES} (as |of the |made )?{SAME}", text)
        if same and not has(r"\b(of|in) (\w+ )?(⟪|\d)", text):
            if self.previous and has(r"same|theorem|lemma|before", text):
                found += ledger.hypotheses[self.previous]
            else:
                found += [given for _, company in self.offered[-OFFERED:] for given in company]
        elif self.previous and (said := pattern(SAME_VALUES).search(text)):
            values = [g for g in ledger.hypotheses[self.previous] if g.limits or g.choice]
            named = sy.keys(*(chain[0].left for _, chain in parse.line.marks(*said.span())))
            found += [g for g in values if not named or named & (g.limits | g.subjects)]
        methods = [r for r in self.layout.algorithms if r in ledger.of_region]
        if not any(m.target in methods for m in self.layout.references.within(text)):
            methods = [method for method in methods[-OFFERED:] if _called(method.title, text)]
            longest = sorted(methods, key=lambda method: len(_called(method.title, text)))[-1:]
            found += [g for method in longest for g in ledger.givens_of(ledger.of_region[method])]
        return found


def _free(parse: Parse, scope: Scope, own: list[Given]) -> None:
    """After "for any function $f$", what the paper assumes of that letter may not be meant."""
    for said in pattern(ARBITRARY).finditer(parse.line.text):
        marks = pattern("§(?!-)").findall(said[0])
        names = sy.keys(*(parse.line.chain(mark)[0].left.split(":")[0] for mark in marks))
        names = {key for key in names if "_" not in key or "function" not in said[0]}
        about = [g for g in scope.givens if g not in own and not g.is_plain]
        about = [g for g in about if names & (g.subjects | g.constants)]
        said_anew = {given.name for given in own if given.name}
        about = [g for g in about if g.name not in said_anew]
        scope.remove(*about)
        scope.doubt(*about)


def _vary(takens: list[Taken], scope: Scope, own: list[Given], indices: set[str]) -> None:
    """A result for step sizes that vary is not for the constant ones of the text before it."""
    timed = (g for g in own if g.limits and sy.keys(sy.pieces(g.statement)[1]) & indices)
    varying = {key for given in timed for key in given.limits}
    varying |= {key for g in own if g.name.endswith("creasing") for key in g.subjects}
    worded = any(has(VARYING, taken.parse.line.text) for taken in takens)
    for given in [g for g in scope.givens if g not in own and g.defines.endswith("_")]:
        constant = not sy.keys(sy.pieces(given.statement)[1]) & indices
        if constant and (given.defines in varying or (worded and sy.GREEK.match(given.defines))):
            scope.remove(given)
            scope.doubt(given)


def _ensure_claim(region: Region, takens: list[Taken]) -> None:
    """A theorem claims something, even if no word shows where."""
    if not takens or any(taken.claims for taken in takens):
        return
    last = takens[-1]
    formulas = [(t, c) for t in [last] for c, g in t.givens if c.chain and not g.declares]
    shown = [(t, c) for t, c in formulas if c.chain[0].displayed or not sy.is_bound(c.chain)]
    for taken, clause in formulas[-1:] if len(formulas) > 1 else ():
        ends = has(r"^§\W*$", taken.parse.line.text[clause.at :]) and clause.mood != "provided"
        shown += [(taken, clause)] * ends
    shown = [] if has(r"^then\b[^⟦]*$", last.parse.line.text) else shown
    for taken, clause in shown[-1:]:
        taken.givens = [pair for pair in taken.givens if pair[0] is not clause]
        for statement in (s for c, s in taken.said if c is clause):
            statement.role = "claim"
    if not shown:
        unread = Statement(last.parse.line.place, region, "claim", None, last.parse.words)
        last.said.append((Clause(len(last.parse.line.text), None, "claim"), unread))


def _further_claims(region: Region, takens: list[Taken]) -> None:
    """Words that go on after a conclusion claim something too, unless they explain it."""
    concluded = False
    for taken in takens:
        line, concluded = taken.parse.line, concluded or bool(taken.claims)
        at = max((clause.at for clause in taken.parse.clauses), default=0)
        more = pattern(GOES_ON if taken.parse.clauses else r"^\w+ \S+ \S").search(line.text, at)
        if not concluded or not more or has(EXPLAINS, line.text[at:]) or has(r":\W*$", line.text):
            continue
        if all(statement.says for _, statement in taken.claims):
            unread = Statement(line.place, region, "claim", None, line.spelled(more.start()))
            taken.said.append((Clause(len(line.text), None, "claim"), unread))


def _one_step(takens: list[Taken], time: str) -> None:
    """In "if $a_k \\le 1$ then $a_{k+1} \\le 1$", the hypothesis is on one step alone."""
    after = f"{time}+1"
    claims = [_squeezed(c.chain[0].left) for taken in takens for c, _ in taken.claims if c.chain]
    words = " ".join(taken.parse.words for taken in takens)
    one = (
        rf"\b(fix|(for|at) (some|one)|let(?=.{{0,20}} be an? )) (an? )?(\w+ )?\${re.escape(time)}\b"
    )
    if has(one, words):  # as in "fix k, and suppose ..."
        for said in (given.statement for taken in takens for _, given in taken.givens):
            if said.role == "assumption" and time in sy.keys(*sy.pieces(said)):
                every = time in said.for_all and has(
                    rf"{EVERY} (\w+ )?\${re.escape(time)}", said.words
                )
                said.local = not every and isinstance(said.says, Formula)
                said.for_all = tuple(name for name in said.for_all if every or name != time)
    if not any(after in claim for claim in claims):
        return
    shifted = {claim.replace(after, time) for claim in claims}
    for taken in takens:
        for clause, given in (pair for pair in taken.givens if pair[0].chain):
            said, latex = given.statement, sy.latex_of(clause.chain)
            spans = (taken.parse.line.text[q.start : q.end] or "all" for q in clause.ranges)
            general = any(has(EVERY + "|§ (in|to)", each) for each in spans) or said.conditions
            states = [
                s for s in sy.symbols(latex) if time in s.indices and not sy.GREEK.match(s.name)
            ]
            same = _squeezed(clause.chain[0].left) in shifted
            plain = states and r"\mathbb{E" not in latex and not sy.is_type(clause.chain[0])
            plain = plain and not given.declares
            if (
                said.role == "assumption"
                and (same or plain)
                and not general
                and after not in _squeezed(latex)
            ):
                said.local, said.for_all = True, tuple(n for n in said.for_all if n != time)


def _squeezed(latex: str) -> str:
    return re.sub(r"[\s{}]", "", latex)


def _called(title: str, text: str) -> str:
    """The name in a caption, such as "SGD", by which some words mean its algorithm."""
    for name in filter(None, map(str.strip, re.split(r"[():]", title))):
        case = re.NOFLAG if name.isupper() else re.I
        if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-]| with momentum)", text, case):
            return name
    return ""


def _worded(given: Given, text: str) -> bool:
    """Whether some words call on an assumption by its name, as in "by convexity"."""
    title = given.statement.region.title.lower()
    spellings = (rf"(?<!strong )(?<!strongly )\b({w})\b" for n, w, _ in WORDS if n == given.sort)
    return any(has(each, text) for each in spellings) or (len(title) > 4 and title in text.lower())


def defined_in(parses: list[Parse]) -> set[str]:
    """The symbols that some sentences define themselves."""
    clauses = [c for parse in parses for c in parse.clauses if c.chain]
    firsts = [c.chain[0] for c in clauses if c.chain[0].relation == ":=" or c.naming]
    return {s.key for f in firsts if (s := sy.named(f)) and not sy.is_recursion(f)}


def _words(parse: Parse) -> str:
    formulas = [formula for chain in parse.line.chains for formula in chain]
    reasons = [f"{f.reason} {' '.join(f'⟪{label}⟫' for label in f.cites)}" for f in formulas]
    return " ".join([parse.line.text, *reasons])
