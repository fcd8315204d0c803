# Written by tests/stubs.py from the server's table.
from typing import Any

def CZT(n: Any, m: Any = None, w: Any = None, a: Any = 1 + 0j) -> Any:
    """`czt` as a function of signals of n samples, which keeps what they all need."""

def ZoomFFT(n: Any, fn: Any, m: Any = None, *, fs: Any = 2, endpoint: Any = False) -> Any:
    """`zoom_fft` as such a function."""

def czt(x: Any, m: Any = None, w: Any = None, a: Any = 1 + 0j, *, axis: Any = -1) -> Any:
    """The z-transform at m points of a spiral, a * w**-k. By default they go round the
    circle."""

def czt_points(m: Any, w: Any = None, a: Any = 1 + 0j) -> Any:
    """The points at which `czt` takes the z-transform."""

def zoom_fft(
    x: Any, fn: Any, m: Any = None, *, fs: Any = 2, endpoint: Any = False, axis: Any = -1
) -> Any:
    """The Fourier transform at m frequencies of a range, which is a pair or begins at 0."""

def fftconvolve(in1: Any, in2: Any, mode: Any = "full", axes: Any = None) -> Any:
    """The convolution over any axes, by Fourier transforms."""

def oaconvolve(in1: Any, in2: Any, mode: Any = "full", axes: Any = None) -> Any:
    """The same in overlapping blocks, which is faster where one operand is much the
    longer."""

def convolve(in1: Any, in2: Any, mode: Any = "full", method: Any = "auto") -> Any:
    """The convolution of two arrays, summed directly or by Fourier transforms."""

def correlate(in1: Any, in2: Any, mode: Any = "full", method: Any = "auto") -> Any:
    """The cross-correlation of two arrays, summed directly or by Fourier transforms."""

def choose_conv_method(in1: Any, in2: Any, mode: Any = "full", measure: Any = False) -> Any:
    """'direct' or 'fft', as `convolve` would choose. With `measure` it is the one that
    took less time, and a dict of the seconds that each took."""

def correlation_lags(in1_len: Any, in2_len: Any, mode: Any = "full") -> Any:
    """The lag of each element of the correlation of two vectors."""

def convolve2d(
    in1: Any, in2: Any, mode: Any = "full", boundary: Any = "fill", fillvalue: Any = 0
) -> Any:
    """The convolution of two matrices, the first of which is filled, wrapped or mirrored."""

def correlate2d(
    in1: Any, in2: Any, mode: Any = "full", boundary: Any = "fill", fillvalue: Any = 0
) -> Any:
    """The same for the cross-correlation."""

def kaiser_beta(a: Any) -> Any:
    """The beta of Kaiser's window for an attenuation in decibels."""

def kaiser_atten(numtaps: Any, width: Any) -> Any:
    """The attenuation in decibels that Kaiser's window gives. A width of 1 is half the
    rate."""

def kaiserord(ripple: Any, width: Any) -> Any:
    """The number of taps and the beta for a ripple in decibels and a transition's width."""

def firwin(
    numtaps: Any,
    cutoff: Any,
    *,
    width: Any = None,
    window: Any = "hamming",
    pass_zero: Any = True,
    scale: Any = True,
    fs: Any = None,
) -> Any:
    """A filter of linear phase with bands that pass and stop in turn, by the window
    method."""

def firwin2(
    numtaps: Any,
    freq: Any,
    gain: Any,
    *,
    nfreqs: Any = None,
    window: Any = "hamming",
    antisymmetric: Any = False,
    fs: Any = None,
) -> Any:
    """A filter of linear phase whose gain runs straight between points, by the window
    method."""

def firls(numtaps: Any, bands: Any, desired: Any, weight: Any = None, fs: Any = None) -> Any:
    """The symmetric filter with the least weighted squared error in the bands."""

