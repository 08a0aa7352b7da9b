"""Which pieces of a display make up a chain of relations, and which only comment on one."""

import re
from dataclasses import dataclass, field

from sgaproof.papers.source import margins
from sgaproof.papers.source.atoms import Atom, last_of, latex, visible
from sgaproof.papers.source.pieces import Piece


@dataclass
class Chain:
    body: Piece = field(default_factory=lambda: Piece([]))
    arrow: Atom | None = None
    lead: str = ""
    flush: bool = False  # its left side starts after the &, as later left sides will
    beside: list[tuple[int, str]] = field(default_factory=list)  # each holds from its row on
    doubts: list[tuple[int, str]] = field(default_factory=list)  # each with its row


class Cutter:
    def __init__(self, notes: list[Atom], displayed: bool) -> None:
        self.notes, self.displayed = notes, displayed
        self.chains: list[Chain] = []
        self.next = Chain()  # gathers the arrow, the words and the quantifiers that lead to it
        self.here: list[Chain] = []  # the chains of this row
        self.abreast: list[Chain] = []  # those of the last row that had any
        self.above: list[Piece] = []
        self.relation_follows = False  # on a later row, before any other left side
        self.opens_with_relation = False
        self.governing = ""  # "where" or "subject to", which leads to all that follows it

    @property
    def constraints(self) -> bool:
        return bool(margins.CONSTRAINS.match(self.governing))

    def read(self, rows: list[list[Piece]]) -> list[Chain]:
        for index, pieces in enumerate(rows):
            kinds = [row[0].first.kind for row in rows[index + 1 : index + 9]]
            self.relation_follows = [kind for kind in kinds if kind != "sign"][:1] == ["relation"]
            self.opens_with_relation = pieces[0].first.kind == "relation"
            self.here, rest = [], pieces
            while rest:
                rest = rest[self.place(rest) :]
            self.above, self.abreast = pieces, self.here or self.abreast
        return self.chains

    def start(self, piece: Piece) -> None:
        chain, self.next = self.next, Chain()
        chain.body = _whole([piece])
        chain.flush = piece.parted_by("column") and _aligned([piece]) == "term"
        if chain.lead in ("", "and"):
            chain.lead = self.governing or chain.lead
        self.chains.append(chain)
        self.here.append(chain)

    def place(self, rest: list[Piece]) -> int:
        """Place the first pieces of what is left of a row, and say how many they are."""
        piece, first = rest[0], rest[0].first
        is_word = bool(first.tokens and self.here) and len(visible(piece.atoms)) == 1
        said = first.note if first.kind == "words" or is_word else ""
        if first.kind == "arrow":
            self.next.arrow = first
        elif len(rest) == 1 and self.chains and not self.here and latex(piece.atoms) == "\\dots":
            pass  # steps that the author leaves out
        elif first.kind == "quantifier" or margins.QUALIFIES.match(said):
            return self.qualify(rest)
        elif (
            not (self.here or piece.signs)
            and rest[1:]
            and latex(piece.atoms).startswith("(\\forall")
        ):
            self.next.beside.append(
                (0, re.sub(r"\) ?\((?=\\forall)", ", ", latex(piece.atoms))[1:-1])
            )
        elif said:
            return self.words(said, rest)
        elif self.next.arrow or self.next.lead or self.next.beside or not self.chains:
            self.start(piece)
        elif self.here:
            return self.beside(rest)
        else:
            self.below(piece)
        return 1

    def words(self, said: str, rest: list[Piece]) -> int:
        leads, row = margins.LEADS.match(said), rest[0].first.row
        has_formula = any(piece.signs for piece in rest[1:])
        if self.chains and not leads and (margins.EXPLAINS.match(said) or self.here):
            near = not rest[0].parted_by("gap", "column", "comma") and not margins.EXPLAINS.match(
                said
            )
            if near and self.here and len(rest) == 1:
                in_chain = self.relation_follows or self.opens_with_relation
                near = not margins.is_comment(said, self.here[-1].body, in_chain)
            return self.qualify(rest) if near and self.here else self.explain(rest)
        if has_formula or (leads and len(rest) == 1 and "$" not in said):
            self.next.lead = f"{self.next.lead} {said}".strip()
            if re.match(r"\W*(where|with)\b", said) or margins.CONSTRAINS.match(said):
                self.governing = said
            if (
                not leads
                and not re.search(r"[:.,)\]]$", said)
                and not rest[1].parted_by("gap", "column")
            ):
                self.next.doubts.append((row, f"'{said}' may be a part of its left side"))
            if re.match(r"\W*(s\.t|subject to|such that)\b", said) and self.chains:
                self.constrain(self.chains[-1])
            if re.match(r"\W*or\b(?!,? equiv)", said) and self.chains:
                self.doubt(self.chains[-1], row, "it is one of two alternatives", row)
            return 1
        if leads and self.chains:
            return self.qualify(rest)
        self.start(_whole(rest))
        return len(rest)

    def constrain(self, chain: Chain) -> None:
        if re.search(r"min|max|sup|inf", latex(chain.body.sides()[-1])) and chain.body.signs:
            self.doubt(chain, chain.body.atoms[-1].row, "its extremum is under constraints")

    def qualify(self, rest: list[Piece]) -> int:
        r"""Take a quantifier or a condition, for the formulas before it or the one after it."""
        count, first = 1 + (not rest[0].is_math and len(rest) > 1), rest[0].first
        while count < len(rest) and margins.extends(rest[count - 1 : count + 2], bool(self.here)):
            count += 1
        piece = _whole(rest[:count])
        colon = next((i for i, a in enumerate(piece.atoms) if a.text in (":", "\\colon")), 0)
        formula = Piece([], piece.atoms[colon + 1 :], [], piece.closed)
        formula.signs = [index - colon - 1 for index in piece.signs if index > colon]
        text = latex(piece.atoms)
        comes_first = not self.here or self.next.lead or self.next.arrow
        if comes_first and colon and formula.signs:
            self.next.beside.append((0, latex(piece.atoms[:colon])))
            self.start(formula)
        elif comes_first and (text.endswith(":") or any(each.signs for each in rest[count:])):
            self.next.beside.append((0, text.removesuffix(":")))
        elif self.chains:
            is_extent = first.kind != "words" or margins.QUALIFIES.match(first.note)
            since = first.row if margins.CONDITIONAL.match(first.note) or not is_extent else 0
            for chain in (
                self.here
                or [each for each in self.chains[:-1] if not each.beside] + self.chains[-1:]
            ):
                chain.beside.append((since, text))
                chain.body.closed = piece.closed
            self.next.lead = ""
        else:
            self.start(piece)
        return count

    def explain(self, rest: list[Piece]) -> int:
        parts = [latex(piece.atoms) for piece in rest]
        said = (re.sub(r"\\text\{(.*)\}", r"\1", x) if "\\text" in x else f"${x}$" for x in parts)
        self.notes.append(Atom("tag", " ".join(said), rest[0].first.token, row=rest[0].first.row))
        return len(rest)

    def doubt(self, chain: Chain, row: int, doubt: str, next_row: int | None = None) -> None:
        chain.doubts.append((row, doubt))
        if next_row is not None:
            self.next.doubts.append((next_row, doubt))

    def beside(self, rest: list[Piece]) -> int:
        """Place mathematics that follows a formula on its row."""
        piece, chain, row = rest[0], self.here[-1], rest[0].first.row
        body, text = chain.body, latex(piece.atoms)
        in_chain = self.relation_follows or self.opens_with_relation
        if body.signs and margins.is_reason(rest, body, in_chain):
            body.closed |= text.startswith(":")  # a multiplier for the whole formula
            return self.explain(rest)
        if piece.first.kind == "relation":
            body.join(piece)
        elif body.signs and not self.constraints and margins.is_range(piece, body, self.displayed):
            for each in self.here:
                each.beside.append((0, text if piece.signs else text[1:-1]))
        elif margins.is_update(body) and margins.is_a_choice(rest):
            self.next.doubts.append((row, "words stand in it"))
            self.start(_whole(rest))
            return len(rest)
        elif body.signs and not piece.signs:
            self.doubt(chain, row, f"{text} may be a factor of it, or stand apart")
        else:
            if doubt := _could_be_one(body, piece):
                self.doubt(chain, row, doubt, row)
            self.start(piece)
        return 1

    def below(self, piece: Piece) -> None:
        """Place the first piece of a row: it goes on with the chain above, or starts another."""
        chain, first = self.chains[-1], piece.first
        body, row = chain.body, first.row
        last, above, own = last_of(body.atoms), _aligned(self.above), _aligned([piece])
        indented = piece.parted_by("column") and above == "relation"
        indented &= not chain.flush or piece.parted_by("gap") or first.kind == "open"
        may_be_new = piece.signs or (body.closed and self.relation_follows and not indented)
        goes_on, doubt = False, ""
        if first.kind == "relation" or piece.inside or body.is_open:
            goes_on = True
            if len(self.abreast) > 1 and not self.abreast[-1].arrow:
                doubt = "the row above has several formulas that it may go on with"
            if last and last.text == first.text and first.kind in ("relation", "sign"):
                doubt = "its minus sign may be repeated from the row above" * (first.text == "-")
                del body.atoms[body.atoms.index(last) :]  # the sign ends one row and opens the next
                body.signs = [index for index in body.signs if index < len(body.atoms)]
        elif body.signs and not self.constraints and margins.is_range(piece, body, False):
            chain.beside.append((0, latex(piece.atoms)))
            return
        elif first.kind == "sign" and not (first.text == "-" and may_be_new):
            goes_on = True
            if body.signs and own == "relation" and not piece.parted_by("column"):
                doubt = "its row may go on with the row above, or start another formula"
        elif body.closed or self.constraints:
            pass
        elif first.kind == "sign":
            goes_on = not body.signs or indented or piece.parted_by("gap")
            if not goes_on and own != "relation":
                doubt = "its minus sign may go on with the row above, or start another formula"
        elif not body.signs:
            is_words = visible(body.atoms)[0].kind == "words"
            doubt = "the row above may be a factor of its left side" * (not is_words)
        elif indented or not (piece.signs or self.relation_follows):
            doubt = f"the row {latex(piece.atoms)} may go on with the row above, or stand apart"
        if goes_on:
            body.atoms.append(Atom("space", " ", first.token, row=row))
            body.join(piece)
            self.here.append(chain)
            chain.doubts += [(row, doubt)] * bool(doubt)
        else:
            if doubt:
                self.doubt(chain, last.row if last else row, doubt, row)
            self.start(piece)


