"""Running text: what it assumes for good, and what it only supposes for a sentence."""

from __future__ import annotations

from dataclasses import replace

from sgaproof.papers.document import Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import HEADS, SOUGHT, Clause, Parse
from sgaproof.papers.prose.directives import direct
from sgaproof.papers.prose.ledger import Taken
from sgaproof.papers.prose.occurrences import Context
from sgaproof.papers.prose.parts import FURTHER
from sgaproof.papers.prose.reasons import ORDINAL, ORDINALS
from sgaproof.papers.prose.references import ONLY
from sgaproof.papers.prose.scope import SOLUTIONS, Given, Scope
from sgaproof.papers.prose.stock import CLASSES
from sgaproof.papers.prose.terms import assumed
from sgaproof.papers.prose.theorems import Theorems
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Statement

GOES_ON = (
    r"^(then|in (this|that|which) case|(this|it) (implies|gives|follows|means|yields)|hence|thus|so"
    r"|equivalently|in particular|as a (result|consequence)|consequently|therefore)\b"
)
DECIDES = (
    r"\b(we (\w+ ){0,2}(assume|suppose|set|take|choose|tune|fix|use|let|require|consider|run|study)"
    r"|let|(is|are) assumed)\b|^(now,? )?(assume|suppose|fix|set|take|choose|consider)\b"
)
COMPARED = r"\b(compare[ds]?|generali[sz]es|extends|differs from|resembles|as opposed to)\b[^⟦]*$"
MENTIONS = r"\b(known as|(is|are) called|regime|interest(ed|ing))\b"
RESULT = r"\b(we (\w+ )?(get|obtain|have)|gives|yields|achieves|converges|leads|guarantees|rate of)"
NAMED_UNDER = r"^under [^⟦]*\b(denote|define|write|abbreviate|introduce)\b[^⟦]*$"
THIS = r"^(this|these|the (above|last)) (assumption|condition).*\b(made|holds?|force|assumed)"


