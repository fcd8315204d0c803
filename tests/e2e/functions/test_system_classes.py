"""scipy.signal's classes and place_poles, beside SciPy."""

import numpy as np
from oracle import numpy_run, random_array
from scipy import signal
from signal_oracle import agree

UNITS = 4096
SHAPES = {"A": (3, 3), "B": (3, 2), "C": (2, 3), "D": (2, 2)}
MATRICES = {name: random_array(SHAPES[name], "float64", i) for i, name in enumerate(SHAPES)}
TF, ZPK, SS = "signal.lti([2, 4], [2, 6])", "signal.lti([1], [-2], 4)", "signal.lti(A, B, C, D)"
SAMPLED = "signal.dlti(A, B, C, D, dt=0.5)"


def read(names, *systems):
    return [f"[[getattr(s, k) for k in {names.split()}] for s in [{each}]]" for each in systems]


def test_forms_and_conversions(server):
    one = "signal.dlti(0.5, 2.0, 3.0, 4.0)"
    calls = read("zeros poles inputs outputs", TF, ZPK, one, f"{TF}.to_discrete(0.1, 'gbt', 0.3)")
    calls += read("num den", TF, f"{ZPK}.to_tf()", f"{SS}.to_tf(input=1)", "signal.lti(1)")
    calls += read("gain dt", f"signal.ZerosPolesGain({one})", f"signal.cont2discrete({ZPK}, 2)")
    calls += read("A B C D", f"{TF}.to_ss()", f"signal.StateSpace({ZPK})", f"{SS}.to_ss()")
    calls += read("A B dt inputs", f"{SS}.to_discrete(0.5)", "signal.StateSpace(A, B, C, dt=2)")
    calls += read("dt", "signal.TransferFunction(1, 2, 3)", "signal.ZerosPolesGain(1, 2)")
    agree(server, calls, UNITS, **MATRICES)


def test_responses(server):
    calls = f"""{TF}.step(N=5), {ZPK}.impulse(X0=2, T=[0, 1.0]), {SS}.output(B, [0, 1, 2], C[0])
        {TF}.bode(n=5), {ZPK}.freqresp([1, 2]), signal.lsim({TF}, B[:, 0], [0, 1, 2], interp=False)
        {SAMPLED}.step(n=3), {SAMPLED}.impulse(x0=C[0], n=3), {SAMPLED}.output(B, None)
        signal.dlsim(signal.dlti([1], [1, 0.5]), C[0]), signal.dlti([], [0.5], 2, dt=3).bode(n=4)
        signal.dlti(0.5, 2, 3, 4).freqresp(n=3, whole=True)
        {SS}.bode()"""
    agree(server, calls, UNITS, **MATRICES)


def test_joining_systems(server):
    sums = f"{SS} + {SS}, {SS} - D, D - {SS}, -{SS}, 1 + signal.lti(*arange(4.0))"
    products = f"{SAMPLED} * (2 * {SAMPLED}), {SS} * C, B * {SS}, {SS} / 4, {SS} * 1j"
    bad = [f"{SS} + 1", f"{SS} * {SAMPLED}", f"{SS} + {TF}", f"{SS} / D", f"{SS} * B"]
    agree(server, read("A B C D", sums, products, *bad), UNITS, **MATRICES)


def test_changes_kinds_and_text(rest):
    program = """from scipy import signal
s, d = signal.lti(1.0, 2.0, 3.0, 4.0), signal.dlti([1], [2, 3], 4)
copy = s.to_ss()
s.A[0, 0], s.D, d.zeros, d.dt, refused = 7, 8, 5, 0.5, 0
for wrong in (lambda: signal.step(d), lambda: signal.dbode(s), lambda: setattr(s, 'dt', 1)):
    try: wrong()
    except AttributeError: refused += 1
kinds = isinstance(s, signal.StateSpace), isinstance(d, signal.TransferFunction)
kinds += tuple([isinstance(each, kind) for each in (copy, d) for kind in (signal.lti, signal.dlti)])
text = f'{s} {copy} {d} {refused} {kinds} {issubclass(signal.BadCoefficients, UserWarning)}'
"""
    assert rest.post(program + "print(text)")["output"] == numpy_run(program + "text") + "\n"


def test_each_form_has_two_classes(server):
    kinds = ["TransferFunctionContinuous", "TransferFunctionDiscrete", "ZerosPolesGainContinuous"]
    kinds += ["ZerosPolesGainDiscrete", "StateSpaceContinuous", "StateSpaceDiscrete"]
    made = [f"signal.{f}(*[1] * {n})" for n in (2, 3, 4) for f in ("lti", "dlti")]
    pairs = zip(made, kinds, strict=True)
    assert all(server.run(", ".join(f"type({each}) is signal.{kind}" for each, kind in pairs)))


def test_chirp_transforms(server):
    calls = """signal.CZT(3)(A), signal.CZT(3, 5, 0.9j, 1.1)(B, axis=0), signal.CZT(4).points()
        signal.ZoomFFT(3, [1, 2], 4, fs=9, endpoint=True)(C), signal.ZoomFFT(3, [0.2, 1]).points()
        signal.CZT(3)(B)
        signal.CZT(0)
        signal.ZoomFFT(3, [1, 2, 3])""".splitlines()
    agree(server, calls + read("w a m n f1 f2 fs", "signal.ZoomFFT(3, 0.5, 2)"), 2000, **MATRICES)


def test_gains_that_are_unique(server):
    cases = ["B[:, :1], [-1 + 1j, -3, -1 - 1j]", "A.T, [-2.0, -1, -2]", "A.T, [1j, -1j, 2]"]
    cases += ["B, [1j, 1, 2]", "B, [1, 1, 1]", "B, [1, 2]", "B, [1j, -1j, 2], 'KNV0'"]
    cases += ["B, [1, 2, 3], maxiter=0", "B, [1, 2, 3], 'x'"]
    results = [f"signal.place_poles(A, {each})" for each in cases]
    results.append("signal.place_poles(diag([1, 2]), eye(2, 1), [-1, -2])")
    fields = "gain_matrix requested_poles rtol nb_iter"
    poles = [f"{each}.computed_poles + 0j" for each in results]
    agree(server, read(fields, *results) + poles, UNITS, **MATRICES)


def test_robust_gains(server):
    A, B = random_array((5, 5), "float64"), random_array((5, 3), "float64", 1)
    reals, pairs = [-1, -1, -2, -3, -4], [-1 + 1j, -1 - 1j, -2, -1 + 1j, -1 - 1j]
    for poles, method in [(reals, "YT"), (reals, "KNV0"), (pairs, "YT")]:
        call = f"r = signal.place_poles(A, B, {poles}, '{method}')\nr.gain_matrix, r.X, r.rtol"
        K, X, change = server.run(call, A=A, B=B)
        wanted = signal.place_poles(A, B, poles, method)
        np.testing.assert_allclose((A - B @ K) @ X, X * wanted.requested_poles, 0, 1e-11)
        np.testing.assert_allclose(np.linalg.norm(X, axis=0), 1, 1e-14)
        volume = abs(np.linalg.det(wanted.X / np.linalg.norm(wanted.X, axis=0)))
        assert abs(np.linalg.det(X)) >= 0.95 * volume and change < 1e-3
