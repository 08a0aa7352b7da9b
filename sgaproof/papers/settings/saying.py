"""Read a statement as terms, and tell what standard assumption it is, if any."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sgaproof.errors import InputError
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import TRUE, add_up, eq, grad, norm
from sgaproof.kernel.terms import Term, bind, fresh, substitute, subterms, variable
from sgaproof.language.sets import SET, inside, membership_in
from sgaproof.papers.document import Formula
from sgaproof.papers.notation import Read, Symbol, Vocabulary
from sgaproof.papers.prose.phrases import PHRASES
from sgaproof.papers.settings.clock import values_in
from sgaproof.papers.settings.conditions import (
    as_inequality,
    choice_of,
    with_choice,
    with_conditions,
)
from sgaproof.papers.settings.minima import problem_in, solution
from sgaproof.papers.settings.recognition import (
    Property,
    points_in,
    recognise,
    recognise_chances,
    recognise_divergence,
    recognise_equation,
    recognise_infimum,
)
from sgaproof.papers.settings.said import MAPS, STARS, Said, is_plain, names_a_point
from sgaproof.papers.statements import Phrase, Statement
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.theories.declaring import MAP

# The arguments of phrases that need not be terms.
WORDS = {"xi", "law", "set", "S", "replacement", "E", "given", "norm", "kind", "first"}
FUNCTIONS = {"f", "h", "F", "T", "P", "C"}
A_LAW = r"(\\math[a-z]+\s*)?\{?\\?([DPQ]|mu|nu|pi|rho)\}?(_\{?[a-z]\}?)?"  # that is only named
SUMMAND = re.compile(
    r"(?P<weight>.*?)(?:(?P<square>\\(?:lVert|\|)\s*\\cdot\s*\\(?:rVert|\|)(?:_2)?\^2)"
    r"|(?P<name>\\[a-zA-Z]+|[a-zA-Z])(?:\(\\cdot\))?)"
)
SPACE = r"\\mathbb\s*\{?R\}?\^\{?[a-zA-Z]\}?"
FOR_GOOD = r"(?i)\b(from now on|henceforth|throughout|in this section|assume|suppose|let)\b"
A_CASE = r"(?i)\b(if|when|or|not|may|can|either|unless|e\.g|example|instance|special|particular)\b"
OF_CONVEX_FUNCTIONS = {"convex", "strongly convex", "bounded gradients"}


def said_by(V: Vocabulary, statement: Statement, given: bool) -> list[Said]:
    """The parts of a given, or a claim as a whole. Raises `InputError` if it cannot be read."""
    if statement.says is None:
        raise InputError(f"these words were not understood: {statement.words}")
    if isinstance(statement.says, Phrase):
        return [_phrase(V, statement, statement.says)]
    if statement.says.relation == r"\sim" and re.fullmatch(A_LAW, statement.says.right.strip()):
        drawn = frozenset(s.term for s in V.names(statement.says.left) if s.random)
        return [Said(statement, property=Property("random", (None,)), named=drawn)]
    if statement.says.doubt:
        raise InputError(statement.says.doubt)
    if given and (everywhere := _whole_space(V, statement, statement.says)):
        return [everywhere]
    read = _in_the_index(V, statement, V.read(statement)) if given else V.read(statement)
    blanks = (x for x in points_in(read.term) if x.name == "point")  # as in f >= 0
    whole = Said(
        statement, read.term, None, (*(x for x in read.variables if x.op == "var"), *blanks)
    )
    whole = replace(whole, facts=tuple(read.facts), notes=read.notes, guesses=read.guesses)
    whole = with_conditions(V, whole, [*conjuncts(read.conditions)], given)
    if not given:
        return [replace(whole, term=as_inequality(V, whole.term))]
    if "arg" in statement.says.right and any(t.op == "forall" for t in subterms(whole.term)):
        return [_solved(V, whole, V.term(statement.says.left))]
    if fixed := _with_fixed_variables(whole):
        return fixed
    whole = _for_all_values(whole)
    if turned := _turned_divergence(V, whole):
        return turned
    parts = (with_choice(V, replace(whole, term=part)) for part in conjuncts([whole.term]))
    found = [replace(part, property=_recognised(V, part)) for part in parts]
    found = [replace(part, facts=()) if part.says("minimum value") else part for part in found]
    return found or [replace(whole, named=_introduced(V, statement.says.left))]


def _whole_space(V: Vocabulary, statement: Statement, says: Formula) -> Said | None:
    """With `C = R^d`, every point lies in C. A remark on that case assumes nothing."""
    if says.relation != "=" or statement.conditions or not re.fullmatch(SPACE, says.right.strip()):
        return None
    has_a_set = any(symbol.sort == SET for symbol in V.names(says.left))
    if not has_a_set or (X := V.term(says.left)).sort != SET:
        return None
    if not re.search(FOR_GOOD, statement.words) or re.search(A_CASE, statement.words):
        raise InputError(f"it is not clear that {X} is the whole space from here on")
    term = bind("forall", x := fresh(VECTOR), inside(x, X))
    return Said(statement, term, Property("the whole space", (X,)))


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


def _with_fixed_variables(said: Said) -> list[Said]:
    """In "for u in K, let L = f(u)", there is one u: L is not each f(u) at once."""
    if said.statement.role != "definition" or said.term.op != "eq":
        return []
    left, right = (side.variables for side in said.term.args)
    fixed = {x for x in said.variables if x.sort != INT and x in right - left}
    limits = [c for c in said.conditions if not fixed.isdisjoint(c.variables)]
    if head(said.term.args[0]).op != "var" or not (limits or any(x.sort != VECTOR for x in fixed)):
        return []
    said = replace(
        said,
        variables=tuple(x for x in said.variables if x not in fixed),
        conditions=tuple(c for c in said.conditions if c not in limits),
    )
    is_at_hand = said.statement.region.kind in ("theorem", "proof")
    return [said, *(Said(said.statement, limit) for limit in limits if is_at_hand)]


def _for_all_values(said: Said) -> Said:
    """A bound on a supremum is one on each value."""
    top, bound = said.term.args if said.term.op == "le" else (TRUE, TRUE)
    is_a_supremum = top.op == "var" and top.name.startswith(("sup_", "max_")) and not bound.random
    if not is_a_supremum or len(said.facts) != 1 or said.facts[0].op != "forall":
        return said
    return replace(said, term=substitute(said.facts[0], {top: bound}, pathwise=True), facts=())


def _turned_divergence(V: Vocabulary, said: Said) -> list[Said]:
    """Some write V(x, z) for the Bregman divergence D(z, x)."""
    left, value = said.term.args if said.term.op == "eq" else (TRUE, TRUE)
    if head(left).sort != (VECTOR, COST) or len(points := indices(left)) != 2:
        return []
    D = variable(f"{head(left)}_turned", (VECTOR, COST))
    if not (found := recognise_divergence(eq(D(*points[::-1]), value))):
        return []
    V.symbols.setdefault(
        D.name, Symbol(D.name, D.name, D.sort, role="bregman", of=(str(found[1][1]),))
    )
    return [
        replace(said, term=eq(left, D(*points[::-1]))),
        replace(said, term=TRUE, property=found),
    ]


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
        if (point := said.argmin) is None:
            continue
        for left, value in (s.term.args for s in givens if s.term.op == "eq"):
            f, places = head(left), indices(left)
            is_general = all(x.op == "var" for x in places) and f not in value.variables
            if (
                f.sort in (COST, (INT, COST), (VECTOR, COST))
                and f in said.symbols
                and is_general
                and places
            ):
                for x in reversed(places):
                    value = bind("lambda", x, value)
                solved = _solved(V, said.changed({f: value}), point)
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
    choice = choice_of(V, f, g)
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
