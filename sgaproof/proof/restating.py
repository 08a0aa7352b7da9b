"""Steps that prove nothing new: they restate a fact, or change how later results are shown."""

from __future__ import annotations

from collections.abc import Mapping

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import all_of, eq, implies
from sgaproof.kernel.terms import bind, subterms
from sgaproof.proof.context import Context, Text
from sgaproof.proof.engine import logic
from sgaproof.proof.result import Result


def together(S: Context, *results: Result, label: str = "", kind: str = "proved") -> Result:
    """Join several `results` into one: from `A` and `B`, conclude `A and B`.

    Where the whole only repeats what a source states, its `kind` may be "assumption", "definition"
    or, if it rests on an outside theorem, "cited".

    >>> S = sga.Setting("0 < mu < 1")
    >>> S.together(S.prove("0 < mu**2"), S.prove("mu**2 < mu"))
    proved: 0 < mu**2 < mu, if 0 < mu < 1
    """
    if not (facts := S._adopt(results)):
        raise InputError("give at least one result")
    theorem = rules.restate(all_of(result.statement for result in results), *facts)
    kinds = ["proved", "assumption", "definition", *["cited"] * bool(theorem.cites)]
    if kind not in kinds:
        raise InputError(f"the kind of these results is one of {', '.join(kinds)}; got {kind!r}")
    return S._record(theorem, "taken together", label, kind)


def split(S: Context, result: Result) -> list[Result]:
    """Take a `result`, `A and B and ...`, apart. An equivalence splits into its two implications.

    >>> S = sga.Setting("0 < mu < 1")
    >>> S.split(S.prove("0 < mu**2 < mu"))[1]
    proved: mu**2 < mu, if 0 < mu < 1
    """
    [whole] = S._adopt(result)
    if whole.statement.op != "and":
        raise InputError(f"{result.text(result.statement)} has no parts")
    return [S._record(rules.restate(each, whole), "in particular") for each in whole.statement.args]


def rewrite(
    S: Context, fact: Result, *equations: Result, backwards: bool = False, label: str = ""
) -> Result:
    """Put `b` for `a` throughout a `fact`, for each of the `equations` `a == b`; or `backwards`.

    >>> S = sga.Setting("a == b + 1")
    >>> S.rewrite(S.prove("2*a <= a**2 + 1"), S.hypothesis("a == b + 1"))
    proved: 2*(b + 1) <= (b + 1)**2 + 1...
    """
    theorem, *laws = S._adopt([fact, *equations])
    for law in laws:
        if law.statement.op != "eq":
            raise InputError(f"expected an equation to rewrite by, got {law.statement}")
    laws = [logic.reverse(law) if backwards else law for law in laws]
    return S._record(logic.rewrite(theorem, laws), "rewritten", label)


def read_off(
    S: Context, result: Result, term: Text, label: str = "", condition: Text | None = None
) -> Result:
    """Restate a `result` so that `expr` and `evaluate` give a `term` that it establishes.

    The term occurs in the statement, or equals the right side of its first part. If it applies
    only under a `condition`, then `evaluate` refuses values outside that.

    >>> S = sga.Setting("L > 0", "mu > 0")
    >>> S.read_off(S.prove("mu < 2/L implies (1 - mu*L)**2 < 1"), "2/L").term
    2/L
    """
    [fact], term = S._adopt(result), S[term]
    if term not in subterms(fact.statement):
        first = next(logic.conjuncts(fact)).statement
        is_bound = first.op in ("le", "lt", "eq")
        if not (is_bound and S._scope.attempt(eq(first.args[1], term), [fact])):
            raise InputError(f"{term} does not occur in {result.text(result.statement)}")
    domain = () if condition is None else (S[condition],)
    return S._record(fact, "a constant read off", label, value=term, domain=domain)


def hypothesis(S: Context, formula: Text, label: str = "") -> Result:
    """Give back as a result a `formula` that is assumed already, say by `cost` or `noise`.

    >>> S = sga.Setting()
    >>> s = S.noise("s", variance="sigma**2")
    >>> S.hypothesis("E[s(k) | past] == 0", "A1")
    (A1) assumption: E[s(k) | past(k)] == 0 almost surely, if k >= 0
    """
    formula = S[formula]
    at_every_index = bind("forall", S.index, implies(S.index >= 0, formula))
    if formula in S._scope.declared:
        theorem = S._scope.show(formula)
    elif at_every_index in S._scope.declared:
        theorem = S._scope.detach(rules.specialize(S._scope.show(at_every_index), S.index))
    else:
        raise InputError(f"{formula} is not a hypothesis in this form; `prove` it, or `assume` it")
    return S._record(theorem, "assumed", label, "assumption")


def cite(S: Context, assumption: Result | Text, label: str = "") -> None:
    """Let results refer to an `assumption` in force by its number in the paper: "under (label)".

    The label is by default its own. A hypothesis on numbers alone is still written out.

    >>> S = sga.Setting()
    >>> s = S.noise("s", variance="sigma**2")
    >>> S.cite("E[s(k) | past] == 0", "A1")
    >>> S.prove("E[2*s(k) | past] == 0")
    proved: E[2*s(k) | past(k)] == 0 almost surely, if k >= 0
      under (A1)
    """
    fact = assumption if isinstance(assumption, Result) else hypothesis(S, assumption)
    if fact._kind not in ("assumption", "definition"):
        raise InputError(f"only a hypothesis can be cited, and {fact.statement} is a conclusion")
    if not (label := label or fact.label):
        raise InputError(f"give the label under which {fact.statement} is cited")
    S._book.citations.update((h, label) for h in fact.hypotheses if h is not (S.index >= 0))


def add_notation(S: Context, notation: Mapping[str, str]) -> None:
    r"""Give the LaTeX of further names, as the `notation` of a new setting does.

    >>> S = sga.Setting()
    >>> S.add_notation({"c": r"\kappa"})
    >>> print(S.prove("0 <= c**2 + 1").latex())
    \kappa^{2} + 1 \ge 0
    """
    if not isinstance(notation, Mapping):
        raise InputError(f"give the LaTeX of each name, in a dictionary; got {notation!r}")
    S._notation |= notation


def default(S: Context, parameter: Text, value: Text) -> None:
    """Give a `parameter` the `value` that `evaluate` takes for it unless it is told another.

    >>> S = sga.Setting("mu > 0", "eps > 0")
    >>> S.default("eps", "sqrt(mu)")
    >>> float(S.prove("0 < eps + mu/eps").evaluate(mu=4))
    4.0
    """
    symbol = S[parameter]
    if symbol.op != "var" or symbol.random:
        raise InputError(f"only a parameter has a default value, and {symbol} is not one")
    S._defaults[symbol] = S[value]


def stop_unfolding(S: Context) -> None:
    """Let later steps treat the next state as a symbol, and no longer put in its update.

    >>> S = sga.Setting()
    >>> update = S.update(S.process("x"), "x(k)/2")
    >>> S.stop_unfolding()
    >>> S.chain("x(k + 1)").unfold().rhs
    x(k + 1)
    """
    S._scope.unfoldings.clear()
