"""Pieces of steps: their order, their failures, and the loops that they spell out."""

import os
import random

import numpy as np
import pytest
from google.protobuf.json_format import MessageToDict
from harness import ApiError, Server
from rpc import RpcClient, item


class Workspace:
    def __init__(self, client):
        self.client, self.name, self.count = client, os.urandom(10).hex(), 0

    def send(self, number, expr="", inputs=None, **fields):
        inputs = {name: {"ref": ref} for name, ref in (inputs or {}).items()}
        fields |= {"piece": number, "expr": expr}
        if not isinstance(self.client, RpcClient):
            path = f"/v1/workspaces/{self.name}"
            return self.client.request("POST", path, fields | {"inputs": inputs})["failures"]
        inputs = {name: item(value) for name, value in inputs.items()}
        reply = self.client.invoke("RunPiece", workspace=self.name, inputs=inputs, **fields)
        return [{"undone": [], "lost": [], **MessageToDict(each)} for each in reply.failures]

    def run(self, expr, inputs=None, keep=(), **fields):
        """The ids of the kept names, and the failures."""
        failures = self.send(self.count, expr, inputs, keep=keep, **fields)
        self.count += 1
        return [f"{self.name}-{self.count - 1:x}-{i:x}" for i in range(len(keep))], failures

    def end(self):
        if isinstance(self.client, RpcClient):
            self.client.invoke("EndWorkspace", workspace=self.name)
        else:
            self.client.request("DELETE", f"/v1/workspaces/{self.name}")


@pytest.fixture
def workspace(client):
    return Workspace(client)


def summarize(failures):
    return [(f["error"]["type"], f["error"].get("line"), f["undone"], f["lost"]) for f in failures]


def test_each_name_has_an_array_of_its_own(server, workspace):
    steps = "a = arange(6).reshape(2, 3)\nb = a.T; b[0] = 9\nc = a[1]\nd = a; d[1] += c"
    ids, failures = workspace.run(steps, keep=list("abcd"))
    assert not failures and [server.download(id).tolist() for id in ids] == [
        [[0, 1, 2], [3, 4, 5]],
        [[9, 9], [1, 4], [2, 5]],
        [3, 4, 5],
        [[0, 1, 2], [6, 8, 10]],
    ]


def test_a_write_leaves_an_input_that_is_stored_or_has_another_name(server, workspace):
    server.upload("x", np.zeros(3))
    (first,), _ = workspace.run("a = x", {"x": "x"}, ["a"])
    (second,), _ = workspace.run("b = a; b[0] = 1", {"a": first}, ["b"], release=[first])
    assert server.download(second).tolist() == [1, 0, 0] and not server.download("x").any()
    assert server.release(first) == [first]


def test_a_failure_costs_only_what_depends_on_it(server, workspace):
    steps = """a = arange(3)
        b = a; b[a + 1] = 7
        c = b; c[0] = 5
        d = c[c]
        e = d + 1
        f = c; f[1] = e[0]
        g = gone * 2""".replace("        ", "")
    ids, failures = workspace.run(steps, {"gone": "nothing"}, list("efg"))
    assert summarize(failures) == [
        ("KeyError", None, [], [2]),
        ("IndexError", 2, [2], []),
        ("IndexError", 4, [6], [0]),
    ]
    assert failures[0]["input"] == "gone" and server.download(ids[1]).tolist() == [5, 1, 2]
    assert server.release(*ids) == ids[::2]


def test_each_step_has_the_deadline(server, workspace):
    steps = "a = zeros(2)\nb = a; b[0] = sin(arange(2.0**50)).sum()\nc = b; c[1] = 1"
    (kept,), failures = workspace.run(steps, keep=["c"], timeout_ms=2000)
    assert summarize(failures) == [("TimeoutError", 2, [2], [])]
    assert server.download(kept).tolist() == [0, 1]


def test_a_piece_runs_once_and_in_order(server, workspace):
    piece = {"expr": "a = zeros(1)\nb = a; b[a.astype(int) + 1] = 1", "keep": ["b"]}
    first = workspace.send(7, **piece)
    assert server.release(f"{workspace.name}-7-0") == []
    assert first and workspace.send(7, **piece) == first and not server.list()["arrays"]
    for number, message in ((9, "waits for 8"), (6, "no longer known")):
        with pytest.raises(ApiError, match=message):
            workspace.send(number)
    workspace.end()
    with pytest.raises(ApiError, match="has been ended"):
        workspace.send(8)


@pytest.mark.parametrize(
    "step",
    [
        "x",
        "a, b = x",
        "a = x; b = x",
        "a = x; a[0] = 1; a[1] = 1",
        "import stored",
        "a = lambda: 1",
    ],
)
def test_a_piece_that_is_not_steps_changes_nothing(server, workspace, step):
    server.upload("x", np.zeros(2))
    with pytest.raises(ApiError, match="a step is one line"):
        workspace.run(step, {"x": "x"}, release=["x"])
    assert not workspace.run("a = x", {"x": "x"}, ["a"])[1]


