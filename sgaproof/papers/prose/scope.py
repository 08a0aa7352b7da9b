"""What is in force at a point of the paper, and what has been in force and can be recalled."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.statements import Phrase, Statement

# Phrases that say what a symbol stands for. The others restrict the problem.
NAMINGS = {
    "minimiser", "minimum value", "subgradient", "Bregman", "projection", "prox", "solution", "zero",
    "fixed point", "norm", "random", "deterministic", "independent", "iid", "distributed", "coin",
    "uniform index", "minibatch", "conditional expectation", "filtration", "known", "integer",
    "constant", "vector", "matrix", "index", "convex set", "closed", "differentiable",
}  # fmt: skip
# To give up the first is to give up the others.
STRONGER = {
    "convex": ("strongly convex", "strictly convex"),
    "differentiable": ("smooth", "twice differentiable"),
    "monotone": ("strongly monotone", "cocoercive"),
}


@dataclass(eq=False)
class Given:
    """A statement that can be in force, with what decides where it is."""

    statement: Statement
    order: int
    keys: set[str]  # of all its free symbols
    subjects: set[str]  # what it defines, declares or bounds
    defines: str = ""
    constants: set[str] = field(default_factory=set)  # what it brings in, such as L or sigma
    company: list[Given] = field(default_factory=list)  # of its sentence or environment
    reach: str = ""  # "section" or "paper", if the paper says so
    choice: bool = False  # it sets a parameter that another theorem may set otherwise

    @property
    def text(self) -> tuple[object, ...]:
        s = self.statement
        said = s.says.name if isinstance(s.says, Phrase) else s.says.relation if s.says else s.words
        conditions = (sy.latex_of([f]) for f in s.conditions)
        return (
            said.lstrip(":"),
            s.local,
            *("".join(p.split()) for p in (*sy.pieces(s), *conditions)),
        )

    @property
    def name(self) -> str:
        says = self.statement.says
        return says.name if isinstance(says, Phrase) else ""

    @property
    def restricts(self) -> bool:
        """Whether it restricts the problem, and does not just declare a symbol or bound one."""
        says = self.statement.says
        if isinstance(says, Formula):
            simple = sy.is_type(says) or (sy.bounded(says) and "(" not in says.left[:9])
            return self.statement.role == "assumption" and not simple
        return self.name not in NAMINGS

    @property
    def declares(self) -> bool:
        says = self.statement.says
        if isinstance(says, Formula):
            return bool(self.defines) and not self.choice or sy.is_type(says) or len(self.keys) == 1
        return self.name in NAMINGS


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

    def definition(self, key: str) -> Given | None:
        return next((given for given in reversed(self.givens) if given.defines == key), None)

    def add(self, *givens: Given) -> None:
        """A later definition or choice of a symbol replaces the earlier."""
        for new in givens:
            text = new.text
            if new in self.givens or any(
                g.keys == new.keys and g.text == text for g in self.givens
            ):
                continue
            for old in [g for g in (*self.givens, *self.doubtful) if g not in new.company]:
                if _replaces(new, old):
                    self.remove(old)
                    for follower in [g for g in self.givens if _rests_on(g, old, new)]:
                        self.remove(follower)
                        self.doubt(follower)
            self.remove(new)
            self.dropped.discard(new)
            self.givens[new] = None

    def remove(self, given: Given) -> None:
        self.givens.pop(given, None)
        self.doubtful.pop(given, None)

    def doubt(self, *givens: Given) -> None:
        self.doubtful.update({g: None for g in givens if g not in self.givens and not self.bars(g)})

    def drop(self, *givens: Given) -> None:
        for given in givens:
            self.remove(given)
            self.dropped.add(given)

    def deny(self, name: str, subject: str) -> None:
        """Gives up a property: of one subject, or of any."""
        self.denied |= {(n, subject) for n in (name, *STRONGER.get(name, ()))}
        self.drop(*[g for g in (*self.givens, *self.doubtful) if self.bars(g) and g.restricts])

    def bars(self, given: Given) -> bool:
        if given in self.dropped or not self.denied:
            return given in self.dropped
        # A formula goes with the phrase that it spells out, or with the title above it.
        phrases = [given] if given.name else [g for g in given.company if g.name][-1:]
        title = given.statement.region.title.lower().replace("strong convex", "strongly convex")
        return any(
            (g.name, subject) in self.denied
            for g in phrases
            for subject in ("", sy.pieces(g.statement)[0])
        ) or (not phrases and any(name.lower() in title for name, _ in self.denied))


def _replaces(new: Given, old: Given) -> bool:
    if old.defines and old.defines == new.defines:
        return True
    if old.choice:
        return old.defines in new.subjects and not new.declares and not new.name
    if new.name == "random":  # as in "g is now a random vector"
        return old.defines in new.subjects and r"\partial" in sy.pieces(old.statement)[1]
    same = bool(new.name) and new.name == old.name and new.name != "norm"
    return (
        same
        and sy.pieces(new.statement)[0] == sy.pieces(old.statement)[0]
        and (new.name in NAMINGS or all(map(bool, sy.pieces(new.statement)[1:2])))
    )


def _rests_on(given: Given, old: Given, new: Given) -> bool:
    """What was assumed of an estimator is not assumed of the one that replaces it."""
    if not (
        given.restricts and old.defines and old.statement.role == new.statement.role == "definition"
    ):
        return False
    sequences = [
        s.key for piece in sy.pieces(given.statement) for s in sy.symbols(piece) if s.indices
    ]
    return sequences[:1] == [old.defines] and given not in new.company


class Memory:
    """All that has been given so far, by symbol: a later part may use it with no word."""

    def __init__(self) -> None:
        self.latest: dict[str, dict[object, Given]] = {}

    def keep(self, givens: Iterable[Given]) -> None:
        for given in givens:
            says = given.statement.says
            sort = given.name or (
                "=" if given.defines else says.relation if isinstance(says, Formula) else "?"
            )
            for key in given.subjects | given.constants:
                self.latest.setdefault(key, {})[sort, given.restricts and given.text[2:3]] = given

    def recall(self, scope: Scope, used: set[str], own: set[str]) -> None:
        """Brings back the meaning of each symbol in use that has none. `own` are defined anew."""
        known = used | {key for given in scope.givens for key in given.keys}
        todo, done = sorted(used), set(own)
        while todo:
            key = todo.pop()
            if key in done:
                continue
            done.add(key)
            declared = any(key in g.subjects for g in scope.givens)
            explained = any(key in g.keys and g.restricts or key == g.defines for g in scope.givens)
            current = scope.definition(key)
            todo += sorted(current.keys) if current else ()
            for given in reversed(list(self.latest.get(key, {}).values())[-8:]):
                if given in scope.givens or scope.bars(given):
                    continue
                if given.declares and key in given.subjects:
                    if not (declared or explained and given.defines):
                        method = given.company if given.statement.role == "update" else ()
                        back = [
                            given,
                            *(
                                g
                                for g in method
                                if g.declares
                                and not any(g.subjects & h.subjects for h in scope.givens)
                            ),
                        ]
                        scope.add(*back)
                        todo += sorted(k for g in back for k in g.keys)
                        known |= given.keys
                        declared = declared or bool(given.defines)
                    elif given.defines and not declared:
                        scope.doubt(given)
                elif key in given.constants and not explained and not scope.explicit:
                    scope.add(given, *(g for g in given.company if g.declares and not g.defines))
                    todo += sorted(given.keys)
                elif key in given.constants and not explained:
                    scope.doubt(given)
                elif given.keys <= known and not scope.explicit and given.reach != "section":
                    if given.restricts or not declared:
                        scope.doubt(given)
