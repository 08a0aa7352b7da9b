"""Which symbols are random. To take one for a constant could prove what is false."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from sgaproof.language.inference import sorts
from sgaproof.language.inference.lexicon import Entry, Lexicon, defined_by
from sgaproof.language.inference.scripts import nodes
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import Token

_MEANS = ("mean", "variance", "covariance", "probability")
_DRAWN = ("sample", "pick", "operator", "coin")
_CUSTOMARY = ("X", "Y", "Z", "U", "xi", "zeta")  # for random variables


def random_keys(
    lexicon: Lexicon,
    trees: Mapping[Entry, Token],
    new: Mapping[Key, Sequence[str]],
    said: Collection[Key],
    fixed: Collection[Key],
) -> set[Key]:
    """The `new` keys that are random, given those that are `said` to be and those that are `fixed`.

    What has a value is random if that is. Of the others, an iterate is, and a parameter is not.
    """
    random = {key for key, symbol in lexicon.keys.items() if symbol.random}
    random |= {key for key in new if key.role in _DRAWN or key in said}
    means = [x for tree in trees.values() for x in nodes(tree) if x.kind in _MEANS]
    if not (random or means):
        return set()
    values = _values(trees)
    stated_for = {name for entry in trees for name in entry.for_all}
    free = {
        key
        for key in new.keys() - values.keys() - {*fixed} - lexicon.integers
        if key.role in ("", "count") and not {"^star", "_star"} & {*key.stem.labels}
        if key.indices or key.stem.letter not in stated_for
    }
    numbers = {key for key in free if lexicon.sorts.mask(key) == sorts.NUMBER}
    numbers -= {key for key in free if key.role or (key.arguments and key.indices)}
    # What stands beside a plain mean, and outside it, is not random.
    beside = {key for tree in trees.values() if _has_a_plain_mean(tree) for key in _keys(tree)}
    plain = {key for key in free - beside if not key.indices and not key.arguments}
    averaged = [_keys(mean.parts[0]) for mean in means]
    inside = set(_sources(set[Key]().union(*averaged), values)) & free
    random |= {key for key in free - numbers if "time" in new[key] or key.role}
    random |= {
        key for key in inside - beside if key.stem.letter in _CUSTOMARY and not key.arguments
    }
    random |= {key for key in inside - beside if "time" in new[key] and _is_no_parameter(key)}
    _spread(random, values)
    for keys in sorted(averaged, key=len):  # each mean has something random in it
        if not keys & random:
            sources = set(_sources(keys, values)) & free
            indexed = {key for key in sources if key.indices}
            likely = [indexed - numbers, sources & plain - numbers, indexed - beside, indexed]
            random |= next(filter(None, likely), sources - beside)
            _spread(random, values)
    return random & new.keys()


def _is_no_parameter(key: Key) -> bool:
    """Step sizes and weights have small letters, but for A_k and a few more."""
    return key.stem.letter[0].isupper() and key.stem.letter not in (
        "A",
        "L",
        "W",
        "Gamma",
        "Lambda",
    )


def _values(trees: Mapping[Entry, Token]) -> dict[Key, set[Key]]:
    """The keys on which each defined key rests. A first value alone defines no sequence."""
    values: dict[Key, set[Key]] = {}
    for entry, tree in trees.items():
        if entry.defines and (key := defined_by(tree)):
            left = tree.parts[0]
            if not any(index.kind == "NUMBER" for index in left.parts[: key.indices]):
                own = {x.value for part in left.parts for x in nodes(part) if x.kind == "use"}
                drawn = {x for x in own if x.role == "pick"}
                values.setdefault(key, set()).update(_keys(tree.parts[-1]) - own | drawn)
    return values


def _keys(tree: Token) -> set[Key]:
    """The keys in a tree whose randomness no mean takes away."""
    if tree.kind in _MEANS and (len(tree.parts) == 1 or tree.parts[1].kind == "over"):
        partial = tree.parts[1:] or any(x.kind == "now" for x in nodes(tree))
        return {key for key in _keys(tree.parts[0]) if key.role not in _DRAWN and partial}
    own = {tree.value} if tree.kind == "use" else set()
    return own.union(*map(_keys, tree.parts))


def _has_a_plain_mean(tree: Token) -> bool:
    return any(x.kind in _MEANS and len(x.parts) == 1 for x in nodes(tree))


def _spread(random: set[Key], values: Mapping[Key, set[Key]]) -> None:
    while more := {key for key, value in values.items() if key not in random and value & random}:
        random |= more


def _sources(keys: set[Key], values: Mapping[Key, set[Key]]) -> Iterator[Key]:
    found, waiting = set(keys), list(keys)
    while waiting:
        yield (key := waiting.pop())
        waiting += values.get(key, set()) - found
        found |= values.get(key, set())
