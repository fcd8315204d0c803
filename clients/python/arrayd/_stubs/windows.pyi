# Written by tests/stubs.py from the server's table.
from typing import Any

def kaiser(M: Any, beta: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Kaiser's window. A larger beta lowers the side lobes and widens the main one."""

def kaiser_bessel_derived(
    M: Any, beta: Any, *, sym: Any = True, xp: Any = None, device: Any = None
) -> Any:
    """The root of the running sum of Kaiser's window, mirrored, for the modified DCT."""

def chebwin(M: Any, at: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Dolph's window, whose side lobes all lie `at` decibels down."""

def taylor(
    M: Any,
    nbar: Any = 4,
    sll: Any = 30,
    norm: Any = True,
    sym: Any = True,
    *,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """Taylor's window, whose nearest nbar side lobes lie about sll decibels down."""

def dpss(
    M: Any,
    NW: Any,
    Kmax: Any = None,
    sym: Any = True,
    norm: Any = None,
    return_ratios: Any = False,
    *,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """Slepian's sequences, which have the most energy within NW bins of frequency 0."""

def general_cosine(M: Any, a: Any, sym: Any = True) -> Any:
    """A weighted sum of cosines that all peak in the middle."""

def general_hamming(
    M: Any, alpha: Any, sym: Any = True, *, xp: Any = None, device: Any = None
) -> Any:
    """A constant alpha, and a cosine of height 1 - alpha."""

def hann(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Hann's window, a raised cosine."""

def hamming(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Hamming's window."""

def blackman(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Blackman's window."""

def blackmanharris(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Harris's window of four terms."""

def nuttall(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Nuttall's window of four terms."""

def flattop(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """The window with a flat main lobe, for measuring amplitudes."""

def boxcar(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Ones."""

def triang(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """A triangle whose ends are above 0."""

def bartlett(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """A triangle whose ends are 0."""

def cosine(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Half a period of a cosine."""

def barthann(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """A blend of Bartlett's window and Hann's."""

def parzen(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Parzen's window, a cubic B-spline."""

def bohman(M: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Bohman's window, half a cosine's period convolved with itself."""

def tukey(M: Any, alpha: Any = 0.5, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """Flat in the middle, with the share alpha of its length tapered by a cosine."""

def lanczos(M: Any, *, sym: Any = True, xp: Any = None, device: Any = None) -> Any:
    """The main lobe of sinc."""

def gaussian(M: Any, std: Any, sym: Any = True, *, xp: Any = None, device: Any = None) -> Any:
    """A bell curve, with its deviation in samples."""

def general_gaussian(
    M: Any, p: Any, sig: Any, sym: Any = True, *, xp: Any = None, device: Any = None
) -> Any:
    """exp(-abs(k / sig) ** (2 * p) / 2), at k samples from the middle."""

def exponential(
    M: Any,
    center: Any = None,
    tau: Any = 1.0,
    sym: Any = True,
    *,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """It falls by a factor of e for each tau samples from the centre."""

def get_window(
    window: Any, Nx: Any, fftbins: Any = True, *, xp: Any = None, device: Any = None
) -> Any:
    """A window from its name, a tuple of that and its parameters, or Kaiser's beta. It is
    periodic unless fftbins is false or the name ends in _symmetric."""
