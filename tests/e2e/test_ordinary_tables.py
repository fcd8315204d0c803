"""Tables as R, pandas, databases and instruments write them: footers, units, labels."""

import json

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same

NAN, INF = np.nan, np.inf
XY = [[1.5, 2], [2.5, 3]]
PLAIN, LABELLED = "x,y\n1.5,2\n2.5,3\n", "n,x,y\na,1.5,2\nb,2.5,3\n"
# More rows than the reader samples.
LONG = 300


def check(rest, text, values, **fields):
    reply = rest.send_file("t", text.encode())
    assert_same(rest.download("t"), np.array(values, float))
    assert {name: reply.get(name) for name in fields} == fields, text


def check_refusals(rest, causes):
    for text, cause in causes.items():
        with pytest.raises(ApiError, match="^400") as caught:
            rest.send_file("t", text.encode())
        assert cause in caught.value.message, text


def test_a_footer_is_counted_and_left_out(rest):
    anywhere = ["Source: survey", "Note: in 2020,,", "(2 rows)", "END", "\nAll is provisional,,"]
    anywhere += ["© 2024 Office", "Exported: today\n\n* estimate\n# end", "Mean,2,2.5,7", "-----"]
    for table, footers in [
        (PLAIN, [*anywhere, "Total,5", "Mean,2.5\nMax,3", "Checked by Ann", "\nElapsed,1,s"]),
        (LABELLED, anywhere),
    ]:
        header, rows = table.split("\n", 1)
        for footer in footers:
            count = sum(line[:1] not in "#" for line in footer.split("\n"))
            for times in (1, LONG):
                text = f"{header}\n{rows * times}{footer}\n"
                check(rest, text, XY * times, columns=["x", "y"], footer_rows=count)
    check(rest, "x y\n1.5 2\n2.5 3\n\nWritten on 12 March 2020 by Ann\n", XY, footer_rows=1)
    check(rest, "share\n37,5%\n40%\n\nSource: survey\n", [37.5, 40])


def test_data_is_not_taken_for_a_footer(rest):
    check(rest, LABELLED + "\nNew York,,\nc,1,1\n", [*XY, [NAN, NAN], [1, 1]], footer_rows=0)
    check(rest, LABELLED + "New York,,\n", [*XY, [NAN, NAN]])
    check(rest, LABELLED + "\nMax,7,8\n", [*XY, [7, 8]])
    check_refusals(
        rest,
        {
            PLAIN + "3.5\n": "row 4",
            PLAIN + "bad,bad\n": "row 4",
            PLAIN + "\nERR,4\n": "row 5",
            PLAIN + "\nSource: survey\n\n3.5,4\n": "row 5",
            PLAIN + "1,2\n" * LONG + "\nu,v,w\n1,2,3\n": f"row {LONG + 5}",
            LABELLED + "c\n": "row 4",
            LABELLED + "\nc,4\n": "row 5",
            "99 runs ended well.\nOdds estimate: 1.25\nOdds truth: 1.5\n": "row",
            "v\n1\n2\noops\n": "row 4",
            "v\n1,5\n2,25\n\nSource: survey\n": "one number or several",
        },
    )


def test_labels_may_be_numbers(rest):
    tickets = ["PC 17599", "113803", "373450", "A/5 21171", "330877"]
    for labels in (tickets, ["Up", "Jaws"] * LONG + ["1917", "2.0"], ["7", "ann", "bob"]):
        text = "id,x\n" + "".join(f"{label},{row}.5\n" for row, label in enumerate(labels))
        check(rest, text, np.arange(len(labels)) + 0.5, skipped_columns=["id"])
    check(rest, "id,x\nA12,1\n17,2\nB3,3\nTotal,6\n", [1, 2, 3])
    check_refusals(
        rest,
        {
            "x,v\n1,dry\n2,dry\n3,dry\n4,7\n": "'dry'",
            "x,v\n1,dry\n2,wet\n3,2.5\n": "'dry'",
            "x,v\n1,ERR\n2,ND\n3,-\n4,7\n": "'ERR'",
            "x,v\n" + "1,low\n2,high\n" * LONG + "3,7\n" * 3 * LONG: "?columns=",
        },
    )


def test_a_header_may_leave_out_the_names_of_the_rows(rest):
    for text in (
        '"x" "y"\n"Mazda RX4" 1.5 2\n"Fiat 128" 2.5 3\n',
        '"x";"y"\n"7";1,5;2\n"3";2,5;3\n',
        'Title\n\n"x","y"\n"1",1.5,2\n"2",2.5,3\n',
        "x\ty\t\na\t1.5\t2\t\nb\t2.5\t3\t\n",
        "x\ty\ngene1\t1.5\t2\ngene2\t2.5\t3\n",
    ):
        check(rest, text, XY, columns=["x", "y"], skipped_columns=["0"])
    check(rest, "x\ty\n1\t1.5\t2\n2\t2.5\t3\n", XY)
    check(rest, '"x"\n"1" 1.5\n"2" NA\n', [1.5, NAN], columns=["x"])
    check(rest, '"2020" "2021"\n"a" 1.5 2\n"b" 2.5 3\n', XY, columns=["2020", "2021"])
    check_refusals(rest, {"x\ty\n5\t1.5\t2\n9\t2.5\t3\n": "2 names"})
    counted = "x,y\n1,1.5,2\n2,2.5,3\n"
    check_refusals(rest, {counted: "?header=true"})
    rest.send_file("t", counted.encode(), header="true")
    assert_same(rest.download("t"), XY)


