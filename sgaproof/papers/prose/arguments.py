"""Theorems and proofs: the hypotheses of each hold in it alone."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.ledger import Ledger, Taken, assumed, worded
from sgaproof.papers.prose.moods import HYPOTHETICAL
from sgaproof.papers.prose.quantifiers import Quantifier
from sgaproof.papers.prose.roles import Context
from sgaproof.papers.prose.scope import Given, Scope
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase, Statement

FURTHER = r"\b(moreover|further\w*|addition\w*|also|in particular|consequen\w+|hence|thus|therefore|specifically)\b"
SAME = r"\b(same|previous|preceding|above|before|last|these|those)\b"
PREMISES = r"\b(assumptions?|conditions?|hypothes[ei]s|setting|set-?up)\b"
CASE = r"^\W*(case\b|(now,? |next,? |finally,? )?(if|otherwise|else|conversely|when)\b|(now,? )?(suppose|assume) (now|instead|next)|now (suppose|assume)|on the other hand,? if|in the (\w+ )?case|for the converse)"
CASES_END = r"\b(in (both|all|either|any|each) (of the )?(\w+ )?cases?|(combining|together|putting).{0,30}\bcases|either way|contradict\w+|(completes|closes|finishes|ends) the induction|by induction)\b"
INDUCTION = r"\b(suppose|assum\w+)\b.{0,50}\b(claim|statement|result|bound|inequality|assertion|it|this|hypothesis)\b.{0,12}\b(holds?|true|valid)"


@dataclass
class Stated:
    """What the proof of a theorem starts from."""

    scope: Scope
    around: Scope  # what was in force before it
    seen: set[str]
    branches: list[Given]  # hypotheses of one part of it
    ranges: list[Quantifier]  # of the index in its conclusions
    claims: list[Statement]
    order: int


@dataclass
class Proof:
    """How far a proof has come."""

    context: Context
    stated: Stated | None
    ranges: list[Quantifier] = field(default_factory=list)  # as in "fix k >= 1"
    case: list[Given] = field(default_factory=list)


class Arguments:
    def __init__(self, ledger: Ledger, visit: Callable[[Region, Context], None]) -> None:
        self.ledger, self.layout, self.visit = ledger, ledger.layout, visit
        self.stated: dict[Region, Stated] = {}
        self.begun: dict[Region, Proof] = {}
        self.offered: list[tuple[Region, list[Given]]] = []  # assumptions that theorems name
        self.last: Region | None = None  # the last theorem of the section
        self.previous: Region | None = None  # and of the paper
        self.since = -1  # the order of the last given before it
        theorems = [p for r in self.layout.named for p in self.layout.within(r)]
        self.restated = {(c.says.name, c.says.arguments[0]) for p in theorems for c in p.clauses
                         if isinstance(c.says, Phrase) and c.mood in HYPOTHETICAL}  # fmt: skip
        lists = [
            named
            for named in self.layout.named.values()
            if any(isinstance(t, Region) for t in named)
        ]
        self.always = set.intersection(*lists) if len(lists) > 1 else set()

    def proved_in(self, section: Region) -> Scope | None:
        """The setting of a theorem from before a section, if the section is there to prove it."""
        inside = list(self.layout.regions(section))
        titled = [m.target for m in self.layout.references.within(section.title)]
        theorems = [
            t
            for t in (*titled, *(r.proves for r in inside))
            if isinstance(t, Region) and t in self.stated
        ]
        if (
            section.kind == "frame"
            or not theorems
            or not has(
                r"proof|analysis|lemma|appendix|section [A-Z]", f"{section.title} {section.name}"
            )
        ):
            return None
        scope = self.stated[theorems[0]].around.copy()
        scope.doubt(*self.ledger.hypotheses[theorems[0]])
        return scope

    def complete(self, scope: Scope, parses: list[Parse], own: set[str]) -> None:
        """Adds what some sentences use with no word, or cite though it is not in force."""
        ledger, words = self.ledger, " ".join(_words(parse) for parse in parses)
        cited = [ledger.given[s] for s in ledger.cited(words) if s in ledger.given]
        for region, company in self.offered[-20:]:
            wanted = region in self.always or any(
                g in cited or (g.restricts and worded(g, words)) for g in company
            )
            if wanted and not scope.explicit and not any(map(scope.bars, company)):
                scope.add(*company)
        for given in cited:
            if (
                given.defines
                and not given.choice
                and scope.definition(given.defines) is None
                and given.defines not in own
            ):
                scope.add(given)
            elif given.statement.region.kind != "proof":
                scope.doubt(given)
        ledger.memory.recall(scope, {key for parse in parses for key in parse.keys}, own)

    def theorem(self, region: Region, around: Scope) -> list[Given]:
        """Reads its statement, and returns its hypotheses."""
        ledger, scope = self.ledger, around.copy()
        parses = list(self.layout.within(region))
        context = Context("theorem", scope.copy(), set(), set())
        invoked: dict[Parse, list[Given]] = {}
        for parse in parses:
            invoked[parse] = ledger.direct(parse, scope, "theorem") + self._implied(parse)
            context.scope.add(*invoked[parse], *(g for _, g in ledger.take(parse, context).givens))
        takens = [ledger.taken[parse] for parse in parses]
        self._ensure_claim(region, takens)
        common, parts = _branches(takens, invoked, region)
        scope.explicit = scope.explicit or any(
            g.statement.region.kind in ("assumption", "item") for gs in invoked.values() for g in gs
        )
        scope.add(*common)
        proofs = [p for proof in self.layout.proofs[region] for p in self.layout.within(proof)]
        self.complete(scope, [*parses, *proofs], _defined(proofs) - context.seen)
        if self.last and (
            has("corollar", region.name)
            or any(p not in self.begun for p in self.layout.proofs[self.last])
        ):
            scope.doubt(
                *(
                    g
                    for g in ledger.hypotheses[self.last]
                    if not any(g.subjects & h.subjects for h in common)
                )
            )
        for taken in takens:
            inner = scope.copy() if parts[taken.parse] else scope
            inner.add(*parts[taken.parse])
            ledger.settle(inner, (statement for _, statement in taken.said))
        ledger.memory.keep(g for g in common if g.declares and (g.defines or g.name))
        branches = list(dict.fromkeys(g for part in parts.values() for g in part))
        ranges = [q for taken in takens for c, _ in taken.claims for q in c.ranges if q.conditions]
        claims = [s for taken in takens for _, s in taken.claims]
        self.since = len(ledger.given)
        self.stated[region] = Stated(
            scope, around.copy(), context.seen, branches, ranges, claims, self.since
        )
        ledger.hypotheses[region] = common
        self.last = self.previous = region
        return common

    def _implied(self, parse: Parse) -> list[Given]:
        """What "under the same assumptions" means, and a method that is named by its caption."""
        ledger, text, found = self.ledger, parse.line.text, []
        if has(
            rf"{SAME} (\w+ )?{PREMISES}|{PREMISES} (as |of the |made )?{SAME}", text
        ) and not has(r"\b(of|in) (\w+ )?(⟪|\d)", text):
            if self.previous and has(r"same|theorem|lemma|before", text):
                found += ledger.hypotheses[self.previous]
            else:
                found += [g for _, company in self.offered[-20:] for g in company]
        methods = [
            r for r in self.layout.algorithms if r in ledger.of_region and _called(r.title, text)
        ]
        for method in methods[-1:] if "⟪" not in text or len(methods) == 1 else ():
            found += [ledger.given[s] for s in ledger.of_region[method] if s in ledger.given]
        return found

    def _ensure_claim(self, region: Region, takens: list[Taken]) -> None:
        """A theorem claims something, even if no word shows where."""
        if not takens or any(taken.claims for taken in takens):
            return
        last = takens[-1]
        shown = [
            (t, c)
            for t in takens
            for c, s in t.said
            if isinstance(s.says, Formula) and s.says.displayed and s.role != "update"
        ]
        for taken, clause in shown[-1:]:
            for _, statement in (pair for pair in taken.said if pair[0] is clause):
                statement.role = "claim"
                self.ledger.given.pop(statement, None)
            taken.givens = [pair for pair in taken.givens if pair[0] is not clause]
        if not shown:
            unread = Statement(
                last.parse.line.place, region, "claim", None, last.parse.line.spelled()
            )
            last.said.append((Clause(len(last.parse.line.text), None, "claim"), unread))

    def proof(self, region: Region, around: Scope) -> None:
        stated = self.stated.get(region.proves) if region.proves else None
        parses = list(self.layout.within(region))
        earlier = (
            [self.begun[p] for p in self.layout.proofs[region.proves] if p in self.begun]
            if region.proves
            else []
        )
        if earlier and has(r"continu|\bcont\b|\b(II+|[2-9])\W*$|end of", region.title):
            proof = earlier[-1]
        elif stated:
            proof = Proof(Context("proof", stated.scope.copy(), set(stated.seen), set()), stated)
            self._open(proof, stated, around, region)
        else:
            proof = Proof(Context("proof", around.copy(), set(), set()), None)
            self.complete(proof.context.scope, parses, _defined(parses))
            if region.proves:  # its theorem is stated only later
                proof.context.scope.doubt(
                    self.ledger.enrol(
                        Statement(
                            region.proves.place,
                            region.proves,
                            "assumption",
                            None,
                            region.proves.name,
                        )
                    )
                )
        self.begun[region] = proof
        self._steps(region, proof, parses)
        self.ledger.memory.keep(
            g
            for g in proof.context.scope.givens
            if g.declares and g.defines and g.statement.region is region
        )

    def _open(self, proof: Proof, stated: Stated, around: Scope, region: Region) -> None:
        """A proof is of any point that its theorem is stated for."""
        scope, ledger = proof.context.scope, self.ledger
        scope.doubt(*stated.branches)
        if region.proves and region.parent is region.proves.parent:
            scope.doubt(*(g for g in around.givens if g.order >= stated.order))
        for quantifier in stated.ranges:
            counts = set(quantifier.names) <= self.layout.indices
            for condition in quantifier.conditions:
                said = replace(condition, displayed=False)
                given = ledger.enrol(
                    Statement(
                        said.place,
                        region,
                        "assumption",
                        said,
                        f"${sy.latex_of([said])}$",
                        local=True,
                    )
                )
                if not counts and said.relation and not sy.is_type(said):
                    scope.add(given)
                elif counts and not re.fullmatch(r"0(,.*[s.])?|\\mathbb\s*\{?N\}?.*", said.right):
                    scope.doubt(given)

    def _steps(self, region: Region, proof: Proof, parses: list[Parse]) -> None:
        for child in self.layout.children[region]:
            if isinstance(child, Parse):
                self._step(child, proof, parses[parses.index(child) + 1 :])
            elif child.kind == "item":
                self._steps(child, proof, parses)
            else:
                self.visit(child, proof.context)

    def _step(self, parse: Parse, proof: Proof, later: list[Parse]) -> None:
        ledger, scope, text = self.ledger, proof.context.scope, parse.line.text
        if proof.case and (
            has(CASE, text) or has(CASES_END, text) and not has("contradict|induction", text)
        ):
            self._close(proof, doubt=not has(CASE, text))
        for given in proof.stated.branches if proof.stated else ():
            if given not in scope.givens and _called_on(given, parse, proof.stated):
                scope.add(given)
        supposed = self._supposed(parse, proof)
        taken = ledger.take(parse, proof.context)
        proof.ranges += [
            q
            for q in parse.ranges
            if set(q.names) <= self.layout.indices
            and q.conditions
            and has(r"\b(fix|let|consider|take)\b", text[: q.end])
            and not taken.claims
        ]
        for quantifier in (
            q
            for q in parse.ranges
            if has(r"\bfix\b", text) and not set(q.names) & self.layout.indices
        ):
            scope.add(
                *(
                    ledger.enrol(
                        Statement(
                            f.place, parse.sentence.region, "assumption", f, parse.line.spelled()
                        )
                    )
                    for f in quantifier.conditions
                )
            )
        for clause, statement in taken.claims:
            self._range(clause, statement, proof)
        scope.add(
            *supposed,
            *(g for c, g in taken.givens if g.declares and c.mood not in ("if", "provided")),
        )
        pending = [
            (c, g)
            for c, g in taken.givens
            if g not in scope.givens and (c.mood in ("if", "provided") or not g.declares)
        ]
        for clause, given in pending:
            indexed = sy.keys(*sy.pieces(given.statement)) & self.layout.indices - set(
                given.statement.for_all
            )
            given.statement.local = (
                bool(indexed) and clause.mood != "choose" and given.statement.role == "assumption"
            )
        scope.doubt(
            *(
                g
                for c, g in pending
                if c.mood == "provided" or c.at > min((c.at for c, _ in taken.claims), default=c.at)
            )
        )
        for clause, statement in taken.said:
            final = taken.claims and statement is taken.claims[-1][1]
            scope.add(
                *(
                    g
                    for c, g in pending
                    if c.mood != "provided" and (c.at <= clause.at or final and c.mood == "choose")
                )
            )
            ledger.settle(scope, [statement])
        case = [
            *supposed,
            *(g for c, g in pending if c.mood in ("if", "assume") and g in scope.givens),
        ]
        proof.case += case if has(CASE + r"|\b(suppose|assume|if)\b", text) else []
        lasts = has(r"^\W*(case\b|otherwise|else)", text) or any(
            has(CASE, p.line.text) or has(CASES_END, p.line.text) for p in later[:30]
        )
        brief = (
            any(c.mood == "if" for c, g in pending if g in case)
            and not lasts
            and not (later and has("^then", later[0].line.text))
        )
        if brief or has(r"contradict|the induction", text) and not case:
            self._close(proof, doubt=brief)

    def _close(self, proof: Proof, doubt: bool) -> None:
        scope = proof.context.scope
        for given in proof.case:
            scope.remove(given)
        scope.doubt(*proof.case if doubt else ())
        proof.case = []

    def _supposed(self, parse: Parse, proof: Proof) -> list[Given]:
        """An induction hypothesis that is not written out, or the case that is left."""
        ledger, sentence, text = self.ledger, parse.sentence, parse.line.text
        targets = [m.target for m in self.layout.references.directives(parse, "proof")]
        found = [s for target in targets for s in ledger.stated(target)]
        givens = [ledger.given[s] for s in found if s in ledger.given]
        claims = [s for s in found if s.role == "claim"]
        written = any(
            isinstance(c.says, list) and c.mood == "assume" and not sy.bounded(c.says[0])
            for c in parse.clauses
        )
        if not claims and has(INDUCTION, text) and proof.stated:
            claims = proof.stated.claims
        if written or not (claims or has(r"^\W*(otherwise|else)\b", text)):
            return givens
        at = [chain[0].left for chain in parse.line.chains[:1]]
        plain = [
            s
            for s in claims
            if isinstance(s.says, Formula)
            and set(at) & sy.keys(*sy.pieces(s)) & self.layout.indices
        ]
        made = [
            replace(
                assumed(s),
                for_all=tuple(n for n in s.for_all if n not in at),
                conditions=tuple(f for f in s.conditions if not set(at) & sy.keys(f.left, f.right)),
            )
            for s in plain
        ]
        made = made or [Statement(sentence.place, sentence.region, "assumption", None)]
        return [
            *givens,
            *(
                ledger.enrol(
                    replace(
                        s,
                        place=sentence.place,
                        region=sentence.region,
                        words=parse.line.spelled(),
                        local=True,
                    )
                )
                for s in made
            ),
        ]

    def _range(self, clause: Clause, statement: Statement, proof: Proof) -> None:
        """A step is for the range of the index that was fixed, or that it needs to make sense."""
        latex = sy.latex_of(clause.says) if isinstance(clause.says, list) else ""
        bare = re.sub(r"\\[a-zA-Z]+|[_^](\{[^{}-]*\}|\w)", " ", latex)
        needed = (
            [
                q
                for q in proof.stated.ranges
                if q.keys <= self.layout.indices
                and any(re.search(rf"\b{re.escape(n)}\b", bare) for n in q.names)
            ]
            if proof.stated
            else []
        )
        for quantifier in (*reversed(proof.ranges), *needed):
            if (
                quantifier.keys & sy.keys(latex)
                and not set(quantifier.names) & set(statement.for_all)
                and not any(g.statement.local for g in proof.case)
            ):
                statement.for_all += quantifier.names
                statement.conditions += quantifier.conditions


def _branches(
    takens: list[Taken], invoked: dict[Parse, list[Given]], region: Region
) -> tuple[list[Given], dict[Parse, list[Given]]]:
    """The hypotheses of the whole theorem, and the further ones of each sentence."""
    own = {t.parse: [*invoked[t.parse], *(g for _, g in t.givens)] for t in takens}
    parts = {t.parse.sentence.region for t in takens if t.claims} - {region}
    first = next((i for i, t in enumerate(takens) if t.claims), len(takens))
    rivalled = any(
        not has(FURTHER, t.parse.line.text)
        and any(c.mood in HYPOTHETICAL and not g.declares for c, g in t.givens)
        for t in takens[first + 1 :]
    )
    common: list[Given] = []
    current: list[Given] = []
    found: dict[Parse, list[Given]] = {}
    item = region
    for index, taken in enumerate(takens):
        parse, text = taken.parse, taken.parse.line.text
        if parse.sentence.region is not item:
            item, current = parse.sentence.region, []
        explains = not taken.claims and has(r"^(here|where|with)\b", text)
        shared = item not in parts and (
            index < first
            or explains
            or index == first
            and not (rivalled and any(c.mood in ("if", "choose") for c, _ in taken.givens))
        )
        opening = min((c.at for c, _ in taken.claims), default=len(text))
        late = [
            g
            for c, g in taken.givens
            if c.mood in ("if", "choose")
            and opening < c.at
            and any(d.at > c.at for d, _ in taken.claims)
        ]
        lasting = [
            g
            for g in own[parse]
            if (shared and g not in late)
            or (g.declares and item not in parts)
            or (index == first and item not in parts and g in invoked[parse])
        ]
        further = [g for g in own[parse] if g not in lasting]
        common += lasting
        if further:
            current = [
                *(current if has(FURTHER, text) or not takens[index - 1].claims else ()),
                *further,
            ]
        found[parse] = current
    return common, found


def _called_on(given: Given, parse: Parse, stated: Stated | None) -> bool:
    """Whether a proof takes up a hypothesis of one part of its theorem."""
    texts = ["".join(f"{f.left}{f.right}".split()) for chain in parse.line.chains for f in chain]
    says = given.statement.says
    if isinstance(says, Formula):
        single = (
            stated is not None and sum(g.subjects == given.subjects for g in stated.branches) == 1
        )
        chosen = (
            single
            and given.choice
            and has(
                r"\b(choice|chosen|choos\w+|plug\w*|substitut\w+)\b.{0,30}(step|rate|§)",
                parse.line.text,
            )
        )
        return chosen or "".join(f"{says.left}{says.right}".split()) in texts
    return any(
        isinstance(c.says, Phrase) and c.says.name == given.name and c.mood in HYPOTHETICAL
        for c in parse.clauses
    )


def _called(title: str, text: str) -> bool:
    names = [name.strip() for name in re.split(r"[():]", title) if len(name.strip()) > 1]
    return any(
        re.search(
            rf"(?<![\w-]){re.escape(name)}(?![\w-]| with momentum)",
            text,
            0 if name.isupper() else re.I,
        )
        for name in names
    )


def _defined(parses: list[Parse]) -> set[str]:
    """The symbols that some sentences define themselves."""
    firsts = [(c, c.says[0]) for parse in parses for c in parse.clauses if isinstance(c.says, list)]
    return {symbol.key for c, f in firsts if (symbol := sy.named(f)) and not sy.is_recursion(f)
            and (f.relation != "=" or c.naming and c.mood != "claim")}  # fmt: skip


def _words(parse: Parse) -> str:
    formulas = [f for chain in parse.line.chains for f in chain]
    return " ".join(
        [
            parse.line.text,
            *(f.reason for f in formulas),
            *(f"⟪{k}⟫" for f in formulas for k in f.cites),
        ]
    )
