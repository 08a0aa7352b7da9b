"""Going through the regions of a paper, each with its own rule for what is in force."""

from __future__ import annotations

from dataclasses import replace

from sgaproof.papers.document import Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.ledger import Ledger, Taken
from sgaproof.papers.prose.proofs import NEAR, Proof
from sgaproof.papers.prose.roles import Context
from sgaproof.papers.prose.scope import Given, Scope
from sgaproof.papers.prose.terms import assumed
from sgaproof.papers.prose.theorems import Theorems, defined_in
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase, Statement

GOES_ON = (
    r"^(then|in (this|that|which) case|(this|it) (implies|gives|follows|means|yields)|hence|thus|so"
    r"|equivalently|in particular|as a (result|consequence)|consequently|therefore)\b"
)
OPTIONAL = (
    r"\b(sometimes|occasionally|some of|one of|either|not all|optional\w*|will specify"
    r"|(when|where|if) (stated|needed|specified|indicated))\b"
)
STANDING = r"\b(add|throughout|whole|entire|always|standing|rest of|now on|in this (sub)?section)\b"
APART = r"\b(each|every) (section|chapter|theorem|result) (makes|states|has|lists) its own"
CONTINUED = r"continu|\bcont\b|\b(II+|[2-9])\W*$|end of"
TITLED = {"convex": "non-?convex", "smooth": "non-?smooth", "strongly convex": "non-?strongly"}
LASTING = ("conditional expectation", "index")


