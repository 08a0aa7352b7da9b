"""Treat each norm and inner product, as it is written, as a scalar variable.

All that is kept of the vectors is the triangle inequality for each sum, and Cauchy-Schwarz.
"""

from dataclasses import replace
from fractions import Fraction

from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COMPARISONS, SCALARS, VECTOR
from sgaproof.kernel.syntax import add_up, dot, eq, gram, norm
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.search.certify.problem import Problem
from sgaproof.search.logic import cited_in, renamed, subjects

ARITHMETIC = COMPARISONS | {"add", "neg", "mul", "div", "pow", "root"}
ONE, TWO = Fraction(1), Fraction(2)


class NormAbstraction:
    def __init__(self, original: Problem) -> None:
        self.numbers: dict[Term, Term] = {}  # by the canonical form of what they stand for
        self.meanings: dict[Term, Term] = {}
        self.lemmas: dict[Term, Certificate] = {}
        self.facts: list[Term] = []
        scalar = [c for c in original.comparisons if c.args[0].sort in SCALARS]
        comparisons = list(map(self.abstract, scalar))
        denial = None
        if original.denied is not None and original.denied.args[0].sort in SCALARS:
            denial = self.abstract(original.denied)
        self.problem = Problem([*comparisons, *self.facts], denial)

    def restored(self, certificate: Certificate) -> Certificate:
        """A certificate for the original problem, from one for the scalar problem."""
        certificate = renamed(certificate, self.meanings)
        cited = {s for t in cited_in(certificate) if t.op in COMPARISONS for s in subjects(t)}
        lemmas = self.lemmas.items()
        needed = [(f, p) for f, p in lemmas if not p.summands or subjects(f)[0] in cited]
        return replace(certificate, lemmas=(*needed, *certificate.lemmas))

    def abstract(self, term: Term) -> Term:
        if term.op in ARITHMETIC:
            return term.with_args(map(self.abstract, term.args))
        if term.op not in ("norm", "dot"):
            return term
        if term.op == "dot" and term.args[0] is term.args[1]:
            return self.abstract(norm(term.args[0])) ** 2
        if (name := canonical(term)) not in self.numbers:
            number = variable(f"_number{len(self.numbers):03}", random=term.random)
            self.numbers[name], self.meanings[number] = number, term
            if term.op == "norm":
                self.describe_norm(term.args[0])
            else:
                for product in (term, -term):
                    self.learn(*self.cauchy_schwarz(product, *term.args))
        return self.numbers[name]

    def describe_norm(self, v: Term) -> None:
        self.learn(0 <= norm(v), Certificate())
        if v.op == "add" and len(v.args) > 1:
            a, b = add_up(v.args[:-1], VECTOR), v.args[-1]
            self.triangle(v, a, b, dot(a, b))
            if len(v.args) == 2:
                self.triangle(a, v, b, -dot(v, b))
                self.triangle(b, v, a, -dot(v, a))
        elif v.op in ("neg", "mul", "div"):
            u = next(arg for arg in v.args if arg.sort == VECTOR)
            c = v.args[0] if v.op == "mul" else 1 / v.args[1] if v.op == "div" else as_term(1)
            self.learn(eq(norm(v) ** 2, c**2 * norm(u) ** 2), Certificate())

    def triangle(self, v: Term, a: Term, b: Term, product: Term) -> None:
        """|v| <= |a| + |b|, where |v|^2 = |a|^2 + |b|^2 + 2 product."""
        bound, denial = self.cauchy_schwarz(product, a, b), norm(a) + norm(b) < norm(v)
        twice = [Summand(TWO, (denial, 0 <= norm(u))) for u in (a, b)]
        summands = Summand(ONE, (denial, denial)), *twice, Summand(TWO, (bound[0],))
        self.learn(norm(v) <= norm(a) + norm(b), Certificate((bound,), summands))

    @staticmethod
    def cauchy_schwarz(product: Term, a: Term, b: Term) -> tuple[Term, Certificate]:
        denial = norm(a) * norm(b) < product
        cross = Summand(TWO, (denial, 0 <= norm(a), 0 <= norm(b)))
        summands = Summand(ONE, (denial, denial)), cross, Summand(ONE, (gram(a, b),))
        return product <= norm(a) * norm(b), Certificate((), summands)

    def learn(self, fact: Term, proof: Certificate) -> None:
        self.facts.append(self.abstract(fact))
        self.lemmas[fact] = proof
