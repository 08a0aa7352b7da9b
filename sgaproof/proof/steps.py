"""Steps that the author of a proof takes, and the theories do not. `Setting` binds them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules, syntax
from sgaproof.kernel.saved import derivation
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import all_of, eq, implies
from sgaproof.kernel.terms import Term, bind, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import claims
from sgaproof.proof.context import ADMITTED, Context, Text, Using
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.members import free_members
from sgaproof.proof.forms import for_every_index
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.result import Result


def admit(S: Context, formula: Text, label: str = "") -> Result:
    """Leave a `formula` without proof. All that rests on it is "assumed", and does not pass.

    >>> sga.Setting().admit("a >= 1").status
    'assumed'
    """
    formula, k = S._formula(formula, "a step"), S.index
    indices = [x for x in (k, *S._scope.running) if x in formula.variables]
    local = [h for h in S._scope.declared if not h.variables.isdisjoint(indices)]
    general = implies(*local, formula)
    for index in reversed(indices):
        general = bind("forall", index, general)
    theorem = reduce(rules.specialize, indices, rules.assume(general))
    theorem = rules.modus_ponens(theorem, *map(rules.assume, local)) if local else theorem
    return S._record(theorem, ADMITTED, label)


@claims(lambda S, existence, **_: (S, S[existence]))
def exhibit(S: Context, existence: Text, value: Text, using: Using = (), label: str = "") -> Result:
    """Prove an `existence` by giving the `value` of a witness.

    >>> sga.Setting().exhibit("for some t: t > a", "a + 1").status
    'proved'
    """
    law, facts = axioms.witness(S[existence], S[value]), S._adopt(using)
    witnessed = defined(S._scope, S._scope.show(law.statement.args[0], facts), facts)
    return S._record(rules.modus_ponens(law, witnessed), "witness", label)


def cases(S: Context, *results: Result, label: str = "") -> Result:
    """Conclude one statement from its `results` in branches whose conditions leave no case out.

    >>> S = sga.Setting()
    >>> S.cases(*(S.case(c).prove("k <= k**2") for c in ("k == 0", "k >= 1")))
    proved: k <= k**2, if k >= 0 and k is an integer
    """
    conditions, laws = [], []
    for result in results:
        added = [h for h in result._context if h not in S._scope.declared]
        for case in (h for h in added if h.random):
            raise InputError(
                f"{result.text(case)} is random, and a branch takes it to hold at every outcome; "
                f"prove `... implies ...` for each case, and give those results in `using`"
            )
        conditions.append(all_of(added))
        laws.append(reduce(rules.discharge, added, result.proof))
    complete = S._scope.show(syntax.any_of(conditions))
    return S._record(by_certificate(results[0].statement, [complete, *laws]), "by cases", label)


def stipulate(S: Context, formula: Text, label: str = "") -> Result:
    """Assume a `formula` that defines a symbol. A step uses it only when it is in `using`.

    >>> sga.Setting().stipulate("kappa*mu == L").status
    'definition'
    """
    result = S.assume(formula, label, automatic=False)
    result._kind, result._reason = "definition", "defined"
    return result


def denote(S: Context, power: Text, value: Text, label: str = "") -> Result:
    """Declare a parameter by the constant `value` of a `power` of it, which must be possible.

    >>> sga.Setting("c > 0").denote("beta**2", "2*c")
    definition: beta**2 == 2*c
    """
    power, value = S[power], S[value]
    symbol, order = (power.args[0], power.data) if power.op == "pow" else (power, 1)
    taken = value.variables.union(*(h.variables for h in S._scope.declared))
    if symbol.op != "var" or symbol in taken or not order:
        raise InputError(f"{power} is not a power of a new parameter")
    if value.random or S.index in value.variables:
        raise InputError(f"{value} is not a constant")
    if order > 1:
        S._scope.show(value >= 0)
    result = stipulate(S, eq(power, value), label)
    S.remember(result)
    return result


def sequence(S: Context, name: str, value: Text, label: str = "") -> Term:
    """Abbreviate a `value` at every index. With the `name` V, `V(k + 1)` prints as `V_{k+1}`.

    If the value has a free member index i, it is written `V(k, i)`.

    >>> S = sga.Setting()
    >>> V = S.sequence("V", "k**2")
    >>> S.prove("V(k) < V(k + 1)").statement
    k**2 < (k + 1)**2
    """
    k, present = S.index, S[value]
    whole, which = present, ""
    for i in reversed(free_members(S._scope.running, present)):
        whole, which = bind("lambda", i, whole), f"_{i.name}{which}"
    whole = S.name(name, bind("lambda", k, whole))
    S.define(f"{name}_{k.name}{which}", present, label)
    for suffix, index in ((f"{k.name}_plus_1", k + 1), (f"{k.name}_minus_1", k - 1), ("0", 0)):
        S._scope.abbreviations.setdefault(logic.at(present, k, index), f"{name}_{suffix}{which}")
    for t in (t for t in S._scope.loops if t in present.variables):
        ahead = which.replace(f"_{t.name}", f"_{t.name}_plus_1", 1)
        S._scope.abbreviations.setdefault(logic.at(present, t, t + 1), f"{name}_{k.name}{ahead}")
    return whole


def function(S: Context, name: str, value: Text | Callable[[Term], Term], label: str = "") -> Term:
    """Give a `name` to a function of a vector, whose `value` is text in y or a Python function.

    >>> S = sga.Setting()
    >>> S.function("h", "norm(y)**2/2")(S.vector("a"))
    norm(a)**2/2
    """
    if isinstance(value, str | Term) or not callable(value):
        y = variable("y", VECTOR)
        value = bind("lambda", y, read(S, value, [y]))
    f = S.name(name, syntax.function(VECTOR, value))
    symbol = variable(name, f.sort, f.random)
    S.notion(syntax.forall(VECTOR, lambda x: eq(symbol(x), f(x))), label)
    S._scope.abbreviations[f] = name
    return f


def _first_mismatch(S: Context, printed: Mapping[str, Text]) -> tuple[Context, Term]:
    forms = ((S.results[label], S.results[label].setting[text]) for label, text in printed.items())
    result, form = next(pair for pair in forms if pair[0].printed is not pair[1])
    return (result.setting, eq(result.term, form))


@claims(_first_mismatch)
def compare(S: Context, printed: Mapping[str, Text]) -> None:
    """Check that the `term` of each labelled result equals its form in `printed`.

    >>> square = sga.Setting().chain("(a + 1)**2").expand(label="2.1")
    >>> square.setting.compare({"2.1": "a*(a + 2) + 1"})
    >>> square.printed
    a*(a + 2) + 1
    """
    for label, text in printed.items():
        result = S.results[label]
        S = result.setting
        defined(S._scope, S._scope.show(eq(result.term, form := S[text])))
        result.printed = form


def together(S: Context, *results: Result, label: str = "", kind: str = "proved") -> Result:
    """Join several `results` into one: from `A` and `B`, conclude `A and B`.

    Its `kind` may be "assumption" or "definition" if the parts only repeat hypotheses in force,
    and "cited" if they rest on an outside theorem.

    >>> S = sga.Setting("0 < mu < 1")
    >>> S.together(S.prove("0 < mu**2"), S.prove("mu**2 < mu"))
    proved: 0 < mu**2 < mu, if 0 < mu < 1
    """
    if not (facts := S._adopt(results)):
        raise InputError("give at least one result")
    theorem = rules.restate(all_of(result.statement for result in results), *facts)
    kinds = ["proved", "cited"] if theorem.cites else ["proved"]
    if kind != "proved" and _repeats_hypotheses(S, theorem):
        kinds += ["assumption", "definition"]
    if kind not in kinds:
        raise InputError(f"the kind of these results is one of {', '.join(kinds)}; got {kind!r}")
    return S._record(theorem, "taken together", label, kind)


def _repeats_hypotheses(S: Context, theorem: Theorem) -> bool:
    """Whether a theorem infers nothing, but at most takes its hypotheses at some arguments."""
    return theorem.hypotheses <= S._scope.declared.keys() and all(
        step.rule in ("assume", "restate", "specialize")
        or (step.rule == "modus_ponens" and step.inputs[0].statement.args[0] in S._scope.ranges)
        for step in derivation(theorem)
    )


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
    if others := [law.statement for law in laws if law.statement.op != "eq"]:
        raise InputError(f"expected an equation to rewrite by, got {others[0]}")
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
    if (formula := S[formula]) in S._scope.declared:
        theorem = S._scope.show(formula)
    elif (general := for_every_index(formula, S.index)) in S._scope.declared:
        theorem = S._scope.detach(rules.specialize(S._scope.show(general), S.index))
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
    S._book.citations.update((h, label) for h in fact.hypotheses if h not in S._scope.ranges)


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


def stop_unfolding(S: Context) -> None:
    """Let later steps treat the next state as a symbol, and no longer put in its update.

    >>> S = sga.Setting()
    >>> update = S.update(S.process("x"), "x(k)/2")
    >>> S.stop_unfolding()
    >>> S.chain("x(k + 1)").unfold().rhs
    x(k + 1)
    """
    S._scope.unfoldings.clear()
