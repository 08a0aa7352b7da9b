"""How a theorem speaks of complex vectors: as such if it can, and else by their coordinates.

Sums, real multiples, norms, means and limits are the same for a vector and for its coordinates. A
result that has nothing else, besides Wirtinger's derivatives, reads as one on complex vectors.
"""

from collections.abc import Sequence

from sgaproof.kernel.signature import BLOCK, OPERATOR, VECTOR
from sgaproof.kernel.syntax import eq, forall, hessian, spectrum
from sgaproof.kernel.terms import Term, as_term, make, subterms
from sgaproof.proof.conventions import Convention
from sgaproof.proof.state import Record
from sgaproof.proof.statements.naming import LATEX, Naming
from sgaproof.theories.complex.coordinates import COMPLEX, I_2M, I_M, P, Parts, Q, complex_vector
from sgaproof.theories.complex.derivatives import wirtinger
from sgaproof.theories.complex.hessians import ComplexHessian

BY_COORDINATES = ("dot", "gram", "grad", "hessian")
SPELLINGS = {r"\nabla^{2} ": r"\nabla_{w}^{2} ", r"\nabla ": r"\nabla_{w^{*}} "}
COORDINATES = (
    r"a vector $\operatorname{col}\{x, y\} \in \mathbb{R}^{2#}$ stands for $x + j y \in"
    r" \mathbb{C}^{#}$, where $j^{2} = -1$, and the matrices $P$ and $Q$ map it to"
    r" $\operatorname{col}\{x, 0\}$ and $\operatorname{col}\{y, 0\}$"
)
REAL_DATA, NO_PARTS = as_term(1), "$P = I$ and $Q = 0$"
IDENTITIES = (
    r" The matrix $I_{#}$ keeps the first $#$ entries of a vector and clears the others, and"
    r" $I_{2#} = \operatorname{diag}\{I_{#}, I_{#}\}$."
)
DERIVATIVES = (
    r"functions are differentiated in the real and imaginary parts, $\nabla_{w^{*}} ="
    r" (\nabla_{\operatorname{Re} w} + j \nabla_{\operatorname{Im} w})/2$ is the Wirtinger"
    r" gradient, and $\nabla_{w}^{2}$ is the $2# \times 2#$ complex Hessian"
)


class _NeedsCoordinatesError(Exception):
    pass


def convention(
    parts: Parts, result: Record, hypotheses: Sequence[Term], alone: bool
) -> Convention | None:
    formulas = _formulas(result)
    if not any(h in parts.formulas or {P, Q} & h.variables for h in formulas):
        return None
    h, is_complex = parts.h, parts.h is COMPLEX or eq(parts.h, 2) in hypotheses
    states = [x for x in hypotheses if x in parts.formulas or x is eq(h, 2)]
    letter, explains = Naming(result, h).show(h, LATEX), (h, P, Q, I_M, I_2M, "imaginary")
    rest, translation = [f for f in formulas if f not in states], _Translation(result, h)
    forms = translation.of(rest) if alone else {}
    if h is REAL_DATA:
        has_parts = not forms and any({P, Q} & formula.variables for formula in rest)
        lead = "Let the data be real" + f", so that {NO_PARTS}, and let $j^2 = -1$" * has_parts
        plain = {x: t.replace(r"\nabla_{w^{*}}", r"\nabla") for x, t in parts.notation.items()}
        usual = Convention(f"{lead}.", states, explains, spelt=translation.bounds)
        return usual._replace(formulas=forms, notation=plain) if forms else usual
    if h is COMPLEX:
        lead, scope = "Let the data be complex.", "Here"
    elif is_complex:
        lead, scope = f"Let the data be complex, and let ${letter} = 2$.", "Here"
    else:
        lead = f"Let ${letter} = 1$ if the data are real, and ${letter} = 2$ if they are complex."
        scope = "For complex data,"
    if forms:
        ops = {part.op for part in subterms(*forms.values())}
        if not is_complex:
            lead += r" Let $\mathbb{K}$ be $\mathbb{R}$ or $\mathbb{C}$ accordingly."
        if not ops.isdisjoint(["grad", "hessian", "differentiable", "twice_differentiable"]):
            also = "; for real data, these are the usual gradient and Hessian" * (not is_complex)
            lead += f" {scope} {DERIVATIVES}{also}."
        scalars = rf"\mathbb{{{'C' if is_complex else 'K'}}}"
        return Convention(lead, states, explains, scalars, "#", forms, parts.notation, SPELLINGS)
    real = f"; for real data, {NO_PARTS}" * (not is_complex)
    size = "2#" if is_complex else f"{letter} #"
    identities = IDENTITIES * (not alone or any(I_M in formula.variables for formula in rest))
    latex = f"{lead} {scope} {COORDINATES}{real}.{identities}"
    return Convention(latex, states, explains, dimension=size)


def _formulas(result: Record) -> list[Term]:
    """Its claim, its hypotheses, and the definitions of the sequences that show in those."""
    meanings = {fact.statement: x for x, (_, fact) in result._setting._definitions.items()}
    found = [result.statement, *(h for h in result.hypotheses if h not in meanings)]
    found += [result._theorem.statement] if result._theorem else []
    for meaning, x in reversed(meanings.items()):
        if any(x in formula.variables for formula in found):
            found.append(meaning)
    return found


class _Translation:
    """Reads each vector of coordinates as the complex vector that it stands for."""

    def __init__(self, result: Record, h: Term) -> None:
        self.h, self.bounds = h, dict[Term, Term]()
        self.estimates: set[Term] = set()  # each is read as its Wirtinger form, which is 1/h of it
        self.plain: set[Term] = set()
        for a in result.assumptions:
            if type(a) is ComplexHessian:  # a subclass may assume something else
                self.bounds[a.formulas[-1]] = _between(a.J, *a.constants)

    def of(self, formulas: list[Term]) -> dict[Term, Term]:
        """The form of each formula, or nothing if one of them has none."""
        try:
            forms = {f: self.bounds[f] if f in self.bounds else self._real(f) for f in formulas}
        except _NeedsCoordinatesError:
            return {}
        return forms if self.estimates.isdisjoint(self.plain) else {}

    def _real(self, term: Term) -> Term:
        if term.op == "block_eq":
            return eq(*map(self._complex, term.args))
        if term.op in BY_COORDINATES or term.sort in (OPERATOR, BLOCK):
            raise _NeedsCoordinatesError
        self.plain |= {term} if term.op == "var" else set()
        return term.with_args(map(self._real, term.args)) if term.args else term

    def _complex(self, term: Term) -> Term:
        vectors = [part for part in subterms(term) if part.sort == VECTOR]
        if whole := [v for v in vectors if term is complex_vector(v)]:
            return self._real(whole[0])
        for slope in (v for v in vectors if v.op == "call" and term is wirtinger(v, self.h)):
            head, argument = slope.args
            if head.op == "grad" and head.args[0].op == "var":
                return head(self._real(argument))
            if head.op == "var" and argument.sort != VECTOR:
                self.estimates.add(head)
                return slope
        if term.op not in ("add", "neg", "mul", "div"):
            raise _NeedsCoordinatesError
        return make(
            term.op, [(self._complex if x.sort == BLOCK else self._real)(x) for x in term.args]
        )


def _between(J: Term, low: Term, high: Term) -> Term:
    return forall(VECTOR, lambda x: spectrum(hessian(J)(x), low, high), random=True)