def minimum_phase(
    h: Any, method: Any = "homomorphic", n_fft: Any = None, *, half: Any = True
) -> Any:
    """The filter of minimum phase with the root of this one's gain, or without `half` the
    same."""

def BadCoefficients(*args: Any) -> Any:
    """SciPy's warning about a filter's coefficients. The server gives no warnings."""

def normalize(b: Any, a: Any) -> Any:
    """A transfer function without leading zeros, and with 1 for a[0]. b may have several
    rows."""

def tf2zpk(b: Any, a: Any) -> Any:
    """The zeros, poles and gain of a transfer function."""

def zpk2tf(z: Any, p: Any, k: Any) -> Any:
    """The transfer function with these zeros, poles and gain."""

def sos2tf(sos: Any) -> Any:
    """The transfer function of a cascade of second-order sections."""

def sos2zpk(sos: Any) -> Any:
    """The zeros, poles and gain of a cascade, with two of each for a section."""

def unique_roots(p: Any, tol: Any = 0.001, rtype: Any = "min") -> Any:
    """The roots that differ by more than tol, and how often each occurs."""

def residue(b: Any, a: Any, tol: Any = 0.001, rtype: Any = "avg") -> Any:
    """The residues, poles and direct polynomial of b(s) / a(s)."""

def residuez(b: Any, a: Any, tol: Any = 0.001, rtype: Any = "avg") -> Any:
    """The same for polynomials in 1 / z, with the terms r / (1 - p / z)."""

def invres(r: Any, p: Any, k: Any, tol: Any = 0.001, rtype: Any = "avg") -> Any:
    """The b and a for which residue gives these."""

def invresz(r: Any, p: Any, k: Any, tol: Any = 0.001, rtype: Any = "avg") -> Any:
    """The b and a for which residuez gives these."""

def iirfilter(
    N: Any,
    Wn: Any,
    rp: Any = None,
    rs: Any = None,
    btype: Any = "band",
    analog: Any = False,
    ftype: Any = "butter",
    output: Any = "ba",
    fs: Any = None,
) -> Any:
    """A filter of any family, from its order and its critical frequencies."""

def iirdesign(
    wp: Any,
    ws: Any,
    gpass: Any,
    gstop: Any,
    analog: Any = False,
    ftype: Any = "ellip",
    output: Any = "ba",
    fs: Any = None,
) -> Any:
    """The filter of least order that loses at most gpass decibels up to wp, and gstop from
    ws."""

def butter(
    N: Any, Wn: Any, btype: Any = "low", analog: Any = False, output: Any = "ba", fs: Any = None
) -> Any:
    """Butterworth's filter, whose pass band is as flat as can be."""

def cheby1(
    N: Any,
    rp: Any,
    Wn: Any,
    btype: Any = "low",
    analog: Any = False,
    output: Any = "ba",
    fs: Any = None,
) -> Any:
    """Chebyshev's filter with rp decibels of ripple in the pass band."""

def cheby2(
    N: Any,
    rs: Any,
    Wn: Any,
    btype: Any = "low",
    analog: Any = False,
    output: Any = "ba",
    fs: Any = None,
) -> Any:
    """Chebyshev's filter with a stop band that is rs decibels down."""

def ellip(
    N: Any,
    rp: Any,
    rs: Any,
    Wn: Any,
    btype: Any = "low",
    analog: Any = False,
    output: Any = "ba",
    fs: Any = None,
) -> Any:
    """The elliptic filter, which ripples in both bands and falls the most steeply."""

def bessel(
    N: Any,
    Wn: Any,
    btype: Any = "low",
    analog: Any = False,
    output: Any = "ba",
    norm: Any = "phase",
    fs: Any = None,
) -> Any:
    """Bessel's filter, whose analog form has the flattest group delay."""

def band_stop_obj(
    wp: Any, ind: Any, passb: Any, stopb: Any, gpass: Any, gstop: Any, type: Any
) -> Any:
    """The order, as a fraction, of an analog band-stop filter with wp for its edge
    passb[ind]."""

