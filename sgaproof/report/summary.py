"""The records of one check, and how they read on a screen and in Jupyter."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from sgaproof.language import escape_markdown
from sgaproof.proof.statements.statement import NOTEBOOK, Statement
from sgaproof.report import formulas
from sgaproof.report.records import PropertyTest, Record
from sgaproof.screen import Screen, verdict
from sgaproof.statuses import HOLDS, exit_status

# What the short view shows of the lectures, beside all that does not hold.
HEADLINES = (
    *("3.36", "3.38", "3.46", "3.47", "3.77", "3.78", "3.79", "3.87", "3.90", "3.94", "3.95"),
    *("D-gram", "D-hessian", "3.140", "3.142", "3.156", "3.166"),
    *("sa-lemma-4-c1", "sa-lemma-4-c2", "sa-lemma-4-contraction-c1", "sa-lemma-4-contraction-c2"),
    *("sa-theorem-7", "sharper-a-rate", "sharper-a", "sharper-b-constant", "sharper-c"),
)
_ORDER = ["refuted", "unknown", "assumed", "proved", "erratum", "remark"]
_ORDER += ["cited", "definition", "assumption"]
_LABEL_WIDTH = 22  # a longer label has a line to itself


class Report(list[Record]):
    """What `check` returns: a list of `records`, one for each result, which a label also indexes.

    A record has a `label`, `status`, `cites`, `formula` and `slack`, and the `result` itself. If
    `abridged`, the list prints only the lectures' main results and those that do not hold.

    >>> sga.check("3.47", symbolic=True)["3.47"].status
    'proved'
    """

    def __init__(self, records: Iterable[Record] = (), abridged: bool = False) -> None:
        super().__init__(records)
        self.abridged = abridged
        self.problems: list[str] = []  # simulations that could not be run, and unfit examples

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        for record in self:
            if record.label == key:
                return record
        raise KeyError(f"no result here has the label {key!r}")

    @property
    def exit_status(self) -> int:
        """The status with which `sgaproof check` exits; it is 0 if everything holds."""
        verdicts = [verdict for record in self for verdict in record.verdicts]
        return exit_status(verdicts + ["unknown"] * len(self.problems))

    @property
    def holds(self) -> bool:
        """Whether every result holds, and no bound is violated."""
        return self.exit_status == HOLDS

    def _sections(self) -> Iterator[tuple[str, list[Record], list[Record]]]:
        """Each section's title and records, and those of them that are shown."""
        others: list[Record] = []
        for (title, _), group in groupby(self, lambda record: (record.section, record.file)):
            records = list(group)
            shown = [r for r in records if r.label in HEADLINES or not r.holds]
            if shown or not self.abridged:
                yield title, records, shown if self.abridged else records
            else:
                others += records
        if others:
            yield "The other sections", others, []

    def _screen(self, width: int | None = None) -> Screen:
        """The report as a terminal of this width shows it."""
        screen = Screen(width)
        for title, records, shown in self._sections():
            screen.heading(title, f"({tally(records)})")
            column = max((len(r.label) for r in shown if len(r.label) <= _LABEL_WIDTH), default=0)
            for _, same in groupby(shown, lambda record: record.failure or record):
                _add_records(screen, list(same), column, self.abridged)
            _add_instances(screen, shown)
        screen.gap()
        for problem in self.problems:
            screen.add(verdict("unknown"), ": ", body=problem)
        screen.add(body=self._conclusion(), style="bold" if self.holds else "bold red")
        return screen

    def _conclusion(self) -> str:
        """The last lines of the report, which count its verdicts."""
        words = f"{len(self)} result{'s' * (len(self) != 1)}: {tally(self)}."
        tried = Counter[str](trial.status for record in self for trial in record.trials)
        tried.update(found.status for record in self for _, found in record.findings)
        del tried["not_applicable"]
        if tried:
            counts = ", ".join(f"{count} {status}" for status, count in tried.most_common())
            words += f"\nAgainst the recursions: {counts}. Slack is the bound over the moment."
        if tests := [record.property_test for record in self if record.property_test]:
            tested = Counter(test.status for test in tests)
            counts = ", ".join(f"{count} {status}" for status, count in tested.most_common())
            cases = sum(test.cases for test in tests)
            words += f"\nProperty tests with seed {tests[0].seed}: {counts}, on {cases:,} cases."
        if self.abridged:
            words += "\nFor more, run sgaproof with `check --all`, `show LABEL` or `errata`."
        return words

    def __repr__(self) -> str:
        return str(self._screen(shutil.get_terminal_size((100, 0)).columns))

    def _repr_markdown_(self) -> str:
        blocks = []
        for title, records, shown in self._sections():
            blocks.append(f"**{escape_markdown(title)}** ({tally(records)})")
            blocks.append("\n".join(f"- {_as_markdown(record)}" for record in shown))
        closing = map(escape_markdown, [*self.problems, self._conclusion()])
        return "\n\n".join(filter(None, [*blocks, *closing]))


