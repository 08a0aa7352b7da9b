"""The constants of the built-in models: derived formulas, at each model's own statistics."""

from typing import Any

import sgaproof as sga
from sgaproof import numeric


def value(label: str, **values: Any) -> Any:
    """The formula of a result of the lectures, at numbers."""
    return numeric.approximate(sga.result(label), values)


def split(order: int, slope: float, floor: float) -> tuple[float, float]:
    """Bound a moment of a sum of two noises, which may be correlated, by their own moments."""
    label = "3.28-remark" if order == 2 else "3.53"
    first, second = (value(label, **{"norm(x)": x, "norm(y)": 1 - x}) for x in (1, 0))
    return slope * float(first), floor * float(second)


def _noise_bound(label: str, drive: str, size: float, **others: float) -> tuple[float, float]:
    """The slope and the floor of a bound on the noise, whose floor is a multiple of `drive`."""
    slope = value(label, norm=1, **{drive: 0}, **others)
    return slope, value(label, norm=0, **{drive: size}, **others)


def _named(
    h: int, nu: float, delta: float, second: tuple[float, float], fourth: tuple[float, float]
) -> dict[str, float]:
    """The slopes of the noise bounds are (beta/h)^2 and (beta_4/h)^4; see (3.134) and (3.164)."""
    named = {"nu": nu, "delta": delta, "beta": h * second[0] ** 0.5, "sigma_s": second[1] ** 0.5}
    named |= {"beta_4": h * fourth[0] ** 0.25, "sigma_s4": fourth[1] ** 0.25}
    return {"h": h} | {name: float(number) for name, number in named.items()}


def lms(model: numeric.LMSRecursion | numeric.DataLMSRecursion) -> dict[str, float]:
    means = model.statistics()
    label, trace = ("3.22", "trace") if model.h == 1 else ("3.128", "trace_R_u")
    second = _noise_bound(label, trace, means.drive2, c=means.spread2, sigma_v=1)
    if not means.independent:
        second = split(2, *second)
    if model.h == 1:  # (3.62) holds on every path, so it needs no independence
        fourth = value("3.64", c_4=means.spread4), value("3.65", m4_u=means.drive4, m4_v=1)
    else:
        fourth = split(4, means.spread4, means.drive4)
    # The real form of the complex cost is the real cost in twice the dimension.
    nu = value("3.7-nu", lambda_min_u=model.eigenvalues.min())
    delta = value("3.7-delta", lambda_max_u=model.eigenvalues.max())
    return _named(model.h, nu, delta, second, fourth)


def logistic(model: numeric.LogisticRecursion) -> dict[str, float]:
    largest, power, fourth = model.statistics()
    nu, delta = (value(f"3.14-{x}", rho=model.rho, lambda_max_h=largest) for x in ("nu", "delta"))
    second = _noise_bound("exA-variance", "trace", power)
    return _named(1, nu, delta, second, _noise_bound("exC-logistic", "m4_h", fourth))


def quadratic(model: numeric.QuadraticRecursion) -> dict[str, float]:
    """The noise is built to meet (3.32) with equality."""
    beta, curvatures, (power, fourth) = model.beta, model.eigenvalues, model.statistics()
    moments = split(4, beta**4, fourth) if beta and power else (beta**4, fourth)
    return _named(1, curvatures.min(), curvatures.max(), (beta**2, power), moments)


def bellman(model: numeric.BellmanRecursion) -> dict[str, float]:
    gamma, slope, floor = model.statistics()
    B, A = split(2, slope, floor)
    return {"gamma": gamma, "A": float(A), "B": float(B)}
