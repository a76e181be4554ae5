import datetime
import gzip
import io
import re
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftlab.streams.reading import Reading, limits, read_table, sheet_names

nan = pytest.approx(np.nan, nan_ok=True)


def read(text, **options):
    return read_table(text.encode(), **options)


def notes(table):
    return " ".join(table.attrs["notes"])


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "shape", "column", "mean"),
    [
        ("T1.csv", (50_530, 5), "Wind Speed (m/s)", 7.557952),
        ("AirQualityUCI.csv", (9357, 15), "CO(GT)", 2.152750),
        ("day.csv", (731, 16), "cnt", 4504.348837),
        ("datatraining.txt", (8143, 7), "CO2", 606.546243),
        ("usenet1.arff", (1500, 100), "interesting", 0.466667),
        ("elecNormNew.arff", (45_312, 9), "nswdemand", 0.425418),
    ],
)
def test_real_files_give_their_check_values(data, name, shape, column, mean):
    table = read_table(data / name, missing=[-200])
    assert table.shape == shape
    assert table.index.tolist() == list(range(1, shape[0] + 1))
    assert table[column].astype(float).mean() == pytest.approx(mean, abs=1e-6)


def csv(table, **options):
    return table.to_csv(**{"index": False} | options).encode()


def spelled(table, marks):
    numbers = table.select_dtypes("number").map(lambda v: f"{v:,}".translate(str.maketrans(",.", marks)))
    return table.assign(**numbers)


def excel(table, **options):
    file = io.BytesIO()
    table.to_excel(file, index=False, **options)
    return file.getvalue()


RESAVINGS = {
    "tabs": lambda t: csv(t, sep="\t"),
    "bars": lambda t: csv(t, sep="|"),
    "spaces": lambda t: csv(t, sep=" ", na_rep="NA"),
    "decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "thousands commas": lambda t: csv(spelled(t, ",.")),
    "thousands points": lambda t: csv(spelled(t, ".,"), sep=";"),
    "thousands spaces": lambda t: csv(spelled(t, "\xa0,"), sep=";"),
    "all quoted": lambda t: csv(t, quoting=1),
    "space after comma": lambda t: csv(t, quoting=2).replace(b",", b", "),
    "windows": lambda t: csv(t, lineterminator="\r\n").decode().encode("cp1252"),
    "old mac": lambda t: csv(t, lineterminator="\r"),
    "utf-16": lambda t: csv(t, sep="\t", lineterminator="\r\n").decode().encode("utf-16"),
    "utf-16 unmarked": lambda t: csv(t).decode().encode("utf-16-be"),
    "gzip": lambda t: gzip.compress(csv(t), 1),
    "title": lambda t: b"Export of the plant, hall 2\nCreated,2024-01-31\nInterval:,10\n\n" + csv(t),
    "separator hint": lambda t: b"sep=;\n" + csv(t, sep=";"),
    "empty rows and columns": lambda t: csv(t).replace(b"\n", b",,\n\n") + b"," * (t.shape[1] + 1),
    "totals": lambda t: csv(t) + b"Total" + b",12" * (t.shape[1] - 1) + b"\nEnd of report\n",
    "two files joined": lambda t: csv(t[:100]) + csv(t[100:]),
    "R write.table": lambda t: csv(t, index=True, index_label=False, quoting=2),
    "R write.csv": lambda t: csv(t, index=True, index_label="", na_rep="NA"),
    "missing spelled": lambda t: csv(t, na_rep="#N/A"),
    "day first": lambda t: csv(t, date_format="%d.%m.%Y %H:%M:%S"),
    "month first": lambda t: re.sub(rb"\b0(\d/)", rb"\1", csv(t, date_format="%m/%d/%Y %I:%M:%S %p")),
    "month names": lambda t: csv(t, date_format="%B %d, %Y %H:%M:%S"),
    "excel": lambda t: excel(t, startrow=2, startcol=1),
    "parquet": lambda t: t.to_parquet(index=False),
}


