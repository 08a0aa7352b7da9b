"""Concrete instances of a setting, on which every term has an exact value.

Nothing here is imported until an instance is asked for.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sgaproof.instances.checking import STEPS

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance
    from sgaproof.proof.context import Context


def example(S: Context, steps: int = STEPS, **values: Any) -> Instance:
    """Give the symbols `values`, and get the `Instance` on which every term is computed exactly.

    A value is a number, a list, a formula in y as text, or a draw by `one_of`. A process is given
    its start. Any other name is a helper for the formulas. `sgaproof check` holds every result
    against the example, at the indices from 0 to `steps`.

    >>> S = sga.Setting("L > 0")
    >>> f = S.cost("f", smooth="L")
    >>> [h.status for h in S.example(L=1, f="y**2").hypotheses if not h]
    ['violated']
    """
    from sgaproof.instances.instance import Instance

    S._book.examples.append(instance := Instance(S, values, steps))
    return instance
