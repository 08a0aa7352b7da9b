"""The constants of the built-in models: derived formulas, at each model's own statistics."""

from typing import NamedTuple

from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.formulas import formula


class Statistics(NamedTuple):
    """The means from which the lecture builds the noise constants of LMS."""

    spread2: float  # at least E|R_u - u* u|^2, the c of (3.23)
    spread4: float  # at least E|R_u - u* u|^4
    drive2: float  # E |u|^2 |v|^2
    drive4: float  # E |u|^4 |v|^4
    independent: bool  # whether v is independent of u


def split(order: int, slope: float, floor: float) -> tuple[float, float]:
    """Bound a moment of a sum of two noises, which may be correlated, by their own moments."""
    bound = formula("3.28-remark" if order == 2 else "3.53")
    return slope * float(bound(x=1, y=0)), floor * float(bound(x=0, y=1))


def _affine(label: str, moment: str, **values: float) -> tuple[float, float]:
    """The slope and the floor of a bound on the noise."""
    return formula(label)(moment, **values), formula(label)(**values, m2=0, m4=0)


def _named(
    h: int, nu: float, delta: float, second: tuple[float, float], fourth: tuple[float, float]
) -> dict[str, float]:
    """The slopes of the noise bounds are (beta/h)^2 and (beta_4/h)^4; see (3.134) and (3.164)."""
    named = {"nu": nu, "delta": delta, "beta": h * second[0] ** 0.5, "sigma_s": second[1] ** 0.5}
    named |= {"beta_4": h * fourth[0] ** 0.25, "sigma_s4": fourth[1] ** 0.25}
    return {"h": h} | {name: float(value) for name, value in named.items()}


def lms(h: int, eigenvalues: Array, means: Statistics) -> dict[str, float]:
    label = "3.22" if h == 1 else "3.128"
    second = _affine(label, "m2", c=means.spread2, sigma_v=1, trace=means.drive2)
    if not means.independent:
        second = split(2, *second)
    if h == 1:  # (3.62) holds on every path, so it needs no independence
        fourth = formula("3.64")(c_4=means.spread4), formula("3.65")(m4_u=means.drive4, m4_v=1)
    else:
        fourth = split(4, means.spread4, means.drive4)
    # The real form of the complex cost is the real cost in twice the dimension.
    nu = formula("3.7-nu")(lambda_min_u=eigenvalues.min())
    return _named(h, nu, formula("3.7-delta")(lambda_max_u=eigenvalues.max()), second, fourth)


def logistic(rho: float, largest: float, power: float, fourth: float) -> dict[str, float]:
    nu, delta = (formula(f"3.14-{end}")(rho=rho, lambda_max_h=largest) for end in ("nu", "delta"))
    second = _affine("exA-variance", "m2", trace=power)
    return _named(1, nu, delta, second, _affine("exC-logistic", "m4", m4_h=fourth))


def quadratic(curvatures: Array, beta: float, power: float, fourth: float) -> dict[str, float]:
    """The noise is built to meet (3.32) with equality."""
    moments = split(4, beta**4, fourth) if beta and power else (beta**4, fourth)
    return _named(1, curvatures.min(), curvatures.max(), (beta**2, power), moments)