@pytest.fixture(scope="module", params=["T1.csv", "AirQualityUCI.csv", "day.csv", "datatraining.txt"])
def clean(request, data):
    table = read_table(data / request.param, missing=[-200])
    table = table.iloc[:: len(table) // 350, :8].round(dict.fromkeys(table.select_dtypes("number"), 8))
    table = table.iloc[:, table.columns != "instant"].dropna(axis=1, thresh=100)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))


@pytest.mark.parametrize("resaving", RESAVINGS)
def test_resaved_real_files_read_the_same(clean, resaving):
    # The occupancy data run from 4 to 10 February, which could be either order.
    dayfirst = {"day first": True, "month first": False}.get(resaving) if "CO2" in clean else None
    table = read_table(RESAVINGS[resaving](clean), dayfirst=dayfirst)
    pd.testing.assert_frame_equal(table, clean, check_exact=True)


def test_real_files_read_the_same_without_a_header(clean):
    table = read_table(csv(clean, header=False))
    assert "no column names" in notes(table)
    pd.testing.assert_frame_equal(table.set_axis(clean.columns, axis=1), clean)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,2\n3,4",
        "# made by hand\n# x y\n  1.5 \t 2\n# a remark\n  3     4  \n",
        "Two words\nx y\n1,5 2\n3 4\n",
        "x;y\n1,5;2\n3;4\n",
        "x,y,\n1.5,2\n3,4\n",
        "x,y\n1.5,2,\n3,4,\n",
        "Report,\n,\nx,y\n1.5,2\n3,4\n",
        "Author,Kim\n\nx,y\n1.5,2\n3,4\n",
        "Author:,Kim\nx,y\n1.5,2\n3,4\n",
        "x,y\nm/s,kW\n1.5,2\n3,4\n",
        "x,y\n[-],(K)\n1.5,2\n3,4\n",
        "Inputs,\nx,y\n1.5,2\n3,4\n",
        " x , y \n 1.5 , +2 \n   \n3e0,４\n",
        "x,y\n$1.50,2 %\n$3.00,4 %\n",
        "```csv\nx,y\n1.5,2\n3,4\n```\n",
        ",x,y\n0,1.5,2\n1,3,4\n",
        "\ufeffx,y\r\n1.5,2\n3,4\r\n\x1a",
    ],
)
def test_small_tables_as_people_write_them(text):
    assert read(text).to_dict() == {"x": {1: 1.5, 2: 3}, "y": {1: 2, 2: 4}}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,5;2,5\n3,5;4,5", {}, {"column 1": [1.5, 3.5], "column 2": [2.5, 4.5]}),
        ("1,NA\n3,4\n5,6", {}, {"column 1": [1, 3, 5], "column 2": [nan, 4, 6]}),
        ("0,1\n0.5,1.5\n2.5,3.5", {}, {"0": [0.5, 2.5], "1": [1.5, 3.5]}),
        ("0,1\n1,5\n2,7", {}, {"column 1": [0, 1, 2], "column 2": [1, 5, 7]}),
        ("2020,2021\n3,4", {"header": True}, {"2020": [3], "2021": [4]}),
        ("t,400,410\n1,2,3\n4,5,6", {}, {"t": [1, 4], "400": [2, 5], "410": [3, 6]}),
        ("a,b\nc,d", {"header": False}, {"column 1": ["a", "c"], "column 2": ["b", "d"]}),
        ("9,9\nx,y\n1,2", {"skip": 1}, {"x": [1], "y": [2]}),
        ("sky,play\nsun,no\nrain,none", {}, {"sky": ["sun", "rain"], "play": ["no", "none"]}),
        ("x,x,\n1,2,3", {}, {"x": [1], "x (2)": [2], "column 3": [3]}),
        ("wind speed\n1\n2", {}, {"wind speed": [1, 2]}),
        ('a,b\n1, "c, d"\n2, "e"', {}, {"a": [1, 2], "b": ["c, d", "e"]}),
        (
            "x,y\nA,1\nmin,2\nB,3\nmax,4\nmin,5",
            {},
            {"x": ["A", "min", "B", "max", "min"], "y": [1, 2, 3, 4, 5]},
        ),
        ("x;y\n-200,0;off\n1,5;a", {"missing": ["−200", "OFF"]}, {"x": [nan, 1.5], "y": [nan, "a"]}),
        ("x,y\n1,2\n,\n3,\n", {}, {"x": [1, 3], "y": [2, nan]}),
        ("x,y\n1,\n2,\n", {}, {"x": [1, 2], "y": [nan, nan]}),
    ],
)
def test_headers_and_values(text, options, expected):
    assert read(text, **options).to_dict("list") == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["T (°C)", "µg/m³", "Bië Môbî-Riçfätä", "Größe in €"])
