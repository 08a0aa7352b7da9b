"""What is in force at a point of the paper, and what has been in force and can be recalled."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import PAPER, SEEKS
from sgaproof.papers.prose.phrases import KINDS, NAMINGS
from sgaproof.papers.statements import Phrase, Statement

# To give up the first is to give up the others.
STRONGER = {
    "convex": ("strongly convex", "strictly convex"),
    "differentiable": ("smooth", "twice differentiable"),
    "monotone": ("strongly monotone", "cocoercive"),
}
SHAPES = {
    "unbiased": r"^\\mathbb\{E(?!.*(\\\||Vert)).*=(\\nabla|[FV]\()",
    "bounded variance": r"^\\mathbb\{E.*-(\\nabla|[FV]\().*\\le[^(|]*$",
    "smooth": r"^[^E]*\\nabla.*-\\nabla.*\\le.*(\\\||Vert)|^\w\(.*\\le\w\(.*\\nabla",
    "bounded gradients": r"(\\\||Vert)[^-]*(\\nabla|g)[^-]*\\le[^(|]*$",
    "strongly convex": r"^\w\(.*\\ge\w\(.*(\\\||Vert)",
    "convex": r"^\w\(.*\\ge\w\(.*(\\langle|\\top)",
    "strongly monotone": r"^\\langle\w\(.*\\ge.*(\\\||Vert)",
}
SOLUTIONS = ("minimiser", "solution", "zero", "fixed point")
RECALLED = 8  # of the statements on one symbol, the latest that can come back


@dataclass(eq=False)
class Given:
    """A statement that can be in force, with what decides where it is."""

    statement: Statement
    order: int
    keys: set[str]  # of all its free symbols
    constants: set[str] = field(default_factory=set)  # those that it brings in, such as L
    company: list[Given] = field(default_factory=list)  # of its sentence or environment
    reach: int = 0  # the level of the part that it is for, if the paper says so
    tacit: bool = False  # it is in force only because no theorem names it
    choice: bool = False  # it sets a parameter that another theorem may set otherwise
    unsure: bool = False  # it may be only talk, or only for some other result
    qualified: bool = False  # by words that were not understood, so it is never more than doubtful

    @cached_property
    def name(self) -> str:
        """Of its phrase, if it is one."""
        says = self.statement.says
        return says.name if isinstance(says, Phrase) else ""

    @cached_property
    def sort(self) -> str:
        """The phrase that it is, or that it seems to spell out."""
        says = self.statement.says
        if not isinstance(says, Formula) or not self.restricts:
            return self.name
        latex = "".join(sy.latex_of([says]).split())
        return next((name for name, shape in SHAPES.items() if re.search(shape, latex)), "")

    @cached_property
    def text(self) -> tuple[str, ...]:
        """The same for two that say the same."""
        s = self.statement
        verb = s.says.relation.lstrip(":") if isinstance(s.says, Formula) else self.name or s.words
        parts = (verb, *sy.pieces(s), *(sy.latex_of([f]) for f in s.conditions), str(s.local))
        return tuple("".join(part.split()) for part in parts)

    @cached_property
    def defines(self) -> str:
        says = self.statement.says
        if not isinstance(says, Formula) or not (symbol := sy.named(says)):
            return ""
        chooses = says.relation in ("=", r"\equiv") and "^*" not in symbol.key
        return symbol.key if self.statement.role != "assumption" or chooses else ""

    @cached_property
    def subjects(self) -> set[str]:
        """What it defines, declares or bounds."""
        says = self.statement.says
        if self.defines:
            return {self.defines}
        if isinstance(says, Formula) and not sy.is_type(says):
            return {symbol.key for symbol in sy.bounded(says)[:1] if sy.is_bound([says])}
        return {s.key for piece in sy.pieces(self.statement)[:1] for s in sy.symbols(piece)[:1]}

    @cached_property
    def restricts(self) -> bool:
        """Whether it restricts the problem, and does not just declare a symbol or bound one."""
        says = self.statement.says
        if isinstance(says, Formula):
            simple = sy.is_type(says) or sy.is_bound([says])
            return self.statement.role == "assumption" and not simple
        return self.name not in NAMINGS

    @cached_property
    def limits(self) -> set[str]:
        """The parameter that it bounds from above."""
        says = self.statement.says
        if not isinstance(says, Formula) or self.restricts or sy.is_type(says):
            return set()
        upper = says.relation in ("<", r"\le") or (
            says.relation == r"\in" and says.right[:1] in "(["
        )
        return {s.key for s in sy.symbols(says.left) if sy.GREEK.match(s.name)} if upper else set()

    @property
    def is_plain(self) -> bool:
        """Whether it only tells what kind of thing a symbol is, or its sign."""
        says = self.statement.says
        if not isinstance(says, Formula):
            return self.name in KINDS
        sign = says.relation in sy.ORDERS and "0" in self.text[1:3] and len(self.keys) == 1
        return sy.is_type(says) or (sign and not self.restricts)

    @property
    def is_sought(self) -> bool:
        """Whether it is a formula that poses the problem, as in "we seek z such that ..."."""
        said = self.statement
        posed = said.role == "assumption" and isinstance(said.says, Formula)
        return posed and bool(re.search(rf"{SEEKS}\$", said.words))

    @property
    def is_size(self) -> bool:
        """Whether it is a theorem's bound on the norm of one symbol."""
        sized = re.fullmatch(r"(\\\||\\lVert)[^-+(]*(\\\||\\rVert)\S{0,6}", self.text[1])
        return bool(sized) and self.statement.region.kind == "theorem"

    @property
    def is_example(self) -> bool:
        """Whether it gives numbers to a point or a matrix."""
        numbers = self.keys == {self.defines} and self.defines.strip("\\").split()[-1] in "xyzuvwA"
        return numbers or (bool(self.defines) and len(self.keys) == 1 and "matrix" in self.text[2])

    @property
    def declares(self) -> bool:
        says = self.statement.says
        if not isinstance(says, Formula):
            return self.name in NAMINGS
        if self.defines:
            return not self.choice
        firm = not self.unsure or "0" in self.text[1:3]  # a sign is meant everywhere
        return sy.is_type(says) or (len(self.keys) == 1 and not self.restricts and firm)


