# Written by tests/stubs.py from the server's table.
from typing import Any

from .._array import ndarray

def generate_binary_structure(rank: Any, connectivity: Any) -> Any:
    """The neighbours that differ from the middle in at most `connectivity` coordinates."""

def iterate_structure(structure: Any, iterations: Any, origin: Any = None) -> Any:
    """The structure that does in one step what this one does in so many; and its origin."""

def binary_erosion(
    input: Any,
    structure: Any = None,
    iterations: Any = 1,
    mask: Any = None,
    output: Any = None,
    border_value: Any = 0,
    origin: Any = 0,
    brute_force: Any = False,
    *,
    axes: Any = None,
) -> Any:
    """Where the structure fits into the elements that are not 0."""

def binary_dilation(
    input: Any,
    structure: Any = None,
    iterations: Any = 1,
    mask: Any = None,
    output: Any = None,
    border_value: Any = 0,
    origin: Any = 0,
    brute_force: Any = False,
    *,
    axes: Any = None,
) -> Any:
    """What the structure covers when it is put on each element that is not 0."""

def binary_opening(
    input: Any,
    structure: Any = None,
    iterations: Any = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Any = None,
    border_value: Any = 0,
    brute_force: Any = False,
    *,
    axes: Any = None,
) -> Any:
    """Eroded and then dilated, which removes what is smaller than the structure."""

def binary_closing(
    input: Any,
    structure: Any = None,
    iterations: Any = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Any = None,
    border_value: Any = 0,
    brute_force: Any = False,
    *,
    axes: Any = None,
) -> Any:
    """Dilated and then eroded, which fills the gaps that are smaller than the structure."""

def binary_hit_or_miss(
    input: Any,
    structure1: Any = None,
    structure2: Any = None,
    output: Any = None,
    origin1: Any = 0,
    origin2: Any = None,
    *,
    axes: Any = None,
) -> Any:
    """Where structure1 lies on the objects, and structure2 on the background."""

