"""Taking in a sentence: its statements, and what it puts in force."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.layout import Layout
from sgaproof.papers.prose.phrases import WORDS
from sgaproof.papers.prose.references import Mention, Target, drops
from sgaproof.papers.prose.roles import Context, statements
from sgaproof.papers.prose.scope import Given, Memory, Scope
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Statement

GIVEN_UP = {
    "strongly convex": r"strong convexity", "convex": r"(?<!strong )convexity", "smooth": r"smoothness",
    "differentiable": r"differentiability", "unbiased": r"unbiasedness", "monotone": r"monotonicity",
    "bounded gradients": r"bounded (sub)?gradients?", "bounded variance": r"bounded variance",
}  # fmt: skip
# Papers differ on these, so a paper's own formula is taken in their place.
VARYING = (
    "PL",
    "cocoercive",
    "compressor",
    "contractive compressor",
    "contraction",
    "weakly convex",
    "quasi strongly convex",
)
STEP = r"step[- ]?(size|length)|learning rate|momentum|\b(choos|chose|choice|pick|select|tak(e|ing)|set(ting)?\b)"


@dataclass
class Taken:
    """The statements of one sentence."""

    parse: Parse
    said: list[tuple[Clause, Statement]]
    givens: list[tuple[Clause, Given]] = field(default_factory=list)

    @property
    def claims(self) -> list[tuple[Clause, Statement]]:
        return [(clause, s) for clause, s in self.said if s.role == "claim"]


class Ledger:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.memory = Memory()
        self.taken: dict[Parse, Taken] = {}
        self.given: dict[Statement, Given] = {}
        self.of_formula: dict[Formula, Statement] = {}
        self.of_label: dict[str, Statement] = {}
        self.of_region: dict[Region, list[Statement]] = defaultdict(list)
        self.hypotheses: dict[Region, list[Given]] = {}  # of each theorem, also those that it names
        self.terms: dict[object, list[Statement]] = {}  # what the paper means by a phrase
        self._orders = count()
        self._tuples: dict[tuple[Statement, ...], tuple[Statement, ...]] = {}

    def take(self, parse: Parse, context: Context) -> Taken:
        """Reads a sentence. Nothing is put in force yet."""
        taken = self.taken[parse] = Taken(
            parse, self._in_own_terms(list(statements(parse, context)))
        )
        for clause, statement in taken.said:
            if isinstance(says := statement.says, Formula):
                self.of_formula.setdefault(says, statement)
                self.of_label.update(dict.fromkeys(says.labels, statement))
            region: Region | None = statement.region
            while region and region.kind not in ("document", "section", "frame"):
                self.of_region[region].append(statement)
                region = region.parent
            if statement.role not in ("claim", "notion"):
                taken.givens.append((clause, self.enrol(statement, context, parse)))
        company = [given for _, given in taken.givens]
        for given in company:
            given.company = company
        context.fresh = parse.keys - context.seen
        context.seen |= parse.keys | {
            s.family
            for c in parse.line.chains
            for s in sy.symbols(sy.latex_of(c))
            if s.key[-1] == "_"
        }
        return taken

    def _in_own_terms(self, said: list[tuple[Clause, Statement]]) -> list[tuple[Clause, Statement]]:
        """Notes what "we call f ... if" means, and reads a phrase that papers vary on by that."""
        found = []
        for clause, statement in said:
            says = statement.says
            spelled = [
                s
                for c, s in said
                if c.at > clause.at
                and s.role == statement.role
                and isinstance(s.says, Formula)
                and len(sy.keys(*sy.pieces(s))) > 1
            ]
            if isinstance(says, Phrase) and statement.role == "notion" and spelled:
                self.terms[says.name, says.arguments[:2]] = spelled
            elif (
                isinstance(says, Phrase) and statement.role == "assumption" and says.name in VARYING
            ):
                own = self.terms.get((says.name, says.arguments[:2]), [])
                found += [
                    (clause, replace(assumed(s), place=statement.place, region=statement.region))
                    for s in own
                ]
                if own or any(sy.keys(*says.arguments) <= sy.keys(*sy.pieces(s)) for s in spelled):
                    continue
            found.append((clause, statement))
        return found

    def enrol(
        self, statement: Statement, context: Context | None = None, parse: Parse | None = None
    ) -> Given:
        says = statement.says
        keys = sy.keys(*sy.pieces(statement)) - sy.keys(*statement.for_all) - self.layout.indices
        given = self.given[statement] = Given(statement, next(self._orders), keys, set())
        if isinstance(says, Formula):
            symbol = sy.named(says)
            sides = [symbol] if symbol else sy.bounded(says)[:1]
            if sy.is_type(says):
                sides = [
                    s
                    for part in sy.listed(sy.split(says.left, (":", r"\colon"))[0])
                    if (s := sy.lone(part))
                ]
            given.subjects = {s.key for s in sides}
            given.defines = (
                symbol.key
                if symbol and (statement.role != "assumption" or says.relation == "=")
                else ""
            )
            if symbol and given.defines and context and parse:
                given.keys -= sy.keys(says.left) - {symbol.key}  # the variables of a function
                steers = any(
                    symbol.key in g.keys
                    for g in context.scope.givens
                    if g.statement.role == "update"
                )
                number = bool(sy.GREEK.match(symbol.name)) and symbol.name.islower()
                given.choice = (
                    statement.role == "assumption"
                    or number
                    and (steers or has(STEP, parse.line.text))
                )
        else:
            given.subjects = {
                s.key for piece in sy.pieces(statement)[:1] for s in sy.symbols(piece)[:1]
            }
        if context and parse:
            given.reach = parse.reach
            plain = {
                s.key for piece in sy.pieces(statement) for s in sy.symbols(piece) if not s.indices
            }
            if given.restricts:
                functions = {
                    key for key in plain for piece in sy.pieces(statement) if f"{key}(" in piece
                }
                known = {
                    key
                    for g in context.scope.givens
                    if not g.declares or g.defines
                    for key in g.keys
                }
                given.constants = (
                    {k for k in plain & keys if "^" not in k or "f" in k}
                    - known
                    - functions
                    - (given.subjects if given.name else set())
                )
        return given

    def settle(self, scope: Scope, said: Iterable[Statement]) -> None:
        """Gives statements what is in force. Equal tuples are one object."""
        said = list(said)
        if said:
            givens, doubtful = self.shared(scope.givens), self.shared(scope.doubtful)
            for statement in said:
                statement.givens, statement.doubtful = givens, doubtful

    def shared(self, givens: Iterable[Given]) -> tuple[Statement, ...]:
        found = tuple(g.statement for g in sorted(givens, key=lambda given: given.order))
        return self._tuples.setdefault(found, found)

    def stated(self, target: Target) -> list[Statement]:
        """The statements that a reference means: of a label, the chain up to it."""
        if isinstance(target, Region):
            return self.of_region.get(target, [])
        chain: list[Statement] = []
        link: Formula | None = target
        while link:
            found = next(
                (self.of_label[k] for k in link.labels if k in self.of_label),
                self.of_formula.get(link),
            )
            chain += [found] if found else []
            link = link.previous
        return chain[::-1]

    def meant(self, mention: Mention, parse: Parse) -> list[Given]:
        """What a reference puts in force."""
        target, text = mention.target, parse.line.text
        found = self.stated(target)
        if isinstance(target, Region) and target.kind in ("theorem", "section"):
            if not has(
                r"(assumptions?|conditions?|hypothes[ei]s|setting|set-?up|notation|parameters|as|same)\b[^,.]{0,30}\b(of|in|from|as) (\w+ )?$",
                text[: mention.at],
            ):
                return []
            if target.kind == "section":
                found = [
                    s
                    for p in self.layout.within(target)
                    if p in self.taken
                    and self.layout.kinds[p.sentence.region] in ("text", "assumption")
                    for _, s in self.taken[p].said
                ]
            elif target in self.hypotheses:
                return self.hypotheses[target]
        givens = [self.given[s] for s in found if s in self.given]
        if isinstance(target, Formula) and givens:
            method = givens[0].statement.role == "update"
            return [*givens, *(g for g in givens[0].company if method or g.declares or g.name)]
        if (
            not givens
            and (isinstance(target, Formula) or target.kind == "definition")
            and has(r"\b(hold|satisf|suppos|assum|under|sense|as in|according)", text)
        ):
            copies = [assumed(s) for s in found if isinstance(s.says, Formula)]
            stock = isinstance(target, Region) and any(
                isinstance(c.says, Phrase) for c in parse.clauses
            )
            givens = [self.enrol(s) for s in copies if not stock]
        if not found and (
            isinstance(target, Formula) or target.kind in ("assumption", "theorem", "algorithm")
        ):
            sentence = parse.sentence  # it is stated only later
            return [
                self.enrol(
                    Statement(
                        sentence.place, sentence.region, "assumption", None, parse.line.spelled()
                    )
                )
            ]
        return givens

    def direct(self, parse: Parse, scope: Scope, kind: str) -> list[Given]:
        """Sets aside what the sentence gives up, and returns what it invokes."""
        text, invoked = parse.line.text, []
        for mention in self.layout.references.directives(parse, kind):
            if mention.dropped:
                scope.drop(*(self.given[s] for s in self.stated(mention.target) if s in self.given))
            else:
                invoked += self.meant(mention, parse)
        if kind == "theorem" or (
            kind in ("text", "assumption")
            and not parse.aside
            and (parse.reach or has(r"\b(we|now|assume|let)\b", text))
        ):
            for name, subject in parse.denied:
                scope.deny(name, subject)
            for name, words in GIVEN_UP.items():
                if any(
                    drops(text, m.start())
                    for m in pattern(rf"(?<!expected )\b{words}").finditer(text)
                ):
                    scope.deny(name, "")
        return invoked

    def cited(self, words: str) -> list[Statement]:
        found = (
            s
            for m in self.layout.references.within(words)
            for s in self.stated(m.target)
            if s.role != "notion"
            and not (
                isinstance(m.target, Region)
                and m.target.kind in ("theorem", "proof")
                and s.role != "claim"
            )
        )
        return list(found)


def assumed(statement: Statement) -> Statement:
    """A formula of the paper as an assumption. It is not one more step."""
    assert isinstance(statement.says, Formula)
    says = replace(statement.says, displayed=False, labels=[], previous=None)
    return replace(statement, role="assumption", says=says)


def worded(given: Given, text: str) -> bool:
    """Whether some words call on an assumption by its name, as in "by convexity"."""
    spellings = [words for name, words, _ in WORDS if name == given.name]
    title = given.statement.region.title.lower()
    return any(has(rf"\b({words})\b", text) for words in spellings) or (
        len(title) > 4 and title in text.lower()
    )
