"""Claims as people type them, in text, LaTeX or SymPy, to terms; and terms back to all three."""

from sgaproof.kernel.terms import Term
from sgaproof.language.claims import Claim, read_claim
from sgaproof.language.layout import Piece, latex_lines, latex_pieces, latex_width
from sgaproof.language.names import escape_latex, escape_markdown, name_to_latex
from sgaproof.language.parser import parse
from sgaproof.language.printer import to_latex, to_text
from sgaproof.language.symbolic import from_sympy, to_sympy
from sgaproof.language.tidying import cancel, tidy

Term.printer = to_text

__all__ = [
    "Claim",
    "Piece",
    "cancel",
    "escape_latex",
    "escape_markdown",
    "from_sympy",
    "latex_lines",
    "latex_pieces",
    "latex_width",
    "name_to_latex",
    "parse",
    "read_claim",
    "tidy",
    "to_latex",
    "to_sympy",
    "to_text",
]
