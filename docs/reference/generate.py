"""Write the pages in this folder from the docstrings, with pdoc. `make generated` runs this."""

import re
import sys
from collections import defaultdict
from importlib import import_module
from inspect import Parameter, Signature, signature
from pathlib import Path

from pdoc import doc, docstrings

PACKAGES = ["", ".language", ".search", ".lectures", ".strategies"] + [
    f".theories.{theory}" for theory in ("functions", "operators", "sequences", "complex")
]
# A name goes on the page of the folder that defines it.
PAGES = {
    "setting": ("Setting", ["setting"]),
    "results": ("Results, errors and assumptions", ["proof", "automation", "errors"]),
    "theories": ("Theories", ["theories"]),
    "terms": ("Terms", ["language", "kernel"]),
    "claims": ("Single claims", ["search"]),
    "instances": ("Instances and property tests", ["instances", "strategies"]),
    "numerics": ("Simulation", ["numeric"]),
    "lectures": ("The lectures, and reports", ["lectures", "report", "papers"]),
}
NOTE = "Generated from the docstrings. The examples take `import sgaproof as sga` as read."


def public_names():
    """Each exported object once, under the shortest name by which it is imported."""
    found = {}
    for package in PACKAGES:
        module = import_module(f"sgaproof{package}")
        vars(module).update(
            {name: getattr(module, name) for name in module.__all__}
        )  # some are lazy
        for name, member in doc.Module(module).members.items():
            if not name.startswith("_") and not isinstance(member, doc.Module):
                member = constant(name, module) if isinstance(member, doc.Variable) else member
                path = f"sgaproof{package}.{name}" if package else f"sga.{name}"
                found.setdefault(id(getattr(module, name)), (path, member))
    return dict(found.values())


def constant(name, package):
    """pdoc does not follow a constant to the module whose source describes it."""
    value = getattr(package, name)
    homes = (m for key, m in [*sys.modules.items()] if key.startswith("sgaproof."))
    entries = (doc.Module(m).members.get(name) for m in homes if vars(m).get(name) is value)
    described = (entry for entry in entries if entry and entry.docstring != type(value).__doc__)
    entry = next(entry for entry in described if entry.docstring)
    entry.taken_from = entry.modulename, name
    return entry


def members(entry):
    """The public members of a class, with those that it inherits from sgaproof."""
    every = entry.members.items() if isinstance(entry, doc.Class) else ()
    own = {name: m for name, m in every if m.taken_from[0].startswith("sgaproof")}
    return {name: m for name, m in sorted(own.items()) if not name.startswith("_")}


def parameters(entry, is_member):
    """What a function takes, or a class whose example calls it; else None."""
    if isinstance(entry, doc.Class):
        called = re.search(rf"(?m)^(>>>|\.\.\.) (?!class ).*\b{entry.name}\(", entry.docstring)
        return parameters(entry.members["__init__"], True) if called else None
    if not isinstance(entry, doc.Function):
        return None
    taken = [*signature(entry.obj).parameters.values()][is_member and not entry.is_staticmethod :]
    return [parameter.replace(annotation=Parameter.empty) for parameter in taken]


def markdown(docstring):
    text = re.sub(r"(?m)^###### (.*):$", r"\1:\n", docstrings.google(docstring))
    unquoted = re.sub(r"(?m)^>(?: |$)", "", text)
    fenced = re.sub(r"(?m)^>>> .*(?:\n.+)*", r"```python\n\g<0>\n```", unquoted)
    return re.sub(r"\n{3,}", "\n\n", fenced).strip()


def homes(names):
    """The class under which each member is described: the most general one that has it."""
    classes = (entry for entry in names.values() if isinstance(entry, doc.Class))
    found = {}
    for entry in sorted(classes, key=lambda entry: len(entry.obj.__mro__)):
        for own, member in members(entry).items():
            found.setdefault((own, member.docstring), entry.name)
    return found


def section(name, entry, home, level=2):
    taken = parameters(entry, level > 2)
    yield f"{'#' * level} `{name}{'' if taken is None else Signature(taken)}`"
    yield markdown(entry.docstring)
    by_home = defaultdict(dict)
    for own, member in members(entry).items():
        if member.docstring:
            by_home[home[own, member.docstring]][own] = member
    described = by_home.pop(entry.name, {})
    for other, shared in by_home.items():
        yield f"It has {', '.join(f'`{own}`' for own in shared)} as `{other}` does."
    for own, member in described.items():
        yield from section(f"{entry.name}.{own}", member, home, level + 1)


def pages():
    page_of = {folder: page for page, (_, folders) in PAGES.items() for folder in folders}
    parts, home = defaultdict(list), homes(names := public_names())
    for name, entry in names.items():
        parts[page_of[entry.taken_from[0].split(".")[1]]] += section(name, entry, home)
    texts = {page: [f"# {title}", NOTE, *parts[page]] for page, (title, _) in PAGES.items()}
    index = "\n".join(f"- [{title}]({page}.md)" for page, (title, _) in PAGES.items())
    texts["README"] = ["# Reference", NOTE, index]
    return {f"{page}.md": "\n\n".join(filter(None, text)) + "\n" for page, text in texts.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