class Text:
    """That of one section."""

    def __init__(self, theorems: Theorems) -> None:
        self.theorems, self.ledger = theorems, theorems.ledger
        self.last: Region | None = None  # its last theorem
        self.announced = ""  # its last sentence
        self.passing: list[Given] = []  # what that supposed for itself alone
        self.waiting: list[Statement] = []  # its claims since the last theorem

    def after(self, theorem: Region) -> None:
        """The claims before a theorem may be its proof."""
        ledger = self.ledger
        for claim in self.waiting:
            own = (g for g in ledger.hypotheses[theorem] if g.statement not in claim.givens)
            claim.doubtful = ledger.shared({*ledger.givens_of(claim.doubtful), *own})
        self.last, self.waiting, self.passing = theorem, [], []

    def add(self, scope: Scope, givens: list[Given]) -> None:
        """Of two algorithms with no result between them, a theorem may mean either."""
        stated = self.theorems.stated.get(self.theorems.previous)
        olds = [scope.definition(g.defines) for g in givens if g.statement.role == "update"]
        rivals = [old for old in olds if old and old.order >= (stated.order if stated else 0)]
        scope.add(*givens)
        if not has(r"\b(replac|instead|now\b|modif|our\b)", self.announced):
            scope.doubt(*(old for old in rivals if old.statement.region.kind == "algorithm"))

    def sentence(self, parse: Parse, context: Context) -> None:
        ledger, scope, text = self.ledger, context.scope, parse.line.text
        invoked = direct(ledger, parse, scope, context.kind) + self._this_assumption(parse, scope)
        self._only_where_named(parse, scope)
        scope.pose(_posed(parse))
        taken = ledger.take(parse, context)
        supposes = any(s.mood == "if" or has("(assum|suppos)ing", s.cue) for s in parse.moods)
        supposes = supposes and not parse.reach and not has(r"\bwe (\w+ )?assume", text)
        passing = [g for c, g in taken.givens if self._passes(c, g, parse, supposes)]
        passing += [
            given
            for clause, given in taken.givens  # another method, which is only set beside this one
            if given.statement.role == "update"
            and scope.definition(given.defines)
            and has(COMPARED, text[: clause.at])
        ]
        if has(r"\b(popular|commonly)\b", text):  # it may be the only method that the paper has
            steps = (given for given in passing if given.statement.role == "update")
            scope.doubt(*(given for given in steps if not scope.definition(given.defines)))
        if supposes and _sets_up(taken, scope):
            passing = [given for given in passing if not given.defines or given.choice]
            scope.doubt(*passing, *invoked)
        if supposes or parse.aside == 0:
            passing += invoked
        else:
            self._invoke(invoked, scope, parse)
        lasting = [(clause, given) for clause, given in taken.givens if given not in passing]
        for clause, given in lasting:
            given.unsure = clause.unsure
        for _, given in lasting if not has(FURTHER, text) else ():
            scope.loosen(given)
        self.add(scope, [given for clause, given in lasting if not clause.unsure])
        scope.doubt(*(given for clause, given in lasting if clause.unsure))
        ledger.memory.keep(given for _, given in lasting if context.kind == "text")
        ledger.settle(self._for_claims(taken, scope, passing), taken.statements)
        # After "we call f smooth if ...", "this implies" is said of a smooth f.
        terms = [s for s in taken.statements if s.role == "notion" and isinstance(s.says, Phrase)]
        passing += [ledger.enrol(replace(s, role="assumption")) for s in terms[:1]]
        self.passing = self.passing if has(GOES_ON, text) and not passing else passing
        self.announced = text

    def _passes(self, clause: Clause, given: Given, parse: Parse, supposes: bool) -> bool:
        """Whether it holds for its own sentence alone."""
        text = parse.line.text
        if clause.at >= parse.aside or given.is_example:
            return True
        value = given.choice or given.limits or (given.defines and len(given.keys) == 1)
        if (
            value
            and has(MENTIONS, text)
            and not any(c.chain[0].displayed for c in parse.clauses if c.chain)
        ):
            return True
        number = len(given.keys) == 1 and "_" not in given.defines and "^" not in given.defines
        heads = parse.reach and has(rf"{HEADS}|\b(that is|i\.e\.),? $", text[: clause.at])
        if given.defines and (given.choice or number) and not (heads or _settles(clause, text)):
            return True
        if parse.reach or self._only_names(clause, given, text):
            return False
        if clause.mood in ("if", "provided") or (supposes and not given.declares):
            return True
        # "Choosing c = 1/L gives ..." comments on a result, and binds no later one.
        tunes = not given.declares and bool(clause.chain) and not given.restricts
        return tunes and not has(DECIDES, text) and (bool(self.last) or has(RESULT, text))

    def _only_names(self, clause: Clause, given: Given, text: str) -> bool:
        """As in "under (A2), denote the gap by ...", if the paper has no other meaning for it."""
        if given.statement.role != "definition" or not has(NAMED_UNDER, text[: clause.at]):
            return False
        clauses = (c for parse in self.ledger.layout.parses for c in parse.clauses if c.chain)
        rivals = (c for c in clauses if c is not clause and c.mood != "claim")
        return not any((s := sy.named(c.chain[0])) and s.key == given.defines for c in rivals)

    def _invoke(self, invoked: list[Given], scope: Scope, parse: Parse) -> None:
        scope.add(*invoked)
        for given in invoked:
            scope.explicit = scope.explicit or self.ledger.is_numbered(given)
            given.reach, given.tacit = parse.reach or given.reach, False

    def _for_claims(self, taken: Taken, scope: Scope, passing: list[Given]) -> Scope:
        """A claim may go on from the sentence or the theorem before it."""
        if not taken.claims:
            return scope
        ledger, text = self.ledger, taken.parse.line.text
        unsure: list[Given] = []
        for clause, statement in taken.claims if "⟪" not in text and not self.last else ():
            if clause.at >= taken.parse.aside:
                continue
            plain = [f.relation for f in clause.chain] in ([sign] for sign in (*sy.ORDERS, "="))
            if plain and clause.mood != "claim":  # no word shows that it is not assumed
                scope.doubt(given := ledger.enrol(assumed(statement)))
                unsure.append(given)
        scope = scope.copy()
        scope.add(*(self.passing if has(GOES_ON, text) else ()), *passing)
        self.theorems.complete(scope, [taken.parse], set())
        for given in unsure:  # a bound on the problem by a new constant holds where that is used
            ledger.describe(given, taken.parse, scope)
            left = sy.pieces(given.statement)[0]
            derived = any(scope.definition(key) for key in sy.keys(left) if key.endswith("_"))
            bounds = has(r"\\nabla|E\b|\w\(", left) and not (
                derived or given.constants & sy.keys(left)
            )
            ledger.memory.keep([given] if bounds and given.constants else ())
        scope.doubt(*self.passing, *ledger.hypotheses.get(self.last, ()))
        self.waiting += [statement for _, statement in taken.claims]
        return scope

    def _only_where_named(self, parse: Parse, scope: Scope) -> None:
        """As in "the first two hold throughout, and the third only where we say so"."""
        which = rf"\bthe ({ORDINAL}|latter)\b(?! two)[^,;]*?({ONLY})"
        if said := pattern(which).search(parse.line.text):
            here = [g for g in scope.givens if self.ledger.is_numbered(g)]
            regions = list(dict.fromkeys(given.statement.region for given in here))
            for region in regions[ORDINALS.get(said[1].lower(), -1) :][:1]:
                company = [given for given in here if given.statement.region is region]
                scope.remove(*company)
                self.theorems.offered.append((region, company))

    def _this_assumption(self, parse: Parse, scope: Scope) -> list[Given]:
        """As in "this assumption is made for the rest of the section"."""
        if not parse.reach or not has(THIS, parse.line.text):
            return []
        stated = [g for g in scope.givens if self.ledger.is_numbered(g)]
        stated += [given for _, company in self.theorems.offered[-1:] for given in company]
        return max(stated, key=lambda given: given.order).company if stated else []


