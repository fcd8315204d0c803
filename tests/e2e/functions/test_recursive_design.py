"""Design of recursive filters, their forms and responses, and linear systems, beside SciPy."""

import numpy as np
from oracle import random_array
from scipy import signal
from signal_oracle import agree

V = random_array(40, "float64")
# In units of the last place of a result's largest element, which is about 1e-12 of it.
UNITS = 4096


def test_design(server):
    families = ["butter(5", "cheby1(4, 1", "cheby2(5, 40", "ellip(5, 1, 40", "bessel(4"]
    bands = ["0.2, 'low'", "0.7, 'HP'", "[0.2, 0.3], 'bandpass'", "array([0.1, 0.6]), 'stop'"]
    outputs = ["sos", "ba", "sos", "zpk"]
    calls = [
        f"signal.{family}, {band}, {(i + j) % 3 == 0}, '{outputs[(i + j) % 4]}')"
        for i, family in enumerate(families)
        for j, band in enumerate(bands)
    ]
    calls += [
        f"signal.{name}({edges}, 1, 40, {rest})"
        for name in ("buttord", "cheb1ord", "cheb2ord", "ellipord")
        for edges, rest in [("2, 3", "True"), ("3, 2", "fs=9"), ("[.2, .5], [.1, .6]", "False")]
    ]
    more = """signal.buttap(0), signal.cheb1ap(0, 1), signal.cheb2ap(4, 30)
        signal.ellipap(8, 0.1, 90)
        signal.besselap(1), signal.besselap(7, 'mag'), signal.besselap(25, 'delay')
        signal.buttap(2.5)
        signal.ellipap(3, 0, 20)
        signal.butter(0, 0.2), signal.butter(2, 10, fs=100), signal.ellip(1, 1, 20, 0.3)
        signal.butter(2, 1)
        signal.butter(2, [0.3, 0.2], 'band')
        signal.butter(2, 0.3, 'band')
        signal.butter(2, 0.3, analog=True, fs=2)
        signal.iirfilter(2, [0.2, 0.3], ftype='cheby1')
        signal.iirdesign(0.3, 0.2, 1, 40), signal.iirdesign([2, 5], [1, 6], 1, 30, True, 'cheby2')
        signal.iirdesign([0.2, 0.5], [0.3, 0.6], 1, 40)
        signal.buttord(0.2, 0.3, 40, 1)
        signal.band_stop_obj(1.5, 0, array([1.0, 6]), array([2.0, 5]), 3, 40, 'ellip')
        signal.iirnotch(0.3, 30), signal.iirpeak(50, 30, 1000)
        signal.iirnotch(1.1, 30)
        [signal.iircomb(0.25, 9, t, pass_zero=z) for t in ('notch', 'peak') for z in (False, True)]
        signal.iircomb(0.3, 30)
        signal.gammatone(440, 'iir', fs=16000), signal.gammatone(440, 'fir', 3, fs=4000)
        signal.gammatone(0.3, 'fir', 25)
        signal.lp2lp(v[:2], v[:5], 2), signal.lp2hp(v[:5], v[:3], 2)
        signal.bilinear(v[:2], v[:4], 9)
        signal.lp2bp(v[:2], v[:4], 2, 3)
        signal.lp2bs(v[:2].astype('f4'), v[:4].astype('f4'), 2, 3)
        signal.lp2lp_zpk([], [-1], 2, 3), signal.lp2hp_zpk([2], [-1, -3], 2, 3)
        signal.lp2bp_zpk([2], [-1, -3], 2, 3, 4), signal.lp2bs_zpk([2], [-1, -3], 2, 3, 4)
        signal.bilinear_zpk([1, 2], [3], 1, 1)"""
    agree(server, calls + more.splitlines(), UNITS, v=V)


def test_band_stop_orders(server):
    """SciPy searches for the best edges, to 1e-5; they have a closed form."""
    for name in ("buttord", "cheb1ord", "cheb2ord", "ellipord"):
        order, edges = server.run(f"signal.{name}([0.1, 0.6], [0.2, 0.5], 3, 40)")
        wanted = getattr(signal, name)([0.1, 0.6], [0.2, 0.5], 3, 40)
        assert order == wanted[0]
        np.testing.assert_allclose(edges, wanted[1], 0, 1e-5)


