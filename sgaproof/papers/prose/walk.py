"""Going through the regions of a paper, each with its own rule for what is in force."""

from __future__ import annotations

from sgaproof.papers.document import Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import PAPER, Clause, Parse
from sgaproof.papers.prose.directives import alters, direct, entitle, unsettle
from sgaproof.papers.prose.ledger import Ledger, Taken
from sgaproof.papers.prose.occurrences import Context
from sgaproof.papers.prose.proofs import NEAR, Proof
from sgaproof.papers.prose.scope import Given, Scope
from sgaproof.papers.prose.stock import CLASSES
from sgaproof.papers.prose.terms import assumed
from sgaproof.papers.prose.text import Text
from sgaproof.papers.prose.theorems import Theorems, defined_in
from sgaproof.papers.prose.wording import has, pattern

OPTIONAL = (
    r"\b(sometimes|occasionally|some of|one of|either|not all|optional\w*|will specify"
    r"|(when|where|if) (stated|needed|specified|indicated))\b"
)
STANDING = (
    r"\b(add|throughout|everywhere|whole|entire|always|standing|rest of|now on"
    r"|in this (sub)?section)\b"
)
EVERYWHERE = (
    r"^(?=.*assum)(?!.*(section|chapter|lecture|⟦|⟪)).*\b(throughout|everywhere|whole paper)"
)
APART = r"\b(each|every) (section|chapter|theorem|result) (makes|states|has|lists) its own"
AS_BEFORE = (
    r"(?<!drop the )(?<!up the )\b(assumptions|setting|set-?up|conditions) (and notation )?(are )?"
    r"(of|from|as in|those of) the (previous|last|preceding) (sub)?section"
)
CONTINUED = r"continu|\bcont\b|\b(II+|[2-9])\W*$|end of"
JOINTLY = r"\bof (\w+ )?(⟪[^⟫]*⟫|[\d.]+)((,? and |, | ?& ?| ?-+ ?)(\w+ )?(⟪[^⟫]*⟫|[\d.]+))*"
ANALYSIS = r"proof|analysis|lemma|appendix|rates?\b|results?\b"
LASTING = ("conditional expectation", "index")