def _posed(parse: Parse) -> set[str]:
    """The points that a sentence seeks, or says anew what they solve."""
    line = parse.line
    points = [line.chain(said[1])[0].left for said in pattern(SOUGHT).finditer(line.text)]
    if has(r"\b(now|instead|this section)\b", line.text):
        points += [c.subject for c in parse.clauses if getattr(c.says, "name", "") in SOLUTIONS]
    return {symbol.key for point in points if (symbol := sy.lone(point))}


def _sets_up(taken: Taken, scope: Scope) -> bool:
    """Whether it brings in a method, as in "under (A2), we consider the iteration ..."."""
    parse = taken.parse
    under = all(stretch.cue == "under" for stretch in parse.moods if stretch.mood == "if")
    steps = [g for c, g in taken.givens if g.statement.role == "update" and c.chain[0].displayed]
    # "When f is convex" tells which problems a new method is for, and is no branch of it.
    supposed = [g for _, g in taken.givens if not g.defines]
    classed = bool(supposed) and all(given.name in CLASSES for given in supposed)
    first = len({g.defines for g in steps if not scope.definition(g.defines)}) == len(steps)
    meant = bool(steps) and not taken.claims and parse.aside > len(parse.line.text)
    return meant and (under or (classed and first))


def _settles(clause: Clause, text: str) -> bool:
    """Whether a value for a parameter is the paper's own, unlike in "c = 0 is included"."""
    before = text[: clause.at]
    if has("experiment|simulation|numerical|default", text):
        return False
    told = has(DECIDES, before) or has(r"\b(is|are|be|equals?)( \w+ (as|to|by))?:? $", before)
    described = (
        clause.mood == "where" or clause.chain[0].displayed or clause.chain[0].relation != "="
    )
    listed = has(r"(size|rate|length|momentum|parameter|weight)s?:? $", before) and has(
        r"^§\W*($|and\b)", text[clause.at :]
    )
    return (
        told
        or listed
        or (described and not has(r"^(with|for) (\w+ ){0,3}§,? (the|this|it|we)\b", text))
    )