class Scope:
    def __init__(self) -> None:
        self.givens: dict[Given, None] = {}
        self.doubtful: dict[Given, None] = {}
        self.dropped: set[Given] = set()
        self.denied: set[tuple[str, str]] = set()
        self.explicit = False  # the numbered assumptions in force have been listed

    def copy(self) -> Scope:
        new = Scope()
        new.givens, new.doubtful = dict(self.givens), dict(self.doubtful)
        new.dropped, new.denied, new.explicit = set(self.dropped), set(self.denied), self.explicit
        return new

    def mentions(self, key: str) -> bool:
        return any(key in given.keys for given in self.givens)

    def about(self, key: str) -> list[Given]:
        return [given for given in self.givens if key in given.subjects]

    def definition(self, key: str) -> Given | None:
        return next((given for given in reversed(self.givens) if given.defines == key), None)

    def add(self, *givens: Given) -> None:
        """A later definition or choice of a symbol replaces the earlier."""
        for new in givens:
            if new.qualified:
                self.doubt(new)
                continue
            if any(given.text == new.text or _says_more(given, new) for given in self.givens):
                self.remove(*[old for old in self.doubtful if _replaces(new, old)])
                continue
            rivals = [g for g in (*self.givens, *self.doubtful) if _replaces(new, g)]
            for old in (rival for rival in rivals if rival not in new.company):
                followers = [given for given in self.givens if _rests_on(given, old, new)]
                self.remove(old, *followers)
                self.doubt(*followers)
            self.remove(new)
            self.dropped.discard(new)
            self.givens[new] = None

    def remove(self, *givens: Given) -> None:
        for given in givens:
            self.givens.pop(given, None)
            self.doubtful.pop(given, None)

    def doubt(self, *givens: Given) -> None:
        held = {given.text for given in self.givens} if givens else ()
        self.doubtful.update({g: None for g in givens if g.text not in held and not self.bars(g)})

    def loosen(self, new: Given, free: bool = False) -> None:
        """A later part's own limit on a parameter, or "any" value, may replace the earlier."""
        limited = new.limits or (new.subjects if free and not new.defines else set())
        earlier = [g for g in self.givens if g.limits & limited and g.text != new.text]
        earlier = [g for g in earlier if g.statement.region is not new.statement.region]
        earlier = [g for g in earlier if g.statement.region.kind not in ("assumption", "theorem")]
        self.remove(*earlier)
        self.doubt(*earlier)

    def pose(self, points: set[str]) -> None:
        """Some points now solve a problem that may be another than the one posed before."""
        earlier = [given for given in self.givens if given.keys & points and given.is_sought]
        for given in earlier:
            given.qualified = True  # so that no later use of the point brings it back
        self.remove(*earlier)
        self.doubt(*earlier)

    def drop(self, *givens: Given) -> None:
        self.remove(*givens)
        self.dropped.update(givens)

    def deny(self, name: str, subject: str) -> None:
        """Gives up a property: of one subject, or of any."""
        self.denied |= {(each, subject) for each in (name, *STRONGER.get(name, ()))}
        self.drop(*[g for g in (*self.givens, *self.doubtful) if self.bars(g)])

    def bars(self, given: Given) -> bool:
        if given in self.dropped or not self.denied:
            return given in self.dropped
        subjects = sy.pieces(given.statement)[:1] if given.name else given.keys
        return any((given.sort, subject) in self.denied for subject in ("", *subjects))


