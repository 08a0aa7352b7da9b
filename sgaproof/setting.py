"""The setting of a proof, with the theories as its methods."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sgaproof import instances
from sgaproof.automation import lyapunov, moments, orders
from sgaproof.kernel.terms import Term
from sgaproof.proof import conjunctions, restating
from sgaproof.proof.boundary import checked_arguments, user_steps
from sgaproof.proof.checks import contradictions
from sgaproof.proof.context import Context, declaration
from sgaproof.proof.errors import Refutation
from sgaproof.proof.result import Result as AnyResult
from sgaproof.theories.functions import (
    convex,
    costs,
    derivatives,
    hessians,
    minimisers,
    signs,
    smooth,
)
from sgaproof.theories.operators import fields, monotone, projections, spectra
from sgaproof.theories.randomness import (
    batches,
    coins,
    draws,
    independence,
    noises,
    processes,
    random_maps,
    sampling,
)
from sgaproof.theories.sequences import averaging, limits, limsups, recursions, sums

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance


@user_steps
@checked_arguments
class Setting(Context):
    """Hypotheses, names and results. Each formula is text or a term, and holds almost surely.

    Time is the integer `index`, from 0 on. The present state of a process x is x(S.now), where
    `now` is the index less `lag`; an update gives x(S.now + 1). Derived coefficients are grouped
    by powers of `step`, and `notation` maps names to LaTeX. A step gives up after `seconds`.
    """

    # What the proof layer leaves open. The search for instances is loaded when it is first needed.

    _signs = signs.signs
    _raise_limsup = limsups.weaken

    def _instance_of(self, result: Result, /) -> Instance | None:
        from sgaproof.instances.search.results import instance_of

        return instance_of(result)

    def _doubt(self, result: Result, /) -> str:
        from sgaproof.instances.search.results import why_none

        if instance := result.instance:  # it need not speak of hypotheses that do not bear on it
            unmet = [h for h in result._context if not instance.meets(h)]
            return contradictions.among_unmet(result, unmet)
        return contradictions.among_all(result) or why_none(result)

    def _refute(self, formula: Term) -> Refutation | None:
        from sgaproof.instances.search.refutations import refute

        return refute(self, tuple(self._scope.declared), formula)

    # The theories

    process = declaration(processes.process)
    noise = declaration(noises.noise)
    moment = declaration(noises.moment)
    definition = processes.definition
    let = processes.let
    cost = declaration(costs.cost)
    vector_field = declaration(fields.vector_field)
    projection = declaration(projections.projection)
    random_map = declaration(random_maps.random_map)
    gradient_estimate = declaration(random_maps.gradient_estimate)
    compressor = declaration(random_maps.compressor)
    sampled_cost = declaration(sampling.sampled_cost)
    mean_function = declaration(sampling.mean_function)
    draw = declaration(draws.draw)
    coin = declaration(coins.coin)
    same_law = declaration(sampling.same_law)
    history = declaration(processes.history)
    batch = declaration(batches.batch)
    spectral = spectra.spectral
    fresh = declaration(independence.fresh)
    by_independence = independence.by_independence
    expectation = independence.expectation
    differentiate = derivatives.differentiate
    pathwise = derivatives.pathwise
    bound_hessian = derivatives.bound_hessian
    average = averaging.average
    unroll = recursions.unroll
    limit = recursions.limit
    induct_to = sums.induct_to
    telescope = sums.telescope
    sum_over = sums.sum_over
    jensen = sums.jensen
    lyapunov = lyapunov.lyapunov
    batch_mean = batches.batch_mean
    converges = limits.converges
    limsup = limits.limsup
    operator_norm = spectra.operator_norm
    solve = spectra.solve
    quadratic = spectra.quadratic
    smoothness = smooth.smoothness
    convexity = convex.convexity
    monotonicity = monotone.monotonicity
    cocoercivity = convex.cocoercivity
    lipschitz = smooth.lipschitz
    gradient_bound = minimisers.gradient_bound
    nonexpansive = projections.nonexpansive
    mean_value = hessians.mean_value
    differentiate_mean = hessians.differentiate_mean
    bound_norm = spectra.bound_norm
    dominated = independence.dominated
    tower = independence.tower
    together = conjunctions.together
    split = conjunctions.split
    rewrite = restating.rewrite
    read_off = restating.read_off
    hypothesis = restating.hypothesis
    cite = restating.cite
    add_notation = restating.add_notation
    default = restating.default
    stop_unfolding = restating.stop_unfolding
    big_o = orders.big_o
    positive_part = orders.positive_part
    moment_step = moments.moment_step
    moments = moments.moments
    example = instances.example


if TYPE_CHECKING:
    Result = AnyResult[Setting]
else:
    Result = AnyResult
