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
LINALG = """
solve(p, v); inv(p); det; solve_triangular(p, v); cholesky(p); cho_factor(p); lstsq(p, v); pinv(p)
cho_solve((p, True), v); pinvh(p); lu; lu_factor; lu_solve((p, i), v); svdvals; polar(p)
norm; bandwidth; issymmetric; ishermitian; expm; cosm; sinm; tanm; coshm; sinhm; tanhm; sqrtm(p)
eigvalsh(p); logm(p); signm(p); fractional_matrix_power(p, 0.3); toeplitz(v)
hankel(v); circulant(v); convolution_matrix(v, 3); companion(v); fiedler_companion(v); leslie(v, v[1:])
fiedler(v); block_diag(x, v); khatri_rao(x, x); diagsvd(v, 4, 5); hadamard(4); hilbert(3); helmert(3)
dft(3)
"""
# Signs and orders are open.
OPEN = "qr; svd; orth; null_space; eigh(p); eig; eigvals"
ELSEWHERE = {"functions/test_scipy_linalg.py": _under("scipy.linalg", OPEN)}
AGREED = {
    "functions/test_scipy_linalg.py": _under("scipy.linalg", LINALG),
    "functions/test_transforms.py": _under("scipy.fft", FFT) + _under("scipy.fftpack", FFTPACK),
}
