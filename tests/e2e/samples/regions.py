"""Morphology, labels, measurements and distances, and scipy.stats."""

AGREED = {
    "functions/test_regions.py": """ndimage.generate_binary_structure(2, 1)
        ndimage.iterate_structure(r > 0, 2); ndimage.binary_erosion(r > -1)
        ndimage.binary_dilation(r > 1); ndimage.binary_opening(r > -1)
        ndimage.binary_closing(r > 0); ndimage.binary_hit_or_miss(r > 0, eye(2))
        ndimage.binary_propagation(r > 1, mask=r > 0); ndimage.binary_fill_holes(r > 0)
        ndimage.grey_erosion(r, 2); ndimage.grey_dilation(r, 2); ndimage.grey_opening(r, 2)
        ndimage.grey_closing(r, 2); ndimage.morphological_gradient(r, 2)
        ndimage.morphological_laplace(r, 2); ndimage.white_tophat(r, 2); ndimage.black_tophat(r, 2)
        ndimage.label(r > 0); ndimage.sum_labels(r, i, i); ndimage.mean(r, i, i)
        ndimage.variance(r, i, i); ndimage.standard_deviation(r, i, i); ndimage.median(r, i, i)
        ndimage.minimum(r, i, i); ndimage.maximum(r, i, i); ndimage.minimum_position(v, i, i)
        ndimage.maximum_position(v, i, i); ndimage.extrema(v, i, i)
        ndimage.center_of_mass(r, i, i); ndimage.histogram(r, -1, 1, 3, i, 2)
        ndimage.distance_transform_edt(r > 0); ndimage.distance_transform_cdt(r > 0)
        ndimage.distance_transform_bf(r > 0)""",
    "functions/test_stats.py": """spatial.distance.pdist(r); spatial.distance.squareform(v[1:])
        spatial.distance_matrix(r, r); spatial.distance.minkowski(v, i, 3)
        spatial.distance.euclidean(v, i); spatial.distance.sqeuclidean(v, i)
        spatial.distance.cityblock(v, i); spatial.distance.chebyshev(v, i)
        spatial.distance.canberra(v, i); spatial.distance.braycurtis(v, i)
        spatial.distance.cosine(v, i); spatial.distance.correlation(v, i)
        spatial.distance.hamming(v, i); spatial.distance.jaccard(v > 0, i > 1)
        spatial.distance.dice(v > 0, i > 1); spatial.distance.sokalsneath(v > 0, i > 1)
        spatial.distance.rogerstanimoto(v > 0, i > 1); spatial.distance.russellrao(v > 0, i > 1)
        spatial.distance.yule(v > 0, i > 1); spatial.distance.seuclidean(v, i, i + 1)
        spatial.distance.mahalanobis(v, i, p); spatial.distance.jensenshannon(v * v, i)
        scipy.stats.trim_mean(r, 0.3); scipy.stats.entropy(r * r); scipy.stats.zscore(r)
        scipy.stats.zmap(v, r); scipy.stats.boxcox_llf(2, r * r)""",
}
# The first give slices or a dict, or take a function. SciPy lacks the others.
ELSEWHERE = {
    "functions/test_regions.py": """ndimage.find_objects(i); ndimage.value_indices(i)
        ndimage.labeled_comprehension(v, i, [1, 7], np.sum, float, 0)""",
    "functions/test_stats.py": """spatial.distance.hellinger(i, i)
        spatial.distance.kl_divergence(i, i)""",
}
