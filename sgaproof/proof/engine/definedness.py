"""Nothing is called proved unless it is defined wherever its hypotheses hold.

To the kernel, 1/0 and a mean that does not exist have arbitrary values: 1/a == 1/a is a theorem.
So each condition of definedness, a `Need`, is proved as well, and a result rests on the hypotheses
that this takes. Most needs are inherited from the results that a theorem is drawn from.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from weakref import WeakKeyDictionary, WeakSet

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import by_order, same
from sgaproof.kernel.signature import INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import converges, implies
from sgaproof.kernel.terms import Term, bind, open_binder, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import ancestors, conclusion, conjuncts
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search.domains import Need, as_guard, needs, presupposed

SEQUENCES = {(INT, sort) for sort in (*SCALARS, VECTOR)}
BEYOND_CERTIFICATES = ("exp", "log", "power", "matmul", "trace")  # their signs take further facts
_passed: WeakSet[Theorem] = WeakSet()  # the theorems whose statements are shown to be defined
# For a theorem, some conditions of definedness that follow from its hypotheses.
_met: WeakKeyDictionary[Theorem, tuple[Term, ...]] = WeakKeyDictionary()


def defined(S: Scope, theorem: Theorem, using: Facts = (), also: Iterable[Need] = ()) -> Theorem:
    """The theorem, with any further hypotheses that make its statement defined."""
    if theorem in _passed or not theorem.hypotheses <= S.declared.keys():  # or a step is admitted
        return theorem
    required = (*needs(theorem.statement, True, S.domains), *also)
    owed = frozenset().union(*(_grounds(S, need, theorem, using) for need in required))
    if more := owed - theorem.hypotheses:
        assumed = (rules.assume(hypothesis) for hypothesis in sorted(more, key=by_order))
        theorem = rules.restate(theorem.statement, theorem, *assumed)
    _passed.add(theorem)
    _met[theorem] = tuple(need.condition for need in required)
    return theorem


def needs_of_witnesses(statement: Term, values: Mapping[Term, Term]) -> Iterator[Need]:
    """What the functions that replace symbols need, where a statement takes them at a witness.

    The step that gave the witness saw only the symbols, which are defined everywhere.
    """
    for part in (part for part in subterms(statement) if part.op == "exists"):
        late = part.data[0] == INT and part.args[0].op == "forall"  # "from some index on"
        for symbol, value in values.items():
            if symbol in part.variables and value.op == "lambda":
                ignores_start = late and value.sort in SEQUENCES
                yield from needs(converges(value) if ignores_start else value)


@contextmanager
def meeting(S: Scope, need: Need) -> Iterator[None]:
    """A failure in here says what may be undefined."""
    try:
        yield
    except ProofError as error:
        error._undefined = S, need
        raise


def _grounds(S: Scope, need: Need, theorem: Theorem, using: Facts) -> frozenset[Term]:
    """Hypotheses from which a need follows; the theorem's own, if that is quickly seen."""
    goal, own = need.condition, theorem.hypotheses
    known = next((S.defined[c] for c in (goal, need.bare) if c in S.defined), None)
    if known is not None and known <= own:
        return known
    if _among(goal, _inherited(theorem)):
        known = own
    else:  # what served an earlier result may be far more than this one needs
        with meeting(S, need):
            known = _proved(S, need, theorem, using)
    if known <= S.declared.keys() and len(known) <= len(S.defined.get(goal, known)):
        S.defined[goal] = known
    return known


def _proved(S: Scope, need: Need, theorem: Theorem, using: Facts) -> frozenset[Term]:
    """The hypotheses of a proof of a need: directly, or from the needs that were met before."""
    if need.part.op == "inverse":
        using = [*using, *_inverses(S, need.part.args[0], using)]
    special = not need.is_mean and any(t.op in BEYOND_CERTIFICATES for t in subterms(need.bare))
    with trying("prove {} directly", need.condition):
        return S.show(need.condition, using, 2 if special else 1).hypotheses
    earlier = dict.fromkeys(_inherited(theorem), theorem.hypotheses)
    if need.is_mean:
        earlier |= {c: frozenset([h]) for h in S.declared for c in presupposed(h)}
    T, k, sources = S.branch(), S.index, {}
    for condition, grounds in (earlier | S.defined).items():
        if conclusion(condition).op == need.bare.op:
            forms = {condition: grounds}
            local = sorted((h for h in grounds if k in h.variables), key=by_order)
            # It holds at every index too, but a claim on sums is no condition to try at each.
            plain = not any(t.random or t.op == "sum" for t in subterms(*local))
            if k in condition.variables and plain:
                forms[bind("forall", k, implies(*local, condition))] = grounds.difference(local)
            for fact in (fact for fact in forms if fact not in T.declared):
                T.declare(fact)
                sources[fact] = forms[fact]
    shown = T.show(need.condition, [*using, *_premises(S, theorem), *conjuncts(theorem)])
    return frozenset().union(*(sources.get(h, [h]) for h in shown.hypotheses))


