"""The filters and the interpolation of scipy.ndimage."""

AGREED = {
    "functions/test_image_filters.py": """ndimage.gaussian_filter1d(r, 1)
        ndimage.uniform_filter1d(r, 2); ndimage.laplace(r); ndimage.gaussian_laplace(r, 1)
        ndimage.gaussian_gradient_magnitude(r, 1); ndimage.correlate1d(r, [1, 2])
        ndimage.convolve1d(r, [1, 2]); ndimage.minimum_filter(r, 2); ndimage.maximum_filter(r, 2)
        ndimage.minimum_filter1d(r, 2); ndimage.maximum_filter1d(r, 2); ndimage.median_filter(r, 3)
        ndimage.rank_filter(r, 1, 2); ndimage.percentile_filter(r, 30, 3)
        ndimage.fourier_gaussian(r, 1); ndimage.fourier_uniform(r, 2)
        ndimage.fourier_shift(r, 1); ndimage.fourier_ellipsoid(r, 2)""",
    "functions/test_image_resampling.py": """ndimage.shift(r, 0.5); ndimage.zoom(r, 2)
        ndimage.rotate(r, 20); ndimage.affine_transform(r, eye(2) / 2)
        ndimage.map_coordinates(r, [[0.5], [1.2]]); ndimage.spline_filter(r)
        ndimage.spline_filter1d(r)""",
}
# These take a function, which the client cannot send.
ELSEWHERE = {
    "functions/test_image_filters.py": """ndimage.generic_filter(r, np.ptp, 2)
        ndimage.generic_filter1d(r, lambda line, result: None, 2)
        ndimage.generic_laplace(r, ndimage.sobel)
        ndimage.generic_gradient_magnitude(r, ndimage.sobel)""",
}
