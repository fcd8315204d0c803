"""The table has the functions of the Python Array API standard 2025.12, and most of NumPy's."""

import pytest
import reference
from harness import ApiError
from oracle import check

CORE = """abs acos acosh add all any arange argmax argmin argsort asarray asin asinh astype atan
atan2 atanh bitwise_and bitwise_invert bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor
broadcast_arrays broadcast_shapes broadcast_to can_cast ceil clip concat conj copysign cos cosh
count_nonzero cumulative_prod cumulative_sum diff divide empty empty_like equal exp expand_dims
expm1 eye finfo flip floor floor_divide from_dlpack full full_like greater greater_equal hypot iinfo
imag isdtype isfinite isin isinf isnan less less_equal linspace log log10 log1p log2 logaddexp
logical_and logical_not logical_or logical_xor matmul matrix_transpose max maximum mean meshgrid min
minimum moveaxis multiply negative nextafter nonzero not_equal ones ones_like permute_dims positive
pow prod real reciprocal remainder repeat reshape result_type roll round searchsorted sign signbit
sin sinh sort sqrt square squeeze stack std subtract sum take take_along_axis tan tanh tensordot
tile tril triu trunc unique_all unique_counts unique_inverse unique_values unstack var vecdot where
zeros zeros_like"""
LINALG = """cholesky cross det diagonal eig eigh eigvals eigvalsh inv matmul matrix_norm
matrix_power matrix_rank matrix_transpose outer pinv qr slogdet solve svd svdvals tensordot trace
vecdot vector_norm"""
FFT = "fft ifft fftn ifftn rfft irfft rfftn irfftn hfft ihfft fftfreq rfftfreq fftshift ifftshift"


def test_the_whole_standard_is_there(server):
    parts = {"": CORE.split(), "linalg.": LINALG.split(), "fft.": FFT.split()}
    assert [len(names) for names in parts.values()] == [135, 25, 14]
    standard = {prefix + name for prefix, names in parts.items() for name in names}
    assert standard - reference.table_names(server) == set()


def test_device_is_none(server):
    calls = """asarray([1]; arange(3; empty(0; empty_like([]; eye(2; full(2, 1; full_like([1], 2;
        linspace(0, 1, 3; ones(2; ones_like([1]; zeros(2; zeros_like([1]; astype(ones(1), int;
        fft.fftfreq(4; fft.rfftfreq(4"""
    check(server, ", ".join(f"{call.strip()}, device=None)" for call in calls.split(";")))
    with pytest.raises(ApiError, match="the request chooses the device"):
        server.run("zeros(2, device='cuda:0')")


def test_at_least_380_of_numpys_functions_are_there(server):
    assert sum(len(there) for there, _ in reference.coverage(server).values()) >= 380