def _says_more(old: Given, new: Given) -> bool:
    """Whether it is the same phrase, with a constant that the new one leaves unnamed."""
    unnamed = new.restricts and not any(new.text[2:-1])
    return bool(new.name) and unnamed and old.text[:2] + old.text[3:] == new.text[:2] + new.text[3:]


def _replaces(new: Given, old: Given) -> bool:
    if old.defines and old.defines == new.defines:
        return True
    if new.name in SOLUTIONS and old.subjects == new.subjects and old.name in ("", *SOLUTIONS):
        is_anew = re.search(r"\b(now|instead|this section)\b", new.statement.words, re.I)
        if is_anew and (old.name or old.defines):  # the point is that of another problem
            return True
    if old.choice:
        return old.defines in new.subjects and not new.declares and not new.name
    if new.name == "random":  # as in "g is now a random vector"
        return old.defines in new.subjects and r"\partial" in sy.pieces(old.statement)[1]
    if not new.name or new.name != old.name or new.name == "norm":
        return False
    first, *constants = sy.pieces(new.statement)
    return first == sy.pieces(old.statement)[0] and (new.name in NAMINGS or all(constants[:1]))


def _rests_on(given: Given, old: Given, new: Given) -> bool:
    """What was assumed of an estimator is not assumed of the one that replaces it."""
    if not given.restricts or {old.statement.role, new.statement.role} != {"definition"}:
        return False
    symbols = (s for piece in sy.pieces(given.statement) for s in sy.symbols(piece))
    first = next((symbol.key for symbol in symbols if symbol.indices), None)
    return first == old.defines and given not in new.company


class Memory:
    """All that has been given so far, by symbol: a later part may use it with no word."""

    def __init__(self) -> None:
        self.latest: dict[str, dict[object, Given]] = {}

    def keep(self, givens: Iterable[Given]) -> None:
        for given in givens:
            sort = "=" if given.defines else given.text[: 1 + given.restricts]
            for key in given.subjects | given.constants or given.keys:
                earlier = self.latest.setdefault(key, {})
                earlier.pop(sort, None)
                earlier[sort] = given

    def meanwhile(self, scope: Scope, used: set[str], since: int) -> list[Given]:
        """What proofs, or the text `since` a theorem, define of symbols that have no meaning."""
        found = []
        for key in sorted(used):
            if not (given := self.latest.get(key, {}).get("=")) or not given.declares:
                continue
            later = given.order >= since and given.statement.role == "definition"
            later = later and not (given.unsure or scope.mentions(key.rstrip("-01")))
            later = later and given.statement.region.kind in ("section", "frame", "definition")
            if (later or given.statement.region.kind == "proof") and not scope.mentions(key):
                found.append(given)
        return found

    def recall(self, scope: Scope, used: set[str], own: set[str]) -> None:
        """Brings back the meaning of each symbol in use that has none. `own` are defined anew."""
        # A method in force needs all its lines, even those that a result does not mention.
        steps = (g.keys for g in scope.givens if g.statement.role == "update")
        todo, done = sorted(used.union(*steps)), set(own)
        todo.sort(key=lambda key: not key[-1].isdigit())  # a start comes back after its method
        others: list[Given] = []
        while todo:
            if (key := todo.pop()) in done:
                continue
            done.add(key)
            for given in reversed(list(self.latest.get(key, {}).values())[-RECALLED:]):
                if given not in scope.givens and not scope.bars(given):
                    scope.add(*(back := _recalled(given, key, scope, used)))
                    others += [] if back else [given]
            held = [g for g in scope.givens if key == g.defines or key in g.constants]
            todo += sorted(each for given in held for each in given.keys)
        known = done.union(*(g.keys for g in scope.givens if r"\to" not in g.text[1]))
        scope.doubt(*(given for given in others if _may_hold(given, scope, known)))


