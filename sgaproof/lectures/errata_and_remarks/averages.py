"""Two ways to average a step that `Setting.average` leaves out."""

from sgaproof import Result, Setting
from sgaproof.kernel import axioms
from sgaproof.kernel.syntax import TRIVIAL, E


def on_average(S: Setting, step: Result) -> Result:
    """From a bound on E[y | past] to one on E y, for a y of either sign whose mean is finite."""
    T, y = S.branch(), step.lhs.args[0]
    T._scope.unfoldings.clear()
    T.remember(tower := T.apply(axioms.tower(y, TRIVIAL, S.past)))
    mean = T.use(step).expect(TRIVIAL)
    return T.prove(mean.statement.with_args([E(y), mean.rhs]), [mean, tower])


def second_moment(S: Setting, *squares: Result) -> Result:
    """The exact recursion of E x**2, given the values of some squares."""
    step = S.chain("x(i)**2").unfold().using(*squares).expect()
    S.average(S.prove(step.lhs <= step.rhs, step))  # so the moments are finite
    S._scope.unfoldings.clear()
    return on_average(S, step)
