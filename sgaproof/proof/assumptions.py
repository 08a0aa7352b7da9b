"""An assumption, such as a class of functions or a kind of draw, as one object."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from itertools import combinations
from string import Formatter
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Like, Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.errors import ProofError

if TYPE_CHECKING:
    from sgaproof.proof.context import Context
    from sgaproof.proof.result import Result

Hypothesis: TypeAlias = "Like | str | Result | Assumption"
Fact: TypeAlias = "Result | Theorem"

MAX_POINTS = 4  # the pairs of more points would swamp the search
ANY_VECTOR = (VECTOR, True)  # the variable of a formula for all vectors, random ones too


class Assumption(ABC):
    """A class of functions or a kind of draw. `S.assume` puts one in force.

    A subclass must give its `hypotheses`, and its first attribute is the symbol that it is about.
    All else is optional: a `sentence`, `samples` for the search for instances, `consequences`
    such as finite moments, and further inequalities `between` two points. By default, steps try
    the hypotheses at the points in play. Whatever else it offers is a result that the kernel has
    checked, and every sample is checked exactly, so a faulty subclass proves nothing false.

    Examples:
        >>> class Contraction(sga.Assumption):
        ...     sentence = "{T} is a contraction with modulus {q}"
        ...
        ...     def __init__(self, T, q):
        ...         self.T, self.q = T, q
        ...
        ...     def hypotheses(self, S):
        ...         T, q = self.T, self.q
        ...         yield S.for_all("x y", f"norm({T}(x) - {T}(y)) <= ({q})*norm(x - y)")
        ...
        ...     def samples(self, S):
        ...         return {self.T: ["$a*y + $m*unit1"]}
        >>> S = sga.Setting("0 < q < 1")
        >>> contracts = S.assume(Contraction(S.vector_field("T"), "q"))
        >>> a, b = S.vector("a"), S.vector("b")
        >>> shorter = S.prove("norm(T(a) - T(b)) <= norm(a - b)")
        >>> shorter.status, shorter.assumptions
        ('proved', [T is a contraction with modulus q])
    """

    sentence: str = ""
    """How a document states it, beside its formulas. A name in braces is one of its attributes.

    With a sentence it describes the model, as `S.cost` does, and results do not repeat it.
    """
    solution: Term | None = None
    """A point that it singles out, such as a minimiser, which is then always in play."""
    shares_points: ClassVar[bool] = True
    """Whether the points at which its subject is called are in play for other functions too."""

    # `S.assume` puts a copy in force, and gives it these:
    subject: Term | None = None
    """The symbol that it is about."""
    assumed: Sequence[Result] = ()
    """Its hypotheses, as results. Call one at some points to use it there."""
    formulas: Sequence[Term] = ()
    """Its hypotheses, as they stand in `Result.hypotheses`."""
    words: Sequence[str | Term] = ()
    """Its sentence in pieces: words, and the terms between them."""

    @abstractmethod
    def hypotheses(self, S: Context) -> Iterable[Hypothesis]:
        """Yield what is assumed: formulas, as text or terms, or other assumptions.

        To keep later steps from using a formula unasked, yield `S.assume(..., automatic=False)`.

        Args:
            S: The setting, in whose names text is read.
        """

    def consequences(self, S: Context) -> Iterable[Fact]:
        """Yield results that every later step may use unasked, such as finite moments.

        Args:
            S: The setting, in which the hypotheses are now in force.
        """
        return ()

    def between(self, S: Context, x: Term, y: Term) -> Iterable[Fact]:
        """Yield what it says of two points: by default its hypotheses there, in both orders.

        Args:
            S: The setting of the step that asks.
            x: One point.
            y: Another point.
        """
        found: dict[Term, Theorem] = {}
        for law in self._on_pairs():
            for fact in instances(S, law, [(x, y), (y, x)]):
                found.setdefault(canonical(fact.statement), fact)
        return found.values()

    def inequalities(self, S: Context, points: Points) -> Iterable[Fact]:
        """Yield results for a step that has failed without them: by default, `between` each pair.

        Args:
            S: The setting of that step.
            points: The points in play there.
        """
        for x, y in combinations(points.of_formulas(*(r.statement for r in self.assumed)), 2):
            yield from self.between(S, x, y)

    def samples(self, S: Context) -> Mapping[Any, Sequence[Any]]:
        """For each of its symbols, families of values to try first in the search for an instance.

        A family is a value as `S.example` takes it, with coefficients that the search solves for:
        `$a` and `$b` are positive, `$m` and `$n` are best 0, and `$x` and `$z` are best 1.

        Args:
            S: The setting.
        """
        return {}

    @classmethod
    def find(cls, S: Context, subject: Term) -> Self | None:
        """The last assumption of this class that was put in force on a symbol, or None.

        Args:
            S: The setting.
            subject: The symbol.
        """
        found = (a for a in reversed(S._assumptions) if a.subject is subject)
        return next((a for a in found if isinstance(a, cls)), None)

    def at(self, S: Context, *points: Term) -> Theorem:
        """Its first hypothesis at some points, as a fact to yield.

        Args:
            S: The setting.
            points: One for each variable of the hypothesis.
        """
        return S._scope.instantiate(self.assumed[0].proof, points)

    def _on_pairs(self) -> list[Theorem]:
        return [result.proof for result in self.assumed if arity(result.statement) == 2]

    def __repr__(self) -> str:
        return "".join(map(str, self.words)) or type(self).__name__


@dataclass(frozen=True)
class Points:
    """The points in play at a step, at most four in each list.

    Attributes:
        calls: Each call of a function at a vector, in the goal or in a fact that bears on it.
        vectors: The vectors in the goal's norms and inner products that the past knows.
        known: The arguments that the past knows, then the solutions, then those that earlier
            draws of this index have moved.
        solutions: The points that assumptions single out, such as minimisers.
    """

    calls: Sequence[Term]
    vectors: Sequence[Term]
    known: Sequence[Term]
    solutions: Sequence[Term]

    @property
    def iterates(self) -> list[Term]:
        """The known points that are not solutions."""
        return [x for x in self.known if x not in self.solutions]

    def of(self, *functions: Term) -> list[Term]:
        """The points at which some functions are called.

        Args:
            functions: Such as `f` and `grad(f)`.
        """
        calls = [call.args for call in self.calls]
        arguments = (x for f in functions for head, x in calls if head is f)
        return list({canonical(x): x for x in arguments}.values())[:MAX_POINTS]

    def of_formulas(self, *formulas: Term) -> Sequence[Term]:
        """The points of the functions that some formulas call; if they call none, `vectors`.

        Args:
            formulas: Hypotheses for all vectors.
        """
        calls = (t.args for t in subterms(*formulas) if t.op == "call")
        functions = dict.fromkeys(f for f, x in calls if x.sort == VECTOR)
        return self.of(*functions) if functions else self.vectors


def arity(formula: Term) -> int:
    """For how many vectors a formula is stated."""
    count = 0
    while formula.op in ("forall", "implies"):
        count += formula.op == "forall" and formula.data == ANY_VECTOR
        formula = formula.args[-1]
    return count


def instances(S: Context, law: Theorem, places: Iterable[Sequence[Term]]) -> Iterator[Theorem]:
    """A fact for all vectors, at each of the places where its conditions plainly hold."""
    for points in places:
        with suppress(ProofError):
            yield S._scope.detach(S._scope.instantiate(law, points, effort=0), effort=0)


def put_in_force(S: Context, given: Assumption, label: str = "") -> Result:
    """Assume the hypotheses of an assumption, keep its consequences, and enter a copy of it."""
    assumption = copy(given)
    state = vars(assumption)  # written to directly, since a subclass may be a frozen dataclass
    for name, first in list(state.items())[:1]:
        state[name] = first = S._names.get(first, first) if isinstance(first, str) else first
        state["subject"] = first if isinstance(first, Term) else None
    with _in(assumption, "hypotheses"):
        yielded = [_assume(S, h) for h in _each(assumption.hypotheses(S))]
        if not yielded:
            raise InputError("nothing is assumed; yield a formula")
    state["assumed"] = own = [result for result, is_own in yielded if is_own]
    stated = frozenset().union(*(result.proof.hypotheses for result in own)) - {S.index >= 0}
    state["formulas"] = [h for h in S._scope.declared if h in stated]
    with _in(assumption, "sentence"):
        state["words"] = list(_words(S, assumption))
    S._assumptions.append(assumption)
    if assumption.words:
        S._model.update(stated)
    with _in(assumption, "consequences"), _assuming_nothing(S):
        for fact in _each(assumption.consequences(S)):
            theorem = _theorem(S, fact)
            S._scope.keep(theorem) if fact is theorem else S.remember(fact)
    results = [result for result, _ in yielded]
    return S.bundle(results, label) if label or results[1:] else results[0]


def _assume(S: Context, hypothesis: Any) -> tuple[Result, bool]:
    """What was yielded as a result, and whether it is a formula and not another assumption."""
    if isinstance(hypothesis, Assumption):
        return S.assume(hypothesis), False
    if getattr(hypothesis, "kind", None) == "assumption":
        return hypothesis, True
    if not isinstance(hypothesis, str | Term):
        raise InputError(f"expected a formula, as text or as a term, got {hypothesis!r}")
    formula = S._formula(hypothesis, "a hypothesis")
    # No one call has both points of a pair, so `inequalities` chooses them.
    return S.assume(formula, automatic=arity(formula) != 2), True


def _words(S: Context, assumption: Assumption) -> Iterator[str | Term]:
    try:
        pieces = list(Formatter().parse(assumption.sentence))
    except (TypeError, ValueError):
        raise InputError("expected text, with the names of attributes in braces") from None
    for words, name, _, _ in pieces:
        yield words
        if name is not None:
            if not hasattr(assumption, name):
                raise InputError(f"there is no attribute {{{name}}}")
            yield S[getattr(assumption, name)]


def offered(S: Context, assumption: Assumption, method: str, *where: Any) -> list[Theorem]:
    """What `inequalities` or `between` yields, as theorems that hold in a setting."""
    with _in(assumption, method), _assuming_nothing(S):
        return [_theorem(S, fact) for fact in _each(getattr(assumption, method)(S, *where))]


def samples_of(S: Context, symbol: Term) -> list[Any]:
    """The families of values that the assumptions in force give for a symbol, the last first."""
    found: list[Any] = []
    for assumption in reversed(S._assumptions):
        with _in(assumption, "samples"):
            samples = assumption.samples(S)
            if not isinstance(samples, Mapping):
                raise InputError(f"expected a list of values for each symbol, got {samples!r}")
            for key, families in samples.items():
                if str(key) not in S._names:
                    raise InputError(f"the setting has no symbol {key}")
                if not isinstance(families, list | tuple):
                    raise InputError(f"expected a list of values for {key}, got {families!r}")
                if str(key) == symbol.name:
                    found += [family for family in families if family not in found]
    return found


def _each(items: Any) -> Iterable[Any]:
    """A method may return one item, or none, in place of yielding."""
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _theorem(S: Context, fact: Any) -> Theorem:
    if isinstance(fact, Theorem):
        return fact
    if isinstance(fact, str | Term):
        raise InputError(f"{fact} is not proved; yield a result, such as that of `S.prove`")
    [theorem] = S._adopt([fact])
    return theorem


@contextmanager
def _in(assumption: Assumption, method: str) -> Iterator[None]:
    """Name the method of a user's class in the errors that come from it."""
    place = f"{type(assumption).__name__}.{method}"
    if type(assumption).__module__.startswith("sgaproof.theories"):
        yield
        return
    try:
        yield
    except InputError as error:
        raise type(error)(f"in {place}: {error}") from None
    except ProofError as error:
        error.role = f"what {place} needs, as a part"
        raise


@contextmanager
def _assuming_nothing(S: Context) -> Iterator[None]:
    before = len(S._scope.declared)
    yield
    for hypothesis in list(S._scope.declared)[before:]:
        raise InputError(f"only `hypotheses` may assume anything; this assumes {hypothesis}")
