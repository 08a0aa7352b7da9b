import re
import shutil
import subprocess

import pytest


@pytest.fixture
def typeset(tmp_path):
    """Compile, and require that no line is overfull and no reference is left open."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def typeset(source):
        (tmp_path / "paper.tex").write_text(source, encoding="ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper"]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
        )
        assert done.returncode == 0, done.stdout[-1500:]
        assert not re.findall(r"Overfull.*", done.stdout)
        anchors = re.findall(r"\\sga(?:anchor|result)\{(sga:[^}]*)\}", source)
        assert len(anchors) == len(set(anchors))
        assert set(re.findall(r"\\sgalink\{(sga:[^}]*)\}", source)) <= set(anchors)

    return typeset
