"""The setting of a proof, with the theories as its methods."""

from __future__ import annotations

from sgaproof import instances
from sgaproof.automation import lyapunov, moments
from sgaproof.proof import conjunctions, restating
from sgaproof.proof.arguments import checked_arguments
from sgaproof.proof.context import Context, declaration
from sgaproof.proof.errors import plain_errors
from sgaproof.theories.functions import costs as functions
from sgaproof.theories.functions import derivatives, hessians
from sgaproof.theories.operators import norms, quadratics
from sgaproof.theories.operators import spectra as operators
from sgaproof.theories.randomness import batches, independence, processes, sampling, tower
from sgaproof.theories.sequences import limits, recursions, sums


@plain_errors
@checked_arguments
class Setting(Context):
    """Hypotheses, names and results. Each formula is text or a term, and holds almost surely.

    Time is the integer `index`, from 0 on. The present state of a process x is x(S.now), where
    `now` is the index less `lag`; an update gives x(S.now + 1). Derived coefficients are grouped
    by powers of `step`, and `notation` maps names to LaTeX. A step gives up after `seconds`.
    """

    process = declaration(processes.process)
    noise = declaration(processes.noise)
    moment = declaration(processes.moment)
    definition = processes.definition
    let = processes.let
    cost = declaration(functions.cost)
    vector_field = declaration(functions.vector_field)
    projection = declaration(functions.projection)
    random_map = declaration(sampling.random_map)
    gradient_estimate = declaration(sampling.gradient_estimate)
    compressor = declaration(sampling.compressor)
    sampled_cost = declaration(sampling.sampled_cost)
    mean_function = declaration(sampling.mean_function)
    draw = declaration(sampling.draw)
    coin = declaration(sampling.coin)
    same_law = declaration(sampling.same_law)
    history = declaration(sampling.history)
    batch = declaration(batches.batch)
    spectral = operators.spectral
    fresh = declaration(independence.fresh)
    by_independence = independence.by_independence
    expectation = independence.expectation
    differentiate = derivatives.differentiate
    pathwise = derivatives.pathwise
    bound_hessian = derivatives.bound_hessian
    average = recursions.average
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
    operator_norm = operators.operator_norm
    solve = quadratics.solve
    quadratic = quadratics.quadratic
    smoothness = functions.smoothness
    convexity = functions.convexity
    monotonicity = functions.monotonicity
    cocoercivity = functions.cocoercivity
    lipschitz = functions.lipschitz
    gradient_bound = functions.gradient_bound
    nonexpansive = functions.nonexpansive
    mean_value = hessians.mean_value
    differentiate_mean = hessians.differentiate_mean
    bound_norm = norms.bound_norm
    dominated = tower.dominated
    tower = tower.tower
    together = conjunctions.together
    split = conjunctions.split
    rewrite = restating.rewrite
    read_off = restating.read_off
    hypothesis = restating.hypothesis
    cite = restating.cite
    add_notation = restating.add_notation
    default = restating.default
    stop_unfolding = restating.stop_unfolding
    moments = moments.moments
    example = instances.example
