"""Other libraries compute on the server, and download no array as they do."""

import numpy as np
import pytest
import scipy.fft
import sklearn
import xarray
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

import arrayd as cp

X, Y = load_digits(return_X_y=True)
Y = Y.astype(float)


@pytest.fixture
def on_server(session, monkeypatch):
    """Runs a function on the uploaded digits, and checks what came back over the socket."""
    replies, receive = [], cp._http.Connection.receive

    def measure(self, into=None, timeout=None):
        status, reply = receive(self, into, timeout)
        if into is not None or b'"base64"' in reply:
            replies.append(len(reply) + len(into or b""))
        return status, reply

    def run(function):
        with monkeypatch.context() as patch, sklearn.config_context(array_api_dispatch=True):
            patch.setattr(cp._http.Connection, "receive", measure)
            results = function(cp.asarray(X), cp.asarray(Y))
            assert all(isinstance(each, cp.ndarray) for each in results)
            cp.evaluate(*results)
            # Less than one image, and so far less than the smallest array, the labels.
            assert session.counts["bytes_downloaded"] < X[0].nbytes
            assert sum(replies) < Y.nbytes / 2
            downloaded = [each.get() for each in results]
            assert sum(replies) >= sum(each.nbytes for each in downloaded if each.nbytes > 4096)
        for found, wanted in zip(downloaded, function(X, Y), strict=True):
            np.testing.assert_allclose(found, wanted, 1e-7, 1e-8, strict=True)

    return run


@pytest.mark.parametrize("solver", ["full", "covariance_eigh"])
def test_pca(on_server, solver):
    def fit(x, _):
        model = PCA(10, svd_solver=solver)
        return model.fit_transform(x), model.components_, model.explained_variance_ratio_

    on_server(fit)


def test_ridge(on_server):
    def fit(x, y):
        model = Ridge(solver="svd").fit(x, y)
        return model.predict(x), model.coef_

    on_server(fit)


def test_scipy_fft(on_server):
    def transform(x, _):
        spectrum = scipy.fft.fftn(x.reshape(-1, 8, 8), axes=(1, 2))
        return spectrum, scipy.fft.irfft(scipy.fft.rfft(x)), scipy.fft.fftshift(spectrum)

    on_server(transform)


def test_xarray(on_server):
    def reduce(x, _):
        images = xarray.DataArray(x.reshape(-1, 8, 8), dims=("image", "row", "column"))
        centred = images - images.mean("image")
        results = centred.std("image"), images.where(images > 3).sum(("row", "column"))
        return [each.data for each in (*results, images.max("row"))]

    on_server(reduce)