def test_forms(server):
    """Roots are sorted, since their order is the eigenvalue routine's."""
    calls = """
        signal.normalize([[0, 1e-15, 2], [0, 0, 1]], [0, 2, 3]), signal.normalize([0, 0], 2)
        signal.normalize([1], [0])
        [sort(atleast_1d(each)) for each in signal.tf2zpk([2, 6, 4], [2, 10, 12])]
        signal.zpk2tf([1j, -1j], [1j], 3), signal.zpk2tf([], v[:3].astype('f4'), 2.0)
        [signal.zpk2sos(z, p, 2, pairing) for pairing in ('nearest', 'keep_odd', 'minimal')]
        signal.zpk2sos(z[:3], p, 2, analog=True), signal.zpk2sos(z, p[:2], 2)
        signal.zpk2sos(v[:4], v[4:9], 2, 'keep_odd'), signal.zpk2sos([], [], 2)
        signal.zpk2sos([1j], [1], 2)
        signal.zpk2sos(z, p, 2, 'nearest', analog=True)
        signal.tf2sos(v[:4], v[:6]), signal.sos2tf(v[:12].reshape(2, 6))
        signal.sos2zpk([[0, 1, 2, 1, 3, 0], [2, 1, 0, 0, 0, 4]])
        signal.tf2ss(v[:6].reshape(2, 3), v[:4]), signal.tf2ss(1, 2), signal.zpk2ss(z, p, 2)
        signal.tf2ss([1, 2], [2])
        signal.ss2tf(v[:9].reshape(3, 3), v[:6].reshape(3, 2), v[:6].reshape(2, 3), eye(2), 1)
        signal.ss2zpk(1, 2, 3, 4), signal.abcd_normalize(A=eye(2), D=[[1.0, 2, 3]])
        signal.abcd_normalize(1, 2)
        signal.abcd_normalize(eye(2), [[1]], [[1, 1]], 1)
        [signal.unique_roots([2, 1, 1.0008, 1.0016, 1j], rtype=r) for r in ('min', 'max', 'avg')]
        signal.residue(v[:6], poly([1, 1, -2, 3])), signal.residuez(v[:6], poly([1, 1, -2, 3]))
        signal.residue([0], [1, 2]), signal.residue([1, 2], [2]), signal.residue([1], [1, 2j])
        signal.residuez([1], [0, 1])
        signal.invres(v[:4], [3, 3, 1j, 2], [1]), signal.invresz(v[:3], [3, 3, 1], [1, 2])
        """
    z, p = np.array([-0.5 + 0.5j, -0.5 - 0.5j, -1, 0.3, 0.9]), np.array([0.8 + 0.1j, 0.8 - 0.1j])
    agree(server, calls, UNITS, v=V, z=z, p=np.r_[p, 0.75, -0.2 + 0.6j, -0.2 - 0.6j])


def test_responses(server):
    calls = """
        signal.freqz(v[:3], v[3:6], 5, include_nyquist=True), signal.freqz(v, 1, 7, True, fs=3)
        signal.freqz(v, v[:2], v[:4]), signal.freqz(stack([v, -v], 1)[..., None], 2, 30)
        signal.freqz(v[:3].astype('f4'), v[3:5].astype('f4'), 4), signal.freqz(v[:3], 1, 0)
        signal.freqz(v, 1, -1)
        signal.freqz(v, 1, 4, fs=None)
        signal.freqz_zpk(v[:2], v[2:5] * 1j, 2, 9, True), signal.freqz_zpk([], [], 1, 2.0)
        signal.freqz_sos([[1, 2, 3, 1, 0.5, 0.2], [1, 0, 1, 1, 0.1, 0]], 6)
        signal.sosfreqz([1, 2, 3, 1, 0.5, 0.2], v)
        signal.group_delay((v, [1, 0.5j]), 9), signal.group_delay(([1, -1], 1), 2)
        signal.freqs([1, 0], [1, 8, 25], 9), signal.freqs_zpk([2], [-1, -300], 2, v)
        signal.findfreqs([], [], 3, 'zp'), signal.findfreqs([1e6], [0, 3j, -3j], 3, 'zp')
        """
    agree(server, calls, UNITS, v=V)


def test_linear_systems(server):
    methods = ["'zoh'", "'foh'", "'impulse'", "'tustin'", "'euler'", "'gbt', 0.3", "'gbt'", "'x'"]
    calls = [f"signal.cont2discrete((A, B, C, 0 * D), 0.5, {method})" for method in methods]
    more = """signal.cont2discrete(([1], [1, 2, 5]), 0.5), signal.cont2discrete(([], [-1], 2), 0.5)
        signal.cont2discrete((A, B, C, D), 0.5, 'impulse')
        signal.lsim((A, B, C, D), v.reshape(20, 2), arange(1, 21) / 9, v[:3])
        signal.lsim((-eye(17) + 0.1, ones((17, 1)), ones((1, 17)), 1), v[:9], arange(9), None, 0)
        signal.lsim(([1, 2], [1, 1]), [2], [1], [1]), signal.lsim(([1], [1, 1]), None, [0, 1], 2)
        signal.lsim(([1], [1, 1]), [1, 2, 3], [0, 1, 3])
        signal.lsim(([1], [1, 1]), [1, 2, 3], [0, 1])
        signal.step(([1], [1, 2, 5])), signal.step(([1], [1, 0]), [1], N=4)
        signal.impulse(([], [-1, -2], 3), N=9), signal.impulse(([1], [1, 1]), 2, [1, 2])
        signal.step((A, B, C, D))
        signal.dlsim((A / 2, B, C, D, 0.1), v.reshape(20, 2), x0=v[:3])
        signal.dlsim(([1], [1, 0.5, 0.1], 0.5), [1, 2, 4], [1, 2, 3.2])
        signal.dstep(([1], [1, 0.5], 0.1)), signal.dimpulse((A, B, C, D, 1), v[:3], n=4)
        signal.bode(([1], [1, 2, 2, 1]), n=9), signal.freqresp((-1, 1, 1, 2), v)
        signal.dbode(([1], [1, 0.5], 0.5), n=5), signal.dfreqresp(([], [0.5], 1, 1), n=5)
        signal.dfreqresp(([1, 2, 3], [1, 0.5], 1), [1, 2])
        signal.freqresp((A, B, C, D))"""
    shapes = {"A": (3, 3), "B": (3, 2), "C": (2, 3), "D": (2, 2)}
    matrices = {name: random_array(shape, "float64") for name, shape in shapes.items()}
    agree(server, calls + more.splitlines(), UNITS, v=V, **matrices)
