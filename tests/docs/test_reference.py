"""Each public name has its arguments explained and an example, and the reference is current."""

import re
from pathlib import Path

import pytest
from pdoc import doc
from reference import generate

FOLDER = Path(generate.__file__).parent
SAID_ONCE = {"S", "using", "label"}  # in the docstring of `Setting`


@pytest.fixture(scope="module")
def entries():
    names = generate.public_names()
    inner = (
        (f"{n}.{own}", m) for n, of in names.items() for own, m in generate.members(of).items()
    )
    return names, dict(inner)


def test_the_pages_are_current():
    stored = {page.name: page.read_text(encoding="utf-8") for page in FOLDER.glob("*.md")}
    assert stored == generate.pages(), "run `make generated`"


def test_each_name_and_each_method_has_an_example(entries):
    names, members = entries
    called = {n: e for n, e in members.items() if isinstance(e, doc.Function)}
    called |= {n: e for n, e in names.items() if not isinstance(e, doc.Variable)}
    examples = "".join(entry.docstring for entry in names.values())

    def is_shown(name, entry):  # a method may be shown in the example of its class
        owner = names.get(name.rpartition(".")[0])
        return ">>>" in entry.docstring or (owner and f"{entry.name}(" in examples)

    lacking = [name for name, entry in called.items() if not is_shown(name, entry)]
    lacking += [name for name, entry in (names | called).items() if not entry.docstring]
    assert not lacking, " ".join(lacking)


def test_each_argument_is_explained(entries):
    missing = [
        f"{name}: {argument.name}"
        for is_member, group in enumerate(entries)
        for name, entry in group.items()
        for argument in generate.parameters(entry, is_member) or ()
        if argument.name not in SAID_ONCE
        and not re.search(rf"\b{argument.name}\b", entry.docstring)
    ]
    assert not missing, "; ".join(missing)
