"""What a user's `extend(S, paper)` can ask of the paper."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from sgaproof.errors import InputError
from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.terms import Term
from sgaproof.papers.document import Formula, Place, Region
from sgaproof.papers.settings.recognition import points_in
from sgaproof.papers.settings.said import Said, is_plain
from sgaproof.papers.settings.scene import Scene
from sgaproof.papers.statements import Outline, Statement
from sgaproof.setting import Setting

CHAINS = [{"=", r"\le", "<"}, {"=", r"\ge", ">"}]  # the relations that can follow each other


class Paper:
    r"""The paper, as one of its settings sees it.

    A setting counts the index and each sequence from 0, wherever the paper starts them.
    `paper[label]` and `paper.read(latex)` take the paper's own numbers, and give the setting's.
    """

    def __init__(self, outline: Outline, scene: Scene, S: Setting) -> None:
        self._statements, self._scene, self._S = outline.statements, scene, S

    def __contains__(self, name: str) -> bool:
        """Whether the setting has a symbol or a definition of this name."""
        names = self._scene.plan.cast.definitions.names
        return name in self._S._names or any(x.name == name for x in names)

    def __getitem__(self, label: str) -> Term:
        """The formula with a label, for all its free points. Of a chain, its two ends."""
        formulas = (s for s in self._statements if isinstance(s.says, Formula))
        labelled = {name: s for s in formulas for name in s.says.labels}  # type: ignore[union-attr]
        if label not in labelled:
            raise _no_such("formula", label, list(labelled))
        [said] = self._scene.passage.said(_from_end_to_end(labelled[label]), given=False)
        return self._for_all(said)

    def read(self, latex: str) -> Term:
        """A quantity or a formula in the paper's notation. A formula is for all its free points."""
        term = self._scene.passage.V.term(latex)
        if term.sort != FORMULA:
            return self._scene.translation.term(term)
        return self._for_all(Said(self._scene.passage.statements[0], term))

    def within(self, label: str) -> bool:
        """Whether this is a setting of the theorem or the section with a label, or of its proof."""
        labels = {name for s in self._statements for name in _labels(s.region)}
        if label not in labels:
            raise _no_such("theorem or section", label, sorted(labels))
        return any(label in _labels(s.region) for s in self._scene.passage.statements)

    def _for_all(self, said: Said) -> Term:
        plan = self._scene.plan
        fixed = {x for h in self._S._scope.declared for x in h.variables}
        fixed |= {*plan.cast.definitions.names, *said.variables}
        free = (x for x in points_in(said.term) if is_plain(x) and x not in fixed)
        return plan.translation.hypothesis(replace(said, variables=(*said.variables, *free)))


def _labels(region: Region | None) -> list[str]:
    if region is None:
        return []
    return [*region.labels, *_labels(region.proves), *_labels(region.parent)]


def _no_such(kind: str, label: str, labels: list[str]) -> InputError:
    hint = "".join(f"; did you mean {name}?" for name in get_close_matches(label, labels, 1))
    return InputError(f"no {kind} has the label {label}{hint}")


def _from_end_to_end(statement: Statement) -> Statement:
    last = statement.says
    assert isinstance(last, Formula)
    first, relations = last, {last.relation}
    while first.previous is not None:
        first = first.previous
        relations.add(first.relation)
    if first is last:
        return statement
    if not any(relations <= chain for chain in CHAINS):
        raise InputError(f"the chain at {last.place} does not run in one direction")
    relation = max(relations, key=["=", r"\le", r"\ge", "<", ">"].index)
    return replace(statement, says=replace(last, left=first.left, relation=relation))


def extended(
    extend: Callable[[Setting, Paper], object], outline: Outline, S: Setting, scene: Scene
) -> list[tuple[Term, Place]]:
    """Let a user add to a setting. Each new hypothesis comes with the line that made it."""
    before, count = {*S._scope.declared}, len(S._book.steps)
    extend(S, Paper(outline, scene, S))
    results = [result for result in S._book.steps[count:] if result._theorem is not None]
    lines = {h: Place(*r._place) for r in reversed(results) for h in r.proof.hypotheses}
    anywhere = Place(*results[0]._place) if results else Place("the setting", 0)
    return [(h, lines.get(h, anywhere)) for h in S._scope.declared if h not in before]
