"""The filters and the interpolation of scipy.ndimage."""

AGREED = {
    "functions/test_image_filters.py": """ndimage.gaussian_filter1d(r, 1)
        ndimage.uniform_filter1d(r, 2)
        ndimage.laplace(r); ndimage.gaussian_laplace(r, 1); ndimage.minimum_filter(r, 2)
        ndimage.gaussian_gradient_magnitude(r, 1); ndimage.maximum_filter(r, 2)""",
}
