"""The runs on which `check` confirms the lectures: a matching model for every bound."""

from collections.abc import Collection
from typing import Any

import numpy as np

from sgaproof.lectures.confirmation.models import (
    LMS,
    Bellman,
    FixedPoint,
    InTheLectures,
    Logistic,
    Quadratic,
)
from sgaproof.numeric import Harmonic, Schedule


def standard_runs(
    labels: Collection[str] | None = None,
) -> list[tuple[InTheLectures, Schedule, dict[str, Any]]]:
    """Models, each with a step and options for `confirm`; those of which the `labels` speak."""
    angles = np.arange(40.0)
    features = np.column_stack([np.cos(angles), np.sin(angles)])
    logistic = Logistic(features, np.cos(angles) + np.sin(7 * angles) > 0, rho=0.5)
    real = LMS(R_u=[1, 1.5], w_o=[1, -1], sigma_v2=0.01)
    circular = LMS(R_u=1, w_o=1 + 1j, sigma_v2=0.01, field="complex")
    attaining = Quadratic(H=1, w_o=1, sigma_s=1)
    moves = [[[0.8, 0.2], [0.3, 0.7]], [[0.6, 0.4], [0.1, 0.9]]]
    runs: list[tuple[InTheLectures, Schedule]] = [
        (real, 0.002),
        (circular, 0.005),
        (Quadratic(H=1, w_o=1, sigma_s=1, beta=0.5), 0.02),
        (logistic, 0.02),
        (real, Harmonic(0.75)),
        (circular, Harmonic(1.5)),
        *((attaining, Harmonic(tau)) for tau in (2, 0.5, 0.25)),
        (FixedPoint(A=[[0.5, 0.2], [-0.2, 0.5]], b=[1, 1]), 0.02),
        (Bellman(moves, rewards=[[1, 0], [0, 0.5]], discount=0.5), 0.02),
    ]
    options = {"runs": 4_096, "steps": 1_000, "labels": labels}
    return [
        (model, mu, dict(options))
        for model, mu in runs
        if labels is None or not set(labels).isdisjoint(model.labels(mu))
    ]
