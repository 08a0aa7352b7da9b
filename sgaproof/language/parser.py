"""Text to terms: the one grammar. The text is never evaluated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from types import MappingProxyType, SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.terms import Term
from sgaproof.language import meaning
from sgaproof.language.brackets import pair
from sgaproof.language.phrases import term_of
from sgaproof.language.scanner import is_latex, names_in
from sgaproof.language.size import within_limits
from sgaproof.language.tokens import OPERAND_ENDS, Misread, Token
from sgaproof.language.vocabulary import Vocabulary

if TYPE_CHECKING:
    from lark import Lark

T = TypeVar("T")

# Each rule means what the function of its name in `meaning` says.
GRAMMAR = """
?listing: implication (COMMA implication)*
?implication: disjunction (IMPLIES implication)?
?disjunction: conjunction (OR conjunction)*
?conjunction: negation (AND negation)*
?negation: NOT negation | comparison | membership
?comparison: total (RELATION total)*
membership: total IN OPEN listing CLOSE
?total: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: SIGN signed | adjacent
?adjacent: raised+
?raised: primary (POWER exponent)? | prefixed
?exponent: raised | SIGN exponent -> signed
prefixed: PREFIX raised
?primary: atom | call | fraction | root | indexed_root
?atom: NUMBER | TERM | CONSTANT | group
group: OPEN listing CLOSE
call: FUNCTION OPEN listing CLOSE
fraction: FRACTION atom atom
root: ROOT atom
indexed_root: INDEXED_ROOT atom atom

%declare COMMA IMPLIES OR AND NOT RELATION IN SIGN TIMES POWER NUMBER TERM CONSTANT OPEN CLOSE
%declare FUNCTION PREFIX FRACTION ROOT INDEXED_ROOT
"""


def _reduction(rule: str) -> Callable[[list[Any]], Token]:
    def build(children: list[Any]) -> Token:
        parts = tuple(child if isinstance(child, Token) else child.value for child in children)
        phrase = Token(rule, None, parts[0].start, parts[-1].end, parts)
        try:
            result = getattr(meaning, rule)(*parts)
            if isinstance(result, Token):
                phrase.kind = "ROW" if result.kind == "ROW" else rule
                phrase.parts, result = result.parts if rule == "listing" else parts, result.value
            phrase.value = result if result is None else within_limits(result)
        except (InputError, Rejected) as error:
            kind = type(error) if isinstance(error, InputError) else InputError
            raise Misread(str(error), phrase, kind) from None
        return phrase

    return build


@cache
def _parser() -> "Lark":
    from lark import Lark

    rules = {line.partition(":")[0].lstrip("?") for line in GRAMMAR.splitlines()}
    builders = SimpleNamespace(**{r: _reduction(r) for r in rules if hasattr(meaning, r)})
    return Lark(GRAMMAR, start="listing", parser="lalr", lexer="basic", transformer=builders)


def _terminals(tokens: list[Token]) -> Iterable[Token]:
    r"""Tell `\log(x)` from `\log x`, and `\sqrt[3]{x}` from `\sqrt{x}`."""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        bracket = following.value if following and following.kind == "OPEN" else None
        if token.kind == "FUNCTION" and bracket not in ("(", "[", "{", "\\{"):
            yield replace(token, kind="PREFIX")
        else:
            yield (
                replace(token, kind="INDEXED_ROOT")
                if token.kind == "ROOT" and bracket == "["
                else token
            )


def _phrase(tokens: list[Token]) -> Token:
    import lark

    state = _parser().parse_interactive()
    previous = Token("", None, 0, 0)
    try:
        for token in _terminals(tokens):
            terminal = lark.Token(token.kind, "")
            terminal.value = token
            state.feed_token(terminal)
            previous = token
        token = Token("end", None, previous.end, previous.end)
        result = state.feed_token(lark.Token("$END", ""))
    except lark.UnexpectedToken:
        if previous.kind not in OPERAND_ENDS:
            raise Misread("expected a number, a name or a bracket here", token) from None
        raise Misread("this cannot follow what stands before it", token) from None
    phrase: Token = result if isinstance(result, Token) else result.value
    return phrase


def read(texts: Sequence[str], vocabulary: Vocabulary, wanted: Callable[[Token], T]) -> list[T]:
    """Several texts that share their names."""
    text, scanned, terms = "", {}, []
    try:
        for text in sorted(texts, key=is_latex):  # plain text shows which names are whole
            scanned[text] = vocabulary.scan(text)
        for text in texts:
            terms.append(wanted(_phrase(pair(list(vocabulary.resolve(text, scanned[text]))))))
    except Misread as fault:
        raise fault.shown_in(text) from None
    return terms


def parse(
    text: str, names: Mapping[str, Term] = MappingProxyType({}), vectors: Iterable[str] = ()
) -> Term:
    r"""An expression or a formula, in ASCII, Unicode or LaTeX.

    A name in `names` is that term, one in `vectors` a vector, and any other a real variable.

    >>> parse(r"\|a\|^2 \le \frac{2μ}{β₄}", vectors=["a"])
    norm(a)**2 <= 2*mu/beta_4
    """
    if not isinstance(text, str):
        raise InputError(f"expected a formula as text, got {type(text).__name__}")
    return read([text], Vocabulary(names, vector_names(vectors), in_proof=True), term_of)[0]


def vector_names(vectors: Iterable[object]) -> list[str]:
    """The names of vectors, in any spelling; one string may hold several."""
    texts = [vectors] if isinstance(vectors, str) else map(str, vectors)
    return list(dict.fromkeys(name for text in texts for name in names_in(text)))
