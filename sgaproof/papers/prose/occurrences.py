"""A clause in its place: which of its symbols are new, and which words bear on it."""

from __future__ import annotations

from dataclasses import dataclass, field

from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.moods import HYPOTHETICAL
from sgaproof.papers.prose.phrases import NAMINGS
from sgaproof.papers.prose.scope import Scope
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase

SUPPOSING = r"loss|w\.?l|we (may|can)|assum|suppos|let$|if|when|case|hypothes|fix"
GOVERNING = (
    r"(\b(assum\w+|suppos\w+|if|when\w*|case.{0,8}|that|know|satisf\w+|obeys?|with|where|have"
    r"|holds?|let|i\.e\.|is|generality|wlog|contradiction|induction|inductively|first|now|instead"
    r"|provided|as|solves?( the( \w+){1,2})?)|⟧,? and|\bfor [^.,]*§)[,:]? $"
)
ADDING = (
    r"\b(also|moreover|further\w*|addition\w*|there|and|finally|oracle|noise|assum\w+)\b|^\W*(for"
    r"|§)"
)
PREDICATE = r"\b(satisf|obey|yield|giv|ensur|guarant|achiev|lead|converg|we have|holds)"
SEQUEL = r"\b(hence|thus|so|therefore|particular|consequently|moreover|impl\w+|and(?! §,))\b"


@dataclass
class Context:
    """Where a sentence stands."""

    kind: str  # of the nearest region that decides roles; "text" for running text
    scope: Scope
    seen: set[str] = field(default_factory=set)  # the symbols of the theorem or section so far
    fresh: set[str] = field(default_factory=set)  # those that the last sentence brought in
    ahead: set[str] = field(default_factory=set)  # those that the rest of the proof uses


