"""Everything that is trusted. No float and no solver is used here."""

from sgaproof.kernel import (
    axioms,
    blocks,
    cited,
    cited_derivatives,
    cited_limits,
    expectation,
    rules,
)

__all__ = ["axioms", "blocks", "cited", "cited_derivatives", "cited_limits", "expectation", "rules"]
