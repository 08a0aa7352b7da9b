"""Which draws a paper says to be independent of each other.

To be i.i.d., or independent of the past, says nothing of the other draws of the same step.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.papers.settings.cast import FRESH, Cast
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.said import Said
from sgaproof.proof.engine.iterates import head

IN_TIME = (
    r"independent\w* (across|over|between|of|from|in|at|for) "
    r"((the|all|each|every|different|one|its) )*"
    r"(iteration|time|round|step|epoch|past|history|previous|earlier|everything(?! else)"
    r"|\$(x|\\mathcal\W*F|[kt]\$|[^$]*[kt] ?- ?1[^$]*\$))"
    r"|(temporally|serially) independent|independent (coordinates|entries|components)"
)
OTHERS = r"worker|client|node|machine|device|agent|each other|one another|(across|over|and) \$i"
IID = r"i\.?i\.?d|independent(ly)?,? (and )?identically|independent copies"
FOR_EACH = (
    r"\b([Ff]or|[Oo]n|[Aa]t) ((each|every|any) (fixed )?(worker|client|node|machine|device|agent)"
    r"|((each|every|any|a) )?(fixed|given) (worker|client|node|machine|device|agent|\$[ijm]\$))"
)
SAMPLES = (
    rf"(samples|indices) are (\w+ )?({IID}|independent)|({IID}\.?|independent) (samples|indices)"
)
OF_ALL = (
    r"of (each other|one another|everything else|(all |any )?(the )?other|the (sampl|rest|data))"
    r"|(mutually|jointly|all) independent|\ball\b[^.$]* (is|are) (\w+ )?independent"
)
ONE_BY_ONE = r"\b(so|as) (are|is)\b|\beach\b(?! (step|iter|round|time))|likewise|\balso\b"


def across_members(cast: Cast, draw: Term) -> Said | None:
    """The given that makes the draws of different members independent."""
    replaced = (s for s in cast.givens if "with replacement" in s.statement.words and s.property)
    if found := next((s for s in replaced if draw in s.named or s.says("minibatch")), None):
        return found
    stated = cast.said_of(draw, *FRESH) or _unnamed(cast)
    return next((said for said in stated if not only_in_time(said.statement.words)), None)


def has_iid_samples(cast: Cast) -> bool:
    """Whether a sentence with a given says so of the samples, in words alone."""
    sentences = [s.statement.words for s in cast.givens] + [m.statement.words for m in cast.missed]
    stated = (words for words in sentences if re.search(SAMPLES, words))
    return any(not re.search(r"\bnot\b", words) and not only_in_time(words) for words in stated)


def strangers(cast: Cast, draw: Term) -> Iterator[Term]:
    """The other draws of which one is not said to be independent."""
    for other in (other for other in cast.draws if other is not draw):
        stated = (*cast.said_of(draw, *FRESH), *cast.said_of(other, *FRESH), *_unnamed(cast))
        if not any(_joins(cast, said, draw, other) for said in stated):
            yield other


def doubt_the_past(P: Plan, said: Said) -> None:
    """A noise that is i.i.d. may yet repeat what another sequence drew a step before."""
    cast = P.cast
    for draw in (x for x in cast.draws if x in said.symbols and not cast.role(x)):
        stated = cast.said_of(draw, *FRESH)
        if stated and not any(re.search(IN_TIME, s.statement.words) for s in stated):
            for other in strangers(cast, draw):
                P.doubt(f"{draw} is independent of {other}")


def shared_calls(cast: Cast) -> list[set[Term]]:
    """The symbols whose rules write the same call of a compressor, if each call may draw afresh."""
    owners: dict[Term, set[Term]] = {}
    for x, equation in cast.definitions.equations.items() if "fresh calls" in cast.caveats else ():
        for call in (t for t in subterms(equation.value) if t.sort == VECTOR and t.op == "call"):
            if cast.role(head(call)) == "operator":
                owners.setdefault(call, set()).add(x)
    return [symbols for symbols in owners.values() if len(symbols) > 1]


def _unnamed(cast: Cast) -> list[Said]:
    return [said for said in cast.givens if said.says(*FRESH) and not said.named]


def only_in_time(words: str) -> bool:
    """Whether "independent" is said of the steps alone, whoever it is that draws."""
    if re.search(FOR_EACH, words) and not re.search("ndependen|across", re.sub(IID, "", words)):
        return True
    if not (said := re.search(IN_TIME, words)):
        return False
    others = re.search(r"ndependen|mutual|i\.?i\.?d", re.sub(IN_TIME, "", words))
    return not others and not re.search(OTHERS, words[said.end() :])


def _joins(cast: Cast, said: Said, first: Term, second: Term) -> bool:
    """Whether a sentence speaks of two draws together. Samples that are i.i.d. form one list."""
    words = said.statement.words

    def names(text: str) -> set[Term]:
        return {s.term for latex in re.findall(r"\$(.*?)\$", text) for s in cast.V.names(latex)}

    # What comes before "and so are" is said of each sequence by itself.
    if re.search(OF_ALL, re.split(r"\b(?:so|as) are\b", words)[-1], re.IGNORECASE):
        return True
    if not {first, second} <= names(words):
        return False
    if of := re.search(r"independent.*?\b(of|from) ((\$.*?\$|[^,;$])*)", re.sub(IID, "", words)):
        others = names(of[2]) & {first, second}
        if others and not re.search(r"dots|-\s*1|<|previous|earlier|past", of[2]):
            return True
    if re.search(ONE_BY_ONE, words) or only_in_time(words):
        return False
    are_samples = cast.role(first) == cast.role(second) != "" and "sequences" not in words
    return are_samples or "independent" in re.sub(IID, "", words)
