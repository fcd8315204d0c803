"""CSV and TSV as people save them: the same array as the clean file, or the reason why not."""

import csv
import io
from urllib.parse import quote

import numpy as np
import pytest
from harness import ApiError, Client
from oracle import assert_same

NAN = np.nan
CLEAN = "x,y,z\n1.5,-2,3000.25\n4,0.125,6\n"
VALUES = [[1.5, -2, 3000.25], [4, 0.125, 6]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
# More rows than the reader samples, so that what follows them is met while streaming.
LONG = 40_000


def put(server, body, query="", headers=None):
    body = body.encode() if isinstance(body, str) else body
    return server.request("PUT", f"/v1/arrays/t?{query}", body, headers)


def short(value):
    return repr(value)[:40]


SAVED = {
    "clean": CLEAN,
    "no last line end": CLEAN.strip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr doubled": CLEAN.replace("\n", "\r\r\n"),
    "dos end": CLEAN + "\x1a",
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "semicolons": CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", " | "),
    "padded": CLEAN.replace(",", " , "),
    "aligned": "   x      y        z\n 1.5     -2  3000.25 \n   4\t0.125        6\n",
    "decimal commas": GERMAN,
    "decimal commas, tabs": GERMAN.replace(";", "\t"),
    "decimal commas, spaces": GERMAN.replace(";", " "),
    "decimal commas, quoted": 'x,y,z\n"1,5",-2,"3000,25"\n4,"0,125",6\n',
    "thousands": CLEAN.replace("3000.25", '"3,000.25"'),
    "thousands, points": GERMAN.replace("3000", "3.000"),
    "thousands, narrow spaces": GERMAN.replace("3000", "3\u202f000"),
    "thousands, apostrophes": CLEAN.replace("3000", "3'000"),
    "spellings": "x,y,z\n+1.5,\u22122,3.00025E+03\n4.,.125,006\n",
    "en dash": CLEAN.replace("-", "\u2013"),
    "quoted": '"x","y","z"\n"1.5","-2","3000.25"\n"4", "0.125" ,"6"\n',
    "blank rows": "\n" + CLEAN.replace("\n", "\n \n") + ",,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below": "x,y,z\n1.5,-2,3000.25,,\n4,0.125,6,,\n",
    "one trailing separator": CLEAN.replace("6\n", "6,\n"),
    "title": "Results for 2024\n" + CLEAN,
    "title with a comma": "Results, 2024\n\n" + CLEAN,
    "padded titles": "Results;;\nRate;100;\n;;\n" + GERMAN,
    "title above spaces": "Run 7\n" + CLEAN.replace(",", " "),
    "title in brackets": "[Data]\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "comments": "# it's \"one, two\n" + CLEAN.replace("25\n4", "25 # high\n#7,8,9\n4") + "#end",
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_clean_array(server, form):
    reply = put(server, SAVED[form])
    assert_same(server.download("t"), VALUES)
    assert (reply["columns"], reply["skipped_columns"], reply["nan_count"]) == (list("xyz"), [], 0)


@pytest.mark.parametrize(
    ("body", "query", "values", "fields"),
    [
        ("1,2\n3,4", "", [[1, 2], [3, 4]], {"columns": None}),
        ("0,1,2\n3,4,5\n", "", [[0, 1, 2], [3, 4, 5]], {}),
        ("0,1,2,3\n4,5,6,7\n", "", np.arange(8).reshape(2, 4), {}),
        ("0\n0.5\n1\n", "", [0, 0.5, 1], {}),
        (",2.5\n3,4\n", "", [[NAN, 2.5], [3, 4]], {}),
        ("t,v\n,\n1,2\n", "blank_rows=skip", [[1, 2]], {"blank_rows": 1}),
        ("100,200\n300,400\n", "", [[100, 200], [300, 400]], {}),
        ("-1,2,3", "", [[-1, 2, 3]], {}),
        ('"1"\n"2"\n', "", [1, 2], {}),
        ("5\n", "format=csv", [5], {}),
        ("1,5\n2,5\n", "format=tsv", [1.5, 2.5], {}),
        ("Title\n1.5,2\n3,4\n", "", [[1.5, 2], [3, 4]], {"columns": None}),
        ("Title,\n1.5,2\n3,4\n", "", [[1.5, 2], [3, 4]], {"columns": None}),
        ("Temp (C)\n1\n2\n", "", [1, 2], {"columns": ["Temp (C)"]}),
        (
            'v\n1\n""\n\nNA\n2\n\n',
            "blank_rows=skip",
            [1, NAN, NAN, 2],
            {"nan_count": 2, "blank_rows": 1},
        ),
        ("NA,n/a\n#N/A,1\n2,\n", "", [[NAN, NAN], [NAN, 1], [2, NAN]], {"nan_count": 4}),
        ("a,b\nNaN,inf\nnan,-Infinity\n", "", [[NAN, np.inf], [NAN, -np.inf]], {"nan_count": 2}),
        ("a\tb\tc\n1\t\t3\n\t5\t\n", "", [[1, NAN, 3], [NAN, 5, NAN]], {"nan_count": 3}),
        ("n,a,b\nbob,NA,\nann,1,2\n", "", [[NAN, NAN], [1, 2]], {"skipped_columns": ["n"]}),
        (
            'day,v,who,none\n2024-01-31,1,"Lee, ""J""\n2,3",\n01.02.2024,2,Nan,\n',
            "",
            [1, 2],
            {"columns": ["v"], "skipped_columns": ["day", "who", "none"], "nan_count": 0},
        ),
        ("a,1,2\nb,3,4\n", "", [[1, 2], [3, 4]], {"skipped_columns": ["0"]}),
        ("item,n\nRoom 101,5\nRoom 102,6\n", "", [5, 6], {}),
        ("#,v\n1,2\n", "", [[1, 2]], {"columns": ["#", "v"]}),
        ("t, s;u, V\n1,5;2,5\n", "", [[1.5, 2.5]], {"columns": ["t, s", "u, V"]}),
        ("1.234\t5.678\n", "", [[1.234, 5.678]], {}),
        ("1.234;5\n2,5;6\n", "", [[1234, 5], [2.5, 6]], {}),
        ('"1,234",5\n2.5,6\n', "", [[1234, 5], [2.5, 6]], {}),
        ("°C,€\n1,2\n".encode("cp1252"), "", [[1, 2]], {"columns": ["°C", "€"]}),
        ('🌡,"a""b"\n1,2\n'.encode("utf-16"), "", [[1, 2]], {"columns": ["🌡", 'a"b']}),
        ("# t v\n1 2\n", "header=false", [[1, 2]], {"columns": None}),
        ("x\n# t v\n1 2\n", "header=2", [[1, 2]], {"columns": ["t", "v"]}),
        (CLEAN, "columns=z,0", [[3000.25, 1.5], [6, 4]], {"columns": ["z", "x"]}),
        ('"a,b",c\n1,\n', "columns=" + quote('c,"a,b"'), [[NAN, 1]], {"columns": ["c", "a,b"]}),
        (CLEAN, "shape=-1", np.ravel(VALUES), {"columns": None}),
    ],
    ids=short,
)
def test_tables(server, body, query, values, fields):
    reply = put(server, body, query)
    assert_same(server.download("t"), np.array(values, float))
    assert {name: reply.get(name) for name in fields} == fields


@pytest.mark.parametrize(
    ("body", "place", "settlements"),
    [
        (
            "a\tb\n1,234\t5\n",
            "row 2, column 1 ('a'): '1,234'",
            {"decimal=comma": [[1.234, 5]], "decimal=point": [[1234, 5]]},
        ),
        ("5;1.234\n", "row 1, column 2", {"decimal=point": [[5, 1.234]]}),
        ('a,b\n"1,234",5\n', "row 2, column 1", {"decimal=point": [[1234, 5]]}),
        ("1.234\t2,5\n", "row 1, column 1", {"decimal=comma": [[1234, 2.5]]}),
        ("1.234\t1,234\n", "row 1, column 2", {"decimal=point": [[1.234, 1234]]}),
        ("v\n1,5\n2,25\n", "row 2, column 1", {"delimiter=comma": [[1, 5], [2, 25]]}),
        ("1,05\n2,50\n", "row 1, column 1", {"delimiter=none&decimal=comma": [1.05, 2.5]}),
        ("v\n1 200\n", "row 2, column 1", {"delimiter=none": [1200]}),
        ("v\n1,5\n2\n3\n", "row 2, column 2", {"decimal=comma": [1.5, 2, 3]}),
        ("Room 101,5\nRoom 102,6\n", "row 1", {"delimiter=comma": [5, 6]}),
        ("id,v\na|1,2\nb|3,4\n", "row 2", {"delimiter=comma": [2, 4]}),
        ("Survey\nv\n1\n", "rows 1 and 2", {"header=2": [1]}),
        ("1st\n2\n3\n", "row 1, column 1: '1st'", {"header=1": [2, 3]}),
        ("0,1\n0.5,0.25\n", "row 1", {"header=true": [[0.5, 0.25]]}),
        (",0,1\n0,5,6\n", "row 1", {"header=false": [[NAN, 0, 1], [0, 5, 6]]}),
        ("400,450,500\n" + "0.5,0.5,0.5\n" * 3, "row 1", {"header=true": [[0.5] * 3] * 3}),
        (",0\n0,1.5\n1,2.5\n", "row 1", {"header=true": [[0, 1.5], [1, 2.5]]}),
        (",0.25,0.75\na,1.5,2\n", "row 1", {"header=true": [[1.5, 2]]}),
        ("date,0\n2020-01-01,1.5\n", "row 1", {"header=true": [1.5]}),
        ("0\n1.5\n2.5\n", "row 1", {"header=true": [1.5, 2.5], "header=false": [0, 1.5, 2.5]}),
        ("0,1,2,3\n70,52,66,91\n", "row 1", {"header=true": [[70, 52, 66, 91]]}),
        ("land,2020\nChad,1.5\n", "row 1", {"header=true": [1.5]}),
        ("land,2021,2020\nChad,5,6\n", "row 1", {"header=true": [[5, 6]]}),
        ("a\n1\n########\n3\n", "row 3, column 1", {"comment=hash": [1, 3]}),
        ("a\tb\n1\t2\n#####\t#####\n", "row 3, column 1", {"comment=hash": [[1, 2]]}),
        ("land,2020,2021\nChad,5,6\n", "row 1", {"header=true": [[5, 6]]}),
        ("id,10,20\n1,5,6\n", "row 1, column 1: 'id'", {"header=1": [[1, 5, 6]]}),
        ("t,u\nlow,high\n1,2\n", "rows 1 and 2", {"header=2": [[1, 2]]}),
        ("a,b\n1,2,3\n4,5,6\n", "row 1 has 2 names", {"header=false": [[1, 2, 3], [4, 5, 6]]}),
        ("a,b\n1,2\n3,oops\n", "row 3, column 2 ('b'): 'oops'", {"columns=a": [1, 3]}),
        ("a,b\n1,oops\n3,4\n", "row 2, column 2 ('b'): 'oops'", {"columns=a": [1, 3]}),
        ("a;b\n1;oops\n3;4,5\n", "row 2, column 2", {"columns=a": [1, 3]}),
        ("c,v\n#f00,1\nred,2\n", "row 2, column 1", {"comment=none": [1, 2], "comment=hash": [2]}),
    ],
    ids=short,
)
def test_a_doubt_names_its_place_and_what_settles_it(server, body, place, settlements):
    with pytest.raises(ApiError) as refusal:
        put(server, body)
    assert refusal.value.code == "invalid_argument" and refusal.value.message.startswith(place)
    for query, values in settlements.items():
        assert f"?{query.split('=')[0]}=" in refusal.value.message
        put(server, body, query)
        assert_same(server.download("t"), np.array(values, float))


@pytest.mark.parametrize(
    ("body", "query", "text"),
    [
        ("a,b,c\n1,2,3\n4,5\n", "", "row 3, column 3: the row has 2 cells"),
        ("1,2\n3,4\n5,6,7\n", "", "row 3, column 3: the row has 3 cells"),
        ("1\n2,3,4\n5,6,7\n", "", "row 1, column 2"),
        ("bob,1\nann,1,2\ncat,3,4\n", "", "row 1, column 3"),
        ("1,,3\na,b,c\n4,5,6\n", "", "row 2, column 1: 'a'"),
        ('n,v\n"a\nb",1\nc,x\n', "", "row 4, column 2"),
        ("1,2\n3,4\nTotal,6\n5,6\n", "", "row 3, column 1: 'Total'"),
        ("// note\n[1, 2, 3]\n", "", "row 2, column 3: '3]' looks like the end of a list"),
        ("array([1, 2, 3])\n", "", "end of a list"),
        ("v\nabout 1\n2\n", "", "rows 1 and 2"),
        ("v\n#REF!\n2\n", "", "row 2, column 1 ('v'): '#REF!'"),
        (",a,b\nbob,1,\nann,x,y\ncat,3,4\n", "", "rows 1 and 3"),
        ("x,y\nRoom 1,Hall 2\n", "", "row 2 could be divided"),
        ("1\n#DIV/0!\n", "", "row 2, column 1: '#DIV/0!'"),
        ("1,2\n####,4\n", "", "row 2, column 1"),
        ("1.5;2\n3,5;4\n", "", "row 2, column 1: '3,5' needs a decimal comma, but row 1"),
        ('v,n\n1,"a\n2,b\n', "", "row 2, column 2: the quote"),
        ('v,n\n1,"a\n2,b\n3,"c" d\n', "", "row 2, column 2: the quote"),
        ("a,b\nc,d\n", "", "no number"),
        ("a,b\n", "", "no number"),
        ("1,2\n", "header=true", "no column of numbers"),
        ("1.5,2\n1,1e999\n", "", "row 2, column 2: 1e999 is out of bounds"),
        ("1,1e999\n", "", "row 1, column 2: 1e999 is out of bounds"),
        ("1,2\n3,300\n", "dtype=uint8", "row 2, column 2: the integer 300"),
        ("1,2\n3,\n", "dtype=int32", "row 2, column 2: int32 has no value"),
        ("price,n\n1,2\n", "columns=prise", "did you mean 'price'"),
        ("a,a\n1,2\n", "columns=a", "several columns"),
        ("a,b\nx,2\n", "columns=a", "row 2, column 1 ('a'): 'x'"),
        (CLEAN, "columns=3", "from 0 to 2"),
        (CLEAN, "columns=", "list of names"),
        (CLEAN, "header=maybe", "true, false"),
        (CLEAN, "delimiter=ab", "semicolon"),
        (CLEAN, "decimal=x", "point or comma"),
        (CLEAN, "comment=x", "hash or none"),
        (CLEAN, "key=a", "?key= is for npz"),
        ("[1, 2]", "header=true", "?header= is for csv"),
        (CLEAN.encode("utf-16")[:-1], "", "inside a character"),
        (b"\x1f\x8b\x08\x00", "format=csv", "gzip data is damaged"),
    ],
    ids=short,
)
def test_a_wrong_table_says_why(server, body, query, text):
    with pytest.raises(ApiError) as refusal:
        put(server, body, query)
    assert refusal.value.code == "invalid_argument" and text in refusal.value.message
    assert server.get("/v1/arrays")["arrays"] == []


@pytest.mark.parametrize(
    ("row", "last", "text"),
    [
        ("100;2000;a", "1;2", "column 3: the row has 2 cells"),
        ("100;2000;a", "1;x;a", "column 2: 'x'"),
        ("100;2000;a", "1;1,234;a", "column 2: '1,234' could have"),
        ("100;20.5;a", "1;2,5;a", "column 2: '2,5' needs a decimal comma"),
        ("1.234\t20\ta", "1\t2,5\ta", "column 2: '2,5' needs a decimal comma"),
    ],
)
def test_a_late_row_that_contradicts_the_first_is_an_error(server, row, last, text):
    with pytest.raises(ApiError, match=f"row {LONG + 1}, {text}"):
        put(Client(server.port), f"{row}\r\n" * LONG + last)


def test_columns_that_begin_late_are_kept_or_skipped(server):
    reply = put(server, "a;b;c;d\n" + "1000;;;\n" * LONG + "2,5;3;late;\n")
    assert_same(server.download("t"), [[1000, NAN]] * LONG + [[2.5, 3]])
    assert (reply["skipped_columns"], reply["nan_count"]) == (["c", "d"], LONG)


def test_rows_may_be_longer_than_the_sample(server):
    x = np.arange(1, 210_001.0).reshape(3, -1)
    put(server, "".join(",".join(map(str, row)) + "\n" for row in x.tolist()))
    assert_same(server.download("t"), x)


def test_a_row_has_limits(server):
    for body, text in (
        ("1," * 2**20 + "1\n", "cells"),
        ("1,2\n" * 10**5 + '"' + "x" * 2**25, "MiB"),
    ):
        with pytest.raises(ApiError, match=f"^413.*{text}"):
            put(Client(server.port), body + '"\n' * (text == "MiB"))


def test_a_dtype_keeps_integers_exact(server):
    put(server, "n,v,e\nx,9007199254740993,\ny,-9223372036854775808,\n", "dtype=int64")
    assert_same(server.download("t"), [2**53 + 1, -(2**63)])
    put(server, "a,b\nTRUE,0\nfalse,1\n", "dtype=bool")
    assert_same(server.download("t"), [[True, False], [False, True]])


def test_a_form_without_line_ends_is_refused(server):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    with pytest.raises(ApiError, match="curl -T"):
        put(server, "1,23,4", "", form)
    assert put(server, "1,2\n3,4", "", form)["shape"] == [2, 2]
    assert put(server, "12", "format=json", form)["shape"] == []
    assert put(server, "12", "", {"Content-Type": "text/csv; charset=utf-8"})["shape"] == [1]


def test_columns_stay_with_the_array(server):
    put(server, CLEAN)
    assert server.get("/v1/arrays/t")["columns"] == list("xyz")
    assert server.get("/v1/arrays")["arrays"][0]["columns"] == list("xyz")
    _, headers, text = server.send("GET", "/v1/arrays/t/data", headers={"Accept": "text/csv"})
    assert headers["Content-Type"] == "text/csv"
    assert text == b"x,y,z\n1.5,-2.0,3000.25\n4.0,0.125,6.0\n"
    assert server.get("/v1/arrays/t/data?format=tsv&index=1:") == b"x\ty\tz\n4.0\t0.125\t6.0\n"
    assert server.get("/v1/arrays/t/data?format=csv&index=1:,::-1") == b"6.0,0.125,4.0\n"
    assert "columns" not in server.post("t * 2", store="t")


def test_a_name_cannot_become_a_formula(server):
    names = ["=1+1", "+a", "-b", "@c", 'x;"=d', "x,\t=e", "x\n=f", "a-b", '#"g"']
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([names, range(1, 10)])
    assert put(server, file.getvalue())["columns"] == names
    text = server.get("/v1/arrays/t/data?format=csv").decode()
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip(' \t"').startswith(tuple("=+-@")) for cell in cells)
    assert [name.replace("'", "") for name in put(server, text)["columns"]] == names


def test_results_as_csv(server):
    def run(program):
        return server.request("POST", "/v1/eval?format=csv", program)

    assert run("array([nan, inf, -inf, 0.1], 'float32')") == b"NaN\ninf\n-inf\n0.1\n"
    assert (run("array([[True, False]])"), run("7"), run("zeros((0, 3))")) == (
        b"1,0\n",
        b"7\n",
        b"",
    )
    for program, text in (("zeros((1, 1, 1))", "two axes"), ("1j", "complex"), ("1, 2", "npz")):
        with pytest.raises(ApiError, match=f"^400.*{text}"):
            run(program)
