"""poly1d beside NumPy's."""

from oracle import check, numpy_run

SETUP = "p, q = poly1d([0, 2, -3, 0, 1]), poly1d([1.5, 2j], variable='s')\n"
POLYNOMIALS = """p + q, p - q, 1 - p, p * q, 2 * p, p / 2, *(p / poly1d([1, 1])), p ** 3, -p, +p
p(q), p.deriv(2), p.integ(2, [1, 2]), poly1d([1, 2], True), poly1d(0), poly1d(p)
p + [1, 2], p - p"""


def test_arithmetic(server):
    for line in POLYNOMIALS.splitlines():
        check(server, f"{SETUP}tuple([each.coeffs for each in ({line})])", 8)


def test_values_and_items(server):
    check(
        server,
        SETUP + "p(arange(3.)), sort(p.r.real), len(p), p.o, p[2], p[9], asarray(p)",
        0,
        1e-7,
    )
    check(server, SETUP + "p[5] = 7\np.c, p == p, p != q, array(list(p))")
    for bad in ("p ** -1", "p ** 0.5", "poly1d([[1]])"):
        check(server, f"{SETUP}({bad}).c")


def test_text(rest):
    program = SETUP + "text = f'{p}|{q}|{p!r}|{p - p}|{p ** 2}|{-p.deriv()}'\n"
    reply = rest.post(program + "print(text)")
    wanted = numpy_run(program + "text")
    assert reply["output"] == wanted + "\n"