@pytest.mark.parametrize("rows", [2, 20_000])
def test_encodings(encoding, name, rows):
    assert read_table((f"{name},y\n" + "1,2\n" * rows).encode(encoding)).columns[0] == name


def test_another_code_page_is_an_option():
    file = "Скорость;y\n1;2\n".encode("cp1251")
    assert "set encoding" in notes(read_table(file))
    assert read_table(file, encoding="cp1251").columns[0] == "Скорость"


def test_a_late_accent_is_decoded():
    assert read_table(("x,y\n" + "1,a\n" * 30_000 + "2,é\n").encode("cp1252"))["y"].iloc[-1] == "é"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-01-31T13:05:00+01:00", "2024-01-31 12:05"),
        ("2024-01-31 13:05:00.250", "2024-01-31 13:05:00.25"),
        ("2024/1/31 1:05 PM", "2024-01-31 13:05"),
        ("31 01 2024 13:05", "2024-01-31 13:05"),
        ("31-Jan-24", "2024-01-31"),
        ("1/31/24 12:05 AM", "2024-01-31 00:05"),
        ("31.01.2024 24:00", "2024-02-01"),
        ("31.01.2024 13:05:00,5", "2024-01-31 13:05:00.5"),
        ("2024-01", "2024-01-01"),
    ],
)
def test_dates(cell, expected):
    assert read(f"t;x\n{cell};1\n;2\n")["t"].tolist() == [pd.Timestamp(expected), pd.NaT]


def test_times_of_day_are_no_dates():
    table = read("day;time;x\n01.02.24;10.05.12;1\n02.02.24;18.00.00;2\n", dayfirst=True)
    assert table.loc[1].tolist() == [pd.Timestamp("2024-02-01"), "10.05.12", 1]


def test_a_time_that_spaces_split_does_not_shift_the_names():
    table = read("when x y\n2024-01-01 00:00 1 2\n2024-01-01 00:10 3 4\n")
    assert table.loc[2].tolist() == [pd.Timestamp("2024-01-01"), "00:10", 3, 4]
    assert list(table) == ["when", "time of day", "x", "y"]


def test_accountants_negatives_and_units_in_cells():
    table = read("x,y\n" + "".join(f"({i}.5),{i} kW\n" for i in range(20)) + "7-,offline\n")
    assert table["x"].tolist()[-2:] == [-19.5, -7]
    assert table["y"].tolist()[-2:] == [19, nan]
    assert "unit 'kW'" in notes(table)


def test_an_impossible_date_is_reported():
    table = read("t,x\n30/01/2023,1\n31/02/2023,2\n01/03/2023,3\n")
    assert table["t"].isna().tolist() == [False, True, False]
    assert "'31/02/2023' in row 2" in notes(table)


def test_doubtful_dates_stay_text_until_settled():
    text = "t,x\n01/02/2024,1\n02/02/2024,2\n"
    assert read(text)["t"][1] == "01/02/2024"
    assert re.search("'01/02/2024'.*dayfirst", read(text).attrs["ambiguous"]["t"])
    assert [read(text, dayfirst=first)["t"][1].month for first in (True, False)] == [2, 1]


def test_doubtful_numbers_need_the_decimal_mark():
    text = "x;y\n1,234;2,345\n3,456;4,567\n"
    with pytest.raises(ValueError, match=r"'1,234' may be 1.234 or 1234; set decimal"):
        read(text)
    assert [read(text, decimal=mark)["x"][1] for mark in ",."] == [1.234, 1234]
    assert list(read("x;y\n1.234;2\n").attrs["ambiguous"]) == ["x"]
    assert read("x;y\n1.234;2,5\n")["x"][1] == 1234


