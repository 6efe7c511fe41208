"""The table is the longest run of lines of one shape. When the reader asks, the arguments it offers must work."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

NUMBERS = np.random.default_rng(0).normal(40, 12, (30, 3)).round(2)


def as_lines(numbers, sep=","):
    return "".join(sep.join(f"{value:g}" for value in row) + "\n" for row in numbers)


def offers(read, content):
    """Return each set of arguments that the refusal offers for selecting a part of the file."""
    with pytest.raises(ValueError) as refusal:
        read(content)
    pairs = re.findall(r"skip_rows=(\d+), skip_footer=(\d+)", str(refusal.value))
    return [{"skip_rows": int(above), "skip_footer": int(below)} for above, below in pairs]


@pytest.mark.parametrize(
    "above",
    [
        "Trees;north slope;\n;;\n",
        "Trees;north slope\n",
        "Trees;;\nplot 4;;\n",
        "A line about the trees\n" * 500,
    ],
    ids=["two cells", "two cells, not filled up", "two lines", "longer than the table"],
)
@pytest.mark.parametrize("below", ["", ";;\nNotes;;\na) measured in May;;\n", "\nEnd\n"])
def test_titles_and_notes_are_left_out(read, above, below):
    table = read(f"{above}girth;height;age\n{as_lines(NUMBERS, ';')}{below}")
    assert list(table) == ["girth", "height", "age"]
    np.testing.assert_array_equal(table, NUMBERS)


def test_a_description_of_each_column_may_be_longer_than_the_table(read):
    numbers = np.random.default_rng(1).normal(size=(10, 150)).round(3)
    description = "".join(f"@attribute band{i} real\n" for i in range(150))
    np.testing.assert_array_equal(read(f"@relation soil\n{description}@data\n{as_lines(numbers)}"), numbers)


@pytest.mark.parametrize("marker", ["", "DATA\n"])
@pytest.mark.parametrize("n_rows", [40, 4000])
def test_settings_around_a_spectrum_lead_to_the_arguments_that_select_it(read, marker, n_rows):
    spectrum = np.c_[300 + np.arange(n_rows), np.random.default_rng(2).uniform(0, 2, n_rows).round(3)]
    above, below = "SAMPLE\tmoss\nUNIT\tnm\nSTART\t300\nSTEP\t1\n", "\nSlit\t1.5\nScans\t4\n"
    content = above + marker + as_lines(spectrum, "\t") + below
    (arguments,) = offers(read, content)
    np.testing.assert_array_equal(read(content, **arguments), spectrum)


@pytest.mark.parametrize("between", ["", "\n", "\nSecond visit\n"])
@pytest.mark.parametrize("names", ["a,b,c", "x,y,z", "x,y", "v,w,x,y,z"])
@pytest.mark.parametrize("n_rows", [12, 900])
def test_each_of_two_tables_can_be_selected(read, between, names, n_rows):
    rng = np.random.default_rng(3)
    first, second = (rng.normal(size=(n_rows, width)).round(3) for width in (3, names.count(",") + 1))
    content = f"a,b,c\n{as_lines(first)}{between}{names}\n{as_lines(second)}"
    tables = [read(content, **arguments) for arguments in offers(read, content)]
    assert [",".join(table) for table in tables] == ["a,b,c", names]
    np.testing.assert_array_equal(tables[0], first)
    np.testing.assert_array_equal(tables[1], second)


def test_a_title_that_could_be_the_header_is_a_question(read):
    content = f"Trees,north slope,\n,,\n{as_lines(NUMBERS)}"
    with pytest.raises(ValueError, match="line 1 could be a title.*skip_rows=2 if it is a title"):
        read(content)
    np.testing.assert_array_equal(read(content, skip_rows=2), NUMBERS)


@pytest.mark.parametrize("corner", ["species", ""])
def test_samples_that_are_named_by_numbers_are_a_question(read, corner):
    counts = np.random.default_rng(4).integers(0, 500, (20, 4))
    rows = "".join(f"otu{i}\t{as_lines([row], chr(9))}" for i, row in enumerate(counts))
    content = f"{corner}\t310\t44\t129\t75\n{rows}"
    with pytest.raises(ValueError, match="header=True or header=False"):
        read(content)
    assert list(read(content, header=True))[1:] == ["310", "44", "129", "75"]
    np.testing.assert_array_equal(read(rows).iloc[:, 1:], counts)


def test_incomplete_rows_at_the_top_are_kept_without_a_header(read):
    table = read("ash,,5.5\nelm,3.5,\nfir,,\noak,1.5,2.5\nyew,4.5,9.5\nbox,2.5,7.25\n")
    assert table["column 1"].tolist() == ["ash", "elm", "fir", "oak", "yew", "box"]


def test_labels_that_are_sometimes_numbers_do_not_interrupt_the_table(read):
    genotypes = ["116", "122", "112/114", "112/112", "114/118"] * 4
    rows = "".join(f"{age + 0.5},{genotype},{genotype}\n" for age, genotype in enumerate(genotypes))
    assert read(f"age,first,second\n{rows}")["second"].tolist() == genotypes


@pytest.mark.parametrize("odd_cell, others", [("14", "{}%"), ("14%", "{}")])
def test_a_column_with_only_some_percent_signs_is_refused(read, odd_cell, others):
    cells = [others.format(11), others.format(35), odd_cell, others.format(12)]
    with pytest.raises(ValueError, match=f"line 4, column 'share' has '{odd_cell}'.*% sign"):
        read("who,share\n" + "".join(f"p{i},{cell}\n" for i, cell in enumerate(cells)))


@pytest.mark.parametrize("count", ["", "6\n"])
@pytest.mark.parametrize("diagonal", [0, 1])
def test_a_lower_triangle_of_distances_becomes_a_square(read, count, diagonal):
    distances = cdist(NUMBERS[:6], NUMBERS[:6]).round(2)
    rows = ["\t".join([f"s{i}", *map(str, row[: i + diagonal])]) for i, row in enumerate(distances)]
    table = read(count + "\n".join(rows))
    assert table.iloc[:, 0].tolist() == [f"s{i}" for i in range(6)]
    np.testing.assert_array_equal(table.iloc[:, 1:], distances)


@pytest.mark.parametrize(
    "n_columns", [lambda i: i, lambda i: i + 1, lambda i: 12], ids=["lower", "zeros", "square"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_phylip_distances_may_have_blanks_in_names_and_rows_that_go_on(read, n_columns, line_end):
    distances = cdist(NUMBERS[:12], NUMBERS[:12]).round(4)
    names = [f"strain {i}" if i % 2 else f"s{i}" for i in range(12)]
    lines = ["   12"]
    for i, name in enumerate(names):
        cells = [f"  {distance:.4f}" for distance in distances[i, : n_columns(i)]]
        lines += [f"{name:10}{''.join(cells[:7])}", *filter(None, ["".join(cells[7:])])]
    table = read(line_end.join(lines) + line_end)
    assert table.iloc[:, 0].tolist() == names
    np.testing.assert_array_equal(table.iloc[:, 1:], distances)


def test_an_upper_triangle_is_refused(read):
    with pytest.raises(ValueError, match="triangle.*full square"):
        read("a 1 2 3 4\nb 5 6 7\nc 8 9\nd 3\n")


def test_with_every_fact_stated_each_line_is_a_row(read):
    rows = [["Total", "oops", "no"], ["#7", "2", ""], ["x", "1", "3"], ["y", "4", "5"], ["Mean", "2.5", "4"]]
    content = "who,a,b\n" + "".join(",".join(row) + "\n" for row in rows)
    table = read(content, header=True, skip_rows=0, skip_footer=0, text=True)
    assert table.fillna("").to_numpy().tolist() == rows


@pytest.mark.parametrize("n_rows", [4, 300])
def test_prose_above_the_table_does_not_decide_the_separator(read, n_rows):
    numbers = np.random.default_rng(5).uniform(1, 9, (n_rows, 4)).round(2)
    prose = '% From the book "Soils of\n% the North" by us\n' + "".join(
        f"@column c{i}\treal\n" for i in range(8)
    )
    np.testing.assert_array_equal(read(f"{prose}@data\n{as_lines(numbers)}"), numbers)


def test_a_row_of_spreadsheet_errors_is_not_taken_for_a_comment(read):
    with pytest.raises(ValueError, match="line 4, column 'a' has '#DIV/0!'"):
        read("a,b\n1.5,2\n3,9\n#DIV/0!,#DIV/0!\n5,7\n")


def test_a_number_in_a_list_of_labels_is_a_label(read):
    assert read("band\nOars\nEels\n311\nMoss\n")["band"].tolist() == ["Oars", "Eels", "311", "Moss"]


def test_brackets_are_minus_signs_in_a_row_but_may_number_the_columns(read):
    table = read("firm,(1),(2)\nx,(3.5),2\ny,4,(7)\nz,9,1\n")
    assert table.to_dict("list") == {"firm": ["x", "y", "z"], "(1)": [-3.5, 4, 9], "(2)": [2, -7, 1]}


def test_numbers_as_names_above_the_row_names_of_r(read):
    content = "17.5,4,9\n" + "".join(f"p{i},{as_lines([row])}" for i, row in enumerate(NUMBERS))
    with pytest.raises(ValueError, match="line 1 may be a title.*header=True"):
        read(content)
    table = read(content, header=True)
    assert list(table) == ["column 1", "17.5", "4", "9"] and len(table) == len(NUMBERS)
