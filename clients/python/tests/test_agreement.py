"""Attributes, protocols and orders in memory agree with NumPy's, or raise."""

import copy
import ctypes
import itertools
import pickle
import sys
from decimal import Decimal

import numpy as np
import pytest
from compare import check, check_error

import arrayd as cp

SCRIPTS = """
bytes(v), bytes(x.T), bytes(v > 2), bytes(v[0]), bytes(x[1, 1]), int.from_bytes(v[:2])
x == None, None != v, v == 'text', x[0, 0, ...] == None, v == object(), v != {}, None in v
v == range(8), v + range(8), v == np.arange(8).data, v.flat == 1, x.T.flat != x.flat
view = v[1:]; v.flags.writeable = False; view[0] = 9; v, v[2:].flags.writeable, v.flags['W']
v.setflags(write=False); w = v.copy(); w += 1; v.flags['WRITEABLE'] = True; v[0] = 7; v, w
view = v[1:]; view.flags.writeable = False; v[1] = 0; view.setflags(True); view[1] = 8; v
re = z.real; z.flags.writeable = False; re[0] = 9; z, z.imag.flags.writeable
x.flags == (x + 1).flags, x.flags == x.T.flags, x.T.flags.fnc, x[:, ::2].flags.forc
z.real.strides, z.imag.flags.c_contiguous, x.view('i4').flags.c_contiguous
z.real.ravel()[0] = 9; z.imag.reshape(-1)[1] = 7; xp.ascontiguousarray(z.real)[1] = 5; z
v.flat[:3] = []; v
x.base, x[1:][0].base is x, x.T.reshape(-1).base is None, z.real.base is z, x[0].flags.owndata
r = xp.require(x.view(), requirements='O'); r[0] = 9; x, xp.require(x, None, 'CO') is x
v.flags.writeable = False; r = xp.require(v, requirements=['WRITEABLE']); r[0] = 9; v, r
row = x[1]; alias = x; x.shape = 2, -1; row[0] = 50; alias, x.strides, (x + 1).shape, x.base
y = x[:, ::2]; y.shape = 2, 2, 3; y[1] = 0; s = xp.ones(1); s.shape = (); x, y.strides, s
xp.shares_memory(x[::2], x[1::2]), xp.shares_memory(x.T, x[1]), xp.shares_memory(z.real, z.imag)
b = x.view('u1').ravel()[3:19].view('i4'); b[1] = 7; b.flags.aligned, b.sum(), x
import array, collections; s = v[0, ...]; s * collections.deque([1, 2]), array.array('i', [2]) * s
(v > 2).conj(), z.conjugate(), x.conj() is x
seen = [(each, x.T.flat.__setitem__((i + 1) % 24, i))[0] for i, each in enumerate(x.T.flat)]; seen
float(round(xp.asarray([0.0025]).sum(), 3)), round(x.sum()), int(round(v.sum(), -1))
"""
ERRORS = """
x.imag = 5
x.imag[0] = 5
xp.imag(v)[...] = 5
x.flags.writeable = False; x[0] = 1
x.flags.writeable = False; x += 1
x.flags.writeable = False; x.T[v[:1]] = 1
x.flags.writeable = False; x.sort()
x.flags.writeable = False; x.flat[0] = 1
x.flags.writeable = False; xp.add(x, 1, out=x)
z.setflags(write=False); z.real[0] = 1
x.flags.writeable = False; x[1:].flags.writeable = True
x.flags.c_contiguous = False
x.flags.writable = False
x.flags['C'] = False
x.copy('Z')
x.T.shape = 24
x.shape = 5
x.astype(float, order='Z')
xp.asarray(x, order='F', copy=False)
x.reshape(-1, order='F', copy=False)
"""


@pytest.mark.parametrize("script", SCRIPTS.strip().splitlines())
def test_a_script_gives_what_numpy_gives(script):
    check(script)


@pytest.mark.parametrize("script", ERRORS.strip().splitlines())
def test_what_numpy_refuses_is_refused(script):
    check_error(script)


