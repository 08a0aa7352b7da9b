"""The parser: tokens to a syntax tree, by an LALR grammar.

It knows no names and no sorts, so the elaborator decides whether `f (x)` is a call or a product.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from sgaproof.language.lexer.spellings import CLAUSE_ENDS
from sgaproof.language.tokens import NO_TOKEN, ReadError, Token

if TYPE_CHECKING:
    from lark import Lark  # imported on first use, since a replay reads no text

# Where a rule could end or go on, it goes on: a quantifier or a sum reaches as far as it can.
GRAMMAR = """
?listing: clause (COMMA clause)* | clause FOR comparison -> generator
?clause: likely
    | likely IF implication (WHERE implication)? -> conditional
    | likely WHERE implication -> conditional
    | likely IF implication ELSE clause -> choice
?likely: implication (LIKELY total)?
?implication: disjunction (IMPLIES implication)?
?disjunction: conjunction (OR conjunction)*
?conjunction: remark (AND remark)*
?remark: negation | remark SURELY -> surely | remark EVERY bound -> every
?negation: NOT negation | assertion | QUANTIFIER bound COLON implication -> quantified
bound: SORT* (NAME ALSO)* (comparison | membership)
?assertion: comparison | membership
    | total PROPERTY -> described
    | total PREDICATE total (GIVEN total)? -> related
    | total IS total MEASURABLE -> measurable
    | total CONVERGES (AS arrow)? -> converging
    | arrow AS arrow -> tending
    | arrow
arrow: total TO total
?comparison: side (RELATION side)*
?side: total | LIMIT (UNDER group)? total -> limit
membership: total IN OPEN listing CLOSE | total IN named_set -> element
named_set: NAME (NAME | group)*
?total: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: SIGN signed | adjacent
?adjacent: primary (primary | PRIME | POWER SIGN* primary | UNDER group)*
?primary: atom | weighted | FUNCTION | STEP | fraction | root | indexed_root | summation
?atom: NUMBER | NAME | CONSTANT | group
?group: OPEN listing CLOSE -> group | GROUP
weighted: group WEIGHT group
fraction: FRACTION atom atom
root: ROOT atom
indexed_root: INDEXED_ROOT atom atom
summation: SUM UNDER group (POWER atom)? product

%declare COMMA IF WHERE ELSE FOR IMPLIES OR AND NOT QUANTIFIER EVERY COLON SORT ALSO SURELY
%declare PROPERTY PREDICATE GIVEN IS MEASURABLE CONVERGES AS TO RELATION LIMIT UNDER IN SIGN
%declare TIMES POWER PRIME NUMBER NAME CONSTANT FUNCTION OPEN CLOSE FRACTION ROOT INDEXED_ROOT
%declare SUM STEP WEIGHT LIKELY GROUP
"""


def _node(rule: str) -> Callable[[list[Token]], Token]:
    return lambda parts: Token(rule, None, parts[0].start, parts[-1].end, tuple(parts))


@cache
def _parser() -> "Lark":
    from lark import Lark

    rules = re.findall(r"^\??(\w+):|-> (\w+)", GRAMMAR, re.M)
    builders = SimpleNamespace(**{rule or alias: _node(rule or alias) for rule, alias in rules})
    return Lark(GRAMMAR, start="listing", parser="lalr", lexer="basic", transformer=builders)


def _with_short_groups(tokens: list[Token]) -> list[Token]:
    """Most brackets hold one name or number, and each would pass through all the grammar."""
    found: list[Token] = []
    for token in tokens:
        found.append(token)
        closes = token.kind == "CLOSE" and len(found) > 3 and found[-4].kind != "IN"
        if closes and found[-3].kind == "OPEN" and found[-2].kind in ("NAME", "NUMBER"):
            found[-3:] = [_node("GROUP")(found[-3:])]
    return found


def syntax_tree(tokens: list[Token]) -> Token:
    """The tree, whose nodes have the names of the grammar's rules as their kinds."""
    from lark import UnexpectedToken

    state: Any = _parser().parse_interactive().parser_state  # it takes our tokens as they are
    previous = NO_TOKEN
    tokens = _with_short_groups(tokens)
    try:
        for token, following in zip(tokens, [*tokens[1:], previous], strict=False):
            if token.kind == "ROOT" and (following.parts or [following])[0].value == "[":
                token = replace(token, kind="INDEXED_ROOT")
            state.feed_token(token)
            previous = token
            if token.kind == "GROUP":
                token.kind, previous = "group", token.parts[-1]
        token = Token("$END", None, previous.end, previous.end)
        tree: Token = state.feed_token(token, is_end=True)
    except UnexpectedToken:
        token = token.parts[0] if token.kind == "GROUP" else token
        if previous.kind not in CLAUSE_ENDS:
            raise ReadError("expected a number, a name or a bracket here", token) from None
        raise ReadError("this cannot follow what stands before it", token) from None
    return tree
