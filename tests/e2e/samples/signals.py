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
signal.sawtooth(x, 0.3); signal.square(x); signal.gausspulse(x, 0.5); signal.chirp(x, 1, 2, 3)
signal.sweep_poly(x, v); signal.unit_impulse(5, 2); signal.max_len_seq(4)
""",
    "functions/test_signal_filters.py": """
signal.convolve(x, x[:2]); signal.correlate(x, x[:2]); signal.oaconvolve(x, x[:2])
signal.convolve2d(x, x[:2]); signal.correlate2d(x, x[:2]); signal.correlation_lags(5, 3)
signal.upfirdn(v, x, 3, 2); signal.resample_poly(x, 3, 2); signal.resample(x, 7)
signal.savgol_coeffs(5, 2); signal.savgol_filter(x, 3, 1); signal.detrend(x); signal.wiener(x)
signal.medfilt(x); signal.medfilt2d(x); signal.order_filter(x, eye(3), 1)
signal.sepfir2d(x, v[:3], v[1:])
""",
    "functions/test_signal_spectra.py": """
signal.periodogram(x); signal.welch(x, nperseg=3); signal.csd(x, x.T, nperseg=3)
signal.coherence(x.ravel(), x.T.ravel(), nperseg=4); signal.spectrogram(x, nperseg=3)
signal.stft(x, nperseg=4); signal.istft(x); signal.check_COLA('hann', 8, 4)
signal.check_NOLA('hann', 8, 4); signal.lombscargle(v, x[1], x[2]); signal.vectorstrength(v, 2)
signal.hilbert(x); signal.hilbert2(x); signal.czt(x); signal.zoom_fft(x, 0.5); signal.czt_points(5)
""",
    "functions/test_signal_peaks.py": """
signal.argrelmin(x); signal.argrelmax(x)
signal.peak_prominences(x.ravel(), i); signal.peak_widths(x.ravel(), i)
""",
}
ELSEWHERE = {
    "functions/test_signal_filters.py": "signal.choose_conv_method(x, x)",
    "functions/test_signal_peaks.py": """
signal.find_peaks(v, 0, 0, 1, 0, 0); signal.argrelextrema(x, greater)
""",
    "functions/test_signal_design.py": """
signal.qmf(v); signal.morlet(9); signal.morlet2(9, 2); signal.ricker(9, 2)
signal.cwt(v, signal.ricker, [1, 2])
""",
}