def test_a_workspace_needs_a_name_and_the_role_write(flags, tmp_path):
    tokens = tmp_path / "tokens"
    tokens.write_text(f"{'r' * 32} a read\n{'w' * 32} a write\n{'o' * 32} b write\n")
    with Server(*flags, "--tokens", str(tokens)) as server:
        reader, writer, other = (Workspace(server.connect("rest", c * 32)) for c in "rwo")
        with pytest.raises(ApiError, match="403"):
            reader.run("")
        other.name = writer.name
        (kept,), _ = writer.run("a = zeros(2)", keep=["a"])
        assert other.run("b = a", {"a": kept}, ["b"])[1]
        other.end()
        assert not writer.run("b = a", {"a": kept}, ["b"])[1]
        writer.name = "0" * 19
        with pytest.raises(ApiError, match="20"):
            writer.run("")


def write_loops(choose):
    """Steps on two 40 by 40 arrays of int64, the names to keep, and those names' values."""
    lines, values = [], {"x": np.arange(1600).reshape(40, 40), "y": np.ones((40, 40), int)}
    latest = {"x": "x", "y": "y", "s": None}

    def add(text, value):
        name = f"v{len(lines)}"
        lines.append(f"{name}={text.replace('@', name)}")
        values[name] = value
        return name

    def pick_view(shape):
        """Of iteration i: an offset, and a stride for each axis, in elements."""
        start, moves = choose.choice([0, 3, 41]), choose.choice([0, 1, 40, 41])
        strides = [40, 1][2 - len(shape) :] if choose.random() < 0.7 else [1, 40][2 - len(shape) :]
        return lambda i: (start + moves * i, [extent(i) for extent in shape], strides)

    def view(array, place):
        offset, shape, strides = place
        text = "".join(f",{n},{8 * step}" for n, step in zip(shape, strides, strict=True))
        seen = np.ndarray(shape, int, array, 8 * offset, [8 * step for step in strides])
        return f".strided({8 * offset}{text})", seen

    def pick_statement():
        extents = [lambda i: 5, lambda i: i, lambda i: i + 1, lambda i: 19 - i]
        shape = [choose.choice(extents) for _ in range(choose.randrange(3))]
        source, target = choose.choice("xy"), choose.choice("xy")
        read, written = pick_view(shape), pick_view(shape)
        number = choose.choice([lambda i: 3, lambda i: 2 * i, lambda i: i * i])
        form = choose.randrange(4)

        def run(i):
            suffix, value = view(values[latest[source]], read(i))
            name = add(f"{latest[source]}{suffix}+{number(i)}", value + number(i))
            if form == 0:
                name = add(f"np.sum({name})%97", values[name].sum() % 97)
            if form == 1 and latest["s"]:
                name = add(f"{name}^{latest['s']}", values[name] ^ values[latest["s"]])
            if form == 2:
                latest["s"] = add(f"np.sum({name})", values[name].sum())
            suffix, seen = view(changed := values[latest[target]].copy(), written(i))
            seen[...] = values[name]
            latest[target] = add(f"{latest[target]};@{suffix}[...]={name}", changed)

        return run

    for _ in range(3):
        body = [pick_statement() for _ in range(choose.randint(1, 3))]
        for i in range(choose.choice([3, 7, 19])):
            for statement in body:
                statement(i)
    names = {*filter(None, latest.values()), *choose.sample(list(values), choose.randrange(3))}
    return "\n".join(lines), {name: values[name] for name in sorted(names - {"x", "y"})}


def count_replayed(server):
    return server.metrics()["iterations_replayed_total"]


def test_loops_that_are_spelled_out_give_what_their_steps_give(server, rest):
    server.upload("x", np.arange(1600).reshape(40, 40))
    server.upload("y", np.ones((40, 40), int))
    before, workspace = count_replayed(rest), Workspace(rest)
    for seed in range(int(os.environ.get("TEST_SEEDS", 150))):
        steps, wanted = write_loops(random.Random(seed))
        ids, failures = workspace.run(steps, {"x": "x", "y": "y"}, list(wanted))
        assert not failures, seed
        for id, value in zip(ids, wanted.values(), strict=True):
            np.testing.assert_array_equal(rest.download(id), value, str(seed), strict=True)
        server.release(*ids)
    assert count_replayed(rest) > before + 300


@pytest.mark.parametrize(
    ("write", "undone", "wanted"),
    [
        ("@[k[#]]=#", [14], [*range(13), -1, *range(14, 30)]),
        ("@.strided(%)[...]=#", range(31, 41), range(30)),
    ],
)
def test_a_failure_within_a_loop_undoes_only_its_step(server, workspace, write, undone, wanted):
    server.upload("v0", np.full(30, -1))
    server.upload("k", np.where(np.arange(30) == 13, 99, np.arange(30)))
    steps = [
        f"@=v{i};{write}".replace("@", f"v{i + 1}").replace("#", str(i)).replace("%", str(8 * i))
        for i in range(max(30, *undone))
    ]
    inputs, last = {"v0": "v0", "k": "k"}, f"v{len(steps)}"
    (kept,), failures = workspace.run("\n".join(steps), inputs, [last], release=["v0"])
    assert [line for failure in failures for line in failure["undone"]] == list(undone)
    assert server.download(kept).tolist() == list(wanted)
