"""The mutants of a module: those of mutmut's operators, and of a few that remove a check.

Imports, annotations (but for a schema's limits), docstrings and the text of errors are left alone.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import libcst as cst
import libcst.matchers as m
from mutmut.mutation.mutators import mutation_operators

SWAPS = {"all": "any", "any": "all", "min": "max", "max": "min"}
SWAPS |= {"all_of": "any_of", "any_of": "all_of", "forall": "exists", "exists": "forall"}
SCHEMA = m.FunctionDef(decorators=[m.Decorator(m.Name("_axiom") | m.Name("_cited"))])
# Types, imports and the text of an error decide nothing.
INERT = m.OneOf(
    m.Annotation(),
    m.Import(),
    m.ImportFrom(),
    m.AnnAssign(annotation=m.Annotation(m.Name("TypeAlias"))),
    m.Assign(targets=[m.AssignTarget(m.Name("__all__"))]),
)
TOKEN = re.compile(r'""".*?"""|#[^\n]*|("[^"\n]*"|\w+|[<>=!*|]+|\S)', re.DOTALL)  # no comments
CONTEXT = 4  # tokens on each side of a change, in a mutant's name


class Mutant(NamedTuple):
    name: str  # the definition and the change, with no line number
    source: str


def removals(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """Drop a refusal, a call, an operand, an element, a filter or a schema's limit."""
    match node:
        case cst.Raise() | cst.Expr(value=cst.Call()):
            yield cst.Pass()
        case cst.BooleanOperation() | cst.BinaryOperation():
            for side in (node.left, node.right):
                yield side.with_changes(
                    lpar=[*node.lpar, *side.lpar], rpar=[*side.rpar, *node.rpar]
                )
        case cst.Tuple() | cst.List() | cst.Set() | cst.Dict() if len(node.elements) > 1:
            for dropped in node.elements:
                yield node.with_changes(elements=[e for e in node.elements if e is not dropped])
        case cst.CompFor(ifs=[_, *_]):
            yield node.with_changes(ifs=[])
        case cst.MatchCase(guard=cst.BaseExpression()):
            yield node.with_changes(guard=cst.Name("True"))
        case cst.Name(value=name) if name in SWAPS:
            yield node.with_changes(value=SWAPS[name])
        case cst.FunctionDef() if m.matches(node, SCHEMA):
            for parameter in node.params.params:
                if not m.matches(parameter.annotation, m.Annotation(m.Name("Term"))):
                    yield node.with_deep_changes(parameter.annotation.annotation, value="Term")


def changes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    yield from removals(node)
    for kind, name, operator in mutation_operators:
        # One garbling of each string is enough.
        if isinstance(node, kind) and name not in ("string.lower", "string.upper"):
            yield from operator(node)


def paths(*path: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, ...]]:
    """Each node that can matter, after its ancestors."""
    if not m.matches(path[-1], INERT):
        yield path
        for child in () if isinstance(path[-1], cst.Raise) else path[-1].children:
            yield from paths(*path, child)


class Replace(cst.CSTTransformer):
    def __init__(self, path: tuple[cst.CSTNode, ...], new: cst.CSTNode) -> None:
        self.ancestors, self.old, self.new = path[:-1], path[-1], new

    def on_visit(self, node):
        return node in self.ancestors

    def on_leave(self, original_node, updated_node):
        return self.new if original_node is self.old else updated_node


def shared(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def difference(before: str, after: str) -> str:
    """The change among its neighbours, as `a « old → new » b`, whatever the layout."""
    old, new = ([*filter(None, TOKEN.findall(text))] for text in (before, after))
    start = shared(old, new)
    end = shared(old[start:][::-1], new[start:][::-1])
    left, right = old[max(start - CONTEXT, 0) : start], old[len(old) - end :][:CONTEXT]
    removed, added = old[start : len(old) - end], new[start : len(new) - end]
    return " ".join([*left, "«", *removed, "→", *added, "»", *right])


def mutants(source: str) -> Iterator[Mutant]:
    module = cst.parse_module(source)
    seen = {source}
    for statement in module.body:
        before = module.code_for_node(statement)
        for path in paths(statement):
            place = [n.name.value for n in path if isinstance(n, cst.ClassDef | cst.FunctionDef)]
            for new in changes(path[-1]):
                after = module.code_for_node(statement.visit(Replace(path, new)))
                if (mutated := source.replace(before, after)) not in seen:
                    seen.add(mutated)
                    yield Mutant(
                        f"{'.'.join(place) or 'top'}: {difference(before, after)}", mutated
                    )
