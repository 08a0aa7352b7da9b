"""A normal form for products of operators, modulo some equations between them.

A product `A B x` is a word. Each equation becomes a rule that replaces its greatest word by lesser
ones, and overlapping rules give new ones, as in the Knuth-Bendix completion. An inner product or a
trace is then replaced by one member of its orbit under `dot(A x, y) == dot(x, A^T y)`,
`trace(A B) == trace(B A)` and `trace(A^T) == trace(A)`.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial, reduce
from itertools import combinations_with_replacement, islice
from typing import Any, TypeAlias

from sgaproof.kernel import axioms
from sgaproof.kernel.normal import by_order, canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import FIELD, LINEAR, OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.syntax import IDENTITY, ZERO, dot, eq, ne, trace, transpose
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget
from sgaproof.theories.operators.algebra.equations import Equal, Replacement

Word: TypeAlias = tuple[Term, ...]
Size: TypeAlias = Callable[[Term], tuple[Any, ...]]

# A completion need not end, so it stops at these. Stopping early can only lose a proof.
MAX_OVERLAP, MAX_EQUATIONS, MAX_ORBIT, MAX_DEPTH = 4, 300, 60, 40
MAX_LINKED = 6  # the inner products of more vectors would swamp a search


@lru_cache(maxsize=1 << 14)
def has_operator(term: Term) -> bool:
    return term.sort == OPERATOR or any(map(has_operator, term.args))


@lru_cache(maxsize=1 << 14)
def letters(product: Term) -> Word:
    """The factors of a product, however it is bracketed. The last may be a vector."""
    if product.op == "matmul":
        return (*letters(product.args[0]), *letters(product.args[1]))
    return () if product is IDENTITY else (product,)


def spelled(word: Sequence[Term]) -> Term:
    return reduce(lambda rest, letter: letter @ rest, reversed(word)) if word else IDENTITY


def coefficients(term: Term) -> dict[Term, Polynomial]:
    """The coefficient of each word in a vector or an operator."""
    parts = normal(term).split(lambda atom: atom.sort not in SCALARS)
    return dict(sorted(((word, c) for (word,), c in parts.items()), key=lambda x: x[0].order))


def length(product: Term) -> int:
    """How many operators an inner product or a trace has."""
    return sum(letter.sort == OPERATOR for side in product.args for letter in letters(side))


def products(*terms: Term) -> list[Term]:
    """The inner products and traces in some terms."""
    return [t for t in subterms(*terms) if t.op in ("dot", "trace") and not t.loose]


class Words:
    """The rules that some equations give, and the normal form under them.

    The scope shows that a coefficient is not zero, where a rule has to divide by one.
    """

    def __init__(self, S: Scope, equations: Iterable[Theorem] = ()) -> None:
        self.S, given = S, [Equal.of(equation) for equation in equations]
        self.rules: dict[Word, Equal] = {}
        self.unused: list[Equal] = []  # the equations that give no rule
        self._normal: dict[Term, Equal] = {}
        self._facts: dict[Theorem, Theorem] = {}
        self._depth = 0
        # A letter that commutes with many others should be the least, or the rules never end.
        self._uses = Counter(x for e in given for x in {*subterms(e.left, e.right)})
        self.add(*given)

    def reduced(self, term: Term) -> Equal:
        """That a scalar, a vector or an operator equals its normal form."""
        start = Equal.expanded(term)
        if start.right.op in ("matmul", "dot", "trace"):  # a single product
            return start.then(self._atom(start.right))
        atoms = sorted(filter(has_operator, normal(term).atoms()), key=by_order)
        step = Replacement(start.right, map(self._atom, atoms))
        return start.then(step.equal()) if step.equations else start

    def within(self, whole: Term) -> Replacement:
        """A formula, or any term, with the quantities just beneath it in normal form."""
        return Replacement(whole, map(self.reduced, dict.fromkeys(_quantities(whole))))

    def fact(self, theorem: Theorem) -> Theorem:
        if theorem not in self._facts:
            self._facts[theorem] = self.within(theorem.statement).forward(theorem)
        return self._facts[theorem]

    def products(self, term: Term) -> list[Term]:
        """The inner products and traces in the normal form of a scalar, if none were to cancel."""
        atoms = sorted(normal(term).atoms(), key=by_order)
        return products(*(self._atom(atom).right for atom in atoms if atom.args))

    def links(self, *terms: Term) -> list[Theorem]:
        """What the normal form hides from a certificate, at the vectors in some terms.

        These are the equations between their inner products, and those that gave no rule.
        """
        inner = (t for t in subterms(*terms) if t.op in ("dot", "norm") and not t.loose)
        vectors = list(
            dict.fromkeys(v for t in inner for side in t.args for v in coefficients(side))
        )
        pairs = combinations_with_replacement(vectors if len(vectors) <= MAX_LINKED else [], 2)
        found = [self.reduced(dot(u, v)) for u, v in pairs]
        for zero in list(self.unused):
            if zero.left.sort in SCALARS:
                found.append(zero)
            elif zero.left.sort == OPERATOR:
                points = [*subterms(*terms)]
                at_points = (
                    _between((), zero, (x,))
                    for x in points
                    if x.sort == VECTOR and x.op in ("var", "call") and not x.loose
                )
                found += [self.reduced(e.left).reversed().then(e) for e in at_points]
        return [equation.proof for equation in found if not equation.is_trivial]

    def _atom(self, atom: Term) -> Equal:
        if atom not in self._normal:
            budget.charge(100)
            if self._depth > MAX_DEPTH:
                raise ProofError(eq(atom, atom), hint="the equations on operators go in a circle")
            self._depth += 1
            try:
                self._normal[atom] = self._rewritten(atom)
            finally:
                self._depth -= 1
        return self._normal[atom]

    def _rewritten(self, atom: Term) -> Equal:
        if (inner := self.within(atom)).equations:
            return self._finished(inner.equal())
        if atom.op in ("dot", "trace"):
            return self._chosen(atom)
        word = letters(atom)
        for n in range(1, len(word) + 1):
            if rule := self.rules.get(word[:n]):
                return self._finished(_between((), rule, word[n:]))
        return Equal.expanded(atom)

    def _finished(self, step: Equal) -> Equal:
        return step.then(self.reduced(step.right))

    # Inner products and traces

    def _chosen(self, atom: Term) -> Equal:
        """Every member of an orbit leads to the same least one, and from there to the same form.

        An inner product ends with half of the operators on each side, since the search for
        certificates knows that a squared norm is not negative.
        """
        least = self._least(atom, partial(self._size, flat=True))
        if least.right.op != atom.op:
            return self._finished(least)
        chosen = least.then(self._least(least.right, self._size)) if atom.op == "dot" else least
        self._normal.setdefault(chosen.right, Equal.expanded(chosen.right))
        return chosen

    def _least(self, atom: Term, size: Size) -> Equal:
        def greatest(term: Term) -> tuple[Any, ...]:
            return max((size(t) for t in normal(term).atoms() if t.op == atom.op), default=())

        orbit, waiting = {atom: Equal.expanded(atom)}, [atom]
        for member in islice(waiting, MAX_ORBIT):
            for move in _moves(member):
                step = orbit[member].then(move)
                if move.right.op == atom.op:
                    step = step.then(self.within(move.right).equal())
                if orbit.setdefault(step.right, step) is step and step.right.op == atom.op:
                    waiting.append(step.right)
        best = min(orbit, key=lambda term: (greatest(term), term.op != atom.op))
        if best.op == atom.op:  # as dot(x, A x) == -dot(x, A x) is, for a skew A
            self.unused += [step for term, step in orbit.items() if term.op != atom.op]
        return orbit[best]

    def _size(self, product: Term, flat: bool = False) -> tuple[Any, ...]:
        sides = sorted(map(self._rank, product.args))
        uneven = sides[-1][0] - sides[0][0]
        return length(product), -uneven if flat else (sides[0] != sides[-1], uneven), sides

    def _rank(self, product: Term) -> tuple[Any, ...]:
        word = letters(product)
        return len(word), [(x.op == "transpose", -self._uses[_core(x)], x.order) for x in word]

    # Completion

    def add(self, *equations: Equal) -> None:
        """Make rules of some equations, of their transposes, and of their overlaps."""
        turned = (e.under(transpose) for e in equations if e.left.sort == OPERATOR)
        waiting = deque([*equations, *turned])
        for _ in range(MAX_EQUATIONS):
            if not waiting:
                return
            equation = waiting.popleft()
            if rule := self._oriented(equation):
                word, earlier = letters(rule.left), list(self.rules.items())
                self.rules[word], self._normal, self._facts = rule, {}, {}
                for old, other in earlier:
                    if _occurs(word, other.left, other.right):
                        waiting.appendleft(self.rules.pop(old))
                for other in self.rules.values():
                    waiting += _overlaps(rule, other)
                    waiting += () if other is rule else _overlaps(other, rule)

    def _oriented(self, equation: Equal) -> Equal | None:
        """An equation solved for one word: a letter that it defines, or else its greatest."""
        whole = equation.left - equation.right
        zero = Equal(whole, ZERO[whole.sort], equation.derive)
        zero = self.reduced(whole).reversed().then(zero)
        if not (parts := coefficients(zero.left)):
            return None

        def rest(word: Term) -> Term:
            return canonical(zero.left - to_term(parts[word]) * word)

        # An outer product dissolves in a longer one, so a rule would never meet it.
        words = [w for w in parts if w.op != "outer" and w is not IDENTITY and has_operator(w)]
        free = [w for w in words if not _occurs(letters(w), rest(w))]
        defined = [w for w in free if w.op != "matmul" and parts[w].constant()]
        lead = max(defined or words, key=self._rank, default=IDENTITY)
        if lead in free:
            c = to_term(parts[lead])
            if parts[lead].constant():
                return Equal(lead, canonical(-rest(lead) / c), lambda: _divided(zero, c).proof)
            if nonzero := self.S.attempt(ne(c, 0), effort=0):
                return _solved(zero, lead, c, rest(lead), nonzero)
        self.unused.append(zero)
        return None


def _divided(zero: Equal, c: Term) -> Equal:
    return zero.under(lambda side: side / c)


def _solved(zero: Equal, word: Term, c: Term, rest: Term, nonzero: Theorem) -> Equal:
    """word == -rest/c, from c word + rest == 0."""
    one = Equal(c / c, as_term(1), lambda: by_certificate(eq(c / c, 1), [nonzero]))
    scaled = Equal(c / c * word, canonical(-rest / c), lambda: _divided(zero, c).proof)
    return one.under(lambda factor: factor * word).reversed().then(scaled)


def _quantities(whole: Term) -> Iterator[Term]:
    """The outermost scalars, vectors and operators beneath a term that have an operator."""
    for part in whole.args:
        if part.sort in LINEAR and not part.loose and has_operator(part):
            yield part
        elif part.sort != FIELD and has_operator(part):
            yield from _quantities(part)


def _core(letter: Term) -> Term:
    """The H of a transpose or an inverse, beside which these are ranked."""
    return _core(letter.args[0]) if letter.op in ("transpose", "inverse") else letter


def _occurs(word: Word, *terms: Term) -> bool:
    return any(letters(part)[: len(word)] == word for part in subterms(*terms))


def _between(before: Word, rule: Equal, after: Word) -> Equal:
    return rule.under(lambda side: spelled([*before, side, *after])) if before or after else rule


def _overlaps(first: Equal, second: Equal) -> Iterator[Equal]:
    """The two results for each word that begins with one rule's word and ends with the other's."""
    u, v = letters(first.left), letters(second.left)
    for shared in range(max(1, len(u) + len(v) - MAX_OVERLAP), min(len(u), len(v))):
        if u[-shared:] == v[:shared]:
            one, other = _between((), first, v[shared:]), _between(u[:-shared], second, ())
            yield one.reversed().then(other)


@lru_cache(maxsize=1 << 12)
def _moves(product: Term) -> list[Equal]:
    """Take an operator to the other side of an inner product, or the other end of a trace."""

    def move(after: Term, law: Callable[..., Theorem], *terms: Term) -> Equal:
        return Equal(product, canonical(after), lambda: law(*terms))

    if product.op == "dot":
        images = ((*u.args, v) for u, v in (product.args, product.args[::-1]) if u.op == "matmul")
        return [move(dot(x, transpose(A) @ v), axioms.adjoint, A, x, v) for A, x, v in images]
    [word] = product.args
    turned = Equal(trace(transpose(word)), product, lambda: axioms.trace_means(word, word))
    moves = [turned.reversed().then(Equal.expanded(turned.left))]
    if word.op == "matmul":
        A, B = word.args
        moves.append(move(trace(B @ A), axioms.trace_means, A, B))
    return moves