def test_what_cannot_agree_is_refused():
    x = cp.arange(3)
    with pytest.raises(TypeError, match="Decimal"):
        x == Decimal(1)  # noqa: B015
    with pytest.raises(TypeError, match="matrix"):
        np.eye(3).view(np.matrix) * x
    with pytest.raises(ValueError, match="repeats"):
        cp.broadcast_to(x, (2, 3)).flags.writeable = True
    with pytest.raises(NotImplementedError, match="isfinite"):
        cp.errstate(divide="raise")
    with cp.errstate(all="ignore"):
        assert (1 / x)[0] == np.inf


@pytest.mark.skipif(sys.version_info < (3, 12), reason="Python classes have no buffers before 3.12")
def test_an_array_is_no_buffer():
    with pytest.raises(TypeError, match="tobytes"):
        bytearray(cp.arange(3))


SOURCES = """
x
x.T
x[:, ::2]
x[::-1].T
x[1:3]
x[:, 1]
x.reshape(2, 3, 4).transpose(1, 0, 2)
xp.asfortranarray(x)
xp.asarray(np.arange(24.0).reshape(4, 6), order='F')
xp.array([x[0], x[1]], order='F')
xp.full((4, 6), 2.0, float, 'F')
xp.ndarray((4, 6), order='F')
xp.eye(4, 6, order='F')
xp.ones_like(x.T)
x.T.astype('f4')
copy.deepcopy(x.T)
x[:, :4] + x[:, :4].T
x.T @ x
xp.concatenate([x, x])
x[[0, 2]]
z.real
x.T + 1
xp.where(x.T > 3, x.T, 0)
xp.cumsum(x.T + 1, 0)
x.reshape(2, 3, 4).T.sum(1)
x[:, [0, 2, 3]]
xp.array(x[:, ::2].T)
xp.zeros_like(x.T + 1)
xp.asarray(np.arange(24.0).reshape(4, 6).T)
xp.nonzero(x + 1)[0]
pickle.loads(pickle.dumps(x.T))
z.T.imag
"""
CALLS = """
xp.asarray(a, order={!r})
xp.array(a, order={!r})
xp.asarray_chkfinite(a, order={!r})
a.astype(a.dtype, order={!r}, copy=False)
a.astype('c16', {!r})
a.copy({!r})
xp.copy(a, order={!r})
xp.ones_like(a, order={!r})
a.ravel({!r})
np.ravel(a, order={!r})
a.flatten({!r})
a.reshape(-1, order={!r})
xp.reshape(a, (2, -1), {!r})
a.reshape(*a.shape, 1, order={!r})
"""


def outcome(xp, source, call, written):
    names = {"xp": xp, "np": np, "copy": copy, "pickle": pickle}
    names["x"] = xp.arange(24.0).reshape(4, 6).copy()
    names["z"] = names["x"] * (1 + 2j)
    exec(f"a = {source}\na[...] = xp.arange(a.size).reshape(a.shape)\nb = {call}", names)
    before = names["b"].tolist()
    names[written][...] = -1
    return before, names["a"].tolist(), names["b"].tolist()


@pytest.mark.parametrize("source", SOURCES.strip().splitlines())
def test_a_write_shows_where_it_does_in_numpy(source):
    for call, order, written in itertools.product(CALLS.strip().splitlines(), "CFAK", "ab"):
        text = call.format(order)
        if "reshape" in call and order == "K":
            continue
        assert outcome(cp, source, text, written) == outcome(np, source, text, written), text


@pytest.mark.parametrize("source", SOURCES.strip().splitlines())
def test_an_array_has_numpys_strides_and_bytes(source):
    check(f"""import copy, pickle
a = {source}; a[...] = xp.arange(a.size).reshape(a.shape)
a.strides, a.flags.c_contiguous, a.flags.f_contiguous, [a.tobytes(order) for order in 'CFAK']""")


@pytest.mark.parametrize("copies", [None, True])
def test_a_dlpack_export_says_that_it_is_a_copy(copies):
    capsule = cp.arange(3).__dlpack__(max_version=(1, 0), copy=copies)
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    # The flags follow the version, the context and the deleter. IS_COPIED is 2, and READ_ONLY 1.
    assert ctypes.c_uint64.from_address(address + 24).value == 2
    assert '"dltensor"' in repr(cp.arange(3).__dlpack__(max_version=(0, 8)))
