r"""The stock phrases, each with the names of its arguments.

An argument is LaTeX as the paper has it, or empty if the paper leaves it unnamed. A function comes
without its type, as `f`, `f_i`, `\nabla f` or `f(\cdot, \xi)`. "Each $f_i$ is convex" has the
argument `f_i`, and its statement is `for_all` `i`. What a formula can say is said by one:
"a positive $\gamma$" is `\gamma > 0`.
"""

from sgaproof.papers.statements import Phrase

PHRASES: dict[str, tuple[str, ...]] = {
    # Functions. `on` is a set, if the paper names one.
    "differentiable": ("f",),
    "twice differentiable": ("f",),
    "continuous": ("f",),
    "closed": ("f",),  # or lower semicontinuous, or proper; also of a set
    "convex": ("f", "on"),  # also of a set, if only its use can tell that it is one
    "concave": ("f", "on"),
    "strictly convex": ("f", "on"),
    "strongly convex": ("f", "mu", "on"),
    "strongly concave": ("f", "mu", "on"),
    "weakly convex": ("f", "rho"),
    "star convex": ("f",),
    "quasi strongly convex": ("f", "mu"),
    "smooth": ("f", "L", "on"),  # also "the gradient of f is L-Lipschitz"
    "PL": ("f", "mu"),
    "Lipschitz": ("f", "G", "on"),  # of a function or an operator
    "bounded gradients": ("f", "G", "on"),  # or subgradients; G bounds the norm
    "bounded below": ("f", "bound"),
    "minimiser": ("x", "f", "over"),  # x is empty in "f has a minimiser"
    "minimum value": ("value", "f", "over"),  # or the infimum
    "subgradient": ("g", "f", "at"),
    "Bregman": ("D", "h"),
    # Sets and operators.
    "convex set": ("C",),
    "bounded set": ("C",),  # or compact
    "diameter": ("C", "D"),  # is at most D
    "projection": ("P", "C"),
    "prox": ("P", "f"),
    "monotone": ("F",),
    "strongly monotone": ("F", "mu"),
    "cocoercive": ("F", "beta"),  # as in "beta-cocoercive", which has two conventions
    "nonexpansive": ("T",),
    "firmly nonexpansive": ("T",),
    "contraction": ("T", "q"),
    "solution": ("x",),  # of a problem that is not named
    "zero": ("x", "F"),
    "fixed point": ("x", "T"),
    "symmetric": ("A",),
    "positive definite": ("A",),
    "positive semidefinite": ("A",),
    "norm": ("norm", "kind"),  # "Euclidean", "dual" or "general"
    # Randomness.
    "random": ("g",),
    "deterministic": ("x",),
    "unbiased": ("g", "of"),
    "zero mean": ("e",),
    "bounded variance": ("g", "bound"),  # the bound as written, such as \sigma^2
    "bounded second moment": ("g", "bound"),
    "independent": ("xi", "law"),  # drawn afresh, independently of the past and of each other
    "iid": ("xi", "law"),  # the same, and from one law
    "distributed": ("xi", "law"),  # nothing is said of independence
    "uniform index": ("i", "set"),
    "minibatch": ("S", "size", "replacement"),  # "with" or "without"
    "coin": ("c", "p"),  # 1 with probability p, or else 0
    "conditional expectation": ("E", "given"),  # `given` is LaTeX, or empty for "the past"
    "filtration": ("F", "of"),
    "known": ("b", "given"),  # a function of the past, or measurable
    "compressor": ("C", "omega"),  # unbiased, with variance at most omega |x|^2
    "contractive compressor": ("C", "alpha"),
    # Numbers and sequences.
    "integer": ("n",),
    "constant": ("c",),  # a number that is not random, and does not depend on the time
    "vector": ("x",),
    "matrix": ("A",),
    "nonincreasing": ("gamma",),  # or decreasing
    "nondecreasing": ("gamma",),  # or increasing
    "index": ("t", "first"),  # "rounds are numbered t = 1, 2, ..."
}


def phrase(name: str, *arguments: str) -> Phrase:
    """The phrase, with the arguments that are left out empty."""
    return Phrase(name, arguments + ("",) * (len(PHRASES[name]) - len(arguments)))
