"""Inside a proof: its cases, its induction hypotheses, and the choices that it makes on its way."""

from __future__ import annotations

import re
from dataclasses import replace

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.ledger import Ledger, Taken
from sgaproof.papers.prose.moods import HYPOTHETICAL
from sgaproof.papers.prose.occurrences import Context
from sgaproof.papers.prose.quantifiers import Quantifier
from sgaproof.papers.prose.reasons import ORDINAL, ORDINALS
from sgaproof.papers.prose.references import COUNTS
from sgaproof.papers.prose.scope import Given, Scope
from sgaproof.papers.prose.terms import assumed
from sgaproof.papers.prose.theorems import Stated
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Statement

CASE = (
    r"^\W*(case\b|((now|next|finally|on the other hand),? )?(if|otherwise|else|conversely|when)\b"
    r"|(now,? |next,? )(we )?(suppose|assume)|(suppose|assume) (now|instead|next)"
    r"|in the (\w+ )?case|for the converse|the (other|remaining|opposite) cases?)"
)
CASES_END = (
    r"\b(in (both|all|either|any|each) (of the )?(\w+ )?cases?|either way"
    r"|(combining|together|putting).{0,30}\bcases)\b"
)
SUMMARY = r"^(overall|in (summary|conclusion|general)|to summari[sz]e)\b"
ANEW = r"^(\w+,? )?(for|let|fix|consider|take) (any |all |every |an? )?(\w+ )?§"
FREE = r"\bfor (?:an? )?(?:general|arbitrary|any|every|all) (§)"
ARGUMENT_END = (
    r"\ba contradiction|contradict(s|ing)|(complet|clos|finish|end|conclud)\w+ the induction"
    r"|\b(this|which) (is (impossible|absurd)|cannot (be\W*$|happen))"
)
INDUCTION = (
    r"\b(suppose|assum\w+|if)\b.{0,50}\b(claim|statement|result|bound|inequality|assertion|it|this"
    r"|hypothesis)\b.{0,12}\b(holds?|true|valid)"
)
RECALLING = r"^(recall|remember)\b[^⟦]*\b(update|iteration|algorithm|method|descent)"
OTHERWISE = r"^\W*(otherwise|else)\b"
CHOSEN = r"\b(choice|chosen|choos\w+|plug\w*|substitut\w+)\b.{0,30}(step|rate|§)"
SUPPOSING = r"loss|w\.?l|we (may|can)|assum|suppos|if|when|case"
OPPOSITE = {"<": r"\ge", r"\ge": "<", ">": r"\le", r"\le": ">", "=": r"\ne", r"\ne": "="}
ALL_STEPS = r"0(,.*[s.])?|\\mathbb\s*\{?N\}?.*"  # a range that leaves out none
PART = (
    rf"\W*(?:\w+,? ){{0,4}}?(?:the ({ORDINAL}) (?:claim|part|statement|assertion|item)"
    r"|the (first|second),|(?:part|item|claim|statement) \(?([a-d1-4]|i+)\b)"
    r"|(?:(?:for|proof of|to prove) )?\(([a-d]|i+)\)(?! (?:follows|holds|is|uses))"
)
# A case that only words describe, as in "on a refresh step".
OCCASION = (
    r"^(in the [\w-]+ (regime|branch|phase)|on (an? [\w-]+ (step|round|iteration)|[\w-]+ (step"
    r"|round|iteration)s)|for the (remaining|other) (indices|steps|rounds|iterations))\b"
)
IN_WORDS = r"^(assume|suppose|if|without loss|w\.?l|we (may|can))"
LATE = (
    r"^(here|(in )?the (last|final) \w+)\b[^.;]*\b(we (\w+ )?(assumed|chose|picked)|whenever"
    r"|provided|(holds|valid) if)\b"
)
CHOOSING = (
    r"\W*(?:by )?(?:choos|pick|assum)(?:e|ing)? \$([^$]+)\$\W*|\$?(\\(?:gamma|eta"
    r"|alpha) ?=[^$]+)\$?"
)
NEAR = 30  # sentences ahead in which the next case is looked for