def buttord(wp: Any, ws: Any, gpass: Any, gstop: Any, analog: Any = False, fs: Any = None) -> Any:
    """The least N, and its Wn, for butter to lose at most gpass dB up to wp and gstop from
    ws."""

def cheb1ord(wp: Any, ws: Any, gpass: Any, gstop: Any, analog: Any = False, fs: Any = None) -> Any:
    """As buttord, for cheby1."""

def cheb2ord(wp: Any, ws: Any, gpass: Any, gstop: Any, analog: Any = False, fs: Any = None) -> Any:
    """As buttord, for cheby2."""

def ellipord(wp: Any, ws: Any, gpass: Any, gstop: Any, analog: Any = False, fs: Any = None) -> Any:
    """As buttord, for ellip."""

def TransferFunction(*system: Any, dt: Any = None) -> Any:
    """A linear system, from num and den or another system. With a dt it is discrete."""

def ZerosPolesGain(*system: Any, dt: Any = None) -> Any:
    """A linear system, from those three or another system. With a dt it is discrete."""

def StateSpace(*system: Any, dt: Any = None) -> Any:
    """A linear system, from A, B, C and D or another system. With a dt it is discrete. A
    product joins systems in series, and a sum in parallel."""

def lti(*system: Any) -> Any:
    """The continuous systems. From 2, 3 or 4 parts it makes one of the form that has so
    many."""

def dlti(*system: Any, dt: Any = True) -> Any:
    """The discrete ones, likewise."""

def TransferFunctionContinuous(*args: Any) -> Any:
    """What TransferFunction gives without a dt."""

def TransferFunctionDiscrete(*args: Any) -> Any:
    """What TransferFunction gives with a dt."""

def ZerosPolesGainContinuous(*args: Any) -> Any:
    """What ZerosPolesGain gives without a dt."""

def ZerosPolesGainDiscrete(*args: Any) -> Any:
    """What ZerosPolesGain gives with a dt."""

def StateSpaceContinuous(*args: Any) -> Any:
    """What StateSpace gives without a dt."""

def StateSpaceDiscrete(*args: Any) -> Any:
    """What StateSpace gives with a dt."""

def wiener(im: Any, mysize: Any = None, noise: Any = None) -> Any:
    """Each element drawn to its window's mean, the more the nearer its variance is to the
    noise's. That is by default the mean of the variances."""

def order_filter(a: Any, domain: Any, rank: Any) -> Any:
    """The element of a rank among the neighbours that the domain marks, with zeros beyond
    the edges."""

def medfilt(volume: Any, kernel_size: Any = None) -> Any:
    """The median of the window at each element, with zeros beyond the edges."""

def medfilt2d(input: Any, kernel_size: Any = 3) -> Any:
    """The same for a matrix."""

def sepfir2d(input: Any, hrow: Any, hcol: Any) -> Any:
    """A matrix convolved along its rows and then its columns, with its edges mirrored."""

def argrelextrema(
    data: Any, comparator: Any, axis: Any = 0, order: Any = 1, mode: Any = "clip"
) -> Any:
    """The indices of the elements that compare true with `order` neighbours on each side."""

def argrelmin(data: Any, axis: Any = 0, order: Any = 1, mode: Any = "clip") -> Any:
    """The indices of the elements that are below `order` neighbours on each side."""

def argrelmax(data: Any, axis: Any = 0, order: Any = 1, mode: Any = "clip") -> Any:
    """The same for those above them."""

def peak_prominences(x: Any, peaks: Any, wlen: Any = None) -> Any:
    """How far one must descend from each peak to reach a higher one, and the lowest place
    on the way to the left and to the right."""

def peak_widths(
    x: Any, peaks: Any, rel_height: Any = 0.5, prominence_data: Any = None, wlen: Any = None
) -> Any:
    """Each peak's width at a share of its prominence below it, that level, and the places
    where the signal crosses it to the left and to the right."""

