"""Cutting a display into formulas. Where it has two readings, its formulas carry the doubt."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from sgaproof.papers.document import Formula
from sgaproof.papers.source.atoms import NOTES, Atom, latex

_BLANK = ("space", "gap", "column")
_QUANTIFIERS = ("\\forall", "\\exists", "∀", "∃")
_QUALIFIES = re.compile(
    r"\W*(for|if|when|whenever|provided|unless|otherwise|else|a\.s|almost|w\.p|with (high )?prob"
    r"|as long as|on the event|given|assuming|in case|uniformly)\b",
    re.IGNORECASE,
)
_LEADS = re.compile(
    r"\W*(and|or|where|with|s\.t|subject to|such that|while|but|as well as|then|so|hence|thus"
    r"|therefore|i\.e|that is|equivalently|implies)\b",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(r"\W*(by|since|because|as|using|from|due|cf|see|recall)\b", re.IGNORECASE)
_LETTER = r"(?:\\(?:mathbf|boldsymbol)\{\\?[A-Za-z]+\}|\\[A-Za-z]+|[A-Za-z])"


@dataclass
class Chain:
    """Sides with the relation signs between them, as atoms."""

    atoms: list[Atom] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)  # where the relations are among the atoms
    arrow: Atom | None = None
    lead: str = ""
    beside: list[str] = field(default_factory=list)
    doubts: list[tuple[int, str]] = field(default_factory=list)  # each with its row
    closed: bool = False  # by a comma or a full stop

    def add(self, piece: "Piece") -> None:
        self.signs += [len(self.atoms) + index for index in piece.signs]
        self.atoms += piece.atoms
        self.atoms.append(Atom("space", " ", piece.atoms[-1].token, row=piece.atoms[-1].row))
        self.closed = piece.closed


@dataclass
class Piece:
    """A stretch of one row with no comma, wide space, arrow or words outside its brackets."""

    after: list[Atom]  # what parts it from the piece before, or from the start of the row
    atoms: list[Atom] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)
    closed: bool = False
    inside: bool = False  # it starts within brackets that an earlier row opened

    @property
    def first(self) -> Atom:
        return self.atoms[0]

    def parted_by(self, *kinds: str) -> bool:
        return any(atom.kind in kinds for atom in self.after)


def cut(atoms: list[Atom], displayed: bool, numbered_rows: bool = False) -> list[Formula]:
    """The formulas of a display, or of one pair of dollars. A chain may start with no left side."""
    row = 0
    for atom in atoms:
        atom.row = row
        row += atom.kind == "row"
    notes = [atom for atom in atoms if atom.kind in NOTES]
    cutter = _Cutter(notes, displayed)
    for pieces in _rows([atom for atom in atoms if atom.kind not in NOTES]):
        cutter.row(pieces)
    links = [link for chain in cutter.chains for link in _links(chain, displayed)]
    for note in notes:
        _attach(note, links, numbered_rows)
    for formula, _, _ in links:
        formula.cites = re.findall("⟪(.*?)⟫", formula.reason)
    return [formula for formula, _, _ in links]


def _is_open(atoms: list[Atom]) -> bool:
    """Whether more must follow."""
    last = next((atom for atom in reversed(atoms) if atom.kind not in _BLANK), None)
    return last is not None and last.kind in ("sign", "relation", "open")


def _rows(atoms: list[Atom]) -> list[list[Piece]]:
    seen = [atom for atom in atoms if atom.kind not in _BLANK]
    for before, atom in pairwise(seen):  # the intervals ]0, 1] and [0, 1[
        if atom.text == "]" and before.text == "\\in":
            atom.kind, atom.text = "open", "("
    for atom, after in pairwise([*seen, None]):
        if (
            atom
            and atom.text == "["
            and (after is None or after.kind == "comma" or after.text == ".")
        ):
            atom.kind, atom.text = "close", ")"
    balanced = sum(a.kind == "open" for a in seen) == sum(a.kind == "close" for a in seen)
    following = {id(atom): after for atom, after in pairwise(seen)}
    rows: list[list[Piece]] = [[Piece([])]]
    depth, previous = 0, ""
    for atom in atoms:
        piece, kind = rows[-1][-1], atom.kind
        if kind == "relation" and not balanced and previous in ("column", "row"):
            depth, piece.inside = 0, False  # a lost bracket spoils one side, and not all the rest
        previous = previous if kind in ("space", "gap") else kind
        if atom.text == "." and depth == 0:
            after = following.get(id(atom))
            is_decimal = after and after.text[:1].isdigit() and after.token.at <= atom.token.at + 1
            kind = kind if is_decimal else "comma"
        if kind == "row":
            rows.append([Piece([], inside=depth > 0)])
        elif not piece.atoms and kind in (*_BLANK, "comma"):
            piece.after.append(atom)
        elif depth == 0 and kind in ("comma", "gap", "column"):
            piece.closed = kind == "comma"
            rows[-1].append(Piece([atom]))
        elif depth == 0 and (kind in ("arrow", "words") or atom.text in _QUANTIFIERS):
            if piece.atoms:
                rows[-1].append(piece := Piece([]))
            piece.atoms.append(atom)
            if kind != "term":
                rows[-1].append(Piece([]))
        else:
            if depth == 0 and kind == "relation":
                piece.signs.append(len(piece.atoms))
            piece.atoms.append(atom)
            depth = max(0, depth + (kind == "open") - (kind == "close"))
    return [pieces for row in rows if (pieces := _mended(row))]


def _mended(row: list[Piece]) -> list[Piece]:
    """Join what only alignment, wide spaces or the commas of a list had parted."""
    out: list[Piece] = []
    for piece in row:
        if not piece.atoms:
            if out and any(atom.kind == "comma" or atom.text == "." for atom in piece.after):
                out[-1].closed = True
        elif out and _goes_on(out[-1], piece):
            _join(out[-1], piece)
        else:
            out.append(piece)
    lists: list[Piece] = []
    for piece, after in pairwise([*out, None]):
        assert piece
        last = lists[-1] if lists else None
        if last and _is_math(last) and _is_math(piece) and _in_list(last, piece, after):
            _join(last, piece)
        else:
            lists.append(piece)
    return lists


def _is_math(piece: Piece) -> bool:
    return piece.first.kind not in ("words", "arrow")


def _join(piece: Piece, other: Piece) -> None:
    piece.atoms += other.after
    piece.signs += [len(piece.atoms) + index for index in other.signs]
    piece.atoms += other.atoms
    piece.closed = other.closed


def _goes_on(last: Piece, piece: Piece) -> bool:
    if piece.first.kind == "words" and _is_open(last.atoms) and last.atoms[-1].text != ".":
        piece.first.kind = "term"  # as in a \le \text{the rest}
    if not (_is_math(last) and _is_math(piece)) or piece.first.text in _QUANTIFIERS:
        return False
    if piece.first.kind == "relation":
        return not (last.closed and last.signs)
    if last.closed or piece.parted_by("comma"):
        return False
    if _is_open(last.atoms):
        return True
    if last.first.text in _QUANTIFIERS:
        return False
    if piece.first.kind == "sign":
        return not (last.signs and piece.signs and piece.first.text == "-")
    wide = piece.parted_by("gap") or sum(atom.kind == "column" for atom in piece.after) > 1
    return not last.signs and not (wide and piece.signs)


def _in_list(last: Piece, piece: Piece, after: Piece | None) -> bool:
    """Whether the comma between two pieces is that of `x, y \\in C` or of `k = 0, 1, \\dots`."""
    if not piece.after or piece.after[0].text != "," or piece.first.text in _QUANTIFIERS:
        return False
    if not last.signs:
        return not (last.first.text in _QUANTIFIERS and piece.parted_by("gap"))
    if piece.signs or piece.parted_by("gap", "column"):
        return False
    heads_next = after and after.signs and not after.parted_by("gap", "column")
    return (
        not heads_next or "\\dots" in latex(last.atoms + piece.atoms) or piece.first.text.isdigit()
    )


def _qualifies(piece: Piece, chain: Chain) -> bool:
    r"""Whether a piece such as `k \ge 0` only says for what the formula before it holds."""
    text = latex(piece.atoms)
    if not piece.signs:
        return text.startswith("(") and any(atom.kind == "relation" for atom in piece.atoms)
    bounds = [-1, *piece.signs, len(piece.atoms)]
    sides = [latex(piece.atoms[start + 1 : stop]) for start, stop in pairwise(bounds)]
    relation = piece.atoms[piece.signs[0]].text
    if relation in ("=", ":=", "=:", "\\gets", "\\sim"):
        return bool(re.search(r", ?(\\dots|\.\.)|^\d+, ?\d", sides[1]))
    names = sides[1] if len(sides) == 3 or sides[0].isdigit() else sides[0]
    if not re.fullmatch(rf"{_LETTER}(, ?{_LETTER})*", names):
        return False
    used = set(re.findall(_LETTER, latex(chain.atoms)))
    main = latex(chain.atoms[: chain.signs[0]])
    return bool(used & set(re.findall(_LETTER, names))) and not re.fullmatch(r"[\d.]+", main)


class _Cutter:
    def __init__(self, notes: list[Atom], displayed: bool) -> None:
        self.notes, self.displayed = notes, displayed
        self.chains: list[Chain] = []
        self.next = Chain()  # gathers the arrow, the words and the quantifiers that lead to it
        self.above: list[Piece] = []  # the row before
        self.abreast: list[Chain] = []  # the chains that the last row of formulas had

    def start(self, piece: Piece) -> Chain:
        chain, self.next = self.next, Chain()
        chain.add(piece)
        self.chains.append(chain)
        return chain

    def row(self, pieces: list[Piece]) -> None:
        here: list[Chain] = []
        for index, piece in enumerate(pieces):
            first, rest = piece.first, pieces[index:]
            is_word = first.kind == "term" and first.note and len(piece.atoms) < 3 and bool(here)
            said = first.note if first.kind == "words" or is_word else ""
            formula_follows = any(other.signs for other in rest[1:])
            leads = bool(_LEADS.match(said)) and not _QUALIFIES.match(said)
            targets = here or ([] if formula_follows and self.prefixes(rest) else self.abreast)
            if first.kind == "arrow":
                self.next.arrow = first
            elif first.text in _QUANTIFIERS or _QUALIFIES.match(said):
                if targets:
                    self.qualify(targets, rest)
                    break
                if not self.prefix(piece, rest):
                    here.append(self.start(_whole(rest)))
                    break
            elif said and leads and formula_follows:
                self.next.lead = f"{self.next.lead} {said}".strip()
                if re.match(r"\W*or\b(?! equiv)", said) and self.chains:
                    for chain in (self.chains[-1], self.next):
                        chain.doubts.append((first.row, "it is one of two alternatives"))
            elif said and leads and targets:
                self.qualify(targets, rest)
                break
            elif said and (here or (targets and _EXPLAINS.match(said))):
                self.explain(rest)
                break
            elif said and formula_follows:
                self.next.lead = f"{self.next.lead} {said}".strip()
            elif said and self.chains and re.match(r"[(\[⟪]", said):
                self.explain(rest)
                break
            elif said:
                here.append(self.start(_whole(rest)))
                break
            elif self.next.beside and self.next.beside[-1].endswith("}") and not here:
                self.next.beside[-1] += " " + latex(piece.atoms)
            elif self.next.arrow or self.next.lead or not self.chains:
                here.append(self.start(piece))
            elif not here:
                here.append(self.below(piece, pieces))
            elif self.displayed and here[-1].signs and _qualifies(piece, here[-1]):
                for chain in here:
                    chain.beside.append(
                        latex(piece.atoms).removeprefix("(").removesuffix(")")
                        if not piece.signs
                        else latex(piece.atoms)
                    )
            elif first.kind == "relation":
                here[-1].add(piece)
            elif piece.signs or not here[-1].signs:
                self.beside(here[-1], piece)
                here.append(self.start(piece))
            elif re.match(
                r"\(.*(\\text|⟪)|\([\w*]{1,4}\)$|\(\\(star|ast|dagger)", latex(piece.atoms)
            ):
                self.explain(rest)
                break
            else:
                here[-1].doubts.append(
                    (first.row, f"{latex(piece.atoms)} may be a factor of it, or stand apart")
                )
        self.above, self.abreast = pieces, here or self.abreast

    def prefixes(self, rest: list[Piece]) -> bool:
        """Whether a row that opens with a quantifier goes on to a formula of its own."""
        return any(
            p.signs
            and (not self.abreast or not _qualifies(p, self.abreast[-1]))
            and p.first.text not in _QUANTIFIERS
            for p in rest[1:]
            if not self.abreast or self.abreast[-1].signs
        )

    def prefix(self, piece: Piece, rest: list[Piece]) -> bool:
        r"""Take `\forall x:` as qualifying the formula that follows."""
        colon = next((i for i, a in enumerate(piece.atoms) if a.text in (":", "\\colon")), None)
        if colon is not None and piece.signs and piece.signs[-1] > colon:
            self.next.beside.append(latex(piece.atoms[:colon]))
            signs = [index - colon - 1 for index in piece.signs if index > colon]
            self.abreast = [self.start(Piece([], piece.atoms[colon + 1 :], signs, piece.closed))]
            return True
        if not any(other.signs for other in rest[1 + (piece.first.kind == "words") :]):
            return False
        self.next.beside.append(latex(piece.atoms[:colon]))
        return True

    def qualify(self, chains: list[Chain], rest: list[Piece]) -> None:
        for chain in chains:
            chain.beside.append(latex(_whole(rest).atoms))
            chain.closed = rest[-1].closed

    def explain(self, rest: list[Piece]) -> None:
        parts = []
        for piece in rest:
            is_words = piece.first.text.startswith("\\text{") and len(piece.atoms) < 3
            text = latex(piece.atoms)
            parts.append(
                piece.first.note
                if is_words
                else re.sub(r"\\text\{(.*?)\}", r"\1", text)
                if "\\text" in text
                else f"${text}$"
            )
        self.notes.append(Atom("tag", " ".join(parts), rest[0].first.token, row=rest[0].first.row))

    def beside(self, chain: Chain, piece: Piece) -> None:
        """Doubt two formulas on a row that could also be one."""
        row, texts = piece.first.row, [chain.atoms[chain.signs[-1]].text] if chain.signs else []
        texts += [piece.atoms[index].text for index in piece.signs[:1]]
        narrow = not piece.parted_by("gap", "column")
        doubt = ""
        if texts == ["<", ">"] and narrow and not _is_number(piece.atoms[piece.signs[0] + 1 :]):
            doubt = "< and > may be the brackets of an inner product"
        elif piece.first.kind == "sign" and not chain.closed:
            doubt = "its minus sign may go on with the formula before, or start another"
        elif (
            narrow
            and len(texts) == 2
            and {*texts} <= {"<", "\\le"}
            and _is_number(chain.atoms[: chain.signs[0]])
            and len(chain.signs) == len(piece.signs) == 1
        ):
            doubt = "both bounds may hold for both names, or one for each"
        if doubt:
            chain.doubts.append((row, doubt))
            self.next.doubts.append((row, doubt))

    def below(self, piece: Piece, row: list[Piece]) -> Chain:
        """Place the first piece of a row: it goes on with the chain above, or starts another."""
        chain, first = self.chains[-1], piece.first
        indented = piece.parted_by("column") and _aligned(self.above) != "none"
        doubt = ""
        if first.kind == "relation" or piece.inside or _is_open(chain.atoms):
            goes_on = True
            if len(self.abreast) > 1 and not self.abreast[-1].arrow:
                doubt = "the row above has several formulas that it may go on with"
        elif chain.closed:
            goes_on = first.kind == "sign" and not piece.signs
            if (
                chain.signs
                and piece.signs
                and self.displayed
                and _qualifies(piece, chain)
                and "\\dots" in latex(piece.atoms)
            ):
                chain.beside.append(latex(piece.atoms))
                return chain
        elif first.kind == "sign":
            goes_on = not (piece.signs and chain.signs) or first.text != "-"
            if (
                not goes_on
                and indented
                and (_aligned(self.above) == "relation" or piece.parted_by("gap"))
            ):
                goes_on = True
            elif not goes_on and _aligned([piece]) != "relation":
                doubt = "its minus sign may go on with the row above, or start another formula"
        elif not chain.signs:
            goes_on = False
            doubt = "the row above may be a factor of its left side" if piece.signs else ""
        elif not piece.signs:
            goes_on = False
            self.next.doubts.append(
                (-1, "orphan" if indented or _aligned(self.above) == "none" else "")
            )
        else:
            goes_on = False
            if indented and _aligned(self.above) == "relation" and _aligned([piece]) != "relation":
                doubt = "its row may be a factor of the row above, or start another formula"
        if doubt:
            chain.doubts.append((first.row - (not goes_on), doubt))
        if goes_on:
            chain.add(piece)
            return chain
        if (-1, "orphan") in self.next.doubts:
            doubt = f"{latex(piece.atoms)} may be a factor of it, or stand apart"
            if _aligned(self.above) != "relation" or indented:
                chain.doubts.append((first.row - 1, doubt))
        self.next.doubts = [(first.row, doubt)] if doubt else []
        return self.start(piece)


def _aligned(row: list[Piece]) -> str:
    """What the first & of a row stands at: a "relation", some "term", or there is "none"."""
    atoms = [
        a for piece in row for a in (*piece.after, *piece.atoms) if a.kind not in ("space", "gap")
    ]
    for index, atom in enumerate(atoms):
        if atom.kind == "column":
            near = atoms[max(index - 1, 0) : index + 2]
            return "relation" if any(other.kind == "relation" for other in near) else "term"
    return "none"


def _is_number(atoms: list[Atom]) -> bool:
    return bool(re.fullmatch(r"-?[\d.]+", latex(atoms)))


def _whole(pieces: list[Piece]) -> Piece:
    atoms = [atom for piece in pieces for atom in (*piece.after, *piece.atoms)]
    return Piece([], atoms[len(pieces[0].after) :], closed=pieces[-1].closed)


Link = tuple[Formula, int, int]  # with its first and last row


def _links(chain: Chain, displayed: bool) -> list[Link]:
    atoms, signs = chain.atoms, chain.signs
    if signs and any(atom.text in (":", "\\colon") for atom in atoms[: signs[0]]):
        signs = [index for index in signs if atoms[index].text != "\\to"]  # f : A \to B
    sides = [atoms[start + 1 : stop] for start, stop in pairwise([-1, *signs, len(atoms)])]
    links: list[Link] = []
    left = latex(sides[0])
    for index, sign in enumerate([atoms[index] for index in signs] or atoms[:1]):
        side = sides[index + 1] if signs else sides[0]
        right = latex(side) if signs else ""
        if (
            right == "\\dots"
            and index + 1 < len(signs)
            and sign.text in ("=", atoms[signs[index + 1]].text)
        ):
            continue  # a \le \dots \le b
        formula = Formula(left, sign.text if signs else "", right, sign.token.place, displayed)
        formula.at, formula.reason = sign.token.at, sign.note if signs else ""
        formula.beside = ", ".join(chain.beside)
        if links:
            formula.previous = links[-1][0]
        else:
            formula.lead = chain.lead
            if chain.arrow:
                formula.arrow = chain.arrow.text
                formula.reason = f"{chain.arrow.note} {formula.reason}".strip()
        if signs and not all(map(_is_balanced, sides[index : index + 2])):
            formula.doubt = "its brackets do not match"
        elif signs and displayed and not right:
            formula.doubt = "it has no right side"
        last = max((atom.row for atom in side if atom.kind not in _BLANK), default=sign.row)
        links.append((formula, sign.row if links else atoms[0].row, last))
        left = right
    for row, doubt in chain.doubts:
        _attach(Atom("doubt", doubt, atoms[0].token, row=row), links, True)
    return links


def _is_balanced(side: list[Atom]) -> bool:
    return sum((atom.kind == "open") - (atom.kind == "close") for atom in side) == 0


def _attach(note: Atom, links: list[Link], numbered_rows: bool) -> None:
    """Give a label, a reason, a name or a doubt to the formulas of its row."""
    found = [formula for formula, first, last in links if first <= note.row <= last]
    if note.kind == "label" and not numbered_rows:
        found = [formula for formula, _, _ in links]
    found = found or [formula for formula, first, _ in links if first <= note.row][-1:]
    found = found or [formula for formula, _, _ in links[:1]]
    inner = {id(formula.previous) for formula in found}
    for formula in found:
        if note.kind == "doubt":
            formula.doubt = formula.doubt or note.text
        elif note.kind == "tag":
            formula.reason = f"{formula.reason} {note.text}".strip()
        elif note.kind == "label" and id(formula) not in inner:
            formula.labels.append(note.text)
        elif note.kind == "name" and note.note in formula.left + formula.right:
            formula.names.append((note.text, note.note))
    if note.kind == "doubt":  # a right side in doubt is also the left side of the next link
        doubted = {id(formula) for formula in found}
        for formula, _, _ in links:
            if id(formula.previous) in doubted:
                formula.doubt = formula.doubt or note.text