def binary_propagation(
    input: Any,
    structure: Any = None,
    mask: Any = None,
    output: Any = None,
    border_value: Any = 0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """Dilated within the mask until nothing changes."""

def binary_fill_holes(
    input: Any, structure: Any = None, output: Any = None, origin: Any = 0, *, axes: Any = None
) -> Any:
    """The objects, with the background that cannot be reached from outside."""

def sobel(
    input: Any, axis: Any = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> ndarray:
    """Sobel's gradient along an axis."""

def prewitt(
    input: Any, axis: Any = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> ndarray:
    """Prewitt's gradient along an axis."""

def laplace(
    input: Any, output: Any = None, mode: Any = "reflect", cval: Any = 0.0, *, axes: Any = None
) -> ndarray:
    """The sum of the second differences along the axes."""

def gaussian_laplace(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    truncate: Any = 4.0,
    radius: Any = None,
) -> ndarray:
    """The sum of the second derivatives of the blurred image."""

def gaussian_gradient_magnitude(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    truncate: Any = 4.0,
    radius: Any = None,
) -> ndarray:
    """The length of the gradient of the image, which is blurred along all axes."""

def generic_laplace(
    input: Any,
    derivative2: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    extra_arguments: Any = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> ndarray:
    """The sum over the axes of derivative2(input, axis, output, mode, cval)."""

def generic_gradient_magnitude(
    input: Any,
    derivative: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    extra_arguments: Any = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> ndarray:
    """The length of the gradient whose parts are derivative(input, axis, output, mode,
    cval)."""

def distance_transform_edt(
    input: Any,
    sampling: Any = None,
    return_distances: Any = True,
    return_indices: Any = False,
    distances: Any = None,
    indices: Any = None,
    *,
    block_params: Any = None,
    float64_distances: Any = True,
) -> Any:
    """The exact Euclidean distance to the nearest element that is 0, or that element's
    indices."""

def distance_transform_cdt(
    input: Any,
    metric: Any = "chessboard",
    return_distances: Any = True,
    return_indices: Any = False,
    distances: Any = None,
    indices: Any = None,
) -> Any:
    """The same in steps of a king, or of a rook that moves by one."""

def distance_transform_bf(
    input: Any,
    metric: Any = "euclidean",
    sampling: Any = None,
    return_distances: Any = True,
    return_indices: Any = False,
    distances: Any = None,
    indices: Any = None,
) -> Any:
    """Either of those, by the same methods."""

def minimum_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The smallest element of the window at each element; NaN if it has one."""

def maximum_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The largest, likewise."""

def minimum_filter1d(
    input: Any,
    size: Any,
    axis: Any = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
) -> ndarray:
    """The smallest element of the window along one axis at each element."""

def maximum_filter1d(
    input: Any,
    size: Any,
    axis: Any = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
) -> ndarray:
    """The largest, likewise."""

def fourier_gaussian(
    input: Any, sigma: Any, n: Any = -1, axis: Any = -1, output: Any = None
) -> Any:
    """The spectrum of the image blurred by a bell curve. For an rfft, n is the length of
    `axis`."""

def fourier_uniform(input: Any, size: Any, n: Any = -1, axis: Any = -1, output: Any = None) -> Any:
    """The spectrum of the image blurred by a box."""

def fourier_ellipsoid(
    input: Any, size: Any, n: Any = -1, axis: Any = -1, output: Any = None
) -> Any:
    """The spectrum of the image blurred by an interval, an ellipse or an ellipsoid."""

def fourier_shift(input: Any, shift: Any, n: Any = -1, axis: Any = -1, output: Any = None) -> Any:
    """The spectrum of the image moved along its axes."""

def generic_filter(
    input: Any,
    function: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    extra_arguments: Any = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> ndarray:
    """A function of the window at each element, which it gets as a float64 vector."""

def generic_filter1d(
    input: Any,
    function: Any,
    filter_size: Any,
    axis: Any = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    extra_arguments: Any = (),
    extra_keywords: Any = None,
) -> ndarray:
    """Calls function(line, result) for each line along an axis, extended by its windows."""

def grey_erosion(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The least of each window's elements minus the structure's heights."""

def grey_dilation(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The greatest of them plus the heights, with the window turned round."""

def grey_opening(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """Eroded and then dilated, which cuts off narrow peaks."""

def grey_closing(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """Dilated and then eroded, which fills narrow valleys."""

def morphological_gradient(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The dilation minus the erosion."""

def morphological_laplace(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The dilation plus the erosion, minus twice the image."""

def white_tophat(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The image minus its opening, which leaves the narrow peaks."""

def black_tophat(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The closing minus the image, which leaves the narrow valleys."""

def spline_filter1d(
    input: Any, order: Any = 3, axis: Any = -1, output: Any = ..., mode: Any = "mirror"
) -> Any:
    """The coefficients of the spline that goes through the elements along one axis."""

def spline_filter(input: Any, order: Any = 3, output: Any = ..., mode: Any = "mirror") -> Any:
    """The same along all axes, for use with prefilter=False."""

def map_coordinates(
    input: Any,
    coordinates: Any,
    output: Any = None,
    order: Any = 3,
    mode: Any = "constant",
    cval: Any = 0.0,
    prefilter: Any = True,
) -> Any:
    """The image at points between its elements. coordinates[k] has their places along axis
    k."""

def shift(
    input: Any,
    shift: Any,
    output: Any = None,
    order: Any = 3,
    mode: Any = "constant",
    cval: Any = 0.0,
    prefilter: Any = True,
) -> Any:
    """The image moved along its axes, also by fractions of an element."""

def zoom(
    input: Any,
    zoom: Any,
    output: Any = None,
    order: Any = 3,
    mode: Any = "constant",
    cval: Any = 0.0,
    prefilter: Any = True,
    *,
    grid_mode: Any = False,
) -> Any:
    """The image with its extents times the factors."""

def affine_transform(
    input: Any,
    matrix: Any,
    offset: Any = 0.0,
    output_shape: Any = None,
    output: Any = None,
    order: Any = 3,
    mode: Any = "constant",
    cval: Any = 0.0,
    prefilter: Any = True,
) -> Any:
    """The image at matrix @ index + offset, for each index of the result."""

def rotate(
    input: Any,
    angle: Any,
    axes: Any = (1, 0),
    reshape: Any = True,
    output: Any = None,
    order: Any = 3,
    mode: Any = "constant",
    cval: Any = 0.0,
    prefilter: Any = True,
) -> Any:
    """The image turned about its centre by an angle in degrees. With reshape none is cut
    off."""

def label(input: Any, structure: Any = None, output: Any = None) -> Any:
    """Numbers the connected objects from 1, and tells how many there are."""

def find_objects(input: Any, max_label: Any = 0) -> Any:
    """For each label from 1, the slices of the least box that holds it; or None."""

def value_indices(arr: Any, *, ignore_value: Any = None, adaptive_index_dtype: Any = False) -> Any:
    """For each distinct integer, the indices of the elements that have it."""

def correlate(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The weighted sum of the window at each element."""

def convolve(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The same with the weights turned round."""

def correlate1d(
    input: Any,
    weights: Any,
    axis: Any = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
) -> ndarray:
    """The weighted sum of the window along one axis at each element."""

def convolve1d(
    input: Any,
    weights: Any,
    axis: Any = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
) -> ndarray:
    """The same with the weights turned round."""

def gaussian_filter(
    input: Any,
    sigma: Any,
    order: Any = 0,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    truncate: Any = 4.0,
    *,
    radius: Any = None,
    axes: Any = None,
) -> ndarray:
    """Blurred by a bell curve, or by a derivative of it."""

def gaussian_filter1d(
    input: Any,
    sigma: Any,
    axis: Any = -1,
    order: Any = 0,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    truncate: Any = 4.0,
    *,
    radius: Any = None,
) -> ndarray:
    """The same along one axis."""

def uniform_filter(
    input: Any,
    size: Any = 3,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The mean of the window at each element."""

def uniform_filter1d(
    input: Any,
    size: Any,
    axis: Any = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
) -> ndarray:
    """The same along one axis."""

def sum_labels(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The sum of the elements that have each label of the index."""

def sum(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The sum of the elements that have each label of the index."""

def mean(input: Any, labels: Any = None, index: Any = None) -> Any:
    """Their mean."""

def variance(input: Any, labels: Any = None, index: Any = None) -> Any:
    """Their mean squared distance from that."""

def standard_deviation(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The square root of the variance."""

def median(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The middle one of the elements that have each label of the index."""

def minimum(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The smallest of them; 0 for a label that does not occur."""

def maximum(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The largest, likewise."""

def minimum_position(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The coordinates of the smallest, as a tuple; a list of them for several labels."""

def maximum_position(input: Any, labels: Any = None, index: Any = None) -> Any:
    """Those of the largest."""

def extrema(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The minimum, the maximum, and the position of each."""

def center_of_mass(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The mean of the coordinates, weighted by the elements; a list for several labels."""

def histogram(
    input: Any, min: Any, max: Any, bins: Any, labels: Any = None, index: Any = None
) -> Any:
    """The counts in equal bins from min to max; for several labels a list, with None for
    those that do not occur."""

def labeled_comprehension(
    input: Any,
    labels: Any,
    index: Any,
    func: Any,
    out_dtype: Any,
    default: Any,
    pass_positions: Any = False,
) -> Any:
    """What a function gives for the elements that have each label of the index."""

def rank_filter(
    input: Any,
    rank: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The element at a place of the sorted window at each element."""

def median_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The middle element of the sorted window at each element; the later one if there are
    two."""

def percentile_filter(
    input: Any,
    percentile: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ndarray:
    """The element at a percentile of the window. One below 0 counts from the top."""
