import csv
import gzip
import io
import tracemalloc
import zipfile
from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import sparse

from course_utils import pca, read_table
from course_utils.tables import read_with_lines

ROWS = [[1.5, 2], [3, 4.25], [5, 7]]


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"page {number}")
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "a,b\n1.5,2,\n3,4.25,\n5,7,\n",
        "a,b,\n1.5,2\n3,4.25\n5,7",
        ",a,b\n0,1.5,2\n1,3,4.25\n2,5,7\n",
        "Unnamed: 0,a,b\n0,1.5,2\n1,3,4.25\n2,5,7\n",
        '"a" "b"\n"1" 1.5 2\n"2" 3 4.25\n"3" 5 7\n',
        "a;b\n1,5;2\n3;4,25\n5;7\n",
        "sep=;\na;b\n1,5;2\n3;4,25\n5;7\n",
        "a, b\r 1.5, 2\r3, 4.25\r5, 7\r",
        "Sales, by shop\n\na,b\n1.5,2\n3,4.25\n5,7\n",
        "Two lines\nof title in 2026\na b\n1.5   2\n  3\t4.25\n5 7 \n",
        ",,\n,a,b\n,1.5,2\n,3,4.25\n,5,7\n",
        'a,b\n"1,5",2\n3,"4,25"\n5,7\n',
        "a,b\n$1.50,200%\n$3.00,425%\n$5.00,700%\n",
    ],
)
def test_files_as_people_save_them(read, content):
    table = read(content)
    assert list(table) == ["a", "b"] and table.to_numpy().tolist() == ROWS


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(list(product(",;\t|", ".,"))),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([[], ["Café sales, 2026; all shops"], ["Report", "", "", ""]]),
    st.tuples(*[st.booleans()] * 5),
)
def test_any_combination_gives_the_clean_table(read, marks, encoding, title, habits):
    (sep, decimal), (header, numbered, trailing, gaps, quoted) = marks, habits
    clean = [["Björk", 1.5, 2, "x; y"], ["Oars, The", -3.25, 4, "NA"], ["=1+1", 1200.5, 7, "€"]]
    rows = [[str(cell).replace(".", decimal) for cell in row] for row in clean]
    if header:
        rows = [["name", "a", "b", "note"], *rows]
        rows = [[number, *row] for number, row in zip(["", 0, 1, 2], rows, strict=True)] if numbered else rows
        rows = [title, *rows]
    rows = [[*row, ""] for row in rows] if trailing else rows
    rows = [*rows[:-1], [], [""] * 4, rows[-1], []] if gaps else rows
    text = io.StringIO()
    csv.writer(text, delimiter=sep, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL).writerows(rows)
    table = read(text.getvalue().encode(encoding))
    assert table.to_numpy().tolist() == clean
    assert not header or list(table) == ["name", "a", "b", "note"]


@pytest.mark.parametrize(
    "content",
    [
        "1.5,2\n3,4.25\n5,7\n",
        "1,5;2\n3;4,25\n5;7",
        "1.5, 2\n3, 4.25\n5, 7\n",
        "  1.5e0  2\n  3  4.25\n 5 7\n",
    ],
)
def test_without_a_header_every_row_is_data(read, content):
    assert read(content).to_numpy().tolist() == ROWS


def test_a_matrix_like_the_papers(read):
    counts = np.random.default_rng(0).poisson(0.3, (2000, 68))
    text = io.StringIO()
    np.savetxt(text, counts, fmt="%3d")
    np.testing.assert_array_equal(read(text.getvalue(), "plays.data"), counts)


def test_saved_row_numbers_become_the_index_and_row_names_stay(read):
    assert read(",a\n7,1.5\n3,2\n").index.tolist() == [7, 3]
    assert read(",a\nx,1.5\ny,2\n").to_numpy().tolist() == [["x", 1.5], ["y", 2]]


def test_nothing_is_dropped_or_retyped_silently(read, capsys):
    table = read("Title\nzip,band,x,x,empty\n01234,Oars,NA,1,\n20000,311,2.5,2,\n30000,Eels,,3,\n")
    assert table["zip"].tolist() == ["01234", "20000", "30000"] and table["band"][1] == "311"
    assert table["x"].isna().tolist() == [True, False, True] and table.shape == (3, 5)
    notes = capsys.readouterr().out
    assert "left out line 1 (Title)" in notes and "'zip'" in notes and "'band'" in notes