def find_peaks(
    x: Any,
    height: Any = None,
    threshold: Any = None,
    distance: Any = None,
    prominence: Any = None,
    width: Any = None,
    wlen: Any = None,
    rel_height: Any = 0.5,
    plateau_size: Any = None,
) -> Any:
    """The places of the local maxima that meet the conditions, and a dict of what was
    measured. A condition is a least value, or a pair of a least and a greatest."""

def place_poles(
    A: Any, B: Any, poles: Any, method: Any = "YT", rtol: Any = 0.001, maxiter: Any = 30
) -> Any:
    """The gain_matrix K that gives A - B K these poles, with the computed_poles, the
    requested_poles, the eigenvectors X, and the rtol and nb_iter of the search for
    them."""

def buttap(N: Any, *, xp: Any = None, device: Any = None) -> Any:
    """The zeros, poles and gain of Butterworth's analog prototype."""

def cheb1ap(N: Any, rp: Any, *, xp: Any = None, device: Any = None) -> Any:
    """Those of Chebyshev's with rp decibels of ripple in the pass band."""

def cheb2ap(N: Any, rs: Any, *, xp: Any = None, device: Any = None) -> Any:
    """Those of Chebyshev's with a stop band that is rs decibels down."""

def ellipap(N: Any, rp: Any, rs: Any, *, xp: Any = None, device: Any = None) -> Any:
    """Those of the elliptic one, which ripples in both bands."""

def besselap(N: Any, norm: Any = "phase", *, xp: Any = None, device: Any = None) -> Any:
    """Those of Bessel's, scaled by its 'phase', its 'delay' or its 'mag'nitude."""

def lfilter(b: Any, a: Any, x: Any, axis: Any = -1, zi: Any = None) -> Any:
    """The filter b / a along an axis. With its first state zi, also its last."""

def sosfilt(sos: Any, x: Any, axis: Any = -1, zi: Any = None) -> Any:
    """A cascade of second-order sections along an axis. With its first state zi, also its
    last."""

def lfilter_zi(b: Any, a: Any) -> Any:
    """The state of lfilter once a constant input of 1 has settled."""

def sosfilt_zi(sos: Any) -> Any:
    """The state of sosfilt once a constant input of 1 has settled."""

def lfiltic(b: Any, a: Any, y: Any, x: Any = None) -> Any:
    """The state of lfilter after the outputs y and the inputs x, each with the latest
    first."""

def deconvolve(signal: Any, divisor: Any) -> Any:
    """The quotient and the remainder of a signal's division by another."""

def upfirdn(
    h: Any,
    x: Any,
    up: Any = 1,
    down: Any = 1,
    axis: Any = -1,
    mode: Any = "constant",
    cval: Any = 0,
) -> Any:
    """Spreads the samples `up` apart, filters them, and keeps every down-th. No zeros are
    stored or multiplied."""

def resample_poly(
    x: Any,
    up: Any,
    down: Any,
    axis: Any = 0,
    window: Any = ("kaiser", 5.0),
    padtype: Any = "constant",
    cval: Any = None,
) -> Any:
    """At up / down times the rate, through a low-pass filter without delay. `window`
    designs that filter, or is its taps."""

def resample(
    x: Any, num: Any, t: Any = None, axis: Any = 0, window: Any = None, domain: Any = "time"
) -> Any:
    """A periodic signal at `num` points, by cutting or padding its spectrum. Given the old
    times `t`, it gives the new ones too."""

def iirnotch(w0: Any, Q: Any, fs: Any = 2.0, *, xp: Any = None, device: Any = None) -> Any:
    """The second-order filter that removes a band around w0, of the width w0 / Q."""

def iirpeak(w0: Any, Q: Any, fs: Any = 2.0, *, xp: Any = None, device: Any = None) -> Any:
    """The second-order filter that keeps only that band."""

