"""The errata and the remarks. Each quotes the lecture's own formulas, in its own symbols."""

from functools import partial
from typing import Any

from sgaproof.lectures.catalogue import ERRATUM_AT
from sgaproof.lectures.errata_and_remarks import finite, infinite
from sgaproof.lectures.errata_and_remarks.erratum import Erratum, Excerpt

_ERRATA: list[Erratum] = []


def _add(name: str, title: str, labels: tuple[str, ...], *printed: Excerpt, **rest: Any) -> None:
    _ERRATA.append(erratum := Erratum(name, title=title, labels=labels, excerpts=printed, **rest))
    ERRATUM_AT.update(dict.fromkeys(labels, erratum))


falsehood, gap = partial(_add, kind="false"), partial(_add, kind="gap")
misprint, remark = partial(_add, kind="misprint"), partial(_add, kind="remark")
slip = partial(misprint, conversion=True)  # it may have come from turning the slides into text

_NOISE_POWER = "E[||s_i(w_{i-1})||^2 | F_{i-1}]"
_FILTRATION = "F_{i-1} := filtration {w_{-1}, w_o, w_1, ..., w_{i-1}}"
_SLOPE = "gamma(i) h_i^T/(1 + e^(gamma(i) h_i^T w_{i-1}))"
_SLOPE_LATEX = (
    r"\frac{\gamma(i) \mathbf{h}_i^\top}{1 + e^{\gamma(i) \mathbf{h}_i^\top \mathbf{w}_{i-1}}}"
)
_RECURSION = "E||w~_i||^2 <= alpha E||w~_{i-1}||^2 + mu^2 sigma_s^2"

# The errata

