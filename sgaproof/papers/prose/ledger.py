"""Taking in a sentence: its statements, and where later references find them."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.accounting import SPELLING, Account, may_assume, supposes
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.layout import Layout
from sgaproof.papers.prose.lexicon import IDLE
from sgaproof.papers.prose.moduli import is_weaker
from sgaproof.papers.prose.moods import mood_at
from sgaproof.papers.prose.occurrences import Context
from sgaproof.papers.prose.quantifiers import unreadable
from sgaproof.papers.prose.references import Target
from sgaproof.papers.prose.roles import statements
from sgaproof.papers.prose.scope import Given, Memory, Scope
from sgaproof.papers.prose.strays import Strays, possible
from sgaproof.papers.prose.terms import Said, Terms, spellings
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Statement

CHOICE = r"step[- ]?(size|length)|learning rate|momentum|\b(choos|chose|choice|pick|select|tak[ei])"
DESCRIBED = (
    r"^(assume|suppose)( that)? § (is|are|has)\b(?!.*(⟪|\d\b(?!⟧)|generated|above|given by))"
)


@dataclass
class Taken:
    """The statements of one sentence."""

    parse: Parse
    said: Said
    givens: list[tuple[Clause, Given]] = field(default_factory=list)

    @property
    def claims(self) -> Said:
        return [(clause, s) for clause, s in self.said if s.role == "claim"]

    @property
    def statements(self) -> list[Statement]:
        return [statement for _, statement in self.said]


class Ledger:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.memory, self.strays = Memory(), Strays()
        self.taken: dict[Parse, Taken] = {}
        self.given: dict[Statement, Given] = {}
        self.of_formula: dict[Formula | str, Statement] = {}  # also by label
        self.of_region: dict[Region, list[Statement]] = defaultdict(list)
        self.hypotheses: dict[Region | None, list[Given]] = {}  # of a theorem, with those it names
        self.constants: set[str] = set()  # that assumptions of the section have brought in
        self.reserved: dict[Region | None, list[Given]] = defaultdict(list)  # for one section
        self._terms = Terms()
        self._tuples: dict[tuple[Statement, ...], tuple[Statement, ...]] = {}

    def take(self, parse: Parse, context: Context) -> Taken:
        """Reads a sentence. Nothing is put in force yet."""
        said = self._terms.spell_out(parse, list(statements(parse, context)), context.kind)
        taken = self.taken[parse] = Taken(parse, said)
        for clause, statement in said:
            if isinstance(says := statement.says, Formula):
                self.of_formula.update(dict.fromkeys([says, *says.labels], statement))
            self._file(statement)
            if statement.role not in ("claim", "notion"):
                taken.givens.append((clause, self.enrol(statement)))
        for _, given in taken.givens:
            self.describe(given, parse, context.scope)
        self._account(taken, context.kind)
        self._compare(taken)
        company = [given for _, given in taken.givens]
        for given in company:
            given.company, given.reach = company, parse.reach
            given.qualified = given.qualified or given.statement in self._terms.unsure
        if context.kind in ("text", "assumption") and parse.aside:
            self.constants.update(*(given.constants for given in company))
        if context.kind not in ("theorem", "proof"):
            self._keep(taken, context.kind)
        context.fresh = parse.keys - context.seen
        context.seen |= parse.keys
        return taken

    def _keep(self, taken: Taken, kind: str) -> None:
        """Each clause may yet be meant as a given, wherever it is not in force."""
        parse, claims = taken.parse, {clause for clause, _ in taken.claims}
        read = [(clause, given) for clause, given in taken.givens if given.statement.says]
        heeded = [clause for clause, _ in read]
        termed = any(not clause.says for clause in heeded)  # the paper's own formulas stand for it
        others = [c for c in parse.clauses if all(c.at != other.at for other in heeded)]
        others = [clause for clause in others if clause.chain or not termed]
        read += [(clause, self.enrol(s)) for clause in others for s in possible(clause, parse)]
        for clause, given in read:
            is_said = clause.mood == "claim" and clause not in heeded  # a phrase makes no step
            if not given.is_plain or (given.text[0] in sy.ORDERS):
                self.strays.keep(given, clause, parse, kind, clause in claims or is_said)

    def _account(self, taken: Taken, kind: str) -> None:
        """Words that are left over make a given doubtful. If they are assumed, they are unread."""
        parse = taken.parse
        if not taken.givens and not may_assume(parse, kind):
            return
        account = Account(parse, self._terms.spans(parse))
        left = [*account.unread([c for c, _ in taken.said], kind)]
        if kind == "theorem" and not taken.givens and not left and not parse.denied:
            left = [0] * (has(DESCRIBED, parse.line.text) and not has(IDLE, parse.line.text))
        for clause, given in taken.givens:
            said = given.statement
            if not said.says or given.is_plain or not all(f.relation for f in said.conditions):
                continue
            value = given.choice or (len(given.keys) == 1 and "_" not in given.defines)
            value = value or (clause.mood == "choose" and bool(sy.GREEK.match(given.defines)))
            names = said.role == "update" or (said.role == "definition" and not value)
            names = names or (said.role == "definition" and kind == "proof")
            # What a proof supposes stays a condition on its steps, so less can go wrong there.
            strictly = not names and kind != "proof"
            word = account.qualifier(clause, strictly)
            if word := word or (account.place(clause) if strictly and given.restricts else ""):
                if not names:
                    given.qualified = True
                    left += [clause.at] * (supposes(parse, clause.at, kind) and not clause.unsure)
                else:
                    said.conditions += (unreadable(word, said.place),)
        if left and all(given.statement.says for _, given in taken.givens):
            _, mood, _, cue = mood_at(parse.moods, left[0])
            clause, given = (
                Clause(left[0], None, mood, cue=cue),
                self.unread(parse, *self._named(parse, left[0])),
            )
            insort(taken.said, (clause, given.statement), key=lambda pair: pair[0].at)
            insort(taken.givens, (clause, given), key=lambda pair: pair[0].at)
            self._file(given.statement)

    def _compare(self, taken: Taken) -> None:
        """If a phrase and its formula differ in the modulus, only the weaker is sure."""
        for says, named, formula, times in spellings(taken.parse, taken.said, SPELLING):
            if times == 1 or not named.role == formula.role == "assumption":
                continue
            if is_weaker(says, times):
                self.given[named].qualified = True
            else:
                words = f"i.e., with a modulus other than the usual one for {says.name}"
                formula.conditions += (unreadable(words, formula.place),)

    def _named(self, parse: Parse, at: int) -> list[str]:
        """The terms in some words that were not read, or the step size if they speak of it."""
        words = pattern("[,;:]").split(parse.line.text[at:])[0]
        terms = [chain[0].left for _, chain in parse.line.marks(at, at + len(words))]
        step = [self.layout.topic.step] * has(r"step[- ]?(size|length)|learning rate", words)
        return [name for name in (*terms, *step) if sy.lone(name)]

    def _file(self, statement: Statement) -> None:
        region: Region | None = statement.region
        while region and region.kind not in ("document", "section", "frame"):
            self.of_region[region].append(statement)
            region = region.parent

    def enrol(self, statement: Statement) -> Given:
        keys = sy.keys(*sy.pieces(statement)) - sy.keys(*statement.for_all) - self.layout.indices
        given = self.given[statement] = Given(statement, len(self.given), keys)
        if given.defines and statement.says and statement.role != "assumption":
            side = sy.pieces(statement)[getattr(statement.says, "relation", "") == "=:"]
            given.keys = keys - sy.keys(side) | {given.defines}  # without a function's variables
        return given

    def unread(self, parse: Parse, *mentions: str) -> Given:
        """That a sentence assumes something, with no telling what."""
        place, region = parse.line.place, parse.sentence.region
        said = Statement(place, region, "assumption", None, parse.words, mentions=mentions)
        return self.enrol(said)

    def describe(self, given: Given, parse: Parse, scope: Scope) -> None:
        """Notes whether it is a choice of a parameter, and which constants it brings in."""
        if key := given.defines:
            steers = any(key in g.keys for g in scope.givens if g.statement.role == "update")
            number = bool(sy.GREEK.match(key.rstrip("_"))) and key.islower()
            chosen = number and (steers or has(CHOICE, parse.line.text))
            bounds = (g for g in scope.about(key) if not (g.defines or g.declares or g.name))
            # A point that is said to lie in a set is no parameter.
            chosen = chosen or any(number or g.text[0] != r"\in" for g in bounds)
            given.choice = chosen or given.statement.role == "assumption"
        if given.restricts:
            latex = " ".join(sy.pieces(given.statement))
            plain = {key for key in given.keys if "_" not in key and not key.startswith("x")}
            plain = {key for key in plain if f"{key}(" not in latex and "^*" not in key}
            known = {k for g in scope.givens if g.defines or not g.declares for k in g.keys}
            given.constants = plain - known - self.constants - given.subjects

    def settle(self, scope: Scope, said: list[Statement]) -> None:
        """Gives statements what is in force. Equal tuples are one object."""
        if said:
            givens, doubtful = self.shared(scope.givens), self.shared(scope.doubtful)
            for statement in said:
                statement.givens, statement.doubtful = givens, doubtful

    def shared(self, givens: Iterable[Given]) -> tuple[Statement, ...]:
        found = tuple(g.statement for g in sorted(givens, key=lambda given: given.order))
        return self._tuples.setdefault(found, found)

    def is_numbered(self, given: Given) -> bool:
        """Whether it is of an assumption that is set apart, and so can be named."""
        return self.layout.kinds[given.statement.region] == "assumption"

    def givens_of(self, said: Iterable[Statement]) -> list[Given]:
        return [self.given[s] for s in said if s in self.given and s.role != "claim"]

    def stated(self, target: Target) -> list[Statement]:
        """The statements that a reference means: of a label, the chain up to it."""
        if isinstance(target, Region):
            return self.of_region.get(target, [])
        chain: list[Statement] = []
        link: Formula | None = target
        while link:
            chain += [self.of_formula[k] for k in (*link.labels, link) if k in self.of_formula][:1]
            link = link.previous
        return chain[::-1]

    def cited(self, words: str) -> list[Statement]:
        """What some words give as a reason. Of a theorem, that is what it claims."""
        found = []
        for mention in self.layout.references.within(words):
            kind = mention.target.kind if isinstance(mention.target, Region) else ""
            said = (s for s in self.stated(mention.target) if s.role != "notion")
            found += [
                s for s in said if kind != "proof" and (kind != "theorem" or s.role == "claim")
            ]
        return found
