"""The commands on single claims and on saved proofs."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from sgaproof.cli.output import Force, Json, complain, counting, write_json, write_text
from sgaproof.cli.results import check_text_output
from sgaproof.errors import InputError
from sgaproof.files import read_text, write_output
from sgaproof.statuses import exit_status

Given = Annotated[
    list[str] | None, typer.Option(metavar="H", help="A hypothesis; repeat it for each.")
]
Vectors = Annotated[
    list[str] | None, typer.Option(metavar="a,b", help="The names that are vectors.")
]
Timeout = Annotated[float, typer.Option(metavar="S", help="Seconds to allow.")]


def _names(lists: list[str] | None) -> list[str]:
    return " ".join(lists or []).replace(",", " ").split()


def _one_claim(context: typer.Context, claim: str | None) -> None:
    """A claim may begin with a minus sign, so a mistyped option arrives as an extra argument."""
    words = [claim, *context.args]
    if "-h" in words:
        write_text(context.get_help())
        raise typer.Exit
    if context.args:
        raise InputError(
            f"expected one claim, but got {', '.join(map(repr, words))}\n"
            "put the claim in quotes, and --given before each hypothesis; --help lists the options"
        )


def prove(
    context: typer.Context,
    claim: Annotated[
        str | None, typer.Argument(metavar="CLAIM", help="An inequality, as text or LaTeX.")
    ] = None,
    given: Given = None,
    vectors: Vectors = None,
    timeout: Timeout = 5,
    file: Annotated[
        Path | None, typer.Option(metavar="F.jsonl", help="Many claims, one on each line.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Processes for --file; by default, one a core.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="F.json", help="Save the certificate, for recheck.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Prove or refute a claim, or a file of claims."""
    from sgaproof import search

    _one_claim(context, claim)
    if file is not None:
        if claim is not None or given or vectors or save:
            raise InputError("--file takes no CLAIM, --given, --vectors or --save")
        raise typer.Exit(_prove_file(file, timeout, workers, as_json))
    if claim is None:
        raise InputError('give a claim, as in: sgaproof prove "2*x*y <= x**2 + y**2"')
    if claim.endswith(".jsonl"):
        raise InputError(f"for a file of claims, write: sgaproof prove --file {claim}")
    check_text_output(save, ".json", force)
    verdict = search.prove(claim, given or [], _names(vectors), timeout)
    write_json(verdict.to_dict()) if as_json else write_text(repr(verdict))
    if save and verdict.certificate:
        write_output(save, verdict.certificate.to_json(), force)
    elif save:
        complain(f"{save} was not written, since there is no certificate")
    raise typer.Exit(exit_status([verdict.status]))


def _prove_file(file: Path, timeout: float, workers: int | None, as_json: bool) -> int:
    from sgaproof.search import prove_file
    from sgaproof.search.claims.values import point_to_text

    verdicts, counts = prove_file(file, timeout, workers), Counter[str]()
    with counting(len(verdicts)) as advance:
        for verdict in verdicts:
            counts[verdict.status] += 1
            advance()
            if as_json:
                write_json(verdict.to_dict())
                continue
            detail = f"at {point_to_text(verdict.point)}" if verdict.point else verdict.message
            detail = "on the word of z3" if verdict.basis == "z3" else detail
            claim = verdict.statement and str(verdict.statement.claim)
            words = "\n    ".join(filter(None, [claim, detail]))
            write_text(f"{verdict.id}: {verdict.status}: {words}")
    if not as_json:
        write_text(", ".join(f"{count} {status}" for status, count in counts.most_common()))
    return exit_status(counts)


def step_range(
    context: typer.Context,
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="What a small step should give.")],
    step: Annotated[str, typer.Option(metavar="NAME", help="The step-size.")] = "mu",
    given: Given = None,
    vectors: Vectors = None,
    in_terms_of: Annotated[
        list[str] | None, typer.Option(metavar="a,b", help="The names that the ceiling may use.")
    ] = None,
    timeout: Timeout = 20,
    as_json: Json = False,
) -> None:
    """Find and prove a step ceiling under which a claim holds."""
    from sgaproof import search

    _one_claim(context, claim)
    parameters = _names(in_terms_of) if in_terms_of else None
    found = search.step_range(claim, step, given or [], _names(vectors), timeout, parameters)
    write_json(found.to_dict()) if as_json else write_text(repr(found))
    raise typer.Exit(exit_status([found.status]))


def recheck(
    file: Annotated[Path, typer.Argument(metavar="F.json", help="What --save wrote.")],
    timeout: Timeout = 60,
    as_json: Json = False,
) -> None:
    """Replay a saved certificate or proof, with no solver."""
    from sgaproof.instances.saved import replay

    verdict = replay.recheck(read_text(file), timeout)
    write_json(verdict.to_dict()) if as_json else write_text(repr(verdict))
    raise typer.Exit(exit_status([verdict.status]))
