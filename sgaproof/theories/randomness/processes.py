"""The states of an algorithm, and sequences that are defined from them."""

from __future__ import annotations

from collections.abc import Callable

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import INT, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, eq, finite, implies, known, norm
from sgaproof.kernel.terms import Like, Term, bind, fresh, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.filtration import GROWS
from sgaproof.proof.engine.integers import by_cases
from sgaproof.proof.engine.logic import at, reverse, tidy_indices
from sgaproof.proof.engine.members import family_of, free_members
from sgaproof.proof.engine.scope import Scope
from sgaproof.theories.declaring import needs


def start_the_filtration(S: Context) -> None:
    """Assume, once, that each past knows all that the one before it knew."""
    if GROWS not in S._scope.declared:
        S._scope.declare(GROWS)
        S._model.add(GROWS)


def random_sequence(S: Context, name: str, sort: Sort) -> Term:
    start_the_filtration(S)
    return S.symbol(name, (INT, sort), random=True)


def process(
    S: Context,
    name: str,
    sort: Sort = VECTOR,
    start: int | None = None,
    initial: Text | None = None,
) -> Term:
    """Declare a state `x(k)` under a `name`: a sequence whose present value the past knows.

    Its values have a `sort`. The first is fixed or, with `start`, has a moment of that order. Or it
    is an `initial` value, for which a new name makes a new constant. Steps put that value in, so
    their bounds have no mean of it.

    >>> S = sga.Setting()
    >>> x = S.process("x")
    >>> S.prove("E[x(k) | past] == x(k)").status
    'proved'
    >>> w = S.process("w", initial="w0")
    >>> S.prove("E[norm(w(0))] == norm(w0)").status
    'proved'
    """
    if start is not None and (initial is not None or S._loop is not None):
        raise InputError(f"give {name} either an `initial` value or the moment of its `start`")
    if isinstance(initial, str) and initial.isidentifier() and initial not in S._names:
        initial = S.name(initial, variable(initial, sort))
    x = random_sequence(S, name, sort)
    if (t := S._loop) is not None:
        now, m = family_of(x)(S.index, t), S._scope.loops[t].length
        S.assume(bind("forall", t, implies(0 <= t, t <= m, known(now, S.past))))
        if initial is not None:
            S._start_of_loop(t, x(S.index), S[initial])
        return x
    if (whole := family_of(x)) not in S._states:  # the past knows a family as a whole
        S._states.append(whole)
    S.assume(known(whole(S.now), S.past))
    first = at((whole if start is None else x)(S.now), S.index, 0)
    if initial is None:
        S.assume(known(first, TRIVIAL) if start is None else finite(norm(first) ** start))
    else:
        _start_at(S, at(x(S.now), S.index, 0), S[initial])
    return x


def _start_at(S: Context, first: Term, value: Term) -> None:
    if S.index in value.variables or family_of(first) in value.variables:
        raise InputError(f"the initial value {value} cannot depend on {S.index} or on {first}")
    if not S._scope.attempt(known(value, at(S.past, S.index, 0))):
        raise InputError(f"the initial value {value} is not known before the first draw")
    equation = S.assume(eq(first, value)).proof
    if fixed := S._scope.attempt(known(equation.statement.args[1], TRIVIAL)):
        hole = fresh(first.sort, True)
        law = axioms.leibniz(hole, known(hole, TRIVIAL), *equation.statement.args[::-1])
        S._keep(rules.modus_ponens(law, reverse(equation), fixed))


