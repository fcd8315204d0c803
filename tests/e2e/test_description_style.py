"""What generators of clients need of the OpenAPI description. tests/generators runs them."""

import json

import pytest
from harness import ROOT

DESCRIPTION = json.loads((ROOT / "proto/openapi.json").read_text())
COMPONENTS = DESCRIPTION["components"]
# Generators skip these, so what they cannot make a type of is said there.
SKIPPED = {"if", "then", "else", "not", "examples"}


def objects(node):
    if isinstance(node, dict):
        yield node
        node = [value for key, value in node.items() if key not in SKIPPED]
    for each in node if isinstance(node, list) else []:
        yield from objects(each)


def test_each_schema_has_one_plain_type_or_none():
    for node in objects(DESCRIPTION):
        kind = node.get("type")
        assert not node.keys() & {"oneOf", "const"}, node
        assert node.get("anyOf", [{}, {"type": "null"}])[1:] == [{"type": "null"}], node
        assert not isinstance(kind, list) or kind[1:] == ["null"], node
        assert "enum" not in node or kind == "string", node
        assert node.get("$ref", "").count("/") <= 3, node


def test_numbers_that_need_64_bits_say_so():
    for node in objects(DESCRIPTION):
        if node.get("type") == "integer" and node.get("maximum", 2**31) >= 2**31:
            assert node.get("format") == "int64", node
        if node.get("type") == "number":
            assert node.get("format") == "double", node


def test_uploads_and_downloads_are_files_first():
    upload = COMPONENTS["requestBodies"]["Array"]["content"]
    download = DESCRIPTION["paths"]["/v1/arrays/{ref}/data"]["get"]["responses"]["200"]["content"]
    file = "application/octet-stream", {"schema": {"type": "string", "format": "binary"}}
    assert next(iter(upload.items())) == next(iter(download.items())) == file
    assert "application/json" not in upload  # generated clients would give any file that type


def test_values_of_several_types_are_still_described_exactly():
    jsonschema = pytest.importorskip("jsonschema")
    part = {"dtype": "int8", "shape": [], "data": 1}
    cases = {
        "Data": ([1, True, "NaN", [[1.5]]], [None, {}]),
        "Value": ([None, "a", [{}], {"ref": "x"}, {"data": 1}], [{}, {"ref": 1}]),
        "Store": (["x", True, None, ["x", False], {"a": "x"}], [1, "1", [1], [[]], {"a": 1}]),
        "Program": ([{"if_version": 1}, {"if_version": {"x": 0}}], [{"if_version": {"x": "1"}}]),
        "Result": (
            [part, {"results": [part], "seed": 1}, {"results": {"a": part}}],
            [{}, {"results": 1}, {"results": [{}]}, {"results": {"a": 1}}, {"results": [], **part}],
        ),
    }
    for name, (valid, invalid) in cases.items():
        schema = {"$ref": f"#/components/schemas/{name}", "components": COMPONENTS}
        is_valid = jsonschema.Draft202012Validator(schema).is_valid
        assert [each for each in valid + invalid if is_valid(each)] == valid
