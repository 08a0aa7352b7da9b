"""The list of errata and remarks."""

from sgaproof.lectures.catalogue import ERRATUM_AT
from sgaproof.lectures.errata_and_remarks import finite, infinite
from sgaproof.lectures.errata_and_remarks.erratum import Erratum

_ERRATA = [
    Erratum(
        "E1",
        "false",
        "The mean error is O(sqrt(mu)); O(mu) takes a smoother cost",
        ("slide49-mean",),
        paraphrase="A summary slide puts the norm of the mean error at O(mu) in the limit. The"
        " lecture does not return to this line, and has no assumption under which it follows.",
        note="O(mu) does hold if the gradient differs from its linear part at w_o by a quadratic"
        " amount, as it does when the Hessian is Lipschitz.",
        refute=infinite.rough_hessian,
        further=("slide49-mean-smooth",),
    ),
    Erratum(
        "E2",
        "remark",
        "The fourth moment on slide 49 is that of Lemma 3.2",
        ("slide49-fourth",),
        paraphrase="A summary slide lists the limit of the fourth moment beside that of the"
        " second.",
        note="The lecture adds Assumption 3.3 for this limit on slides 62 and 63, and proves it as"
        " Lemma 3.2. The example shows why it adds it: Assumption 3.2 alone lets the fourth moment"
        " be infinite.",
        refute=infinite.heavy_tail,
    ),
    Erratum(
        "E3",
        "misprint",
        "A minus sign is lost",
        ("3.97",),
        paraphrase="The gradient is the mean Hessian times the error:"
        " grad(J)(w(i - 1)) == H(i - 1)(e(i - 1)).",
        note="(3.41) has the sign, and (3.98) is right.",
        refute=finite.gradient_sign,
        conversion=True,
    ),
    Erratum(
        "E4",
        "misprint",
        "xi stands for tau",
        ("3.110",),
        paraphrase="The steps are harmonic, and a constant is positive.",
        note="No xi occurs elsewhere. Slide 90 asks for positive steps, and so for tau > 0.",
        refute=finite.free_tau,
        conversion=True,
    ),
    Erratum(
        "E5",
        "misprint",
        "A division sign is lost",
        ("3.156-remark",),
        paraphrase="On this range of steps the bound (3.156) is at most 2*mu*sigma_s**2/nu.",
        note="The range is mu < 2*nu/(delta**2 + beta**2), which is half of (3.140).",
        refute=finite.lost_division,
        conversion=True,
    ),
    Erratum(
        "E6",
        "misprint",
        "(3.160) has beta_4 for beta_4/h",
        ("3.160",),
        paraphrase="The fourth moment of the complex noise has the slope beta_4**4.",
        note="The printed line is true, but weaker than the one that the lecture goes on to use:"
        " the instance obeys it, and not the later lines. (3.164) and (3.168) are right as"
        " printed, since they follow from (3.158).",
        refute=finite.missing_scale,
        further=("3.164", "3.168"),
    ),
    Erratum(
        "E7",
        "remark",
        "(3.80) unrolls because 1 - a1 is never negative",
        ("3.80-stability",),
        paraphrase="The recursion (3.80) settles once 1 - a1 lies between -1 and 1.",
        note="That is so here, since 1 - a1 is a sum of terms that are not negative. The example"
        " is another recursion, which shows why the sign matters in an inequality.",
        refute=finite.negative_rate,
        further=("3.90",),
    ),
    Erratum(
        "E8",
        "remark",
        "White noise is read as noise that is independent of the past",
        ("3.22", "3.63", "3.128", "3.138-remark"),
        paraphrase="In Examples 3.1 and 3.5 the noise v is white, and independent of the"
        " regressors, which are independent over time.",
        note="The bounds hold as printed when white means independent over time. The example shows"
        " that the other sense, uncorrelated, would not do. The constants are taken to be finite:"
        " (3.23) is a moment of order 4 in u, and (3.64) one of order 8.",
        refute=finite.white_but_dependent,
        repair="independent",
    ),
    Erratum(
        "E9",
        "gap",
        "The logistic samples must be independent of the past",
        ("exA-mean", "exA-variance"),
        paraphrase="Example 3.2 asks that the data be wide-sense stationary. Example A then gives"
        " the mean and the power of the noise, given the past.",
        note="Both formulas hold for independent samples of one law, which is the usual setting;"
        " the lecture does not state it for this example.",
        refute=finite.one_sample_for_ever,
        repair="independent",
    ),
    Erratum(
        "E10",
        "misprint",
        "The factor 1/i stands as an exponent",
        ("3.170",),
        paraphrase="The first of the three rates, for complex data.",
        note="Unless sigma_s is 0 this bound tends to 1: it is true, but gives no rate. (3.111) has"
        " the factor, and so does the order O(1/i) that the lecture draws from (3.170).",
        conversion=True,
    ),
    Erratum(
        "E11",
        "misprint",
        "A minus sign is lost in Theorem 6",
        ("sa-theorem-6-2", "sa-theorem-6"),
        paraphrase="For nonnegative sequences with y summable, this makes x converge and z tend"
        " to 0.",
        note="With y - z this is the theorem of Robbins and Siegmund, which is cited. It also says"
        " that z is summable, which our proof of Theorem 7 uses.",
        refute=infinite.supermartingale_product,
        conversion=True,
        repair="y",
    ),
    Erratum(
        "E12",
        "gap",
        "Theorem 7 needs more of its Lyapunov function than the two conditions",
        ("sa-theorem-7", "sa-lyapunov-definition"),
        paraphrase="A Lyapunov function has two formal conditions. Theorem 7 gives convergence for"
        " a suitable one, and leaves open which are suitable.",
        note="Page 78 also asks, in words, that V vanish at the target and be unbounded away from"
        " it; both potentials of the counterexample do. It is enough to add a Lipschitz gradient"
        " with no other zero, and to take c1 > 0. The lecture's quadratic V has all of these.",
        refute=infinite.poor_potentials,
        further=("sa-quadratic-lyapunov",),
        repair="V",
    ),
    Erratum(
        "E13",
        "remark",
        "The mean-square error converges to a region, and need not have a limit",
        ("lemma-3.1-converges", "slide31-geometric"),
        paraphrase="The mean-square error converges at a geometric rate, in the sense of this"
        " recursion.",
        note="Slides 48 and 50 say that the sequence need not have a limit, and so the lemmas use"
        " the limit superior. The example is such a sequence.",
        refute=infinite.alternating_noise,
        further=("3.141-unrolled",),
    ),
    Erratum(
        "E14",
        "remark",
        "The noise that prevents convergence is noise that persists at w_o",
        ("slide30-no-convergence",),
        paraphrase="With a constant step, gradient noise keeps the iterate moving about w_o.",
        note="That is the case that the lecture describes, as it does again after (3.24). It is"
        " made precise here in the mean square, for a noise whose power is at least"
        " sigma_0**2 - beta_0**2*norm(e)**2. The example is the other case, with sigma_s = 0, where"
        " the lecture's own (3.47) gives convergence.",
        refute=infinite.vanishing_noise,
        repair="sigma_0",
    ),
    Erratum(
        "E15",
        "remark",
        "A higher power of mu is the usual kind of o(mu)",
        ("recall2-higher-power",),
        paraphrase="After the exact definition of o(mu), a rule of thumb for reading it.",
        note="The definition is right, and no proof rests on the rule of thumb. Every higher power"
        " is o(mu); the example is o(mu) with no such power.",
        refute=infinite.slower_than_any_power,
        repair="eps",
    ),
    Erratum(
        "E16",
        "remark",
        "The fastest order, 1/i, is reached on a wider range too",
        ("3.111-remark", "3.170-remark"),
        paraphrase="Of the three bounds, the one on this range has the best order, O(1/i).",
        note="The lecture compares orders, and is right about them. A sharper bound has the order"
        " 1/i for all nu*tau/h > 1/2, and its constant is least at nu*tau/h = 1.",
        refute=infinite.best_tau,
        further=("sharper-c-best",),
    ),
    Erratum(
        "E17",
        "remark",
        "In (3.114), delta is the Lipschitz constant of the real gradient",
        ("3.114-remark", "lemma-3.6-reference"),
        paraphrase="(3.114) is the complex form of strong convexity with a delta-Lipschitz"
        " gradient, and so of Assumption 3.1, which Lemma 3.6 names.",
        note="Slide 123 uses delta for the real gradient, and Recall 7 gives delta/2 for the"
        " complex one. The example shows that the two constants differ.",
        refute=finite.wirtinger_constant,
    ),
    Erratum(
        "E18",
        "remark",
        "What it means that w has the mean 0",
        ("sa-noise",),
        paraphrase="w is F(theta) - theta_star, the error of one sample. Lemma 4 assumes that it"
        " has the mean 0.",
        note="That holds where the mean operator sends theta to the target, as when a mean is"
        " estimated. The example is an operator outside the assumption, for which the lecture has"
        " the second form of the lemma.",
        refute=finite.biased_error,
    ),
    Erratum(
        "E19",
        "remark",
        "The contraction in Lemma 4 is in the Euclidean norm, like V",
        ("sa-lemma-4-contraction",),
        paraphrase="Lemma 4 has a second form, for an F that is a contraction.",
        note="It holds in the one norm that the lecture uses, with the bound on the noise kept for"
        " the sampling error n. The example contracts the maximum norm, as Bellman operators do:"
        " it needs another Lyapunov function.",
        refute=finite.max_norm_contraction,
        repair="gamma",
    ),
    Erratum(
        "E20",
        "misprint",
        "Slips in subscripts",
        ("3.20", "exA-filtration", "exA-noise", "3.70"),
        paraphrase="The past, the logistic noise, and one term of the fourth power of the error.",
        note="The two lists have the letter o for the digit 0, and twice s has lost its index.",
        conversion=True,
    ),
    Erratum(
        "E21",
        "misprint",
        "Cross-references",
        (
            "3.60-example-reference",
            "3.71-term-reference",
            "3.116-reference",
            "3.148-reference",
            "3.153-reference",
        ),
        paraphrase="Five references name a neighbour of what they mean. No formula is affected.",
        note="Meant, in that order: Examples 3.1 and 3.3; the fourth term, on the third line;"
        " (3.5) and (3.93); (3.116); (3.134).",
    ),
    Erratum(
        "E22",
        "remark",
        "No formula has the number (3.35)",
        ("3.35",),
        paraphrase="The numbers go from (3.34) to (3.36), and Example B stands between them.",
        note="The slides follow the numbers of a book. The label 3.35 gives the constants of"
        " Example B; that the book has them under this number is our guess.",
    ),
    Erratum(
        "E23",
        "remark",
        "The logistic constants of Examples B and C are proved for independent samples",
        ("exB-logistic", "exC-logistic"),
        paraphrase="With these constants the logistic noise obeys (3.34) and (3.60).",
        note="They are proved here as printed, under the independence of E9. We know of no case"
        " without it in which they fail.",
        repair="independent",
    ),
    Erratum(
        "E24",
        "remark",
        "What descent on a Lyapunov function means",
        ("sa-lyapunov-informal",),
        paraphrase="The idea behind Theorem 7: an algorithm that goes downhill on a potential with"
        " one optimum converges.",
        note="It is made precise here for the functions of E12, and for descent on average, by"
        " amounts whose weights add up to infinity.",
        repair="y",
    ),
]
ERRATUM_AT.update((label, erratum) for erratum in _ERRATA for label in erratum.labels)


def errata() -> list[Erratum]:
    """The errata of both lectures and the remarks on them; the `status` of each says which.

    >>> print(errata()[3].printed)
    (3.110), slide 101: mu(i) = tau/(i + 1), xi > 0
    >>> print(errata()[2].counterexample)
    J = w**2/2, with the Hessian H and w_o = 0, at w = 1.
    holds: H > 0
    fails: gradient == H*e: the sides are 1 and -1
    """
    return list(_ERRATA)