class Walk:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.layout, self.theorems = ledger, ledger.layout, Theorems(ledger)
        self.apart = any(has(APART, parse.line.text) for parse in self.layout.parses)
        self.proofs: dict[Region | None, Proof] = {}  # the latest of each theorem
        self.left: list[Given] = []  # what the last section with results has assumed
        self._reset()

    def _reset(self) -> None:
        """At the start of a section."""
        self.last: Region | None = None  # its last theorem
        self.announced = ""  # its last sentence of running text
        self.passing: list[Given] = []  # what that supposed for itself alone
        self.waiting: list[Statement] = []  # the claims of the running text since the last theorem
        self.ledger.constants = set()

    def children(self, region: Region | None, context: Context) -> None:
        for child in self.layout.children[region]:
            if isinstance(child, Parse):
                self._sentence(child, context)
            else:
                self._region(child, context)

    def _region(self, region: Region, context: Context) -> None:
        kind = self.layout.kinds[region]
        if region.kind == "theorem":
            self._theorem(region, context.scope)
        elif region.kind == "proof":
            self._proof(region, context.scope)
        elif kind in ("assumption", "algorithm", "definition"):
            self._environment(region, context)
        elif kind == "remark" and context.kind != "remark":
            self.children(region, Context(kind, context.scope.copy()))
        elif region.kind in ("section", "frame"):
            self._section(region, context)
        else:
            self.children(region, context)

    def _theorem(self, region: Region, scope: Scope) -> None:
        ledger = self.ledger
        self.theorems.read(region, scope, self.last)
        for claim in self.waiting:  # they may be its proof
            own = (g for g in ledger.hypotheses[region] if g.statement not in claim.givens)
            claim.doubtful = ledger.shared({*ledger.givens_of(claim.doubtful), *own})
        self.last, self.waiting, self.passing = region, [], []

    def _proof(self, region: Region, around: Scope) -> None:
        ledger, theorem = self.ledger, region.proves
        stated, parses = self.theorems.stated.get(theorem), list(self.layout.within(region))
        if not (stated and theorem in self.proofs and has(CONTINUED, region.title)):
            scope = (stated.scope if stated else around).copy()
            if not stated:
                self.theorems.complete(scope, parses, defined_in(parses))
                scope.doubt(*[ledger.unread(parses[0])] if theorem else ())  # it is stated later
            elif theorem and region.parent is theorem.parent:
                scope.doubt(*(given for given in around.givens if given.order >= stated.order))
            self.proofs[theorem] = Proof(ledger, scope, stated, region)
        proof = self.proofs[theorem]
        self._steps(region, proof, parses, {parse: at for at, parse in enumerate(parses)})
        own = (given for given in proof.scope.givens if given.statement.region is region)
        ledger.memory.keep(given for given in own if given.declares and given.defines)

    def _steps(
        self, region: Region, proof: Proof, parses: list[Parse], at: dict[Parse, int]
    ) -> None:
        for child in self.layout.children[region]:
            if isinstance(child, Parse):
                proof.step(child, parses[at[child] + 1 : at[child] + 1 + NEAR])
            elif child.kind == "item":
                self._steps(child, proof, parses, at)
            else:
                self._region(child, proof.context)

    def _section(self, region: Region, outer: Context) -> None:
        """What a section with results assumes ends with it. A set-up is for what follows."""
        appended = self._appended(region)
        scope, restricted = appended or outer.scope.copy(), self.layout.restricted(region)
        for name, words in TITLED.items():
            if has(words, region.title) and not has(r"\band\b", region.title):
                scope.deny(name, "")
        if not appended and not self.apart:
            self.left = [given for given in self.left if not given.keys & restricted]
            used = set().union(*(parse.keys for parse in self.layout.within(region)))
            scope.add(*(g for g in self.left if g.keys <= used and not scope.bars(g)))
        self._reset()
        self.children(region, Context(outer.kind, scope))
        if appended or outer.kind == "remark":
            return
        own = [g for g in scope.givens if g not in outer.scope.givens]
        outer.scope.add(*(g for g in own if g.reach == "paper" or g.name in LASTING))
        own = [given for given in own if given.reach != "section"]
        if not self.layout.is_setup(region):
            self.left = [given for given in own if given.restricts and not given.constants]
            return
        if not any(parse.reach == "section" for parse in self.layout.within(region)):
            outer.scope.drop(*scope.dropped)
            outer.scope.explicit = scope.explicit
        outer.scope.add(*(given for given in own if given not in self.left))

    def _appended(self, section: Region) -> Scope | None:
        """The setting of a theorem from before a section, if the section is there to prove it."""
        titled = [mention.target for mention in self.layout.references.within(section.title)]
        proved = [*titled, *(region.proves for region in self.layout.regions(section))]
        theorems = [t for t in proved if isinstance(t, Region) and t in self.theorems.stated]
        fits = has(r"proof|analysis|lemma|appendix| [A-Z](\.|$)", f"{section.title} {section.name}")
        if section.kind == "frame" or not theorems or not fits:
            return None
        scope = self.theorems.stated[theorems[0]].around.copy()
        scope.doubt(*self.ledger.hypotheses[theorems[0]])
        return scope

    def _environment(self, region: Region, outer: Context) -> None:
        """An assumption, an algorithm or a definition."""
        kind, ledger = self.layout.kinds[region], self.ledger
        context = Context(kind, outer.scope.copy(), set(outer.seen))
        parses, company = list(self.layout.within(region)), list[Given]()
        for parse in parses:
            invoked = ledger.direct(parse, context.scope, kind)
            taken = ledger.take(parse, context)
            if kind == "assumption" and parse is parses[0] and not invoked:
                self._in_words(taken, parses)
            company += [given for _, given in taken.givens]
            for given in company:
                given.company = company
            context.scope.add(*invoked, *(given for _, given in taken.givens))
        said = [statement for parse in parses for statement in ledger.taken[parse].statements]
        claims = [statement for statement in said if statement.role == "claim"]
        used = sy.keys(*(piece for claim in claims for piece in sy.pieces(claim)))
        ledger.memory.recall(context.scope, used, set())
        context.scope.doubt(
            *(ledger.enrol(assumed(claim)) for claim in claims)
        )  # it may be meant so
        ledger.settle(context.scope, said)
        ledger.memory.keep(company)
        outer.seen |= context.seen if kind != "definition" else set()
        self.passing = []
        if kind == "assumption" and not self._stands(region, company):
            self.theorems.offered.append((region, company))
            return
        for given in company if has("standing|throughout", region.title) else ():
            given.reach = "paper"
        self._add(outer.scope, company)

    def _in_words(self, taken: Taken, parses: list[Parse]) -> None:
        """An assumption with no formula or stock phrase in it still assumes something."""
        if not any(parse.clauses or parse.denied for parse in parses):
            latex = (sy.latex_of(chain) for parse in parses for chain in parse.line.chains)
            given, clause = self.ledger.unread(taken.parse, *latex), Clause(0, None, "assume")
            taken.said.append((clause, given.statement))
            taken.givens.append((clause, given))
            self.ledger.of_region[given.statement.region].append(given.statement)

    def _stands(self, region: Region, company: list[Given]) -> bool:
        """Whether an assumption holds with no theorem naming it."""
        words = f"{self.announced} {region.title}"
        if has(OPTIONAL, words) or has(STANDING, words):
            return not has(OPTIONAL, words)
        own = [given for given in company if given.restricts]
        parts = {region.parent, *self.layout.regions(region), *(g.statement.says for g in own)}
        phrases = {(given.name, sy.pieces(given.statement)[0]) for given in own if given.name}
        return not (parts & self.theorems.named or (phrases and phrases <= self.theorems.worded))

    def _add(self, scope: Scope, givens: list[Given]) -> None:
        """Of two algorithms with no result between them, a theorem may mean either."""
        since = self.theorems.stated[self.theorems.previous].order if self.theorems.previous else 0
        olds = [scope.definition(g.defines) for g in givens if g.statement.role == "update"]
        rivals = [old for old in olds if old and old.order >= since and old not in givens]
        scope.add(*givens)
        if not has(r"\b(replac|instead|now\b|modif|our\b)", self.announced):
            scope.doubt(*(old for old in rivals if old.statement.region.kind == "algorithm"))

    def _sentence(self, parse: Parse, context: Context) -> None:
        """A sentence of running text, or of a remark."""
        ledger, scope, text = self.ledger, context.scope, parse.line.text
        invoked = ledger.direct(parse, scope, context.kind) + self._this_assumption(parse, scope)
        taken = ledger.take(parse, context)
        supposes = any(stretch.mood == "if" for stretch in parse.moods) and not parse.reach
        brief = parse.aside or (supposes and bool(taken.claims or not taken.givens))
        conditional = {
            g for c, g in taken.givens if c.mood in ("if", "provided") and not parse.reach
        }
        own = [given for _, given in taken.givens]
        conditional |= {given for given in own if given.is_example}
        lasting = [
            g for g in own if not (parse.aside or g in conditional or (brief and not g.declares))
        ]
        if not brief:
            scope.add(*invoked)
            kinds = (self.layout.kinds[given.statement.region] for given in invoked)
            scope.explicit = scope.explicit or "assumption" in kinds
            for given in invoked:
                given.reach = parse.reach or given.reach
        unsure = [given for clause, given in taken.givens if clause.unsure and given in lasting]
        self._add(scope, [given for given in lasting if given not in unsure])
        scope.doubt(*unsure)
        ledger.memory.keep(lasting if context.kind == "text" else ())
        passing = [given for given in own if given not in lasting] + invoked * brief
        earlier, self.announced = self.passing, text
        terms = [s for s in taken.statements if s.role == "notion" and isinstance(s.says, Phrase)]
        if passing or terms or not has(GOES_ON, text):
            self.passing = passing + [
                ledger.enrol(replace(s, role="assumption")) for s in terms[:1]
            ]
        ledger.settle(self._for_claims(taken, scope, passing, earlier), taken.statements)

    def _for_claims(
        self, taken: Taken, scope: Scope, passing: list[Given], earlier: list[Given]
    ) -> Scope:
        """The running text may go on from the sentence or the theorem before it."""
        if not taken.claims:
            return scope
        ledger, text = self.ledger, taken.parse.line.text
        unsure = [s for c, s in taken.claims if c.mood != "claim" and len(c.chain) == 1]
        unsure = [s for s in unsure if getattr(s.says, "relation", "") in (*sy.ORDERS, "=", r"\in")]
        if not has("⟪", text) and not self.last:  # no word shows that it is not assumed
            scope.doubt(*(ledger.enrol(assumed(statement)) for statement in unsure))
        scope = scope.copy()
        scope.add(*passing, *(earlier if has(GOES_ON, text) else ()))
        self.theorems.complete(scope, [taken.parse], set())
        scope.doubt(*earlier, *ledger.hypotheses.get(self.last, ()))
        self.waiting += [statement for _, statement in taken.claims]
        return scope

    def _this_assumption(self, parse: Parse, scope: Scope) -> list[Given]:
        """As in "this assumption is made for the rest of the section"."""
        this = (
            r"^(this|these|the (above|last)) (assumption|condition).*\b(made|holds?|force|assumed)"
        )
        if not parse.reach or not has(this, parse.line.text):
            return []
        stated = [g for g in scope.givens if self.layout.kinds[g.statement.region] == "assumption"]
        last = [*stated[-1:], *(company[0] for _, company in self.theorems.offered[-1:] if company)]
        return max(last, key=lambda given: given.order).company if last else []
