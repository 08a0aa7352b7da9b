"""An explicit bound that is said to be O(rate), as an inequality from which that follows."""

from collections.abc import Mapping

from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term, as_term, substitute, subterms
from sgaproof.language.inference import scripts
from sgaproof.language.inference.naming import Naming
from sgaproof.language.inference.scripts import Stem
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import ReadError, Token

NO_VALUE = "an order of magnitude has no value to check"
_SLACK = 100
_COUNTS = {*"kKtTnN"}
# What a rate may hide, since it does not change with the count; the last if it has nothing else.
_OF_THE_START = {*"xwfFRD", "theta", "Delta"}
_OF_THE_PROBLEM = {*"LGM", "mu", "sigma"}


def rate(names: Naming, side: Token) -> Token | None:
    """The r of O(r)."""
    items = scripts.items_of(side)
    if [x.bracket for x in items] != ["", "("] or items[0].parts or items[1].parts[1:]:
        return None
    is_an_order = items[0].value in (Stem("O"), Stem("O", "", ("cal",)), Stem("O", "upright"))
    return (
        items[1].value.parts[1]
        if is_an_order and not names.seen("function", items[0].value)
        else None
    )


def bounded(size: Term, rate: Term, keys: Mapping[Term, Key], at: Token) -> Term:
    """The constant is a multiple of the ratio where each symbol of the rate is 1."""
    if not (size.variables | rate.variables) <= keys.keys() or size.sort not in SCALARS:
        raise ReadError(NO_VALUE, at)
    counts = {x for x in rate.variables & size.variables if str(keys[x]) in _COUNTS}
    may_hide = _OF_THE_START | (_OF_THE_PROBLEM if rate.variables == counts else set())
    hidden = {keys[x].stem.letter for x in size.variables - rate.variables}
    calls = (x for x in subterms(size, rate) if x.op in ("call", "sum"))
    is_explicit = all(x.variables.isdisjoint(rate.variables) for x in calls)
    if not (counts and is_explicit and hidden <= may_hide):
        raise ReadError(NO_VALUE, at)
    if any(x.sort not in SCALARS or x.random for x in rate.variables):
        raise ReadError(NO_VALUE, at)
    ones = dict.fromkeys(rate.variables, as_term(1))
    constant = _SLACK * abs(substitute(size / rate, ones))
    return size <= constant * rate
