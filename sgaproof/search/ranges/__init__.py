"""The step-sizes for which a claim holds: closed forms are suggested, and then proved."""
