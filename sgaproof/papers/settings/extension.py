"""What a user's `extend(S, paper)` can ask of the paper."""

from __future__ import annotations

from collections.abc import Callable

from sgaproof.kernel.terms import Term
from sgaproof.papers.document import Place
from sgaproof.papers.settings.scene import Scene
from sgaproof.papers.statements import Outline
from sgaproof.setting import Setting


class Paper:
    def __init__(self, outline: Outline, scene: Scene) -> None:
        self._outline, self._scene = outline, scene


def extended(
    extend: Callable[[Setting, Paper], object], outline: Outline, S: Setting, scene: Scene
) -> list[tuple[Term, Place]]:
    extend(S, Paper(outline, scene))
    return []