@pytest.mark.parametrize(
    "content, message, option, first_row",
    [
        ("a,b\n1.5,2\n3,4..25\n5,7\n6,8\n", r"line 3, column 'b' has '4\.\.25'", {"text": ["b"]}, [1.5, "2"]),
        ("a;b\n1,234;2\n3;4\n", "line 2, column 'a'.*decimal=", {"decimal": ","}, [1.234, 2]),
        ("a;b\n1.234;2\n3;4\n", "decimal=", {"decimal": ","}, [1234, 2]),
        ("land,2019,2020\nx,3.5,1\ny,2,9\n", "line 1 .*header=", {"header": True}, ["x", 3.5, 1]),
        ("x\n1,5\n2,25\n", "sep=", {"sep": ";"}, [1.5]),
        ("body mass\n1,5\n2\n3,25\n", "sep=", {"sep": ";"}, [1.5]),
        ("Counts\n1,5\n2,25\n7,3\n", "sep=", {"sep": ","}, [1, 5]),
        ("Ed Wood,,\ny,2,9\nz,3,4\n", "line 1 .*skip_rows=", {"skip_rows": 1}, ["y", 2, 9]),
        ("x,\ny,2\nz,3\n", "line 1 .*skip_rows=", {"skip_rows": 1}, ["y", 2]),
    ],
)
def test_an_unclear_file_names_the_argument_that_settles_it(read, content, message, option, first_row):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **option).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    "content, message",
    [
        ("T\n\na,b\n1,2\n\n3,oops\n5,6\n", "line 6, column 'b'"),
        ("1.5,2\n3,4..25\n5,7\n", "line 2, column 'column 2'"),
        ("a,b\n1.5,oops\n3,4\n5,6\n", "line 2, column 'b'"),
        ("1.5,2..1\n3,4\n5,7\n", "line 1, column 'column 2'"),
        ("a;b\n1,5;2\n3,5;4.25\n", "line 3, column 'b'"),
        ("a,b\n1,2\n3\n5,6\n", "line 3 has 1 cell,"),
        ("a,b\n1,2\n3,4,9\n5,6\n", "line 3 has 3 cells"),
        ("a b c\n1 2 3\n4  6\n7 8 9\n2 5 1\n", "line 3 has 2 cells"),
        ('a,b,c\nx,1,2\n"y, z",3\nw,5,6\n', "line 3 has 2 cells"),
        ('a,b\n1,x\n2,y\n3,"z\n4,w\n', "line 4 .*quotation"),
        ("a,b\n", "no rows"),
        ("\n\n", "no table"),
        (b"\xd0\xcf\x11\xe0\0\0\0", "not a text file"),
    ],
)
def test_a_fault_is_named_with_its_place(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(201_000_000)
    with pytest.raises(ValueError, match="at most 200 MB, and this file is larger than that"):
        read_table(tmp_path / "huge.csv")


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b" \r\n"])
@pytest.mark.parametrize("options", [{}, {"encoding": "utf-8"}])
def test_an_empty_file_is_called_empty(read, content, options):
    with pytest.raises(ValueError, match="the file is empty"):
        read(content, **options)


def test_workbooks(read):
    rows = [[], [None, "A title"], [], [None, "a", "b"], *([None, *row] for row in ROWS)]
    assert read(workbook(rows), "t.xlsx").to_dict("list") == {"a": [1.5, 3, 5], "b": [2, 4.25, 7]}
    with pytest.raises(ValueError, match="page 0.*page 1.*sheet="):
        read(workbook(rows, [["c"], [1.234]]), "t.xlsx")
    assert read(workbook(rows, [["c"], [1.234]]), "t.xlsx", sheet="page 1")["c"][0] == 1.234
    with pytest.raises(ValueError, match="t.xlsx cannot be read.*Save"):
        read(workbook(rows)[:300], "t.xlsx")


ROWS_OF_THREE = "".join(
    f"p{n},{'ab'[n % 2]},{n * 7 % 31}.5,{n * 11 % 29}.25,{n * 5 % 23}.5\n" for n in range(12)
)


