"""Spectra and transforms of signals, beside SciPy."""

import numpy as np
import pytest
from oracle import random_array
from signal_oracle import agree

DTYPES = ["int16", "float32", "float64", "complex128"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_spectra(server, dtype):
    calls = """
        signal.periodogram(x), signal.periodogram(x, 2, 'hann', 20, 'linear', False, 'spectrum')
        signal.welch(x), signal.welch(x.T, 3, nperseg=9, noverlap=2, nfft=12, axis=0)
        signal.welch(x, window=arange(8.), detrend=lambda s: s / 2, average='median')
        signal.csd(x, x[:, :30], nperseg=8), signal.csd(x[0], x[1], nperseg=7, average='median')
        signal.coherence(x, x[::-1, ::-1], nperseg=8)
        signal.spectrogram(x, nperseg=16)
        signal.spectrogram(x.T, 2, 'hann', 9, axis=0, mode='complex')
        signal.spectrogram(x, nperseg=8, scaling='spectrum', mode='magnitude')
        signal.stft(x, nperseg=8)
        signal.stft(x.T, nperseg=9, boundary='odd', axis=0, scaling='psd')
        signal.stft(x, 2, 'hamming', 8, 5, 11, 'constant', False, 'even', False)
        signal.stft(x, nperseg=7, boundary=None), signal.stft(x, nperseg=6, boundary='constant')
        signal.hilbert(x), signal.hilbert(x, 7, 0), signal.hilbert2(x), signal.hilbert2(x, (3, 6))
    """
    agree(server, calls, 256, x=random_array((2, 40), dtype))


def test_inverse_transforms(server):
    calls = """
        signal.istft(z)[1], signal.istft(z[0].astype('complex64'), 3, nperseg=9, scaling='psd')
        signal.istft(z, 1, 'hamming', 7, 6, 8, boundary=False)[1]
        signal.istft(z, input_onesided=False, time_axis=0, freq_axis=2)
        signal.istft(z[0, 0])
        signal.istft(z, time_axis=1)
        [signal.check_COLA('hann', 8, n) for n in (0, 3, 4, 6)]
        [signal.check_NOLA('hann', 9, n) for n in (0, 1)]
        signal.check_NOLA('hann', 8, -1)
    """
    agree(server, calls, 256, z=random_array((3, 5, 6), "complex128"))
    times, x = server.run("signal.istft(ones((3, 5, 6)), 2)")
    assert x.shape == (3, 20) and times.tolist() == [i / 2 for i in range(20)]


def test_empty_signals_and_bad_arguments(server):
    calls = """
        signal.welch(x[:0]), signal.periodogram(x[:, :0]), signal.stft(x[:0])
        signal.csd(x[:, :0], x), signal.spectrogram(x[:0], nperseg=4)
        signal.welch(x, nperseg=0)
        signal.welch(x, nperseg=4, noverlap=4)
        signal.welch(x, nperseg=8, nfft=4)
        signal.welch(x, window=ones(50))
        signal.welch(x, window=ones(5), nperseg=4)
        signal.welch(x, scaling='psd')
        signal.csd(x, ones((3, 40)))
        signal.stft(x, boundary='wrap')
        signal.hilbert(x, 0)
        signal.czt(x, 0)
        signal.zoom_fft(x, [1, 2, 3])
        signal.lombscargle(x[0], x[1, 1:], x[1])
        signal.lombscargle(x[0], x[1], x[1], weights=x[1])
        signal.vectorstrength(x[0], [1, 0])
    """
    agree(server, calls, x=random_array((2, 40), "float64"))


def test_other_frequencies(server):
    calls = """
        signal.czt(x), signal.czt(x.T, 7, exp(0.0001 - 0.1j), 1.01j, axis=0)
        signal.zoom_fft(x, 0.5), signal.zoom_fft(x, [1, 2], 50, fs=9, endpoint=True)
        signal.czt_points(5), signal.czt_points(5, 2, 3), signal.czt_points(4, 1j)
        signal.lombscargle(x[0], x[1], f), signal.lombscargle(x[0], x[1], [0], precenter=False)
        signal.lombscargle(x[0], x[1], f, normalize=True, precenter=True)
        signal.lombscargle(*x, f, normalize='amplitude', weights=x[1] ** 2, floating_mean=True)
        signal.vectorstrength(x[0], 2), signal.vectorstrength(x[0], f)
        signal.spectrogram(x + 1j * x[::-1], nperseg=8, detrend=False, mode='phase')
        signal.spectrogram(x + 1j * x[::-1], nperseg=8, detrend=False, mode='angle')
    """
    agree(server, calls, 2000, x=random_array((2, 30), "float64"), f=np.linspace(0.5, 9, 7))


def test_a_long_mean_goes_in_chunks(server, full_speed):
    """It has two. Each segment of this signal has the same spectrum, apart from its phases."""
    program = """
x = (arange(66_000) % 4 == 0).astype('float32')
signal.welch(x, window='boxcar', nperseg=256, noverlap=255)[1], signal.periodogram(x[:256])[1]
"""
    np.testing.assert_allclose(*server.run(program), 1e-5, 1e-9)