falsehood(
    "E1",
    "The mean error is O(sqrt(mu)); O(mu) takes a smoother cost",
    ("slide49-mean",),
    Excerpt(
        "slide 49, first line",
        "limsup_{i -> oo} ||E w~_i|| = O(mu)",
        r"\limsup_{i \rightarrow \infty} \|\mathbb{E} \tilde{w}_i\| = O(\mu)",
    ),
    paraphrase="A summary slide puts the norm of the mean error at O(mu) in the limit. The lecture"
    " does not return to this line, and has no assumption under which it follows.",
    note="O(mu) does hold if the gradient differs from its linear part at w_o by a quadratic"
    " amount, as it does when the Hessian is Lipschitz.",
    refute=infinite.rough_hessian,
    further=("slide49-mean-smooth",),
)
slip(
    "E3",
    "A minus sign is lost",
    ("3.97",),
    Excerpt(
        "(3.97), slide 94",
        "grad_{w^T} J(w_{i-1}) = (integral_0^1 grad_w^2 J(w^o - t w~_{i-1}) dt)_{:= H_{i-1}}"
        " w~_{i-1}",
        r"\nabla_{w^\top} J(\mathbf{w}_{i-1}) = \underbrace{\left( \int_0^1 \nabla_w^2"
        r" J(w^o - t\tilde{\mathbf{w}}_{i-1}) dt \right)}_{\triangleq \mathbf{H}_{i-1}}"
        r" \tilde{\mathbf{w}}_{i-1}",
    ),
    paraphrase="The gradient is the mean Hessian times the error:"
    " grad(J)(w(i - 1)) == H(i - 1) @ e(i - 1).",
    note="(3.41) has the sign, and (3.98) is right.",
    refute=finite.gradient_sign,
)
slip(
    "E4",
    "xi stands for tau",
    ("3.110",),
    Excerpt(
        "(3.110), slide 101",
        "mu(i) = tau/(i + 1), xi > 0",
        r"\mu(i) = \frac{\tau}{i+1}, \quad \xi > 0",
    ),
    paraphrase="The steps are harmonic, and a constant is positive.",
    note="No xi occurs elsewhere. Slide 90 asks for positive steps, and so for tau > 0.",
    refute=finite.free_tau,
)
slip(
    "E5",
    "A division sign is lost",
    ("3.156-remark",),
    Excerpt(
        "after (3.156), slide 130",
        "mu < 2 nu (delta^2 + beta^2)",
        r"\mu < 2\nu(\delta^2 + \beta^2)",
    ),
    paraphrase="On this range of steps the bound (3.156) is at most 2*mu*sigma_s**2/nu.",
    note="The range is mu < 2*nu/(delta**2 + beta**2), which is half of (3.140).",
    refute=finite.lost_division,
)
misprint(
    "E6",
    "(3.160) has beta_4 for beta_4/h",
    ("3.160",),
    Excerpt(
        "(3.160), slide 132",
        "E[||s_i(w_{i-1})||^4 | F_{i-1}] <= beta_4^4 ||w~_{i-1}||^4 + sigma_s4^4",
        r"\mathbb{E} [\|\mathbf{s}_i(\mathbf{w}_{i-1})\|^4 \mid \mathcal{F}_{i-1}]"
        r" \leq \beta_4^4 \|\tilde{\mathbf{w}}_{i-1}\|^4 + \sigma_{s4}^4",
    ),
    paraphrase="The fourth moment of the complex noise has the slope beta_4**4.",
    note="The printed line is true, but weaker than the one that the lecture goes on to use: the"
    " instance obeys it, and not the later lines. (3.164) and (3.168) are right as printed, since"
    " they follow from (3.158).",
    refute=finite.missing_scale,
    further=("3.164", "3.168"),
)
gap(
    "E9",
    "The logistic samples must be independent of the past",
    ("exA-mean", "exA-variance"),
    Excerpt(
        "Example A, slide 37",
        "E[s_i(w_{i-1}) | F_{i-1}] = 0",
        r"\mathbb{E} [ s_i(w_{i-1}) | \mathcal{F}_{i-1} ] = 0",
    ),
    Excerpt(
        "Example A, slide 37",
        f"{_NOISE_POWER} <= Tr(R_h)",
        r"\mathbb{E} [\|s_i(w_{i-1})\|^2 | \mathcal{F}_{i-1}] \leq \text{Tr}(R_h)",
    ),
    paraphrase="Example 3.2 asks that the data be wide-sense stationary. Example A then gives the"
    " mean and the power of the noise, given the past.",
    note="Both formulas hold for independent samples of one law, which is the usual setting; the"
    " lecture does not state it for this example.",
    refute=finite.one_sample_for_ever,
    repair="independent",
)
slip(
    "E10",
    "The factor 1/i stands as an exponent",
    ("3.170",),
    Excerpt(
        "(3.170), first line, slide 139",
        "E||w~_i||^2 <= (tau^2 sigma_s^2/(nu tau/h - 1))^(1/i) + o(1/i), nu tau/h > 1",
        r"\mathbb{E} \|\tilde{w}_i\|^2 \leq \left( \frac{\tau^2 \sigma_s^2}{\nu\tau/h - 1}"
        r" \right)^{\frac{1}{i}} + o\left(\frac{1}{i}\right), \quad \nu\tau/h > 1",
    ),
    paraphrase="The first of the three rates, for real or complex data.",
    note="Unless sigma_s is 0 this bound tends to 1: it is true, but gives no rate. (3.111) has the"
    " factor, and so does the order O(1/i) that the lecture draws from (3.170).",
)
slip(
    "E11",
    "A minus sign is lost in Theorem 6",
    ("sa-theorem-6-2", "sa-theorem-6"),
    Excerpt(
        "second lecture, Theorem 6, part 2",
        "E[x_{t+1} | H_t] <= x_t + y_t z_t",
        r"\mathbb{E}[\mathbf{x}_{t+1}|\mathcal{H}_t]"
        r" \leq \mathbf{x}_t + \mathbf{y}_t \mathbf{z}_t",
    ),
    paraphrase="For nonnegative sequences with y summable, this makes x converge and z tend to 0.",
    note="With y - z this is the theorem of Robbins and Siegmund, which is cited. It also says that"
    " z is summable, which our proof of Theorem 7 uses.",
    refute=infinite.supermartingale_product,
    repair="y",
)
gap(
    "E12",
    "Theorem 7 needs more of its Lyapunov function than the two conditions",
    ("sa-theorem-7", "sa-lyapunov-definition"),
    Excerpt(
        "second lecture, page 79, condition 1", "V(theta) >= 0", r"V(\boldsymbol{\theta}) \ge 0"
    ),
    Excerpt(
        "second lecture, page 79, condition 2",
        "grad V(theta*) = 0",
        r"\nabla V(\boldsymbol{\theta}^{\star}) = 0",
    ),
    Excerpt(
        "second lecture, Theorem 7, conclusion",
        "theta^(t) -> theta* w.p. 1",
        r"\boldsymbol{\theta}^{(t)} \longrightarrow \boldsymbol{\theta}^{\star} \quad w.p. \ 1",
    ),
    paraphrase="A Lyapunov function has two formal conditions. Theorem 7 gives convergence for a"
    " suitable one, and leaves open which are suitable.",
    note="Page 78 also asks, in words, that V vanish at the target and be unbounded away from it;"
    " both potentials of the counterexample do. It is enough to add a Lipschitz gradient with no"
    " other zero, and to take c1 > 0. The lecture's quadratic V has all of these.",
    refute=infinite.poor_potentials,
    further=("sa-quadratic-lyapunov",),
    repair="V",
)
slip(
    "E20",
    "Slips in subscripts",
    ("3.20", "exA-filtration", "exA-noise", "3.70"),
    Excerpt(
        "(3.20), slide 33",
        _FILTRATION,
        r"\mathcal{F}_{i-1} \stackrel{\Delta}{=} \text{filtration }"
        r" \{\mathbf{w}_{-1}, \mathbf{w}_o, \mathbf{w}_1, \dots, \mathbf{w}_{i-1}\}",
    ),
    Excerpt(
        "Example A, slide 36",
        f"s(w_{{i-1}}) = E[{_SLOPE}] - {_SLOPE}",
        rf"s(\mathbf{{w}}_{{i-1}}) = \mathbb{{E}} \left[ {_SLOPE_LATEX} \right]"
        f" - {_SLOPE_LATEX}",
    ),
    Excerpt(
        "Example A, slide 37",
        _FILTRATION,
        r"\mathcal{F}_{i-1} \triangleq \text{filtration } \{w_{-1}, w_o, w_1, \dots, w_{i-1}\}",
    ),
    Excerpt(
        "(3.70), fifth term, slide 74",
        "4 mu^2 ||s_i(w_{i-1})||^2 [w~_{i-1}^T (I_M - mu H_{i-1}) mu s(w_{i-1})]",
        r"4\mu^2 \|\mathbf{s}_i(\mathbf{w}_{i-1})\|^2 \left[ \tilde{\mathbf{w}}_{i-1}^\top"
        r" (I_M - \mu \mathbf{H}_{i-1}) \mu \mathbf{s}(\mathbf{w}_{i-1}) \right]",
    ),
    paraphrase="The past, the logistic noise, and one term of the fourth power of the error.",
    note="The two lists have the letter o for the digit 0, and twice s has lost its index.",
)
misprint(
    "E21",
    "Cross-references",
    tuple(f"{at}-reference" for at in ("3.60-example", "3.71-term", "3.116", "3.148", "3.153")),
    *(
        Excerpt(place, reference, rf"\text{{{reference}}}")
        for place, reference in [
            ("after (3.60), slide 68", "Examples 3.1 and 3.2"),
            ("before (3.71), slide 75", "third term"),
            ("around (3.116), slide 110", "(3.4) and (3.93)"),
            ("before (3.148), slide 125", "(3.117)"),
            ("in (3.153), slide 128", "(3.138)"),
        ]
    ),
    paraphrase="Five references name a neighbour of what they mean. No formula is affected.",
    note="Meant, in that order: Examples 3.1 and 3.3; the fourth term, on the third line; (3.5) and"
    " (3.93); (3.116); (3.134).",
)