class Proof:
    def __init__(self, ledger: Ledger, scope: Scope, stated: Stated | None, region: Region) -> None:
        self.ledger, self.scope, self.stated = ledger, scope, stated
        self.indices = ledger.layout.indices
        self.context = Context("proof", scope, set(stated.seen if stated else ()))
        self.ranges: list[Quantifier] = []  # as in "fix k >= 1"
        self.case: list[Given] = []
        self.closed: list[Given] = []  # the case before
        self.parts = stated.parts if stated else []
        self.branches = list(dict.fromkeys(given for part in self.parts for given in part.givens))
        self.begun = False
        scope.doubt(*self.branches)
        for quantifier in stated.ranges if stated else ():
            self._fix(quantifier, region)

    def _fix(self, quantifier: Quantifier, region: Region) -> None:
        """A proof is of one point that its theorem is for. Its steps may be for more indices."""
        for condition in (f for f in quantifier.conditions if f.relation and not sy.is_type(f)):
            said, words = replace(condition, displayed=False), f"${sy.latex_of([condition])}$"
            given = self.ledger.enrol(Statement(said.place, region, "assumption", said, words))
            given.statement.local = True
            if not quantifier.keys <= self.indices:
                self.scope.add(given)
            elif not re.fullmatch(ALL_STEPS, said.right):
                self.scope.doubt(given)

    def step(self, parse: Parse, later: list[Parse]) -> None:
        """Reads one sentence. `later` are those after it."""
        scope, text = self.scope, parse.line.text
        other = has(ANEW, text) and any(
            set() < sy.keys(*sy.pieces(given.statement)) <= clause.keys
            for given in self.case
            for clause in parse.clauses[:1]
        )
        homes = {given.statement.region for given in self.case} - {parse.sentence.region}
        other = other or any(home.kind == "item" for home in homes)
        if other or has(f"{CASE}|{OCCASION}", text) or has(CASES_END, text):
            self._close(doubt=False)
        headed = any(has(rf"^\W*case\b|{OTHERWISE}", g.statement.words) for g in self.case)
        if has(r"remains to (prove|show|verify|check|establish)", text) or (
            headed and has(SUMMARY, text)
        ):
            self._close(doubt=True)  # what was supposed, maybe
        for free in pattern(FREE).finditer(text):  # a value that the proof chose is given up
            chosen = scope.definition("".join(sy.keys(parse.line.chain(free[1])[0].left)))
            if chosen and chosen.statement.region.kind == "proof" and not chosen.declares:
                scope.remove(chosen)
        self._turn(parse, later)
        supposed = self._supposed(parse)
        self.context.ahead = set().union(*(each.keys for each in later[:NEAR]))
        taken = self.ledger.take(parse, self.context)
        cues = [s for s in parse.moods if s.mood in ("assume", "if") and has(IN_WORDS, s.cue)]
        spelled = supposed or taken.givens or any(c.ranging for c in parse.clauses) or "⟪" in text
        if cues and not spelled and (taken.claims or cues[0].mood != "if"):  # as in "suppose not"
            supposed = [self.ledger.unread(parse)]
            supposed[0].statement.local = has(r"^(assum|suppos|if)", cues[0].cue)
        elif has(OCCASION, text) and not spelled:
            supposed = [self.ledger.unread(parse)]
            supposed[0].statement.local = True
        self._ranges(taken)
        scope.add(*supposed)
        afterwards = self._afterwards(parse, later)
        scope.doubt(*afterwards)
        case = supposed + self._settle(taken)
        scope.remove(*afterwards)
        self.case += case
        self._recall(taken)
        cased = any(has(f"{CASE}|{CASES_END}", each.line.text) for each in later[:NEAR])
        goes_on = any(has("^then", each.line.text) for each in later[:1])
        brief = bool(case) and any(stretch.mood == "if" for stretch in parse.moods)
        brief = brief or has(OCCASION, text)
        if taken.claims and not goes_on:  # "taking k = 0 gives ..." is for that line alone
            scope.remove(
                *(g for c, g in taken.givens if c.mood == "choose" and g.defines in self.indices)
            )
        if brief and not (cased or goes_on or has(rf"^\W*case\b|{OTHERWISE}", text)):
            self._close(doubt=True)
        elif has(ARGUMENT_END, text) and not case:
            self._close(doubt=False)

    def _recall(self, taken: Taken) -> None:
        """A method that is stated nowhere else may be meant as the proof recalls it."""
        for clause, claim in taken.claims if has(RECALLING, taken.parse.line.text) else ():
            symbol = sy.named(clause.chain[0]) if len(clause.chain) == 1 else None
            if symbol and symbol.indices and not self.scope.definition(symbol.key):
                self.scope.doubt(self.ledger.enrol(replace(assumed(claim), role="update")))

    def _afterwards(self, parse: Parse, later: list[Parse]) -> list[Given]:
        """The hypotheses that are made only after the step that needs them, or in its margin."""
        lines = [each.line for each in later[:1] if has(LATE, each.line.text)]
        found = [f for line in lines for chain in line.chains for f in chain if not f.displayed]
        for link in (f for chain in parse.line.chains for f in chain):
            if said := pattern(CHOOSING).fullmatch(link.reason):
                found += sy.relations(said[1] or said[2], link.place)
        region = parse.sentence.region
        said_of = (
            Statement(f.place, region, "assumption", f, f"${sy.latex_of([f])}$")
            for f in found
            if f.relation
        )
        return [self.ledger.enrol(statement) for statement in said_of]

    def _turn(self, parse: Parse, later: list[Parse]) -> None:
        """Takes up the hypotheses of the part of the theorem that a sentence turns to."""
        number = _part(parse)
        if number is None and not self.begun and any(_part(each) == 1 for each in later):
            number = 0
        self.begun = True
        if number is not None and self.branches and -1 <= number < len(self.parts):
            self.scope.remove(*self.branches)
            self.scope.add(*self.parts[number].givens)
        taken = {given for given in self.branches if _taken_up(given, parse, self.branches)}
        own = {g for part in self.parts if taken.intersection(part.givens) for g in part.givens}
        others = [g for g in self.branches if taken and g not in own and g in self.scope.givens]
        self.scope.remove(*others)
        self.scope.add(*(given for given in self.branches if given in taken))
        self.scope.doubt(*others)

    def _settle(self, taken: Taken) -> list[Given]:
        """A hypothesis holds from where it stands. Returns those that open a case."""
        scope, claims = self.scope, taken.claims
        for clause, given in taken.givens:
            said = given.statement
            latex = (*sy.pieces(said), *(sy.latex_of([f]) for f in said.conditions))
            indexed = sy.keys(*latex) & self.indices - set(said.for_all)
            sets = clause.mood == "choose" and bool(given.defines)
            said.local = bool(indexed) and said.role == "assumption" and not (sets or given.name)
            said.local = said.local and (said.says is not None or has(SUPPOSING, clause.cue))
        supposed = [
            (c, g) for c, g in taken.givens if has(SUPPOSING, c.cue) or c.mood == "provided"
        ]
        supposed = [(c, g) for c, g in supposed if g.statement.role == "assumption"]
        free = [g for c, g in supposed if c.cue == "for" and not any(map(scope.mentions, g.keys))]
        supposed = [
            (c, g) for c, g in supposed if not (g in free and g.declares)
        ]  # "for any c > 0"
        pending = [(c, g) for c, g in taken.givens if not g.declares or (c, g) in supposed]
        scope.add(*(g for c, g in taken.givens if (c, g) not in pending))
        needed = [s for c, s in claims if c.mood == "provided"]  # it may be a further hypothesis
        scope.doubt(*(self.ledger.enrol(assumed(statement)) for statement in needed))
        start = min((clause.at for clause, _ in claims), default=len(taken.parse.line.text))
        scope.doubt(*(g for c, g in pending if c.mood == "provided" or c.at > start))
        pending = [(clause, given) for clause, given in pending if clause.mood != "provided"]
        for clause, statement in taken.said:
            final = bool(claims) and statement is claims[-1][1]  # "..., by choosing c = 1"
            scope.add(
                *(g for c, g in pending if c.at <= clause.at or (final and c.mood == "choose"))
            )
            self.ledger.settle(scope, [statement])
        fixed = [g for _, g in taken.givens if g.defines in self.indices]  # "let k = 0"
        if has(r"^let § be such that", taken.parse.line.text):
            fixed += [given for _, given in taken.givens if given.statement.local]
        return [g for g in (*(g for _, g in supposed), *fixed) if g in scope.givens]

    def _close(self, doubt: bool) -> None:
        self.scope.remove(*self.case)
        self.scope.doubt(*(given for given in self.case if doubt and given.statement.says))
        self.closed, self.case = self.case or self.closed, []

    def _supposed(self, parse: Parse) -> list[Given]:
        """An induction hypothesis that is not written out, or the case that is left."""
        ledger, text = self.ledger, parse.line.text
        mentions = ledger.layout.references.directives(parse, "proof")
        found = [statement for mention in mentions for statement in ledger.stated(mention.target)]
        claims = [statement for statement in found if statement.role == "claim"]
        claims = claims or (self.stated.claims if self.stated and has(INDUCTION, text) else [])
        supposed = [c for c in parse.clauses if c.chain and c.mood in HYPOTHETICAL]
        written = any(
            not sy.is_bound(c.chain) or not claims or c.chain[0].displayed for c in supposed
        )
        if written or not (claims or has(OTHERWISE, text)):
            return ledger.givens_of(found)
        unread = ledger.unread(parse)
        at = {chain[0].left for chain in parse.line.chains[:1]} & self.indices
        same = [s for s in claims if isinstance(s.says, Formula) and at & sy.keys(*sy.pieces(s))]
        made = [assumed(statement, unread.statement) for statement in same]
        last = self.closed[0].statement if len(self.closed) == 1 and not claims else None
        if last and isinstance(last.says, Formula) and last.says.relation in OPPOSITE:
            opposite = replace(last.says, relation=OPPOSITE[last.says.relation])
            made = [assumed(replace(last, says=opposite), unread.statement)] * (not last.for_all)
        for said in made:
            said.for_all = tuple(name for name in said.for_all if name not in at)
            said.conditions = tuple(f for f in said.conditions if not at & sy.keys(f.left, f.right))
        givens = [ledger.enrol(said) for said in made] or [unread]
        for given in givens:
            given.statement.local = True
        return givens

    def _ranges(self, taken: Taken) -> None:
        """What "fix $k \\ge 1$" and "fix $x \\in C$" say holds for the steps after them."""
        parse = taken.parse
        for quantifier in (q for q in parse.ranges if q.conditions and not taken.claims):
            if has(r"\b(fix|let|consider|take|some)\b", parse.line.text[: quantifier.end]):
                if quantifier.keys <= self.indices:
                    self.ranges.append(quantifier)
                else:
                    self._fix(quantifier, parse.sentence.region)
        for clause, statement in taken.claims:
            self._restrict(clause, statement)
        # Once a proof has turned to the range of its theorem, it stays there.
        stated = {_spelled(q) for q in self.stated.ranges} if self.stated else set()
        own = (q for clause, _ in taken.claims for q in clause.ranges if q.keys <= self.indices)
        self.ranges += [q for q in own if _spelled(q) in stated and q.conditions][:1]

    def _restrict(self, clause: Clause, statement: Statement) -> None:
        """With $x_{k-1}$ or $1/k$ in it, a step is also for the range of its theorem."""
        latex = sy.latex_of(clause.chain) if clause.chain else ""
        outside = set(re.sub(r"\\[a-zA-Z]+|[_^](\{[^{}-]*\}|\w)", " ", latex)) & self.indices
        stated = self.stated.ranges if self.stated else []
        stated = [q for q in stated if not re.fullmatch(ALL_STEPS, q.conditions[-1].right)]
        for quantifier in (*reversed(self.ranges), *(q for q in stated if q.keys <= outside)):
            if quantifier.keys & sy.keys(latex) and not quantifier.keys & set(statement.for_all):
                statement.for_all += quantifier.names
                statement.conditions += quantifier.conditions


def _part(parse: Parse) -> int | None:
    """Which part of its theorem a sentence opens, counted from 0."""
    said = pattern(PART).match(parse.line.text)
    if not said:
        return None
    word = next(group for group in said.groups() if group).lower()
    counts = [ORDINALS.get(word), *(row.index(word) for row in COUNTS if word in row)]
    return next((count for count in counts if count is not None), None)


def _spelled(quantifier: Quantifier) -> str:
    return "".join(sy.latex_of([f]).replace(" ", "") for f in quantifier.conditions)


def _taken_up(given: Given, parse: Parse, branches: list[Given]) -> bool:
    """Whether a sentence turns to the part of its theorem that has this hypothesis."""
    if isinstance(given.statement.says, Phrase):
        phrases = (c.says for c in parse.clauses if c.mood in HYPOTHETICAL)
        return any(isinstance(says, Phrase) and says.name == given.name for says in phrases)
    alone = sum(other.subjects == given.subjects for other in branches) == 1
    if alone and given.choice and has(CHOSEN, parse.line.text):
        return True
    inline = (f for chain in parse.line.chains for f in chain if not f.displayed)
    sides = (tuple("".join(side.split()) for side in (f.left, f.right)) for f in inline)
    return given.text[1:3] in sides
