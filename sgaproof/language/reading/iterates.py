"""Whether a superscript is an exponent, or the index of an iterate as in `x^{k+1}`."""

from unicodedata import normalize

from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import as_term
from sgaproof.language.names import name_to_latex
from sgaproof.language.reading.phrases import names_of, term_of, unbraced
from sgaproof.language.reading.reader import Reader
from sgaproof.language.scanning.tokens import Misread, Token, ambiguous, quoted


def iterate(reader: Reader, base: Token, above: Token) -> Token | None:
    """The iterate that a name and its superscript are, or None for a power. Both is refused."""
    name, vocabulary, inner = str(base.value), reader.vocabulary, unbraced(above)
    if above.kind == "SIGN" or inner.kind in ("CONSTANT", "FUNCTION"):
        return None
    bracketed = inner is not above and inner.kind == "group" and inner.parts[0].value in "(["
    typed = normalize("NFKC", quoted(reader.text, inner.parts[1] if bracketed else inner))
    typed = (
        typed.removeprefix("(").removesuffix(")")
        if bracketed and inner.start == above.start
        else typed
    )
    sequence = vocabulary.sequence(name)
    if sequence is None:
        moving = _may_move(reader, name, typed) and _moves(reader, above)
        if bracketed and moving and name not in vocabulary:
            sequence = vocabulary.new_sequence(name, 1, base)
        elif bracketed or moving or typed in ("0", "1"):
            exponent = typed if typed.isalnum() else f"({typed})"
            lowered = name_to_latex(f"{name}_INDEX").replace(r"\mathrm{INDEX}", typed)
            lowered = lowered if "_" in name else f"{name}_{{{typed}}}"
            raise ambiguous(above, f"the power {name}**{exponent}", f"the iterate {lowered}")
        else:
            return None
    index = term_of(reader.phrase(above))
    if index.sort != INT or (index.variables and typed.startswith("-")):
        advice = "; write exp(...) for the exponential" if name == "e" else ""
        raise Misread(f"{name} is a sequence, and {typed} is no index of it{advice}", above)
    if not (bracketed or index.variables or index is as_term(0)):
        present = f"{name}({'k' if vocabulary.index is None else vocabulary.index})"
        raise ambiguous(above, f"the power {present}**{typed}", f"the iterate {name}({typed})")
    return Token("TERM", sequence(index), base.start, above.end)


def _may_move(reader: Reader, name: str, typed: str) -> bool:
    """Whether a name is only ever raised, or abbreviates something that has the index."""
    vocabulary = reader.vocabulary
    if typed in ("T", "H") or typed.isdigit() or not vocabulary.times():
        return False
    if (known := vocabulary.get(name)) is None:
        return name not in vocabulary.alone and not vocabulary.is_value(name)
    return "_" not in name and known.op != "var" and vocabulary.index in known.variables


def _moves(reader: Reader, above: Token) -> bool:
    """Whether a superscript is made of integers, the index among them."""
    terms = [reader.vocabulary.get(name) for name in names_of(above)]
    integers = all(term is not None and term.sort == INT for term in terms)
    return integers and not reader.vocabulary.times().isdisjoint(terms)
