from faults import ROOT, faults


def test_each_listed_fault_still_names_one_place_in_the_code():
    for module, _, right, wrong in faults():
        source = (ROOT / "course_utils" / module).read_text("utf-8")
        assert source.count(right) == 1, (module, right)
        compile(source.replace(right, wrong), module, "exec")
