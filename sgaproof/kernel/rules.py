"""The rules of logic."""

from collections.abc import Iterable, Iterator

from sgaproof.errors import Rejected
from sgaproof.kernel import terms
from sgaproof.kernel.certificate import Certificate, check
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, bind, open_binder
from sgaproof.kernel.theorem import Conclusion, Theorem, _rule


@_rule
def assume(formula: Term) -> Conclusion:
    return formula, frozenset([formula])


@_rule
def certify(formula: Term, certificate: Certificate) -> Conclusion:
    """What a certificate shows at every outcome."""
    check(formula, certificate)
    return formula


@_rule
def restate(formula: Term, *premises: Theorem) -> Conclusion:
    """A premise in another spelling, a part of one, `always` of one, or a conjunction of such."""
    _require(formula, premises)
    return formula


@_rule
def modus_ponens(implication: Theorem, *premises: Theorem) -> Conclusion:
    condition, conclusion = _shaped(implication, "implies").args
    _require(condition, premises)
    return conclusion


@_rule
def discharge(theorem: Theorem, hypothesis: Term) -> Conclusion:
    """Turn a hypothesis into a condition. It holds at all outcomes or at none."""
    if hypothesis.random:
        raise Rejected(
            f"{hypothesis} is a case on a random term: what follows from its holding almost "
            "surely need not hold at the outcomes where it holds"
        )
    return implies(hypothesis, theorem.statement), theorem.hypotheses - {hypothesis}


@_rule
def cut(theorem: Theorem, *facts: Theorem) -> Conclusion:
    """Replace hypotheses by whatever their proofs rest on."""
    remaining = theorem.hypotheses - {fact.statement for fact in facts}
    return theorem.statement, remaining.union(*(fact.hypotheses for fact in facts))


@_rule
def generalize(theorem: Theorem, var: Term) -> Conclusion:
    _arbitrary(var, theorem.hypotheses)
    return bind("forall", var, theorem.statement)


@_rule
def specialize(theorem: Theorem, value: Term) -> Conclusion:
    return open_binder(_shaped(theorem, "forall"), value)


@_rule
def obtain(existence: Theorem, var: Term, theorem: Theorem) -> Conclusion:
    """What follows from an arbitrary witness follows from there being one."""
    formula = _shaped(existence, "exists")
    if formula.random or (var.sort, var.random) != formula.data:
        raise Rejected(f"{var} cannot be the witness, at every outcome, of {formula}")
    remaining = theorem.hypotheses - {open_binder(formula, var)}
    _arbitrary(var, [formula, theorem.statement, *remaining])
    return theorem.statement, remaining | existence.hypotheses


@_rule
def substitute(theorem: Theorem, *pairs: Term) -> Conclusion:
    """Replace variables, in the hypotheses too. Each variable is followed by its value."""
    values = dict(zip(pairs[::2], pairs[1::2], strict=True))
    hypotheses = frozenset(terms.substitute(h, values) for h in theorem.hypotheses)
    return terms.substitute(theorem.statement, values), hypotheses


@_rule
def pathwise(theorem: Theorem, *pairs: Term) -> Conclusion:
    """What holds for all numbers and sequences holds for random ones, outcome by outcome."""
    values = dict(zip(pairs[::2], pairs[1::2], strict=True))
    for var in values:
        _arbitrary(var, theorem.hypotheses)
        if theorem.statement.random or bind("forall", var, theorem.statement).args[0].pinned:
            raise Rejected(f"{theorem.statement} does not treat {var} one outcome at a time")
    return terms.substitute(theorem.statement, values, pathwise=True)


@_rule
def induct(claim: Term, index: Term, start: Term, base: Theorem, step: Theorem) -> Conclusion:
    """The claim from `start` on. The step may assume the claim, and `start <= index`."""
    if any(term.sort != INT or term.random for term in (index, start)):
        raise Rejected("induction runs over the integers that are not random")
    hypotheses = base.hypotheses | (step.hypotheses - {claim, start <= index})
    _arbitrary(index, [start, *hypotheses])
    _require(terms.substitute(claim, {index: start}), [base])
    _require(terms.substitute(claim, {index: index + 1}), [step])
    return bind("forall", index, implies(start <= index, claim)), hypotheses


def _shaped(theorem: Theorem, op: str) -> Term:
    if theorem.statement.op != op:
        raise Rejected(f"expected a statement of the form `{op}`, got {theorem.statement}")
    return theorem.statement


def _arbitrary(var: Term, formulas: Iterable[Term]) -> None:
    if var.op != "var":
        raise Rejected(f"{var} is not a variable")
    for formula in formulas:
        if var in formula.variables:
            raise Rejected(f"{var} is not arbitrary: it is fixed by {formula}")


def _consequences(formula: Term) -> Iterator[Term]:
    yield formula
    if formula.op in ("and", "always"):
        for part in formula.args:
            yield from _consequences(part)


def _require(formula: Term, premises: Iterable[Theorem]) -> None:
    shown = {part for premise in premises for part in _consequences(premise.statement)}

    def require(part: Term) -> None:
        if part in shown:
            return
        if part.op in ("and", "always"):
            for inner in part.args:
                require(inner)
        elif not any(fact.op == part.op and same(fact, part) for fact in shown):
            raise Rejected(f"{part} is required, and has not been shown")

    require(formula)
