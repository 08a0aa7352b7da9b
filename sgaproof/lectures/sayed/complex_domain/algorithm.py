"""The recursion for either data type h, its real form, and the reuse of a real lemma there.

The iterate w and the noise have the real coordinates v and s, and e is the error in v. A complex
vector is as long as its coordinates, so norm(e) is the size of the complex error too. For
real data, h is 1 and a vector is its own coordinates.
"""

from collections.abc import Mapping, Sequence

from sgaproof import INT, REAL, VECTOR, Result, Setting, Term, add_up, all_of
from sgaproof.lectures.sayed import algorithm as real
from sgaproof.lectures.sayed.complex_domain.transform import D, name_operators, stacked
from sgaproof.theories import complex as cx
from sgaproof.theories.complex import block, block_eq, blockwise, complex_vector, name_block
from sgaproof.theories.functions import Minimiser
from sgaproof.theories.sequences import over_time

# The constants in the bound on each moment of the noise, (3.134) and (3.160), by their real names.
NOISE = {
    2: {"beta": "beta/h", "sigma_s": "sigma_s"},
    4: {"beta_4": "beta_4/h", "sigma_s4": "sigma_s4"},
}

NOTATION = real.NOTATION | {
    "v": r"\boldsymbol{v}_{#1}",
    "e": r"\tilde{\boldsymbol{v}}_{#1}",
    "v_o": "v^{o}",
    "g": r"\widehat{\nabla_{v^{\top}} J}(\boldsymbol{v}_{#1 - 1})",
    "s": r"\operatorname{col}\{\boldsymbol{s}_{R,#1}, \boldsymbol{s}_{I,#1}\}",
    "t": r"\boldsymbol{t}_{#1}",
}
AS_COMPLEX = {
    "v": real.NOTATION["w"],
    "e": real.NOTATION["e"],
    "v_o": real.NOTATION["w_o"],
    "s": real.NOTATION["s"],
    "g": r"\widehat{\nabla_{w^{*}} J}(\boldsymbol{w}_{#1 - 1})",
}


def complex_data(*hypotheses: str) -> Setting:
    """A setting whose vectors are the coordinates of complex ones."""
    S = Setting(*hypotheses, index="i", lag=1, notation=NOTATION)
    cx.use_complex_vectors(S, label="D-parts", notation=AS_COMPLEX)
    name_operators(S)
    return S


def either_data(*hypotheses: str) -> Setting:
    """A setting for both data types: h is 1 or 2, and 2 in `evaluate` unless it is told."""
    S = Setting(*hypotheses, index="i", lag=1, notation=NOTATION)
    h = S.symbol("h", default=2)
    S.together(cx.use_complex_vectors(S, h, notation=AS_COMPLEX), label="3.115", kind="definition")
    name_operators(S, h)
    return S


def with_two(result: Result, label: str = "") -> Result:
    """A result for complex data alone, with 2 for h."""
    S = result.setting.assuming("h == 2")
    return S.rewrite(result, S.hypothesis("h == 2"), label=label)


def bounded_hessian(S: Setting, J: Term) -> Result:
    """Assume (3.114), and give the bounds that the real Hessian has by it."""
    S.assume("J is twice differentiable")
    bounded, x = S.assume(cx.ComplexHessian(J, "nu/h", "delta/h", "h")), S.vector("x", random=True)
    name_block(S, "hessian_w(J)(x)", cx.complex_hessian(J, x, S.h), r"\nabla_{w}^{2} J(x)")
    S.cite(S.together(bounded(x), label="3.114", kind="assumption"))
    scaled = S.prove("h*(nu/h)*I <= hessian(J)(x) <= h*(delta/h)*I")
    cancelled = (S.chain(bound).cancel() for bound in scaled.statement.args[1:])
    return S.close(S.rewrite(scaled, *cancelled), for_all=[x], label="3.144-remark")


def iterates(S: Setting) -> Term:
    """The coordinates v of the iterates, and their error e."""
    v, _, i = S.process("v", start=2), S.vector("v_o"), S.i
    error = S.let("e", "v_o - v(i)")
    S.remember(S.prove("E[norm(e(-1))**2] < oo", error(-1)))
    name_block(S, "w(i)", complex_vector(v(i)), r"\boldsymbol{w}_{i}")
    name_block(S, "w(i - 1)", complex_vector(v(i - 1)), r"\boldsymbol{w}_{i-1}")
    return v


def noise_bound(S: Setting, order: int, constants: Mapping[str, str]) -> Term:
    slope, floor = (S[constant] ** order for constant in constants.values())
    return slope * S["norm(e(i - 1))"] ** order + floor


