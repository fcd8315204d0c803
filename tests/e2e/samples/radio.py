"""cupyx.signal."""

_CALLS = """convolve1d2o(v, r); convolve1d3o(v, r[None]); freq_shift(v, 1, 9)
channelize_poly(v, v, 2)
pulse_compression(r, v); pulse_doppler(r); cfar_alpha(0.1, 4); ca_cfar(v, 0, 1)"""
ELSEWHERE = {
    "functions/test_radio.py": "\n".join(
        f"cupyx.signal.{call}" for call in _CALLS.replace("\n", "; ").split("; ")
    )
}
