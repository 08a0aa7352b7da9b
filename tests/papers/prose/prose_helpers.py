"""A few lines of LaTeX as an outline, with each statement in a short spelling."""

import re
import tempfile
from pathlib import Path

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import outline
from sgaproof.papers.source import read_document

KINDS = ("theorem", "lemma", "corollary", "assumption", "definition", "remark", "example")
PREAMBLE = (
    r"\documentclass{article}\newcommand{\E}{\mathbb{E}}\newcommand{\R}{\mathbb{R}}"
    + "".join(rf"\newtheorem{{{kind}}}{{{kind.title()}}}" for kind in KINDS)
)


def read(body):
    """`<lemma> ... </lemma>` stands for an environment."""
    body = re.sub(r"<(/?)([a-z]{4,})>", lambda m: rf"\{'end' if m[1] else 'begin'}{{{m[2]}}}", body)
    with tempfile.TemporaryDirectory() as folder:
        main = Path(folder) / "main.tex"
        main.write_text(f"{PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}", "utf-8")
        return outline(read_document(main)).statements


def squeezed(latex):
    return re.sub(r"\\mathbb|\\mathcal|[\\{} ]", "", latex)


def short(statement):
    says = getattr(statement, "says", statement)
    if says is None:
        return "?" + squeezed(",".join(statement.mentions))
    if isinstance(says, Formula):
        sign = {r"\le": "<=", r"\ge": ">=", r"\in": "~"}.get(says.relation, says.relation)
        return squeezed(says.left + sign + says.right)
    return f"{says.name}({squeezed(','.join(says.arguments).rstrip(','))})"


def told(statement):
    """With the first letter of its role, and what it is stated for."""
    parts = [statement.role[0].upper(), short(statement)]
    parts += ["for", squeezed(",".join(statement.for_all))] if statement.for_all else []
    parts += ["if", *map(short, statement.conditions)] if statement.conditions else []
    return " ".join(parts) + " here" * statement.local


def in_force(statement):
    """With its givens, and after a bar those that are doubtful."""
    doubtful = ["|", *map(short, statement.doubtful)] if statement.doubtful else []
    return f"{short(statement)} [{' '.join([*map(short, statement.givens), *doubtful])}]"


def lines(name):
    return (Path(__file__).parent / f"{name}.txt").read_text("utf-8").splitlines()


def table(name):
    """The rows of a file: a line of LaTeX, and under it what is expected."""
    text = (Path(__file__).parent / f"{name}.txt").read_text("utf-8")
    return [tuple(map(str.strip, row.split("\n->"))) for row in text.strip().split("\n\n")]
