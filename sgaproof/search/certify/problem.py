"""One case of a claim as a system of polynomial equations and inequalities.

Each inverse and each root becomes a variable, with its defining equation once it is seen to exist.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from sgaproof.kernel.normal import gap, normal
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import dot
from sgaproof.kernel.terms import Term
from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.facts import RELATION, Fact, total, vanishing
from sgaproof.search.algebra.prover import Prover
from sgaproof.search.algebra.rewriting import assuming, in_solved_form, rule_for, solve
from sgaproof.search.algebra.ring import Exchange, Ring, mask
from sgaproof.search.certify.vectors.gram import without_vector


@lru_cache(maxsize=1 << 14)
def atoms_of(term: Term) -> frozenset[Term]:
    """The atoms of a term or a comparison, and those inside its denominators, roots and norms."""
    found = normal(term if term.sort in (*SCALARS, VECTOR) else gap(term)).atoms()
    inner = [atom.args[-1] for atom in found if atom.op in ("div", "root")]
    inner += [dot(*atom.args * 2) for atom in found if atom.op == "norm"]
    return frozenset(found).union(*map(atoms_of, inner))


class Problem:
    """The comparisons that are established, one of which may be the denial of the goal."""

    def __init__(
        self, comparisons: Sequence[Term], denial: Term | None, exchanges: Sequence[Exchange] = ()
    ) -> None:
        self.comparisons, self.denied, self.exchanges = comparisons, denial, exchanges
        self.formulas = [*comparisons] if denial is None else [*comparisons, denial]
        atoms = set().union(*map(atoms_of, self.formulas))
        atoms.update(*(atoms_of(1 / exchange.pivot) for exchange in exchanges))
        self.ring = ring = Ring(atoms, exchanges)
        self.facts = [fact for comparison in comparisons for fact in self._facts(comparison)]
        denials = [] if denial is None else self._facts(denial)
        self.denial = denials.pop() if len(denials) == 1 and denials[0].along is None else None
        self.facts += denials
        self.waiting = [x for x, atom in enumerate(ring.atoms) if atom.op in ("div", "root")]
        for x, atom in enumerate(ring.atoms):
            if atom.op == "norm" and atom in atoms:
                squared = ring.poly(normal(dot(atom.args[0], atom.args[0])))
                self.facts.append(Fact(ring.gens[x] ** 2 - squared, "==", implicit=True))
        self.is_false = False  # seen at a sample, so that no stage need be tried
        # By whether it has Gram determinants: the problem in its best basis, among scalars.
        self.variants: dict[bool, tuple[Problem, Context]] = {}
        self._context: Context | None = None

    def _facts(self, comparison: Term) -> list[Fact]:
        ring, difference = self.ring, gap(comparison)
        if difference.sort in SCALARS:
            p = ring.poly(normal(difference))
            return [Fact(p, RELATION[comparison.op], formula=comparison)]
        if not ring.has_gram:
            return []
        v = ring.vector(difference)
        if comparison.op == "ne":
            return [Fact(ring.inner(v, v), ">", square=lambda _: comparison)]
        products = {u: ring.inner(v, {u: ring.one}) for u in ring.vectors}
        return [Fact(p, "==", formula=comparison, along=u) for u, p in products.items()]

    @cached_property
    def plain(self) -> Context:
        return Context(self.ring, self.facts)

    def context(self, prover: Prover) -> Context:
        """The facts, simplified as far as this prover can show their terms to be defined."""
        if self._context is None:
            context = self._without_given_vectors(prover)
            self._context = assuming(context, undefined=mask(self.waiting))
        before = None
        while before != (before := list(self.waiting)):
            for x in before:
                define = self._inverse if self.ring.atoms[x].op == "div" else self._root
                if defined := prover.attempt(define, prover, self._context, x):
                    self.waiting.remove(x)
                    self._context = assuming(defined, undefined=mask(self.waiting))
        if not self.waiting:
            return self._context
        return assuming(self._context, keep=self.ring.inner_products | mask(self.waiting))

    def _without_given_vectors(self, prover: Prover) -> Context:
        context, equations = self.plain, dict[Term, dict[Term, Fact]]()
        for fact in self.facts:
            if fact.along is not None and fact.formula is not None:
                equations.setdefault(fact.formula, {})[fact.along] = fact
        for products in equations.values():
            context = without_vector(prover, context, products) or context
        return context

    def _inverse(self, prover: Prover, context: Context, x: int) -> Context | None:
        ring = self.ring
        denominator = ring.poly(normal(ring.atoms[x].args[1]))
        sign = prover.either_sign(context, denominator, strict=True)
        if not (nonzero := sign or prover.nonzero(context, denominator)):
            return None
        p = (ring.gens[x] * denominator - 1) * (1 if sign else denominator)
        equation = Fact(p, "==", (nonzero,), implicit=True)
        lead: Fact | None = sign or nonzero.squared()
        context = context.with_facts(in_solved_form(context, nonzero))
        if (solved := in_solved_form(context, equation)) is not equation:
            slope = solved.poly.derivative(x)
            if slope.degrees()[x]:
                return None
            lead = prover.either_sign(context, slope, strict=True)
            if not lead and (nonzero := prover.nonzero(context, slope)):
                solved = vanishing(solved.poly * slope, [(solved, slope)])
                lead = nonzero.squared()
        return solve(context, rule_for(solved, x, lead, ring), solved) if lead else None

    def _root(self, prover: Prover, context: Context, x: int) -> Context | None:
        ring, atom = self.ring, self.ring.atoms[x]
        radicand = ring.poly(normal(atom.args[0]))
        if not (defined := prover.prove(context, radicand)):
            return None
        size = Fact(ring.gens[x], ">=", (defined,))
        equation = Fact(ring.gens[x] ** atom.data - radicand, "==", (defined,))
        power = total(ring.gens[x] ** atom.data, [(1, (defined,))], [(equation, ring.one)])
        news = [size, equation, *([power] if power.strict else [])]
        return assuming(context, *news, undefined=mask(self.waiting))
