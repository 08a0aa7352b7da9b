"""Two ways to average a step that `Setting.average` leaves out."""

from sgaproof import TRIVIAL, E, Result, Setting


def on_average(S: Setting, step: Result) -> Result:
    """From a bound on E[y | past] to one on E y, for a y of either sign whose mean is finite."""
    T, (y, _) = S.branch(), step.lhs.args
    T.stop_unfolding()
    T.remember(tower := T.tower(y))
    mean = T.use(step).expect(TRIVIAL)
    return T.prove(mean.statement.with_args([E(y), mean.rhs]), [mean, tower])


def second_moment(S: Setting, *squares: Result) -> Result:
    """The exact recursion of E x**2, given the values of some squares."""
    step = S.chain("x(i)**2").unfold().using(*squares).expect()
    S.average(S.prove(step.lhs <= step.rhs, step))  # so the moments are finite
    S.stop_unfolding()
    return on_average(S, step)
