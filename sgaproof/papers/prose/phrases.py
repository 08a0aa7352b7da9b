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
    "variance": ("g", "value"),  # of a number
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

NOTATIONS = {"conditional expectation", "filtration", "norm", "projection", "prox", "Bregman"}
KINDS = NOTATIONS | {"random", "integer", "constant", "vector", "matrix", "index"}
# Phrases that say what a symbol stands for. The others restrict the problem.
NAMINGS = KINDS | {
    "minimiser", "minimum value", "subgradient", "solution", "zero", "fixed point", "coin",
    "deterministic", "independent", "iid", "distributed", "uniform index", "minibatch", "known",
    "convex set", "closed", "differentiable",
}  # fmt: skip

WITH = "with"
ON = "on|over"
AT_MOST = "at most|never exceeds|does not exceed"
BY = "by|at most|with"
GIVEN = (
    "given|conditional(?:ly)? on|conditioned on|conditioning on|with respect to|^ ?of|^ ?by|^ ?on"
)
# How each is spelled, the longer first, and the words that lead to each further argument.
WORDS: list[tuple[str, str, tuple[str, ...]]] = [
    ("twice differentiable", r"twice[- ](?:continuously )?differentiable", ()),
    ("differentiable", r"differentiable", ()),
    ("smooth", r"Lipschitz(?:[- ]continuous)?[- ](?:gradients?|smooth)|gradient[- ]Lipschitz"
               r"|smooth(?:ness(?!(?: and \w+ \w+)? (?:const|param|modul)))?", (WITH, ON)),
    ("Lipschitz", r"Lipschitz(?:[- ]continuous|ian)?(?! constant)", (WITH, ON)),
    ("closed", r"closed(?![- ]form)|proper|lower[- ]semi-?continuous|lsc", ()),
    ("continuous", r"continuous", ()),
    ("quasi strongly convex", r"quasi[- ]strongly[- ]convex|strongly[- ]quasi-?convex", (WITH,)),
    ("strongly convex", r"strong(?:ly)?[- ]convex(?:ity(?!(?: and \w+)? (?:const|param|modul)))?",
     (WITH, ON)),
    ("strongly concave", r"strongly[- ]concave", (WITH, ON)),
    ("strictly convex", r"strictly[- ]convex", (ON,)),
    ("weakly convex", r"weakly[- ]convex", (WITH,)),
    ("star convex", r"star[- ]convex", ()),
    ("convex", r"(?<!strong )convex(?:ity)?(?! combination| hull| conjugate| analysis)", (ON,)),
    ("concave", r"concave", (ON,)),
    ("PL", r"(?:Polyak[- ]+\S*ojasiewicz(?: \(P[LŁ]\))?|P[LŁ])(?: condition| inequality"
           r"| property)?",
     (WITH,)),
    ("bounded below", r"bounded (?:from )?below|lower[- ]bounded|(?<=has a )lower bound",
     ("by|^",)),
    ("bounded gradients", r"bounded (?:sub-?)?gradients?"
                          r"|(?:sub-?)?gradients (?:uniformly )?bounded",
     (BY, ON)),
    ("bounded variance", rf"bounded variance|variance (?:{AT_MOST})|variance bounded",
     (BY + "|^",)),
    ("variance", r"(?:(?<=and )|(?<=with )|(?<=has )|(?<=have ))(?:(?:finite|common) )?variance"
                 r"(?= ⟦\d+⟧)", ("^",)),
    ("bounded second moment", rf"bounded second moments?|second moments? (?:{AT_MOST}|bounded)",
     (BY + "|^",)),
    ("diameter", r"diameter", ("is at most|at most|is bounded by|by|is|^",)),
    ("bounded set", r"bounded(?! as\b|:| by:)|compact", (BY, ON)),
    ("minimum value", r"(?:minimum|minimal|optimal|least|smallest)(?: function| objective)? value"
                      r"|infimum", ("of", ON)),
    ("minimiser", r"(?:minimi|optimi)[sz]er(?! interp)|(?:minimum|optimal) (?:point|solution)"
                  r"|optimum|(?:minimum|minimi[sz]ed|(?:(?<=, )|(?<=is ))attained) at"
                  r"(?: (?:some|an?|the)(?: unique| single)?(?= point| ⟦))?"
                  r"|minimum|solution(?! set)",
     ("of", "on|over|in")),
    ("minimiser", r"(?<=⟧ )minimi[sz]es?", ("of|^", "on|over|in")),
    ("minimiser", r"point(?= (?:that |which )?(?:attain|achiev)\w+ it)", ("of", ON)),
    ("subgradient", r"sub-?gradient(?= of| ⟦\d+⟧ of)", ("of", "on|at")),
    ("Bregman", r"Bregman (?:divergence|distance)", ("of|by|with|to",)),
    ("projection", r"projection(?: operator)?", ("onto|on",)),
    ("prox", r"prox(?:imal|imity)? (?:operator|map|mapping)", ("of",)),
    ("strongly monotone", r"strongly[- ]monotone", (WITH,)),
    ("nonincreasing", r"(?:monotonically )?(?:non-?increasing|decreasing)", ()),
    ("nondecreasing", r"(?:monotonically )?(?:non-?decreasing"
                      r"|increasing)(?! \w+ of .{0,12}(?:field|algebra))", ()),
    ("monotone", r"monotone", ()),
    ("cocoercive", r"co-?coercive", (WITH,)),
    ("firmly nonexpansive", r"firmly non-?expansive", ()),
    ("nonexpansive", r"non-?expansive", ()),
    ("contractive compressor", r"contractive compress(?:or|ion operator)s?", (WITH,)),
    ("compressor", r"unbiased compress(?:or|ion operator)s?", (WITH,)),
    ("contraction", r"contraction", (WITH,)),
    ("zero mean", r"(?:zero[- ](?:conditional )?mean|mean[- ]zero|cent(?:e?red)"
                  r"|martingale differences?)", ()),
    ("zero", r"(?:zero|root)(?= of| ⟦\d+⟧ of)", ("of",)),
    ("fixed point", r"fixed[- ]point", ("of",)),
    ("matrix", r"preconditioner|(?:preconditioning|scaling) matrix|Hessian approximation", ()),
    ("symmetric", r"symmetric", ()),
    ("positive semidefinite", r"positive semi-?definite|PSD", ()),
    ("positive definite", r"positive[- ]definite", ()),
    ("positive", r"positive(?! probab)", ()),
    ("nonnegative", r"non-?negative", ()),
    ("norm", r"(?:Euclidean|standard|dual|arbitrary|general|(?<=\ba )|(?<=any )) ?norm", ()),
    ("unbiased", r"unbiased(?:ness)?", ("of|estimates|estimator for",)),
    ("unbiased", r"(?:conditional )?(?:mean|expectation)(?= ⟦\d+⟧(?:,| and|\.|$))",
     ("^|estimates",)),
    ("iid", r"i\.?i\.?d\.?|independent(?:ly)?,? (?:and )?identically distributed"
            r"|independent copies",
     ("from|according to|of|law|distribution",)),
    ("independent", r"independent(?:ly)?", ("from|according to",)),
    ("uniform index", r"uniform(?:ly)?(?: distributed| at random| random(?:ly)?(?! subset)"
                      r"| sampled| chosen| drawn|(?= from| in| on| over| and indep))",
                       ("from|in|on|over|among",)),
    ("uniform index", r"(?:(?<=⟧ )|(?<=drawn )|(?<=sampled )|(?<=chosen ))uniformly(?=[,.;]| and)",
     ("from|in|among",)),
    ("uniform index", r"at random(?=.*equal probabilit)", ("from|in|among",)),
    ("minibatch", r"mini-?batch|batch(?= of| ⟦)|random subset"
                  r"|subset(?= § of § [^.;]*(?:uniformly|at random))",
     ("size|cardinality|consists of|^ ?of|(?<=⟧ )of",)),
    ("coin", r"Bernoulli|coins?(?: flips?| toss(?:es)?)?", ("probability|parameter|mean|with|of",)),
    ("conditional expectation", r"conditional (?:expectation|mean)"
                                r"|expectation(?=,? (?:conditional|conditioned|given))", (GIVEN,)),
    ("filtration", r"filtration|(?:sigma|σ)?-?(?:algebra|field)(?= generated)|history"
                   r"|increasing (?:family|sequence) of (?:sub-?)?(?:§|sigma)-(?:field|algebra)s",
     ("by|of|given",)),
    ("known", r"measurable|(?:deterministic )?function(?= of (?:⟦\d+⟧|the past|the history))"
              r"|determined(?= by)|depends? only(?= on)|predictable", (GIVEN,)),
    ("deterministic", r"deterministic|no[nt][- ]?random|(?<=is )fixed|(?<=are )fixed|fixed(?= ⟦"
                      r"| start| init| point)", ()),
    ("random", r"random(?= vectors?| variables?| delay| number|[.,]| and|$)", ()),
    ("random", r"(?:stopping|hitting|random) time|random (?:index|iteration)(?! §)", ()),
    ("integer", r"integers?|natural numbers?|number of (?:rounds|iterations|steps|workers)", ()),
]  # fmt: skip


def phrase(name: str, *arguments: str) -> Phrase:
    """The phrase, with the arguments that are left out empty."""
    return Phrase(name, arguments + ("",) * (len(PHRASES[name]) - len(arguments)))
