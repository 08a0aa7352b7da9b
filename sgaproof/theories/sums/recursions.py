"""The solution of a linear recursion whose forcing or rate varies, as a sum."""

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited, rules
from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.signature import REAL, SCALARS, Sort
from sgaproof.kernel.syntax import eq, exp, power, total
from sgaproof.kernel.terms import Term, as_term, bind, open_binder, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import (
    both_sides,
    conjuncts,
    replace,
    rewrite,
    rewrite_goal,
    tidy_indices,
    transitive,
)
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import END, START, family
from sgaproof.proof.engine.sum_linearity import multiplied_out
from sgaproof.proof.engine.termwise import Member
from sgaproof.search.elementary import lemmas

_RATE, _DAMPING = variable("_r"), family("a", REAL)


def unrolled(
    member: Member, step: Theorem, u: Term, rate: Term, forcing: Term, damping: Term
) -> Theorem:
    """u at the end of a range, from a `step` at its member. The `damping` is 1 - `rate`."""
    j, S = member.index, member.scope
    varying = j in rate.variables
    exact = step.statement.op == "eq" and not varying
    if u.sort not in SCALARS and not exact:
        raise InputError("a recursion on vectors is unrolled only if its rate is constant")
    law = _solution(REAL if u.sort in SCALARS else u.sort, exact, varying)
    sequences = {family("u", u.sort): u, family("c", u.sort): forcing, _DAMPING: damping}
    values = {name: bind("lambda", j, term) for name, term in sequences.items()}
    ends = {START: member.start, sum_laws.STOP: member.stop}
    law = sum_laws.instance(law, {**values, **ends, **({} if varying else {_RATE: rate})})
    claim = open_binder(law.statement.args[0].args[-1], j).args[1]
    if varying:
        signs = [S.show(0 <= u, member.using), cited.exponential(-damping, as_term(0))]
    else:
        signs = [] if exact else [S.show(0 <= rate, member.using)]
    theorem = member.by(law, by_certificate(claim, [step, *signs]))
    if not normal(forcing).coefficients:
        *_, forced = theorem.statement.args[1].args
        nothing = multiplied_out(member.outer, forced)
        left, right = theorem.statement.args
        theorem = rules.restate(
            theorem.statement.with_args([left, right.args[0]]), rewrite(theorem, [nothing])
        )
    return rules.restate(_tidied(theorem.statement), theorem)


def _tidied(formula: Term) -> Term:
    """With k for k - 0."""

    def plain(term: Term) -> Term | None:
        return term.args[0] if term.op == "add" and term.args[1:] == (-as_term(0),) else None

    return tidy_indices(replace(formula, plain))


@once
def _solution(sort: Sort, exact: bool, varying: bool) -> Theorem:
    """u(n) is u(start) and each c(j), times the rates that have acted on them since."""
    u, c, compare = family("u", sort), family("c", sort), eq if exact else Term.__le__
    rate = exp(-_DAMPING(END)) if varying else _RATE

    def since(j: Term, n: Term) -> Term:
        return exp(-total(_DAMPING, j, n)) if varying else power(_RATE, n - j)

    def forced(j: Term, n: Term) -> Term:
        return (since(j + 1, n) if varying else power(_RATE, n - 1 - j)) * c(j)

    def none_yet(j: Term) -> Theorem:
        """since(j, j) == 1."""
        if not varying:
            return next(conjuncts(axioms.power_means(_RATE, j)))
        empty = both_sides(lambda t: exp(-t), next(conjuncts(axioms.sum_means(_DAMPING, j, j))))
        return transitive(empty, list(conjuncts(cited.exponential(j, j)))[-1])

    def once_more(S: Scope, j: Term) -> Theorem:
        """since(j, END + 1) == rate*since(j, END)."""
        if not varying:
            return S.detach(list(conjuncts(axioms.power_means(_RATE, END - j)))[1])
        peeled = S.detach(list(conjuncts(axioms.sum_means(_DAMPING, j, END)))[1])
        split = next(conjuncts(cited.exponential(-_DAMPING(END), -total(_DAMPING, j, END))))
        return transitive(both_sides(lambda t: exp(-t), peeled), split)

    def finish(goal: Term, facts: Facts) -> Theorem:
        return rules.restate(goal, step_or_base(canonical(goal), facts))

    def step_or_base(goal: Term, facts: Facts) -> Theorem:
        if not facts:
            return sum_laws.by_rewriting(
                goal, [none_yet(START), list(conjuncts(cited.exponential(START, START)))[-1]]
            )
        S = Context()._scope
        S.keep(rules.assume(START <= END))
        member = Member(S, START, END)
        j = member.index
        earlier = member.summed(both_sides(lambda t: t * c(j), once_more(member.scope, j + 1)))
        earlier = transitive(earlier, multiplied_out(S, earlier.statement.args[1]))
        last = S.detach(
            list(conjuncts(axioms.sum_means(earlier.statement.args[0].args[0], START, END)))[1]
        )
        first = next(conjuncts(cited.exponential(-_DAMPING(END), -total(_DAMPING, START, END))))
        laws = [last, earlier, none_yet(END + 1), first if varying else once_more(S, START)]
        aim, back = rewrite_goal(
            goal,
            [
                rules.restate(law.statement.with_args(map(canonical, law.statement.args)), law)
                for law in laws
            ],
        )
        positive = [lemmas.positive(-_DAMPING(END))] if varying else []
        return back(by_certificate(aim, [*facts, *positive]))

    claim = compare(
        u(END), since(START, END) * u(START) + total(lambda j: forced(j, END), START, END)
    )
    step = compare(u(END + 1), rate * u(END) + c(END))
    return sum_laws.inductive(claim, step if exact or varying else step & (0 <= rate), finish)