@pytest.mark.parametrize(
    "names, rows",
    [
        ("patient,group,0,15,30", ROWS_OF_THREE),
        ("patient,group,17,4,9", ROWS_OF_THREE),
        ("nm,400.5,410.2", "1,0.5,0.25\n2,0.75,0.5\n3,0.125,0.5\n"),
        ("country,2022,2021", "A,100,90\nB,50000,51000\nC,7,9\n"),
        ("400.5,402.5,404.5", "0.11,0.21,0.15\n0.3,0.2,0.4\n"),
        ("gene,1043,872", "A,1,0\nB,5,7\nC,0,9\n"),
        ("400,410,420,430", "0.5,0.25,0.5,0.1\n0.75,0.5,0.2,0.3\n"),
    ],
)
def test_numbers_as_names_never_become_a_point(read, names, rows):
    with pytest.raises(ValueError, match="line 1 could be.*header="):
        read(f"{names}\n{rows}")
    assert list(read(f"{names}\n{rows}", header=True)) == names.split(",")
    assert len(read(ROWS_OF_THREE)) == 12


@pytest.mark.parametrize(
    "above, below, said",
    [
        ("", "Source: our lab, 2020\n", "line 6 (Source: our lab"),
        ("", ",,\nData from database: X,,\nLast updated today,,\n", "line 7 (Data from database: X), line 8"),
        ("", "Total,9.5,13.25\n\nSee the notes\n", "line 6 (Total 9.5 13.25), line 8"),
        ("# by, for, and, with\n!a,b,c\n", "!end\n", "line 1 (# by for and with), line 2 (!a b c), line 8"),
    ],
)
def test_what_is_no_row_is_left_out_and_named(read, capsys, above, below, said):
    table = read(f"{above}who,a,b\n#1 hit,1.5,2\ny,3,4.25\n# checked\n!!!,5,7\n{below}")
    assert table.to_dict("list") == {"who": ["#1 hit", "y", "!!!"], "a": [1.5, 3, 5], "b": [2, 4.25, 7]}
    (line,) = capsys.readouterr().out.splitlines()
    assert "3 rows, 3 columns; names from line" in line and "(# checked)" in line
    assert all(part in line for part in said.split(", "))


@pytest.mark.parametrize(
    "text",
    ["town,a,b\n{}Land,9,14\n", "town,a,b\n{}Median,3,5\nStd. dev.,2,2.5\n"],
)
def test_a_summary_row_is_no_point(read, text):
    assert read(text.format("x,1,2\ny,3,5\nz,5,7\n"))["town"].tolist() == ["x", "y", "z"]


def test_two_currencies_in_a_column_are_refused(read):
    with pytest.raises(ValueError, match="'price' mixes the currencies"):
        read("item,price\na,$12.00\nb,€15.00\n")


def test_a_row_that_only_looks_like_a_footer_can_be_kept(read):
    assert len(read("firm,a,b\nShell,1,2\nBP,3,5\nTotal,5,3\n", skip_footer=0)) == 3
    assert len(read("firm,a,b\nShell,1,2\nBP,3,5\nAll,4,7\n", skip_footer=1)) == 2


def test_a_row_of_units_is_a_question(read, capsys):
    content = "who,mass,height\n,kg,m\nx,1.5,2\ny,3,4.25\n"
    with pytest.raises(ValueError, match="several header rows.*skip_rows=0 for line 1"):
        read(content)
    assert (
        read(content, skip_rows=0)["mass"].tolist() == [1.5, 3] and "line 2 (kg m)" in capsys.readouterr().out
    )


def test_a_row_of_dashes_is_no_point_and_a_saved_series_has_its_name(read, capsys):
    assert len(read("a,b\n-,-\n1,2\n3,4\n")) == 2 and "line 2 (- -)" in capsys.readouterr().out
    assert read(",kind\n0,x\n1,y\n2,x\n")["kind"].tolist() == ["x", "y", "x"]