def tally(records: Sequence[Record]) -> str:
    counts = Counter(record.status for record in records)
    order = [*(s for s in _ORDER if s in counts), *sorted(counts.keys() - set(_ORDER))]
    names = {"erratum": "corrected by errata"}
    names |= {s: f"{s}s" for s in ("definition", "assumption", "remark") if counts[s] > 1}
    return ", ".join(f"{counts[status]} {names.get(status, status)}" for status in order)


def _add_records(screen: Screen, records: list[Record], column: int, abridged: bool) -> None:
    """One record, or all those that one failure stopped."""
    record = records[0]
    label = ", ".join(each.label for each in records)
    if len(label) > column:
        screen.add("  ", body=label)
        label = ""
    width = 7 if abridged else 10
    head = f"  {label:{column}}  ", verdict(record.status, width), "  "
    under = " " * (column + width + 6)
    if record.result is None:
        place, _, details = str(record.failure).partition("\n")
        screen.add(*head, body=place)
        screen.add("    ", body=details)
        return
    remarks = formulas.provenance(record.result)
    if record.improves and (printed := record.improves.result):
        bound = printed.text(printed.term)
        remarks.append(f"in place of {bound} in ({record.improves.label})")
    formulas.add_statement(screen, record.result, *head, remarks=remarks)
    if record.failure and not record.result.doubt:
        screen.add(under, body=str(record.failure))
    for status, slacks in _slacks(record, abridged).items():
        screen.add(under, verdict(status), body=slacks)
    for number, (_, found) in enumerate(record.findings, start=1):
        place = f" on example {number}" * (len(record.findings) > 1)
        screen.add(under, verdict(found.status), body=f"{place}: {found._detail.strip()}")
    if test := record.property_test:
        summary, *beneath = _account(test)
        screen.add(under, "property test ", verdict(test.status), body=summary)
        for line in beneath:
            screen.add(under, "  ", body=line)


def _account(test: PropertyTest) -> list[str]:
    """What follows the status of a property test, and the lines beneath."""
    if test.failure:
        lines = [line.strip() for line in test.failure.splitlines()]
        return ["", *lines, f"to repeat it: {test.command}"]
    count = f" on {test.cases} case{'s' * (test.cases != 1)}"
    if max(test.dimensions, default=1) > 1:
        count += f" in dimension {', '.join(map(str, test.dimensions))}"
    rest = f" in part; the rest passed{count}" if test.cases else ""
    return [rest if test.untested else count, *test.untested]


def _add_instances(screen: Screen, records: list[Record]) -> None:
    """The examples of a file, and the other instances that show its results not to be vacuous."""
    examples = list(dict.fromkeys(text for record in records for text, _ in record.findings))
    for number, example in enumerate(examples, start=1):
        screen.add(f"  Example{f' {number}' * (len(examples) > 1)}: ", body=example, style="dim")
    for instance in dict.fromkeys(r.instance for r in records if r.instance not in examples):
        labels = ", ".join(record.label for record in records if record.instance == instance)
        if instance:
            screen.add("  ", body=f"The hypotheses of {labels} hold at {instance}", style="dim")


def _slacks(record: Record, abridged: bool) -> dict[str, str]:
    """For each numeric status, the models on which it was reached."""
    found: dict[str, list[str]] = {}
    for comparison in record.trials:
        if comparison.status != "not_applicable":
            slack = comparison.reason or f"slack {comparison.slack:.3g}"
            found.setdefault(comparison.status, []).append(f"{slack} on {comparison.model}")
    most = 2 if abridged else None
    return {status: ": " + "; ".join(each[:most]) for status, each in found.items()}


def _as_markdown(record: Record) -> str:
    words = [f"({escape_markdown(record.label)}) *{record.status}*"]
    remarks = [str(record.failure or "")]
    if (result := record.result) is not None:
        statement = Statement(result)
        words.append(rf"$\displaystyle {statement.latex(NOTEBOOK)}$")
        remarks = [] if statement.doubt else remarks
        remarks += [statement.under, *formulas.provenance(result)]
        remarks += [f"rests on the unproved step {step}" for step in record.assumed]
    remarks += [status + slacks for status, slacks in _slacks(record, False).items()]
    if test := record.property_test:
        summary, *beneath = _account(test)
        remarks += [f"property test {test.status}{summary}", *beneath]
    return " &ensp; ".join([*words, *map(escape_markdown, filter(None, remarks))])