def stochastic_gradient(varying: bool = False, noise: Mapping[str, str] = NOISE[2]) -> Setting:
    """(3.114)-(3.118), with the noise conditions (3.133)-(3.134)."""
    S = either_data("0 < nu <= delta")
    S.add_notation({"mu": r"\mu(#1)"} if varying else {})
    S.symbol("mu", (INT, REAL) if varying else REAL)
    J, v, i, mu = S.cost("J"), iterates(S), S.i, real.step_of(S)
    S.assume(mu > 0)
    S.assume(Minimiser(J, S.v_o))
    S.remember(bounded_hessian(S, J))

    s = S.noise("s", mean=0, moments={2: noise_bound(S, 2, noise)})
    real.cite_noise(S, "3.133", "3.134")
    g = S.symbol("g", (INT, VECTOR), random=True)
    exact, estimate = (cx.wirtinger(slope, S.h) for slope in (S["grad(J)(v(i - 1))"], g(i)))
    complex_noise = name_block(S, "s_c(i)", complex_vector(s(i)), r"\boldsymbol{s}_{i}")
    cx.define_blocks(S, {"s_c(i)": complex_noise}, "3.151")
    name_block(S, "grad_w*(J)(w(i - 1))", exact, r"\nabla_{w^{*}} J(\boldsymbol{w}_{i-1})")
    name_block(S, "estimate(i)", estimate, r"\widehat{\nabla_{w^{*}} J}(\boldsymbol{w}_{i-1})")
    S.stipulate(block_eq(complex_noise, estimate - exact), "3.118")
    update = block_eq(complex_vector(v(i)), add_up([complex_vector(v(i - 1)), -(mu * estimate)]))
    S.assume(update, "3.117" if varying else "3.116")
    return S


def real_recursion(S: Setting) -> None:
    """Derive the real form, and remember what the real lemmas ask of a step and a noise."""
    mu, results, gradient = real.step_of(S), S.results, S["grad(J)(v(i - 1))"]
    step = cx.real_form(S, results.get("3.116") or results["3.117"], label="3.144-general")
    noise = S.let("t", f"g(i) - {gradient}", "3.145")("i")
    S.remember(S.prove(f"v(i) == v(i - 1) - {mu}/h*({gradient} + t(i))", [step, noise]))

    scaled = S.prove("t(i) == h*s(i)", [cx.real_form(S, results["3.118"]), noise], "3.150-general")
    S.remember(S.prove("t(i) is known given past(i)", scaled))
    S.remember(S.chain("t(i)").unfold(scaled).expect(label="3.152"))
    S.remember(scaled_moment(S, 2, "3.153-general"))


def scaled_moment(S: Setting, order: int, label: str) -> Result:
    """A moment of the noise t of the real form, from that of the noise s."""
    size, scaled = f"norm(t(i))**{order}", S.results["3.150-general"]
    S.remember(S.prove(f"E[{size} | past] < oo", scaled))
    bound = S.chain(size).unfold(scaled).expect().using(S.moment(S.s, order))
    error = S["norm(e(i - 1))"] ** order
    slope, floor = (S.tidy(c, cancel=True) for c in bound.coefficients(error, 1))
    return bound.equals(slope * error + floor, label=label)


def through_D(general: Setting) -> None:
    """(3.144)-(3.153), for complex data: the two noises are compared by the matrix D."""
    S, results = general.assuming("h == 2"), general.results
    name_block(S, "D", D)
    two, mu, gradient = S.hypothesis("h == 2"), S.mu, S["grad(J)(v(i - 1))"]
    halved, noise = S.rewrite(results["3.144-general"], two, label="3.144"), S.definition(S.t)("i")
    split = S.prove(f"v(i) == v(i - 1) - mu/2*{gradient} - mu/2*t(i)", [halved, noise], "3.146")

    w, previous, s = (complex_vector(S[v]) for v in ("v(i)", "v(i - 1)", "s(i)"))
    by_w, by_conjugate = (by @ block(gradient) for by in cx.wirtinger_operators(S.h))
    name_block(S, "grad_wT(J)(w(i - 1))", by_w, r"\nabla_{w^{\top}} J(\boldsymbol{w}_{i-1})")
    descent = stacked(previous) - mu * block([[by_conjugate], [by_w]])
    Dt, both = D @ block([[S["P(t(i))"]], [S["Q(t(i))"]]]), stacked(s)
    blockwise(S, block_eq(stacked(w), descent - mu / 2 * Dt), [split, two], "3.147")
    facts = [results["3.116"], results["3.118"], two]
    blockwise(S, block_eq(stacked(w), descent - mu * both), facts, "3.148")
    compared = blockwise(S, block_eq(Dt / 2, both), [noise, results["3.118"], two], "3.149")
    cx.real_form(S, compared, scale=2, label="3.150")
    S.rewrite(results["3.153-general"], two).expand(label="3.153")


def from_real(
    S: Setting,
    lemma: Result,
    using: Sequence[Result] = (),
    label: str = "",
    noise: Mapping[str, str] = NOISE[2] | NOISE[4],
    **values: Term,
) -> Result:
    """Use a real lemma on the real form, where steps are divided by h and the noise is times h."""
    h, names = S.h, {x.name for x in all_of([lemma.statement, *lemma.hypotheses]).variables}
    step = over_time(S, "mu(i)/h") if isinstance(S.mu.sort, tuple) else S.mu / h
    constants = {name: S.tidy(h * S[c], True) for name, c in noise.items() if name in names}
    chosen = {"w": S.v, "w_o": S.v_o, "s": S.t, "mu": step, **constants, **values}
    return S.use(lemma, chosen, using, label)
