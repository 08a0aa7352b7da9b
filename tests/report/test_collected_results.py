"""What counts as a result of a proof file, and which of its lines are run."""

import pytest

import sgaproof as sga

HEAD = 'import sys\nimport sgaproof as sga\nS = sga.Setting("a > 0")\neasy = S.prove("a**2 > 0")\n'
GUARD = 'if __name__ == "__main__":\n'


@pytest.fixture
def statuses(tmp_path):
    def check(text):
        (path := tmp_path / "paper.py").write_text(HEAD + text)
        return {record.label: record.status for record in sga.check(path)}

    return check


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ('out = {"main": [S.prove("a**3 > 0")]}', {"out[main][0]": "proved"}),
        ('out = [S.prove("a**3 > 0")]\nout.append(out)', {"out[0]": "proved"}),
        ('out = [easy, S.assume("b > 0"), sga.result("3.37")]', {}),
        ('facts = [S.admit("a < 1")]\nlast = S.prove("a**2 < 1", facts)', {"last": "assumed"}),
        ('S.admit("a < 1")', {"step at line 5": "assumed"}),
        (GUARD + '    S.prove("a < 1")', {"line 6": "refuted"}),
        (GUARD + '    S.use(easy, label="again")\n    sys.exit()', {"again": "proved"}),
        (GUARD + '    S.prove("a >= 0")\n    sys.exit(1)', {"line 7": "unknown"}),
        (
            GUARD + '    S.prove("a >= 0", label="sign")\n    sga.check(__file__)',
            {"sign": "proved"},
        ),
        (GUARD + '    open("no such folder/plot.png").close()', {}),
    ],
)
def test_the_results_of_a_file(statuses, text, more):
    assert statuses(text) == {"easy": "proved", **more}


def test_a_guarded_step_may_lie_in_a_neighbour(statuses, tmp_path):
    (tmp_path / "lemmas.py").write_text('def finish(S):\n    S.admit("a < 1", label="hard")\n')
    text = f"import lemmas\n{GUARD}    lemmas.finish(S)"
    assert statuses(text) == {"easy": "proved", "hard": "assumed"}
