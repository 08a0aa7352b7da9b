"""The setting of a proof, with the theories as its methods."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Concatenate

from sgaproof import instances
from sgaproof.automation import lyapunov, moments
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import steps
from sgaproof.proof.boundary import user_steps
from sgaproof.proof.checks import contradiction
from sgaproof.proof.context import Arguments, Context, declaration
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import Refutation
from sgaproof.proof.result import Result as AnyResult
from sgaproof.search import budget
from sgaproof.theories import composite
from sgaproof.theories.families import blocks, loops, mixing, picks, workers
from sgaproof.theories.functions import (
    convex,
    costs,
    curvature,
    derivatives,
    interpolation,
    offers,
    smooth,
)
from sgaproof.theories.operators import fields, matrices, spectra
from sgaproof.theories.randomness import batches, draws, independence, processes, random_maps
from sgaproof.theories.sequences import averaging, induction, limits, recursions, telescoping
from sgaproof.theories.tails import chains, delays, probabilities, sub_gaussian

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance


def proof_step(
    step: Callable[Concatenate[Context, Arguments], AnyResult],
) -> Callable[Concatenate[Setting, Arguments], Result]:
    """Tell a type checker that a theory's step, taken in a `Setting`, gives a result of one."""
    return step


@user_steps
class Setting(Context):
    """Hypotheses, names and results. Each formula is text or a term, and holds almost surely.

    It starts by assuming the `hypotheses`. A step may draw on `using`, which is one result or a
    list, and a step with a `label` is kept in `results` and reported under that label.

    Time is the integer `index`, from 0 on. The present state of a process x is x(S.now), where
    `now` is the index less `lag`; an update gives x(S.now + 1). Derived coefficients are grouped
    by powers of `step`, and `notation` maps names to LaTeX. A step gives up after `seconds`.

    >>> S = sga.Setting("0 < mu < 1")
    >>> S.prove("mu**3 < mu", using=S.prove("mu**2 < mu"), label="1.1")
    (1.1) proved: mu**3 < mu, if 0 < mu < 1
    """

    # What the proof layer leaves open. The search for instances is loaded when it is first needed.

    _raise_limsup = limits.weaken

    def _offers(self, scope: Scope, goal: Term, using: Facts) -> Iterator[Facts]:
        assumed = super()._offers(scope, goal, using)
        yield from offers.offers(self._within(scope), goal, using, assumed)

    def _at_once(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
        S = self._within(scope)
        return probabilities.prove(S, goal, using, effort) or offers.at_once(S, goal, using, effort)

    def _on_sums(self, scope: Scope, goal: Term, using: Facts) -> Iterator[Facts]:
        from sgaproof.theories.sums.offers import on_sums

        return on_sums(self._within(scope), goal, using)

    def _moments(self, scope: Scope, call: Term, field: Term) -> Facts:
        S = self._within(scope)
        return [*curvature.moments(S, call, field), *composite.finite_moments(S, call, field)]

    def _confined(self, scope: Scope, point: Term) -> Facts:
        return composite.confined(self._within(scope), point)

    def _membership(self, scope: Scope, goal: Term, using: Facts) -> Theorem | None:
        return composite.prove_membership(self._within(scope), goal, using)

    def _by_algebra(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
        from sgaproof.theories.operators.algebra.prover import by_algebra

        return by_algebra(scope, goal, using, effort)

    def _instance_of(self, result: Result, /) -> Instance | None:
        from sgaproof.instances.search.results import instance_of

        return instance_of(result)

    def _doubt(self, result: Result, /) -> str:
        from sgaproof.instances.search.results import why_none

        if instance := result.instance:  # it need not speak of hypotheses that do not bear on it
            return contradiction(result, [h for h in result._context if not instance._meets(h)])
        return contradiction(result) or why_none(result)

    def _refutation(self, scope: Scope, formula: Term) -> Refutation | None:
        from sgaproof.instances.search.refutations import refute

        search = partial(refute, self._within(scope), tuple(scope.declared), formula)
        with suppress(budget.OutOfBudget):
            return budget.enforce(self.seconds, search)
        return None

    # The theories

    process = declaration(processes.process)
    noise = declaration(draws.noise)
    moment = declaration(draws.moment)
    definition = proof_step(processes.definition)
    let = proof_step(processes.let)
    cost = declaration(costs.cost)
    matrix = declaration(matrices.matrix)
    vector_field = declaration(fields.vector_field)
    convex_set = declaration(composite.convex_set)
    projection = declaration(composite.projection)
    convex_function = declaration(composite.convex_function)
    regulariser = declaration(composite.regulariser)
    minimiser = declaration(composite.minimiser)
    prox = declaration(composite.prox)
    monotone_operator = declaration(composite.monotone_operator)
    resolvent = declaration(composite.resolvent)
    linear_oracle = declaration(composite.linear_oracle)
    subgradient = declaration(composite.subgradient)
    subgradient_estimate = declaration(composite.subgradient_estimate)
    abstract_norm = declaration(composite.abstract_norm)
    bregman = declaration(composite.bregman)
    mirror_step = declaration(composite.mirror_step)
    random_map = declaration(random_maps.random_map)
    gradient_estimate = declaration(random_maps.gradient_estimate)
    compressor = declaration(random_maps.compressor)
    sampled_cost = declaration(random_maps.sampled_cost)
    mean_function = declaration(random_maps.mean_function)
    draw = declaration(draws.draw)
    blocks = declaration(blocks.blocks)
    loop = declaration(loops.loop)
    pick = declaration(picks.pick)
    uncorrelated = declaration(workers.uncorrelated)
    independent = declaration(workers.independent)
    mixing_matrix = mixing.mixing_matrix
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
    unroll = proof_step(loops.along_loops(recursions.unroll, "until"))
    limit = proof_step(recursions.limit)
    induct_to = proof_step(loops.along_loops(induction.induct_to))
    telescope = proof_step(loops.along_loops(telescoping.telescope))
    sum_over = proof_step(loops.along_loops(telescoping.sum_over))
    jensen = proof_step(telescoping.jensen)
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
    interpolation = proof_step(interpolation.interpolation)
    lipschitz = proof_step(smooth.lipschitz)
    gradient_bound = proof_step(costs.gradient_bound)
    nonexpansive = proof_step(composite.nonexpansive)
    optimality = proof_step(composite.optimality)
    mean_value = proof_step(derivatives.mean_value)
    differentiate_mean = proof_step(derivatives.differentiate_mean)
    bound_norm = proof_step(spectra.bound_norm)
    dominated = proof_step(independence.dominated)
    tower = proof_step(independence.tower)
    admit = proof_step(steps.admit)
    exhibit = proof_step(steps.exhibit)
    cases = proof_step(steps.cases)
    stipulate = proof_step(steps.stipulate)
    denote = proof_step(steps.denote)
    sequence = steps.sequence
    function = steps.function
    compare = steps.compare
    together = proof_step(steps.together)
    split = steps.split
    rewrite = proof_step(steps.rewrite)
    read_off = proof_step(steps.read_off)
    hypothesis = proof_step(steps.hypothesis)
    cite = steps.cite
    add_notation = steps.add_notation
    stop_unfolding = steps.stop_unfolding
    big_o = proof_step(moments.big_o)
    positive_part = proof_step(moments.positive_part)
    moment_step = proof_step(moments.moment_step)
    moments = moments.moments
    chernoff = proof_step(sub_gaussian.chernoff)
    sub_gaussian = declaration(sub_gaussian.sub_gaussian)
    markov_chain = declaration(chains.markov_chain)
    sample = declaration(chains.sample)
    stationary = proof_step(chains.stationary)
    drift = proof_step(delays.drift)
    mixing_bound = proof_step(delays.mixing_bound)
    mixes = declaration(delays.mixes)
    example = instances.example


if TYPE_CHECKING:
    Result = AnyResult[Setting]
else:
    Result = AnyResult
