"""Which symbols are random. To take one for a constant could prove what is false."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from sgaproof.language.inference import sorts
from sgaproof.language.inference.conflicts import Entry, defined_by
from sgaproof.language.inference.lexicon import Lexicon
from sgaproof.language.inference.scripts import Item, items_of, nodes
from sgaproof.language.inference.symbols import Key
from sgaproof.language.inference.usage import POINTS
from sgaproof.language.tokens import Token
from sgaproof.papers.notation.entries import tree_of
from sgaproof.papers.statements import Phrase, Statement

_MEANS = ("mean", "variance", "covariance", "probability")
_DRAWN = ("sample", "pick", "operator", "coin")
_RANDOM = {"random", "unbiased", "zero mean", "bounded variance", "bounded second moment", "coin"}
_RANDOM |= {"independent", "iid", "distributed", "known", "uniform index", "variance"}
_ADAPTIVE = r"(?<!non-)\badaptive|line.?search|backtrack|Armijo|depend\w* on (\$[xwg]|the past)"
_ERRORS = ("r", "d", "e", "delta")  # as a rule, they measure the iterates
_CUSTOMARY = ("X", "Y", "Z", "U", "xi", "zeta")  # for random variables


def adaptive(statement: Statement) -> Iterator[Phrase]:
    """A step size that words tie to the iterates is as random as they are."""
    if statement.role != "claim" and re.search(_ADAPTIVE, statement.words):
        sizes = re.findall(r"\\(?:gamma|eta|alpha|lambda|tau)_[a-z]\b", statement.words)
        yield from (Phrase("adaptive", (size,)) for size in sizes)


def random_keys(
    lexicon: Lexicon,
    trees: Mapping[Entry, Token],
    new: Mapping[Key, Sequence[str]],
    phrases: Sequence[Phrase],
) -> set[Key]:
    """The `new` keys, each with the kinds of its indices, that are random.

    What has a value is random if that is. Of the others, an iterate is, and a parameter is not.
    """
    said = {key for name in _subjects(phrases, _RANDOM) for key in new if _may_mean(name, key)}
    said -= {key for key in lexicon.integers if key == lexicon.time or lexicon.is_member(key)}
    constants = {(x.value, len(x.parts)) for x in _subjects(phrases, {"deterministic", "constant"})}
    fixed = {key for key in new if (key.stem, key.indices) in constants}
    random = {key for key, symbol in lexicon.keys.items() if symbol.random}
    samples = {key.drawn for key in (*lexicon.keys, *new) if key.role == "sample"}
    random |= {key for key in new if key.role in _DRAWN or key in said}
    random |= {key for key in new if "time" in new[key] and samples & {key.stem, key.drawn}}
    means_in = {e: [x for x in nodes(tree) if x.kind in _MEANS] for e, tree in trees.items()}
    means = [x for found in means_in.values() for x in found]
    if not (random or means):
        return set()
    values = _values(trees, lexicon.first or 0)
    stated_for = {name for entry in trees for name in entry.for_all}
    free = {
        key
        for key in new.keys() - values.keys() - fixed - lexicon.integers
        if key.role in ("", "count") and not {"^star", "_star"} & {*key.stem.labels}
        if key.indices or key.stem.letter not in stated_for
    }
    numbers = {key for key in free if lexicon.sorts.mask(key) == sorts.NUMBER}
    numbers -= {key for key in free if key.role or (key.arguments and key.indices)}
    random |= {key for x in _subjects(phrases, {"adaptive"}) for key in free if _may_mean(x, key)}
    # What stands beside a plain mean, and outside it, is not random.
    plainly = (e for e, found in means_in.items() if any(len(x.parts) == 1 for x in found))
    beside = {key for entry in plainly for key in _keys(trees[entry])}
    plain = {key for key in free - beside if not key.indices and not key.arguments}
    averaged = [_keys(mean.parts[0]) for mean in means]
    inside = set(_sources(set[Key]().union(*averaged), values)) & free
    random |= {key for key in free - numbers if "time" in new[key] or key.role}
    random |= {
        key for key in inside - beside if key.stem.letter in _CUSTOMARY and not key.arguments
    }
    random |= {key for key in inside - beside if "time" in new[key] and _is_no_parameter(key)}
    if errors := {key for key in inside if "time" in new[key] and key.stem.letter in _ERRORS}:
        random |= errors - _never_averaged(trees)
    rests_on = _bounds(trees, new) | values
    over = {x.parts[1].value.stem for x in means if x.parts[1:] and x.parts[1].kind == "over"}
    random |= {key for key in free if key.stem in over or _is_an_indicator(key)}
    _spread(random, rests_on)
    for keys in sorted(averaged, key=len):  # each mean has something random in it
        if not keys & random:
            sources = set(_sources(keys, values)) & free
            indexed = {key for key in sources if key.indices}
            maps = {key for key in sources - numbers if key.arguments}
            iterates = {key for key in keys & values.keys() if "time" in new.get(key, ())}
            likely = [
                indexed - numbers,
                maps,
                sources & plain - numbers,
                iterates,
                indexed - beside,
            ]
            random |= next(filter(None, [*likely, indexed]), keys & plain)
            _spread(random, rests_on)
    return random & new.keys()


def _subjects(phrases: Sequence[Phrase], kinds: Collection[str]) -> Iterator[Item]:
    """The names that some phrases speak of, unless that is one value such as x_0."""
    for tree in (tree_of(x.arguments[0]) for x in phrases if x.name in kinds):
        for item in items_of(tree)[:1] if tree else ():
            if item.kind == "name" and not any(x.kind == "NUMBER" for x in item.parts):
                yield item


def _may_mean(name: Item, key: Key) -> bool:
    return key.stem == name.value and bool(key.indices or key.arguments or not name.parts)


def _is_an_indicator(key: Key) -> bool:
    return key.stem.letter in ("ones", "chi") and any(x[0] == "_" for x in key.stem.labels)


def _is_no_parameter(key: Key) -> bool:
    """Step sizes and weights have small letters, but for A_k and a few more."""
    return key.stem.letter[0].isupper() and key.stem.letter not in (
        "A",
        "L",
        "W",
        "Gamma",
        "Lambda",
    )


def _values(trees: Mapping[Entry, Token], first: int) -> dict[Key, set[Key]]:
    """The keys on which each defined key rests. A first value alone defines no sequence."""
    values: dict[Key, set[Key]] = {}
    for entry, tree in trees.items():
        if entry.defines and (key := defined_by(tree)):
            left = tree.parts[0]
            if not any(index.kind == "NUMBER" for index in left.parts[: key.indices]):
                own = {x.value for part in left.parts for x in nodes(part) if x.kind == "use"}
                drawn = {x for x in own if x.role == "pick"}
                rests_on = _keys(tree.parts[-1], first) - own
                values.setdefault(key, set()).update(rests_on | drawn)
    return values


def _bounds(trees: Mapping[Entry, Token], new: Mapping[Key, Sequence[str]]) -> dict[Key, set[Key]]:
    """A sequence that is compared with something random may be so, as an adaptive step size is."""
    bounds: dict[Key, set[Key]] = {}
    for tree in (x for x in trees.values() if x.kind == "comparison"):
        for side, other in (tree.parts[0], tree.parts[-1]), (tree.parts[-1], tree.parts[0]):
            timed = [key for key in _keys(side) if "time" in new.get(key, ()) or key.arguments]
            if len(timed) == 1 and not (key := timed[0]).arguments:
                settles = side.kind == "use" or tree.parts[1].value == "=" or _is_no_parameter(key)
                bounds.setdefault(key, set()).update(_keys(other) if settles else ())
    return bounds


def _keys(tree: Token, first: int | None = None) -> set[Key]:
    """The keys in a tree whose randomness no mean takes away, without the `first` iterates."""
    is_point = tree.kind == "use" and tree.value.stem.letter in POINTS - {"g"}
    if is_point and first is not None and [x.value for x in tree.parts] == [first]:
        return set()
    if tree.kind in _MEANS and (len(tree.parts) == 1 or tree.parts[1].kind == "over"):
        partial = tree.parts[1:] or any(x.kind == "now" for x in nodes(tree))
        return {key for key in _keys(tree.parts[0]) if key.role not in _DRAWN and partial}
    own = {tree.value} if tree.kind == "use" else set()
    return own.union(*(_keys(part, first) for part in tree.parts))


def _never_averaged(trees: Mapping[Entry, Token]) -> set[Key]:
    """The keys that a definition uses, or that some formula has only outside its means."""
    found: set[Key] = set()
    for entry, tree in trees.items():
        means = [x.parts[0] for x in nodes(tree) if x.kind in _MEANS]
        if means or entry.defines:
            found |= _keys(tree).difference(*map(_keys, means))
    return found


def _spread(random: set[Key], values: Mapping[Key, set[Key]]) -> None:
    while more := {key for key, value in values.items() if key not in random and value & random}:
        random |= more


def _sources(keys: set[Key], values: Mapping[Key, set[Key]]) -> Iterator[Key]:
    found, waiting = set(keys), list(keys)
    while waiting:
        yield (key := waiting.pop())
        waiting += values.get(key, set()) - found
        found |= values.get(key, set())
