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
    """Give the symbols values: numbers, lists, formulas in y as text, and draws by `one_of`.

    A process is given its start. Any other name is a helper that the formulas may use. The
    example is remembered, and `sgaproof check` holds every result against it.
    """
    from sgaproof.instances.instance import Instance

    S._book.examples.append(instance := Instance(S, values, steps))
    return instance
