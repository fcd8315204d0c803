"""The console, used in headless Chromium as a person would: by pointer, keyboard and dropped files.

With TEST_SCREENSHOTS=FOLDER the test of the layout leaves its pictures there.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from browser import Browser, Tab, find_chromium
from harness import ROOT, Server, npy_bytes, require_program, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("full_speed")]

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
ENDLESS = "x = rand(1000)\nfor i in range(10**9):\n    x = x + 1\nx"


@pytest.fixture(scope="module")
def browser():
    if os.environ.get("TEST_SANITIZED"):
        pytest.skip("test_pictures.py and the first test here give the sanitizers the same C code")
    if not find_chromium():
        pytest.skip("chromium is not installed")
    browser = Browser()
    yield browser
    browser.close()


@pytest.fixture
def tab(browser, server):
    with Tab(browser, server.port) as tab:
        tab.wait("document.getElementById('arrays').dataset.empty")
        yield tab
    # What the page held goes with it.
    wait_until(lambda: all("name" in array for array in server.list()["arrays"]))


def run(tab, program):
    tab.fill("#program", program)
    tab.press("Control+Enter")
    tab.wait("!document.querySelector('#results[inert], [aria-busy=true]')")


def rows(tab):
    tab.text("tbody")
    return tab.evaluate(
        "[...document.querySelectorAll('tr')].map((r) => [...r.cells].map((c) => c.textContent))"
    )


def value_of(tab, selector):
    return tab.evaluate(f"{tab.node(selector)}.value")


def download(tab, folder, name):
    """Confirms the open dialog, and gives the file."""
    tab.browser.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    tab.click("dialog button", "Download")
    # Chromium holds the name with an empty file until the download is whole.
    wait_until(lambda: (folder / name).exists() and (folder / name).stat().st_size > 0)
    return folder / name


def test_the_files_are_served_under_a_strict_policy(rest):
    folder = ROOT / "server/console/page"
    for path, file in [("/", folder / "index.html")] + [
        (f"/console/{file.name}", file) for file in folder.iterdir()
    ]:
        status, headers, body = rest.send("GET", path)
        assert (status, body) == (200, file.read_bytes())
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "trusted-types 'none'" in policy
        assert "unsafe" not in policy and headers["X-Content-Type-Options"] == "nosniff"
    assert rest.send("GET", "/console/absent.js")[0] == 404
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert [rest.send("GET", path, None, link)[0] for path in ("/", "/v1/arrays")] == [200, 403]


def test_each_example_runs_in_one_click(tab, server):
    drawn = {
        "Option price": ".value",
        "Random walks": ".line.series-3",
        "Dice": ".bar",
        "Mandelbrot": "img[alt^='Heat map']",
        "Correlations": "td",
        "Colour wheel": "img[alt^=Image]",
    }
    assert tab.texts("#examples button") == list(drawn)
    for name, selector in drawn.items():
        tab.click("#examples button", name)
        tab.wait("!!" + tab.node(f"#results:not([inert]) {selector}"))
        assert re.fullmatch(r"[\d.]+ m?s · .* on the device · \d+ kernels?.*", tab.text("#stats"))
    # Only the last result is held, and the list does not show it.
    assert len(server.list()["arrays"]) == 1 and not tab.texts("#arrays li")


def test_numbers_and_tables_are_exact(tab):
    run(tab, "{'big': 2**63 - 1, 'tenth': float32(0.1), 'z': 1 - 2j, 'no': nan, 'b': any([1])}")
    assert tab.texts(".card h3") == ["big", "tenth", "z", "no", "b"]
    assert tab.texts(".value") == ["9223372036854775807", "0.1", "1.0-2.0j", "nan", "True"]
    run(tab, "array([[1 / 3, -inf], [2, 1e-9]])")
    assert rows(tab) == [["", "0", "1"], ["0", "0.333333", "-inf"], ["1", "2.0", "1e-9"]]
    run(tab, "zeros((0, 3))")
    tab.text(".view", "no elements")

    run(tab, "arange(250 * 70).reshape(250, 70)")
    tab.click(".views button", "Table")
    tab.click("[aria-label='Last rows']")
    tab.click("[aria-label='Next columns']")
    tab.text("td", str(249 * 70 + 59))
    assert [row[:2] for row in rows(tab)[:2]] == [["", "30"], ["200", str(200 * 70 + 30)]]

    run(tab, "arange(48).reshape(2, 4, 3, 2)")
    assert (value_of(tab, ".slice input"), rows(tab)[1]) == ("0, 0", ["0", "0", "1"])
    tab.fill(".slice input", "1, :, 9")
    tab.press("Enter")
    tab.text(".view .problem", "out of bounds")
    tab.fill(".slice input", "1, 3, 2, 1")
    tab.press("Enter")
    tab.text(".value", "47")


def test_large_arrays_are_reduced_on_the_device(tab):
    run(tab, "x = zeros(3_000_001); x[-1] = 7; x[:9000] = nan; x")
    tab.text(".statistics", "min 0 · max 7 · mean 2.34035e-6 · 9,000 not finite")
    tab.wait(f"({tab.node('.chart')}.focus(), true)")
    tab.press("End")
    assert tab.text(".readout") == "[2997999:3000001]● value 0 to 7"
    tab.press("Home")
    assert tab.text(".readout") == "[0:3001]● value none"

    tab.click(".views button", "Histogram")
    tab.wait(f"{tab.node('.bar')} && ({tab.node('.chart')}.focus(), true)")
    tab.press("Home")
    assert tab.text(".readout") == "0 to 0.109375: 2,991,000"

    run(tab, "broadcast_to(arange(3072, dtype='float32'), (1536, 3072))")
    assert tab.texts("figcaption span") == [
        "1",
        "3070",
        "Each pixel is the mean of 3 × 3 elements.",
    ]
    sent = tab.heard("Network.requestWillBeSent")
    of_table = {each["requestId"] for each in sent if each["request"]["url"].endswith("/v1/ops")}
    loaded = [e for e in tab.heard("Network.loadingFinished") if e["requestId"] not in of_table]
    assert max(each["encodedDataLength"] for each in loaded) < 300e3


def test_no_view_takes_a_copy_of_the_array(browser, flags):
    with Server(*flags, "--memory-limit", "40MiB") as server, Tab(browser, server.port) as tab:
        server.post("randn(2_000_003, 4, dtype='float32')", store="a")
        tab.click("#arrays button", "a")
        for view in ("Line", "Table", "Heat map", "Histogram"):
            tab.click(".views button", view)
            tab.wait("!document.querySelector('[aria-busy=true]')")
            tab.text(".statistics", "mean")
            assert not tab.texts(".view .problem")


def test_odd_values_can_be_seen_in_every_view(tab):
    run(tab, "full(30, nan), ones((30, 2), bool), full(30, 1e300), arange(30) * 1j")
    for view in ("Histogram", "Table", "Heat map", "Line"):
        buttons = "[...document.querySelectorAll('.views button')]"
        tab.evaluate(f"{buttons}.filter((b) => b.textContent == '{view}').map((b) => b.click())")
        tab.wait("!document.querySelector('[aria-busy=true]')")
        assert not tab.texts(".view .problem")
    tab.wait("document.querySelectorAll('.line').length == 5")
    assert "NaN" not in tab.evaluate("document.getElementById('results').innerHTML")


def test_an_error_is_marked_where_it_is(tab):
    run(tab, "x = 1\nname = '😀'; y = meen(x)\ny")
    assert tab.text("#error").startswith("Line 2, column 17: NameError: name 'meen'")
    assert (tab.text("#painted mark"), tab.text("#gutter mark")) == ("meen", "2\n")
    tab.click("#error button")
    tab.press("z")
    assert "zmeen" in value_of(tab, "#program") and not tab.texts("mark")


def test_what_a_program_prints_is_shown_as_text(tab):
    run(tab, "print('<b>a</b>', arange(3))\n1")
    assert tab.text("#output") == "<b>a</b> [0 1 2]\n"
    run(tab, "print('before')\n1 / 0")
    assert tab.text("#output") == "before\n" and "ZeroDivisionError" in tab.text("#error")
    run(tab, "1")
    assert tab.evaluate("document.getElementById('output').hidden")


def test_explain_lists_the_kernels(tab):
    run(tab, "x = rand(100, 100)\ntotal = sum(x * x, axis=0)\nx / total")
    assert tab.evaluate("document.getElementById('kernels').hidden")
    tab.click("#explain")
    assert tab.text("#kernels caption") == "2 kernels"
    assert tab.texts("#kernels td:first-child") == ["1, 2", "1, 3"]
    tab.click("#explain")
    assert tab.evaluate("document.getElementById('kernels').hidden")


def test_the_keyboard_completes_explains_and_runs(tab, server):
    server.upload("prices", np.array([1.0, 2, 4]))
    tab.text("#arrays", "prices")
    tab.fill("#program", "# cum")
    tab.press("s")
    assert not tab.evaluate(f"!!{tab.node('#completions')}")
    tab.press("Enter", *"if 1:", "Enter", *"total = np.cum")
    assert tab.texts("#completions code")[:2] == ["cumsum", "cumprod"]
    tab.press("ArrowDown", "Enter", *"(pri")
    tab.text("#completions", "A stored array: float64 (3,)")
    assert tab.text("#help").startswith("cumprod(a, axis=None")
    tab.press("Tab", *").res", "Tab", *"(3)", "Enter", "Home", *"tot", "Tab", *"[2]")
    assert value_of(tab, "#program").split("\n")[1:] == [
        "if 1:",
        "    total = np.cumprod(prices).reshape(3)",
        "total[2]    ",
    ]
    tab.press("Tab", "Enter")  # to Run
    assert tab.text(".value") == "8.0"

    tab.click("summary")
    tab.fill("#function-search", "common divisor")
    assert tab.text("#functions li").startswith("gcd(x1, x2")


def test_the_copied_command_gives_the_same_result(tab, tmp_path):
    require_program("curl")
    tab.browser.send("Browser.grantPermissions", permissions=["clipboardReadWrite"])

    def paste(program):
        run(tab, program)
        tab.click("#curl")
        tab.text("#curl", "Copied")
        command = tab.text("#command")
        tab.wait(f"navigator.clipboard.readText().then((text) => text == {json.dumps(command)})")
        environment = os.environ | {"no_proxy": "127.0.0.1"}
        return subprocess.check_output(command + " -s", shell=True, cwd=tmp_path, env=environment)

    for program in ("# it's $HOME `and` \"\\\"\n{'a': randn()}", "{'a': randn(), 'seed': 1}"):
        assert json.loads(paste(program))["results"]["a"]["data"] == float(tab.text(".value"))
    paste("{'seed': 1}")
    paste("arange(20_000, dtype='int32')")
    np.testing.assert_array_equal(np.load(tmp_path / "result.npy"), np.arange(20_000))


def test_devices_and_jobs_are_live_and_jobs_can_be_stopped(tab, server):
    server.post("ones(3 * 2**20, 'int8')", store="a")
    job = server.submit(ENDLESS)
    tab.text("#devices li", "3.0 MiB of")
    row = tab.text("#jobs li", "of 1,000,000,000")
    assert re.search(rf"{job}.*running · .* step [\d,]+ of .* · [\d,]+ kernel", row)
    tab.click(f"[aria-label='Cancel {job}']")
    tab.text("#jobs li", "cancelled")
    assert server.cancel(job)["state"] == "cancelled"

    tab.fill("#program", ENDLESS)
    tab.press("Control+Enter")
    tab.text("#stats", "of 1,000,000,000")
    tab.click("#stop")
    tab.text("#stats", "Stopped.")
    wait_until(lambda: server.metrics()["jobs_running"] == 0)
    wait_until(lambda: server.post("1") and int(tab.text("#rate").split()[0].replace(",", "")) > 9)


def test_arrays_are_found_saved_kept_and_deleted(tab, server, tmp_path):
    server.post("tuple([full(2, i) for i in range(230)])", store=[f"a{i}" for i in range(230)])
    tab.click("#more")
    tab.wait("document.querySelectorAll('#arrays li').length == 200")
    tab.fill("#search", "A229 int")
    tab.wait("document.querySelectorAll('#arrays li').length == 1")
    tab.click("#arrays button", "Download")
    assert np.load(download(tab, tmp_path, "a229.npy")).tolist() == [229, 229]

    run(tab, "a229 + 1")
    tab.click(".card button", "Keep")
    tab.press(*"a0", "Enter")
    tab.text("dialog", "'a0' exists")
    assert server.download("a0").tolist() == [0, 0]
    tab.press("Enter")
    tab.wait_gone("dialog")
    assert server.download("a0").tolist() == [230, 230]

    tab.click("#arrays button", "Delete")
    tab.press("Escape")
    assert server.describe("a229")
    tab.click("#arrays button", "Delete")
    tab.click("dialog button", "Delete")
    tab.wait_gone("#arrays li")
    assert server.release("a229") == ["a229"]


def test_dropped_files_are_uploaded_and_their_text_stays_text(tab, server, rest, tmp_path):
    table = tmp_path / "2024 prix d'été.csv"
    table.write_text(f"{MARKUP},<i>day</i>,b\n1.5,mon,\n2.5,tue,4\n")
    tab.drop(table)
    assert rows(tab) == [["", MARKUP, "b"], ["0", "1.5", "nan"], ["1", "2.5", "4.0"]]
    assert tab.text(".card h3") == "_2024_prix_d_ete" and "<i>day</i>" in tab.text(".notes")
    tab.click(".views button", "Line")
    tab.text(".readout", MARKUP)
    assert not tab.texts("main img, b, i")
    run(tab, f"{{{MARKUP!r}: 1}}")
    assert tab.text(".card h3") == MARKUP and not tab.texts("main img, b")
    job = server.submit(f"raise ValueError({MARKUP!r})\n1")
    run(tab, f"raise ValueError({MARKUP!r})\n1")
    assert tab.text("#error", MARKUP) and tab.text("#jobs", MARKUP)
    assert not tab.texts("main img, aside img, b")
    server.cancel(job)

    np.savez(tmp_path / "for.npz", a=np.ones(2), b=np.arange(3))
    tab.drop(tmp_path / "for.npz")
    tab.text("dialog .problem", "key")
    tab.fill("[name=options]", "key=b dtype=int8")
    tab.press("Enter")
    tab.text(".card header", "for_int8 (3,)")

    pixels = np.random.default_rng(0).integers(0, 256, (6, 9, 3), "u1")
    server.upload("photo", pixels)
    (tmp_path / "photo.png").write_bytes(rest.fetch_file("photo", format="png"))
    server.upload("photo", np.zeros(1))
    (tmp_path / "next.npy").write_bytes(npy_bytes(np.float32(2.5)))
    tab.drop(tmp_path / "photo.png", tmp_path / "next.npy")
    tab.text("dialog .problem", "'photo' exists")
    tab.press("Enter")
    tab.text(".value", "2.5")
    np.testing.assert_array_equal(server.download("photo"), pixels)


def test_a_token_is_asked_for_and_a_reader_can_look(browser, flags, tmp_path):
    writer, reader = "w" * 32, "r" * 32
    (tmp_path / "tokens").write_text(f"{writer} lab write 64MiB\n{reader} lab read\n")
    (tmp_path / "tokens").chmod(0o600)
    server = Server(*flags, "--tokens", str(tmp_path / "tokens"), token=writer)
    with server, Tab(browser, server.port) as tab:
        tab.fill("dialog input", "wrong")
        tab.press("Enter")
        tab.text("dialog .problem", "token")
        tab.fill("dialog input", writer)
        tab.press("Enter")
        tab.text("#about", "lab (write)")
        (tmp_path / "up.json").write_text("[1, 2, 3]")
        tab.drop(tmp_path / "up.json")
        tab.click(".card button", "Download")
        assert np.load(download(tab, tmp_path, "up.npy")).tolist() == [1, 2, 3]

        tab.click("#token")
        tab.fill("dialog input", reader)
        tab.press("Enter")
        tab.text("#about", "lab (read)")
        assert "Delete" not in tab.text("#arrays li", "up")
        run(tab, "{'n': 2**62 + up[0], 'm': ones((40, 30)) * up[2]}")
        assert tab.texts(".value") == [str(2**62 + 1)] and tab.text(".statistics", "max 3")
        tab.click("#curl")
        assert "$ARRAYD_TOKEN" in tab.text("#command") and reader not in tab.text("body")
        server.process.terminate()
        tab.text("#connection", "does not answer")


# The least contrast between any text and the first background behind it, as WCAG defines it.
LEAST_CONTRAST = """(() => {
    const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
        .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const own = (node) => getComputedStyle(node).backgroundColor;
    const behind = (node) => (own(node).startsWith("rgb(") ? own(node) : behind(node.parentNode));
    return Math.min(...[...document.querySelectorAll("body *:not(textarea)")]
        .filter((node) => node.checkVisibility() && node.textContent.trim())
        .map((node) => light(getComputedStyle(node).color) / light(behind(node)))
        .map((ratio) => Math.max(ratio, 1 / ratio)));
})()"""


def test_it_is_legible_in_light_and_dark_and_fits_a_narrow_window(tab, server):
    server.upload("a_long_name" * 11, np.ones((2,) * 20, "?"))
    tab.text("#arrays li")
    run(
        tab,
        "r = randn(300, 200, seed=1)  # noise\n"
        "{'n': r.max(), 'table': r[:3, :12], 'map': r, 'lines': r[:, :8].cumsum(0)}",
    )
    background = "getComputedStyle(document.body).backgroundColor"
    backgrounds = {}
    for scheme, width in [("light", 1280), ("dark", 1280), ("light", 320)]:
        tab.prefer(scheme)
        tab.resize(width, 1800)
        backgrounds[scheme] = tab.evaluate(background)
        assert tab.evaluate(LEAST_CONTRAST) >= 4.5
        tab.wait("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
        if folder := os.environ.get("TEST_SCREENSHOTS"):
            Path(folder, f"{scheme}-{width}.png").write_bytes(tab.screenshot())
    tab.evaluate("document.getElementById('theme').focus()")
    tab.press("End")
    assert tab.evaluate(background) == backgrounds["dark"] != backgrounds["light"]
    tab.press("Home")
