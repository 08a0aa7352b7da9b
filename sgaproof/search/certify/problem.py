"""One case of a claim as polynomial facts, with denominators and roots made polynomial."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from sgaproof.kernel.normal import gap, normal
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import dot
from sgaproof.kernel.terms import Term
from sgaproof.search.certify.context import Context
from sgaproof.search.certify.proofs import (
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Fact,
    positive_square,
    total,
)
from sgaproof.search.certify.prover import Prover
from sgaproof.search.certify.rewriting import Reduction, assuming, rewritten, rule_for, solve
from sgaproof.search.certify.ring import Ring


@lru_cache(maxsize=1 << 14)
def atoms_of(term: Term) -> frozenset[Term]:
    """The atoms of a term or a comparison, and those inside its denominators, roots and norms."""
    found = normal(term if term.sort in (*SCALARS, VECTOR) else gap(term)).atoms()
    inner = [atoms_of(inside) for atom in found if (inside := _inside(atom)) is not None]
    return frozenset(found).union(*inner)


def _inside(atom: Term) -> Term | None:
    if atom.op == "norm":
        return dot(atom.args[0], atom.args[0])
    return atom.args[-1] if atom.op in ("div", "root") else None


class Problem:
    """The comparisons that are established, one of which may be the denial of the goal."""

    def __init__(self, comparisons: Sequence[Term], denial: Term | None) -> None:
        everything = [*comparisons, *([] if denial is None else [denial])]
        atoms = set().union(*map(atoms_of, everything))
        self.ring = ring = Ring(atoms)
        facts = [fact for comparison in comparisons for fact in self._facts(comparison)]
        denials = [] if denial is None else self._facts(denial)
        self.denial = denials.pop() if len(denials) == 1 else None
        for x, atom in enumerate(ring.atoms):
            if atom.op == "norm" and atom in atoms:
                squared = ring.poly(normal(dot(atom.args[0], atom.args[0])))
                facts.append(Fact(ring.gens[x] ** 2 - squared, ZERO, silent=True))
        self.plain = Context(ring, facts + denials)
        self.scalar: Context | None = None
        self._context: Context | None = None
        self._waiting = [x for x, atom in enumerate(ring.atoms) if atom.op in ("div", "root")]

    def _facts(self, comparison: Term) -> list[Fact]:
        ring, difference = self.ring, gap(comparison)
        if difference.sort in SCALARS:
            return [Fact(ring.poly(normal(difference)), comparison.op, formula=comparison)]
        if not ring.has_gram:
            return []
        v = ring.vector(difference)
        if comparison.op == NONZERO:
            return [Fact(ring.inner(v, v), POSITIVE, square=lambda _: comparison)]
        return [
            Fact(ring.inner(v, {u: ring.one}), ZERO, formula=comparison, along=u)
            for u in ring.vectors
        ]

    def context(self, prover: Prover) -> Context:
        """The facts, simplified as far as this prover can show their terms to be defined."""
        if self._context is None:
            self._context = assuming(self.plain, keep=self._kept())
        progress = True
        while progress:
            progress = False
            for x in list(self._waiting):
                define = self._inverse if self.ring.atoms[x].op == "div" else self._root
                if context := define(prover, self._context, x):
                    self._waiting.remove(x)
                    self._context, progress = assuming(context, keep=self._kept()), True
        return self._context

    def _kept(self) -> int:
        return self.ring.inner_products | sum(1 << x for x in self._waiting)

    def _inverse(self, prover: Prover, context: Context, x: int) -> Context | None:
        ring = self.ring
        denominator = ring.poly(normal(ring.atoms[x].args[1]))
        sign = prover.either_sign(context, denominator, strict=True)
        if not (nonzero := sign or prover.nonzero(context, denominator)):
            return None
        equation = Fact(ring.gens[x] * denominator - 1, ZERO, (nonzero,), silent=True)
        if not sign:
            equation = Fact(equation.poly * denominator, ZERO, (nonzero,), silent=True)
        if Reduction(ring, equation.poly, context.solved).steps:
            for rule in context.solved:
                equation = rewritten(ring, equation, rule)
            equation.silent = all(rule.equation.silent for rule in context.solved)
            lead = prover.either_sign(context, equation.poly.derivative(x), strict=True)
        else:
            lead = sign or positive_square(nonzero)
        if not lead:
            return None
        context = Context(ring, [*context.facts, lead], context.solved, context)
        return solve(context, rule_for(equation, x, lead, ring), equation)

    def _root(self, prover: Prover, context: Context, x: int) -> Context | None:
        ring, atom = self.ring, self.ring.atoms[x]
        radicand = ring.poly(normal(atom.args[0]))
        if not (defined := prover.prove(context, radicand)):
            return None
        size = Fact(ring.gens[x], NONNEGATIVE, (defined,))
        equation = Fact(ring.gens[x] ** atom.data - radicand, ZERO, (defined,))
        power = total(ring.gens[x] ** atom.data, [(1, (defined,))], [(equation, ring.one)])
        news = [size, equation, *([power] if power.strict else [])]
        return assuming(context, *news, keep=self._kept())