def _premises(S: Scope, theorem: Theorem) -> list[Theorem]:
    """The results that a theorem is drawn from, where they hold in this scope."""
    seen = [theorem, *ancestors(theorem, _passed.__contains__)]
    stated = {item.statement for item in seen if item in _passed}
    usable = (t for t in seen if t.statement in stated and t.hypotheses <= S.declared.keys())
    return list({item.statement: item for item in usable}.values())


def _inverses(S: Scope, H: Term, using: Facts) -> Iterator[Theorem]:
    """An operator whose spectrum is positive has an inverse."""
    for fact in [*(part for f in using for part in conjuncts(f)), *S.about([H], ["spectrum"])]:
        if fact.statement.op == "spectrum" and same(fact.statement.args[0], H):
            with trying("invert {} by {}", H, fact.statement):
                yield S.detach(axioms.inverse_means(*fact.statement.args), [fact, *using])


def _inherited(theorem: Theorem) -> tuple[Term, ...]:
    """What the results behind a theorem were shown to meet, carried through the rules since."""
    waiting = [theorem]
    while waiting:
        premises = [item for item in waiting[-1].inputs if isinstance(item, Theorem)]
        if waiting[-1] in _met:
            waiting.pop()
        elif later := [premise for premise in premises if premise not in _met]:
            waiting += later
        else:
            last = waiting.pop()
            parts = last.statement.args if last.statement.op == "and" else [last.statement]
            exists = (part for part in parts if conclusion(part).op == "finite")
            _met[last] = tuple(dict.fromkeys([*_carried(last, premises), *exists]))
    return _met[theorem]


def _means_exist(supposed: Term, facts: Facts) -> bool:
    """Whether the facts that prove a supposition also give what it presupposes."""
    met = [condition for fact in facts for condition in _met[fact]]
    return all(_among(exists, met) for exists in presupposed(supposed))


def _among(goal: Term, conditions: Sequence[Term]) -> bool:
    return goal in conditions or any(c.op == goal.op and same(c, goal) for c in conditions)


def _carried(theorem: Theorem, premises: Facts) -> Iterable[Term]:
    """What one rule of the kernel makes of the conditions that its premises meet."""
    met = [condition for premise in premises for condition in _met[premise]]
    match theorem.rule, theorem.inputs:
        case "substitute", [_, *pairs]:
            values = dict(zip(pairs[::2], pairs[1::2], strict=True))
            return (substitute(condition, values) for condition in met)
        case "discharge", [_, hypothesis]:
            return (implies(as_guard(hypothesis), condition) for condition in met)
        case "generalize", [_, var]:
            return (bind("forall", var, c) if var in c.variables else c for c in met)
        case "specialize", [law, value]:
            alike = (c for c in met if c.op == "forall" and c.data == law.statement.data)
            pinned = {(0, INT, False)} if value.random else set()  # a mean at each member
            usable = (c for c in alike if pinned.isdisjoint(c.args[0].pinned))
            return [*met, *(open_binder(condition, value) for condition in usable)]
        case "modus_ponens", [law, *facts]:
            condition = law.statement.args[0]
            if not _met[law] or not _means_exist(condition, facts):
                return met
            given = as_guard(condition)
            return (c.args[1] if c.op == "implies" and c.args[0] is given else c for c in met)
        case "assume", [hypothesis]:
            return presupposed(hypothesis)
        case "cut", [_, *facts] if not all(_means_exist(f.statement, [f]) for f in facts):
            return (condition for condition in met if conclusion(condition).op != "finite")
        case "induct", [_, _, _, base, step]:
            owed = ((need, part) for part in (base, step) for need in needs(part.statement, True))
            if all(need.condition in _met[part] for need, part in owed):
                return (need.condition for need in needs(theorem.statement, True))
        case "restate" | "cut" | "linear" | "integrable", _:
            return met
    return ()
