"""An assumption, such as a class of functions or a kind of draw, as one object."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from itertools import combinations
from string import Formatter
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias, cast

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import SCALARS, VECTOR, Sort, describe
from sgaproof.kernel.terms import Like, Term, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.conventions import Convention
from sgaproof.proof.engine.members import family_of, free_members, members_like
from sgaproof.proof.errors import ProofError, Unfinished, holding, trying
from sgaproof.proof.state import Record

if TYPE_CHECKING:
    from sgaproof.proof.context import Context
    from sgaproof.proof.result import Result
    from sgaproof.proof.suggestions import Points

Hypothesis: TypeAlias = "Like | str | Result | Assumption"
Fact: TypeAlias = "Result | Theorem"
Samples: TypeAlias = Mapping[Any, Sequence[Any]]

ANY_VECTOR = (VECTOR, True)  # the variable of a formula for all vectors, random ones too
ASKED: ContextVar[tuple[int, ...]] = ContextVar("asked", default=())  # those at work, by their id


class Assumption(ABC):
    """A class of functions or a kind of draw. `S.assume` puts one in force.

    A subclass must give its `hypotheses`, and its first attribute is the symbol that it is about.
    All else is optional: a `sentence`, `samples` for the search for instances, `consequences`
    such as finite moments, and further inequalities `between` two points. By default, steps try
    the hypotheses at the points in play. Whatever else it offers is a result that the kernel has
    checked, and every sample is checked exactly, so a faulty subclass proves nothing false.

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
    >>> [law] = shorter.assumptions
    >>> law.at(S, a, b).statement, len(law.between(S, a, b)), law.consequences(S)
    (norm(T(a) - T(b)) <= q*norm(a - b), 2, ())

    A class may also choose the points at which a step tries it:

    >>> class TowardsSolutions(Contraction):
    ...     def inequalities(self, S, points):
    ...         return [self.at(S, x, z) for x in points.iterates for z in points.solutions]
    """

    sentence: str = ""
    """How a theorem words it, before its formulas. A name in braces is one of its attributes."""
    about: ClassVar[Sort] = ""
    """The sort that its subject must have, such as `sga.COST`, if that is to be checked."""
    solution: Term | None = None
    """A point that it singles out, such as a minimiser, which is then always in play."""
    shares_points: ClassVar[bool] = True
    """Whether the points at which its subject is called are in play for other functions too."""

    # For the wording of a theorem:
    _stated_by: ClassVar[Literal["sentence", "formulas", "both"]] = "both"  # it is not inherited
    _role: ClassVar[str] = ""  # what to call its subject, such as "noise"
    _differentiable: ClassVar[bool] = False  # whether it gives its subject a gradient
    _may_be_infinite: ClassVar[bool] = False  # whether its subject takes the value +infinity

    # `S.assume` puts a copy in force, and gives it these:
    subject: Term | None = None
    """The symbol that it is about."""
    assumed: Sequence[Result] = ()
    """Its hypotheses, as results. Call one at some points to use it there."""
    formulas: Sequence[Term] = ()
    """Its hypotheses, with those of the assumptions that it yields, as in `Result.hypotheses`."""
    words: Sequence[str | Term] = ()
    """Its sentence in pieces: words, and the terms between them."""

    @abstractmethod
    def hypotheses(self, S: Context) -> Iterable[Hypothesis]:
        """Yield what is assumed: formulas, as text or terms, or other assumptions.

        Quantify over vectors by `S.for_all`, so that a formula holds at random points too. To keep
        later steps from using a formula unasked, yield `S.assume(..., automatic=False)`.
        """

    def consequences(self, S: Context) -> Iterable[Fact]:
        """Yield results that every later step may use unasked, such as `finite_moments`."""
        return ()

    def between(self, S: Context, x: Term, y: Term) -> Iterable[Fact]:
        """Yield what it says of the points `x` and `y`: by default its hypotheses, both ways."""
        found: dict[Term, Theorem] = {}
        for law in self._on_pairs():
            for fact in instances(S, law, [(x, y), (y, x)]):
                found.setdefault(canonical(fact.statement), fact)
        return found.values()

    def inequalities(self, S: Context, points: Points) -> Iterable[Fact]:
        """Yield results at the `points` of a step that has failed: by default, `between` pairs."""
        for x, y in combinations(points.of(*(result.statement for result in self.assumed)), 2):
            yield from self.between(S, x, y)

    def samples(self, S: Context) -> Samples:
        """For each of its symbols, families of values to try first in the search for an instance.

        A family is a value as `S.example` takes it, with coefficients that the search solves for:
        `$a` and `$b` are positive, `$m` and `$n` are best 0, and `$x` and `$z` are best 1. In a
        function, `y` is the argument, `y1` its first entry and `unit1` the first unit vector.
        """
        return {}

    @classmethod
    def find(cls, S: Context, subject: Term) -> Self | None:
        """The last assumption of this class that was put in force on a `subject`, or None."""
        subject = S._families.get(subject, subject)
        for found in (a for a in reversed(S._assumptions) if isinstance(a, cls)):
            if found.subject is subject:
                return found
            if found.subject is not None and family_of(subject) in S._families:
                member = (subject.args[0] if subject.op == "lambda" else subject).args[1]
                for i in free_members(S._scope.members, found.subject):
                    if substitute(found.subject, {i: member}, pathwise=True) is subject:
                        return found._at_member(S, i, member)
        return None

    def _for_members_in(self, S: Context, terms: Sequence[Term]) -> list[Self]:
        """Itself or, if it is about a family, what it says of each member in some terms."""
        subject = self.subject
        free = [] if subject is None else free_members(S._scope.members, subject)
        if subject is None or len(free) != 1:
            return [self]
        found = []
        for member in members_like(free[0], subject, *terms):
            with trying("take what is assumed of {} at the member {}", subject, member):
                found.append(self if member is free[0] else self._at_member(S, free[0], member))
        return found

    def _at_member(self, S: Context, i: Term, member: Term) -> Self:
        """What is assumed of the arbitrary member i of a family, for another member."""
        # It is made once, since a step knows by its identity that it is at work already.
        made = vars(self).setdefault("_members", {})
        if (twin := made.get(member)) and all(
            fact.proof.hypotheses <= S._scope.declared.keys() for fact in twin.assumed
        ):
            return cast("Self", twin)
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, str) and name != "sentence" and i.name in re.split(r"\W|_", value):
                value = S[value]
            if isinstance(value, Term):
                vars(twin)[name] = substitute(value, {i: member}, pathwise=True)
        facts = (S._scope.at_member(result.proof, i, member) for result in self.assumed)
        kind = type(self.assumed[0]) if self.assumed else None
        assumed = [kind(S, f.statement, f, "assumed", kind="assumption") for f in facts if kind]
        vars(twin).update(assumed=assumed, _members={})
        made[member] = twin
        return twin

    def at(self, S: Context, *points: Term) -> Theorem:
        """Its first hypothesis at some `points`, as a fact to yield."""
        return S._scope.instantiate(self.assumed[0].proof, points)

    def _least_point(self, cost: Term) -> Term | None:
        """Where it says that a cost is least. Text reads `f_star` as the value there."""
        return None

    def _convention(
        self, result: Record, hypotheses: Sequence[Term], alone: bool
    ) -> Convention | None:
        """How it changes a theorem with some `hypotheses`; more so one that stands `alone`."""
        return None

    def _on_pairs(self) -> list[Theorem]:
        laws = (result.proof for result in self.assumed if result.statement.data == ANY_VECTOR)
        return [law for law in laws if arity(law.statement) == 2]

    @property
    def _offers(self) -> bool:
        """Whether it has anything to add to what every step uses unasked."""
        own = type(self).between, type(self).inequalities
        return own != (Assumption.between, Assumption.inequalities) or bool(self._on_pairs())

    @property
    def constants(self) -> list[Term]:
        """The numbers that its sentence names, such as a Lipschitz constant."""
        return [part for part in self.words if isinstance(part, Term) and part.sort in SCALARS]

    def __str__(self) -> str:
        return "".join(map(str, self.words)) or type(self).__name__

    __repr__ = __str__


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
        with trying("take {} at the points in play", law.statement):
            yield S._scope.detach(S._scope.instantiate(law, points, effort=0), effort=0)


def put_in_force(S: Context, given: Assumption, label: str = "") -> Result:
    """Assume the hypotheses of an assumption, enter a copy of it, and keep its consequences."""
    assumption = copy(given)
    with _undone_on_error(S):
        results = _bind(S, assumption)
        _enter(S, assumption)
        return S.bundle(results, label) if label or len(results) > 1 else results[0]


def derive(S: Context, given: Assumption, prove: Callable[[Term], Theorem]) -> None:
    """Let steps use a class whose formulas are theorems here, so that nothing is assumed."""
    assumption, results = copy(given), []
    for hypothesis in each(assumption.hypotheses(S)):
        results.append(result := S._record(prove(S[hypothesis]), "inherited"))
        S._scope.shown[result.statement] = result.proof
    vars(assumption).update(subject=next(iter(vars(given).values())), assumed=results)
    _enter(S, assumption)


def _enter(S: Context, assumption: Assumption) -> None:
    S._assumptions.append(assumption)
    for theorem in _facts(S, assumption, "consequences"):
        if S._scope.ranges.isdisjoint(theorem.hypotheses):
            S._scope.keep(theorem)
        else:
            S._keep(theorem)


def _bind(S: Context, assumption: Assumption) -> list[Result]:
    """Assume its hypotheses, and give it the attributes of an assumption in force."""
    state = vars(assumption)  # written to directly, since a subclass may be a frozen dataclass
    for name, first in list(state.items())[:1]:
        first = S._names.get(first, first) if isinstance(first, str) else first
        state[name] = first = S._families.get(first, first) if isinstance(first, Term) else first
        state["subject"] = first if isinstance(first, Term) else None
        if assumption.about not in ("", getattr(first, "sort", None)):
            kind, wanted = type(assumption).__name__, describe(assumption.about)
            raise InputError(f"{kind} is assumed of a declared {wanted}, and {first} is not one")
    with _in(assumption, "hypotheses"):
        yielded = [(h, _assume(S, h)) for h in each(assumption.hypotheses(S))]
        if not yielded:
            raise InputError("nothing is assumed; yield a formula")
    results = [result for _, result in yielded]
    state["assumed"] = [result for h, result in yielded if not isinstance(h, Assumption)]
    stated = frozenset().union(*(result.proof.hypotheses for result in results)) - S._scope.ranges
    state["formulas"] = [h for h in S._scope.declared if h in stated]
    if assumption.solution is not None:
        state["solution"] = S[assumption.solution]
    with _in(assumption, "sentence"):
        state["words"] = list(_words(S, assumption))
    return results


def _assume(S: Context, hypothesis: Any) -> Result:
    if isinstance(hypothesis, Assumption):
        return S.assume(hypothesis)
    if getattr(hypothesis, "_kind", None) == "assumption":  # a result of `S.assume`
        return cast("Result", hypothesis)
    if not isinstance(hypothesis, str | Term):
        raise InputError(f"expected a formula, as text or as a term, got {hypothesis!r}")
    formula = S._formula(hypothesis, "a hypothesis")
    # No one call has both points of a pair, so `inequalities` chooses them.
    return S.assume(formula, automatic=arity(formula) != 2)


def _words(S: Context, assumption: Assumption) -> Iterator[str | Term]:
    try:
        pieces = list(Formatter().parse(assumption.sentence))
    except (TypeError, ValueError):
        raise InputError("expected text, with the names of attributes in braces") from None
    for words, name, _, _ in pieces:
        yield words
        if name is not None:
            try:
                value, _ = Formatter().get_field(f"0.{name}", [assumption], {})
            except (AttributeError, LookupError, TypeError, ValueError):
                raise InputError(f"there is no attribute {{{name}}}") from None
            yield value if isinstance(value, Term) else S[value]


def offered(S: Context, assumption: Assumption, method: str, *where: Any) -> list[Theorem]:
    """What a method such as `between` yields, as theorems that hold in a setting."""
    with holding(ASKED, (*ASKED.get(), id(assumption))), _undone_on_error(S):
        return _facts(S, assumption, method, *where)


def _facts(S: Context, assumption: Assumption, method: str, *where: Any) -> list[Theorem]:
    """The theorems that a method yields. It may assume nothing."""
    with _in(assumption, method):
        before = len(S._scope.declared)
        facts = list(each(getattr(assumption, method)(S, *where)))
        for hypothesis in list(S._scope.declared)[before:]:
            raise InputError(f"only `hypotheses` may assume anything; this assumes {hypothesis}")
        for formula in (fact for fact in facts if isinstance(fact, str | Term)):
            raise InputError(f"{formula} is not proved; yield a result, such as that of `S.prove`")
        return [fact if isinstance(fact, Theorem) else S._adopt([fact])[0] for fact in facts]


def samples_of(S: Context, symbol: Term) -> list[Any]:
    """The families of values that the assumptions in force give for a symbol, the last first."""
    found: list[Any] = []
    for assumption in reversed(S._assumptions):
        with _in(assumption, "samples"):
            samples = assumption.samples(S)
            if not isinstance(samples, Mapping):
                raise InputError(f"expected a list of values for each symbol, got {samples!r}")
            for key, families in samples.items():
                if not isinstance(key, Term) and key not in S._names:
                    raise InputError(f"the setting has no symbol {key}")
                if not isinstance(families, list | tuple):
                    raise InputError(f"expected a list of values for {key}, got {families!r}")
                if key in (symbol, symbol.name, S._families.get(symbol)):
                    found += [family for family in families if family not in found]
    return found


def each(items: Any) -> Iterable[Any]:
    """A method may return one item, or none, in place of yielding."""
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else [items]


@contextmanager
def _in(assumption: Assumption, method: str) -> Iterator[None]:
    """Name the method of a user's class in the errors that come from it.

    A step that fails there is a fault of the class. It must not pass for the failure, or the
    refutation, of the step that asked.
    """
    place = f"{type(assumption).__name__}.{method}"
    try:
        yield
    except Unfinished as error:
        raise error.args[0] from None
    except (InputError, ProofError) as error:
        if type(assumption).__module__.startswith("sgaproof.theories."):
            raise
        raise InputError(f"in {place}: {error}") from None


@contextmanager
def _undone_on_error(S: Context) -> Iterator[None]:
    """Leave no hypothesis in force that a faulty assumption has made."""
    spare = S.branch()
    try:
        yield
    except (InputError, ProofError):
        vars(S._scope).update(vars(spare._scope), owner=S._scope.owner)
        vars(S).update(vars(spare), _scope=S._scope)
        raise
