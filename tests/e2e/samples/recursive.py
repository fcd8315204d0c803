"""scipy.signal's recursive filters, splines and linear systems."""

_TF, _ZPK = "v[:2], [2, 1]", "v[:1], [-1.0, -2.0], 3"
_SOS, _SS = "[[1, 2, 3, 1, 0.5, 0.2]]", "[[-1.0]], x[:1, :1], [[2.0]], [[3.0]]"
_IMAGE = "tile(x, (9, 9))"


def _calls(names, arguments):
    return "; ".join(f"signal.{name}({arguments})" for name in names.split())


AGREED = {
    "functions/test_recursive_filters.py": f"""
{_calls("lfilter lfiltic", "v, [2, 1], v")}; signal.lfilter_zi({_TF}); signal.deconvolve(v, [2, 1])
signal.sosfilt({_SOS}, x); signal.sosfilt_zi({_SOS}); signal.decimate({_IMAGE}, 2)
signal.filtfilt({_TF}, {_IMAGE}); signal.sosfiltfilt({_SOS}, {_IMAGE})
{_calls("cspline1d qspline1d", "tile(v, 9)")}; {_calls("cspline2d qspline2d", f"{_IMAGE}, 0, 1e-6")}
{_calls("cspline1d_eval qspline1d_eval", "v, x")}; signal.gauss_spline(x, 3)
{_calls("symiirorder1 symiirorder2", f"{_IMAGE}, 0.2, 0.3, 1e-6")}
""",
    "functions/test_recursive_design.py": f"""
{_calls("buttap besselap", "3")}; {_calls("cheb1ap cheb2ap", "3, 2")}; signal.ellipap(3, 1, 30)
{_calls("butter bessel", "3, 0.2")}; {_calls("cheby1 cheby2", "3, 2, 0.2")}
signal.ellip(3, 1, 30, 0.2); signal.iirfilter(2, [0.2, 0.4])
{_calls("buttord cheb1ord cheb2ord ellipord iirdesign", "0.2, 0.4, 1, 30")}
signal.band_stop_obj(1, 0, array([1.0, 6]), array([2.0, 5]), 1, 30, 'butter')
{_calls("iirnotch iirpeak iircomb", "0.5, 30")}; signal.gammatone(440, 'fir', fs=4000)
{_calls("lp2lp lp2hp lp2bp lp2bs bilinear normalize tf2zpk tf2sos tf2ss residue residuez", _TF)}
{_calls("lp2lp_zpk lp2hp_zpk lp2bp_zpk lp2bs_zpk zpk2tf zpk2sos zpk2ss", _ZPK)}
signal.bilinear_zpk({_ZPK}, 2); signal.sos2tf({_SOS}); signal.sos2zpk([[1, 2, 0, 1, 3, 0]])
{_calls("abcd_normalize ss2tf ss2zpk", _SS)}; signal.unique_roots(v)
{_calls("invres invresz", "v, x[1], [1]")}; {_calls("freqz freqs", _TF)}; signal.findfreqs({_TF}, 5)
{_calls("freqz_zpk freqs_zpk", _ZPK)}; signal.freqz_sos({_SOS}); signal.group_delay(({_TF}))
signal.cont2discrete(({_TF}), 0.5); signal.lsim(({_TF}), v, arange(4.0))
signal.dlsim(({_TF}, 1), v)
{_calls("step impulse bode freqresp", f"({_TF})")}
{_calls("dstep dimpulse dbode dfreqresp", f"({_TF}, 1)")}
""",
}
ELSEWHERE = {
    # SciPy rounds its weights to float32.
    "functions/test_recursive_filters.py": f"signal.spline_filter({_IMAGE})",
    "functions/test_system_classes.py": "signal.place_poles([[1.0]], [[2.0]], v[:1])",
}