class Occurrence:
    """`claimed` is whether the sentence has made a claim before it."""

    def __init__(self, clause: Clause, parse: Parse, context: Context, claimed: bool) -> None:
        self.clause, self.parse, self.context, self.claimed = clause, parse, context, claimed
        self.kind, self.scope, self.mood = context.kind, context.scope, clause.mood
        self.text, self.before = parse.line.text, parse.line.text[: clause.at]
        self.chain = clause.chain
        self.others = [c for c in parse.clauses if c.chain and c is not clause]
        if (self.kind, self.mood) == ("assumption", "claim") and not self._has_premise():
            self.mood = "assume"
        elif self.mood == "plain" and self.chain and self._is_sequel():
            self.mood = "claim"
        elif (self.kind, self.mood) == ("proof", "choose") and self._is_on_an_iterate():
            self.mood = "claim"  # the method has chosen it already
        self.supposed = self.mood in (*HYPOTHETICAL, "provided")

    def _is_on_an_iterate(self) -> bool:
        shown = sy.symbols(self.chain[0].left)[:1] if self.chain and self.chain[0].displayed else []
        rules = (self.scope.definition(symbol.family) for symbol in shown)
        return any(rule and rule.statement.role == "update" for rule in rules)

    def _is_sequel(self) -> bool:
        """Whether it only adds a property to what its assumption or definition has said."""
        region = self.parse.sentence.region
        own = [g for g in self.scope.givens if g.statement.region is region and g.statement.says]
        if self.kind == "definition":
            known = any(given.defines in self.clause.keys for given in own)
            return known and not has(r"\b(call\w*|say|said|if|when)\b", self.text)
        if (
            self.kind != "assumption"
            or not any(g.restricts for g in own)
            or sy.is_bound(self.chain)
        ):
            return False
        symbols = sy.symbols(sy.latex_of(self.chain))
        adds = any(s.indices for s in symbols) or any(map(self.new, self._constants()))
        return not adds and not has(ADDING, self.before) and not has(r"^§$", self.text.strip(" ."))

    def _has_premise(self) -> bool:
        """Whether an assumption has said anything yet from which the rest could follow."""
        region, at = self.parse.sentence.region, self.clause.at
        own = (g for g in self.scope.givens if g.statement.region is region and g.statement.says)
        earlier = [c.says for c in self.parse.clauses if c.at < at and c.says and not c.ranging]
        return any(given.restricts for given in own) or any(
            says.name not in NAMINGS if isinstance(says, Phrase) else not sy.is_bound(says)
            for says in earlier
        )

    def new(self, symbol: sy.Symbol | None) -> bool:
        seen, fresh = self.context.seen, self.context.fresh
        late = has(r"^(here|where|with|in which)\b", self.text)
        return symbol is not None and not any(
            (key in seen and not (late and key in fresh)) or self.scope.mentions(key)
            for key in {symbol.key, symbol.family}
        )

    def defined(self, symbol: sy.Symbol | None) -> bool:
        here = (sy.named(c.chain[0]) for c in self.others if c.at < self.clause.at)
        return symbol is not None and (
            self.scope.definition(symbol.key) is not None
            or any(other and other.key in (symbol.key, symbol.family) for other in here)
        )

    def _in_subject(self) -> bool:
        """Whether it is in the subject of a claim, as in "the iterates ... satisfy"."""
        at = self.clause.at
        claims = [c.at for c in self.parse.clauses if c.mood == "claim" and c.at > at]
        verb = has(PREDICATE, self.text[at : claims[0] + 9]) if claims else False
        joined = [c.at for c in self.others if claims and at < c.at < claims[0]]
        return verb and not has(SEQUEL, self.text[max([at, *joined]) : claims[0]])

    def _governed(self) -> bool:
        """Whether the word that supposes, such as "let", is meant for this very formula."""
        cue, shown = self.clause.cue, self.chain[0].displayed
        if (shown and len(self.chain) > 2) or (self.claimed and self.before.endswith("and ")):
            return False
        settled = any(c.at < self.clause.at and sy.named(c.chain[0]) for c in self.others)
        if self.kind == "proof" and self.mood == "choose" and settled:
            return False  # a value has been chosen, and this is said of it
        if shown and ((self.kind, self.mood) == ("proof", "provided") or self._restates()):
            return False
        ends = has(r"^§\W*$", self.text[self.clause.at :]) and not has("case", cue)
        if shown and ends and (self.kind, self.mood) == ("proof", "if"):
            return False  # as in "the claim follows if ...", which is then to be shown
        if has(r"\b((such|so|enough) that|satisfying)\b[^⟧]*$", self.before):
            return self.kind != "proof" or sy.is_bound(self.chain) or self._picks()
        if self.clause.subject:  # it is said in words
            return True
        goes_on = has("§|(, and|:) $" if self.kind == "proof" else "§", self.before)
        if sy.is_bound(self.chain) and not (shown and goes_on):
            return True
        if self.kind != "proof":
            listed = not shown and has(r"^§,? and\b|^§, §", self.text[self.clause.at :])
            return (
                listed
                or (not shown and has(r"^let (§, )+$", self.before))
                or (cue == "let" and self.before.endswith(" and ") and self._has_new_star())
                or self._adds_constant()
                or has(r"assum|suppos|requir|impos|allow|hypothes|need", cue)
                or has(GOVERNING, self.before)
            )
        supposes = self.mood == "provided" or has(SUPPOSING, cue)
        return (
            supposes and has(GOVERNING, self.before) and not has(r"\b(where|with) $", self.before)
        )

    def _has_new_star(self) -> bool:
        """Whether it brings in a solution, which no consequence could."""
        return any("^*" in s.name and self.new(s) for s in sy.symbols(self.chain[0].left))

    def _adds_constant(self) -> bool:
        """As in "$f$ is convex and $|g| \\le G$": no consequence could bring in a new constant."""
        earlier = [c for c in self.parse.clauses if c.at < self.clause.at and not c.ranging]
        joined = bool(earlier) and isinstance(earlier[-1].says, Phrase) and not earlier[-1].unsure
        joined = joined and self.before.endswith("and ")
        titled = self.supposed and has(r"\bwith [^,;]*: $", self.before)
        return (joined or titled) and any(map(self.new, self._constants()))

    def _restates(self) -> bool:
        """Whether a display only goes on from a hypothesis that has its own formula."""
        earlier = [c for c in self.others if c.at < self.clause.at and c.asserts]
        if self.kind != "proof":
            return bool(earlier and sy.named(earlier[-1].chain[0])) and self.before.endswith("⟧: ")
        joined = has(r"⟧,? and (that )?$", self.before) and not has("let|fix", self.clause.cue)
        is_free = has(r"(\bwe (may|can)|generality|\bw\.?l\.?o).*⟧, and $", self.before)
        joined = joined and not is_free  # no display is assumed at no cost
        picks = has(r"(?<!which is )(such that|satisfying),? (for [^.]*)?$", self.before)
        return bool(earlier) and not (joined or picks)

    def _picks(self) -> bool:
        """Whether it is on something that is free to be picked, as in "take $x$ such that"."""
        picked = (sy.lone(chain[0].left) for _, chain in self.parse.line.marks(0, self.clause.at))
        free = {s.key for s in picked if s and (self.new(s) or s.key in self.parse.indices)}
        return bool(free & self.clause.keys) or has(r"assum|suppos", self.clause.cue)

    def _constants(self) -> set[sy.Symbol]:
        """The plain Greek letters and capitals that only its right side has."""
        left, right = (set(sy.symbols(side)) for side in (self.chain[0].left, self.chain[0].right))
        return {
            s
            for s in right - left
            if not s.indices and (sy.GREEK.match(s.name) or s.name.isupper())
        }
