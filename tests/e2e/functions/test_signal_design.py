"""Windows, FIR design and waveforms, beside SciPy."""

import numpy as np
from signal_oracle import agree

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
        signal.minimum_phase(signal.firwin(11, 0.4))
        signal.minimum_phase(signal.firwin(11, 0.4), n_fft=129, half=False)
        signal.minimum_phase([1, 2])
        signal.minimum_phase([1, 2, 1], 'hilbert', half=False)
        """,
        1e7,
    )
    agree(server, ["signal.minimum_phase(signal.firwin(31, 0.4), 'hilbert')"], 1e13)