def test_an_empty_corner_above_counted_rows_opens_a_header(rest):
    check(rest, '"","a","b"\n"1","x","y"\n"4","x","z"\n', [1, 4], skipped_columns=["a", "b"])
    check(rest, ",a\n0,x\n1,y\n", [0, 1], skipped_columns=["a"])
    check(rest, ",a\n5,x\n3,y\n", [NAN, 5, 3])


def test_a_row_of_units_is_passed_over(rest):
    for units in ("[s],[N]", "(s),(N m)", "s,m/s^2", ",°C", "-,%", "Deg C,kg·m"):
        check(rest, PLAIN.replace("\n", f"\n{units}\n", 1), XY, columns=["x", "y"])
    check(rest, "Run A\n\n" + LABELLED.replace("\n", "\n,V,mA\n", 1), XY, columns=["x", "y"])
    check(rest, "force\n[N]\n1\n2\n", [1, 2], columns=["force"])
    check(rest, "Some,title\n\nm,s\n1.5,2\n2.5,3\n", XY, columns=["m", "s"])


def test_a_title_may_have_stray_bytes(rest):
    for title in ("\x02Scope 7\x03", "Spectrum" + "\0" * 24, "\x1b[1mRun\x1b[0m"):
        check(rest, f"{title}\r\n{PLAIN}", XY, columns=["x", "y"])
    check_refusals(rest, {"\x011.5\n2.5\n3.5\n": "0x01", "ab\x01\x02cdefg": "format=raw"})


def test_windows_spellings_of_nan_and_infinity(rest):
    cells = "1.#QNAN -1.#IND 1.#QNAN0 -1.#IND00e+000 -nan(ind) nan(snan) 1.#INF -1.#INF00 -∞"
    values = [[1.5, value] for value in [NAN] * 6 + [INF, -INF, -INF]]
    text = "".join(f"1.5;{cell}\n" for cell in cells.split())
    check(rest, text, values, nan_count=6)
    check(rest, text.replace(".", ","), values, nan_count=6)
    # Rounded to two places, an infinity and a NaN look the same.
    check_refusals(rest, {"x,y\n1,1.#J\n2,3\n": "'1.#J'"})


def test_each_form_of_json_table_gives_the_same(rest):
    names, rows = ["°C/s", "who", "n"], [[1.5, "é" * 400, 4], [None, "17", 5], [3.25, None, True]]
    records = [dict(zip(names, row, strict=True)) for row in rows]
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    forms = [
        records,
        [records[0], {"n": "5", "who": "b"}, records[2]],
        {"data": records},
        {"schema": {"fields": [{"name": "n"}], "primaryKey": []}, "data": records},
        columns,
        {name: dict(enumerate(values)) for name, values in columns.items()},
        {"columns": names, "index": [[0, "a"], [0, "b"], [1, "a"]], "data": rows},
    ]
    texts = [json.dumps(form, indent=indent) for form in forms for indent in (None, 2)]
    for text in [*texts, "\n".join(map(json.dumps, records))]:
        expected = {"columns": ["°C/s", "n"], "skipped_columns": ["who"], "nan_count": 1}
        check(rest, text, [[1.5, 4], [NAN, 5], [3.25, 1]], **expected)
    check(rest, '{"0": 1, "1": null}', [1, NAN], columns=None)
    check(rest, '{"data": [[1, null]]}', [[1, NAN]])


def test_a_long_json_table_keeps_its_order_and_its_integers(rest):
    x = np.arange(140_000).reshape(-1, 2) + 2**60
    a, b = x.T.tolist()
    for form in (
        {"a": a, "s": ["x"] * len(a), "b": b},
        {"columns": ["a", "s", "b"], "data": [[i, "x", i + 1] for i in a]},
    ):
        rest.send_file("t", json.dumps(form).encode(), dtype="int64")
        assert_same(rest.download("t"), x)


def test_a_doubtful_json_table_says_why(rest):
    check_refusals(
        rest,
        {
            '[{"a": 1}, {"a": "ERR"}]': "row 2 of the column 'a': the column has both",
            '[{"a": 1}, {"a": 1, "b": 2}]': "'b', which the first row lacks",
            '[{"a": 1, "a": 2}]': "twice",
            '[{"a": [1, 2]}]': "one value",
            '[{"a": 1}, 2]': "a row or a column",
            '[{"a": 1}, [2, 3]]': "row 2",
            '[{"a": 1},]': "where a value must be",
            '[{"a": 1}': "too soon",
            '[{"a": 1e999}]': "out of bounds",
            '[{"a": 9007199254740993}]': "?dtype=int64",
            '[{"a": "x"}]': "no column of numbers",
            '{"a": [1, 2], "b": [3]}': "column 2",
            '{"a": {"0": 1, "1": 2}, "b": {"1": 3, "0": 4}}': "other keys",
            '{"0": {"a": 1, "b": 2}, "1": {"a": 3, "b": 4}}': "orient='records'",
            '{"columns": ["a", "b"], "data": [[1, 2], [3]]}': "row 2",
            '{"values": [1, 2], "shape": [2, 1]}': '"data"',
            '{"dtyep": "f4", "data": [1]}': "one value",
        },
    )
    with pytest.raises(ApiError, match="row 2 of the column 'a': int32 has no value"):
        rest.send_file("t", b'[{"a": 1}, {"a": null}]', dtype="int32")
