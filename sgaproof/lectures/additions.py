"""The results that are sgaproof's own: neither lecture states them."""

_PREFIXES = ("sharper-", "sa-ode")  # the second lecture has only the heading of the equation
_LABELS = frozenset(
    [
        *("3.7-nu", "3.7-delta", "3.14-nu", "3.14-delta", "3.100-averaged", "slide49-mean-smooth"),
        *("complex-norm", "complex-gradient", "3.129-matrix", "3.141-unrolled", "3.158-remark"),
        *("3.166-recursion", "3.166-range", "sa-derivatives-V", "sa-drift"),
        # Lemma 4 says that its constants exist, and gives them no values.
        *("sa-lemma-4-c1", "sa-lemma-4-c2"),
        *("sa-lemma-4-contraction-c1", "sa-lemma-4-contraction-c2"),
        *("sa-quadratic-lyapunov", "sa-theorem-7-centred", "sa-theorem-7-contraction"),
    ]
)


def is_own(label: str) -> bool:
    return label in _LABELS or label.startswith(_PREFIXES)
