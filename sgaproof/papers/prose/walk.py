"""Going through the regions of a paper, each with its own rule for what is in force."""

from __future__ import annotations

from dataclasses import replace

from sgaproof.papers.document import Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.arguments import Arguments
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.ledger import Ledger
from sgaproof.papers.prose.roles import Context
from sgaproof.papers.prose.scope import Given, Scope
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase, Statement

GOES_ON = r"^(then|in (this|that|which) case|(this|it) (implies|gives|follows|means|yields)|hence|thus|so|equivalently|in particular|as a (result|consequence)|consequently|therefore)\b"
OPTIONAL = r"\b(sometimes|occasionally|some of|one of|either|(when|where|if) (stated|needed|specified|indicated)|not all|optional\w*|will specify)\b"
APART = (
    r"\b(each|every) (section|chapter|theorem|result) (makes|states|has|lists|specifies) its own"
)
TITLED = {"convex": r"non-?convex", "smooth": r"non-?smooth", "strongly convex": r"non-?strongly"}


class Walk:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.layout = ledger, ledger.layout
        self.arguments = Arguments(ledger, self.region)
        self.left: list[Given] = []  # what the last section with results had assumed
        self.passing: list[Given] = []  # the hypotheses of the last sentence alone
        self.announced = ""  # the last sentence of running text
        self.waiting: list[Statement] = []  # claims in running text since the last theorem
        self.apart = any(has(APART, parse.line.text) for parse in self.layout.parses)
        self.invoked = {target for targets in self.layout.named.values() for target in targets}

    def region(self, region: Region, context: Context) -> None:
        kind = self.layout.kinds[region]
        if region.kind == "theorem":
            own = self.arguments.theorem(region, context.scope)
            for claim in self.waiting:  # they may be its proof
                claim.doubtful = self.ledger.shared(
                    {
                        *map(self.ledger.given.__getitem__, claim.doubtful),
                        *(g for g in own if g.statement not in claim.givens),
                    }
                )
            self.waiting, self.passing = [], []
        elif region.kind == "proof":
            self.arguments.proof(region, context.scope)
        elif kind == "remark" and context.kind != "remark":
            self.children(region, Context(kind, context.scope.copy(), set(), set()))
        elif kind in ("assumption", "algorithm", "definition"):
            self.environment(region, context)
        elif region.kind in ("section", "frame"):
            self.section(region, context)
        else:
            self.children(region, context)

    def children(self, region: Region | None, context: Context) -> None:
        for child in self.layout.children[region]:
            if isinstance(child, Parse):
                self.sentence(child, context)
            else:
                self.region(child, context)

    def section(self, region: Region, outer: Context) -> None:
        """What a section with results assumes ends with it. A set-up is for what follows."""
        scope = outer.scope.copy()
        for name, words in TITLED.items():
            if has(words, region.title) and not has(r"\band\b", region.title):
                scope.deny(name, "")
        if proved := self.arguments.proved_in(region):
            scope = proved.copy()  # an appendix is read in the setting of its theorem
        elif not self.apart and not self.layout.sets_stage(region):
            scope.add(*(g for g in self.left if not scope.bars(g)))
        self.passing, self.waiting, self.announced, self.arguments.last = [], [], "", None
        self.children(region, Context(outer.kind, scope, set(), set()))
        own = [given for given in scope.givens if given not in outer.scope.givens]
        if proved or outer.kind == "remark":
            return
        lasting = [
            g for g in own if g.reach == "paper" or g.name in ("conditional expectation", "index")
        ]
        if self.layout.is_setup(region):
            lasting = [g for g in own if g.reach != "section"]
            if not any(parse.reach == "section" for parse in self.layout.within(region)):
                outer.scope.drop(*scope.dropped)
                outer.scope.explicit = scope.explicit
        elif assumed := [g for g in own if g.restricts and g.reach != "section"]:
            self.left = [
                g
                for g in own
                if any(g in h.company for h in assumed)
                and not g.choice
                and g.statement.role != "update"
            ]
        elif self.layout.sets_stage(region):
            self.left = []
        outer.scope.add(*lasting)

    def environment(self, region: Region, outer: Context) -> None:
        """An assumption, an algorithm or a definition."""
        kind, ledger = self.layout.kinds[region], self.ledger
        context = Context(kind, outer.scope.copy(), set(outer.seen), set())
        company: list[Given] = []
        said: list[Statement] = []
        for parse in self.layout.within(region):
            invoked = ledger.direct(parse, context.scope, kind)
            taken = ledger.take(parse, context)
            givens = [given for _, given in taken.givens]
            if (
                kind == "assumption"
                and not taken.said
                and not invoked
                and not parse.denied
                and has(r"\b(is|are|be|has|have|satisf\w+)\b", parse.line.text)
                and not has(r"following|:$|\b(call|denote|refer)", parse.line.text)
                and not any(p.clauses for p in self.layout.within(region))
            ):
                unread = Statement(
                    parse.line.place,
                    region,
                    "assumption",
                    None,
                    parse.line.spelled(),
                    mentions=tuple(sy.latex_of(c) for c in parse.line.chains),
                )
                taken.said.append((Clause(0, None, "assume"), unread))
                ledger.of_region[region].append(unread)
                givens.append(ledger.enrol(unread))
            company += givens
            for given in givens:
                given.company = company
            context.scope.add(*invoked, *givens)
            said += [statement for _, statement in taken.said]
        ledger.memory.recall(
            context.scope,
            {k for s in said if s.role == "claim" for k in sy.keys(*sy.pieces(s))},
            set(),
        )
        ledger.settle(context.scope, said)
        ledger.memory.keep(company)
        outer.seen |= context.seen if kind != "definition" else set()
        self.passing = []
        if kind != "assumption" or self._stands(region, company):
            self._add(outer.scope, company)
        else:
            self.arguments.offered.append((region, company))

    def _stands(self, region: Region, company: list[Given]) -> bool:
        """Whether an assumption holds with no theorem naming it."""
        if has(OPTIONAL, self.announced):
            return False
        if has(
            r"\b(add|throughout|whole|entire|always|standing|rest of|from now on|in this (sub)?section)\b",
            f"{self.announced} {region.title}",
        ):
            return True
        parts = {*self.layout.regions(region), *(g.statement.says for g in company if g.restricts)}
        restated = {
            (g.name, sy.pieces(g.statement)[0]) for g in company if g.name and g.restricts
        } & self.arguments.restated
        return not (restated or parts & self.invoked or region.parent in self.invoked)

    def _add(self, scope: Scope, givens: list[Given]) -> None:
        """Of two methods with no result between them, a theorem may mean either."""
        rivals = [old for g in givens if g.statement.role == "update" and (old := scope.definition(g.defines))
                  and old not in g.company and old.order > self.arguments.since and old.text != g.text
                  and not has(r"\b(replac|instead|now|modif|our|we)", g.statement.words + self.announced)]  # fmt: skip
        scope.add(*givens)
        scope.doubt(*(old for old in rivals if old.statement.region.kind == "algorithm"))

    def sentence(self, parse: Parse, context: Context) -> None:
        """A sentence of running text, or of a remark."""
        ledger, scope, text = self.ledger, context.scope, parse.line.text
        invoked = ledger.direct(parse, scope, context.kind)
        if (
            has(
                r"^(this|these|the (above|last)) (assumptions?|conditions?) .*\b(made|holds?|force|assumed)\b",
                text,
            )
            and self.arguments.offered
        ):
            invoked += self.arguments.offered[-1][1]
        if parse.reach == "section" and has(r"^(this|these) (assumption|condition)", text):
            for given in [g for g in scope.givens if g.statement.region.kind == "assumption"][-1:]:
                for member in given.company:
                    member.reach = "section"
        taken = ledger.take(parse, context)
        supposed = (
            any(s.mood == "if" for s in parse.moods)
            and not parse.reach
            and (taken.claims or not taken.givens)
        )
        lasting = [
            g
            for c, g in taken.givens
            if not parse.aside
            and c.mood not in ("if", "provided")
            and not (supposed and not g.declares)
        ]
        passing = [g for _, g in taken.givens if g not in lasting]
        if supposed or parse.aside:
            passing += invoked
        elif invoked:
            scope.add(*invoked)
            scope.explicit = scope.explicit or any(
                g.statement.region.kind == "assumption" for g in invoked
            )
            for given in invoked:
                given.reach = parse.reach or given.reach
        self._add(scope, lasting)
        if context.kind == "text":
            ledger.memory.keep(lasting)
        notions = [s for _, s in taken.said if s.role == "notion" and isinstance(s.says, Phrase)]
        earlier, self.announced = self.passing, text
        if passing or notions or not has(GOES_ON, text):
            self.passing = [
                *passing,
                *(ledger.enrol(replace(s, role="assumption")) for s in notions[:1]),
            ]
        if claims := [statement for _, statement in taken.claims]:
            scope = scope.copy()
            scope.add(*passing, *(earlier if has(GOES_ON, text) else ()))
            self.arguments.complete(scope, [parse], set())
            scope.doubt(
                *earlier,
                *ledger.hypotheses.get(self.arguments.last, ()) if self.arguments.last else (),
            )
            self.waiting += claims
        ledger.settle(scope, (statement for _, statement in taken.said))
