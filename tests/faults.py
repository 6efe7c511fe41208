"""Mutation testing: put one deliberate fault at a time into a module, and see whether a test fails.

    python tests/faults.py course_utils/mds.py                  every function in the module
    python tests/faults.py course_utils/mds.py double_center    only the functions that you name

The faults are made from the module's syntax tree, so there is no list of them to keep up to date.
All the work is done in a temporary copy of the project.

A fault that survives shows a missing test, unless it cannot change a result: think of a block size
that is one larger. So read the survivors, and decide for each one.
"""

import argparse
import ast
import copy
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
COPIED_FOLDERS = "course_utils", "data", "tests"
TESTS_OF_THE_MATHEMATICS = "test_*.py", "lle", "_fast", "_input"  # inside tests/course_utils

WRONG_OPERATOR = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
WRONG_FUNCTION = {"min": "max", "minimum": "maximum", "any": "all", "mean": "sum"}
WRONG_FUNCTION |= {wrong: right for right, wrong in WRONG_FUNCTION.items()}


@dataclass(frozen=True)
class Fault:
    """One wrong version of a module."""

    function: str
    line: int
    right: str
    wrong: str
    source: str  # the whole module, with the fault in it


def changed(node, **fields):
    """Return a copy of a node of the syntax tree, with other values in some of its fields."""
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def wrong_versions(node):
    """Yield the mistakes that a programmer could make in place of this expression or statement."""
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign() if type(node.op) in WRONG_OPERATOR:
            yield changed(node, op=WRONG_OPERATOR[type(node.op)]())
        case ast.Compare(ops=[first, *others]) if type(first) in WRONG_OPERATOR:
            yield changed(node, ops=[WRONG_OPERATOR[type(first)](), *others])
        case ast.UnaryOp():  # a minus or a `not` is forgotten
            yield node.operand
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int() | float()):
            yield ast.Constant(node.value + 1)
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute() if node.attr in WRONG_FUNCTION:
            yield changed(node, attr=WRONG_FUNCTION[node.attr])
        case ast.Call():
            if len(node.args) == 1:  # a step is forgotten: f(x) becomes x
                yield from (argument for argument in node.args if not isinstance(argument, ast.Starred))
            for forgotten in node.keywords:
                yield changed(node, keywords=[kept for kept in node.keywords if kept is not forgotten])
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Subscript()]):
            yield ast.Pass()


def nodes_that_compute(node):
    """Yield every node below this one, except for type annotations and the wording of errors."""
    if isinstance(node, ast.Raise | ast.JoinedStr | ast.arg):
        return
    yield node
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "returns", None) and child is not getattr(node, "annotation", None):
            yield from nodes_that_compute(child)


def source_with(tree, right, wrong):
    """Return the module's source, with one node replaced."""
    # deepcopy takes its second argument for the copies that it has already made.
    return ast.unparse(copy.deepcopy(tree, {id(right): wrong}))


def faults_in(source, only=()):
    """Yield the faults in a module's functions and methods, or in those that `only` names."""
    tree = ast.parse(source)
    methods = [member for node in tree.body if isinstance(node, ast.ClassDef) for member in node.body]
    for function in tree.body + methods:
        if isinstance(function, ast.FunctionDef) and (not only or function.name in only):
            for node in (node for statement in function.body for node in nodes_that_compute(statement)):
                for wrong in wrong_versions(node):
                    faulty = source_with(tree, node, wrong)
                    yield Fault(function.name, node.lineno, ast.unparse(node), ast.unparse(wrong), faulty)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """As a pytest plugin, write down which of the module's functions each test calls."""
    module, called = os.environ["FAULTS_MODULE"], set()

    def note_call(frame, event, _):
        if frame.f_code.co_filename == module:
            called.add(frame.f_code.co_name)

    sys.settrace(note_call)
    threading.settrace(note_call)
    try:
        return (yield)
    finally:
        sys.settrace(None)
        with open("calls.jsonl", "a", encoding="utf-8") as file:
            print(json.dumps([item.nodeid.split("[")[0], sorted(called)]), file=file)


def run_pytest(project, arguments, timeout=None, **variables):
    """Run tests in the copy of the project, and stop at the first failure."""
    path = os.pathsep.join([str(project), str(Path(__file__).parent)])
    command = [sys.executable, "-B", "-m", "pytest", "-xq", "-p", "no:cacheprovider", *arguments]
    environment = os.environ | variables | {"PYTHONPATH": path}
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, timeout=timeout)


def tests_by_function(project, module, tests):
    """Run the tests without a fault, and return {name of a function: the tests that call it}."""
    run = run_pytest(project, ["-p", "faults", *tests], FAULTS_MODULE=str(module))
    if run.returncode:
        sys.exit(f"The tests must pass before a fault is put in, but they fail:\n{run.stdout.decode()}")
    callers = {}
    for line in (project / "calls.jsonl").read_text("utf-8").splitlines():
        test, functions = json.loads(line)
        for function in functions:
            callers.setdefault(function, set()).add(test)
    (project / "calls.jsonl").unlink()
    return callers


def survives(project, module, fault, tests, timeout):
    """Return True if the tests still pass with the fault. An endless loop counts as a failure."""
    original = module.read_bytes()
    module.write_text(fault.source, "utf-8")
    try:
        return run_pytest(project, tests, timeout).returncode == 0
    except subprocess.TimeoutExpired:
        return False
    finally:
        module.write_bytes(original)


def surviving_faults(project, module, tests, only=(), timeout=300):
    """Try each fault against the tests that call its function, and return the faults that no test caught."""
    faults = list(faults_in(module.read_text("utf-8"), only))
    if not faults:
        sys.exit(f"There is nothing to change in {module.name}. Check the names of the functions.")
    callers, survivors = tests_by_function(project, module, tests), []
    for fault in faults:
        # Python cannot see the calls to a compiled function, so for those all the tests are run.
        survived = survives(project, module, fault, sorted(callers.get(fault.function, tests)), timeout)
        verdict = "SURVIVED" if survived else "caught  "
        print(f"{verdict} {module.name}:{fault.line}  {fault.right}  ->  {fault.wrong}", flush=True)
        if survived:
            survivors.append(fault)
    print(f"{len(survivors)} of {len(faults)} faults survived.")
    return survivors


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("module", type=Path, help="a file in course_utils")
    parser.add_argument("functions", nargs="*", help="put faults only into these functions")
    parser.add_argument("--tests", nargs="+", type=Path, help="test files; by default all of the mathematics")
    arguments = parser.parse_args()
    tests = arguments.tests or [
        path for pattern in TESTS_OF_THE_MATHEMATICS for path in (ROOT / "tests/course_utils").glob(pattern)
    ]
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder).resolve()
        for name in COPIED_FOLDERS:
            shutil.copytree(ROOT / name, project / name)
        shutil.copy(ROOT / "pyproject.toml", project)
        module = project / arguments.module.resolve().relative_to(ROOT)
        tests = [str(path.resolve().relative_to(ROOT)) for path in tests]
        sys.exit(bool(surviving_faults(project, module, tests, arguments.functions)))


if __name__ == "__main__":
    main()
