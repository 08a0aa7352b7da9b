"""The last step of a paper: arithmetic on earlier bounds, with each sum and mean left whole."""

from itertools import chain

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import REAL, SCALARS
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import is_arithmetic
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.engine.relevance import objects
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.order import not_negative
from sgaproof.proof.errors import note
from sgaproof.search import budget

WORK = 2_000_000


def by_arithmetic(forms: Forms, goal: Term, using: Facts) -> Theorem | None:
    """A goal whose sums and means are all in some results, from those and from their signs."""
    S, wholes = forms.S, dict[Term, tuple[Term, Term]]()

    def stand_in(term: Term) -> Term | None:
        if term.op not in ("sum", "expect"):
            return None
        sort = REAL if term.sort in SCALARS else term.sort
        return wholes.setdefault(canonical(term), (term, fresh(sort, term.random)))[1]

    facts = [fact for fact in using if is_arithmetic(fact.statement)]
    for fact in facts:
        replace(fact.statement, stand_in)
    stated = len(wholes)
    aim = replace(goal, stand_in)
    if not stated or len(wholes) > stated:
        return None
    for term in (term for term, _ in wholes.values() if term.sort in SCALARS):
        positive = (
            S.attempt(0 < term) if not any(t.op == "expect" for t in subterms(term)) else None
        )
        facts += filter(None, [positive or not_negative(forms, term, 1)])
    note("searched with each sum and mean left whole")
    supposed = [rules.assume(replace(fact.statement, stand_in)) for fact in facts]
    inner = S.branch()
    inner.facts = [fact for fact in S.facts if not objects(fact.statement)]
    inner.declared |= dict.fromkeys(fact.statement for fact in supposed)
    with budget.limit(WORK):
        general = inner.attempt(aim, supposed, 2)
    if general is None:
        return None
    theorem = rules.substitute(
        general, *chain.from_iterable(pair[::-1] for pair in wholes.values())
    )
    owed = theorem.hypotheses - S.declared.keys()
    proofs = (rules.restate(h, fact) for h in owed for fact in facts if same(h, fact.statement))
    return rules.restate(goal, rules.cut(theorem, *proofs))
