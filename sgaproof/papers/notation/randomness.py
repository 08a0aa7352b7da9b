"""Which symbols are random. To take one for a constant could prove what is false."""

from collections.abc import Collection, Iterator, Mapping

from sgaproof.language.inference import sorts
from sgaproof.language.inference.lexicon import Entry, Lexicon, defined_by
from sgaproof.language.inference.scripts import nodes
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import Token

_MEANS = ("mean", "variance", "covariance", "probability")
_DRAWN = ("sample", "pick", "operator", "coin")


def random_keys(
    lexicon: Lexicon,
    trees: Mapping[Entry, Token],
    new: set[Key],
    said: Collection[Key],
    fixed: Collection[Key],
) -> set[Key]:
    """The new keys that are random, given those that are `said` to be and those that are `fixed`."""
    random = {key for key, symbol in lexicon.keys.items() if symbol.random}
    random |= {key for key in new if key.role in _DRAWN or key in said}
    means = [x for tree in trees.values() for x in nodes(tree) if x.kind in _MEANS]
    if not (random or means):
        return set()
    values: dict[Key, set[Key]] = {}
    for entry, tree in trees.items():
        if entry.defines and (key := defined_by(tree)) and key in new:
            if (
                not all(x.kind == "NUMBER" for x in tree.parts[0].parts[: key.indices])
                or not key.indices
            ):
                values.setdefault(key, set()).update(_keys(tree.parts[-1]))
    free = {
        key
        for key in new
        if key not in values and key not in fixed and not (key.role and key.role != "count")
    }
    free -= lexicon.integers

    def is_state(key: Key) -> bool:
        timed = (
            key.indices > 0
            and not key.arguments
            and "^star" not in key.stem.labels
            and "_star" not in key.stem.labels
        )
        return timed and (lexicon.sorts.mask(key) != sorts.NUMBER or key.role == "count")

    # What stands outside every mean of a formula with a mean is not random, unless that is given something.
    outside = {key for tree in trees.values() if _has_plain_mean(tree) for key in _keys(tree)}
    plain = {
        key
        for key in free - outside
        if not key.indices and not key.arguments and not {"^star", "_star"} & {*key.stem.labels}
    }
    bound = {name for entry in trees for name in entry.for_all}
    random |= set(filter(is_state, free))
    for mean in means:
        inside = _keys(mean.parts[0])
        random |= {
            key
            for key in inside & plain
            if key.stem.letter not in bound
            and key.stem.letter in ("X", "Y", "Z", "xi", "zeta", "U")
        }
    _spread(random, values)
    for mean in sorted(means, key=lambda x: len(_keys(x.parts[0]))):
        if not (inside := _keys(mean.parts[0])) & random:
            sources = set(_sources(inside, values)) & free
            likely = [
                {key for key in sources if key.indices and key not in outside},
                {
                    key
                    for key in sources & plain
                    if key.stem.letter not in bound and lexicon.sorts.mask(key) != sorts.NUMBER
                },
                {key for key in sources if key.indices},
                {key for key in sources - outside if key.stem.letter not in bound},
            ]
            random |= next(filter(None, likely), set())
            _spread(random, values)
    return random & new


def _keys(tree: Token) -> set[Key]:
    """The keys in a tree that no plain mean takes in."""
    if tree.kind in _MEANS and (len(tree.parts) == 1 or tree.parts[1].kind == "over"):
        drawn = tree.parts[1:] or any(x.kind == "now" for x in nodes(tree))
        return {key for key in _keys(tree.parts[0]) if key.role not in _DRAWN} if drawn else set()
    return {tree.value for _ in range(tree.kind == "use")}.union(*map(_keys, tree.parts))


def _has_plain_mean(tree: Token) -> bool:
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
