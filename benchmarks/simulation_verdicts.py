"""How often a true bound is called violated, and how small a planted error is caught.

    python benchmarks/simulation_verdicts.py

The bound is the exact curve itself, the hardest true bound there is, and the models' exact moments
are hidden so that sampling has to decide.
"""

import numpy as np

import sgaproof as sga

MU, STEPS = 0.05, 100
MODELS = {
    "Gaussian LMS, M = 1": sga.LMS(1, 0, 0.01),
    "Gaussian LMS, M = 3": sga.LMS(1, [0, 0, 0], 0.01),
    "quadratic, sign noise": sga.Quadratic(1, 0, beta=0.5),
}


def hidden(model):
    other = model._started_at(model.state)
    other._recursion, other.exact_moments = lambda order: None, lambda *_: np.zeros(0)
    return other


def false_alarms(model, budget, calls=2000):
    bounds = [sga.Bound(f"m{p}", model.exact_moments(MU, STEPS, p), p) for p in (2, 4)]
    found = (
        sga.compare(hidden(model), MU, bounds, 1000, STEPS, seed, false_alarm=budget)
        for seed in range(calls)
    )
    return f"{sum(any(one.status == 'violated' for one in call) for call in found)}/{calls}"


def smallest_caught(model, order, runs, seeds=10):
    """The least error, in steps of a fifth, that every seed catches in a call with two bounds."""
    curve = model.exact_moments(MU, STEPS, order)

    def caught(error, seed):
        # The first step's law may be a single point, which would flatter the test.
        planted = np.where(np.arange(STEPS) < STEPS // 2, np.inf, curve * (1 - error))
        bounds = [sga.Bound("planted", planted, order), sga.Bound("true", curve, order)]
        return sga.compare(hidden(model), MU, bounds, runs, STEPS, seed)[0].status == "violated"

    errors = 0.005 * 1.2 ** np.arange(29)
    return next((f"{e:.1%}" for e in errors if all(caught(e, s) for s in range(seeds))), "none")


if __name__ == "__main__":
    for name, model in MODELS.items():
        print(name)
        for budget in 1e-6, 0.1, 0.9:
            print(f"  false alarms at a budget of {budget:g}: {false_alarms(model, budget)}")
        for runs in 10**4, 10**6:
            second, fourth = (smallest_caught(model, order, runs) for order in (2, 4))
            print(f"  smallest error caught with {runs:,} runs: {second} in m2, {fourth} in m4")
