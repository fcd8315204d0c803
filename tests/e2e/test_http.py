"""The parts of HTTP that stock tools rely on, and the OpenAPI description."""

import re
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, ApiError, Server, npy_bytes

METHODS = ("get", "post", "put", "patch", "delete")


@pytest.fixture
def description(rest):
    return rest.get("/openapi.json")


def resolve(description, node):
    *_, kind, name = node.get("$ref", "/").split("/")
    return description["components"][kind][name] if name else node


def source(name):
    return (ROOT / name).read_text()


def test_the_description_is_valid_openapi(rest, description):
    pytest.importorskip("openapi_spec_validator").validate(description)
    assert description["openapi"].startswith("3.1.")
    assert description["info"]["version"] == rest.get("/v1/info")["version"]


def test_the_description_has_the_routes_and_no_others(description):
    routes = re.findall(r'^    \{"([A-Z]+)", "(/\S*)",', source("server/http/routes.c"), re.M)
    described = [
        (method.upper(), re.sub(r"\{\w+\}", "*", path))
        for path, item in description["paths"].items()
        for method in item.keys() & METHODS
    ]
    assert sorted(described) == sorted(routes)


def test_each_route_takes_the_methods_and_parameters_that_are_described(rest, description):
    for template, item in description["paths"].items():
        path, methods = re.sub(r"\{\w+\}", "x", template), item.keys() & METHODS
        status, headers, _ = rest.send("TRACE", path)
        allowed = methods | ({"head"} if "get" in methods else set())
        assert (status, set(headers["Allow"].lower().split(", "))) == (405, allowed)
        for method in methods:
            with pytest.raises(ApiError) as refusal:
                rest.request(method.upper(), f"{path}?zzzzzzzzzzzz=1")
            taken = set(refusal.value.message.split("takes: ")[1].split()) - {"none"}
            parameters = [resolve(description, each) for each in item[method].get("parameters", [])]
            assert taken == {each["name"] for each in parameters if each["in"] == "query"}, path


def test_the_description_has_the_fields_formats_and_errors(description):
    components = description["components"]
    schemas, fields = components["schemas"], source("server/http/request.c")
    routes = {"Program": "PROGRAM|BOTH", "Call": "CALL|BOTH", "Piece": "PIECE"}
    for name, route in routes.items():
        known = re.findall(rf'\{{"(\w+)", [^,]*OF_(?:{route}|ALL)\b', fields)
        assert set(schemas[name]["properties"]) == set(known)
    formats = dict(re.findall(r'\] = \{"(\w+)", "(\S+)"\}', source("src/format/format.c")))
    assert set(components["parameters"]["reply_format"]["schema"]["enum"]) == set(formats)
    assert set(components["parameters"]["format"]["schema"]["enum"]) == set(formats) - {"png"}
    assert set(components["responses"]["Result"]["content"]) == set(formats.values())
    errors = re.findall(r'X\(\w+, "(\w+)", (\d+),', source("src/base/error.h"))
    codes = schemas["ErrorDetail"]["properties"]["code"]["enum"]
    statuses = description["paths"]["/v1/eval"]["post"]["responses"]
    assert set(codes) == {code for code, _ in errors}
    assert {*statuses, "405"} == {"200", "202", "406", *(status for _, status in errors)}


@pytest.mark.slow
@pytest.mark.one_build
def test_generated_requests_get_the_replies_that_are_described(flags, tmp_path):
    pytest.importorskip("schemathesis")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    checks += ",response_headers_conformance,response_schema_conformance,unsupported_method"
    with Server(*flags) as server:
        server.upload("x", np.eye(3))
        command = [Path(sys.executable).with_name("schemathesis"), "run", "--checks", checks]
        command += ["--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "1"]
        command += [f"http://127.0.0.1:{server.port}/openapi.json"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:]


def test_head_has_the_headers_of_get_and_no_body(rest):
    rest.upload("x", np.arange(10**5))
    for path in ("/v1/info", "/v1/arrays/x/data?format=npy", "/v1/arrays/y"):
        status, headers, body = rest.send("GET", path)
        head = rest.send("HEAD", path)
        assert head[::2] == (status, b"") and int(head[1]["Content-Length"]) == len(body)
        assert head[1]["Content-Type"] == headers["Content-Type"]
    assert rest.send("HEAD", "/v1/arrays/x/data")[::2] == (200, b"")
    assert rest.get("/healthz")


@pytest.mark.parametrize(("name", "first"), [("x", b"100"), ("9x", b"400")])
def test_a_client_that_expects_100_hears_first_whether_to_send(rest, name, first):
    data = npy_bytes(np.arange(5))
    head = f"PUT /v1/arrays/{name} HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    with socket.create_connection(("127.0.0.1", rest.port), 60) as connection:
        connection.sendall(f"{head}Content-Length: {len(data)}\r\n\r\n".encode())
        assert connection.recv(4096).startswith(b"HTTP/1.1 " + first)
        if first == b"100":
            connection.sendall(data)
            assert connection.recv(4096).startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        ("text/csv;q=0, application/json", "application/json"),
        ("application/json; q=0.5, text/html, text/csv;q=0.8", "text/csv"),
        ("application/x-npy, text/csv", "application/x-npy"),
        ("*/*", "application/json"),
        ("text/html", "application/json"),
        ("text/csv;q=0.1, */*", "application/json"),
        ("application/json;q=0, */*", "application/x-npy"),
        ("text/*, text/csv;q=0.5", "text/tab-separated-values"),
        ("text/csv;Q=0.1, Application/JSON;q=0.2", "application/json"),
        ('text/csv;note="a;q=0,b", application/json;q=0.9', "text/csv"),
        ("application/json;q=0.5, application/octet-stream", "application/octet-stream"),
        ("application/octet-stream, application/json", "application/json"),
        ("text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", "application/json"),
    ],
)
def test_accept_chooses_the_format(rest, accept, chosen):
    assert rest.send("POST", "/v1/eval", "1", {"Accept": accept})[1]["Content-Type"] == chosen


@pytest.mark.parametrize("accept", ["application/json;q=0", "*/*;q=0", "text/html, */*;q=0.000"])
def test_a_request_that_accepts_no_format_is_refused_before_it_runs(rest, accept):
    assert rest.send("POST", "/v1/eval?store=x", "1", {"Accept": accept})[0] == 406
    assert rest.list()["arrays"] == []


def test_an_encoded_body_is_not_taken_for_data(rest):
    with pytest.raises(ApiError, match="^400.*gzip"):
        rest.request("PUT", "/v1/arrays/x?format=raw&dtype=u1", b"1", {"Content-Encoding": "gzip"})