def test_more_shapes_that_publishers_use(read):
    for sep in " \t":
        assert read('the 1 2\n" 3 4\nof 5 9\n" 7 6\n'.replace(" ", sep), header=False).iloc[
            :, 0
        ].tolist() == ["the", '"', "of", '"']
    assert len(read("who,a,b\nx,1,2\ny,2,5\nz,3,4\n,6,11\n")) == 3
    assert read("1::1193::5\n2::661::3\n3::914::4\n", sep="::").shape == (3, 3)
    assert read("3 3\nthe 0.1 0.5 0.3\nof 0.4 0.2 0.6\nto 0.3 0.1 0.2\n").shape == (3, 4)
    for content in (
        "land,GDP,GDP\n,2019,2020\nA,1.5,2.5\nB,3,4\n",
        "#YY MM WSPD\n#yr mo m/s\n2020 1 3.5\n2020 2 4.5\n",
    ):
        with pytest.raises(ValueError, match="several header rows"):
            read(content)
        assert read(content, skip_rows=0).shape == (2, 3)


def test_comments_with_numbers_above_the_names_are_no_rows(read):
    comments = '!Sample_title\t"a"\t"b"\n!Sample_type\t"RNA"\t"RNA"\n!Sample_taxid\t"9606"\t"9606"\n!begin\n'
    table = read(comments + '"ID"\t"S1"\t"S2"\n' + '"p"\t1.5\t2\n' * 9 + "!end\n")
    assert list(table) == ["ID", "S1", "S2"] and len(table) == 9


@pytest.mark.parametrize(
    "content, expected",
    [
        ("My report\nday\tmass\nMon\t3,5\nTue\t1,25\n", {"day": ["Mon", "Tue"], "mass": [3.5, 1.25]}),
        ("My report\nwho,mass kg\nAnn Lee,3\nBo Ray,1\n", {"who": ["Ann Lee", "Bo Ray"], "mass kg": [3, 1]}),
        ("Report\n\nbody mass;\n3.5;\n1.25;\n", {"body mass": [3.5, 1.25]}),
        ("a,who\n1,x\n2,y\n,Ed Wood\n", {"a": [1, 2, 0], "who": ["x", "y", "Ed Wood"]}),
        ("who,a\nx,1\ny,2\nEd Wood,\nUpdated: today,\n", {"who": ["x", "y", "Ed Wood"], "a": [1, 2, 0]}),
        (
            "who,what,n\nx,band 51,7\ny,band 62,3\n",
            {"who": ["x", "y"], "what": ["band 51", "band 62"], "n": [7, 3]},
        ),
        (
            "x,band 51,7\nx,band 62,3\n",
            {"column 1": ["x", "x"], "column 2": ["band 51", "band 62"], "column 3": [7, 3]},
        ),
        ("who\tn\nband 51\t7\nband 62\t3\n", {"who": ["band 51", "band 62"], "n": [7, 3]}),
        ("1.5,NA,2\n3,NA,7\n", {"column 1": [1.5, 3], "column 2": [0, 0], "column 3": [2, 7]}),
        ("a, b\n1700, 48\n1701, 12\n", {"a": [1700, 1701], "b": [48, 12]}),
        ("Report\nn\twho\n7\tband 51\n3\tband 62\n", {"n": [7, 3], "who": ["band 51", "band 62"]}),
        ('"who" "n"\n"Bo " 7\n"Al" 3\n', {"who": ["Bo", "Al"], "n": [7, 3]}),
        ('Report\n"who" "n"\n"Bo Ray" 7\n"Al" 3\n', {"who": ["Bo Ray", "Al"], "n": [7, 3]}),
        ("kind\nCluster 1\nCluster 2\n", {"kind": ["Cluster 1", "Cluster 2"]}),
        ("a\n1\nNA\n3\n", {"a": [1, 0, 3]}),
        (
            'a\tb\n"x\ty"\t1\n"two\nlines"\t2\n"12"" mix"\t4\n',
            {"a": ["x\ty", "two\nlines", '12" mix'], "b": [1, 2, 4]},
        ),
    ],
)
def test_a_narrow_table_keeps_its_names_and_rows(read, content, expected):
    assert read(content).fillna(0).to_dict("list") == expected