class Walk:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.layout, self.theorems = ledger, ledger.layout, Theorems(ledger)
        self.apart = any(has(APART, parse.line.text) for parse in self.layout.parses)
        self.proofs: dict[Region | None, Proof] = {}  # the latest of each theorem
        self.left: list[Given] = []  # what the last section with results has assumed
        self.ended: list[Given] = []  # and all that was in force in it alone
        self.text = Text(self.theorems)

    def children(self, region: Region | None, context: Context) -> None:
        for child in self.layout.children[region]:
            if isinstance(child, Parse):
                self.text.sentence(child, context)
            else:
                self._region(child, context)

    def _region(self, region: Region, context: Context) -> None:
        kind = self.layout.kinds[region]
        if region.kind == "theorem":
            self._ahead(region, context)
            self.theorems.read(region, context.scope, self.text.last)
            self.text.after(region)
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

    def _proof(self, region: Region, around: Scope) -> None:
        ledger, theorem = self.ledger, region.proves
        stated, parses = self.theorems.stated.get(theorem), list(self.layout.within(region))
        if not (stated and theorem in self.proofs and has(CONTINUED, region.title)):
            scope = (stated.scope if stated else around).copy()
            if not stated:
                self.theorems.complete(scope, parses, defined_in(parses))
                scope.doubt(ledger.unread(parses[0]))  # the hypotheses of its theorem
            elif theorem and region.parent is theorem.parent:
                scope.doubt(*(given for given in around.givens if given.order >= stated.order))
            if theorem and stated:
                self._jointly(region, theorem, scope)
            if stated:  # definitions may have come between the theorem and this one
                used = set().union(*(parse.keys for parse in parses)) - stated.seen
                scope.add(*ledger.memory.meanwhile(scope, used - defined_in(parses), stated.order))
                ledger.strays.doubt(scope, parses, defined_in(parses) - stated.seen)
            self.proofs[theorem] = Proof(ledger, scope, stated, region)
        proof = self.proofs[theorem]
        self._steps(region, proof, parses, {parse: at for at, parse in enumerate(parses)})
        own = [g for g in proof.scope.givens if g.statement.region is region and g.declares]
        for given in own:  # a later proof may well use a plain point or a number for another
            given.choice = given.defines in {*"uvwxyz"} or given.keys == {given.defines}
        ledger.memory.keep(given for given in own if given.defines)

    def _jointly(self, proof: Region, first: Region, scope: Scope) -> None:
        """A proof of several theorems is sure only of what they all assume."""
        listed = pattern(JOINTLY).search(proof.title)
        for mention in self.layout.references.within(listed[0]) if listed else ():
            if isinstance(other := mention.target, Region) and other.kind == "theorem":
                stated = self.theorems.stated.get(other)
                theirs = [*stated.scope.givens] if stated else []
                shared = {given.text for given in theirs}
                own = [*scope.givens] if stated else self.ledger.hypotheses[first]
                own = [g for g in own if g.text not in shared and not g.declares]
                scope.remove(*own)
                scope.doubt(*own, *theirs)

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
        used = set().union(*(parse.keys for parse in self.layout.within(region)))
        entitle(self.ledger, region, scope, used)
        if not appended and not self.apart:
            self.left = [given for given in self.left if not given.keys & restricted]
            kept = [g for g in self.left if g.keys <= used and not scope.bars(g)]
            ended = [g for g in kept if _heads(g, g.statement.region) and not _heads(g, region)]
            ended = [] if has(ANALYSIS, region.title) else ended
            scope.add(*(given for given in kept if given not in ended))
            scope.doubt(*ended)
        scope.add(*self.ledger.reserved.get(region, ()))
        if any(has(AS_BEFORE, parse.line.text) for parse in self.layout.within(region)):
            scope.add(*(given for given in self.ended if not scope.bars(given)))
        self.text, self.ledger.constants = Text(self.theorems), set()
        parses = list(self.layout.within(region))
        stated = (p for p in parses if self.layout.kinds[p.sentence.region] != "proof")
        if not any(sy.is_recursion(c.chain[0]) for p in stated for c in p.clauses if c.chain):
            children = self.layout.children[region]
            results = [n for n, c in enumerate(children) if getattr(c, "kind", "") == "theorem"]
            # Words after the last result only lead on to the next section.
            own = (c for c in children[: max(results, default=None)] if isinstance(c, Parse))
            for parse in [p for p in own if p.aside and alters(p)][:1]:
                unsettle(self.ledger, parse, scope)
        self.children(region, Context(outer.kind, scope))
        if not appended and outer.kind != "remark":
            self._leave(region, scope, outer.scope)

    def _leave(self, region: Region, scope: Scope, outer: Scope) -> None:
        own = [given for given in scope.givens if given not in outer.givens]
        depth = self.layout.level(region)
        outer.add(*(g for g in own if 0 < g.reach < depth or g.name in LASTING))
        if not self.layout.is_setup(region):
            self.ended = [given for given in own if not given.choice]
            self.left = [g for g in own if g.restricts and not (g.constants or g.reach)]
            return
        if not any(parse.reach >= depth for parse in self.layout.within(region)):
            outer.drop(*scope.dropped)
            outer.explicit = scope.explicit
        outer.add(*(given for given in own if not given.reach and given not in self.left))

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

    def _ahead(self, theorem: Region, context: Context) -> None:
        """Reads what a theorem names before it is stated: a float may stand anywhere."""
        for parse in self.layout.within(theorem):
            for _, _, target, *_ in self.layout.references.within(parse.line.text):
                kinds = ("assumption", "algorithm")
                if isinstance(target, Region) and self.layout.kinds.get(target) in kinds:
                    self._read(target, context)

    def _read(self, region: Region, outer: Context) -> list[Given]:
        """What an assumption, an algorithm or a definition gives."""
        kind, ledger = self.layout.kinds[region], self.ledger
        context = Context(kind, outer.scope.copy(), set(outer.seen))
        parses, company = list(self.layout.within(region)), list[Given]()
        if any(parse in ledger.taken for parse in parses):
            read = (ledger.taken.get(parse) or ledger.take(parse, context) for parse in parses)
            return [given for taken in read for _, given in taken.givens]
        for parse in parses:
            invoked = direct(ledger, parse, context.scope, kind)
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
        meant = [claim for claim in claims if claim.says]  # a consequence may be meant as assumed
        context.scope.doubt(*(ledger.enrol(assumed(claim)) for claim in meant))
        ledger.settle(context.scope, said)
        outer.seen |= context.seen if kind != "definition" else set()
        return company

    def _environment(self, region: Region, outer: Context) -> None:
        kind, company = self.layout.kinds[region], self._read(region, outer)
        self.ledger.memory.keep(company)
        self.text.passing = []
        if kind == "assumption" and not self._stands(region, company):
            self.theorems.offered.append((region, company))
            if has(OPTIONAL, self.text.announced):
                self.theorems.always.discard(region)
            return
        announced = f"{self.text.announced} {region.title}"
        for given in company if kind == "assumption" else ():
            is_standing = has("standing|throughout", region.title) or has(EVERYWHERE, announced)
            given.reach = PAPER if is_standing else given.reach
            given.tacit = not has(STANDING, announced)
        self.text.add(outer.scope, company)

    def _in_words(self, taken: Taken, parses: list[Parse]) -> None:
        """An assumption with no formula or stock phrase in it still assumes something."""
        if not taken.givens and not any(parse.clauses or parse.denied for parse in parses):
            latex = (sy.latex_of(chain) for parse in parses for chain in parse.line.chains)
            given, clause = self.ledger.unread(taken.parse, *latex), Clause(0, None, "assume")
            taken.said.append((clause, given.statement))
            taken.givens.append((clause, given))
            self.ledger.of_region[given.statement.region].append(given.statement)

    def _stands(self, region: Region, company: list[Given]) -> bool:
        """Whether an assumption holds with no theorem naming it."""
        words = f"{self.text.announced} {region.title}"
        if has(OPTIONAL, words) or has(STANDING, words):
            return not has(OPTIONAL, words)
        own = [given for given in company if given.restricts]
        parts = {region.parent, *self.layout.regions(region), *(g.statement.says for g in own)}
        phrases = {(given.name, sy.pieces(given.statement)[0]) for given in own if given.name}
        return not (parts & self.theorems.named or (phrases and phrases <= self.theorems.worded))


def _heads(given: Given, region: Region | None) -> bool:
    """Whether the title of a section, as "Convex problems", makes a property its own."""
    while region and region.kind not in ("section", "frame"):
        region = region.parent
    return bool(region and given.sort in CLASSES and has(rf"\b{given.sort}\b", region.title))
