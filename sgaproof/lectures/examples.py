"""Instances of the hypotheses, for the sections where the search finds none, or is slow to."""

from functools import cache
from typing import TYPE_CHECKING, Any

from sgaproof.calculus import Setting

if TYPE_CHECKING:
    from sgaproof.calculus.instances.instance import Instance

# One complex dimension: P and Q take the real and the imaginary part.
PLANE: dict[str, Any] = {"P": [[1, 0], [0, 0]], "Q": [[0, 1], [0, 0]], "I_M": [[1, 0], [0, 0]]}
PLANE |= {"v": [1, 1], "v_o": [0, 0]}
# The cost |w|**2, with a noise of signs.
COMPLEX_DESCENT = PLANE | {"J": "norm(y)**2", "nu": 2, "delta": 2, "beta": 0, "sigma_s": 1}
COMPLEX_DESCENT |= {"s": ([1, 0], [-1, 0]), "g": "2*v(i - 1) + 2*s(i)"}
# Stochastic approximation of 0, with a noise of signs.
NOISY_DESCENT: dict[str, Any] = {"V": "y1**2/2", "L": 1, "theta": 1, "theta_star": 0}
NOISY_DESCENT |= {"alpha": "1/(t + 1)", "n": (-1, 1), "s": "n - theta(t)"}


def offer(S: Setting, **values: Any) -> None:
    """Like `S.example`, but built only when an instance is sought. A tuple is a fair draw."""
    branch = S.branch()

    @cache
    def built() -> "Instance":
        from sgaproof.calculus.instances.instance import Instance
        from sgaproof.calculus.instances.reading import one_of

        drawn = {name: one_of(*x) for name, x in values.items() if isinstance(x, tuple)}
        return Instance(branch, values | drawn)

    S.book.offers.append(built)
