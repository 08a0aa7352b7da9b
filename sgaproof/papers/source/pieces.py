"""The rows of a display, each parted where one formula could end and another begin."""

from dataclasses import dataclass, field
from itertools import pairwise

from sgaproof.papers.source.atoms import BLANKS, Atom, awaits_operand, last_of, latex, visible


@dataclass
class Piece:
    """Words, an arrow, or mathematics with no parting comma or wide space outside its brackets."""

    after: list[Atom]  # what parts it from the piece before, or from the start of the row
    atoms: list[Atom] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)  # where its relations are among the atoms
    closed: bool = False  # by a comma or a full stop
    inside: bool = False  # it starts within brackets that an earlier row opened

    @property
    def first(self) -> Atom:
        return self.atoms[0]

    @property
    def is_math(self) -> bool:
        return self.first.kind not in ("words", "arrow")

    @property
    def is_open(self) -> bool:
        """Whether more must follow."""
        last = last_of(self.atoms)
        return bool(last and last.kind in ("sign", "relation", "open")) or awaits_operand(
            self.atoms
        )

    def parted_by(self, *kinds: str) -> bool:
        return any(atom.kind in kinds for atom in self.after)

    def sides(self) -> list[list[Atom]]:
        bounds = pairwise([-1, *self.signs, len(self.atoms)])
        return [self.atoms[start + 1 : stop] for start, stop in bounds]

    def join(self, other: "Piece") -> None:
        self.atoms += other.after
        self.signs += [len(self.atoms) + index for index in other.signs]
        self.atoms += other.atoms
        self.closed = other.closed


def rows(atoms: list[Atom]) -> list[list[Piece]]:
    _punctuate(atoms)
    balanced = is_balanced(atoms)
    found: list[list[Piece]] = [[Piece([])]]
    depth, previous = 0, ""
    for atom in atoms:
        row, kind = found[-1], atom.kind
        if kind == "relation" and not balanced and previous in ("column", "row"):
            depth, row[-1].inside = 0, False  # a lost bracket spoils one side, not all the rest
        previous = previous if kind in ("space", "gap") else kind
        if kind == "row":
            found.append([Piece([], inside=depth > 0)])
        elif not row[-1].atoms and (kind in BLANKS or (kind == "comma" and not depth)):
            row[-1].after.append(atom)
        elif depth == 0 and kind in ("comma", "gap", "column"):
            row.append(Piece([atom]))
        else:
            if depth == 0 and kind in ("arrow", "words", "quantifier") and row[-1].atoms:
                row.append(Piece([]))
            if depth == 0 and kind == "relation":
                row[-1].signs.append(len(row[-1].atoms))
            row[-1].atoms.append(atom)
            if depth == 0 and kind in ("arrow", "words"):
                row.append(Piece([]))
            depth = max(0, depth + (kind == "open") - (kind == "close"))
    return [pieces for row in found if (pieces := _mended(row))]


def is_balanced(atoms: list[Atom]) -> bool:
    return sum((atom.kind == "open") - (atom.kind == "close") for atom in atoms) == 0


def _punctuate(atoms: list[Atom]) -> None:
    """Tell full stops from decimal points, and turn the brackets of the interval ]0, 1[."""
    for atom, after in pairwise([*atoms, None]):
        if atom and atom.text == "." and (not after or after.kind not in ("term", "sign")):
            atom.kind = "comma"
    for index in [index for index, atom in enumerate(atoms[:-2]) if atom.text == "."]:
        if all(atom.text == "." for atom in atoms[index : index + 3]):
            for atom, text in zip(atoms[index : index + 3], ("\\dots", " ", " "), strict=True):
                atom.kind, atom.text = "space" if text == " " else "term", text
    for comma, first, second in zip(atoms, atoms[1:], atoms[2:], strict=False):
        if (comma.text, first.text, second.text) == (",", ".", "."):  # as in k = 0, 1,..
            first.kind, first.text, second.kind, second.text = "term", "\\dots", "space", " "
    for atom, after in pairwise([*visible(atoms), None]):
        if atom and atom.text == "\\in" and after and after.text == "]":
            after.kind, after.text = "open", "("
        elif atom and atom.text == "[" and (after is None or after.kind == "comma"):
            atom.kind, atom.text = "close", ")"


def _mended(row: list[Piece]) -> list[Piece]:
    """Join what only alignment, wide spaces or the commas of a list had parted."""
    parts: list[Piece] = []
    for piece in row:
        if parts and piece.parted_by("comma"):
            parts[-1].closed = True
        if piece.atoms and parts and _goes_on(parts[-1], piece):
            parts[-1].join(piece)
        elif piece.atoms:
            parts.append(piece)
    lists: list[Piece] = []
    for index, piece in enumerate(parts):
        if lists and _in_list(lists[-1], piece, parts[index + 1 : index + 2]):
            lists[-1].join(piece)
        else:
            lists.append(piece)
    return lists


def _goes_on(last: Piece, piece: Piece) -> bool:
    if piece.first.kind == "words" and last.is_open:
        piece.first.kind = "term"  # as in a \le \text{the rest}
    if last.first.kind == "words" and piece.first.kind == "relation" and not last.closed:
        last.first.kind = "term" if not piece.parted_by("gap") else "words"
    if not (last.is_math and piece.is_math) or piece.first.kind == "quantifier":
        return False
    if piece.first.kind == "relation":
        return not (last.closed and last.signs)
    if last.closed or last.is_open:
        return not last.closed
    if last.first.kind == "quantifier":
        return len(visible(last.atoms)) == 1
    if piece.first.kind == "sign" and not latex(piece.atoms[:2]).startswith("//"):
        return not (last.signs and piece.signs and piece.first.text == "-")
    wide = piece.parted_by("gap") or sum(atom.kind == "column" for atom in piece.after) > 1
    return not last.signs and not (wide and piece.signs)


def _in_list(last: Piece, piece: Piece, following: list[Piece]) -> bool:
    r"""Whether the comma between two pieces is that of `x, y \in C` or of `k = 0, 1, \dots`."""
    if not (last.is_math and piece.is_math) or piece.first.kind == "quantifier":
        return False
    if not any(atom.text == "," for atom in piece.after):
        return False
    if not last.signs:
        left = visible(piece.sides()[0])
        is_name = len(left) <= 3 or any(atom.text in (":", "\\colon") for atom in left[:4])
        return last.first.kind != "quantifier" or (is_name and not piece.parted_by("gap"))
    if piece.signs or piece.parted_by("gap", "column"):
        return False
    heads_next = any(each.signs and not each.parted_by("gap", "column") for each in following)
    is_range = "\\dots" in latex(last.atoms[-8:] + piece.atoms) or piece.first.text.isdigit()
    return is_range or not heads_next
