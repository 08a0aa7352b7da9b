"""What a statement says, as terms in the paper's own symbols and indices."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import TRUE, add_up, dot, eq, grad, norm
from sgaproof.kernel.terms import Term, bind, fresh, substitute, subterms, variable
from sgaproof.language.sets import membership_in
from sgaproof.papers.document import Formula
from sgaproof.papers.notation import Read, Vocabulary
from sgaproof.papers.prose.phrases import PHRASES
from sgaproof.papers.settings.clock import lower_bound, values_in
from sgaproof.papers.settings.minima import Map, problem_in, solution
from sgaproof.papers.settings.recognition import (
    Property,
    points_in,
    recognise,
    recognise_chances,
    recognise_divergence,
    recognise_equation,
    recognise_infimum,
)
from sgaproof.papers.statements import Phrase, Statement
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.members import in_range
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.theories.declaring import MAP, everywhere

Maybe = Term | None
# The arguments of phrases that need not be terms.
WORDS = {"xi", "law", "set", "S", "replacement", "E", "given", "norm", "kind", "first"}
FUNCTIONS = {"f", "h", "F", "T", "P", "C"}
MAPS = (MAP, (REAL, MAP), (VECTOR, COST))  # a projection, a proximal map and a divergence
STARS = ("_star", "_opt", "_ast", "_min")  # the marks of a solution
SUMMAND = re.compile(
    r"(?P<weight>.*?)(?:(?P<square>\\(?:lVert|\|)\s*\\cdot\s*\\(?:rVert|\|)(?:_2)?\^2)"
    r"|(?P<name>\\[a-zA-Z]+|[a-zA-Z])(?:\(\\cdot\))?)"
)
OF_CONVEX_FUNCTIONS = {"convex", "strongly convex", "bounded gradients"}


class Missed(NamedTuple):
    """A given that is not in the setting."""

    statement: Statement
    cause: str
    names: frozenset[str] | None  # of the symbols that it speaks of; None if they are not known
    defines: frozenset[str] = frozenset()  # of a definition, those on the side that is defined
    constants: frozenset[str] = frozenset()  # the real constants that are surely written in it


@dataclass(frozen=True, eq=False)
class Said:
    """One formula or one property. Its `variables` are free in it, and stand for all values."""

    statement: Statement
    term: Term = TRUE
    property: Property | None = None
    variables: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()
    since: int | None = None  # the first index for which it is stated
    until: tuple[Term, ...] = ()  # the conditions that end that range
    maps: tuple[Map, ...] = ()  # those in which an argmin has been written
    argmin: Maybe = None  # the point, if it is an argmin that no map gives
    facts: tuple[Term, ...] = ()  # the definitions of the helper symbols in it
    notes: tuple[str, ...] = ()
    named: frozenset[Term] = frozenset()  # the subjects of a phrase
    # Each choice of subgradients in it, with its function. `every` has those that stand for any.
    choices: dict[Term, Term] = field(default_factory=dict)
    every: dict[Term, Term] = field(default_factory=dict)

    @cached_property
    def terms(self) -> list[Term]:
        arguments = self.arguments if self.property else (self.term, *self.conditions)
        return [term for term in (*arguments, *self.facts) if term is not None]

    @cached_property
    def symbols(self) -> frozenset[Term]:
        made_of = (x for made in self.maps for x in made.of if x is not None)
        whole = (*self.terms, *self.choices.values(), *made_of)
        return self.named.union(*(term.variables for term in whole)).difference(self.variables)

    @cached_property
    def arguments(self) -> tuple[Maybe, ...]:
        return self.property.arguments if self.property else ()

    def is_about(self, symbol: Term) -> bool:
        """Whether a symbol is the subject of its property, be it random here or not."""
        subjects = (symbol_of(t) for t in self.arguments[:1] if t is not None)
        return any(x.op == "var" and x.name == str(symbol) for x in (*subjects, *self.named))

    def says(self, *names: str) -> bool:
        return self.property is not None and self.property.name in names

    def mapped(self, new: Callable[[Term], Term]) -> Said:
        """The same, with each of its terms changed."""
        found = self.property
        found = found and Property(found.name, tuple(x if x is None else new(x) for x in found[1]))
        conditions = tuple(map(new, self.conditions))
        return replace(self, term=new(self.term), property=found, conditions=conditions)

    def changed(self, values: dict[Term, Term]) -> Said:
        return self.mapped(lambda term: substitute(term, values, pathwise=True))


def said_by(V: Vocabulary, statement: Statement, given: bool) -> list[Said]:
    """The parts of a given, or a claim as a whole. Raises `InputError` if it cannot be read."""
    if statement.says is None:
        raise InputError(f"these words were not understood: {statement.words}")
    if isinstance(statement.says, Phrase):
        return [_phrase(V, statement, statement.says)]
    if statement.says.doubt:
        raise InputError(statement.says.doubt)
    read = _in_the_index(V, statement, V.read(statement)) if given else V.read(statement)
    blanks = (x for x in points_in(read.term) if x.name == "point")  # as in f >= 0
    whole = Said(
        statement, read.term, None, (*(x for x in read.variables if x.op == "var"), *blanks)
    )
    whole = replace(whole, facts=tuple(read.facts), notes=tuple(read.notes))
    whole = with_conditions(V, whole, [*conjuncts(read.conditions)], given)
    if not given:
        return [replace(whole, term=_as_inequality(V, whole.term))]
    if "arg" in statement.says.right and any(t.op == "forall" for t in subterms(whole.term)):
        return [_solved(V, whole, V.term(statement.says.left))]
    whole = _for_all_values(whole)
    parts = (_with_choice(V, replace(whole, term=part)) for part in conjuncts([whole.term]))
    found = [replace(part, property=_recognised(V, part)) for part in parts]
    found = [replace(part, facts=()) if part.says("minimum value") else part for part in found]
    return found or [replace(whole, named=_introduced(V, statement.says.left))]


def _in_the_index(V: Vocabulary, statement: Statement, read: Read) -> Read:
    """A method and its assumptions may be set out with another letter than a proof uses."""
    sequences = {s.term for s in V.symbols.values() if s.indices[:1] == ("time",)}
    letters = {j for _, time in values_in(sequences, read.term) for j in time.variables}
    is_general = statement.role == "update" or statement.region.kind not in ("theorem", "proof")
    if len(letters) != 1 or V.index in read.term.variables or statement.local or not is_general:
        return read
    if any("loop" in symbol.indices for symbol in V.symbols.values()):
        return read  # the other letter counts the outer loop
    usual = ("k", "t") if statement.role == "assumption" else ("k", "t", "n")
    if (j := letters.pop()).name not in usual or j.sort != INT:
        return read
    term, *conditions = (substitute(t, {j: V.index}) for t in (read.term, *read.conditions))
    return read._replace(term=term, conditions=tuple(conditions))


def _for_all_values(said: Said) -> Said:
    """A bound on a supremum is one on each value."""
    top, bound = said.term.args if said.term.op == "le" else (TRUE, TRUE)
    is_a_supremum = top.op == "var" and top.name.startswith(("sup_", "max_")) and not bound.random
    if not is_a_supremum or len(said.facts) != 1 or said.facts[0].op != "forall":
        return said
    return replace(said, term=substitute(said.facts[0], {top: bound}, pathwise=True), facts=())


def _introduced(V: Vocabulary, latex: str) -> frozenset[Term]:
    """The symbols of a formula that only gives their sorts."""
    with suppress(InputError):
        return frozenset([V.symbol(latex).term])
    return frozenset()


def _solved(V: Vocabulary, said: Said, point: Term) -> Said:
    """An argmin as a minimiser, or as the value of a projection or the like, if it is one."""
    if not (problem := problem_in(said.term, point)) or said.conditions:
        return said
    if point.op == "var" and point.name.endswith(STARS) and V.index not in said.term.variables:
        return replace(said, property=Property("minimiser", (point, *problem)))
    if not (found := solution(V, *problem)):
        return replace(said, argmin=point)
    value, maps = found
    return replace(said, term=TRUE if same(point, value) else eq(point, value), maps=maps)


def with_objectives(V: Vocabulary, givens: Sequence[Said], _: Sequence[Said]) -> list[Said]:
    """An argmin of a function that a formula defines may be a projection too."""
    found = []
    for said in givens:
        found.append(said)
        for left, value in (
            s.term.args for s in givens if said.argmin is not None and s.term.op == "eq"
        ):
            f, places = head(left), indices(left)
            is_general = all(x.op == "var" for x in places) and f not in value.variables
            if f.sort in (COST, (INT, COST)) and f in said.symbols and is_general and places:
                for x in reversed(places):
                    value = bind("lambda", x, value)
                solved = _solved(V, said.changed({f: value}), said.argmin)
                found[-1] = solved if solved.maps else said
    return found


def _phrase(V: Vocabulary, statement: Statement, phrase: Phrase) -> Said:
    roles, first = PHRASES[phrase.name], phrase.arguments[0]
    is_words = phrase.name in ("filtration", "uniform index", "index")
    arguments = tuple(
        _argument(V, role, latex) if latex and not is_words and role not in WORDS else None
        for role, latex in zip(roles, phrase.arguments, strict=True)
    )
    is_drawn = roles[0] == "xi" or phrase.name == "uniform index"
    named = frozenset(s.term for s in V.names(first) if is_drawn and s.random)
    found = Said(statement, property=Property(phrase.name, arguments), named=named)
    found = with_conditions(V, found, [*conjuncts(V.read(statement).conditions)], given=True)
    if found.conditions:
        raise InputError(f"{statement.words} is said only if {found.conditions[0]}")
    if phrase.name != "subgradient":
        return found
    g, f, at = arguments
    if g is None or f is None or (at is None and g.sort != MAP):
        raise InputError("it does not say at which point the subgradient is taken")
    if at is None:
        return replace(found, choices={g: f})
    choice = _choice(V, f, g)
    return replace(found, term=eq(g, choice(at)), property=None, choices={choice: f})


def _argument(V: Vocabulary, role: str, latex: str) -> Term | None:
    """A function is named without its point, and perhaps without its indices."""
    if role in ("on", "over") and "mathbb" in latex and "+" not in latex:
        return None
    if role in ("D", "P") and (maps := [s for s in V.names(latex) if s.sort in MAPS]):
        return min(maps, key=lambda symbol: symbol.name).term
    is_a_map = role == "g" and len(latex) == 1 and V.symbol(latex).sort in (MAP, (INT, MAP))
    if role not in FUNCTIONS and not is_a_map and not re.fullmatch(r"\\nabla [^(]*", latex):
        return V.term(latex)
    latex = latex.rpartition(r"\mapsto")[2].strip()
    if re.search("[+-]", re.sub(r"\{.*?\}", "", latex)):
        return _sum_of_functions(V, latex)
    symbol, members = V.symbol(latex), iter(V.members)
    places = (V.index if kind == "time" else next(members, V.index) for kind in symbol.indices)
    return grad(symbol.term(*places)) if "nabla" in latex else symbol.term(*places)


def _sum_of_functions(V: Vocabulary, latex: str) -> Term:
    """Such as `f + h`, `L h - f` or `L/2 |.|^2 - f`."""
    x, values = fresh(VECTOR), []
    for sign, part in re.findall(r"([+-]?)((?:\{[^{}]*\}|[^+-])+)", latex):
        found = SUMMAND.fullmatch(part.strip())
        value = found and (norm(x) ** 2 if found["square"] else V.symbol(found["name"]).term)
        weight = V.term(found["weight"]) if found and found["weight"].strip() else None
        if value is None or (value.op == "var" and value.sort != COST):
            raise InputError(f"{latex} is not a function that has a name, nor a sum of such")
        value = value(x) if value.sort == COST else value
        value = value if weight is None else weight * value
        values.append(-value if sign == "-" else value)
    return bind("lambda", x, add_up(values))


def with_conditions(V: Vocabulary, said: Said, conditions: list[Term], given: bool) -> Said:
    """Sort out the range of the index, those of members, and `for all subgradients g`."""
    k, kept = V.index, []
    ranges = {x for i, n in V.members.items() if n is not None for x in in_range(i, n).args}
    for condition in (c for c in conditions if c not in ranges):
        low, high = condition.args if condition.op in ("le", "lt") else (TRUE, TRUE)
        if (found := _subgradient_in(V, condition)) and found[0].op == "var":
            g, f, point = found
            choice = _choice(V, f, variable("any") if given else g)
            others = tuple(x for x in said.variables if x is not g)
            said = replace(said.changed({g: choice(point)}), variables=others)
            if given:
                said = replace(said, every=said.every | {choice: f})
            else:
                said = replace(said, choices=said.choices | {choice: f})
        elif (first := lower_bound(condition, k)) is not None:
            said = replace(said, since=first if said.since is None else max(first, said.since))
        elif low is k and high.sort == INT and not high.random:
            said = replace(said, until=(*said.until, condition))
        else:
            kept.append(_as_inequality(V, condition))
    return replace(said, conditions=(*said.conditions, *kept))


def _subgradient_in(V: Vocabulary, formula: Term) -> tuple[Term, Term, Term] | None:
    """The g, f and x of `g in ∂f(x)`."""
    g, where = membership_in(formula) or (TRUE, TRUE)
    symbol = V.symbols.get(head(where).name) if head(where).op == "var" else None
    if symbol is None or symbol.role != "subdifferential":
        return None
    *members, point = indices(where)
    return g, V.symbols[symbol.of[0]].term(*members), point


def _choice(V: Vocabulary, f: Term, g: Term) -> Term:
    """A map that gives a subgradient of f at each point. Each symbol g has its own."""
    sort: Sort = MAP
    for _ in indices(f):
        sort = (INT, sort)
    own = next((x.name for x in subterms(g) if x.op == "var" and x.sort != INT), "zero")
    return variable(f"{own}_of_{head(f).name}", sort, head(f).random)(*indices(f))


def _with_choice(V: Vocabulary, said: Said) -> Said:
    if not (found := _subgradient_in(V, said.term)):
        return said
    g, f, point = found
    choice = _choice(V, f, g)
    return replace(said, term=eq(g, choice(point)), choices=said.choices | {choice: f})


def _as_inequality(V: Vocabulary, formula: Term) -> Term:
    if not (found := _subgradient_in(V, formula)):
        return formula
    g, f, x = found
    return everywhere(lambda u: f(x) + dot(g, u - x) <= f(u))


def _recognised(V: Vocabulary, said: Said) -> Property | None:
    """The class that a formula defines. One that is not quantified has its plain vectors free."""
    if said.statement.local:
        return None
    if said.term.op == "eq" and not said.conditions:
        sizes = {i: n for i, n in V.members.items() if n is not None}
        points = [x for x in points_in(said.term) if x in said.variables or is_plain(x)]
        found = recognise_equation(said.term, points[0], sizes) if len(points) == 1 else None
        return (
            found
            or recognise_infimum(said.term, said.facts)
            or recognise_divergence(said.term)
            or recognise_chances(said.term)
        )
    term = substitute(said.term, {g: grad(f) for g, f in said.every.items() if g.op == "var"})
    points = [x for x in points_in(term) if x in said.variables]
    is_general = said.statement.role == "assumption" and not names_a_point(said.statement)
    if is_general and not points_in(*said.variables):
        points = [x for x in points_in(term) if is_plain(x)]
        points = points if len(points) == 2 else []
    places = [membership_in(condition) for condition in said.conditions]
    sets = {place[1] for place in places if place}
    if places and (len(sets) != 1 or {p and p[0] for p in places} != set(points)):
        return None
    if len(points) not in (1, 2) or any(x.sort == (INT, VECTOR) for x in term.variables):
        return None
    found = recognise(term, points, next(iter(sets), None))
    if found and said.every:
        is_convex = found.name in OF_CONVEX_FUNCTIONS
        return found if is_convex and found.arguments[0] in said.every.values() else None
    if found and found.name == "bounded gradients":  # it says nothing of other subgradients
        return None
    return found


def is_plain(x: Term) -> bool:
    """Whether a name has no star or other mark, and so may stand for any point."""
    return not x.random and "_" not in re.sub("_(bold|prime)|_+$", "", x.name)


def names_a_point(statement: Statement) -> bool:
    """Whether its words may bring in a particular point."""
    picked = r"\b(Let|Fix) \$[a-z]\b[^$]*\$ (and \$[^$]*\$ )?(be )?(such that|satisfy)\b"
    named = r"\b(points?|vectors?|some|exists?|there is)\b"
    return bool(re.search(f"{named}|{picked}", statement.words))


def symbol_of(term: Term) -> Term:
    """The f of `f`, `f(i)`, `f(x)` and `grad(f)(x)`."""
    return symbol_of(term.args[0]) if term.op in ("call", "grad", "hessian") else term


def latex_in(statement: Statement) -> Iterator[str]:
    """All the mathematics of a statement."""
    says = statement.says
    for formula in (says, *statement.conditions):
        yield from (formula.left, formula.right) if isinstance(formula, Formula) else ()
    yield from says.arguments if isinstance(says, Phrase) else ()
    yield from statement.mentions
