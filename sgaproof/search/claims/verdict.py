"""What became of a claim."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.terms import Term
from sgaproof.language.claims import PI, PI_BOUNDS
from sgaproof.search.claims import values
from sgaproof.search.claims.lines import Line, Shown
from sgaproof.search.claims.proof import Proof
from sgaproof.search.claims.statement import Statement
from sgaproof.semantics.algebraic import Undecided, Undefined
from sgaproof.semantics.exact import Evaluation, Point, Value


class Replayed(NamedTuple):
    """One theorem of a saved proof, printed from the terms that the kernel checked."""

    name: str
    statement: str
    hypotheses: tuple[str, ...]
    cites: tuple[str, ...]
    variables: tuple[str, ...]  # each that is not a real constant, with what it is
    instance: str = ""  # values at which the hypotheses were seen to hold
    doubt: str = ""  # why it does not pass, although the kernel accepts it


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Shown):
    """The answer of `prove` or `recheck`. It is true only if the claim is proved.

    Attributes:
        status: "proved", "refuted" or "unknown"; in a batch, "error" for a record that is unfit.
        basis: "certificate", or "z3" if only z3's `unsat` supports the proof; otherwise None.
        statement: How the claim and its hypotheses were read.
        certificate: It prints as identities, and has `latex()`, `to_json()` and a `theorem`.
        point: The counterexample, with terms as keys.
        instance: Values that meet the hypotheses. A proved claim always has them.
        unused: The hypotheses that the certificate does without.
        tried: The methods that were tried, if the status is "unknown".
        doubts: What would make the claim defined, and was not shown.
        message: What was wrong with the input, or what cut the search short.
        theorems: Each theorem of a whole saved proof, as the kernel checked it.
        replayed: Whether the verdict comes from `recheck`.
        id: In a batch, the record's id.

    >>> verdict = sga.prove("x**2 < x", given="x > 0")
    >>> bool(verdict), verdict.status, verdict.counterexample
    (False, 'refuted', {'x': 1})
    """

    status: Literal["proved", "refuted", "unknown", "error"]
    basis: Literal["certificate", "z3"] | None = None
    statement: Statement | None = None
    certificate: Proof | None = None
    point: Point | None = None
    instance: Point | None = None
    unused: tuple[Term, ...] = ()
    tried: tuple[str, ...] = ()
    doubts: tuple[Term, ...] = ()
    message: str | None = None
    theorems: tuple[Replayed, ...] = ()
    replayed: bool = False
    id: Any = None

    def __bool__(self) -> bool:
        return self.status == "proved"

    @cached_property
    def counterexample(self) -> dict[str, Any] | None:
        """For each name an exact SymPy number, or for a vector a list of them."""
        if self.point is None:
            return None
        return {x.name: values.value_to_sympy(value) for x, value in self._free(self.point).items()}

    def _free(self, point: Point) -> Point:
        """The values of the variables, but for the number pi and the names of values made of it."""
        fixed = self.statement is not None and PI_BOUNDS in self.statement.given
        algebraic = {x: v for x, v in point.items() if getattr(v, "polynomial", ()) is not None}
        return {x: value for x, value in algebraic.items() if not (fixed and x is PI)}

    @property
    def sides(self) -> list[tuple[Term, Value, Value]]:
        """Each comparison that fails at the counterexample, with its lesser and greater side."""
        if self.point is None or self.statement is None:
            return []
        there = Evaluation(self.point)
        failing = dict.fromkeys(_failing(there, self.statement.claim, True))
        return [(c, there.value(c.args[0]), there.value(c.args[1])) for c in failing]

    @property
    def advice(self) -> list[str]:
        """What might turn "unknown" into an answer."""
        if self.status != "unknown" or self.statement is None:
            return []
        advice = [f"add the hypothesis {doubt}, if it is meant to hold" for doubt in self.doubts]
        given, claim = self.statement
        if given and self.instance is None:
            advice.append("leave out the hypotheses that the claim does without")
        if values.has_transcendentals(*given, claim):
            advice.append(
                "name each exp, log or symbolic power, and give the inequality that it needs"
            )
        if claim.op not in COMPARISONS:
            advice.append("prove each comparison of the claim by itself")
        if len(self.statement.variables) > 4:
            advice.append("set a parameter to 1 if the claim scales with it")
        advice.append("prove an intermediate inequality, then add it to the hypotheses")
        return [*advice, "allow a longer timeout"]

    def to_dict(self) -> dict[str, Any]:
        """The verdict as plain data, for JSON. Exact numbers are strings.

        >>> sga.prove("x > 0").to_dict()["counterexample"]
        {'x': '0'}
        """
        record = {"id": self.id, "status": self.status, "basis": self.basis}
        record["counterexample"] = self._to_json(self.point)
        more = {
            "message": self.message,
            "read_as": self.statement and self.statement.to_dict(),
            "instance": self._to_json(self.instance),
            "unused": list(map(str, self.unused)),
            "tried": list(self.tried),
            "advice": self.advice,
            "theorems": [theorem._asdict() for theorem in self.theorems],
        }
        return record | {key: value for key, value in more.items() if value}

    def _to_json(self, point: Point | None) -> dict[str, Any] | None:
        if point is None:
            return None
        return {x.name: values.value_to_json(value) for x, value in self._free(point).items()}

    def _lines(self) -> Iterator[Line]:
        if self.basis == "z3":
            yield Line(0, "proved, on the word of z3: no certificate was found")
        elif self.basis == "certificate":
            how = "and replayed by the kernel" if self.replayed else "by a certificate"
            yield Line(0, f"proved, {how}")
        else:
            yield Line(0, f"{self.status}: {self.message}" if self.message else self.status)
        if self.statement is not None:
            yield from self.statement.lines()
        for theorem in self.theorems:
            yield from _theorem_lines(theorem)
        if self.point is not None:
            yield from self._counterexample_lines(self.point)
        if self.certificate is not None:
            yield Line(0, "certificate")
            yield from (Line(line.depth + 1, *line.parts) for line in self.certificate.summary())
        yield from (Line(0, "not used: ", hypothesis) for hypothesis in self.unused)
        if self.status == "unknown" and not self.replayed:
            yield Line(0, f"tried: {'; '.join(self.tried) or 'nothing, for lack of time'}")
            yield from (Line(0, "not shown, though it is needed: ", d) for d in self.doubts)
            yield Line(0, "it might help to")
            yield from (Line(1, advice) for advice in self.advice)
        elif self and self.statement and self.statement.given:
            if self.instance is None:  # only in a file that an earlier version saved
                yield Line(0, "no instance of the hypotheses was found: they may never hold")
            elif instance := self._free(self.instance):
                yield Line(0, f"the hypotheses hold at {values.point_to_text(instance)}")

    def _counterexample_lines(self, point: Point) -> Iterator[Line]:
        if free := self._free(point):
            yield Line(0, "counterexample")
            yield Line(1, values.point_to_text(free))
        for comparison, *sizes in self.sides:
            for side, value in zip(comparison.args, sizes, strict=True):
                if side.op not in ("number", "var", "null"):
                    yield Line(1, side, f" = {values.value_to_text(value)}")


def _failing(there: Evaluation, formula: Term, wanted: bool) -> list[Term]:
    """The comparisons that keep a formula from the wanted truth."""
    try:
        if there.holds(formula) == wanted:
            return []
    except (Undecided, Undefined):
        return []
    if formula.op in COMPARISONS:
        return [formula]
    negates = formula.op in ("not", "implies")  # its first part
    parts = [(part, wanted != (negates and k == 0)) for k, part in enumerate(formula.args)]
    return [comparison for part in parts for comparison in _failing(there, *part)]


def _theorem_lines(theorem: Replayed) -> Iterator[Line]:
    yield Line(1, f"{theorem.name}: {theorem.statement}")
    if theorem.variables:
        yield Line(2, f"for     {', '.join(theorem.variables)}")
    yield from (Line(2, f"given   {hypothesis}") for hypothesis in theorem.hypotheses)
    if theorem.cites:
        yield Line(2, f"cites   {', '.join(theorem.cites)}")
    if theorem.instance:
        yield Line(2, f"met by  {theorem.instance}")
    if theorem.doubt:
        yield Line(2, f"unknown {theorem.doubt}")
