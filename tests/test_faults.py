"""The tool that makes deliberate faults, tried on a module of one function."""

import ast

from faults import ROOT, faults_in, surviving_faults

SOURCE = "def area(width: int | None, height):\n    return width * height / 2\n"


def test_the_faults_do_not_depend_on_names_or_layout():
    renamed = "def size(\n    a,\n    b,\n):\n    '''Half of it.'''\n    return (a*b)/2  # a triangle\n"
    assert [fault.wrong for fault in faults_in(SOURCE)] == ["width * height * 2", "width / height", "3"]
    assert [fault.wrong for fault in faults_in(renamed)] == ["a * b * 2", "a / b", "3"]


def test_every_fault_in_a_real_module_is_a_different_valid_program():
    source = (ROOT / "course_utils/mds.py").read_text("utf-8")
    faulty = [fault.source for fault in faults_in(source)]
    assert len(faulty) > 20 and ast.unparse(ast.parse(source)) not in faulty
    for program in faulty:
        compile(program, "mds.py", "exec")


def test_a_weak_test_lets_a_fault_survive(tmp_path):
    module = tmp_path / "triangle.py"
    module.write_text(SOURCE)
    # With a height of 1, this test cannot tell multiplying from dividing.
    (tmp_path / "test_it.py").write_text("from triangle import area\ndef test(): assert area(4, 1) == 2\n")
    survivors = surviving_faults(tmp_path, module, ["test_it.py"])
    assert [fault.wrong for fault in survivors] == ["width / height"]
    assert module.read_text() == SOURCE