def _recalled(given: Given, key: str, scope: Scope, used: set[str]) -> list[Given]:
    """What comes back in force, for a symbol in use, with one of the statements on it."""
    read = [g for g in scope.givens if g.statement.says]
    about = [g for g in read if key in g.subjects and g.name != "conditional expectation"]
    # A bound on the norm of g_k does not say what g_k is.
    telling = [g for g in read if g.restricts and not (given.defines and g.is_size)]
    if given.statement.role == "update":  # nor does an oracle at x_k say how that moves
        telling = [g for g in telling if not _is_only_evaluated(key, g)]
    method = (g.statement for g in read if g.statement.role == "update")
    if re.search(r"_-?\d$", key) and any(s.region is given.statement.region for s in method):
        telling = []  # nor does a bound on a start undo what its method has set
    explained = bool(scope.definition(key)) or any(key in g.keys for g in telling)
    free = [g for g in given.company if g.declares and not any(map(scope.about, g.subjects))]
    least = given.name in ("minimiser", "minimum value") or "arg" in given.text[2]
    least = least and given.statement.role != "update"
    present = used.union(*(g.keys for g in read if r"\to" not in g.text[1])) if least else used
    if least and not given.keys <= present:
        return []  # of another problem
    if given.declares and key in given.subjects:
        if given.defines:
            lines = free if given.statement.role == "update" else []
            # What is assumed of f does not undo f = sum of the f_i, where those are in use too.
            terms = [each for each in given.keys if each.endswith("_") and "_" not in key]
            parts = any(each in used or scope.mentions(each) for each in terms)
            parts = parts and (f"{key}_" in terms or given.text[1].endswith(")"))
            if parts and not scope.definition(key):
                return [given]
            return [] if about or explained else [given, *lines]
        sign = "0" in given.text[1:3] and not any(g.text[0] == given.text[0] for g in about)
        mates = all(g in given.company for g in about)
        maps = r"\to" in given.text[1] and all(g.name for g in about)
        return [given] if mates or maps or (sign and not any(g.declares for g in about)) else []
    if key in given.constants and not explained and not scope.explicit:
        same = [given, *(g for g in given.company if key in g.constants)]
        if given.statement.region.kind in ("assumption", "item"):  # but what is assumed anew
            anew = {k for g in scope.givens if g.name and g.restricts for k in g.subjects}
            rest = (g for g in given.company if not (g.restricts and g.subjects & anew))
            return [*same, *(g for g in rest if not scope.bars(g))]
        return [*same, *(g for g in free if not g.defines)]
    return []


def _is_only_evaluated(key: str, given: Given) -> bool:
    """Whether it has one term of a sequence; in a theorem, only as the point of a function."""
    latex = " ".join(sy.pieces(given.statement))
    terms = {symbol for symbol in sy.symbols(latex) if symbol.key == key}
    outside = re.sub(r"(?<=[\w}])\([^()]*\)|(\\mid|\\vert)[^\]]*", "", latex)
    is_free = given.statement.region.kind == "theorem" and key in sy.keys(outside)
    return len(terms) == 1 and not is_free


def _may_hold(given: Given, scope: Scope, known: set[str]) -> bool:
    """Whether a statement that did not come back may yet be meant."""
    explained = {k for g in scope.givens if g.restricts or g.defines for k in g.keys}
    if (given.constants & known) - explained:
        return True
    if scope.explicit or given.reach > PAPER or not given.keys <= known:
        return False
    return given.restricts or not any(map(scope.about, given.subjects))
