"""Only what sgaproof wrote is replaced unasked, and outputs are checked before the work."""

import io
import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from PIL import Image

from sgaproof.errors import InputError
from sgaproof.files import check_outputs, write_output
from sgaproof.provenance import RUN_COLUMNS, marked, origin

PROOF = 'open("ran", "w").close()\nS.prove("mu < 2", label="small")'
COMMANDS = [["latex", "-o"], ["latex", "--fragment", "-o"], ["check", "--save"]]
RUN = ",".join(RUN_COLUMNS) + "\n1,1,0.1,2.0,4.0,0.0,0.0,2.0,\n1,2,0.1,inf,1e-05,nan,0.0,,\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_is_replaced_only_while_it_is_as_sgaproof_wrote_it(run, proof, command):
    command, out = [*command, "out", proof(PROOF)], Path("out")
    out.write_text("my own paper")
    refused = run(*command)
    assert refused.status == 2 and "did not write" in refused.err and "--force" in refused.err
    assert out.read_text() == "my own paper" and not Path("ran").exists()

    assert run(*command, "--force").status == run(*command).status == 0
    written = out.read_bytes()
    out.write_bytes(written.replace(b"\n", b"\r\n"))
    assert run(*command).status == 0 and out.read_bytes() == written

    out.write_bytes(edited := written.replace(b"small", b"little"))
    refused = run(*command)
    assert refused.status == 2 and "was edited" in refused.err and out.read_bytes() == edited


def test_a_marked_proof_replays_and_printed_latex_is_marked_too(run, proof):
    file = proof(PROOF)
    run("check", file, "--save", "proof.json")
    assert "checksum" in json.loads(Path("proof.json").read_text())["mark"]
    assert run("recheck", "proof.json").status == 0
    run("latex", file, "-o", "out.tex")
    assert run("latex", file).out == Path("out.tex").read_text()


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("nowhere/out.tex", "no folder"),
        ("folder", "is a folder"),
        ("locked.tex", "read-only"),
        ("to_proof.tex", "that it reads"),
        ("twin.tex", "that it reads"),
        ("dangling.tex", "no folder"),
        ("loop.tex", "cannot write"),
        ("x" * 300, "cannot write"),
    ],
    ids=lambda text: text[:15],
)
@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_bad_path_is_refused_before_the_work_even_by_force(run, proof, output, reason):
    file = proof(PROOF)
    Path("folder").mkdir()
    Path("locked.tex").touch(0o444)
    os.link(file, "twin.tex")
    for link, target in {"to_proof": file, "dangling": "no/x.tex", "loop": "loop.tex"}.items():
        os.symlink(target, f"{link}.tex")
    outcome = run("latex", file, "-o", output, "--force")
    assert outcome.status == 2 and reason in outcome.err and not Path("ran").exists()


def test_two_outputs_need_two_files(tmp_path):
    with pytest.raises(InputError, match="one file"):
        check_outputs(tmp_path / "a.png", tmp_path / "x" / ".." / "a.png", force=True)


def test_a_file_that_appears_during_the_work_is_kept(run, proof):
    file = proof('open("out.tex", "w").write("mine")\nS.prove("mu < 2", label="small")')
    assert run("latex", file, "-o", "out.tex").status == 2
    assert Path("out.tex").read_text() == "mine"


def test_an_empty_file_holds_no_work(tmp_path):
    (tmp_path / "run.csv").touch()
    write_output(tmp_path / "run.csv", RUN)
    assert (tmp_path / "run.csv").read_text() == RUN


@pytest.mark.parametrize("kind", ["png", "jpg", "svg", "pdf", "eps"])
def test_a_marked_plot_is_known_and_still_opens(kind):
    Figure(figsize=(1, 1)).savefig(plain := io.BytesIO(), format=kind)
    plot = marked(plain.getvalue())
    assert (origin(plain.getvalue()), origin(plot)) == ("foreign", "sgaproof")
    assert origin(plot[:20] + b"?" + plot[20:]) == "edited"
    if kind in ("png", "jpg"):
        Image.open(io.BytesIO(plot)).verify()
        assert Image.open(io.BytesIO(plot)).tobytes() == Image.open(plain).tobytes()
    elif kind == "svg":
        assert ElementTree.fromstring(plot).tag.endswith("svg")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RUN, "sgaproof"),
        (RUN + "checked by me\n", "edited"),
        (RUN.replace("exact_m4", "exact_m4,notes"), "edited"),
        (RUN.replace("1e-05", "1.00E-05"), "edited"),
        (RUN.replace("1,2,0.1", "1,3,0.1"), "edited"),
        ("step,mu\n1,0.1\n", "foreign"),
        ("% Written by sgaproof; edit the proofs, not this file.\n\\documentclass", "sgaproof"),
        ("\\documentclass{article}\n% Written by sgaproof; edit the proofs", "foreign"),
        ('{"format": "mine", "tool": "sgaproof"}', "foreign"),
    ],
)
def test_files_without_a_checksum_are_known_by_their_form(text, expected):
    assert origin(text.encode()) == expected


def test_the_saved_files_of_format_1_are_known():
    saved = (Path(__file__).parents[1] / "trust" / "saved").glob("*-1.json")
    assert {origin(file.read_bytes()) for file in saved} == {"sgaproof"}
