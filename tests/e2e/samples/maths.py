"""scipy.fft, scipy.fftpack, scipy.linalg and scipy.special."""


def _under(module, calls):
    parts = [call.strip() for line in calls.strip().splitlines() for call in line.split(";")]
    return "".join(f"{module}.{call}\n" for call in parts)


FFT = """
fft; ifft; rfft; irfft; hfft; ihfft; fft2; ifft2; rfft2; irfft2; hfft2; ihfft2
fftn; ifftn; rfftn; irfftn; hfftn; ihfftn; dct; idct; dst; idst; dctn; idctn; dstn; idstn
fftfreq(4); rfftfreq(4); fftshift; ifftshift; next_fast_len(13); prev_fast_len(13)
"""
FFTPACK = """
fft; ifft; rfft; irfft; fft2; ifft2; fftn; ifftn; dct; idct; dst; idst; dctn; idctn; dstn; idstn
rfftfreq(4); next_fast_len(13)
"""
AGREED = {
    "functions/test_transforms.py": _under("scipy.fft", FFT) + _under("scipy.fftpack", FFTPACK),
}