def test_nothing_is_dropped_or_retyped_in_silence():
    table = read("x,y\n1,2\n3,4,5\n6\n7,ERR\n8,9\n10,11\n12,13\n")
    assert table["y"].to_dict() == {1: 2, 3: nan, 4: nan, 5: 9, 6: 11, 7: 13}
    for remark in ["1 row whose cells do not fit the 2 columns: 2", "1 row with too few", "'ERR' in row 4"]:
        assert remark in notes(table)


def test_a_bad_first_row_is_not_taken_for_the_header():
    table = read("x,y\n1,ERR\n" + "2,3\n" * 20)
    assert (list(table), len(table)) == (["x", "y"], 21)


def test_rows_keep_their_numbers_across_blocks():
    lines = [f"{i},{i}" + ",0" * (i % 70_000 == 0) for i in range(1, 200_000)]
    table = read("x,y\n" + "\n\n".join(lines))
    assert len(table) == 199_997
    assert (table["x"] == table.index).all()


def test_labels_with_a_few_numbers_stay_text_and_slips_are_pointed_out():
    table = read("doors,side\n" + "2,Up\n4,Up.\n5more,down\n" * 10)
    assert set(table["doors"]) == {"2", "4", "5more"}
    assert "'Up', 'Up.' look alike" in notes(table)


