"""Costs that satisfy the Polyak-Lojasiewicz inequality."""

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel.terms import Term
from sgaproof.language.builders import COST, grad, norm
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Text
from sgaproof.theories.declaring import everywhere, needs
from sgaproof.theories.functions.costs import BoundedBelow, Minimiser
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL

# Its slope rises to 1, falls to 1/2 and rises again: it is smooth, and not convex.
TERRACED_BOWL = (
    "$a*if(norm(y) <= 1, norm(y)**2/2,"
    " if(norm(y) <= 3/2, 1 - (2 - norm(y))**2/2, (norm(y) - 1)**2/2 + 3/4)) + $n"
)


@dataclass(eq=False)
class PolyakLojasiewicz(Assumption):
    """A cost `f` with `|grad f(x)|^2 >= 2 mu (f(x) - f_inf)` at every x. It need not be convex.

    Declare f with a `minimiser`, at which its value is f_inf, or with `at_least=f_inf`. The
    constant `mu` must be known to be positive.

    >>> S = sga.Setting("0 < mu <= L")
    >>> f, a = S.cost("f", smooth="L", at_least="f_inf"), S.vector("a")
    >>> growth = S.assume(sga.PolyakLojasiewicz(f, "mu"))
    >>> S.prove("f(a - grad(f)(a)/L) - f_inf <= (1 - mu/L)*(f(a) - f_inf)").status
    'proved'
    """

    f: Term
    mu: Text
    about = COST
    sentence = "{f} satisfies the Polyak–Łojasiewicz inequality with constant {mu}"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        f, mu, least = self.f, S[self.mu], self._least_value(S)
        needs(S, mu > 0)
        yield everywhere(lambda x: 2 * mu * (f(x) - least) <= norm(grad(f)(x)) ** 2)

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL, TERRACED_BOWL]}

    def _least_value(self, S: Context) -> Term:
        if minimiser := Minimiser.find(S, self.f):
            return self.f(minimiser.point)
        if bounded := BoundedBelow.find(S, self.f):
            return S[bounded.bound]
        raise InputError(f"{self.f} has no least value; declare it with `minimiser` or `at_least`")
