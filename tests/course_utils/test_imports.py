"""Imports run one way, from the top layers down, and form no circle. Imports inside functions count too."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from course_utils.paths import PACKAGE

# A part may import from its own layer and from the layers below it. Whatever is not listed is mathematics.
LAYERS = [
    {"_input", "paths"},
    {"_fast"},
    {"mathematics"},
    {"datasets", "tables"},
    {"plots"},
    {"explore", "checks"},
    {"project"},
    {"course_tools"},
]
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("course_utils", "course_tools")
    for path in (PACKAGE.parent / package).rglob("*.py")
}


def imports_of(module):
    """Return our own modules that this module imports."""
    path, imported = FILES[module], set()
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                imported.add(f"{source}.{alias.name}" if f"{source}.{alias.name}" in FILES else source)
    return imported & FILES.keys()


# course_utils/__init__.py only lists the parts. It imports each of them on first use.
IMPORTS = {module: imports_of(module) - {"course_utils"} for module in FILES if module != "course_utils"}


def layer_of(module):
    part = "course_tools" if module.startswith("course_tools") else module.split(".")[1]
    numbers = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    return numbers.get(part, numbers["mathematics"])


def test_imports_form_no_circle():
    order = list(TopologicalSorter(IMPORTS).static_order())  # this raises an error that lists any circle
    assert order.index("course_utils._fast.tiles") < order.index("course_utils.isomap")


def test_no_module_imports_from_a_layer_above_it():
    upward = [
        (module, imported)
        for module in IMPORTS
        for imported in IMPORTS[module]
        if layer_of(imported) > layer_of(module)
    ]
    assert upward == []