def _could_be_one(body: Piece, piece: Piece) -> str:
    """Why two formulas on a row could also be a single one."""
    if not (body.signs and piece.signs):
        return ""
    signs = body.atoms[body.signs[-1]].text, piece.atoms[piece.signs[0]].text
    narrow = not piece.parted_by("gap", "column")
    if signs == ("<", ">") and narrow and not _is_number(piece.sides()[1]):
        return "< and > may be the brackets of an inner product"
    if piece.first.kind == "sign" and not body.closed:
        return "its minus sign may go on with the formula before, or start another"
    single = len(body.signs) == len(piece.signs) == 1
    if narrow and single and {*signs} <= {"<", "\\le"} and _is_number(body.sides()[0]):
        return "both bounds may hold for both names, or one for each" * bool(margins.names(piece))
    return ""


def _aligned(row: list[Piece]) -> str:
    """What the first & of a row stands at: a "relation", some "term", or there is "none"."""
    atoms = [atom for piece in row for atom in (*piece.after, *piece.atoms)]
    kinds = [atom.kind for atom in atoms if atom.kind not in ("space", "gap")]
    if "column" not in kinds:
        return "none"
    at = kinds.index("column")
    return "relation" if "relation" in kinds[max(at - 1, 0) : at + 2] else "term"


def _is_number(atoms: list[Atom]) -> bool:
    return bool(re.fullmatch(r"-?[\d.]+", latex(atoms)))


def _whole(pieces: list[Piece]) -> Piece:
    whole = Piece([], [*pieces[0].atoms], [*pieces[0].signs], pieces[0].closed)
    for piece in pieces[1:]:
        whole.join(piece)
    return whole
