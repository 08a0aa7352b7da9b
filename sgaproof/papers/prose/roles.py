"""The role of each clause. A claim taken for a given is a wrong verdict, so doubt means claim."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.accounting import SPELLING
from sgaproof.papers.prose.clauses import SECTION, SOUGHT, Clause, Parse
from sgaproof.papers.prose.occurrences import PREDICATE, SUPPOSING, Context, Occurrence
from sgaproof.papers.prose.phrases import NAMINGS, NOTATIONS
from sgaproof.papers.prose.quantifiers import apart
from sgaproof.papers.prose.scope import Given
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Role, Statement

# Said of something that has been defined, these are claims.
DERIVED = {"unbiased", "zero mean", "bounded variance", "bounded second moment", "known"}
DERIVED |= {"variance", "nonincreasing", "nondecreasing"}
INSTANCE = r"⟪|\[cite\]|\b(appl(y|ying|ied)|invok\w+|substitut\w+|plug\w*|inequality|lemma)\b"
DESCRIBING = (
    r"\b(such that|for which|propert\w+|satisf\w+|obey\w*|i\.e|that is|sense that|namely)\b|: $"
)
APPOSED = r"\bthe (?:(?!identity|equa|relation|fact|is |are |that |of )[\w-]+ ){1,3}$"
OWN_NAME = r"\b(function|potential|energy|quantity|sequence)( of this proof)?( is( now)?)?:? $"
DEFINING = r"\b(defin|denot|writ|abbreviat|introduc|consider)\w*"
CONDITION = (
    r"(condition|assumption|hypothesis|sense of|ojasiewicz inequality|dissimilarity|heterogeneity"
    r"|growth):? $"
)
ANOTHER = (
    r"\b(now|instead|replac\w+|variant|another|modif\w+|consider|defin\w+|denot\w+|next|new)\b"
    r"|\b(?<!the )(?<!this )(?<!our )(method|algorithm|descent|scheme)\b"
)
VARYING = r"^(with|using|adding|replacing|in the \w+ (case|setting))\b"
ORACLE = r"\b(oracle|noises?|stochastic gradients?) (obeys?|satisf(y|ies)|is|are|has|have)\b"
EXISTING = r"\ball \w+ (\w+ )?(are|is) measurable"
MAKING = (
    r"^[^⟪]*\b(gives|yields|leads to|results in|we (get|obtain))( (the|an?)( [\w-]+){1,3})?:? $"
)
POSED = r"\b(minimi[sz](e|es|ing)|minimi[sz]ation of)( (the|an?)( [\w-]+){1,3})?:? $"
RESTATING = "equivalent|rewrit|terms of|other words|amounts|unroll"
STARRED = r"\*|\\(star|ast|dagger|natural)"
PARAMETER = r"(size|length|rate|parameter|constant|from|from some|point|start\w*|ity|weight)s? $"


def statements(parse: Parse, context: Context) -> Iterator[tuple[Clause, Statement]]:
    claimed = False
    for clause in parse.clauses:
        for role, says in Reading(clause, parse, context, claimed).roles():
            claimed = claimed or role == "claim"
            statement = Statement(parse.line.place, parse.sentence.region, role, says, parse.words)
            statement.place = says.place if isinstance(says, Formula) else statement.place
            statement.for_all = tuple(dict.fromkeys(n for q in clause.ranges for n in q.names))
            statement.conditions = tuple(f for q in clause.ranges for f in q.conditions)
            statement.mentions = (clause.subject,) if says is None and clause.subject else ()
            if says is None and role == "claim":
                statement.words = parse.line.spelled(parse.line.text.rfind(",", 0, clause.at) + 1)
            yield clause, statement


class Reading(Occurrence):
    def roles(self) -> Iterator[tuple[Role, Formula | Phrase | None]]:
        if not isinstance(says := self.clause.says, list):
            role = self._phrase(says) if says else self._unread()
            useful = role != "claim" or self.kind == "theorem"
            yield from [(role, says)] if useful and (says or role != "notion") else ()
            return
        last: Role | None = None
        for link in says:
            last = self._later(link, last) if last or link.previous else self._first()
            if not link.relation and not sy.is_type(link):
                yield from [(last, None)] if (last, self.kind) == ("claim", "theorem") else ()
            elif last != "notion" or link.displayed or not self.clause.ranging:
                yield from ((last, part) for part in apart(link))

    def _unread(self) -> Role:
        subject = self.clause.subject
        if self.mood == "notion" or self.kind == "definition" or (subject and not sy.keys(subject)):
            return "notion"
        if not subject and not self.clause.says and has(EXISTING, self.text):
            return "notion"
        if self.defined(sy.lone(subject)) and has("^be the", self.text[self.clause.at :]):
            return "notion"
        later = [c for c in self.others if c.at > self.clause.at]
        later = [c for c in later if c.mood == self.mood or self.kind == "assumption"]
        later = [] if self.mood == "choose" else later
        if any(map(self._spells, later)) or (
            self.kind == "proof" and not (subject and has(SUPPOSING, self.clause.cue))
        ):
            return "notion"  # a formula spells it out
        if self.supposed or (self.mood != "claim" and self.kind == "assumption"):
            return "assumption"
        if self.kind == "theorem":
            return "assumption" if self.mood == "where" or self._in_subject() else "claim"
        setting = self.kind == "text" and not self.claimed and self.mood != "claim"
        if self.clause.says:  # of the stochastic gradients, which the paper has yet to name
            return "assumption" if setting else "notion"
        setting = setting and bool(subject)
        stock = (c for c in self.parse.clauses if isinstance(c.says, Phrase) and not c.unsure)
        meant = self.mood == "where" or self.parse.reach or any(c.subject == subject for c in stock)
        return "assumption" if setting and meant else "notion"

    def _spells(self, later: Clause) -> bool:
        """Whether a later formula says what these words mean, and is not one more assumption."""
        between = self.text[self.clause.at : later.at]
        if has(rf"({SPELLING})[.,]* $", between):
            return not sy.is_bound(later.chain) or bool(sy.keys(self.clause.subject) & later.keys)
        further = has(r"(;|\band\b|\blet\b)[^⟦]*$", between) and not has(SPELLING, between)
        return not sy.is_bound(later.chain) and not further

    def _phrase(self, says: Phrase) -> Role:
        subject, names = sy.lone(self.clause.subject), says.name in NAMINGS
        if not any(says.arguments[:1]) and says.name in DERIVED and self._unread() == "notion":
            return "notion"
        if self.mood == "notion" or (self.kind == "definition" and says.name not in NOTATIONS):
            return "notion"
        introduces = names and (self.new(subject) or says.name in NOTATIONS)
        exists = says.name == "minimiser" and self.kind in ("text", "assumption")
        if self.kind == "proof" and says.name in ("minimiser", "minimum value"):
            introduces = introduces and has(r"\*|star|ast", self.clause.subject)
            if not introduces:  # it is of some other function, most likely
                return "claim"
        if introduces and (self.mood != "claim" or self.clause.naming or exists):
            return "assumption"
        if self.kind == "proof":
            return "assumption" if self.supposed and has(SUPPOSING, self.clause.cue) else "claim"
        if self.supposed or self.mood == "claim":
            return "assumption" if self.supposed else "claim"
        if self.kind == "theorem":
            premise = self.mood == "where" or self._in_subject()
            return "assumption" if premise and not self.defined(subject) else "claim"
        derived = (self.claimed and not self.new(subject)) or (
            says.name in DERIVED and self.defined(subject)
        )
        return "claim" if derived and self.kind not in ("assumption", "algorithm") else "assumption"

    def _later(self, link: Formula, last: Role | None) -> Role:
        """The role of a link after the first, whose left side is not its own."""
        end = sy.lone(link.right)
        if self.mood == "notion" or last == "notion" or link.right.strip("+-") == r"\infty":
            return "notion"
        if link.relation in (":=", "=:"):
            symbol = sy.named(link) or end
            return "definition" if symbol and not self.defined(symbol) else "claim"
        if last == "assumption":
            return "claim" if self.kind == "proof" and sy.named(self.chain[0]) else "assumption"
        if last in ("definition", "update"):
            start = sy.lone(link.left)
            begins = start and (start.is_start or self.new(start)) and self.mood != "claim"
            if begins and link.relation == "=":
                return "definition"  # as in x_0 = y_0 = 0
            restricts = (self.supposed and self.kind != "proof") or self.kind == "assumption"
            restricts = restricts and link.relation != "="
            return "assumption" if restricts or sy.is_type(link) else "claim"
        return "claim"

    def _first(self) -> Role:
        first, symbol = self.chain[0], sy.named(self.chain[0])
        bounds = [s for link in self.chain[:2] for s in sy.bounded(link)]
        # "For c > 0" says what c is, in whatever mood.
        declares = len(sy.keys(sy.latex_of(self.chain))) == 1 and any(map(self.new, bounds))
        declares = declares and first.relation not in sy.EQUATIONS and not self.clause.ranging
        declares = declares and not any(sy.named(c.chain[0]) in bounds for c in self.others)
        declares = declares and not first.displayed and sy.is_bound(self.chain)
        if self._is_sought():
            return "assumption"
        if self.mood == "notion":
            plain = first.relation == ":=" and not has(r":=|\\colon?eq|\\triangleq", first.right)
            plain = plain or (self._poses() and bool(self.clause.cue))
            if plain and self.new(symbol) and not has(r"\bif\b", self.text):
                return "definition"
            return "assumption" if declares and first.right == "0" else "notion"
        partial = first.left.startswith(r"\nabla_") and not (symbol or first.displayed)
        if partial and has(DEFINING, self.before):
            return "notion"  # it explains a partial derivative
        if self.kind == "definition" and not symbol:
            return "claim" if self.mood == "claim" and self._is_sequel() else "notion"
        if sy.is_type(first) or (declares and self.mood == "where"):
            return "assumption"
        if symbol and symbol.key in self.parse.indices and not self.clause.naming:
            return "assumption" if self.supposed else "notion"
        if symbol and has(APPOSED, self.before) and self.new(symbol) and not self.defined(symbol):
            followed = has(
                r"^§,? (?!and|or|for|holds|is (true|valid))\w", self.text[self.clause.at :]
            )
            if followed and not sy.is_recursion(first):  # "the error e = ... satisfies"
                return "definition"
        if symbol:
            return self._in_proof(symbol) if self.kind == "proof" else self._equation(symbol)
        return self._relation(bounds)

    def _relation(self, bounds: list[sy.Symbol]) -> Role:
        """The role of a relation that defines nothing."""
        small = sy.is_bound(self.chain)
        if self._resumes(bounds):
            return "assumption"
        if self.mood == "claim" or self.kind in ("assumption", "algorithm"):
            return "claim" if self.mood == "claim" else "assumption"
        if self.supposed:
            return "assumption" if self.kind == "theorem" or self._governed() else "claim"
        if self._has_floor():
            return "assumption"
        if self.kind == "proof" or self.defined(bounds[0] if bounds and small else None):
            return "claim"
        if self.kind == "theorem":
            states = any(s.indices and not sy.GREEK.match(s.name) for s in bounds)
            later = any(sy.named(c.chain[0]) in bounds[:1] for c in self.others)
            premise = (self.mood == "where" and not (states or later)) or self._in_subject()
            announced = self.chain[0].displayed and has(rf"{PREDICATE}.*: $", self.before)
            return "assumption" if premise and small and not announced else "claim"
        return "assumption" if not self.claimed and self._sets_scene(bounds) else "claim"

    def _poses(self) -> bool:
        """Whether it spells out the objective, as in "this amounts to minimising $f = ...$"."""
        return self.kind == "text" and len(self.chain) == 1 and has(POSED, self.before)

    def _is_sought(self) -> bool:
        """As in "we seek $z^*$ in $C$ such that ...", which says what a new star stands for."""
        said = pattern(SOUGHT).search(self.text) if self.kind == "text" else None
        if not said or self.clause.at not in (said.start(1), said.start(2)):
            return False
        point, [wanted, *more] = (self.parse.line.chain(mark) for mark in said.groups())
        star = sy.lone(point[0].left)
        if not star or not has(STARRED, point[0].left) or not self.new(star) or more:
            return False
        exact = not has(r"epsilon|\\delta|\\approx", wanted.right + wanted.relation)
        on_it = star.key in sy.keys(sy.latex_of([wanted])) and not sy.named(wanted)
        return self.mood == "notion" and bool(self.clause.cue) and exact and on_it

    def _has_floor(self) -> bool:
        r"""As in "where $P(x) \ge P_{low}$ for all $x$": a new constant follows from nothing."""
        link, *rest = self.chain
        floor = sy.lone(link.right) if link.relation == r"\ge" and not rest else None
        said = (self.kind, self.mood) == ("text", "where") and not self.claimed
        if not (said and floor and self.new(floor) and self.clause.ranges):
            return False
        return not floor.indices and all(floor.key not in other.keys for other in self.others)

    def _resumes(self, bounds: list[sy.Symbol]) -> bool:
        """As in "from now on A, so that B, and $c > 0$", where neither A nor B has that $c$."""
        earlier = [c for c in self.others if c.at < self.clause.at]
        if not (self.kind == "text" and self.parse.reach and earlier and len(bounds) == 1):
            return False
        sign = len(self.chain) == 1 and self.chain[0].right.strip() == "0"
        sign = sign and self.chain[0].relation in sy.ORDERS and bool(sy.lone(self.chain[0].left))
        free = not self.defined(bounds[0]) and all(bounds[0].key not in c.keys for c in earlier)
        return sign and free and not bounds[0].indices and has(r", so that §, and $", self.before)

    def _sets_scene(self, bounds: list[sy.Symbol]) -> bool:
        """Whether running text assumes a relation, with no word such as "assume"."""
        shown = self.chain[0].displayed
        if shown and len(self.chain) > 2:
            return False
        if self.clause.subject:  # as in "the step sizes are positive"
            return True
        if self.mood == "where" and (self.clause.cue != "with" or has("with $|and $", self.before)):
            return True
        if sy.is_bound(self.chain) and bounds and not shown:
            named = any(map(self.new, bounds)) or has(PARAMETER, self.before)
            sign = self.chain[0].right.strip() == "0" and len(self.chain) == 1
            named = named or (sign and bool(sy.GREEK.match(self.chain[0].left.strip())))
            return named or self.mood == "where" or bool(self.parse.reach)
        if sy.is_bound(self.chain) and has(r"\b(satisf\w+|obeys?) (§ and )?$", self.before):
            found = sorted(sy.symbols(self.chain[0].left), key=lambda symbol: not symbol.indices)
            return all(map(self.new, found[:1]))
        opens = self.parse.reach >= SECTION and has(r"(section|and),? $", self.before)
        told = self._of_oracle() or self._describes() or self._names_bound()
        return opens or told or self._adds_constant()

    def _of_oracle(self) -> bool:
        """Whether it is on the mean of what a method uses and nothing defines, so none follows."""
        latex = sy.latex_of(self.chain)
        first = next((symbol for symbol in sy.symbols(latex) if symbol.indices), None)
        if not first or not latex.startswith(r"\mathbb{E") or self.defined(first):
            return False
        steps = (g for g in self.scope.givens if g.statement.role == "update")
        spelled = any(sy.named(c.chain[0]) == first for c in self.others)
        return any(first.key in g.keys for g in steps) or (has(ORACLE, self.before) and not spelled)

    def _names_bound(self) -> bool:
        r"""Whether it brings in a constant as a bound, as in "$E |e_k|^2 \le \sigma^2$"."""
        link, *rest = self.chain
        words = pattern(r"§|\band\b|\W").sub("", self.text)
        sized = has(r"\\(mathbb\{E|lVert|\|)", sy.latex_of([link])) and link.relation == r"\le"
        told = not words or has(
            r"\b(bounded|variance|noise|moment|heterogen|dissimilar)", self.text
        )
        timeless = not any(i in "kt" for s in sy.symbols(link.left) for i in s.indices)
        told = told or (timeless and bool(self.clause.ranges) and r"\nabla" in link.left)
        return sized and told and not rest and self.new(sy.lone(link.right))

    def _describes(self) -> bool:
        """Whether it spells out a property, as in "a map $C$ such that ..."."""
        earlier = [c for c in self.parse.clauses if c.at < self.clause.at]
        phrases = [c for c in earlier if not c.chain and getattr(c.says, "name", "") not in NAMINGS]
        apposed = phrases and has(r"^(§-)?[\w -]{0,30}(,| \() ?$", self.before[phrases[-1].at :])
        if has(CONDITION, self.before) and any(map(self.new, self._constants())):
            return True
        if not apposed and not has(DESCRIBING, self.before):
            return False
        if phrases:
            return not self.defined(sy.lone(phrases[-1].subject))
        marks = self.parse.line.marks(0, self.clause.at)
        introduced = {s.key for _, chain in marks for s in sy.symbols(chain[0].left)[:1]}
        introduced -= {key for quantifier in self.clause.ranges for key in quantifier.keys}
        every = sy.symbols(sy.latex_of(self.chain))
        return any(s.key in introduced and self.new(s) and not self.defined(s) for s in every)

    def _equation(self, symbol: sy.Symbol) -> Role:
        """The role of an equation for one symbol."""
        first, naming, new = self.chain[0], self.clause.naming, self.new(symbol)
        given: Role = "update" if sy.is_recursion(first) else "definition"
        if first.relation in (":=", "=:", r"\gets") or self.kind == "algorithm":
            return given
        if self.mood in ("if", "provided"):
            return given if given == "update" or new else "assumption"
        if self.kind == "theorem":
            return given if self._is_premise(symbol, given == "update") else "claim"
        if self._follows_from_its_formula(symbol):
            return "claim"
        if old := self.scope.definition(symbol.key):
            return given if self._replaces(symbol, old) else "claim"
        if symbol.is_start and self.scope.definition(symbol.family) and self.mood == "plain":
            steps = any(other.family == symbol.family for other in sy.symbols(first.right))
            if steps and not sy.lone(first.right) and not has("start|init", self.before):
                return "claim"  # the update gives it
        if not new and has("assum|suppos", self.clause.cue) and not symbol.indices:
            return "assumption"
        if self.mood == "claim":
            if new and (self._poses() or self._is_stage(symbol)):
                return given
            makes = symbol.key in self.parse.first and has(MAKING, self.before)
            makes = makes or self.clause.cue == "so that"
            spells = len(self.chain) == 1 and makes and bool(symbol.indices)
            introduces = given == "update" or (new and naming) or (spells and self.kind == "text")
            return given if introduces and not has(RESTATING, self.clause.cue) else "claim"
        naming = naming or (
            bool(sy.GREEK.match(symbol.name)) and has(PARAMETER, self.before.removesuffix("is "))
        )
        plausible = new or naming or given == "update" or symbol.indices or self.kind != "text"
        return given if plausible else "claim"

    def _follows_from_its_formula(self, symbol: sy.Symbol) -> bool:
        """As in "put a_k = k^2, so that a_0 = 0 and a_{k+1} = a_k + 2k + 1"."""
        earlier = (c.chain[0] for c in self.others if c.at < self.clause.at and c.mood != "claim")
        explicit = (sy.named(line) for line in earlier if not sy.is_recursion(line))
        same = any(s and s.family == symbol.family and not s.is_start for s in explicit)
        told = sy.is_recursion(self.chain[0]) and has(r", which [^⟦]*$", self.before)
        follows = has("^(so|hence|thus|whence|therefore|in particular)", self.clause.cue)
        return same and (told or follows)

    def _is_stage(self, symbol: sy.Symbol) -> bool:
        """Whether it is one line of a method, which another line uses and none defines."""
        lines = [c.chain[0] for c in self.others if sy.named(c.chain[0])]
        rival = any(s and s.family == symbol.family for s in map(sy.named, lines))
        used = symbol.key in sy.keys(*(line.right for line in lines))
        return self.kind == "text" and used and not rival and any(map(sy.is_recursion, lines))

    def _is_premise(self, symbol: sy.Symbol, steps: bool) -> bool:
        """Whether an equation in a theorem is given, and is not what it claims."""
        naming = self.clause.naming
        here = (sy.named(c.chain[0]) for c in self.others if c.at < self.clause.at)
        if steps and any(other and other.key == symbol.key for other in here):
            return False
        if self.supposed or self.mood == "where" or (naming and steps and self.new(symbol)):
            return True
        small = sy.is_bound(self.chain) and not self.chain[0].displayed
        defines = self.mood == "plain" and has(DEFINING, self.before)
        return defines or ((naming or small) and self._in_subject())

    def _replaces(self, symbol: sy.Symbol, old: Given) -> bool:
        """Whether a second equation for a symbol is another method, and no property of it."""
        if self.mood == "claim":  # unless it is as in "with noise, the step becomes ..."
            new = any(map(self.new, sy.symbols(self.chain[0].right)))
            varies = old.statement.role == "update" and has(VARYING, self.before)
            return self.kind == "text" and varies and new and not self.others
        if self.supposed or self.kind == "assumption" or has(ANOTHER, self.before):
            return True
        if self.mood == "where" or re.search(r"\b[A-Z]{2}", self.before):  # or a name, such as SGD
            return True
        own = any(other.family == symbol.family for other in sy.symbols(self.chain[0].right))
        closed = old.statement.role == "update" and not own and r"\sum" in self.chain[0].right
        return symbol.key not in self.context.seen and not closed

    def _in_proof(self, symbol: sy.Symbol) -> Role:
        """A proof defines only what is new. To set a variable of a lemma is no assertion."""
        first, naming = self.chain[0], self.clause.naming
        given: Role = "update" if sy.is_recursion(first) else "definition"
        new = self.new(symbol) and not self.defined(symbol)
        holders = [g.statement for g in self.scope.givens if symbol.key in g.keys]
        explicit = first.relation != "=" and first.relation != r"\in"
        explicit = explicit or has(r"defin|denot|let$", self.clause.cue)
        term = symbol.is_start and (
            self.scope.mentions(symbol.family) or (self.defined(symbol) and not holders)
        )
        here = (sy.named(c.chain[0]) for c in self.others if c.at < self.clause.at)
        if symbol in here and not self.clause.subject and first.relation == "=":
            return "claim"  # it has just been defined
        if explicit and self.mood != "claim" and not term:
            fixed = [s for s in holders if s.role == "update" or s.region.kind != "proof"]
            if new or not (fixed or given == "update"):
                return given
        old = self.scope.definition(symbol.key)
        home = old.statement.region if old else self.parse.sentence.region
        foreign = home.kind == "proof" and home is not self.parse.sentence.region
        anew = symbol.key not in self.context.seen and has(OWN_NAME, self.before)
        if foreign and anew and given != "update":  # each proof may have its own potential
            return given
        sets = self.mood in ("choose", "where") or has(r"\b(for|with) $", self.before)
        dummy = symbol.key in "uvwxyz" and has(INSTANCE, self.before) and not first.displayed
        if sets and dummy and not new:
            return "notion"
        if sets and not holders and not symbol.indices:
            used = self.context.ahead | sy.keys(*(sy.latex_of(c.chain) for c in self.others))
            if symbol.key not in used or (not new and has(INSTANCE, self.text)):
                return "notion"
        if new and first.relation == ":=":
            return given
        if "^*" in symbol.key and not naming:
            return "claim"  # a star has its meaning already
        if new and self.mood != "claim" and (naming or not has(r"^\W*§|\b(by|from)\b", self.text)):
            return given if naming or given == "definition" else "claim"
        if first.displayed and old and not old.choice:
            return "claim"
        if self.mood == "choose":
            return "assumption" if given == "definition" and sy.is_bound(self.chain) else "claim"
        steps = first.displayed and given == "update"
        return "assumption" if self.supposed and not steps and self._governed() else "claim"
