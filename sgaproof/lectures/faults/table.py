"""The list of faults."""

from sgaproof.lectures.catalogue import ERRATUM_AT
from sgaproof.lectures.faults import bias, finite, infinite
from sgaproof.lectures.faults.erratum import Erratum

_ERRATA = [
    Erratum(
        "E1",
        "false",
        "The mean error is O(sqrt(mu)), and need not be O(mu)",
        ("slide49-mean",),
        "Under the hypotheses of Lemma 3.1, the norm of the mean error is O(mu) in the limit.",
        "O(mu) does hold if the gradient differs from its linear part at w_o by a quadratic"
        " amount, as it does when the Hessian is Lipschitz.",
        bias.rough_hessian,
        further=("slide49-mean-smooth",),
        repair="kappa",
    ),
    Erratum(
        "E2",
        "false",
        "The fourth moment needs Assumption 3.3",
        ("slide49-fourth",),
        "Under the hypotheses of Lemma 3.1, the fourth moment is O(mu**2) in the limit.",
        "This is Lemma 3.2. Assumption 3.2 lets the fourth moment be infinite.",
        infinite.heavy_tail,
        repair="noise",
    ),
    Erratum(
        "E3",
        "misprint",
        "A minus sign is lost",
        ("3.97",),
        "The gradient is the mean Hessian times the error.",
        "(3.41) has the sign, and (3.98) relies on it.",
        finite.gradient_sign,
        "grad(J)(w(i - 1)) == H(i - 1)(e(i - 1))",
        conversion=True,
    ),
    Erratum(
        "E4",
        "misprint",
        "xi stands for tau",
        ("3.110",),
        "The steps are tau/(i + 1), with xi > 0.",
        "No xi occurs elsewhere, and nothing else keeps the steps positive.",
        finite.free_tau,
        "mu(i) == tau/(i + 1) and xi > 0",
        conversion=True,
    ),
    Erratum(
        "E5",
        "misprint",
        "A division sign is lost",
        ("3.156-remark",),
        "The bound (3.156) is at most 2*mu*sigma_s**2/nu if mu < 2*nu*(delta**2 + beta**2).",
        "The range is mu < 2*nu/(delta**2 + beta**2), which is half of (3.140).",
        finite.lost_division,
        "mu < 2*nu*(delta**2 + beta**2) implies"
        " mu*sigma_s**2/(nu - mu/4*(delta**2 + beta**2)) <= 2*mu*sigma_s**2/nu",
        conversion=True,
    ),
    Erratum(
        "E6",
        "gap",
        "(3.160) lacks a factor 1/h**4",
        ("3.160", "3.164", "3.168"),
        "The fourth moment of the complex noise has the slope beta_4**4.",
        "All three lines are true, but the printed (3.160) is too weak to give the other two: the"
        " instance obeys it and breaks them. (3.168) needs the conditional (3.160), not (3.164).",
        finite.missing_scale,
        "E[norm(s(i))**4 | past] <= beta_4**4*norm(e(i - 1))**4 + sigma_s4**4",
    ),
    Erratum(
        "E7",
        "gap",
        "An inequality unrolls only with a rate that is not negative",
        ("3.80-stability",),
        "|1 - a1| < 1 is enough to pass from the recursion (3.80) to its limit.",
        "The instance breaks the rule, not the lemma: here 1 - a1 is never negative.",
        finite.negative_rate,
        further=("3.90",),
    ),
    Erratum(
        "E8",
        "gap",
        "The LMS noise v must be independent of the past, not only white",
        ("3.22", "3.63", "3.128", "3.138-remark"),
        "The conditional bounds hold if v is white and independent of the regressors.",
        "The corrected forms assume that independence. The constant c also needs a fourth moment"
        " of u, and (3.64) an eighth, where the text asks for a fourth.",
        finite.white_but_dependent,
        repair="independent",
    ),
    Erratum(
        "E9",
        "gap",
        "The logistic samples must be independent of the past",
        ("exA-mean", "exA-variance", "exB-logistic", "exC-logistic"),
        "For wide-sense stationary data the noise is centred, with power at most trace(R_h).",
        "The corrected forms assume that independence, and one law for all the samples: two"
        " moments do not fix the risk (3.14).",
        finite.one_sample_for_ever,
        repair="independent",
    ),
    Erratum(
        "E10",
        "misprint",
        "The factor 1/i stands as an exponent",
        ("3.170",),
        "The first bound is (tau**2*sigma_s**2/(nu*tau/h - 1))**(1/i) + o(1/i).",
        "Unless sigma_s is 0 the printed bound tends to 1: it is true, but gives no rate.",
        conversion=True,
    ),
    Erratum(
        "E11",
        "misprint",
        "Theorem 6 has a product for a difference",
        ("sa-theorem-6-2", "sa-theorem-6"),
        "If y is summable and the mean of the next x is at most x + y*z, then x converges and z"
        " tends to 0.",
        "The corrected form is the theorem of Robbins and Siegmund, which is cited. It also says"
        " that z is summable; Theorem 7 needs this, and the lecture does not state it.",
        infinite.supermartingale_product,
        "E[x(t + 1) | past] <= x(t) + y(t)*z(t)",
        conversion=True,
        repair="y",
    ),
    Erratum(
        "E12",
        "false",
        "Theorem 7 needs more of its Lyapunov function",
        ("sa-theorem-7", "sa-lyapunov-definition", "sa-lyapunov-informal"),
        "Conditions 1 to 3 give convergence, where a Lyapunov function is any V >= 0 that is flat"
        " at the target.",
        "It is enough to add c1 > 0, a Lipschitz gradient with no other zero, bounded sublevel"
        " sets, and V = 0 at the target. The quadratic V has all of these.",
        infinite.poor_potentials,
        further=("sa-quadratic-lyapunov",),
    ),
    Erratum(
        "E13",
        "false",
        "The bound on the mean-square error converges; the error need not",
        ("lemma-3.1-converges", "slide31-geometric"),
        "The mean-square error converges, at a geometric rate (Lemmas 3.1 and 3.5, slide 31).",
        "Only the wording is at fault: the formulas of both lemmas are right.",
        infinite.alternating_noise,
        further=("3.141-unrolled",),
    ),
    Erratum(
        "E14",
        "false",
        "Only noise that persists at w_o prevents convergence",
        ("slide30-no-convergence",),
        "With a constant step, gradient noise keeps the iterate from converging to w_o.",
        "The corrected form asks that the power of the noise be at least"
        " sigma_0**2 - beta_0**2*norm(e)**2, with sigma_0 > 0. It concerns the mean square.",
        infinite.vanishing_noise,
        repair="sigma_0",
    ),
    Erratum(
        "E15",
        "false",
        "o(mu) need not be a higher power of mu",
        ("recall2-higher-power",),
        "If a is o(mu), then |a| is some higher power of mu.",
        "The converse is true: a bound by a higher power gives o(mu).",
        infinite.slower_than_any_power,
        repair="eps",
    ),
    Erratum(
        "E16",
        "gap",
        "The three regimes part at nu*tau/h = 1/2, and nu*tau/h = 1 is best",
        ("3.111-remark", "3.170-remark"),
        "Convergence is fastest for nu*tau/h > 1, that is for large tau.",
        "That is true of the printed bounds, which are valid, but not of the error.",
        infinite.best_tau,
        further=("sharper-c-best",),
    ),
    Erratum(
        "E17",
        "gap",
        "In (3.114), delta is the Lipschitz constant of the real gradient",
        ("3.114-remark",),
        "(3.114) says that the gradient is delta-Lipschitz.",
        "The complex gradient, which the section uses, has the constant delta/h, as in Recall 7.",
        finite.wirtinger_constant,
    ),
    Erratum(
        "E18",
        "gap",
        "F(theta) - theta_star is more than a sampling error",
        ("sa-noise",),
        "w = F(theta) - theta_star is the error of using one sample, and so has the mean 0.",
        "It is centred only where the mean operator sends theta straight to the target, so the"
        " first form of Lemma 4 covers little but the estimation of a mean.",
        finite.biased_error,
    ),
    Erratum(
        "E19",
        "gap",
        "The contraction in Lemma 4 must be Euclidean",
        ("sa-lemma-4-contraction",),
        "Lemma 4 also holds if F is a contraction; no norm is named.",
        "The instance leaves no c1 >= 0. It defeats this Lyapunov function, not the iteration.",
        finite.max_norm_contraction,
        repair="gamma",
    ),
    Erratum(
        "E20",
        "misprint",
        "Slips of type",
        ("3.20", "exA-filtration", "exA-noise", "3.70", "3.35"),
        "(3.20) and Example A have w_o for w_0. Example A and (3.70) have s for s_i, and the former"
        " writes it as a row. No formula has the number (3.35).",
        "The constants of Example B stand where (3.35) would, and are taken to be meant.",
        conversion=True,
    ),
    Erratum(
        "E21",
        "misprint",
        "Wrong cross-references",
        (
            "3.60-example-reference",
            "3.71-term-reference",
            "3.116-reference",
            "3.148-reference",
            "3.153-reference",
            "lemma-3.6-reference",
        ),
        "Example 3.2 after (3.60); the third term before (3.71); (3.4) at (3.116); (3.117) before"
        " (3.148); (3.138) in (3.153); Assumption 3.1 in Lemma 3.6.",
        "Meant, in that order: Example 3.3; the fourth term; (3.5); (3.116); (3.134); (3.114).",
    ),
]
ERRATUM_AT.update((label, erratum) for erratum in _ERRATA for label in erratum.labels)


def errata() -> list[Erratum]:
    """The faults of both lectures, each with its `printed`, `counterexample` and `corrected`.

    >>> print(errata()[2].counterexample)
    J = w**2/2, with the Hessian H and w_o = 0, at w = 1.
    holds: H > 0
    fails: gradient == H*e: the sides are 1 and -1
    """
    return list(_ERRATA)
