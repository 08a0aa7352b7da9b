"""Build the setting of some givens. Settings that begin alike share the work."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.papers.settings import classes, constructions, draws, formulas
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.declaring import Declaration
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.said import Said
from sgaproof.papers.settings.solutions import PHRASES, RELATIVE, Solutions
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget
from sgaproof.setting import Setting

SECONDS = 2  # of work, for one declaration
# The phrases that shape the symbols, or that another part declares.
SHAPING = {
    "continuous", "closed", "norm", "random", "deterministic", "independent", "iid", "distributed",
    "uniform index", "probabilities", "coin", "conditional expectation", "filtration", "known",
    "integer", "constant", "vector", "matrix", "index", "sample of", "subgradient",
    *constructions.PHRASES, *PHRASES,
}  # fmt: skip


def planned(cast: Cast, nearby: Sequence[Said]) -> Plan:
    P = Plan(cast, nearby)
    (solutions := Solutions(P)).declare()
    formulas.declare_symbols(P)
    # A variance is taken about the mean that another given states.
    for said in sorted(cast.definitions.rest, key=lambda said: said.says("bounded variance")):
        with P.because(said):
            if said.property is None:
                formulas.declare_formula(P, said)
            elif (name := said.property.name) in draws.LAWS:
                draws.declare_law(P, said, name)
            elif name == "minibatch":
                draws.declare_batch(P, said)
            elif name in RELATIVE:
                solutions.relative(said, name)
            elif name not in SHAPING:
                classes.declare(P, said, name)
    for declare in (constructions.declare, draws.declare, _signs):
        with P.because(""):
            declare(P)
    return P


def step_sizes(cast: Cast) -> Iterator[Term]:
    """The symbols by which the updates multiply what they subtract."""
    for part in subterms(*cast.steps):
        if part.op == "neg" and part.sort == VECTOR and part.args[0].op == "mul":
            size = part.args[0].args[0]
            size = head(size.args[0] if size.op == "div" else size)
            if size.op == "var" and value_sort(size) == REAL and size not in cast.twins:
                yield size


def _signs(P: Plan) -> None:
    """Step-sizes are positive, constants in bounds are not negative, and no norm divides by 0."""
    cast = P.cast
    for size in step_sizes(cast):
        if size not in cast.definitions.equations:
            P.sign(0 < P.member(size), 0 <= P.member(size))
    parts = list(subterms(*cast.assumed))
    constants = {t.args[0] for t in parts if t.op == "pow" and t.data == 2}
    constants -= {x for t in parts if t.op != "pow" for x in t.args}
    for bound in (t.args[1] for t in cast.assumed if t.op == "le" and _is_a_size(t.args[0])):
        constants |= set(_factors(bound))
    for x in cast.symbols:
        if x.sort == REAL and not x.random and x in constants and not cast.role(x):
            P.sign(0 <= x)
    for divisor in _divisors(*cast.steps):
        with P.because(f"{P.translation.as_written(divisor)} > 0"):
            P.assume(0 < P.translation.term(divisor))


def _is_a_size(term: Term) -> bool:
    inner = term.args[0] if term.op in ("expect", "pow", "sum", "lambda") else None
    inner = term.args[1] if term.op == "mul" else inner
    return term.op == "norm" or (inner is not None and _is_a_size(inner))


def _factors(term: Term) -> Iterator[Term]:
    """What a term adds or multiplies, short of what it subtracts."""
    is_open = term.op == "mul" or (term.op == "add" and all(t.op != "neg" for t in term.args))
    yield from (x for part in term.args for x in _factors(part)) if is_open else [term]


def _divisors(*terms: Term) -> Iterator[Term]:
    """The norms by which some terms divide, outside their cases."""
    for term in (t for t in terms if t.op != "if" and not t.loose):
        divisor = term.args[1] if term.op == "div" else term
        divisor = divisor.args[0] if divisor.op == "pow" else divisor
        yield from [divisor] if term.op == "div" and divisor.op == "norm" else []
        yield from _divisors(*term.args)


class Made(NamedTuple):
    """What one declaration has done."""

    hypotheses: tuple[Term, ...]
    fault: str


NOTHING = Made((), "")


@dataclass
class Built:
    """A setting, and those that further declarations lead to."""

    setting: Setting
    made: Made = NOTHING
    following: dict[Declaration, Built] = field(default_factory=dict)

    def then(self, declaration: Declaration) -> Built:
        if declaration not in self.following:
            S, fault = self.setting.branch(), ""
            try:
                job = partial(declaration.declare, S, *declaration.arguments)
                budget.within(budget.work_for(SECONDS), job)
            except ProofError as error:
                fault = f"it needs {error.goal}"
            except (InputError, Rejected) as error:
                fault = str(error).splitlines()[0]
            old = self.setting._scope.declared
            self.following[declaration] = Built(
                S, Made(tuple(h for h in S._scope.declared if h not in old), fault)
            )
        return self.following[declaration]