def history(S: Context, x: Term, depth: Text = 1) -> None:
    """Let an update look back to `x(k - depth)`. The values of `x` before the start are fixed.

    The `depth` is a number, or a constant `integer`.

    >>> S = sga.Setting()
    >>> S.history(S.process("x"), 2)
    >>> S.prove("E[x(k - 2) | past] == x(k - 2)").status
    'proved'
    """
    depth = S[depth]
    if depth.sort != INT or depth.random or S.index in depth.variables:
        raise InputError(f"the depth {depth} of a history is not a constant integer; see `integer`")
    needs(S, depth >= 0)

    def remembered(lag: Like) -> list[Term]:
        earlier = at(x(S.now), S.index, S.index - lag)
        return [known(earlier, S.past), known(at(earlier, S.index, 0), TRIVIAL)]

    if depth.op == "number":
        facts = [fact for lag in range(1, int(depth.data) + 1) for fact in remembered(lag)]
    else:
        lag = fresh(INT)
        each = (bind("forall", lag, implies(1 <= lag, lag <= depth, f)) for f in remembered(lag))
        facts = [*each, *remembered(depth)]
    assumed = [S.assume(fact).proof for fact in facts]
    if depth.op != "number":  # a step finds a fact by the index of the state, and not by its lag
        for law, k in zip(assumed, (S.index, S[0]), strict=False):
            S._scope.keep(_back_to(S, law, k, depth))


def _back_to(S: Context, law: Theorem, k: Term, depth: Term) -> Theorem:
    """From what is known at each lag behind an index k, what is known at each index up to k."""
    j = fresh(INT)
    lagging = rules.specialize(law, k - j)
    lagging = rules.restate(tidy_indices(lagging.statement), lagging)
    claim, in_range = lagging.statement.args[1], (k - depth <= j) & (j <= k)
    inner = S._scope.branch()
    inner.suppose(in_range)
    if (at_last := inner.attempt(at(claim, j, k))) is None:  # the start need not be fixed
        return rules.generalize(lagging, j)

    def prove(T: Scope, case: Term) -> Theorem:
        if case.op != "eq":
            return T.detach(lagging)
        return rules.modus_ponens(axioms.leibniz(j, claim, k, j), T.shown[case], at_last)

    found = by_cases(inner, claim, [eq(k, j), j <= k - 1], prove)
    return rules.generalize(rules.discharge(found, in_range) if found else lagging, j)


def let(S: Context, name: str, value: str | Callable[[Term], Text], label: str = "") -> Result:
    """Define a sequence under a `name`, at every integer. Steps see a symbol, and not its value.

    The `value` is text in the index, or a function of the index. The result is the defining
    equation for all indices; call it at an index to unfold the symbol.

    >>> S = sga.Setting()
    >>> u = S.let("u", "2*k + 1")
    >>> S.prove("u(3) == 7", u(3)).status
    'proved'
    """
    # Text inside the function may name the index, so that is what the function is given.
    present = value if isinstance(value, str) else value(S.index)
    meaning = bind("lambda", S.index, S[present])
    for i in free_members(S._scope.running, meaning):
        raise InputError(f"the value of {name} differs from one {i} to another; use `sequence`")
    x = S.symbol(name, meaning.sort, meaning.random)
    equation = bind("forall", S.index, eq(x(S.index), tidy_indices(meaning(S.index))))
    result = S._record(S._scope.declare(equation, automatic=False), "defined", label, "assumption")
    result._kind = "definition"
    S._definitions[x] = meaning, result
    if meaning.random:
        now = rules.specialize(result.proof, S.now)
        fields = S.past, at(S.past, S.index, S.index + 1)  # before the draws, or only after them
        claims = (tidy_indices(known(x(S.now), field)) for field in fields)
        if fact := next(filter(None, (S._scope.attempt(claim, [now]) for claim in claims)), None):
            S._scope.keep(S._at_every_index(fact))
    return result


def definition(S: Context, x: Term) -> Result:
    """The defining equation, for all indices, of a sequence `x` that `let` introduced.

    >>> S = sga.Setting()
    >>> u = S.let("u", "2*k + 1")
    >>> S.definition(S.u)("k").statement
    u(k) == 2*k + 1
    """
    if x not in S._definitions:
        raise InputError(f"{x} was not introduced by `let`")
    return S._definitions[x][1]