@pytest.mark.parametrize(
    "content, names",
    [
        ("# a b\n1.5 2\n3 4.25\n5 7\n", ["a", "b"]),
        ("# made today by us\n# a b\n1.5 2\n3 4.25\n5 7\n", ["a", "b"]),
        ("# ours\n1.5 2\n3 4.25\n5 7\n", ["column 1", "column 2"]),
        ("#,b\n1.5,2\n3,4.25\n5,7\n", ["#", "b"]),
        ("# by our own lab\n#\n# x y z\n1.5 2\n3 4.25\n5 7\n", ["column 1", "column 2"]),
        ("Sunspots\n======\na    b\n------\n1.5 2\n3 4.25\n5 7\n", ["a", "b"]),
        ("a::b\n1.5::2\n3::4.25\n5::7\n", ["a", "b"]),
    ],
)
def test_names_as_programs_write_them(read, content, names):
    table = read(content)
    assert list(table) == names and table.to_numpy().tolist() == ROWS


def test_what_r_and_pandas_write_beside_the_rows(read):
    rows = "".join(f'"{1962 + n / 4}" "Female" "R on L" "Sun" {n}.5\n' for n in range(6))
    assert list(read('"sex" "fold" "day" "tip"\n' + rows)) == ["column 1", "sex", "fold", "day", "tip"]
    twice = read(",Unnamed: 0,a\n7,0,1.5\n8,1,2.5\n")
    assert twice.to_dict() == {"Unnamed: 0": {7: 0, 8: 1}, "a": {7: 1.5, 8: 2.5}}


@pytest.mark.parametrize("second", ['Who,"How good\nwas it?\n",Why,How,When', ",kg,,,"])
def test_header_rows_are_a_question_whatever_stands_between_them(read, second):
    content = f"id,a,b,c,d\n{second}\ni,q1,q2,q3,q4\nx,1,5,2,2\ny,3,2,9,1\nz,4,4,1,7\n"
    with pytest.raises(ValueError, match="several header rows.*skip_rows=0"):
        read(content)
    assert read(content, skip_rows=0)["a"].tolist() == [1, 3, 4]


def test_flags_are_dropped_only_when_asked(read):
    content = "geo\ty1 \ty2 \n5 a\t4.8 \t6.0 b\nBE\t: c\t6.1 \nBG\t-5.2 ep\t6.3 \nCY\t7 \t: \nDE\t1 \t2 \n"
    with pytest.raises(ValueError, match="line 3.*drop_flags=True"):
        read(content)
    table = read(content, drop_flags=True).fillna(0)
    assert table.to_numpy().tolist()[:3] == [["5 a", 4.8, 6], ["BE", 0, 6.1], ["BG", -5.2, 6.3]]


def test_a_saved_series_of_numbers_has_its_name_and_an_empty_edge_is_said(read, capsys):
    assert read(pd.Series([3, 2, 3, 1]).to_csv())["0"].tolist() == [3, 2, 3, 1]
    assert read("1.5,2,NA\n3,7,NA\n").shape == (2, 2) and "at the edge: 1" in capsys.readouterr().out


def test_a_workbooks_margin_is_no_column(read):
    table = read(workbook([[None, "A title"], *([None, *row] for row in ROWS)]), "t.xlsx")
    assert list(table) == ["column 1", "column 2"] and table.to_numpy().tolist() == ROWS


def test_what_shows_only_far_down_a_file_is_read_as_if_it_came_first(read):
    top = "zip;card;size;flag\n" + "10001;1;2;1\n" * 500
    table = read(top + "01234;12345678901234567;1.234,5;n.a.\n")
    assert (
        table.iloc[-1].tolist()[:3] == ["01234", "12345678901234567", 1234.5] and table["flag"].count() == 500
    )
    with pytest.raises(ValueError, match="line 502, column 'size'.*decimal="):
        read(top + "1;1;1.234;1\n")
    with pytest.raises(ValueError, match="line 502 has 3 cells"):
        read(top + "1;1;1\n" + "1;1;1;1\n")


def test_a_late_code_is_kept_beside_other_codes_and_times(read):
    top = "zip,when,room,n\n" + '"01234",2021-03-01 09:05,12,3\n' * 99
    assert read(top).dtypes.map(lambda kind: kind.kind).tolist() == [*"OOii"]
    assert read(top + "55555,2021-03-01 10:05,007,3\n").iloc[-1].tolist()[2:] == ["007", 3]


