"""scipy.signal, apart from IIR filters."""

_PLAIN = """boxcar triang parzen bohman blackman nuttall blackmanharris flattop bartlett barthann
hamming cosine hann lanczos tukey taylor"""

AGREED = {
    "functions/test_signal_design.py": "; ".join(f"signal.windows.{n}(7)" for n in _PLAIN.split())
    + """
signal.windows.kaiser(7, 5); signal.windows.kaiser_bessel_derived(8, 5); signal.windows.dpss(9, 2)
signal.windows.gaussian(7, 2); signal.windows.general_gaussian(7, 1.5, 2)
signal.windows.general_cosine(7, v); signal.windows.general_hamming(7, 0.6)
signal.windows.chebwin(7, 60); signal.windows.exponential(7); signal.get_window('hann', 8)
signal.firwin(9, [0.2, 0.5]); signal.firwin2(9, [0, 0.5, 1], [1, 1, 0])
signal.firls(9, [0, 0.3, 0.5, 1], [1, 1, 0, 0]); signal.minimum_phase(v)
signal.kaiserord(60, 0.1); signal.kaiser_beta(60); signal.kaiser_atten(31, 0.1)
""",
    "functions/test_signal_filters.py": """
signal.convolve(x, x[:2]); signal.correlate(x, x[:2]); signal.oaconvolve(x, x[:2])
signal.convolve2d(x, x[:2]); signal.correlate2d(x, x[:2]); signal.correlation_lags(5, 3)
signal.upfirdn(v, x, 3, 2); signal.resample_poly(x, 3, 2); signal.resample(x, 7)
""",
}
ELSEWHERE = {"functions/test_signal_filters.py": "signal.choose_conv_method(x, x)"}
