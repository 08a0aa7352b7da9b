"""Format 1 saved no instance with a proof, so one is looked for from its hypotheses alone."""

from collections.abc import Mapping

from sgaproof.instances.model.meanings import at_present, offset
from sgaproof.instances.saved.witnesses import Witness, demands, witness_of
from sgaproof.instances.search.results import instance_of
from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import known
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.result import Result
from sgaproof.search import budget

USUAL = ("k", "i", "t", "n")  # names of an index


class _Replayed(Context):
    """The setting of a saved theorem, whose results can be searched for an instance."""

    _instance_of = staticmethod(instance_of)


def witnesses_of(theorems: Mapping[str, Theorem]) -> dict[str, Witness]:
    """From the most hypotheses down, since an instance of more also serves for fewer."""
    bare, found = dict[tuple[str, int], Context](), dict[str, Witness]()
    for name, theorem in sorted(theorems.items(), key=lambda item: -len(item[1].hypotheses)):
        if budget.spent():
            break
        k = _index(theorem)
        lag = _lag(k, [at_present(h, k) for h in demands(theorem)])
        S = _setting(bare.setdefault((k.name, lag), _Replayed(index=k.name, lag=lag)), theorem)
        if witness := witness_of(Result(S, theorem.statement, theorem, "replayed")):
            found[name] = witness
    return found


def _index(theorem: Theorem) -> Term:
    """Any integer from 0 on will do, and so will a new one: the others are then parameters."""
    names = {x.name for f in (theorem.statement, *theorem.hypotheses) for x in f.variables}
    usual = [variable(name, INT) for name in USUAL]
    counting = (h.args[1] for h in sorted(theorem.hypotheses, key=by_order) if h.op == "le")
    for k in [*usual, *(x for x in counting if x.op == "var" and x.sort == INT)]:
        if (k >= 0) in theorem.hypotheses:
            return k
    unused = (name + "_" * n for n in range(len(names) + 1) for name in USUAL)
    return variable(next(name for name in unused if name not in names), INT)


def _lag(k: Term, hypotheses: list[Term]) -> int:
    """The past of the present index is the earliest that the hypotheses speak of."""
    pasts = (t for t in subterms(*hypotheses) if t.op == "call" and t.args[0] is FILTRATION)
    steps = (offset(past.args[1], k) for past in pasts if not past.loose)
    return max([0, *(-step for step in steps if step is not None)])


def _setting(bare: Context, theorem: Theorem) -> Context:
    S = bare.branch()
    k, formulas = S.index, [*sorted(theorem.hypotheses, key=by_order), theorem.statement]
    S._names |= {x.name: x for x in subterms(*formulas) if x.op == "var" and x is not FILTRATION}
    for hypothesis in formulas[:-1]:
        S._scope.declare(hypothesis, automatic=False)
    stated = [at_present(h, k) for h in formulas[:-1] if k not in h.variables]
    present = [f.args[1] for f in stated if f.op == "implies" and f.args[0] is (k >= 0)]
    for formula in present:
        if formula.op in ("known", "eq") and formula.args[0].op == "call":
            x, index = formula.args[0].args
            if x.op != "var" or index.sort != INT:
                continue
            ahead = offset(index, S.now)
            if ahead == 0 and formula is known(x(index), S.past):
                S._states.append(x)
            elif ahead == 1 and formula.op == "eq" and (x.random or not S.now.args):
                S._states.append(x)
                S._scope.unfoldings.append(rules.assume(formula))
    return S
