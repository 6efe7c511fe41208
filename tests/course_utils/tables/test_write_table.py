"""What `write_table` saves, as other programs see it."""

import openpyxl
import pandas as pd
import pytest

from course_utils import read_table, write_table

IDS = [1234567890123456789, 9007199254740993, -1234567890123456789]


def saved_as_text(table, path):
    write_table(table, path)
    saved = (pd.read_excel if path.suffix == ".xlsx" else pd.read_csv)(path, header=None, dtype=str)
    return saved.fillna("").to_numpy().tolist()


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize(
    "index, expected",
    [
        (None, [["x"], ["5"], ["7"]]),
        (["ash", "elm"], [["", "x"], ["ash", "5"], ["elm", "7"]]),
        ([4, 2], [["", "x"], ["4", "5"], ["2", "7"]]),
        (pd.RangeIndex(2, name="day"), [["day", "x"], ["0", "5"], ["1", "7"]]),
        (pd.Index([5, 7], name="x"), [["x"], ["5"], ["7"]]),
        (
            pd.MultiIndex.from_tuples([("a", 1), ("a", 2)], names=["site", "day"]),
            [["site", "day", "x"], ["a", "1", "5"], ["a", "2", "7"]],
        ),
    ],
)
def test_an_index_is_saved_if_it_says_something(tmp_path, name, index, expected):
    assert saved_as_text(pd.DataFrame({"x": [5, 7]}, index=index), tmp_path / name) == expected


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_long_ids_keep_every_digit(tmp_path, name):
    table = pd.DataFrame({"id": IDS, "parent": pd.array([IDS[0], None, 7], "Int64"), "x": [0.5, 1.5, 4.25]})
    _, *rows = saved_as_text(table, tmp_path / name)
    assert [row[:2] for row in rows] == [[str(IDS[0])] * 2, [str(IDS[1]), ""], [str(IDS[2]), "7"]]
    assert read_table(tmp_path / name)["id"].tolist() == list(map(str, IDS))


def test_written_labels_stay_text(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "007", "@x", "Björk"], "x": [-1.5, 2, 3, 4]})
    write_table(table, tmp_path / "map.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "map.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (text, "s") for text in ["=name", *table["=name"]]
    ]
    write_table(table, tmp_path / "map.csv")
    lines = (tmp_path / "map.csv").read_text("utf-8").splitlines()
    assert lines == ["\ufeff'=name,x", "'=1+1,-1.5", "007,2", "'@x,3", "Björk,4"]
