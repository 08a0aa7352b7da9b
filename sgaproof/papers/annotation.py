"""A copy of a paper with a mark beside each step, and the findings at its end."""

import os
import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from sgaproof.files import check_outputs, write_output
from sgaproof.language import escape_latex
from sgaproof.papers.document import Document, Place
from sgaproof.papers.source.tokens import tokenize
from sgaproof.papers.verdicts import WORST_FIRST, Step, Summary

# The colours of a box and of what it holds
RED, AMBER, GREY = "{.78,.1,.1}{1,1,1}", "{1,.85,.5}{.35,.2,0}", "{.85,.85,.85}{.2,.2,.2}"
GREEN, BLUE, PALE = "{.85,.95,.86}{0,.42,.15}", "{.85,.91,1}{0,.3,.7}", "{.95,.95,.95}{.4,.4,.4}"

# The colours, the sign and the meaning of each status.
MARKS = {
    "refuted": (RED, r"\times", "an exact instance of the setting breaks it"),
    "suspect": (RED, "!", "an exact instance meets all that was read and breaks it"),
    "conditional": (AMBER, r"\ast", "proved under a condition that was not found in force"),
    "unknown": (AMBER, "?", "neither proved nor broken"),
    "unread": (GREY, "?", "it could not be read"),
    "follows": (BLUE, r"(\sgatick)", "proved from earlier steps, not all of them proved"),
    "proved": (GREEN, r"\sgatick", "proved from the definitions and assumptions"),
    "definition": (PALE, r"\mathsf{def}", "taken as given"),
}
SETTLED = ("follows", "proved", "definition")

# Only the package color is asked for, so that the copy compiles with any preamble.
# A mark changes no font, as a change would reach the rest of its formula.
_DEFINITIONS = r"""\makeatletter
\@ifundefined{colorbox}{\RequirePackage{color}}{}
\def\sgatick{\@ifundefined{checkmark}{\surd}{\checkmark}}
\DeclareRobustCommand\sgamark[2]{\mbox{\fboxsep1.2pt\kern3pt\csname sga@#1\endcsname{#2}}}
\def\sga@mark#1#2#3#4{\raisebox{0.8pt}{\colorbox[rgb]{#1}{\makebox[1.3em]{\color[rgb]{#2}%
  \rule[-1pt]{0pt}{0.68em}\smash{$\scriptstyle{#3}\mathsf{#4}$}}}}}
\newcommand\sgaentry[1]{\par\medskip\noindent\hangindent2em\relax#1\par\nopagebreak}
\newcommand\sgarow[2]{{\leftskip8em\relax\noindent\llap{\makebox[6em][l]{#1}}\ttfamily#2\par}}
"""
_INPUT = re.compile(
    r"\\(?:(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{[^{}]*\}|input|include|subfile)"
    r"(?:\s*\{[^{}]*\}|\s+[^\s{}\\%]+)"
)
_LOAD = re.compile(r"(\\(?:usepackage|documentclass) *(?:\[[^\]]*\])? *\{)([^{}%\n]*)")
_UNSAFE = re.compile(r"[%#{}\\~^\n]")
Edit = tuple[int, int, str]  # what replaces the text between two offsets


def annotate(
    document: Document,
    steps: Sequence[Step],
    summaries: Sequence[Summary],
    out: Path,
    force: bool = False,
) -> None:
    """Write the copy, with the included files in their places. No source is ever replaced."""
    folder = document.main.parent
    check_outputs(out, inputs=[folder / file for file in document.files], force=force)
    steps = sorted(steps, key=lambda step: WORST_FIRST.index(step.status))
    found = [step for step in steps if step.status not in SETTLED]
    numbers = {id(step): str(number) for number, step in enumerate(found, 1)}
    edits: dict[str, list[Edit]] = defaultdict(list)
    for step in steps:
        mark, at = _mark(step.status, numbers.get(id(step), "")), step.formula.at
        edits[step.formula.place.file].append((at, at, f"{{{mark}}}"))
    text = _inlined(document, document.main.name, edits)
    start, end = _body(text)
    looks = "".join(
        f"\\def\\sga@{status}{{\\sga@mark{colours}{{{sign}}}}}\n"
        for status, (colours, sign, _) in MARKS.items()
    )
    findings = "\n".join(_findings(document, steps, summaries, numbers))
    if "{beamer}" in text[: start.start]:
        findings = f"\\begin{{frame}}[allowframebreaks]\n{findings}\n\\end{{frame}}"
    copy = [
        "% Written by sgaproof; edit the proofs in the paper itself, and not in this copy.\n",
        _moved(text[: start.start], document, out),
        f"{_DEFINITIONS}{looks}\\makeatother\n",
        text[start.start : end],
        f"\n\\clearpage\n{findings}\n",
        text[end:],
    ]
    write_output(out, "".join(copy).encode(errors="surrogateescape"), force)


def _mark(status: str, number: str = "") -> str:
    return f"\\sgamark{{{status}}}{{{number}}}"


def _live(pattern: str, text: str) -> list[re.Match[str]]:
    """The matches of a command that are in no comment."""
    found = list(re.finditer(pattern, text))
    live = {token.at for token in tokenize(text, "")} if found else set()
    return [command for command in found if text.index("\\", command.start()) in live]