ARFF = """% a remark
@RELATION test
@attribute u numeric
@attribute 'v w' REAL
@attribute c {no, 'yes, sir'}
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "{0 3, 2 'yes, sir'}\n{1 6}\n% a remark\n{}\n",
        "3, 0, 'yes, sir'\n\n0,6,no,{2}\n0,0,no",
        '3,0,"yes, sir",\r\n0,6,no,\r\n0,0,no,\r\n',
        "  \n3\t0\t'yes, sir'\n0\t6\tno\n0\t0\tno\n",
    ],
)
def test_arff(rows):
    assert read(ARFF + rows).to_dict("list") == {
        "u": [3, 0, 0],
        "v w": [0, 6, 0],
        "c": ["yes, sir", "no", "no"],
    }


@pytest.mark.parametrize("rows", ["?,1,?\n1,2\n1,2,no\n", "{0 ?,1 1,2 ?}\n{7 1}\n{0 1,1 2}\n"])
def test_arff_with_gaps_and_a_broken_row(rows):
    table = read(ARFF + rows)
    assert table.isna().sum(axis=1).to_dict() == {1: 2, 3: 0}
    assert "Left out 1 row" in notes(table)


def test_sheets():
    rows = [
        ["t", "x"],
        *([datetime.date(2024, 1, day), x] for day, x in [(1, 1.234), (2, "2,5"), (3, "#N/A")]),
    ]
    file = workbook(Notes=[["About"], ["Made", 2024]], Data=rows, More=[["y"], [7]])
    assert sheet_names(file) == ["Notes", "Data", "More"]
    assert sheet_names(b"x,y\n1,2") == []
    table = read_table(file)
    assert table["x"].tolist() == [1.234, 2.5, nan]
    assert table["t"][3] == pd.Timestamp("2024-01-03")
    assert read_table(file, sheet="More").to_dict("list") == {"y": [7]}
    with pytest.raises(ValueError, match="no sheet 'data'; the sheets are 'Notes', 'Data', 'More'"):
        read_table(file, sheet="data")


def test_parquet_types():
    frame = pd.DataFrame(
        {
            "t": pd.to_datetime(["2024-01-01 01:00+01:00", None]),
            "n": pd.array([1, None], dtype="Int8"),
            "f": np.array([-999.9, 0.5], dtype=np.float32),
            "kind": pd.Categorical(["b", "a"]),
            "on": [True, False],
            "list": [[1], [2]],
        }
    )
    table = read_table(frame.to_parquet(), missing=[-999.9])
    assert table.loc[1].tolist() == [pd.Timestamp("2024-01-01"), 1, nan, "b", "true"]
    assert "'list'" in notes(table)


def test_sources(tmp_path):
    path = tmp_path / "misnamed.xlsx"
    path.write_bytes(b"x,y\n1,2\n")
    for source in (path, str(path), io.BytesIO(path.read_bytes())):
        assert read_table(source).to_dict("list") == {"x": [1], "y": [2]}
    with pytest.raises(ValueError, match="cannot read .*absent"):
        read_table(tmp_path / "absent.csv")


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (b",,\n,,\n", "empty"),
        (b"x,y\n", "no rows"),
        (b'x,y\n1,"a\n2,b\n3,c\n', "never closed"),
        (b"wind speed power\n1 2\n3 4\n", "3 words for 2 columns"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", "decimal commas"),
        (b'[{"x": 1}]', "JSON"),
        (bytes(range(256)), "not text"),
        (gzip.compress(b"x,y\n1,2\n")[:-9], "gzip file is damaged"),
        (zipped("a.csv", "x,y"), "zip archive"),
        (zipped("xl/workbook.xml", "x,y"), "workbook"),
        (b"PAR1\x15\x00", "Parquet file is damaged"),
        (b"@relation r\n@attribute x numeric\n", "@data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(file, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(file)


def test_limits(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 100_000)
    monkeypatch.setattr(limits, "MOST_ROWS", 1000)
    for file, cause in [
        (b"1,2\n" * 30_000, "the file is larger"),
        (gzip.compress(b"1,2\n" * 30_000), "unpacked file"),
        (zipped("xl/workbook.xml", " " * 200_000), "unpacked workbook"),
        (pd.DataFrame({"a": ["a" * 1000] * 500}).to_parquet(), "unpacked file"),
        (pd.DataFrame({"a": range(2000)}).to_parquet(), "1,000 rows"),
        (b"1,2\n" * 2000, "1,000 rows"),
        (ARFF.encode() + b"{}\n" * 2000, "1,000 rows"),
        (b"1," * 6000, "5,000 columns"),
        (workbook(Far=[["x"], *[[]] * 2000, {"XFD": 1}]), "XFD2002"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read_table(file)


PIECES = [
    "x",
    "1",
    "2,5",
    "1.234",
    "NA",
    "01/02/2024",
    "é",
    "#",
    "inf",
    '"',
    ",",
    ";",
    " ",
    "\t",
    "\n",
    "\n",
    "\r",
]


@given(st.sampled_from(["", "a,b\n", ARFF, ARFF + "{"]), st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_a_table_or_a_message_of_our_own(start, pieces):
    try:
        table = read(start + "".join(pieces))
    except ValueError as error:
        assert type(error) is ValueError
    else:
        assert table.size and table.columns.is_unique


def test_options_are_checked_and_need_no_heavy_library():
    with pytest.raises(ValueError, match="decimal must be one of point, comma"):
        Reading(decimal=";")
    code = "import sys, driftlab.streams.reading, driftlab.streams.choices; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "numba", "pyarrow"} & set(loaded.split())


def test_a_long_file_keeps_its_order_and_row_numbers_across_threads():
    lines = [f"{i},{i / 8}" for i in range(1, 600_001)]
    lines[299_999], lines[549_999] = "300000", "550000,1,2"
    table = read_table("\r\n".join(["n,y", *lines[:9], "", *lines[9:], "Total,5", *[","] * 5000]).encode())
    assert table.index.tolist() == table.n.tolist() == [i for i in range(1, 600_001) if i != 550_000]
    assert table.index[table.y.isna()].tolist() == [300_000]


def test_words_are_one_label_in_any_case_but_short_codes_are_not():
    table = read("x,state,unit\n1,On,mW\n2,off,MW\n3,ON,mW\n4,Off,MW\n")
    assert table.state.tolist() == ["On", "off", "On", "off"]
    assert table.unit.tolist() == ["mW", "MW", "mW", "MW"]
    assert "'ON' as 'On'" in notes(table) and "'mW', 'MW' look alike" in notes(table)
