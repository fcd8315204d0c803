"""Metrics, the log, and request ids."""

import json
import re
import subprocess

import pytest
from harness import ROOT, ApiError, Server, require_program, wait_until
from standin import standin_server

FORGERY = 'x\n2026-01-01T00:00:00Z info ready\r\x1b[2J\u2028\u202e"\\'


def test_promtool_accepts_the_metrics(server):
    server.post("sum(arange(9))", store="x")
    status, headers, text = server.send("GET", "/metrics")
    assert status == 200 and headers["Content-Type"].startswith("text/plain; version=0.0.4")
    check = [require_program("promtool"), "check", "metrics"]
    result = subprocess.run(check, input=text, capture_output=True)
    assert result.returncode == 0, result.stderr


def test_the_manual_has_every_metric(server):
    served = set(re.findall(r"# TYPE arrayd_(\w+)", server.get("/metrics").decode()))
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/monitoring.md").read_text(), re.M)
    assert served | {"sanitized_heap_bytes"} == set(re.findall(r"\w+", " ".join(rows)))


def test_the_metrics_count_what_happened():
    with standin_server(launch_status=0) as server:
        for client in (server, server.rpc, server.rpc):
            client.post("arange(1000)", store="x", device="cuda:1")
        with pytest.raises(ApiError):
            server.post("nothing")
        wait_until(lambda: server.metrics()["requests_active"] == 0)
        metrics = server.metrics()
    expected = {
        'requests_total{transport="http",operation="eval"}': 2,
        'requests_total{transport="grpc",operation="eval"}': 2,
        'errors_total{code="not_found"}': 1,
        'errors_total{code="invalid_argument"}': 0,
        'request_duration_seconds_count{operation="eval"}': 4,
        "kernels_total": 3,
        "kernel_compiles_total": 1,
        "kernel_cache_hits_total": 2,
        'device_memory_used_bytes{device="cuda:0"}': 0,
        'device_memory_used_bytes{device="cuda:1"}': 8000,
        'device_queued{device="cuda:1"}': 0,
        'namespace_memory_bytes{namespace="default"}': 8000,
        'namespace_arrays{namespace="default"}': 1,
        "ready": 1,
    }
    assert {name: metrics[name] for name in expected} == expected
    assert metrics["compile_seconds_total"] > 0 and metrics["run_seconds_total"] > 0


def test_a_reply_has_its_request_id(server):
    def id_for(given):
        return server.send("GET", "/v1/info", headers={"X-Request-Id": given})[1]["X-Request-Id"]

    assert id_for("trace-7") == "trace-7"
    assert len({id_for(""), id_for(""), id_for("a b"), id_for("a" * 65)} - {"a b", "a" * 65}) == 4
    _, call = server.rpc.stub("GetInfo").with_call(b"", metadata=[("x-request-id", "trace-8")])
    assert dict(call.trailing_metadata())["x-request-id"] == "trace-8"


def forge(server):
    body = {"expr": "x", "inputs": {"x": {"ref": FORGERY}}}
    with pytest.raises(ApiError, match="^404"):
        server.request("POST", "/v1/eval", body, {"X-Request-Id": "mine"})
    wait_until(lambda: "mine" in server.log())
    lines = server.log().splitlines()
    assert all(line.isprintable() for line in lines)
    return lines


def test_the_text_log_escapes_what_clients_send():
    with Server("--device", "cpu") as server:
        server.post("1")
        [line] = [line for line in forge(server) if " request " in line]
    assert "request_id=mine transport=http operation=eval namespace=default code=not_found" in line
    assert FORGERY in json.loads(line.partition(" error=")[2])


def test_the_json_log_has_an_object_for_each_event():
    with Server("--device", "cpu", "--log-format", "json", "--log-level", "debug") as server:
        server.rpc.post("1")
        events = [json.loads(line) for line in forge(server)]
    assert all({"time", "level", "message"} <= event.keys() for event in events)
    served, failed = (event for event in events if event.get("operation") == "eval")
    assert (served["transport"], served["code"], served["level"]) == ("grpc", "ok", "debug")
    assert failed["request_id"] == "mine" and FORGERY in failed["error"]
    assert failed["duration_ms"] >= failed["failed_at_ms"] >= 0
