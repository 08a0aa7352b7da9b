"""The setting of a proof, with the theories as its methods."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate

from sgaproof import instances
from sgaproof.automation import lyapunov, moments, orders
from sgaproof.kernel.terms import Term
from sgaproof.proof import restating
from sgaproof.proof.boundary import checked_arguments, user_steps
from sgaproof.proof.checks import contradictions
from sgaproof.proof.context import Arguments, Context, declaration
from sgaproof.proof.errors import Refutation
from sgaproof.proof.result import Result as AnyResult
from sgaproof.theories.functions import (
    convex,
    costs,
    derivatives,
    minimisers,
    signs,
    smooth,
    textbook,
)
from sgaproof.theories.operators import fields, projections, spectra
from sgaproof.theories.randomness import (
    batches,
    draws,
    independence,
    noises,
    processes,
    random_maps,
)
from sgaproof.theories.sequences import averaging, limits, limsups, recursions, sums

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance


def proof_step(
    step: Callable[Concatenate[Context, Arguments], AnyResult],
) -> Callable[Concatenate[Setting, Arguments], Result]:
    """Tell a type checker that a theory's step, taken in a `Setting`, gives a result of one."""
    return step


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
    definition = proof_step(processes.definition)
    let = proof_step(processes.let)
    cost = declaration(costs.cost)
    vector_field = declaration(fields.vector_field)
    projection = declaration(projections.projection)
    random_map = declaration(random_maps.random_map)
    gradient_estimate = declaration(random_maps.gradient_estimate)
    compressor = declaration(random_maps.compressor)
    sampled_cost = declaration(random_maps.sampled_cost)
    mean_function = declaration(random_maps.mean_function)
    draw = declaration(draws.draw)
    coin = declaration(draws.coin)
    same_law = declaration(random_maps.same_law)
    history = declaration(processes.history)
    batch = declaration(batches.batch)
    spectral = proof_step(spectra.spectral)
    fresh = declaration(independence.fresh)
    by_independence = proof_step(independence.by_independence)
    expectation = proof_step(independence.expectation)
    differentiate = proof_step(derivatives.differentiate)
    pathwise = proof_step(derivatives.pathwise)
    bound_hessian = proof_step(derivatives.bound_hessian)
    average = proof_step(averaging.average)
    unroll = proof_step(recursions.unroll)
    limit = proof_step(recursions.limit)
    induct_to = proof_step(sums.induct_to)
    telescope = proof_step(sums.telescope)
    sum_over = proof_step(sums.sum_over)
    jensen = proof_step(sums.jensen)
    lyapunov = lyapunov.lyapunov
    batch_mean = proof_step(batches.batch_mean)
    converges = proof_step(limits.converges)
    limsup = proof_step(limits.limsup)
    operator_norm = proof_step(spectra.operator_norm)
    solve = proof_step(spectra.solve)
    quadratic = proof_step(spectra.quadratic)
    smoothness = proof_step(smooth.smoothness)
    convexity = proof_step(convex.convexity)
    monotonicity = proof_step(fields.monotonicity)
    cocoercivity = proof_step(convex.cocoercivity)
    lipschitz = proof_step(smooth.lipschitz)
    gradient_bound = proof_step(minimisers.gradient_bound)
    nonexpansive = proof_step(projections.nonexpansive)
    mean_value = proof_step(textbook.mean_value)
    differentiate_mean = proof_step(textbook.differentiate_mean)
    bound_norm = proof_step(spectra.bound_norm)
    dominated = proof_step(independence.dominated)
    tower = proof_step(independence.tower)
    together = proof_step(restating.together)
    split = restating.split
    rewrite = proof_step(restating.rewrite)
    read_off = proof_step(restating.read_off)
    hypothesis = proof_step(restating.hypothesis)
    cite = restating.cite
    add_notation = restating.add_notation
    default = restating.default
    stop_unfolding = restating.stop_unfolding
    big_o = proof_step(orders.big_o)
    positive_part = proof_step(orders.positive_part)
    moment_step = proof_step(moments.moment_step)
    moments = moments.moments
    example = instances.example


if TYPE_CHECKING:
    Result = AnyResult[Setting]
else:
    Result = AnyResult
