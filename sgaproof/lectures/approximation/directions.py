"""Lemma 4: the direction of the update points downhill on average, and is not too long."""

from sgaproof import INT, VECTOR, Result, Setting, all_of, dot, eq, finite, maximum, norm
from sgaproof.lectures.approximation import algorithm
from sgaproof.lectures.catalogue import section


def sampled_operator() -> Setting:
    """At each time a sample F(t) of the operator is applied to the iterate."""
    S = algorithm.iterates()
    S.symbol("F", (INT, (VECTOR, VECTOR)), random=True)
    algorithm.mean_operator(S, "sa-fixed-point")
    update = S.assume(
        "theta(t + 1) == theta(t) + alpha(t)*(F(t)(theta(t)) - theta(t))", "sa-recursion", False
    )
    direction = S.let("s", "F(t)(theta(t)) - theta(t)")("t")
    error = S.let("w", "F(t)(theta(t)) - theta_star")("t")
    moved = S.prove("theta(t + 1) == theta(t) + alpha(t)*s(t)", [update, direction], "sa-update")
    split = S.prove("s(t) == w(t) + (theta_star - theta(t))", [direction, error], "sa-direction")
    S.together(moved, split, label="sa-decomposition")
    history = [f"{x} is known given past" for x in ("theta(t)", "s(t - 1)", "alpha(t)")]
    grows = "for all k: for all j: k <= j implies past(k) is coarser than past(j)"
    S.notion(all_of(S[fact] for fact in [grows, *history]), "sa-history")

    derivatives = algorithm.quadratic(S, "sa-quadratic-V").named("sa-derivatives-V")
    slope = "grad(V)(theta(t))"
    gradient = S.prove(
        f"{slope} == theta(t) - theta_star", derivatives("theta(t)"), "sa-gradient-V"
    )
    downhill = f"theta(t + 1) == theta(t) + alpha(t)*(w(t) - {slope})"
    S.prove(downhill, [moved, split, gradient], "sa-descent-form")
    return S


def centred(S: Setting, noise: str) -> list[Result]:
    """Assume that a noise has mean 0, and a power that is affine in the squared gradient."""
    return [
        S.assume("A >= 0 and B >= 0"),
        S.assume(f"E[norm({noise})**2 | past] < oo"),
        S.assume(f"E[{noise} | past] == 0"),
        S.assume(f"E[norm({noise})**2 | past] <= A + B*norm(grad(V)(theta(t)))**2"),
    ]


def lemma_4(S: Setting, label: str, split: Result, power: Result, *pulls: Result) -> Result:
    """Read c1 and c2 off the mean and the power of a direction, split into noise and the rest."""
    s, gradient = S["s(t)"], S.results["sa-gradient-V"]
    e, d, slope = gradient.rhs, S["F_bar(theta(t)) - theta_star"], gradient.lhs
    S.remember(S.prove(finite(norm(s) ** 2, S.past), split))
    power = S.prove(power.lhs <= S.A + S.B * norm(e) ** 2, [power, gradient])

    drift = S.chain(dot(e, s), keep=[e, d]).unfold(split).expect()
    size = S.chain(norm(s) ** 2, keep=[e, d]).unfold(split).expect().using(power)
    if pulls:
        towards, away, shorter = pulls
        drift, size = drift.using(towards), size.using(away, on=dot(e, d)).using(shorter)
    [descent], (floor, growth) = (
        drift.coefficients(norm(e) ** 2),
        size.coefficients(1, norm(e) ** 2),
    )
    c1 = S.define("c1", S.tidy(-descent), f"{label}-c1", source=drift)
    c2 = S.define("c2", maximum(floor, growth), f"{label}-c2", source=size)
    first = S.prove(dot(slope, S.E(s)) <= -c1 * norm(slope) ** 2, [drift, gradient], f"{label}-1")
    second = S.prove(size.lhs <= c2 * (1 + norm(slope) ** 2), [size, gradient], f"{label}-2")
    return S.together(*([S.prove(c1 > 0)] if c1.variables else []), first, second, label=label)


def centred_form(general: Setting) -> Result:
    S, e = general.branch(), general["theta(t) - theta_star"]
    *_, power = hypotheses = centred(S, "w(t)")
    S.together(*hypotheses, label="sa-lemma-4-hypotheses", kind="assumption")
    split = S.prove(eq(S["s(t)"], S["w(t)"] - e), S.results["sa-direction"])
    return lemma_4(S, "sa-lemma-4", split, power)


def contraction_form(general: Setting) -> Result:
    """The sampling error is n, the sample less its mean. The mean of w is not 0 in general."""
    S = general.branch()
    t, e, d = S.t, S["theta(t) - theta_star"], S["F_bar(theta(t)) - theta_star"]
    error = S.let("n", "F(t)(theta(t)) - F_bar(theta(t))")(t)
    *_, power = centred(S, "n(t)")
    biased = S.prove(eq(S.w(t), S.n(t) + d), [S.definition(S.w)(t), error])
    S.together(biased, S.prove(eq(S.E(S.w(t)), d), biased), label="sa-noise")
    split = S.prove(eq(S.s(t), S.n(t) + d - e), [S.results["sa-direction"], biased])
    pulls = algorithm.contracting(S, S.results["sa-fixed-point"], S.theta(t))
    return lemma_4(S, "sa-lemma-4-contraction", split, power, *pulls)


@section("""
    100  Stochastic approximation, Lemma 4: the direction of the update
    sa-fixed-point             the target is a fixed point
    sa-recursion               a step towards a sample of the operator
    sa-update                  the step, along a direction s
    sa-direction               the direction, through the error w
    sa-decomposition           the direction, as an error and an offset
    sa-noise                   w is the sampling error n plus a bias
    sa-history                 what the history knows
    sa-quadratic-V             half the squared distance to the target
    sa-derivatives-V           its derivatives                  our own
    sa-gradient-V              its gradient at the iterate
    sa-descent-form            the update, as a noisy descent
    sa-lemma-4-hypotheses      w is centred, with affine power
    sa-lemma-4-c1, c1          c1, for a centred w              our own
    sa-lemma-4-c2, c2          c2, for a centred w              our own
    sa-lemma-4-1               the mean direction points downhill
    sa-lemma-4-2               the direction has affine power
    sa-lemma-4                 both bounds, for a centred w
    sa-lemma-4-contraction-c1  c1, for a Euclidean contraction  our own
    sa-lemma-4-contraction-c2  c2, for a Euclidean contraction  our own
    sa-lemma-4-contraction-1   the mean direction of a contraction points downhill
    sa-lemma-4-contraction-2   the direction of a contraction has affine power
    sa-lemma-4-contraction     both bounds, for a Euclidean contraction
""")
def directions() -> Setting:
    S = sampled_operator()
    centred_form(S)
    contraction_form(S)
    return S
