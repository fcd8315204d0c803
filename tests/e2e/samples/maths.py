"""scipy.fft, scipy.fftpack, scipy.linalg and scipy.special."""


def _under(module, calls):
    parts = [call.strip() for line in calls.strip().splitlines() for call in line.split(";")]
    return "".join(f"{module}.{call}\n" for call in parts)


FFT = """
fft; ifft; rfft; irfft; hfft; ihfft; fft2; ifft2; rfft2; irfft2; hfft2; ihfft2
fftn; ifftn; rfftn; irfftn; hfftn; ihfftn; dct; idct; dst; idst; dctn; idctn; dstn; idstn
fftfreq(4); rfftfreq(4); fftshift; ifftshift; next_fast_len(13); prev_fast_len(13)
fht(x, 0.2, 1); ifht(x, 0.2, 1); fhtoffset(0.2, 1)
"""
FFTPACK = """
fft; ifft; rfft; irfft; fft2; ifft2; fftn; ifftn; dct; idct; dst; idst; dctn; idctn; dstn; idstn
rfftfreq(4); next_fast_len(13)
"""
LINALG = """
solve(p, v); inv(p); det; solve_triangular(p, v); cholesky(p); lstsq(p, v); pinv(p)
cho_factor(diag(v * v + 1))
cho_solve((p, True), v); pinvh(p); lu; lu_factor; lu_solve((p, i), v); svdvals; polar(p)
norm; bandwidth; issymmetric; ishermitian; expm; cosm; sinm; tanm; coshm; sinhm; tanhm; sqrtm(p)
eigvalsh(p); logm(p); signm(p); fractional_matrix_power(p, 0.3); toeplitz(v)
hankel(v); circulant(v); convolution_matrix(v, 3); companion(v); fiedler_companion(v)
leslie(v, v[1:]); fiedler(v); block_diag(x, v); khatri_rao(x, x); diagsvd(v, 4, 5); hadamard(4)
hilbert(3); helmert(3); dft(3)
"""
SPECIAL = """
j0; j1; y0; y1; i0; i0e; i1; i1e; k0; k0e; k1; k1e; yn(i, x); spherical_yn(i, x); bdtr(i, 5, x)
bdtrc(i, 5, x); bdtri(i, 5, x); nbdtr(i, 5, x); nbdtrc(i, 5, x); nbdtri(i, 5, x); fdtr(2, 3, x)
fdtrc(2, 3, x); fdtri(2, 3, x); stdtr(2, x); stdtrit(2, x); gdtr(2, 3, x); gdtrc(2, 3, x)
pdtr(2, x); pdtrc(2, x); pdtri(i, x); chdtr(2, x); chdtrc(2, x); chdtri(2, x); cbrt; exp2; exp10
round; sinc; log1p; expm1; exprel; cosm1; powm1(2, x); radian(2, 3, x); sindg; cosdg; tandg; cotdg
ellipkm1; ellipk; ellipe; ellipkinc(2, x); ellipeinc(2, x); ellipj(x, 0.3); gammasgn; loggamma
rgamma; multigammaln(x * x + 1, 2); poch(2, x); beta(2, x); betaln(2, x); binom(2, x); comb(5, i)
perm(5, i); factorial(i); gammainc(2, x); gammaincc(2, x); gammaincinv(2, x); gammainccinv(2, x)
betainc(2, 3, x); betaincc(2, 3, x); betaincinv(2, 3, x); betainccinv(2, 3, x); entr
rel_entr(2, x); kl_div(2, x); huber(2, x); pseudo_huber(2, x); boxcox(2, x); boxcox1p(2, x)
inv_boxcox(2, x); inv_boxcox1p(2, x); softplus; log_expit; erfcx; log_ndtr; exp1; expi; expn(i, x)
wright_bessel(0.5, 2, x)
shichi; sici; lambertw; lpmv(1, i, x / 4); sph_harm_y(i, 1, x, v); psi; zeta; zetac; polygamma(i, x)
"""
# Signs and orders are open.
OPEN = "qr; svd; orth; null_space; eigh(p); eig; eigvals"
ELSEWHERE = {"functions/test_scipy_linalg.py": _under("scipy.linalg", OPEN)}
AGREED = {
    "functions/test_special.py": _under("special", SPECIAL),
    "functions/test_scipy_linalg.py": _under("scipy.linalg", LINALG),
    "functions/test_transforms.py": _under("scipy.fft", FFT) + _under("scipy.fftpack", FFTPACK),
}
