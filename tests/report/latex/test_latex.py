import re
from pathlib import Path

import pytest
from derivation_files import DERIVATIONS, FILES

import sgaproof as sga
from sgaproof.provenance import marked
from sgaproof.report import errata, latex
from sgaproof.report.latex.macros import macro_name

ARTICLE = (
    r"\documentclass[12pt]{article}\usepackage{amsmath,amssymb}%s\begin{document}%s\end{document}"
)
AWKWARD = r'''
r"""50% of $x_1$ & #2: \input{other} ~ ^ é ≤ Ж {"""
import sgaproof as sga
S = sga.Setting("0 < mu < 1", "L > 0", notation={"mu": r"\eta"})
S.define("c_1", "mu*L/2")
S.define("C_1", "2*mu*L")
S.prove("c_1 < C_1", label="a_b}%\\" + "long" * 40 + "\n\\end{document}")
S.admit("mu < L", label="[1]")
S.chain("(mu + L + x + y + z)**4").expand(label="wide")
S.prove("(" + " + ".join(f"x_{k}**2" for k in range(40)) + ")/L >= 0", label="fraction")
'''


@pytest.fixture
def awkward(tmp_path):
    (tmp_path / "awkward.py").write_text(AWKWARD, encoding="utf-8")
    report = sga.check(tmp_path / "awkward.py")
    assert not any(record.failure for record in report)
    return report


def test_the_exported_lectures_are_current():
    exported = (DERIVATIONS / "lectures.tex").read_text(encoding="ascii")
    current = marked(latex.document(sga.check(symbolic=True), whole=True).encode()).decode()
    pairs = zip(exported.splitlines(), current.splitlines(), strict=False)
    assert next((pair for pair in pairs if pair[0] != pair[1]), None) is None, "run make generated"
    assert len(exported) == len(current), "run make generated"


def test_the_exported_lectures_compile(typeset):
    typeset((DERIVATIONS / "lectures.tex").read_text(encoding="ascii"))


def test_one_bound_stands_alone(typeset):
    source = latex.document(sga.check("3.90", symbolic=True))
    assert all(part in source for part in [r"0 < \nu \le \delta", r"\mu_{o} = \min", "Fermat"])
    typeset(source)


def test_a_fragment_fits_a_narrow_page_with_no_other_package(typeset):
    source = latex.fragment(sga.check("3.46", "3.73", "a1", "mu_o", "3.90", "3.166", symbolic=True))
    assert r"\documentclass" not in source
    typeset(ARTICLE % ("", source))


@pytest.mark.parametrize("name", ["heavy_ball", "loopless_svrg"])
def test_a_paper_gives_an_appendix(typeset, name):
    typeset(latex.document(sga.check(FILES[name])))


def test_awkward_text_and_long_formulas_compile(typeset, awkward):
    source = latex.document(awkward)
    assert r"\input" not in source and source.count(r"\end{document}") == 1
    typeset(source)


def test_macros_give_each_constant_in_the_users_notation(typeset, awkward):
    source = latex.macros(awkward)
    assert r"\newcommand{\SGAcOne}{\ensuremath{\frac{\eta L}{2}}}" in source
    assert r"\newcommand{\SGACOne}{\ensuremath{2 \eta L}}" in source
    typeset(ARTICLE % (source, r"\SGAcOne, $\SGACOne$, \SGAOne"))


def test_a_statement_with_long_conditions_fits_a_narrow_page_as_a_macro(typeset):
    source = latex.macros(
        sga.check("3.90", "3.95", "3.105", "3.156", "sa-theorem-7", symbolic=True)
    )
    statements = re.findall(r"% the statement .*\n\\newcommand\{(\\\w+)\}", source)
    assert len(statements) == 5
    typeset(ARTICLE % (source, "".join(rf"\[{macro}\]" for macro in statements)))


def test_a_macro_is_named_by_letters():
    names = ["alpha", "a1", "mu_o", "one-step"]
    assert [*map(macro_name, names)] == [r"\SGAalpha", r"\SGAaOne", r"\SGAmuO", r"\SGAoneStep"]


def test_the_errata_stand_alone(typeset):
    source = latex.errata_document(errata.faults(["E3", "E6"]))
    assert "Counterexample" in source and "as corrected in" in source
    typeset(source)


def test_two_papers_that_share_labels_keep_them_apart(typeset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a", "b":
        source = f'import sgaproof as sga\nbound = sga.Setting().prove("{name}**2 >= 0")'
        Path(f"{name}.py").write_text(source)
    report = sga.check("a.py", "b.py")
    assert all(f"{name}^{{2}}" in latex.macros(report) for name in "ab")
    typeset(latex.document(report))


USERS_CLASS = r"""
import sgaproof as sga

class Short(sga.Assumption):
    sentence = r"100% of {T} is \input{{other}} & ≤ {c}-short"

    def __init__(self, T, c):
        self.T, self.c = T, c

    def hypotheses(self, S):
        yield S.for_all("x", f"norm(T(x)) <= ({self.c})*norm(x)")
        yield S.for_all("x", "0 <= dot(T(x), x)")

S = sga.Setting("0 <= q <= 1")
S.assume(Short(S.vector_field("T"), "1 - q"))
S.vector("a")
S.prove("norm(T(a)) <= norm(a)", label="shorter")
"""


def test_a_sentence_is_escaped_and_comes_with_all_its_formulas(typeset, tmp_path):
    (tmp_path / "short.py").write_text(USERS_CLASS, encoding="utf-8")
    source = latex.document(sga.check(tmp_path / "short.py"))
    [meaning] = re.findall(r"100\\% of .* \$\(1 - q\)\$-short, in the sense that (.*)", source)
    assert r"\le (1 - q) \lVert x \rVert" in meaning and r"\rangle \ge 0" in meaning
    assert r"\input" not in source
    typeset(source)
