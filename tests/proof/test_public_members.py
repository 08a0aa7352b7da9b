"""A setting, a result and an error show a user only what is documented."""

import inspect
import re
from functools import cached_property

import pytest

import sgaproof as sga


def public(thing):
    return sorted(name for name in dir(thing) if not name.startswith("_"))


def own_members(cls):
    return [(cls, name) for name in public(cls) if name not in dir(Exception)]


def names(members):
    return [f"{cls.__name__}.{name}" for cls, name in members]


MEMBERS = [*own_members(sga.Setting), *own_members(sga.Result), *own_members(sga.ProofError)]
METHODS = [member for member in MEMBERS if inspect.isfunction(getattr(*member))]


@pytest.mark.parametrize("cls, name", METHODS, ids=names(METHODS))
def test_a_public_method_has_an_example_and_explains_its_arguments(cls, name):
    method = getattr(cls, name)
    text = inspect.getdoc(method) or ""
    prose, prompt, _ = text.partition(">>> ")
    assert prose and prompt
    _, *arguments = inspect.signature(method).parameters
    quoted = " ".join(re.findall(r"`[^`]*`|^    \*{0,2}\w+: ", prose, re.MULTILINE))
    assert set(arguments) <= {*re.findall(r"\w+", quoted), "using", "label"}


def test_a_public_property_has_a_docstring():
    found = {name: getattr(cls, name) for cls, name in MEMBERS}
    properties = {n: p for n, p in found.items() if isinstance(p, property | cached_property)}
    assert "status" in properties and [n for n, p in properties.items() if not p.__doc__] == []


def test_no_other_state_is_public_after_a_proof():
    S = sga.Setting("0 < mu < 1")
    S.update(S.process("x"), "mu*x(k)")
    result = S.prove("norm(x(k + 1)) <= norm(x(k))", label="shorter")
    assert result.status == "proved" and result.steps
    with pytest.raises(sga.ProofError) as caught:
        S.prove("mu > 1")

    def state(thing):
        return {name for name in public(thing) if not hasattr(type(thing), name)}

    assert state(S) == {"index", "now", "past", "seconds"}
    assert state(result) == {"statement", "label"}
    assert state(caught.value) == {"goal", "seconds"}
    plain = {name for cls, name in MEMBERS if isinstance(getattr(cls, name), str | bool | None)}
    assert plain == {"title", "printed", "erratum", "own"}


@pytest.mark.parametrize("name", ["kind", "value", "context", "reason"])
def test_the_internals_of_a_result_cannot_be_reached_by_a_public_name(name):
    assert not hasattr(sga.Setting().prove("0 < 1"), name)


def test_each_step_keeps_its_annotations_as_text():
    """Arguments are checked by that text, so a theory must import `annotations`."""
    for name, step in inspect.getmembers(sga.Setting, inspect.isfunction):
        kinds = () if name.startswith("_") else step.__annotations__.values()
        assert all(isinstance(kind, str) for kind in kinds), name