def _body(text: str) -> tuple[range, int]:
    r"""Where `\begin{document}` stands, and where the text after it ends."""
    found = _live(r"\\(begin|end)\s*\{document\}", text)
    start = next((range(*command.span()) for command in found if command[1] == "begin"), range(0))
    ends = (command.start() for command in found if command[1] == "end")
    return start, next((end for end in ends if end >= start.stop), len(text))


def _part(text: str, is_inner: bool) -> str:
    """What TeX reads of an included file. One that is a document of its own gives its body."""
    if is_inner and _live(r"\\documentclass\b", text):
        start, end = _body(text)
        text = text[start.stop : end]
    for command in reversed(_live(r"(?m)(^ *)?\\endinput\b", text)):
        rest = "" if command[1] is not None else "\\relax" + text[command.end() :]
        text = text[: command.start()] + rest
    return text.rstrip()


def _inlined(
    document: Document, file: str, edits: dict[str, list[Edit]], is_inner: bool = False
) -> str:
    text, changes = document.files[file], list(edits[file])
    is_inner = is_inner or bool(_live(r"\\documentclass\b", text))
    for (source, at), included in document.inclusions.items():
        if source == file and (command := _INPUT.match(text, at)):
            inside = included and _part(_inlined(document, included, edits, is_inner), is_inner)
            page = "\\clearpage\n" * command[0].startswith("\\include")
            changes.append((at, command.end(), f"{page}{inside}\n{page}\\relax "))
    parts, done = [], 0
    for start_at, end_at, new in sorted(changes, key=lambda change: change[:2]):
        parts += [text[done:start_at], new]
        done = max(done, end_at)
    return "".join([*parts, text[done:]])


def _moved(preamble: str, document: Document, out: Path) -> str:
    """Let the copy find the paper's style files and pictures."""
    way = Path(os.path.relpath(document.main.parent.resolve(), out.parent.resolve())).as_posix()
    folders = {posixpath.join(way, posixpath.dirname(file), "") for file in document.files} - {"./"}
    searched = "".join(f"{{{each}}}" for each in sorted(folders) if not _UNSAFE.search(each))

    def relocated(command: re.Match[str]) -> str:  # or TeX would prefer a package of that name
        suffix = ".cls" if "documentclass" in command[1] else ".sty"
        names = (name.strip() for name in command[2].split(","))
        paths = [f"{way}/{name}" if name + suffix in document.files else name for name in names]
        return f"{command[1]}{','.join(paths)}" if way in "".join(paths) else command[0]

    if way != "." and not re.search("[ ,]", way) and not _UNSAFE.search(way):
        preamble = _LOAD.sub(relocated, preamble)
    return (
        f"\\makeatletter\\def\\input@path{{{searched}}}\\makeatother\n" * bool(searched) + preamble
    )


def _findings(
    document: Document, steps: Sequence[Step], summaries: Sequence[Summary], numbers: dict[int, str]
) -> Iterable[str]:
    yield r"\begingroup\normalfont\footnotesize\raggedright\parskip0pt\parindent0pt"
    yield r"{\large\bfseries Findings of sgaproof\par}\medskip"
    counts = Counter[str](step.status for step in steps)
    for status, (_, _, meaning) in MARKS.items():
        if counts[status]:
            yield rf"{_mark(status)} \textbf{{{counts[status]} {status}}}: {meaning}\par"
    for step in steps:
        if id(step) in numbers:
            yield _entry(step.status, numbers[id(step)], "", step.formula.place)
            instance = "; ".join(f"{name} = {value}" for name, value in step.counterexample.items())
            yield from _rows(
                ("why", step.message),
                ("read as", step.read_as),
                ("needs", "; ".join(step.needs)),
                ("left over", step.residual),
                ("instance", instance),
                ("mend", step.mend),
            )
    for place, gap in document.gaps:
        yield _entry("unread", "", "", place)
        yield from _rows(("why", gap))
    for summary in summaries:
        yield _entry(summary.status, "", f"{summary.theorem.name}: ", summary.theorem.place)
        yield from _rows(
            ("why", summary.message),
            *(("says", text) for text in summary.read_as),
            *(("uses", f"{text} ({at})") for at, text in summary.used),
            ("open", ", ".join(map(str, summary.open))),
        )
    yield r"\par\endgroup"


def _entry(status: str, number: str, name: str, place: Place) -> str:
    words = rf"\textbf{{{_literal(name)}{status}}}, \texttt{{{_literal(str(place))}}}"
    return rf"\sgaentry{{{_mark(status, number)} {words}}}"


def _rows(*rows: tuple[str, str]) -> list[str]:
    return [rf"\sgarow{{{word}}}{{{_literal(text)}}}" for word, text in rows if text]


def _literal(text: str) -> str:
    """Text that is set as it is. Papers redefine the commands of accents, so none is used."""
    return "\\allowbreak{}".join(
        "".join(map(_character, part)) for part in re.findall(r"\S{1,30}\s*|\s+", text[:2000])
    ) + "..." * (len(text) > 2000)


def _character(character: str) -> str:
    if character.isascii():
        if character in '\\{}$&#^_~%"<>|`':
            return f"\\char{ord(character)}{{}}"
        return character if character.isprintable() else " "
    latex = escape_latex(character)
    if latex.startswith("\\ensuremath") and "mathbb" not in latex and "frac" not in latex:
        return latex
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return "".join(map(_character, plain or {"⟪": "[", "⟫": "]", "–": "-"}.get(character, "?")))
