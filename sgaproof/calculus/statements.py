"""A result as it is printed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from sgaproof import language
from sgaproof.kernel.terms import Term

if TYPE_CHECKING:
    from sgaproof.calculus.result import Result


def text(result: Result, term: Term | None = None) -> str:
    return language.to_text(*_shown(result, term), index=result.setting.index.name)


def latex(result: Result, term: Term | None = None) -> str:
    (shown, abbreviations), S = _shown(result, term), result.setting
    return language.to_latex(shown, S.notation, abbreviations, index=S.index.name)


def display(result: Result) -> str:
    return f"{f'({result.label}) ' if result.label else ''}{_verdict(result)}: {text(result)}"


def display_latex(result: Result) -> str:
    tag = language.escape_latex(" ".join(filter(None, [result.label, _verdict(result)])))
    return rf"$\displaystyle {latex(result)} \qquad \text{{[{tag}]}}$"


def _shown(result: Result, term: Term | None) -> tuple[Term, Mapping[Term, str]]:
    names = {t: name for t, name in result.abbreviations.items() if t is not result.value}
    return (result.statement if term is None else term), names


def _verdict(result: Result) -> str:
    status = result.status
    return f"erratum {result.erratum}, as corrected" if status == "erratum" else status