# The remarks

remark(
    "E2",
    "The fourth moment on slide 49 is that of Lemma 3.2",
    ("slide49-fourth",),
    Excerpt(
        "slide 49, third line",
        "limsup_{i -> oo} E||w~_i||^4 = O(mu^2)",
        r"\limsup_{i \rightarrow \infty} \mathbb{E} \|\tilde{w}_i\|^4 = O(\mu^2)",
    ),
    paraphrase="A summary slide lists the limit of the fourth moment beside that of the second.",
    note="The lecture adds Assumption 3.3 for this limit on slides 62 and 63, and proves it as"
    " Lemma 3.2. The example shows why it adds it: Assumption 3.2 alone lets the fourth moment be"
    " infinite.",
    refute=infinite.heavy_tail,
)
remark(
    "E7",
    "(3.80) unrolls because 1 - a1 is never negative",
    ("3.80-stability",),
    Excerpt("after (3.80), slide 81", "|1 - a_1| < 1", "|1 - a_1| < 1"),
    paraphrase="The recursion (3.80) settles once 1 - a1 lies between -1 and 1.",
    note="That is so here, since 1 - a1 is a sum of terms that are not negative. The example is"
    " another recursion, which shows why the sign matters in an inequality.",
    refute=finite.negative_rate,
    further=("3.90",),
)
remark(
    "E8",
    "White noise is read as noise that is independent of the past",
    ("3.22", "3.63", "3.128", "3.138-remark"),
    Excerpt(
        "(3.22), slide 34",
        f"{_NOISE_POWER} <= 4 c ||w~_{{i-1}}||^2 + 4 sigma_v^2 Tr(R_u)",
        r"\mathbb{E} [ \|s_i(\mathbf{w}_{i-1})\|^2 | \mathcal{F}_{i-1} ]"
        r" \leq 4c \|\tilde{\mathbf{w}}_{i-1}\|^2 + 4\sigma_v^2 \text{Tr}(R_u)",
    ),
    Excerpt(
        "(3.63), slide 70",
        "E[||s_i(w_{i-1})||^4 | F_{i-1}] <= 128 (E||R_u - u_i^T u_i||^4) ||w~_{i-1}||^4"
        " + 128 (E||u_i||^4) (E||v(i)||^4)",
        r"\mathbb{E} [\|\mathbf{s}_i(\mathbf{w}_{i-1})\|^4 | \mathcal{F}_{i-1}]"
        r" \leq 128 (\mathbb{E} \|R_u - \mathbf{u}_i^\top \mathbf{u}_i\|^4)"
        r" \|\tilde{\mathbf{w}}_{i-1}\|^4"
        r" + 128 (\mathbb{E} \|\mathbf{u}_i\|^4) (\mathbb{E} \|\mathbf{v}(i)\|^4)",
    ),
    Excerpt(
        "(3.128), slide 116",
        f"{_NOISE_POWER} <= c ||w~_{{i-1}}||^2 + sigma_v^2 Tr(R_u)",
        r"\mathbb{E} [ \| \mathbf{s}_i(\mathbf{w}_{i-1}) \|^2 | \mathcal{F}_{i-1} ]"
        r" \leq c \| \tilde{\mathbf{w}}_{i-1} \|^2 + \sigma_v^2 \text{Tr}(R_u)",
    ),
    paraphrase="In Examples 3.1 and 3.5 the noise v is white, and independent of the regressors,"
    " which are independent over time.",
    note="The bounds hold as printed when white means independent over time. The example shows that"
    " the other sense, uncorrelated, would not do. The constants are taken to be finite: (3.23) is"
    " a moment of order 4 in u, and (3.64) one of order 8.",
    refute=finite.white_but_dependent,
    repair="independent",
)
remark(
    "E13",
    "The mean-square error converges to a region, and need not have a limit",
    ("lemma-3.1-converges", "slide31-geometric"),
    Excerpt(
        "Lemma 3.1, (3.37), slide 52",
        _RECURSION,
        r"\mathbb{E} \|\tilde{\mathbf{w}}_i\|^2"
        r" \leq \alpha \mathbb{E} \|\tilde{\mathbf{w}}_{i-1}\|^2 + \mu^2 \sigma_s^2",
    ),
    Excerpt(
        "Lemma 3.5, (3.141), slide 121",
        _RECURSION,
        r"\mathbb{E} \|\tilde{w}_i\|^2"
        r" \leq \alpha \mathbb{E} \|\tilde{w}_{i-1}\|^2 + \mu^2 \sigma_s^2",
    ),
    Excerpt("slide 31, last point"),
    paraphrase="The mean-square error converges at a geometric rate, in the sense of this"
    " recursion.",
    note="Slides 48 and 50 say that the sequence need not have a limit, and so the lemmas use the"
    " limit superior. The example is such a sequence.",
    refute=infinite.alternating_noise,
    further=("3.141-unrolled",),
)
remark(
    "E14",
    "The noise that prevents convergence is noise that persists at w_o",
    ("slide30-no-convergence",),
    Excerpt("slides 30 and 31"),
    paraphrase="With a constant step, gradient noise keeps the iterate moving about w_o.",
    note="That is the case that the lecture describes, as it does again after (3.24). It is made"
    " precise here in the mean square, for a noise whose power is at least"
    " sigma_0**2 - beta_0**2*norm(e)**2. The example is the other case, with sigma_s = 0, where"
    " the lecture's own (3.47) gives convergence.",
    refute=infinite.vanishing_noise,
    repair="sigma_0",
)
remark(
    "E15",
    "A higher power of mu is the usual kind of o(mu)",
    ("recall2-higher-power",),
    Excerpt(
        "Recall 2, slide 28",
        "a = o(mu) => |a| is some higher power in mu",
        r"a = o(\mu) \implies |a| \text{ is some higher power in } \mu",
    ),
    paraphrase="After the exact definition of o(mu), a rule of thumb for reading it.",
    note="The definition is right, and no proof rests on the rule of thumb. Every higher power is"
    " o(mu); the example is o(mu) with no such power.",
    refute=infinite.slower_than_any_power,
    repair="eps",
)
remark(
    "E16",
    "The fastest order, 1/i, is reached on a wider range too",
    ("3.111-remark", "3.170-remark"),
    Excerpt("after (3.111), slide 102", "nu tau > 1", r"\nu\tau > 1"),
    Excerpt("after (3.170), slide 139", "nu tau/h > 1", r"\nu\tau/h > 1"),
    paraphrase="Of the three bounds, the one on this range has the best order, O(1/i).",
    note="The lecture compares orders, and is right about them. A sharper bound has the order 1/i"
    " for all nu*tau/h > 1/2, and its constant is least at nu*tau/h = 1.",
    refute=infinite.best_tau,
    further=("sharper-c-best",),
)
remark(
    "E17",
    "In (3.114), delta is the Lipschitz constant of the real gradient",
    ("3.114-remark", "lemma-3.6-reference"),
    Excerpt(
        "(3.114), slide 108",
        "0 < (nu/h) I_hM <= grad_w^2 J(w) <= (delta/h) I_hM",
        r"0 < \frac{\nu}{h} I_{hM} \leq \nabla_w^2 J(w) \leq \frac{\delta}{h} I_{hM}",
    ),
    Excerpt("slide 109, and Lemma 3.6 on slide 134"),
    paraphrase="(3.114) is the complex form of strong convexity with a delta-Lipschitz gradient,"
    " and so of Assumption 3.1, which Lemma 3.6 names.",
    note="Slide 123 uses delta for the real gradient, and Recall 7 gives delta/2 for the complex"
    " one. The example shows that the two constants differ.",
    refute=finite.wirtinger_constant,
)
remark(
    "E18",
    "What it means that w has the mean 0",
    ("sa-noise",),
    Excerpt(
        "second lecture, the recursion, second line",
        "theta^(t) + alpha^(t) [(F theta^(t) - theta*) + (theta* - theta^(t))]",
        r"\boldsymbol{\theta}^{(t)} + \alpha^{(t)} \left[(F \boldsymbol{\theta}^{(t)}"
        r" - \boldsymbol{\theta}^{\star})"
        r" + (\boldsymbol{\theta}^{\star} - \boldsymbol{\theta}^{(t)}) \right]",
    ),
    Excerpt(
        "second lecture, the recursion, third line",
        "theta^(t) + alpha^(t) [w^(t) + (theta* - theta^(t))]",
        r"\boldsymbol{\theta}^{(t)} + \alpha^{(t)} \left[w^{(t)}"
        r" + (\boldsymbol{\theta}^{\star} - \boldsymbol{\theta}^{(t)}) \right]",
    ),
    Excerpt(
        "second lecture, Lemma 4, hypothesis",
        "E[w^(t) | H_t] = 0",
        r"\mathbb{E}[w^{(t)}|\mathcal{H}_t] = 0",
    ),
    paraphrase="w is F_t(theta) - theta_star, the error of one sample. Lemma 4 assumes that it has"
    " the mean 0.",
    note="That holds where the mean operator sends theta to the target, as when a mean is"
    " estimated. The example is an operator outside the assumption, for which the lecture has the"
    " second form of the lemma.",
    refute=finite.biased_error,
)
remark(
    "E19",
    "The contraction in Lemma 4 is in the Euclidean norm, like V",
    ("sa-lemma-4-contraction",),
    Excerpt(
        "second lecture, Lemma 4, part 1",
        "grad V(theta^(t))^T E[s(w^(t), theta^(t)) | H_t] <= -c_1 ||grad V(theta)||^2",
        r"\nabla V(\boldsymbol{\theta}^{(t)})^T"
        r" \mathbb{E}[s(w^{(t)}, \boldsymbol{\theta}^{(t)}) | \mathcal{H}_t]"
        r" \leq -c_1 \|\nabla V(\boldsymbol{\theta})\|^2",
    ),
    Excerpt("second lecture, page 83"),
    paraphrase="Lemma 4 has a second form, for an F that is a contraction.",
    note="It holds in the one norm that the lecture uses, with the bound on the noise kept for the"
    " sampling error n. The example contracts the maximum norm, as Bellman operators do: it needs"
    " another Lyapunov function.",
    refute=finite.max_norm_contraction,
    repair="gamma",
)
remark(
    "E22",
    "No formula has the number (3.35)",
    ("3.35",),
    Excerpt(
        "Example B, slide 46, with no number",
        "sigma_s^2 -> 4 sigma_v^2 Tr(R_u), beta^2 -> 4 c",
        r"\sigma_s^2 \rightarrow 4\sigma_v^2 \text{Tr}(R_u), \quad \beta^2 \rightarrow 4c",
    ),
    paraphrase="The numbers go from (3.34) to (3.36), and Example B stands between them.",
    note="The slides follow the numbers of a book. The label 3.35 gives the constants of Example B;"
    " that the book has them under this number is our guess.",
)
remark(
    "E23",
    "The logistic constants of Examples B and C are proved for independent samples",
    ("exB-logistic", "exC-logistic"),
    Excerpt(
        "Example B, slide 46",
        "sigma_s^2 -> Tr(R_h), beta^2 = 0",
        r"\sigma_s^2 \rightarrow \text{Tr}(R_h), \quad \beta^2 = 0",
    ),
    Excerpt(
        "Example C, slide 71",
        "sigma_s4^4 -> 16 E||h_i||^4, beta_4^4 = 0",
        r"\sigma_{s4}^4 \rightarrow 16 \mathbb{E} \|h_i\|^4, \quad \beta_4^4 = 0",
    ),
    paraphrase="With these constants the logistic noise obeys (3.34) and (3.60).",
    note="They are proved here as printed, under the independence of E9. We know of no case without"
    " it in which they fail.",
    repair="independent",
)
remark(
    "E24",
    "What descent on a Lyapunov function means",
    ("sa-lyapunov-informal",),
    Excerpt("second lecture, page 78"),
    paraphrase="The idea behind Theorem 7: an algorithm that goes downhill on a potential with one"
    " optimum converges.",
    note="It is made precise here for the functions of E12, and for descent on average, by amounts"
    " whose weights add up to infinity.",
    repair="y",
)


def errata() -> list[Erratum]:
    """The errata of both lectures and the remarks on them; the `status` of each says which.

    >>> print(errata()[3].printed)
    (3.110), slide 101: mu(i) = tau/(i + 1), xi > 0
    >>> print(errata()[2].counterexample)
    J = w**2/2 at w = 1, with the gradient g, the Hessian H and the error e; w_o = 0.
    holds: H > 0
    fails: g == H*e: the sides are 1 and -1
    """
    return sorted(_ERRATA, key=lambda erratum: int(erratum.name[1:]))