def test_a_stated_fact_settles_a_first_row_of_words(read):
    content = "cell,cluster\nc1,noise\nc2,1\nc3,2\nc4,1\n"
    with pytest.raises(ValueError, match="several header rows.*text="):
        read(content)
    for options in {"text": ["cluster"]}, {"text": "cluster", "skip_rows": 0}, {"text": True, "skip_rows": 0}:
        assert read(content, **options)["cluster"].tolist() == ["noise", "1", "2", "1"]
    assert len(read(content, header=False, text=True)) == 5


def test_options_that_cannot_be_meant_are_refused(read):
    content = "id,a\nx,1\ny,2\nfoo,3\n\n\n"
    assert read(content, skip_footer=1)["id"].tolist() == ["x", "y"]
    for option, message in ({"skip_footer": 3}, "leave no row"), ({"sep": r"\s+"}, "any run of blanks"):
        with pytest.raises(ValueError, match=message):
            read(content, **option)


@pytest.mark.parametrize(
    "names, row",
    [
        ("who,17,4,9", lambda n: f"p{n},{n * 7 % 31}.5,{n * 11 % 29}.25,{n * 5 % 23}.5"),  # whole
        ("who,1,5,20", lambda n: f"p{n},{n * 7 % 31},40,{n * 5 % 23}"),  # a run
        ("kind,17,4,9", lambda n: f"{'ab'[n % 2]},{n * 7 % 31},{n * 11 % 29},{n * 5 % 23}"),  # in no group
    ],
)
def test_each_sign_of_names_is_enough_for_a_question(read, names, row):
    rows = "".join(f"{row(n)}\n" for n in range(1, 20))
    with pytest.raises(ValueError, match="line 1 could be.*header="):
        read(f"{names}\n{rows}")
    assert len(read(rows)) == 19


def test_what_pandas_alone_would_get_wrong(read):
    assert read("a,b\n1,2\n,\n3,4\n").to_dict("list") == {"a": [1, 3], "b": [2, 4]}
    assert read("card,b\n" + "1,2\n" * 99 + "12345678901234567,2\n")["card"].iloc[-1] == "12345678901234567"
    assert read("# a, note\n" * 90 + "a,b,c\n1.5,2,9\n3,4,1\n").shape == (2, 3)
    assert read("host\tload\n10.100.100.200\t1.250\n7\t2.500\n")["load"].tolist() == [1.25, 2.5]
    with pytest.raises(ValueError, match="line 2 has 3 cells"):
        read("a,b\n1,2,3\n1,4,5\n1,6,9\n")


def test_each_row_is_traced_to_its_line(tmp_path):
    (tmp_path / "t.csv").write_text('Title\nwho,a\nx,1\n\n"two\n# lines",2\nz,3\n')
    table, lines, _ = read_with_lines(tmp_path / "t.csv")
    assert list(lines) == [3, 5, 7] and table["who"][1] == "two\n# lines"


def test_other_cells_do_not_decide_what_a_number_is(read):
    table = read(workbook([["a", "b"], [1.234, "1,5"], [2.5, 3.125]]), "t.xlsx")
    assert table.to_numpy().tolist() == [[1.234, 1.5], [2.5, 3.125]]
    for sep in ",\t":
        table = read("host,load\n192.168.100.200,1.250\n172.116.254.101,2.500\n".replace(",", sep))
        assert table.iloc[0].tolist() == ["192.168.100.200", 1.25]


def test_marks_for_missing_values_and_stray_quotes_between_tabs(read):
    table = read(
        'who\ta\tb\n"Weird Al" Y\t:\t1\n12" mix\t2\t..\n"Heroes\t***\t3\nNA\t4\t5\nz\t6\tx\n', missing="x"
    )
    assert table["who"].tolist() == ['"Weird Al" Y', '12" mix', '"Heroes', "NA", "z"]
    assert table.count().tolist() == [5, 3, 3]
    assert read("a,b\n1,-999\n2,3\n", missing=[-999])["b"].count() == 1


