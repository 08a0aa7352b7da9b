"""A claim with its hypotheses, and its names: those that stand for a value, or could mislead."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from textwrap import dedent
from typing import Any, NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import TRUE, all_of, implies
from sgaproof.kernel.terms import Term, substitute, subterms, variable
from sgaproof.language import parse, read_claim, to_text
from sgaproof.language.claims import PI, PI_BOUNDS
from sgaproof.language.names import as_product
from sgaproof.search.claims.lines import Line, as_text
from sgaproof.search.claims.values import has_transcendentals
from sgaproof.search.domains import definedness
from sgaproof.semantics.algebraic import Irrational
from sgaproof.semantics.coordinates import conjuncts, is_interpreted, variables_of
from sgaproof.semantics.exact import Evaluation, Point, satisfies

_DIGITS = Fraction("3.141592653589793238462643383279502884197")
PI_ENCLOSED = Irrational(_DIGITS, _DIGITS + Fraction(1, 10**39))


class Statement(NamedTuple):
    given: tuple[Term, ...]
    claim: Term

    @staticmethod
    def read(claim: Any, given: Any = (), vectors: Any = ()) -> "Statement":
        reading = read_claim(claim, given, vectors)
        return Statement(tuple(reading.given), reading.claim).checked()

    def checked(self) -> "Statement":
        """The statement, if it speaks of real numbers and vectors alone."""
        for term in subterms(*self.given, self.claim):
            odd = term.op == "var" and (term.sort not in (REAL, VECTOR) or term.random)
            if odd or not is_interpreted(term):
                advice = f"name {term}, or write a proof"
                raise InputError(f"a claim is about real numbers and vectors; {advice}")
        return self

    @property
    def obligations(self) -> list[Term]:
        return definedness(*self.given, self.claim)

    @property
    def assumed(self) -> list[Term]:
        """The hypotheses, and the claim's condition if it is an implication."""
        return [*self.given, *(self.claim.args[:1] if self.claim.op == "implies" else ())]

    @property
    def formula(self) -> Term:
        """What the kernel certifies: wherever the hypotheses hold, all is defined and true."""
        return implies(*self.given, all_of([*self.obligations, self.claim]))

    def follows_from(self, formula: Term) -> bool:
        """Whether a formula is that of this statement, or the same with no guards."""
        unguarded = all_of([*obligations(*self.given, self.claim), self.claim])
        return formula in (self.formula, implies(*self.given, unguarded))

    @property
    def variables(self) -> list[Term]:
        return variables_of([*self.given, self.claim])

    @property
    def vectors(self) -> list[str]:
        return sorted(x.name for x in self.variables if x.sort == VECTOR)

    def lines(self) -> Iterator[Line]:
        """The echo of how it was read."""
        if self.vectors:
            yield Line(1, f"vectors {', '.join(self.vectors)}")
        for hypothesis in self.given:
            yield Line(1, "known   " if hypothesis is PI_BOUNDS else "given   ", hypothesis)
        yield Line(1, "claim   ", self.claim)

    def __repr__(self) -> str:
        return dedent(as_text(self.lines()))

    def substituted(self, values: Mapping[Term, Term]) -> "Statement":
        given = tuple(substitute(hypothesis, values) for hypothesis in self.given)
        return Statement(given, substitute(self.claim, values))

    def to_dict(self) -> dict[str, Any]:
        """The arguments of `prove` that read as this statement."""
        given = list(map(to_text, self.given))
        return {"claim": to_text(self.claim), "given": given, "vectors": self.vectors}

    def is_written_as(self, written: Mapping[str, Any]) -> bool:
        """Whether what `to_dict` once gave says the same as this statement, in its own names."""
        claim, given, vectors = (written.get(key) for key in ("claim", "given", "vectors"))
        if vectors != self.vectors or not isinstance(given, list) or len(given) != len(self.given):
            return False
        names = {x.name: x for x in self.variables}
        texts: list[Any] = [*given, claim]
        try:
            read = [parse(text, names) for text in texts]
        except InputError:
            return False
        own = [*self.given, self.claim]
        return all(map(same, read, own)) and _needs(*read) == _needs(*own)

    def standard_names(self) -> dict[Term, Term]:
        """Names for the search, so that the user's cannot sway it: the claim's come first."""
        (given, claim), numbers = self, dict[Term, int]()
        parts = {formula: list(subterms(formula)) for formula in (claim, *given)}

        def shape(formula: Term) -> tuple[object, ...]:
            place = {term: k for k, term in enumerate(parts[formula])}
            linked = not formula.variables.isdisjoint(numbers)
            rows = [
                (t.op, t.sort, [numbers.get(t, -1)])
                if t.op == "var"
                else (t.op, str(t.data), [place[arg] for arg in t.args])
                for t in parts[formula]
            ]
            return linked, len(rows), rows

        waiting = [claim]
        while waiting:
            for term in parts[max(waiting, key=shape)]:
                if term.op == "var":
                    numbers.setdefault(term, len(numbers))
            waiting = [formula for formula in given if not formula.variables <= numbers.keys()]
        return {var: variable(f"v{k:03}", var.sort, var.random) for var, k in numbers.items()}

    def at_pi(self, point: Point) -> Point | None:
        """A counterexample with pi itself in place of a number near it, if it still is one."""
        if PI_BOUNDS not in self.given:
            return point

        def names_pi(name: Term, value: Term) -> bool:
            return name is not PI and name.sort == REAL and PI in value.variables

        given, claim = inline_names(self.given, self.claim, names_pi)
        exact = point | {PI: PI_ENCLOSED}
        if not satisfies(exact, [*given, ~claim]):
            return None
        return {x: Evaluation(exact).value(inline_names(self.given, x, names_pi)[1]) for x in exact}

    def caveats(self) -> Iterator[str]:
        """The names that a reader may take in another sense. Raise if nothing tells which."""
        scalars = {x.name: x for x in self.variables if x.sort == REAL}
        for name, x in scalars.items():
            constrained = any(x in hypothesis.variables for hypothesis in self.given)
            if factors := as_product(name, scalars):
                product, own = "*".join(factors), "_".join(factors)
                if not constrained:
                    raise InputError(
                        f"{name} is ambiguous: write either {product} or one name, {own}"
                    )
                yield f"{name} is read as one variable, and not as {product}"
            elif name == "e" and len(self.variables) == 1 and not constrained:
                raise InputError("e is ambiguous: write either exp(1) or a variable, such as x")
            elif name == "e":
                yield "e is read as a variable; Euler's number is exp(1)"
            elif x is PI and PI_BOUNDS not in self.given:
                why = "it is a symbol or has a hypothesis of its own"
                yield f"pi is read as a variable, since {why}"


def _needs(*formulas: Term) -> set[Term]:
    """Where the formulas are defined, which their normal forms may forget."""
    return {canonical(need) for need in obligations(*formulas) if need.variables}


def inline_names(
    given: Sequence[Term], goal: Term, chosen: Callable[[Term, Term], bool]
) -> tuple[list[Term], Term]:
    """The facts and the goal, with the value in place of each chosen name."""
    given = list(conjuncts(given))
    for fact in given:
        for name, value in [fact.args, fact.args[::-1]] if fact.op == "eq" else []:
            if name.op == "var" and name not in value.variables and chosen(name, value):
                rest = [substitute(other, {name: value}) for other in given if other is not fact]
                return inline_names(rest, substitute(goal, {name: value}), chosen)
    return given, goal


def without_transcendental_names(given: Sequence[Term]) -> list[Term]:
    """The facts, without names that can have no exact value, as in `y == exp(1)`."""
    facts, _ = inline_names(given, TRUE, lambda x, v: x.sort == REAL and has_transcendentals(v))
    return facts
