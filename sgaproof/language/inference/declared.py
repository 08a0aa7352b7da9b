"""The field's notation in a setting and in a claim, where no declaration settles its reading."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, count

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import signature
from sgaproof.kernel.signature import FIELD, INT, REAL, SCALARS, fits
from sgaproof.kernel.syntax import all_of, eq, implies
from sgaproof.kernel.terms import Term, rebuild, substitute, subterms, variable
from sgaproof.language.elaborator.nodes import term_of
from sgaproof.language.inference import sorts
from sgaproof.language.inference.builder import Builder
from sgaproof.language.inference.conflicts import Entry
from sgaproof.language.inference.lexicon import Lexicon
from sgaproof.language.inference.scripts import Stem, leaf, number
from sgaproof.language.inference.symbols import Key
from sgaproof.language.names import name_to_latex
from sgaproof.language.tokens import NO_TOKEN, ReadError

_MASKS = {INT: sorts.NUMBER, REAL: sorts.NUMBER, signature.VECTOR: sorts.VECTOR}
_MASKS |= {signature.OPERATOR: sorts.MATRIX}
_REFUSED = (ReadError, InputError, Rejected, RecursionError)


class Declared(Lexicon):
    """A lexicon in which a name that is declared has its declared sort, if use leaves it open."""

    def __init__(self, names: Mapping[str, Term], texts: Sequence[str]) -> None:
        super().__init__()
        self.declared = names
        functions = [x for x, term in names.items() if _arguments(term) - {INT}]
        numbers = [x for x, term in names.items() if term.sort in SCALARS]
        seen = [("function", Stem(x)) for x in functions] + [("alone", Stem(x), 0) for x in numbers]
        known = [Entry(name_to_latex(x), kind="real") for x in numbers]
        self.learn([*known, *map(Entry, texts)], seen)
        self.used = {key for text in texts for key in self.keys_of(Entry(text))}

    def usual_sort(self, key: Key) -> int:
        sort = self.declared[str(key)].sort if str(key) in self.declared else ""
        while isinstance(sort, tuple):
            sort = sort[1]
        return _MASKS.get(sort, 0)

    def terms(self, texts: Sequence[str], names: Mapping[str, Term] = {}) -> list[Term]:
        trees = ((Builder(self, text, names), self.tree(Entry(text))) for text in texts)
        return [term_of(builder.elaborate(tree)) for builder, tree in trees]


def _arguments(term: Term) -> set[object]:
    sort, found = term.sort, set[object]()
    while isinstance(sort, tuple):
        found, sort = found | {sort[0]}, sort[1]
    return found


def in_a_setting(
    text: str,
    names: Mapping[str, Term],
    index: Term,
    members: Mapping[Term, Term],
    fields: Mapping[str, Term],
) -> Term | None:
    r"""A text with notation such as `x_{k+1/2}`, if the setting has each symbol, here `x_half`.

    The `fields` are the sequences of sigma-fields, by the first words of their names.
    """
    try:
        lexicon = Declared(names, [text])
        for i, size in members.items():
            ends = number(1, NO_TOKEN), leaf("TERM", size, NO_TOKEN)
            lexicon.ranges.setdefault(Key(Stem(i.name)), {i: ends})
        chosen = {}
        for key in lexicon.used | {lexicon.time}:
            symbol, own = lexicon.keys[key], index if key == lexicon.time else names.get(str(key))
            if own is None and symbol.sort in SCALARS and not (symbol.opaque or _is_special(key)):
                own = variable(str(key), symbol.sort)
            if own is None or not (fits(own.sort, symbol.sort) or own.sort in SCALARS):
                return None
            chosen[symbol.name] = own
        [term] = lexicon.terms([text], chosen)
        given = [x for x in term.variables if x.sort == (INT, FIELD) and x not in fields.values()]
        term = substitute(term, {x: fields[x.name.partition("_")[0]] for x in given})
    except (*_REFUSED, KeyError):
        return None
    in_fonts = len({str(key) for key in lexicon.used}) < len(lexicon.used)
    special = any(map(_is_special, lexicon.used)) or given or "join" in _operations(term)
    return term if special and not in_fonts and not lexicon.helpers else None


def _is_special(key: Key) -> bool:
    marked = {"_half", "^plus"} & {*key.stem.labels}
    return bool(key.role or marked or (key.below and key.above))


def _operations(*terms: Term) -> set[str]:
    return {part.op for part in subterms(*terms)}


def in_a_claim(
    texts: Sequence[str], vectors: Collection[str]
) -> tuple[list[Term], list[Term]] | None:
    r"""Texts with gradients or iterates, in which each value such as `f(x^k)` is a variable.

    With them come the hypotheses that one function has one value at equal points. Any values that
    meet those are the values and the gradients of some smooth function.
    """
    try:
        lexicon = Declared({name: variable(name, signature.VECTOR) for name in vectors}, texts)
        terms = lexicon.terms(texts)
    except _REFUSED:
        return None
    keys = lexicon.used
    points = {x for x in keys if lexicon.sorts.mask(x) == sorts.VECTOR and not x.arguments}
    iterates = [x for x in points if x.above or _is_special(x)]
    costs = {x for x in keys if lexicon.seen("function", x.stem) and x.arguments == 1}
    unclear = (x for x in keys - costs - points if x.arguments or x.above or _is_special(x))
    if not (costs or iterates) or any(unclear) or any(x.role for x in keys) or lexicon.doubtful:
        return None
    if _operations(*terms) & {"expect", "sum", "lambda", "hessian", "forall"} or lexicon.helpers:
        return None
    if len({(str(x), x.indices, x.arguments) for x in keys}) < len(keys):  # as x_* and x^* would be
        return None
    spelled = {lexicon.keys[key].term: str(key) for key in keys}
    values: dict[Term, Term] = {}

    def named(term: Term, _: int = 0) -> Term | None:
        if term.op not in ("var", "call"):
            return None
        if term not in values:
            taken, name = {x.name for x in values.values()}, _name(term, spelled)
            names = (name if n == 1 else f"{name}_{n}" for n in count(1))
            sort = REAL if term.sort == INT else term.sort
            values[term] = variable(next(x for x in names if x not in taken), sort)
        return values[term]

    terms = [rebuild(term, named) for term in terms]
    calls = [x for x in subterms(*values) if x.op == "call" and x.args[1].sort == signature.VECTOR]
    pairs = [(a, b) for a, b in combinations(calls, 2) if a.args[0] is b.args[0]]
    alike: dict[Term, list[Term]] = {}
    for a, b in pairs:
        alike.setdefault(rebuild(eq(a.args[1], b.args[1]), named), []).append(
            rebuild(eq(a, b), named)
        )
    return terms, [implies(points, all_of(each)) for points, each in alike.items()]


def _name(term: Term, spelled: Mapping[Term, str]) -> str:
    """`grad_f_x_k_plus_1`, for the gradient of f at x(k + 1)."""
    if term.op in ("var", "number"):
        return spelled.get(term, str(term.data).replace("-", "minus_").replace("/", "_over_"))
    names = [_name(part, spelled) for part in term.args]
    if term.op == "add":
        names.sort(key=lambda name: name.removeprefix("minus_").isdigit())
        return "_plus_".join(names).replace("plus_minus", "minus")
    return "_".join([{"grad": "grad", "neg": "minus"}.get(term.op, ""), *names]).lstrip("_")[:60]
