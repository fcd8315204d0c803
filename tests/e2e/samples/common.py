"""NumPy's and Python's functions, and SciPy's most common."""

JUDGED = """
array; asarray; ascontiguousarray; asfortranarray; copy; x.copy(); zeros_like; ones_like
full_like(x, 1); zeros(x.shape, x.dtype); ones(x.shape, x.dtype); full(x.shape, v); eye(len(x), dtype=x.dtype)
identity(2, x.dtype); arange(2, dtype=x.dtype); linspace(v, 9, 3); logspace(0, v, 3); geomspace(1, abs(v) + 2., 3)
mgrid[:2, :len(x)]; ogrid[:2, :len(x)]; indices(x.shape); tri(len(x), dtype=x.dtype); tril_indices(len(x))
triu_indices(len(x)); tril_indices_from; triu_indices_from; diag_indices(len(x)); diag_indices_from
ravel_multi_index((i, i), (4, 4)); divmod(x, 3); modf; frexp; spacing; packbits(x > 0); unpackbits(abs(x).astype('u1'))
special.logsumexp(r, 1); special.softmax(r); special.log_softmax(r)
nan_to_num; astype(x, 'c8'); x.view(); x.byteswap(); select([x != 1], [x]); choose(i % 2, [v, v[::-1]]); place(x, x != 1, v); putmask(x, x != 1, v)
sum; prod; mean; var; std; min; max; ptp; argmin; argmax; any; all; count_nonzero
nansum; nanprod; nanmean; nanvar; nanstd; nanmin; nanmax; nanargmin; nanargmax
cumsum; cumprod(x, 0); cumulative_sum(x, axis=0); cumulative_prod(x, axis=1); nancumsum; nancumprod(x, 1)
diff; gradient(x * 1); average; isclose(x, v); allclose(x, v); array_equal(x, x); array_equiv(x, v)
trapezoid(x * 1); ediff1d(x * 1); unwrap(x.real * 1.); i0(x.real * 1.); asarray_chkfinite; real_if_close
sort; x.sort(); argsort(x, kind='stable'); partition(x, [0, 1, 2, 3]); x.partition([0, 1, 2, 3]); argpartition(x.real + 9 * arange(4), [0, 1, 2, 3])
searchsorted(sort(v), x); unique; unique_values(v[:1]); unique_counts; unique_inverse; unique_all; isin(x, v)
union1d(x, v); intersect1d(x, v); setdiff1d(x, v); setxor1d(x, v); lexsort; sort_complex
median(x.real); nanmedian(x.real); quantile(x.real * 1, 0.3); nanquantile(x.real * 1, 0.3); percentile(x.real * 1, 30); nanpercentile(x.real * 1, 30)
bincount(i, v.real); histogram(x.real * 1, 3); histogram_bin_edges(x.real * 1); digitize(x, [0, 1]); interp(x.real, i[::-1], v)
histogram2d(i, v.real * 1, 2); histogramdd(x.real * 1, 2)
reshape(x, -1); x.reshape(2, -1); ravel; x.flatten(); squeeze(x[:1]); expand_dims(x, 1); atleast_1d; atleast_2d(v); atleast_3d
broadcast_to(v, (2, 4)); broadcast_arrays(x, v); broadcast_shapes(x.shape, 1); transpose; x.transpose(); x.T
matrix_transpose; swapaxes(x, 0, 1); moveaxis(x, 0, 1); flip; flipud; fliplr; rot90; diagonal
concatenate([x, x]); stack([x, x]); vstack([x, v]); hstack([x, x]); dstack([x, x]); column_stack([x, x]); append(x, v)
split(x, 2); array_split(x, 3); vsplit(x, 2); hsplit(x, 2); dsplit(x[None], 2); unstack
block([x, x]); resize(x, 5); diagflat(v); rollaxis(x, 1); insert(x, 0, v, 0); delete(x, 1, 1); trim_zeros(v)
tile(x, 2); repeat(x, 2); roll(x, 1); meshgrid(v, v); lib.stride_tricks.sliding_window_view(x, 2, 1); tril; triu; diag; pad(x, 1)
take(x, i, 1); take_along_axis(x, i[None], 1); compress(i, x, 1); x.compress(i, 1); extract(x, x); nonzero; flatnonzero; argwhere
unravel_index(i, (2, 2)); ix_(i, v); slice(1, 3); s_[1:]; index_exp[1:]; r_[x, x]; c_[x, x]
x.fill(1); copyto(x, v); put(x, i, v); put_along_axis(x, i[None], v, 1); fill_diagonal(x, 1); add.at(x.T, i, x.T.copy()); subtract.at(x.T, i, x.T.copy())
maximum.at(x.T, i // 2, x.T.copy()); minimum.at(x.T, i // 2, x.T[::-1].copy())
matmul(x, x.T); matvec(x, v); vecmat(v, x.T); vecdot(x, v); dot(x, v); inner(x, x); vdot(x, x); tensordot(x, x); einsum('ij,j', x, v)
linalg.multi_dot([x, x.T, x]); outer(x, v); linalg.outer(v, v); kron(x, v); cross(x[:, :3] * 1, v[1:]); linalg.cross(x[:, :3] * 1, v[1:])
trace; linalg.trace; linalg.diagonal; linalg.matrix_transpose
linalg.solve(p, v); linalg.inv(p); linalg.lstsq(p, v); linalg.pinv(p); linalg.matrix_rank(p); linalg.matrix_power(p, 2)
linalg.tensorsolve(p, v); linalg.tensorinv(p, 1); linalg.cholesky(p); linalg.qr(p, 'r'); linalg.svd(p, compute_uv=False); linalg.svdvals(p)
linalg.eigvalsh(p); linalg.det(p); linalg.slogdet(p); linalg.norm; linalg.vector_norm; linalg.matrix_norm; linalg.cond(p)
spatial.distance.cdist(x.real, x.real); cov(p); corrcoef(p)
polyval(v, x); polyadd(v, v[1:]); polysub(v, v[1:]); polymul(v, v); polydiv(v * 1., [1, 2]); polyder(v); polyint(v); poly(v.real)
polyfit(i, v.real, 1); vander(v)
fft.fft; fft.ifft; fft.rfft; fft.irfft; fft.hfft; fft.ihfft; fft.fft2; fft.ifft2; fft.rfft2; fft.irfft2; fft.fftn; fft.ifftn; fft.rfftn; fft.irfftn
fft.fftfreq(4); fft.rfftfreq(4); fft.fftshift; fft.ifftshift; convolve(v, v); correlate(v, v); signal.fftconvolve(p / p.max(), p / p.max())
hanning(4); hamming(4); blackman(4); bartlett(4); kaiser(4, 2)
ndimage.correlate(r, eye(2)); ndimage.convolve(r, eye(2)); ndimage.gaussian_filter(r, 1); ndimage.uniform_filter(r); ndimage.sobel(r); ndimage.prewitt(r)
shape; ndim; size; x.dtype; x.itemsize; x.nbytes; v[0].item(); dtype(x.dtype); result_type(x, 1.)
can_cast(x, 'f4'); isdtype(x.dtype, 'numeric'); issubdtype(x.dtype, inexact); iscomplexobj; isrealobj; isscalar; iterable
from_dlpack(x.copy()); v.tolist(); x.flat; len; int(v[0].real); float(v[0].real); complex(v[0]); bool(v[0]); range(len(x))
isinstance(v[0], (float, integer)); sorted(v.real); tuple; list; reversed; enumerate(v); zip(v, v); l.append(v); l.extend(x); l.insert(0, v); l.pop(); l.copy()
dict(d); d.update(d); d.keys(); d.values(); d.items(); d.get('a'); d.setdefault('b', v); d.pop('a'); d.copy()
"""  # noqa: E501

ELSEWHERE = {
    "test_shapes.py": "empty(2)",
    "test_array_api.py": "empty_like(x)",
    "test_composites.py": """ndarray(2); finfo(float); iinfo(int); generic; number; integer
        signedinteger; unsignedinteger; inexact; floating; complexfloating""",
    "test_outline.py": "strided_view(x, (1,), (1,)); x.strided(0)",
    "test_sorting.py": "topk(x, 2)",
    "test_memory_order.py": """x.strides; x.base; x.flags; x.setflags(); isfortran(x)
        lib.stride_tricks.as_strided(x)""",
    "test_linalg.py": "linalg.eigh(p); linalg.eig(p); linalg.eigvals(p)",
    "test_curves.py": "roots([1, 2, 3])",
    "test_language.py": "builtins.min(1, 2); builtins.max(1, 2)",
    "test_scripts.py": """asnumpy; get_array_module; errstate(); seterr(); builtins.sum; print
        random.default_rng(1); g.spawn(1)""",
    "test_distributions.py": """random.integers(5); random.randint(5); random.choice(5)
        random.permutation(5); random.shuffle(x); random.multivariate_normal(v, p); random.seed(1)
        random.sobol(0); random.dirichlet(i); random.multinomial(2, [1])""",
}
