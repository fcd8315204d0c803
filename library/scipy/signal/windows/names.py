"""Windows."""

from typing import Any

from library.core import integer, row
from library.scipy.signal._filters import own_namespace
from library.scipy.signal.windows.designs import (
    chebwin,
    dpss,
    kaiser,
    kaiser_bessel_derived,
    taylor,
)
from library.scipy.signal.windows.formulas import (
    barthann,
    bartlett,
    blackman,
    blackmanharris,
    bohman,
    boxcar,
    cosine,
    exponential,
    flattop,
    gaussian,
    general_cosine,
    general_gaussian,
    general_hamming,
    hamming,
    hann,
    lanczos,
    nuttall,
    parzen,
    triang,
    tukey,
)

# The names, the function, and the fewest and most parameters that it takes.
_WINDOWS: list[tuple[str, Any, int, int]] = [
    ("hann han", hann, 0, 0),
    ("hamming hamm ham", hamming, 0, 0),
    ("kaiser ksr", kaiser, 1, 1),
    ("boxcar box ones rect rectangular", boxcar, 0, 0),
    ("tukey tuk", tukey, 0, 1),
    ("barthann brthan bth", barthann, 0, 0),
    ("bartlett bart brt", bartlett, 0, 0),
    ("blackman black blk", blackman, 0, 0),
    ("blackmanharris blackharr bkh", blackmanharris, 0, 0),
    ("bohman bman bmn", bohman, 0, 0),
    ("chebwin cheb", chebwin, 1, 1),
    ("cosine halfcosine", cosine, 0, 0),
    ("dpss", dpss, 1, 1),
    ("exponential poisson", exponential, 0, 2),
    ("flattop flat flt", flattop, 0, 0),
    ("gaussian gauss gss", gaussian, 1, 1),
    ("general_cosine", general_cosine, 1, 1),
    ("general_gaussian general_gauss ggs", general_gaussian, 2, 2),
    ("general_hamming", general_hamming, 1, 1),
    ("kaiser_bessel_derived kbd", kaiser_bessel_derived, 1, 1),
    ("lanczos sinc", lanczos, 0, 0),
    ("nuttall nutl nut", nuttall, 0, 0),
    ("parzen parz par", parzen, 0, 0),
    ("taylor taylorwin", taylor, 0, 3),
    ("triangle triang tri", triang, 0, 0),
]


@row(also="signal.get_window")
def get_window(
    window: Any, Nx: int, fftbins: bool = True, *, xp: None = None, device: None = None
) -> Any:
    """A window from its name, a tuple of that and its parameters, or Kaiser's beta. It is periodic
    unless fftbins is false or the name ends in _symmetric."""
    own_namespace(xp, device)
    if isinstance(Nx, float) or integer(Nx) < 1 or not isinstance(fftbins, bool):
        raise ValueError("Nx must be a positive integer, and fftbins a bool")
    if isinstance(window, list) or window is None:
        raise ValueError("window must be a name, a tuple that begins with one, or a number")
    if not isinstance(window, (str, tuple)):
        window = ("kaiser", window)
    name, *parameters = (window,) if isinstance(window, str) else window
    if not isinstance(name, str):
        raise ValueError("a window's tuple must begin with its name")
    sym = name.endswith("_symmetric") or not (fftbins or name.endswith("_periodic"))
    bare = name.removesuffix("_symmetric").removesuffix("_periodic").replace(" ", "_")
    for names, function, fewest, most in _WINDOWS:
        if bare in names.split():
            if not fewest <= len(parameters) <= most:
                raise ValueError(
                    f"the window {name!r} takes from {fewest} to {most} parameters, "
                    f"not {len(parameters)}"
                )
            return function(Nx, *parameters, sym=sym)
    raise ValueError(f"no window is called {name!r}")
