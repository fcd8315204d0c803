"""A write shows wherever it would in NumPy, and nowhere else."""

import pytest
from compare import check

import arrayd as cp

SCRIPTS = """
before = x + 1; x[1:3, ::2] = -1; before, x
row = x[1]; row[2:] = 0; x[1, 0] = 99; row, x
t = x.T; t[0] += 10; t[::-1, 1] = v[:6]; x, t
flat = x.reshape(-1); flat[::5] = 0; loose = x.T.reshape(-1); loose[:] = 1; x, flat, loose
part = big[3:9].ravel(); part *= 2; other = big[:, 3:9].ravel(); other *= 3; big
a, b = xp.split(x, 2); a += b; b[...] = 0; x
alias = x; x += 1; kept = x.copy(); x *= 2; alias, kept
same = xp.asarray(x); new = xp.array(x); x[0] = 5; same, new, x.astype(float, copy=False) is x
v[0], v[1] = v[1], v[0]; v
v[1:] = v[:-1]; v[::-1] += v; v
x[1:-1, 1:-1] += x[:-2, 1:-1] + x[2:, 1:-1]; x
x[x > 20] = 0; x[[0, 1], [2, 3]] = [-1, -2]; x[:, v[:2] % 6] = 7; x
x[x > 20] = xp.asarray([1, 2, 3]); x[1][[True, False] * 3] = 5; x[x[:, 0] > 6, 1] = -3; x
v[[0, 0]] += 1; xp.add.at(v, [1, 1], 1); v
v[:2] = 2.9; v[2:4] = x[0, 1:3] / 2; v[4] = True; x[0] = x[3:]; v, x
out = x[1]; given = xp.multiply(x[0], 3, out=out); xp.sum(x, 0, out=x[2]); given is out, x
np.add(v, 1, out=v); xp.exp(x[0] * 0, x[1]); xp.cumsum(v, out=v); v, x
x[::-1].sort(axis=0); x[0].fill(3); xp.fill_diagonal(x, -1); xp.copyto(x[3], x[2]); x
xp.put(x[1:], [0, 7], [-5, -6]); xp.putmask(x, x > 20, 0); x
x.flat[::7] += 100; x.T.flat[[1, 2]] = [-1, -2]; v.flat = [1, 2, 3]; x, v, x.T.flat[3:9], x.flat[2]
xp.add(x, 1, out=x, where=x > 9); xp.negative(v, v, where=v > 3); x, v, x.sum(where=x < 9)
x[0, 0] = np.nan; xp.nan_to_num(x[0], copy=False); x
m = x[:2, :2]; m @= m.copy(); x
re = z.real; z[0] = 5j; re[1] = 7; z.imag[0, 0] = 3; z.imag += 1; z, re
z.T.real = [1, 2]; xp.imag(z[0])[:] = 0; z
bits = x[1].view('i8'); bits[:2] = 0; x[1, 2] = 0; bits[:3], x
s = xp.zeros(()); s[...] = 4; s += 1; view = x[0, 0, ...]; view[()] = 8; s, x
wide = xp.broadcast_to(v, (2, 8)); d = x.diagonal(); v[0] = x[0, 0] = 50; wide, d
host = np.ones(3); a = xp.array(host); host[0] = 2; a
"""


@pytest.mark.parametrize("script", SCRIPTS.strip().splitlines())
def test_a_script(script):
    check(script)


def test_a_download_is_a_copy():
    x = cp.asarray([1, 2])
    x.get()[0] = 9
    assert x.tolist() == [1, 2]


def test_a_write_that_fails_changes_nothing():
    x = cp.arange(4)
    with pytest.raises(IndexError):
        x[cp.arange(2) * 9] = 7
    assert x.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("count", [3, 300_000])
def test_a_write_to_one_of_several_results(count):
    for _ in range(2):
        fractions, exponents = cp.frexp(cp.full(count, 3.0))
        fractions += 1
        assert (fractions[0], exponents[-1]) == (1.75, 2)
