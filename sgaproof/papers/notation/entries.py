"""Statements as entries for a lexicon: their formulas, and what their phrases say of the sorts."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from sgaproof.language.inference import scripts
from sgaproof.language.inference.conflicts import Entry
from sgaproof.language.inference.usage import Seen
from sgaproof.language.names import FUNCTION_LETTERS
from sgaproof.language.tokens import ReadError, Token
from sgaproof.papers.document import Formula
from sgaproof.papers.statements import Phrase, Statement

_DEFINING = (":=", "=:", r"\gets")
# What the arguments of some phrases are. A "cost" has numbers as its values, and a "map" vectors.
_KINDS = {
    "differentiable|twice differentiable|star convex": "cost",
    "convex|concave|strictly convex": "convex set",
    "strongly convex|strongly concave|smooth": "cost real set",
    "weakly convex|quasi strongly convex|PL|bounded below": "cost real",
    "bounded gradients": "cost real set",
    "Lipschitz": "function real set",
    "minimiser": "vector cost set",
    "minimum value": "real cost set",
    "subgradient": "vector cost vector",
    "Bregman": "- cost",
    "convex set|bounded set": "set",
    "diameter": "set real",
    "projection": "- set",
    "prox": "- cost",
    "monotone|nonexpansive|firmly nonexpansive": "map",
    "strongly monotone|cocoercive|contraction": "map real",
    "compressor|contractive compressor": "compressor real",
    "solution|vector": "vector",
    "zero|fixed point": "vector map",
    "symmetric|positive definite|positive semidefinite|matrix": "matrix",
    "random|deterministic|zero mean|known": "anything",
    "unbiased": "anything anything",
    "variance|bounded variance|bounded second moment": "anything real",
    "independent|iid|distributed|uniform index": "drawn",
    "minibatch": "- real",
    "coin": "real real",
    "integer": "integer",
    "constant|nonincreasing|nondecreasing": "real",
}
KINDS = {name: kinds.split() for names, kinds in _KINDS.items() for name in names.split("|")}
_OF_ESTIMATES = ("unbiased", "zero mean", "bounded variance", "bounded second moment", "random")
_VALUES = {"cost": "real", "map": "vector", "compressor": "vector", "function": "anything"}


def _is_a_call(tree: Token) -> bool:
    """Whether a tree is `g(x)`, with no sample in it."""
    items = scripts.items_of(tree)
    if len(items) != 2 or items[0].kind != "name" or items[1].bracket != "(":
        return False
    return items[1].value.parts[1].kind != "listing" and not items[0].parts


def tree_of(latex: str) -> Token | None:
    with suppress(ReadError):
        return scripts.parsed(latex)
    return None


def entry_of(formula: Formula, for_all: tuple[str, ...] = (), defines: bool = False) -> Entry:
    left, relation, right = formula.left, formula.relation, formula.right
    if relation == "=:":
        left, right = right, left
    text = f"{left} {'=' if relation in _DEFINING else relation} {right}".strip()
    return Entry(text, _letters(for_all), defines=defines or relation in _DEFINING)


def _letters(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(scripts.letter(tree) for name in names if (tree := tree_of(name))) - {""}


def variables_of(for_all: tuple[str, ...]) -> list[Entry]:
    return [Entry(name, _letters(for_all)) for name in for_all]


def as_function(latex: str) -> str:
    """A function at a blank, if it is named without its argument."""
    items = scripts.items_of(tree) if (tree := tree_of(latex)) else []
    return latex + r"(\cdot)" if items and items[-1].kind == "name" else latex


def signature(formula: Formula) -> Phrase | None:
    r"""What `f: \mathbb{R}^d \to \mathbb{R}` says, as a phrase."""
    text = f"{formula.left} {formula.relation} {formula.right}".replace(r"\colon", ":")
    name, _, spaces = text.replace(r"\rightarrow", r"\to").partition(":")
    if r"\to" not in spaces or not (tree := tree_of(name)) or not scripts.lone(tree):
        return None
    value = spaces.rpartition(r"\to")[2]
    return Phrase(
        "signature",
        (name.strip(), "function" if "^" in value else "valued" if "R" in value else "function"),
    )


@lru_cache(maxsize=1 << 15)
def said_by(statement: Statement) -> tuple[tuple[Entry, ...], tuple[Seen, ...]]:
    """The entries of a statement, and what it shows that no formula does."""
    says, for_all = statement.says, statement.for_all
    found: list[Entry | Seen] = [entry_of(x, for_all) for x in statement.conditions if x.relation]
    if phrase := signature(says) if isinstance(says, Formula) else says:
        letters = _letters(for_all)
        found += [
            x._replace(for_all=letters) if isinstance(x, Entry) else x for x in _in_phrase(phrase)
        ]
    elif isinstance(says, Formula):
        found.append(entry_of(says, for_all, statement.role in ("definition", "update")))
    found += variables_of(for_all)
    entries = tuple(x for x in found if isinstance(x, Entry))
    return entries, tuple(x for x in found if not isinstance(x, Entry))


def _in_phrase(phrase: Phrase) -> Iterator[Entry | Seen]:
    name, arguments = phrase
    if name == "norm" and arguments[1] != "Euclidean":
        yield from [("dual norm",), ("any norm",)]
    if name in ("projection", "prox", "Bregman") and (tree := tree_of(arguments[0])):
        yield from (("described", stem) for stem in scripts.stems(tree)[:1])
    kinds = [arguments[1]] if name == "signature" else KINDS.get(name, [])
    for latex, kind in zip(arguments, kinds, strict=False):
        tree = tree_of(latex) if latex and kind != "-" else None
        if tree is None or not (stems := scripts.stems(tree)):
            continue
        stem, item = stems[0], scripts.lone(tree)
        if name in _OF_ESTIMATES and latex is arguments[0] and _is_a_call(tree):
            yield "random map", stem
        if name == "deterministic" and item and not item.parts:
            yield "deterministic", stem
        if name in ("smooth", "differentiable", "twice differentiable") and latex is arguments[0]:
            yield "smooth", stem
        if kind == "convex":  # of a function or of a set
            function = (
                stem.letter in FUNCTION_LETTERS
                and "cal" not in stem.labels
                and stem.letter not in "QWVH"
            )
            kind = "cost" if function or not item or stem.letter.islower() else "-"
        if kind in (*_VALUES, "valued"):
            yield "function", stem
            yield from [("random map", stem)] * (kind == "compressor")
            yield Entry(as_function(latex), kind=_VALUES.get(kind, "real"))
        elif kind == "drawn" and item:
            yield "drawn", stem, len(item.parts)
        elif kind not in ("-", "drawn") and not (kind == "set" and "bb" in stem.labels):
            yield from (
                [("alone", stem, len(item.below))]
                if item and kind == "real" and not item.above
                else []
            )
            yield from [("set", stem)] * (kind == "set")
            yield Entry(latex, kind=kind)
