"""`sgaproof check main.tex` on papers with planted errors, and on sources without labels.

    python benchmarks/papers.py [--save FOLDER] [--verbose] [--once] [FOLDER | FILE.tex ...]
    python benchmarks/papers.py --thesis [PAGES]

A paper is labelled if it has a truth.tsv beside it. Each run is a fresh process, the first with no
stored proof. On a busy machine read the CPU time. The exit status is 1 if a false step holds.
"""

import argparse
import csv
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import cycle, islice, product
from math import ceil
from pathlib import Path
from time import monotonic, process_time

FOLDER = Path(__file__).with_suffix("")
HOLDS, ACCUSED = {"proved", "follows"}, {"suspect", "refuted"}
SETTLED = HOLDS | {"conditional", "definition"}
FALSE = {"false", "inherits"}
# Each column is a count, and the count that it is a share of.
LABELLED = {
    "steps read": "steps",
    "true steps that hold": "true",
    "false steps that hold": "false or inherits",
    "errors accused": "false",
    "true steps accused": "true",
}
UNLABELLED = dict.fromkeys(["steps read", "hold, conditional or definition", "accused"], "steps")
PAGES_OF_ALPHA = 7  # as a chapter


def check(main, cache):
    """The row of each step, and the wall and CPU seconds that they took."""
    command = [sys.executable, "-m", "sgaproof", "check", str(main), "--json"]
    environment = os.environ | {"SGAPROOF_CACHE": str(cache)}
    before, start = os.times(), monotonic()
    run = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if run.returncode not in (0, 1, 3) or not run.stdout:
        print(f"{main} was not checked: {run.stderr.strip()}", file=sys.stderr)
    seconds = monotonic() - start, sum(os.times()[2:4]) - sum(before[2:4])
    return [json.loads(line) for line in run.stdout.splitlines()], seconds


def place(row):
    return f"{row['file']}:{row['line']}"


def score(labels, rows):
    """The counts, and each step whose verdict is not the best: how bad that is, and its row."""
    truth = {place(label): label["truth"] for label in labels}
    found = {place(row): row for row in rows}
    counts, remarks = Counter(), []
    for label in labels:
        row = found.get(place(label), label | {"status": "unread", "message": "no step here"})
        status, kind = row["status"], label["truth"]
        # A false step may follow from another one, if it says so.
        excused = status == "follows" and any(truth.get(u) in FALSE for u in row["uses"])
        outcomes = {
            "steps": True,
            kind: True,
            "false or inherits": kind in FALSE,
            "steps read": status != "unread",
            "true steps that hold": kind == "true" and status in HOLDS,
            "false steps that hold": (
                kind in FALSE and status in HOLDS | {"definition"} and not excused
            ),
            "errors accused": kind == "false" and status in ACCUSED,
            "true steps accused": kind == "true" and status in ACCUSED,
        }
        counts.update(name for name, met in outcomes.items() if met)
        if outcomes["false steps that hold"] or outcomes["true steps accused"]:
            remarks.append((f"WRONG: {kind}", row))
        elif status not in {"true": HOLDS, "definition": SETTLED}.get(kind, ACCUSED | HOLDS):
            remarks.append((f"missed: {kind}", row))
    return counts, remarks


def tally(rows):
    """As `score`, without labels."""
    counts = Counter(steps=len(rows))
    for row in rows:
        counts["steps read"] += row["status"] != "unread"
        counts["hold, conditional or definition"] += row["status"] in SETTLED
        counts["accused"] += row["status"] in ACCUSED
    unsettled = (row for row in rows if row["status"] not in SETTLED)
    return counts, [("to read" if r["status"] in ACCUSED else "missed", r) for r in unsettled]


