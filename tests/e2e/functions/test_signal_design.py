"""Windows, FIR design and waveforms, beside SciPy."""

import numpy as np
from signal_oracle import agree, assert_close

WINDOWS = """boxcar triang parzen bohman blackman nuttall blackmanharris flattop bartlett barthann
hamming cosine hann lanczos tukey tukey,0 tukey,1.5 taylor taylor,6,45,False exponential
exponential,2,3 kaiser,8.6 kaiser_bessel_derived,4 gaussian,2.5 general_gaussian,1.5,3
general_cosine,[1,.3,.2] general_hamming,.7 chebwin,80 dpss,1.2"""


def test_windows(server):
    calls = [
        f"windows.{name}({length}, {rest and rest + ','} sym={sym})"
        for name, _, rest in (window.partition(",") for window in WINDOWS.split())
        for length, sym in [(-1, True), (0, True), (1, False), (8, True), (8, False), (11, True)]
    ]
    calls += [f"windows.dpss(12, 2, 3, True, {norm}, True)" for norm in (2, "'subsample'", 3)]
    agree(server, calls, 256)


def test_get_window(server):
    given = """'hann' 'ham_symmetric' 'tri_periodic' 4.5 ('gauss',2) ('poisson',None,2) 'kaiser'
    ('hann',1) 'other' (1,2) [1,2] None"""
    calls = [f"signal.get_window({w}, 8, {bins})" for w in given.split() for bins in (True, False)]
    agree(server, [*calls, "signal.get_window('hann', 0)", "signal.get_window('hann', 8.0)"])


def test_filters_by_the_window_method(server):
    agree(
        server,
        """
        signal.firwin(10, 0.3)
        signal.firwin(11, 0.3, pass_zero='highpass', window=('kaiser', 4))
        signal.firwin(10, edges, pass_zero=False, fs=3)
        signal.firwin(21, [0.1, 0.2, 0.7], width=0.3, scale=False)
        signal.firwin(10, 0.3, pass_zero=False)
        signal.firwin(11, edges, pass_zero='lowpass')
        signal.firwin(11, [0.3, 0.3])
        signal.firwin(11, 1)
        signal.firwin2(9, [0, 0.5, 0.5, 1], [1, 2, 0, 1])
        signal.firwin2(10, [0, 1, 2], [1, 1, 0], nfreqs=40, window=None, fs=4)
        signal.firwin2(9, [0, 0.5, 1], [0, 1, 0], antisymmetric=True)
        signal.firwin2(10, [0, 0.5, 1], [0, 1, 1], antisymmetric=True)
        signal.firwin2(10, [0, 1], [1, 1])
        signal.firwin2(9, [0, 1], [1, 0], antisymmetric=True)
        signal.firwin2(9, [0, 0.5, 0.5, 0.5, 1], [1, 1, 0, 0, 0])
        signal.firwin2(9, [0, 1], [1, 0], nfreqs=9)
        signal.kaiserord(65, 0.1), signal.kaiser_beta(30), signal.kaiser_atten(30, 0.1)
        signal.kaiserord(3, 0.1)
        """,
        edges=np.array([0.2, 0.5]),
    )


def test_filters_that_solve_equations(server):
    agree(
        server,
        """
        signal.firls(11, [0, 0.3, 0.4, 1], [1, 1, 0, 0])
        signal.firls(15, [[0, 1], [1, 1.9]], [[1, 2], [0.5, 0]], weight=[1, 3], fs=4)
        signal.firls(10, [0, 1], [1, 1])
        signal.firls(11, [0, 0.3, 0.2, 1], [1, 1, 0, 0])
        signal.firls(11, [0, 1], [1, -1])
        """,
        10_000,
    )
    # The logarithm of a gain near 0 magnifies its rounding error.
    agree(
        server,
        """
        signal.minimum_phase([1, 3, 8, 3, 1.0])
        signal.minimum_phase([1, 3, 8, 3, 1.0], n_fft=129, half=False)
        signal.minimum_phase([1, 2])
        signal.minimum_phase([1, 2, 1], 'hilbert', half=False)
        """,
        1e7,
    )
    agree(server, ["signal.minimum_phase(signal.firwin(31, 0.4), 'hilbert')"], 1e13)


def test_waveforms(server):
    calls = [f"signal.{f}(t, {w})" for f in ("sawtooth", "square") for w in (0, 0.3, 1, 2, "t / 4")]
    calls += [
        f"signal.chirp(t, {f0}, 3, 2, '{method}', 20, {f0 == 1}, complex={f0 == 1})"
        for method in ("linear", "quad", "lo", "hyperbolic", "other")
        for f0 in (1, 2, -1, 0)
    ]
    calls += """
        signal.gausspulse(t, 0.3), signal.gausspulse(t, 0.3, retquad=True, retenv=True)
        signal.gausspulse('cutoff'), signal.sawtooth(1), signal.square(t[:0])
        signal.gausspulse(t, bw=0)
        signal.sweep_poly(t, [0.1, 2, 1], 30)
        signal.unit_impulse(5), signal.unit_impulse((3, 4), 'mid', 'int8')
        signal.unit_impulse((3, 4), 2), signal.unit_impulse((3, 4), (0, -1))
        signal.unit_impulse(3, 3)
    """.strip().splitlines()
    # The phases reach hundreds of radians.
    agree(server, calls, 2000, t=np.linspace(-4.1, 5.3, 23))


def test_shift_registers(server):
    calls = [f"signal.max_len_seq({bits}, length=40)" for bits in range(2, 34)]
    calls += [
        f"signal.max_len_seq(5, [1, 0, 0, 2, 0], 70, {taps})" for taps in ([5], [1, 2, 2], [6])
    ]
    calls += [
        "signal.max_len_seq(12)",
        "signal.max_len_seq(2, [0, 0])",
        "signal.max_len_seq(2, [1])",
    ]
    agree(server, calls)


def test_wavelets(server):
    """SciPy no longer has them, so their definitions judge them."""
    x, data = (np.arange(21) - 10) / 2.5, np.sin(np.arange(40.0) ** 2)
    found = server.run(
        "signal.qmf([1, 2, 3]), signal.ricker(21, 2.5), signal.morlet2(21, 2.5, 3), "
        "signal.morlet(21, 3, 2 / pi), signal.cwt(data, signal.morlet2, [1, 2.1], w=3), "
        "signal.morlet2(21, 2.1, 3)",
        data=data,
    )
    bell, wave = np.exp(-x * x / 2) / np.pi**0.25, np.exp(3j * x)
    assert found[0].tolist() == [3, -2, 1]
    assert_close(found[1], 2 / 7.5**0.5 * (1 - x * x) * bell, 64, "ricker")
    assert_close(found[2], wave * bell / 2.5**0.5, 64, "morlet2")
    assert_close(found[3], (wave - np.exp(-4.5)) * bell, 64, "morlet")
    assert_close(found[4][1], np.correlate(data, found[5], "same"), 64, "cwt")
