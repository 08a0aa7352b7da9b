"""Everything that is trusted. No float and no solver is used here."""

from sgaproof.kernel import axioms, cited, expectation, rules

__all__ = ["axioms", "cited", "expectation", "rules"]