def edits(main, labels):
    """Edit a paper as its author might, and give the name of each edit once it is made."""
    for label in labels[len(labels) // 2 :] + labels:
        file, number = main.parent / label["file"], int(label["line"]) - 1
        lines = file.read_text(encoding="utf-8").split("\n")
        if label["truth"] == "true" and (sign := re.match(r".*\\leq?\b[ &}]*", lines[number])):
            break
    else:
        raise SystemExit(f"{main.parent.name} has no true inequality to edit: use --once")
    # The mended step is not the old one, whose proof is still stored.
    for name, put_in in ("to recheck a flipped sign", "-"), ("to recheck it mended", "1 - 1 +"):
        lines[number] = f"{sign[0]} {put_in} {sign.string[sign.end() :]}"
        file.write_text("\n".join(lines), encoding="utf-8")
        yield name
    sentence = "\\begin{document}\n\nWe thank the referees.\n\n"
    main.write_text(main.read_text("utf-8").replace(r"\begin{document}", sentence, 1), "utf-8")
    yield "to recheck moved lines"


def measure(main, name, options):
    """The counts of one paper, with its seconds among them."""
    with tempfile.TemporaryDirectory() as scratch:
        cache, labels = Path(scratch, "cache"), None
        if (table := main.with_name("truth.tsv")).exists():
            labels = [*csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t")]
            main = shutil.copytree(main.parent, Path(scratch, "paper", name)) / main.name
        rows, (wall, cpu) = check(main, cache)
        counts, remarks = score(labels, rows) if labels else tally(rows)
        counts.update({"steps wall": wall, "steps CPU": cpu})
        for edit in edits(main, labels) if labels and not options.once else ():
            _, (wall, cpu) = check(main, cache)
            counts.update({edit: 1, f"{edit} wall": wall, f"{edit} CPU": cpu})
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
        text = "".join(json.dumps(row) + "\n" for row in rows)
        (options.save / f"{name}.jsonl").write_text(text, encoding="utf-8")
    for remark, row in remarks:
        if options.verbose or not remark.startswith("missed"):
            said = f"{remark}, {row['status']}: {row.get('message', '')}"
            print(f"{name}/{place(row)}: {said}", file=sys.stderr, flush=True)
    return counts


def print_table(columns, papers):
    """Seconds are for each step that is counted, and for each recheck."""
    total = sum(papers.values(), Counter())
    timed = [key.removesuffix(" wall") for key in total if key.endswith(" wall")]
    titles = [*columns, *(f"s {'a step' if key == 'steps' else key} (CPU)" for key in timed)]
    print(f"\n| | {' | '.join(titles)} |\n" + "| --- " * (len(titles) + 1) + "|")
    for name, counts in [*papers.items(), ("all", total)]:
        cells = [name]
        for part, whole in columns.items():
            share = f" ({counts[part] / counts[whole]:.0%})" if counts[whole] else ""
            cells.append(f"{counts[part]}/{counts[whole]}" + share * (name == "all"))
        for key in timed:
            number, wall, cpu = counts[key], counts[f"{key} wall"], counts[f"{key} CPU"]
            cells.append(f"{wall / number:.2f} ({cpu / number:.2f})" if number else "")
        print(f"| {' | '.join(cells)} |")


def write_thesis(folder, pages):
    """Alpha's sections again and again, in other letters, so that few formulas are met twice."""
    preamble, body = (FOLDER / "alpha" / "main.tex").read_text("utf-8").split(r"\begin{document}")
    body = body[body.index(r"\section") : body.index(r"\end{document}")]
    steps = [r"\gamma", r"\eta", r"\alpha", r"\beta"]
    letters = cycle(product(steps, ["f", "F", "J", "h"], ["x", "w", "z", "u", "v"]))
    inputs = ""
    for number, (step, cost, point) in enumerate(islice(letters, ceil(pages / PAGES_OF_ALPHA))):
        text = re.sub(r"\\(label|ref|eqref)\{", rf"\g<0>{number}:", body).replace(r"\gamma", step)
        for old, new in ("f", cost), ("x", point):
            text = re.sub(rf"(?<![A-Za-z\\]){old}(?![A-Za-z])", new, text)
        (folder / f"chapter{number}.tex").write_text(f"\\chapter{{Variation}}\n{text}", "utf-8")
        inputs += f"\\input{{chapter{number}}}\n"
    shutil.copy(FOLDER / "alpha" / "macros.tex", folder)
    text = f"{preamble.replace('{article}', '{report}')}\\begin{{document}}\n{inputs}"
    (main := folder / "main.tex").write_text(text + "\\end{document}\n", "utf-8")
    return main


def read_thesis(pages):
    """Time all that comes before the proving, up to the term of each displayed claim."""
    with tempfile.TemporaryDirectory() as folder:
        main = write_thesis(Path(folder), pages)
        start, before = monotonic(), process_time()
        from sgaproof.papers.prose import outline
        from sgaproof.papers.settings import Settings
        from sgaproof.papers.source import read_document

        document = read_document(main)
    paper = outline(document)
    settings = Settings(paper)
    claims = [statement for statement in paper.statements if statement.role == "claim"]
    read = sum(not settings.at(claim).unread for claim in claims)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    print(
        f"{pages} pages: {read} of {len(claims)} claims read in {monotonic() - start:.1f} s"
        f" ({process_time() - before:.1f} s CPU) and {megabytes:.0f} MB"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("papers", nargs="*", type=Path, default=sorted(FOLDER.glob("*/main.tex")))
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep each paper's JSON")
    parser.add_argument("--verbose", action="store_true", help="list the undecided steps too")
    parser.add_argument("--once", action="store_true", help="leave out the rechecks after edits")
    parser.add_argument("--thesis", nargs="?", type=int, const=300, metavar="PAGES")
    options = parser.parse_args()
    if options.thesis:
        from sgaproof.search import budget

        with budget.collecting_seldom():  # as a check does
            return read_thesis(options.thesis)
    files = [(path / "main.tex" if path.is_dir() else path).resolve() for path in options.papers]
    names = [file.parent.name if file.stem == "main" else file.stem for file in files]
    if missing := [str(file) for file in files if not file.is_file()]:
        parser.error(f"there is no {', '.join(missing)}")
    if len(set(names)) < len(names):
        parser.error("two of the papers have the same name")
    labelled, unlabelled = {}, {}
    for file, name in zip(files, names, strict=True):
        papers = labelled if file.with_name("truth.tsv").exists() else unlabelled
        papers[name] = measure(file, name, options)
    for columns, papers in (LABELLED, labelled), (UNLABELLED, unlabelled):
        if papers:
            print_table(columns, papers)
    return int(any(counts["false steps that hold"] for counts in labelled.values()))


if __name__ == "__main__":
    sys.exit(main())
