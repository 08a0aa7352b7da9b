"""Look for a feasible point in floating point, and round it to simple rationals.

Small numbers are tried at random first. Then Levenberg-Marquardt minimises the violations from many
starts at once, each with its own active set.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product
from math import floor, inf, log10

import numpy as np

from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, subterms
from sgaproof.search import budget
from sgaproof.semantics.coordinates import Coordinates, height
from sgaproof.semantics.floating import Array, Slacks

SMALL = [Fraction(text) for text in ("0", "1", "2", "1/2", "3", "1/3", "4", "1/4", "3/2", "3/4")]
SMALL += [Fraction(text) for text in ("2/3", "5", "10", "1/10")]
SAMPLES, STARTS, STEPS = 1500, 48, 45
NUDGE = 1e-7
ROUNDING = 600_000  # work for rounding a point, even if the search that found it has none left
HEIGHTS = (0.9, 2.1, inf)  # a variable waits for a later pass rather than take a long value


class Descent:
    """Seeded, so that one problem always gets the same answer."""

    def __init__(self, problem: Coordinates, loose: bool = False) -> None:
        variables, formulas = problem.variables, problem.formulas
        self.variables, self.slacks = variables, Slacks(formulas, variables, loose)
        self.loose, self.size = loose, len(list(subterms(*formulas)))
        self.random = np.random.default_rng(0)
        signs = {f: f.args[1] for f in formulas if _bounds_below(f)}
        self.positive = np.array([x in signs.values() for x in variables], dtype=bool)
        strictly = {x for f, x in signs.items() if f.op == "lt" or f.args[0].data}
        self.nonzero = np.array([x in strictly for x in variables], dtype=bool)
        self.integer = np.array([x.sort == INT for x in variables], dtype=bool)
        plain = {f for f in signs if not f.args[0].data}
        self.may_bind = np.array([f.op in ("lt", "le") and f not in plain for f in formulas])
        # Coordinates of one vector share a scale.
        owner = np.array([k for k, group in enumerate(problem.groups) for _ in group])
        self.kin = (owner[:, None] == owner).astype(float)

    def samples(self) -> Iterator[dict[Term, Fraction]]:
        """Points of a small grid at which the formulas seem to hold, simplest first."""
        shape = (SAMPLES, len(self.variables))
        budget.charge(300 + 100 * len(self.variables) + 10 * self.size)
        reach = self.random.choice([3, 4, 8, len(SMALL)], size=(SAMPLES, 1))
        picks = (self.random.random(shape) * reach).astype(int)
        picks[self.positive & (picks == 0) & (self.random.random(shape) < 0.7)] = 1
        picks[self.integer & np.array([x.denominator > 1 for x in SMALL])[picks]] = 1
        signs = np.where(self.positive, 1, self.random.choice([1, -1], size=shape))
        points = np.array(SMALL, dtype=float)[picks] * signs
        rows = np.flatnonzero(self.slacks.hold(self.slacks(points)))
        heights = np.array([height(x) for x in SMALL])[picks] + 0.01 * (points < 0)
        for row in rows[np.argsort(heights[rows].sum(1), kind="stable")][:3]:
            values = (SMALL[k] * int(sign) for k, sign in zip(picks[row], signs[row], strict=True))
            yield dict(zip(self.variables, values, strict=True))

    def explore(self) -> Array | None:
        """A point at which the formulas seem to hold, by descent from many random starts.

        Each start holds its own choice of inequalities tight: that is where claims fail, and it
        keeps the descent from drifting to a step-size of zero, where they are all but false.
        """
        random, shape = self.random, (STARTS, len(self.variables))
        spread = random.choice([0.5, 1, 1, 2, 5], size=(STARTS, 1))
        points = np.exp(spread * random.normal(size=shape))
        points *= np.where(self.positive, 1, random.choice([1, -1], size=shape))
        share = random.choice([0, 0.4, 0.7, 1], size=(STARTS, 1))
        tight = self.may_bind & (random.random((STARTS, len(self.may_bind))) < share)
        tight[:, -1] = False
        weights = np.append(np.full(len(self.may_bind) - 1, 0.02), 1)
        margins = weights * 10 ** random.uniform(-3, -1, size=(STARTS, 1))
        margins *= not self.loose
        # Slacks are relative, so no descent reaches zero: some variables start there.
        zeros = random.choice([0, 0, 0.15, 0.4] if self.loose else [0, 0, 0, 0.2], size=(STARTS, 1))
        free = (random.random(shape) >= zeros) | self.nonzero
        points *= free
        for step, (reached, good) in enumerate(self._descend(points, free, margins, tight)):
            if good.any():
                return reached[good][np.argmin(abs(np.log(abs(reached[good]) + 1e-3)).sum(1))]  # type: ignore[no-any-return]
            if step == STEPS or budget.spent():
                break
            margins *= 0.85 if step < 25 else 0.4 if step < 38 else 0
            tight &= step < 25
        return None

    def rounded(self, start: Iterable[float]) -> dict[Term, Fraction]:
        """Fix one variable after another at the simplest value that the rest can make up for.

        Those that no simple value suits, as equations force them, are left out.
        """
        values: dict[Term, Fraction] = {}
        stop = budget.used() + ROUNDING
        point = np.array(list(start))
        free = np.ones(len(point), dtype=bool)
        defined = {f.args[0] for f in self.slacks.formulas if f.op == "eq"}
        order = sorted(enumerate(self.variables), key=lambda x: (x[1].sort != INT, x[1] in defined))
        for limit, (k, var) in product(HEIGHTS, order):
            if var in values:
                continue
            options = _options(float(point[k]), bool(self.positive[k]), var.sort == INT)
            options = [option for option in options if height(option) <= limit]
            points = np.tile(point, (len(options), 1))
            points[:, k], free[k] = options, False
            margins = np.full((len(options), len(self.may_bind)), 0.0 if self.loose else 1e-3)
            best = len(options)
            for step, (reached, good) in enumerate(self._descend(points, free, margins, False)):
                if good[:best].any():
                    best = int(np.argmax(good))
                    point, values[var] = reached[best].copy(), options[best]
                if best == 0 or step == 14 or not free.any() or budget.used() > stop:
                    break
                margins *= 0.3 if step < 8 else 0
            free[k] = var not in values
        return values

    def _descend(
        self, points: Array, free: Array, margins: Array, tight: Array | bool
    ) -> Iterator[tuple[Array, Array]]:
        """Levenberg-Marquardt on the shortfalls; yields the points, and which of them are good."""
        slacks = self.slacks(points)
        damping = np.full(len(points), 1e-3)
        nudges = NUDGE * np.eye(points.shape[1])
        while True:
            yield points, self.slacks.hold(slacks)
            budget.charge(130 + self.size * (4 + points.size // 200))
            with np.errstate(all="ignore"):
                targets = np.where(self.slacks.equations, 0, margins)
                binding = self.slacks.equations | tight
                active = binding | (slacks < targets)
                residuals = (slacks - targets) * active
                nudged = self.slacks(self._moved(points[:, None], nudges))
                slopes = np.clip((nudged - slacks[:, None]) / NUDGE, -1e3, 1e3)
                slopes *= active[:, None] * free[..., None]
                system = slopes.mT @ slopes + damping[:, None, None] * np.eye(slacks.shape[1])
                moves = -(slopes @ np.linalg.solve(system, residuals[..., None]))[..., 0]
                moves /= np.maximum(1, abs(moves).max(1, keepdims=True) / 2)
                trial = self._moved(points, moves)
                after = self.slacks(trial)
                left = (after - targets) * (binding | (after < targets))
            better = (left**2).sum(1) < (residuals**2).sum(1)
            points = np.where(better[:, None], trial, points)
            slacks = np.where(better[:, None], after, slacks)
            damping = np.clip(damping * np.where(better, 0.15, 6), 1e-9, 1e3)

    def _moved(self, points: Array, moves: Array) -> Array:
        scale = np.sqrt(points**2 @ self.kin)
        # A little more, so that a variable can pass through zero.
        scale += np.where(scale == 0, 0.3, np.minimum(0.3, 30 * scale))
        return np.where(self.positive, points * np.exp(moves), points + scale * moves)


def _bounds_below(formula: Term) -> bool:
    """Whether it says that a variable is at least a nonnegative number."""
    shape = [formula.op in ("lt", "le"), *(arg.op for arg in formula.args)]
    return shape == [True, "number", "var"] and formula.args[0].data >= 0


def _options(x: float, positive: bool, integer: bool) -> list[Fraction]:
    """Simple numbers, and ever closer approximations of x, simplest first."""
    options = {*SMALL, *([] if positive else (-small for small in SMALL))}
    if 1e-100 < abs(x) < 1e100:
        exact, decade = Fraction(x), floor(log10(abs(x)))
        options |= {exact.limit_denominator(q) for q in (1, 2, 4, 8, 16, 40, 100, 1000, 10_000)}
        options |= {1 / (1 / exact).limit_denominator(q) for q in (1, 10) if abs(x) < 1}
        for digits in range(-1, 11):
            unit = Fraction(10) ** (decade - digits)
            options |= {(exact // unit + up) * unit for up in (0, 1)}
    wanted = (option for option in options if option.denominator == 1 or not integer)
    return sorted(wanted, key=lambda option: (height(option), abs(option - Fraction(1))))
