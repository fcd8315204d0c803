"""Compiled kernels on disk, across restarts of a server on the stand-in or on a GPU."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Server
from standin import require_nvrtc, standin_server

pytestmark = [pytest.mark.slow, pytest.mark.one_build]

PROGRAM = "sum(arange(100) * 3)"


def start(*flags, **environment):
    """It launches nothing, which spares the host's compiler."""
    environment = {"STANDIN_GPUS": "90", "ARRAYD_CACHE_DIR": "", **environment}
    return standin_server(*flags, launch_status=0, environment=environment, tape="off")


def compiled(*flags, programs=(PROGRAM,), **environment):
    with start(*flags, **environment) as server:
        return sum(server.stats(program)["compiled"] for program in programs)


def entries(folder):
    return sorted((folder / "kernels").iterdir())


@pytest.mark.parametrize("where", ["stand-in", "device"])
def test_a_restart_compiles_nothing(request, tmp_path, flags, where):
    if where == "device":
        request.getfixturevalue("gpu")
    for expected in (1, 0):
        cache = "--cache-dir", tmp_path, "--cuda-tape", "off"
        with Server(*flags, *cache) if where == "device" else standin_server(*cache) as server:
            reply = server.post(PROGRAM, stats=True)
        assert (reply["data"], reply["stats"]["compiled"]) == (14850, expected)


def test_the_folder_is_the_users_unless_named_or_off(full_speed, tmp_path):
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": ""}
    compiled("--cache-dir", "off", **home)
    assert not list(tmp_path.iterdir())
    compiled(**home)
    compiled(**home | {"XDG_CACHE_HOME": str(tmp_path / "xdg")})
    (first,), (second,) = entries(tmp_path / "home/.cache/arrayd"), entries(tmp_path / "xdg/arrayd")
    assert first.name == second.name and first.parent.stat().st_mode & 0o077 == 0


def test_source_architecture_and_compiler_each_make_another_entry(full_speed, tmp_path):
    cache = "--cache-dir", tmp_path
    assert compiled(*cache) == 1
    assert compiled(*cache, programs=["max(arange(100) * 3)"]) == 1
    assert compiled(*cache, STANDIN_GPUS="80") == 1
    assert compiled(*cache, "--cuda-arch", "compute_90") == 1
    assert compiled(*cache, "--cuda-path", require_nvrtc(11)) == 1
    assert compiled(*cache, programs=["sum(arange(200) * 5)"]) == 0
    assert len(entries(tmp_path)) == 5


def test_a_damaged_entry_is_compiled_again(tmp_path):
    cache = "--cache-dir", tmp_path
    programs = [f"arange(99) {operator} 3" for operator in "+-*&|"]
    assert compiled(*cache, programs=programs) == 5
    files = entries(tmp_path)
    sound = [file.read_bytes() for file in files]
    flipped = sound[1][:-9] + bytes([sound[1][-9] ^ 1]) + sound[1][-8:]
    for file, damaged in zip(files, [sound[0][:-1], flipped, b"", sound[4]], strict=False):
        file.write_bytes(damaged)
    assert compiled(*cache, programs=programs) == 4
    assert [file.read_bytes() for file in entries(tmp_path)] == sound


def test_another_users_entry_is_not_run(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("only root can give a file away")
    compiled("--cache-dir", tmp_path)
    os.chown(entries(tmp_path)[0], 12345, 12345)
    assert compiled("--cache-dir", tmp_path) == 1


def test_a_home_that_cannot_be_written_is_harmless():
    with start(HOME="/proc", XDG_CACHE_HOME="") as server:
        assert [server.stats(each)["compiled"] for each in (PROGRAM, "-arange(9)")] == [1, 1]
        assert server.log().count("cannot be kept in /proc/.cache/arrayd") == 1


def test_the_least_recently_used_entries_make_room(full_speed, tmp_path):
    def program(name):
        return f"{name}(arange(99.))"

    compiled("--cache-dir", tmp_path, programs=[program("sin")])
    (first,) = entries(tmp_path)
    limit = first.stat().st_size * 7 // 2
    (tmp_path / "kernels/notes").write_text("not an entry")
    os.utime(tmp_path / "kernels/notes", (0, 0))
    cache = "--cache-dir", tmp_path, "--cache-limit", str(limit)
    for name in ("cos", "tan", "exp", "log"):
        assert compiled(*cache, programs=[program("sin"), program(name)]) == 1
        assert sum(file.stat().st_size for file in entries(tmp_path)) <= limit
    assert len(entries(tmp_path)) == 4 and first.exists()
    assert (tmp_path / "kernels/notes").exists()


def test_servers_share_a_folder(full_speed, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(lambda _: compiled("--cache-dir", tmp_path), range(3))) >= 1
    assert len(entries(tmp_path)) == 1 and compiled("--cache-dir", tmp_path) == 0
