"""`sga.labels` and `sga.show`."""

import subprocess
import sys

import pytest

import sgaproof as sga


@pytest.mark.long
def test_show_prints_what_the_command_prints_and_labels_derives_nothing():
    program = (
        "import sgaproof as sga; from sgaproof.lectures import sections; repr(sga.labels());"
        "assert not any(part.derive.cache_info().currsize for part in sections());"
        "sga.show('3.4')"
    )
    ours, command = (
        subprocess.run([sys.executable, *args], capture_output=True, text=True, check=True).stdout
        for args in (["-c", program], ["-m", "sgaproof", "show", "3.4"])
    )
    assert ours == command and "Used by" in ours


def test_labels_are_in_order_and_can_be_searched():
    every = sga.labels()
    assert len(every) == len(set(every)) and every.index("3.47") < every.index("3.90")
    assert set(repr(every).replace("=", " ").split()) >= set(every)
    assert "3.87" in sga.labels("MU_O") and "3.47" not in sga.labels("mu_o")
    assert "3.47" in sga.labels("Lemma 3.1") and "3.141" not in sga.labels("Lemma 3.1")
    assert repr(sga.labels("no such words")) == "[]"


def test_show_takes_a_result(capsys):
    sga.show("3.47")
    by_label = capsys.readouterr().out
    sga.show(sga.result("3.47"))
    assert capsys.readouterr().out == by_label
    S = sga.Setting("0 < mu < 1")
    first = S.prove("mu**2 < mu", label="[first]")
    first.at_most("mu + 1", label="second")
    sga.show(first)
    shown = capsys.readouterr().out
    assert shown.startswith("([first])") and "Used by   second" in shown


@pytest.mark.parametrize(("label", "message"), [(3.9, "a label is text"), ("a.py", "is a file")])
def test_show_refuses_what_is_no_label(label, message):
    with pytest.raises(sga.InputError, match=message):
        sga.show(label)
