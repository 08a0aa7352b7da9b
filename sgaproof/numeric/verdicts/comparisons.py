"""The verdict on a bound, and the list of verdicts that a call returns."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from sgaproof.errors import InputError
from sgaproof.numeric.engine.run import Run

Status = Literal["violated", "consistent", "confirmed", "not_applicable"]


@dataclass(frozen=True)
class Comparison:
    """The verdict on one bound.

    `slack` is `bound / observed` at the `place` where that is least, or where it is violated. It is
    1 for a bound that is attained, and None if there is no verdict.
    """

    label: str
    status: Status
    slack: float | None = None
    bound: float | None = None
    observed: float | None = None
    basis: str | None = None  # "exact" if the verdict rests on no sample, and else "sampled"
    place: str = ""
    reason: str = ""  # why there is no verdict, or at which step a run diverged
    mu: str = ""
    final_slack: float | None = None  # the slack at a curve's last step
    step: int | None = None  # the place, if it is a step of a curve
    scope: str = ""  # the steps that it rests on, unless they are all of the run, on one basis
    rows: str = ""  # on a model from data, how its rows are taken

    @property
    def grounds(self) -> str:
        """What the verdict rests on, such as "sampled, step 40; exact to step 12"."""
        return f"{self.basis}, {self.place}" + (self.scope and f"; {self.scope}")

    def __repr__(self) -> str:
        head, rows = f"{self.label}: {self.status}", self.rows and f"; rows {self.rows}"
        if self.reason or self.slack is None:
            return f"{head}, {self.reason}{rows}"
        end = "" if self.final_slack is None else f", {self.final_slack:.4g} at the end"
        return f"{head}, slack {self.slack:.4g} ({self.grounds}){end}{rows}"


class Comparisons(list[Comparison]):
    """One verdict for each bound and step-size; `run` is the simulation behind them."""

    run: Run
    advice: str = ""  # how long a run with the default step needs, if it is too short

    def __getitem__(self, key: Any) -> Any:
        """By position, or by label."""
        if isinstance(key, float):
            raise InputError(f'a label is text, such as "3.90"; got the number {key}')
        if not isinstance(key, str):
            return super().__getitem__(key)
        found = [one for one in self if one.label == key]
        if not found:
            raise KeyError(f"no bound {key}; there are {', '.join(one.label for one in self)}")
        return found[0] if len(found) == 1 else found

    def notes(self) -> list[str]:
        """What a reader of the verdicts has to know of the run."""
        return [*self.run.failures(), *self.run.notes_on_rows(), *filter(None, [self.advice])]

    def __repr__(self) -> str:
        several = len({one.mu for one in self}) > 1
        lines = [f"mu = {one.mu}  " * several + repr(replace(one, rows="")) for one in self]
        return "\n".join(lines + self.notes())

    def _repr_markdown_(self) -> str:
        from sgaproof.language import escape_markdown

        rows = [("bound", "mu", "status", "slack", ""), (":--", "--:", ":--", "--:", ":--")]
        for one in self:
            slack = "" if one.slack is None else f"{one.slack:.4g}"
            where = one.reason or one.grounds
            rows.append((one.label, one.mu, one.status.replace("_", " "), slack, where))
        table = "\n".join(f"| {' | '.join(map(escape_markdown, row))} |" for row in rows)
        return "\n\n".join([table, *map(escape_markdown, self.notes())])
