"""The main job: derive the results, and hold their bounds against the recursions."""

from sgaproof.report import examples, sources
from sgaproof.report.summary import Report


def check(*targets: sources.Target, symbolic: bool = False) -> Report:
    """Derive results, hold their bounds against the recursions, and give a record for each.

    The `targets` are labels of the lectures or paths of proof files; by default, every label. A
    proof that fails gives a record too. `symbolic` skips the simulations and the examples.

    >>> sga.check("alpha", symbolic=True)[0]
    (3.38) proved: alpha == 1 - 2*mu*nu + mu**2*(beta**2 + delta**2), if 0 < nu <= delta ...
    """
    report = Report(sources.gather(targets), abridged=not targets)
    examples.realise(report)
    if not symbolic:
        report.problems += examples.confirm(report)
        _confirm(report)
    return report


def _confirm(report: Report) -> None:
    """Hold each of the lectures' bounds against the standard models that it speaks of."""
    records = {record.label: record for record in report if record.result and not record.file}
    if not records:
        return
    from sgaproof import numeric
    from sgaproof.lectures import confirmation

    for model, mu, options in confirmation.standard_runs(list(records)):
        try:
            comparisons = numeric.confirm(model, mu, **options)
        except Exception as error:
            report.problems.append(f"the bounds on {model.name} were not confirmed: {error}")
            continue
        for comparison in comparisons:
            records[comparison.label].trials.append(comparison)
