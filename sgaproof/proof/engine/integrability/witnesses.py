"""Name a witness for a while, inside a proof whose conclusion does not speak of it."""

from weakref import WeakKeyDictionary

from sgaproof.kernel import rules
from sgaproof.kernel.terms import Term, fresh, open_binder
from sgaproof.kernel.theorem import Theorem

# For what is supposed of each witness: the theorem that there is one, and its name.
_obtained: WeakKeyDictionary[Term, tuple[Theorem, Term]] = WeakKeyDictionary()


def obtained(existence: Theorem) -> Theorem:
    """What a theorem says of something, supposed of a new variable."""
    name = fresh(*existence.statement.data)
    supposed = rules.assume(open_binder(existence.statement, name))
    _obtained[supposed.statement] = existence, name
    return supposed


def released(theorem: Theorem) -> Theorem:
    """A theorem, without the suppositions on each witness that it does not speak of."""
    waiting = [_obtained[h] for h in theorem.hypotheses if h in _obtained]
    for existence, name in sorted(waiting, key=lambda pair: -pair[0].serial):
        if name not in theorem.statement.variables:
            return released(rules.obtain(existence, name, theorem))
    return theorem
