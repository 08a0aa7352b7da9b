"""What the hypotheses say of the operators in a step: equations, spectra and inverses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import canonical, gap, same, to_term
from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, add_up, eq, finite, norm, spectrum, transpose
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import conjuncts, follows
from sgaproof.proof.engine.means import means_in
from sgaproof.proof.engine.relevance import linked, objects
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError, trying
from sgaproof.theories.operators.algebra import laws
from sgaproof.theories.operators.algebra.equations import Equal
from sgaproof.theories.operators.algebra.words import (
    Words,
    coefficients,
    has_operator,
    letters,
    products,
)


class Operators:
    """The operators of a goal and of its facts, with the normal form of their products.

    Attributes:
        words: The rules that the equations, the symmetries and the inverses give.
        spectra: The facts `spectrum(P, low, high)` that bear on the goal, stated or derived.
        noises: The vectors s of the covariances E[outer(s, s)] in play.
    """

    def __init__(self, S: Scope, goal: Term, facts: Facts, using: Facts) -> None:
        self.S, self.using = S, using
        terms = [goal, *(fact.statement for fact in (*using, *facts))]
        stated = [*using, *facts, *S.about(terms, ["spectrum", "block_le"])]
        near = linked(
            [fact.statement for fact in stated], [goal, *terms[1 : 1 + len(using)]], objects
        )
        stated = list({f.statement: f for f in stated if f.statement in near}.values())
        terms = [goal, *(fact.statement for fact in stated)]
        self.spectra = [bounded for fact in stated for bounded in _spectra(fact)]
        self.equations = [fact for fact in stated if _is_rule(fact.statement)]
        parts = [part for part in subterms(*terms) if not part.loose]
        self.noises = [s for part in parts for s in _noise(part)]
        self.measured = [part.args[0] for part in parts if part.op == "opnorm"]
        for part in parts:
            if part.op == "expect" and part.args[0].op == "outer":
                with trying("use that {} is a covariance", part):
                    self._covariance(part)
        self.words = Words(S, [*map(laws.symmetric, self.spectra), *self.equations])
        self._inverted: list[tuple[Theorem, Theorem]] = []
        for A in (part.args[0] for part in parts if part.op == "inverse"):
            with trying("invert {}", A):
                self._invert(A, terms)

    def every_spectrum(self) -> list[Theorem]:
        """With those of the inverses, which an identity has no use for."""
        return [*self.spectra, *(laws.of_inverse(*pair) for pair in self._inverted)]

    def centred(self, facts: Facts) -> Iterator[Term]:
        """Each v - E[v] with a mean that the facts give, where a weighted variance is taken."""
        for law in means_in(facts):
            average, value = law.statement.args
            drawn = average.args[0]
            if drawn.sort == VECTOR and drawn.op in ("var", "call") and coefficients(value):
                yield drawn - value

    def sign(self, claim: Term) -> Theorem | None:
        """The sign of a bound, by a search that cannot come back to this algebra."""
        plain = [fact for fact in self.using if not has_operator(fact.statement)]
        return self.S.attempt(claim, plain, effort=0 if products(claim) else 1)

    def _covariance(self, average: Term) -> None:
        """The spectrum of a constant E[outer(s, s)]; of any other such mean, its transpose."""
        X, field = average.args
        named = (fact for fact in self.equations if fact.statement.args[0] is average)
        given = next(named, None) or follows(eq(average, average))
        R, exists = given.statement.args[1], self.S.show(finite(X, field), self.using)
        if R.random or not _noise(average):
            self.equations.append(expectation.linear(transpose(X), field, exists))
        elif not self._bounds(R, False):
            self.spectra.append(laws.of_covariance(self.S, given, exists))

    def _bounds(self, A: Term, rewritten: bool = True) -> list[Theorem]:
        """The spectra that are known of an operator, however it is written."""
        normal_form = (lambda P: self.words.reduced(P).right) if rewritten else canonical
        found = (f for f in self.spectra if normal_form(f.statement.args[0]) is normal_form(A))
        return list(found)

    def _invert(self, A: Term, terms: Sequence[Term]) -> None:
        """An operator with a positive spectrum has an inverse, which commutes as it does."""
        for bounded in self._candidates(A):
            _, low, high = bounded.statement.args
            if positive := self.sign(0 < low):
                break
        else:
            return
        law = rules.modus_ponens(axioms.inverse_means(A, low, high), bounded, positive)
        found = [*conjuncts(law)]
        if len(letters(canonical(A))) > 1 or len(coefficients(A)) > 1:  # else overlaps give these
            parts = (t for t in subterms(*terms) if t.sort == OPERATOR and not t.loose)
            for B in (B for B in parts if B.op in ("var", "call", "inverse")):
                if commutes := self.equal(A @ B, B @ A):
                    found.append(laws.commutes_with_inverse(bounded, positive, commutes.proof))
            found.append(laws.symmetric(laws.of_inverse(bounded, positive)))
        self.words.add(*map(Equal.of, found))
        self._inverted.append((bounded, positive))

    def equal(self, A: Term, B: Term) -> Equal | None:
        first, second = self.words.reduced(A), self.words.reduced(B)
        return first.then(second.reversed()) if first.right is second.right else None

    def _candidates(self, A: Term) -> Iterator[Theorem]:
        """The spectra of A that are known, and then one from those of its summands."""
        for fact in self._bounds(A):
            aim = self.words.within(spectrum(A, *fact.statement.args[1:]))
            yield aim.back(rules.restate(aim.after, self.words.fact(fact)))
        if not self._bounds(A) or len(coefficients(A)) > 1:
            self.spectra.append(found := self._by_summands(A))
            yield found

    def _by_summands(self, A: Term) -> Theorem:
        """Bounds on a sum of multiples of words, each of them bounded and of a known sign."""
        lows, highs, signs, parts = list[Term](), list[Term](), list[Theorem](), list[Theorem]()
        for word, polynomial in coefficients(A).items():
            c, (low, high, bounded) = to_term(polynomial), self._range(word)
            if word is not IDENTITY:
                if not (sign := (up := self.sign(0 <= c)) or self.sign(c <= 0)):
                    raise ProofError(0 <= c)
                low, high = (low, high) if up else (high, low)
                signs.append(sign)
            lows, highs, parts = [*lows, c * low], [*highs, c * high], [*parts, *bounded]

        def at(x: Term) -> Facts:
            sizes = (w.args[1] for w in coefficients(A) if _is_gram(w))
            bounds = (f for part in parts for f in (*laws.form(part, x), *laws.sector(part, x)))
            return [*bounds, *(axioms.norm_bounds(B, x) for B in sizes)]

        goal = spectrum(A, canonical(add_up(lows)), canonical(add_up(highs)))
        known = [
            *self.spectra,
            *parts,
            *self.equations,
            *signs,
            *filter(None, (self.sign(0 <= p.statement.args[1]) for p in parts)),
        ]
        return laws.with_spectrum(goal, at, *known)

    def _range(self, word: Term) -> tuple[Term, Term, Facts]:
        """Bounds on I, u u^T, A^T A, a bounded operator or its square; and the spectrum used."""
        zero, one = as_term(0), as_term(1)
        if word is IDENTITY:
            return one, one, []
        if word.op == "outer" and word.args[0] is word.args[1]:
            return zero, norm(word.args[0]) ** 2, []
        if _is_gram(word):
            return zero, norm(word.args[1]) ** 2, []
        root = word.args[0] if word.op == "matmul" and word.args[0] is word.args[1] else word
        for bounded in self.every_spectrum() if word.op == "inverse" else self._bounds(root):
            P, low, high = bounded.statement.args
            if word is root and (word.op != "inverse" or same(P, word)):
                return low, high, [bounded]
            if word is not root and self.sign(0 <= low):
                return low**2, high**2, [bounded]
        raise ProofError(eq(word, word), hint=f"no bounds on the spectrum of {word} are known")


def _is_gram(word: Term) -> bool:
    """Whether a word is A^T A."""
    return word.op == "matmul" and same(transpose(word.args[0]), word.args[1])


def _spectra(fact: Theorem) -> Iterator[Theorem]:
    """A fact as a `spectrum`, if it is one or an order between two operators."""
    formula = fact.statement
    if formula.op == "spectrum":
        yield fact
    elif formula.op == "block_le" and all(side.op == "lift" for side in formula.args):
        A, B = (side.args[0] for side in formula.args)
        if A.sort == B.sort == OPERATOR:
            c = coefficients(A - B).get(IDENTITY)
            bounded = laws.from_order(fact, as_term(0) if c is None else to_term(c))
            yield rules.restate(canonical(bounded.statement), bounded)


def _is_rule(formula: Term) -> bool:
    """Whether an equation is between operators, or says what an operator makes of a vector."""
    if formula.op != "eq" or formula.args[0].sort not in (OPERATOR, VECTOR):
        return False
    return formula.args[0].sort == OPERATOR or any(
        w.op == "matmul" for w in coefficients(gap(formula))
    )


def _noise(term: Term) -> list[Term]:
    """The s of a covariance E[outer(s, s)], in a list; else nothing."""
    X = term.args[0] if term.op == "expect" else term
    return [X.args[0]] if X is not term and X.op == "outer" and same(*X.args) else []