def iircomb(
    w0: Any,
    Q: Any,
    ftype: Any = "notch",
    fs: Any = 2.0,
    *,
    pass_zero: Any = False,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """A filter with notches or peaks that are w0 apart."""

def gammatone(
    freq: Any,
    ftype: Any,
    order: Any = None,
    numtaps: Any = None,
    fs: Any = None,
    *,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """The ear's filter at a frequency, as a 'fir' filter or an 'iir' one of order 8."""

def freqz(
    b: Any,
    a: Any = 1,
    worN: Any = 512,
    whole: Any = False,
    plot: Any = None,
    fs: Any = 6.283185307179586,
    include_nyquist: Any = False,
) -> Any:
    """The frequencies, and the response of the digital filter b / a at them."""

def freqz_sos(sos: Any, worN: Any = 512, whole: Any = False, fs: Any = 6.283185307179586) -> Any:
    """As freqz, for a cascade of second-order sections."""

def sosfreqz(sos: Any, worN: Any = 512, whole: Any = False, fs: Any = 6.283185307179586) -> Any:
    """As freqz, for a cascade of second-order sections."""

def freqz_zpk(
    z: Any, p: Any, k: Any, worN: Any = 512, whole: Any = False, fs: Any = 6.283185307179586
) -> Any:
    """As freqz, for zeros, poles and a gain."""

def group_delay(system: Any, w: Any = 512, whole: Any = False, fs: Any = 6.283185307179586) -> Any:
    """The frequencies, and by how many samples the filter (b, a) delays them; 0 where
    undefined."""

def findfreqs(num: Any, den: Any, N: Any, kind: Any = "ba") -> Any:
    """N frequencies over the decades in which an analog filter's response changes."""

def freqs(b: Any, a: Any, worN: Any = 200, plot: Any = None) -> Any:
    """The angular frequencies, and the response of the analog filter b / a at them."""

def freqs_zpk(z: Any, p: Any, k: Any, worN: Any = 200) -> Any:
    """As freqs, for zeros, poles and a gain."""

def zpk2sos(z: Any, p: Any, k: Any, pairing: Any = None, *, analog: Any = False) -> Any:
    """Second-order sections. Each pole gets the nearest zeros, and the sharpest comes
    last."""

def tf2sos(b: Any, a: Any, pairing: Any = None, *, analog: Any = False) -> Any:
    """The second-order sections of a transfer function."""

def spectrogram(
    x: Any,
    fs: Any = 1.0,
    window: Any = ("tukey_periodic", 0.25),
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
    mode: Any = "psd",
) -> Any:
    """The frequencies, the times of segments that overlap, and the spectrum of each."""

def stft(
    x: Any,
    fs: Any = 1.0,
    window: Any = "hann_periodic",
    nperseg: Any = 256,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = False,
    return_onesided: Any = True,
    boundary: Any = "zeros",
    padded: Any = True,
    axis: Any = -1,
    scaling: Any = "spectrum",
) -> Any:
    """The short-time Fourier transform: the frequencies, the times, and the amplitudes at
    both."""

def istft(
    Zxx: Any,
    fs: Any = 1.0,
    window: Any = "hann_periodic",
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    input_onesided: Any = True,
    boundary: Any = True,
    time_axis: Any = -1,
    freq_axis: Any = -2,
    scaling: Any = "spectrum",
) -> Any:
    """The times, and the signal whose short-time Fourier transform is nearest to this one."""

def check_COLA(window: Any, nperseg: Any, noverlap: Any, tol: Any = 1e-10) -> Any:
    """Whether the overlapping windows add up to a constant."""

def check_NOLA(window: Any, nperseg: Any, noverlap: Any, tol: Any = 1e-10) -> Any:
    """Whether their squares add up to more than 0 everywhere, which `istft` needs."""

def detrend(
    data: Any, axis: Any = -1, type: Any = "linear", bp: Any = 0, overwrite_data: Any = False
) -> Any:
    """Less its mean along an axis, or less the line that fits best between each two break
    points. The data is never overwritten."""

def savgol_coeffs(
    window_length: Any,
    polyorder: Any,
    deriv: Any = 0,
    delta: Any = 1.0,
    pos: Any = None,
    use: Any = "conv",
    *,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """The taps that give a derivative of the polynomial that fits a window best."""

def savgol_filter(
    x: Any,
    window_length: Any,
    polyorder: Any,
    deriv: Any = 0,
    delta: Any = 1.0,
    axis: Any = -1,
    mode: Any = "interp",
    cval: Any = 0.0,
) -> Any:
    """Savitzky and Golay's filter: at each element, a derivative of the polynomial that
    fits its window best."""

def welch(
    x: Any,
    fs: Any = 1.0,
    window: Any = "hann_periodic",
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
    average: Any = "mean",
) -> Any:
    """The frequencies, and the power at each, averaged over segments that overlap."""

def csd(
    x: Any,
    y: Any,
    fs: Any = 1.0,
    window: Any = "hann_periodic",
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
    average: Any = "mean",
) -> Any:
    """The same for the conjugate of x's spectrum times y's. The shorter is padded with
    zeros."""

def coherence(
    x: Any,
    y: Any,
    fs: Any = 1.0,
    window: Any = "hann_periodic",
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    axis: Any = -1,
) -> Any:
    """The frequencies, and at each the share of one signal's power that the other
    explains."""

def periodogram(
    x: Any,
    fs: Any = 1.0,
    window: Any = "boxcar",
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
) -> Any:
    """The frequencies, and the power of the whole signal at each."""

def lombscargle(
    x: Any,
    y: Any,
    freqs: Any,
    *,
    precenter: Any = False,
    normalize: Any = False,
    weights: Any = None,
    floating_mean: Any = False,
) -> Any:
    """The power of the sinusoid that fits samples at uneven times best, at angular
    frequencies."""

def vectorstrength(events: Any, period: Any) -> Any:
    """The length and the angle of the mean of the events' phases in each period."""

def symiirorder1(signal: Any, c0: Any, z1: Any, precision: Any = -1.0) -> Any:
    """The filter c0 / ((1 - z1 / z) (1 - z1 z)) along the last axis, with mirrored edges."""

def symiirorder2(input: Any, r: Any, omega: Any, precision: Any = -1.0) -> Any:
    """Likewise for the poles r exp(±j omega), with a gain of 1 for a constant."""

def cspline1d(signal: Any, lamb: Any = 0.0) -> Any:
    """The coefficients of the cubic spline through a vector, or of one that smooths it by
    lamb."""

def qspline1d(signal: Any, lamb: Any = 0.0) -> Any:
    """The coefficients of the quadratic spline through a vector."""

def cspline2d(signal: Any, lamb: Any = 0.0, precision: Any = -1.0) -> Any:
    """As cspline1d, for an image."""

def qspline2d(signal: Any, lamb: Any = 0.0, precision: Any = -1.0) -> Any:
    """As qspline1d, for an image."""

def spline_filter(Iin: Any, lmbda: Any = 5.0) -> Any:
    """An image, smoothed by a cubic spline."""

def cspline1d_eval(cj: Any, newx: Any, dx: Any = 1.0, x0: Any = 0) -> Any:
    """The values of a cubic spline whose knots are dx apart from x0, and mirrored beyond
    them."""

def qspline1d_eval(cj: Any, newx: Any, dx: Any = 1.0, x0: Any = 0) -> Any:
    """Those of a quadratic one."""

def gauss_spline(x: Any, n: Any) -> Any:
    """The Gaussian that is close to the B-spline of degree n."""

def abcd_normalize(A: Any = None, B: Any = None, C: Any = None, D: Any = None) -> Any:
    """The four matrices of a state-space system, with zeros for those that are left out."""

def tf2ss(num: Any, den: Any) -> Any:
    """A, B, C and D of a transfer function, in the controller's canonical form."""

def ss2tf(A: Any, B: Any, C: Any, D: Any, input: Any = 0) -> Any:
    """The transfer function from one input, with a row of the numerator for each output."""

def zpk2ss(z: Any, p: Any, k: Any) -> Any:
    """A, B, C and D for zeros, poles and a gain."""

def ss2zpk(A: Any, B: Any, C: Any, D: Any, input: Any = 0) -> Any:
    """The zeros, poles and gain from one input of a system with one output."""

def lp2lp(b: Any, a: Any, wo: Any = 1.0) -> Any:
    """An analog low-pass filter with its cutoff moved from 1 to wo."""

def lp2hp(b: Any, a: Any, wo: Any = 1.0) -> Any:
    """The high-pass filter with the cutoff wo, from a low-pass one."""

def lp2bp(b: Any, a: Any, wo: Any = 1.0, bw: Any = 1.0) -> Any:
    """The band-pass filter with the centre wo and the width bw."""

def lp2bs(b: Any, a: Any, wo: Any = 1.0, bw: Any = 1.0) -> Any:
    """The band-stop filter with the centre wo and the width bw."""

def bilinear(b: Any, a: Any, fs: Any = 1.0) -> Any:
    """The digital filter for an analog one, by Tustin's transform."""

def lp2lp_zpk(z: Any, p: Any, k: Any, wo: Any = 1.0) -> Any:
    """As lp2lp, for zeros, poles and a gain."""

def lp2hp_zpk(z: Any, p: Any, k: Any, wo: Any = 1.0) -> Any:
    """As lp2hp, for zeros, poles and a gain."""

def lp2bp_zpk(z: Any, p: Any, k: Any, wo: Any = 1.0, bw: Any = 1.0) -> Any:
    """As lp2bp, for zeros, poles and a gain."""

def lp2bs_zpk(z: Any, p: Any, k: Any, wo: Any = 1.0, bw: Any = 1.0) -> Any:
    """As lp2bs, for zeros, poles and a gain."""

def bilinear_zpk(z: Any, p: Any, k: Any, fs: Any) -> Any:
    """As bilinear, for zeros, poles and a gain."""

def cont2discrete(system: Any, dt: Any, method: Any = "zoh", alpha: Any = None) -> Any:
    """The discrete system in the same form. A tuple has dt at its end."""

def lsim(system: Any, U: Any, T: Any, X0: Any = None, interp: Any = True) -> Any:
    """The times, outputs and states of a continuous system with the inputs U at even times
    T."""

def step(system: Any, X0: Any = None, T: Any = None, N: Any = None) -> Any:
    """The times, and a continuous system's response to a step."""

def impulse(system: Any, X0: Any = None, T: Any = None, N: Any = None) -> Any:
    """The times, and its response to an impulse."""

def dlsim(system: Any, u: Any, t: Any = None, x0: Any = None) -> Any:
    """The times and outputs of a discrete system, and in state-space form also its states."""

def dstep(system: Any, x0: Any = None, t: Any = None, n: Any = None) -> Any:
    """The times, and a discrete system's responses to a step at each input."""

def dimpulse(system: Any, x0: Any = None, t: Any = None, n: Any = None) -> Any:
    """The times, and its responses to an impulse at each input."""

def freqresp(system: Any, w: Any = None, n: Any = 10000) -> Any:
    """The angular frequencies, and a continuous system's response at them."""

def dfreqresp(system: Any, w: Any = None, n: Any = 10000, whole: Any = False) -> Any:
    """The frequencies in radians for each sample, and a discrete system's response at
    them."""

def bode(system: Any, w: Any = None, n: Any = 100) -> Any:
    """The angular frequencies, a continuous system's gain in decibels, and its phase in
    degrees."""

def dbode(system: Any, w: Any = None, n: Any = 100) -> Any:
    """The same for a discrete system. The frequencies come back divided by its dt."""

def hilbert(x: Any, N: Any = None, axis: Any = -1) -> Any:
    """The analytic signal: x, with its Hilbert transform as the imaginary part."""

def hilbert2(x: Any, N: Any = None, axes: Any = (-2, -1)) -> Any:
    """The same along two axes, which keeps one quadrant of the spectrum."""

def sawtooth(t: Any, width: Any = 1) -> Any:
    """It rises from -1 to 1 for a share of each period of 2 pi, and falls back in the
    rest."""

def square(t: Any, duty: Any = 0.5) -> Any:
    """It is 1 for a share of each period of 2 pi, and -1 in the rest."""

def gausspulse(
    t: Any,
    fc: Any = 1000,
    bw: Any = 0.5,
    bwr: Any = -6,
    tpr: Any = -60,
    retquad: Any = False,
    retenv: Any = False,
) -> Any:
    """A cosine under a bell curve, and if asked for the sine and the curve. For t='cutoff'
    it is the time at which the curve falls to tpr decibels."""

def chirp(
    t: Any,
    f0: Any,
    t1: Any,
    f1: Any,
    method: Any = "linear",
    phi: Any = 0,
    vertex_zero: Any = True,
    *,
    complex: Any = False,
) -> Any:
    """A cosine whose frequency sweeps from f0 at time 0 to f1 at t1. Its phase is in
    degrees."""

def sweep_poly(t: Any, poly: Any, phi: Any = 0) -> Any:
    """The same for a frequency that is a polynomial of the time, with its highest power
    first."""

def unit_impulse(shape: Any, idx: Any = None, dtype: Any = ...) -> Any:
    """Zeros with a 1 at an index, which is 0 by default and can be 'mid'."""

def max_len_seq(nbits: Any, state: Any = None, length: Any = None, taps: Any = None) -> Any:
    """The zeros and ones of a shift register with feedback, and its state after them."""

def qmf(hk: Any) -> Any:
    """The high-pass mirror of a low-pass filter: reversed, and with every second tap
    negated."""

def morlet(M: Any, w: Any = 5.0, s: Any = 1.0, complete: Any = True) -> Any:
    """Morlet's wavelet from -2 pi s to 2 pi s. The complete one has the term for a mean of
    0."""

def morlet2(M: Any, s: Any, w: Any = 5) -> Any:
    """Morlet's wavelet of unit energy at a scale of s samples, for `cwt`."""

def ricker(points: Any, a: Any) -> Any:
    """The second derivative of a bell curve, negated, at a scale of a samples."""

def cwt(data: Any, wavelet: Any, widths: Any, dtype: Any = None, **kwargs: Any) -> Any:
    """A row for each width: the data correlated with wavelet(length, width, **kwargs),
    which is ten widths long or as long as the data."""

def get_window(
    window: Any, Nx: Any, fftbins: Any = True, *, xp: Any = None, device: Any = None
) -> Any:
    """A window from its name, a tuple of that and its parameters, or Kaiser's beta. It is
    periodic unless fftbins is false or the name ends in _symmetric."""

def filtfilt(
    b: Any,
    a: Any,
    x: Any,
    axis: Any = -1,
    padtype: Any = "odd",
    padlen: Any = None,
    method: Any = "pad",
    irlen: Any = None,
) -> Any:
    """The filter b / a forwards and then backwards, which shifts no phase."""

def sosfiltfilt(sos: Any, x: Any, axis: Any = -1, padtype: Any = "odd", padlen: Any = None) -> Any:
    """A cascade of second-order sections forwards and then backwards, which shifts no
    phase."""

def decimate(
    x: Any, q: Any, n: Any = None, ftype: Any = "iir", axis: Any = -1, zero_phase: Any = True
) -> Any:
    """Every q-th sample, after a low-pass filter of order n."""