@pytest.mark.parametrize("saved, named", [("utf-8", "cp1252"), ("cp1250", "utf-8"), ("utf-16", "latin-1")])
def test_an_encoding_that_does_not_fit_is_refused(read, saved, named):
    content = "who,a\nŁódź,1\nx,2\n".encode(saved)
    with pytest.raises(ValueError, match="not in the encoding"):
        read(content, encoding=named)
    assert read(content, encoding=saved)["who"][0] == "Łódź"


def test_an_unknown_encoding_and_a_cut_download_are_named(read):
    with pytest.raises(ValueError, match="knows no encoding 'ansi-1'"):
        read("a\n1\n", encoding="ansi-1")
    with pytest.raises(ValueError, match="t.csv.gz cannot be read.*download it again"):
        read(gzip.compress(b"a\n1\n")[:-9], "t.csv.gz")


def test_a_workbook_with_a_stray_colour_a_bare_formula_or_a_huge_inside(read, tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook([["a", "b"], *ROWS * 300])))
    book["page 0"]["XFD2"].fill = openpyxl.styles.PatternFill("solid", "FF0000")
    book.save(tmp_path / "t.xlsx")
    tracemalloc.start()
    assert read_table(tmp_path / "t.xlsx").shape == (900, 2) and tracemalloc.get_traced_memory()[1] < 20e6
    tracemalloc.stop()
    with pytest.raises(ValueError, match="formula in B2 has no stored value"):
        read(workbook([["a", "b"], [1, "=A2*2"]]), "t.xlsx")
    with zipfile.ZipFile(tmp_path / "t.xlsx", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("padding", bytes(201_000_000))
    with pytest.raises(ValueError, match="at most 200 MB.*when it is unpacked"):
        read_table(tmp_path / "t.xlsx")


def test_arrays_are_read_and_never_unpickled(read, tmp_path):
    np.save(tmp_path / "a.npy", ROWS)
    np.savez(tmp_path / "b.npz", X=ROWS)
    sparse.save_npz(tmp_path / "c.npz", sparse.csr_array(ROWS))
    scipy.io.mmwrite(tmp_path / "d.mtx", sparse.coo_array(ROWS))
    (tmp_path / "e.mtx.gz").write_bytes(gzip.compress((tmp_path / "d.mtx").read_bytes()))
    (tmp_path / "f.csv.gz").write_bytes(gzip.compress(b"1.5,2\n3,4.25\n5,7\n"))
    assert [read_table(path).to_numpy().tolist() for path in tmp_path.iterdir()] == [ROWS] * 6
    np.savez(tmp_path / "two.npz", X=ROWS, y=np.array([{}], dtype=object))
    for options, message in ({}, "'X', 'y'.*sheet="), ({"sheet": "y"}, "could run code"):
        with pytest.raises(ValueError, match=message):
            read_table(tmp_path / "two.npz", **options)
    with pytest.raises(ValueError, match="at most 150,000,000 cells"):
        read("%%MatrixMarket matrix array real general\n90000 90000\n1\n", "huge.mtx")
    with pytest.raises(ValueError, match="at most 5,000,000,000 cells, zeros included"):
        read("%%MatrixMarket matrix coordinate real general\n90000 90000 1\n1 1 1\n", "huge.mtx")


@pytest.mark.parametrize("name, save", [("cells.npz", sparse.save_npz), ("cells.mtx", scipy.io.mmwrite)])
def test_a_large_sparse_matrix_stays_sparse_until_pca(name, save, tmp_path):
    matrix = sparse.random_array((30_000, 400), density=0.002, rng=0)
    save(tmp_path / name, matrix)
    table = read_table(tmp_path / name)
    assert table.memory_usage().sum() < 1e6 and list(table.columns[:2]) == ["column 1", "column 2"]
    np.testing.assert_allclose(pca.fit(table, 2).embedding, pca.fit(matrix, 2).embedding, atol=1e-9)


@pytest.mark.parametrize(
    "ending, way", [("h5ad", "anndata"), ("rds", "readRDS"), ("parquet", "read_parquet"), ("xls", "Save As")]
)
def test_other_formats_come_with_the_lines_that_export_them(read, ending, way):
    with pytest.raises(ValueError, match=way):
        read(b"\x89\0", f"t.{ending}")
