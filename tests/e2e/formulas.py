"""Random CUDA formulas whose results C++ defines, and g++ as their judge.

Run it with a count and a first seed to try more of them on the server at ARRAYD_URL.
"""

import ctypes
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

C_TYPES = {
    "bool": "bool",
    "int8": "signed char",
    "int16": "short",
    "int32": "int",
    "int64": "long long",
    "uint8": "unsigned char",
    "uint16": "unsigned short",
    "uint32": "unsigned int",
    "uint64": "unsigned long long",
    "float32": "float",
    "float64": "double",
}
SIZE = 64
NAMES = dict(zip(["b", "c", "h", "k", "q", "uc", "uh", "uk", "uq", "f", "d"], C_TYPES, strict=True))
IN_PARAMS = ", ".join(f"{dtype} {name}" for name, dtype in NAMES.items()) + ", raw float32 r"
LITERALS = "0 1 2 7 100 3u 5LL 0x7f 0xFFFFFFF0 011 true", "0.5 0.1 0.1f 3.f 1e-3 2.5e2f .25"
EXACT = "sqrt fabs floor ceil trunc rint round", "fmin fmax fmod fdim"


class Formula(NamedTuple):
    dtype: str  # of the output y
    operation: str
    preamble: str = ""


def make_inputs():
    generator, inputs = np.random.default_rng(0), {}
    for name, dtype in {**NAMES, "r": "float32"}.items():
        values = generator.uniform(0 if dtype[0] == "u" else -100, 100, SIZE)
        values[generator.integers(SIZE, size=8)] = generator.integers(3, size=8)
        inputs[name] = values > 0 if dtype == "bool" else values.astype(dtype)
    return inputs


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.count, self.functions, self.preamble = 0, [], ""
        self.variables, self.targets, self.jumps = {}, [], []

    def whole(self, depth):
        """An expression of some integer type."""
        names = [name for name, dtype in self.variables.items() if dtype[0] != "f"]
        if depth <= 0:
            return self.pick(names + LITERALS[0].split()[: len(names) + 2])
        a, b = self.whole(depth - 1), self.whole(depth - self.pick([1, 2]))
        divisor = self.pick([f"(({b} & 7) + 1)", f"(-2 - ({b} & 3))", "3", "-5", "4u"])
        return self.pick(
            [
                lambda: f"({a} {self.pick('+-&|^')} {b})",
                lambda: f"({a} % 99 * ({b} % 99))",
                lambda: f"({a} {self.pick('/%')} {divisor})",
                lambda: f"({a} >> ({b} & 31))",
                lambda: f"(({a} + 0u) % 999u << ({b} & 15))",
                lambda: f"({self.pick('-~!+')}{a})",
                lambda: f"({self.test(depth)} ? {a} : {b})",
                lambda: self.test(depth),
                lambda: self.cast(self.pick(list(C_TYPES)[:-2]), depth - 1),
            ]
        )()

    def test(self, depth):
        sign = self.pick(["<", "<=", ">", ">=", "==", "!=", "&&", "||"])
        return f"({self.any(depth - 1)} {sign} {self.any(depth - 1)})"

    def real(self, depth):
        names = [name for name, dtype in self.variables.items() if dtype[0] == "f"]
        if depth <= 0:
            return self.pick(names * 3 + LITERALS[1].split())
        a, b = self.random.sample([self.real(depth - 1), self.any(depth - 1)], 2)
        choices = [
            *[lambda: f"({a} {self.pick('+-*/')} {b})"] * 3,
            lambda: f"({self.test(depth)} ? {a} : {b})",
            lambda: f"{self.pick(EXACT[0].split())}f({a})",
            lambda: f"{self.pick(EXACT[0].split())}(-{self.real(depth - 1)})",
            lambda: f"{self.pick(EXACT[1].split())}((double){a} + 0.0, double({b}) + 0.0)",
            lambda: self.cast(self.pick(["float32", "float64"]), depth - 1),
        ]
        if self.functions:
            choices += [lambda: f"{self.pick(self.functions)}({a}, {self.whole(depth - 1)})"] * 2
        if "i" in self.variables:
            place = f"({self.whole(depth - 1)} % 40 + i)"
            choices += [lambda: f"({place} >= 0 && {place} < _ind.size() ? r[{place}] : 1.f)"]
        return self.pick(choices)()

    def any(self, depth):
        return self.pick([self.whole, self.real])(depth)

    def fitting(self, dtype, depth):
        """An expression that can be converted to the dtype."""
        if dtype[0] in "fb":
            return self.any(depth)
        lowest = "0.0" if dtype[0] == "u" else "-99.5"
        bounded = f"fmin(fmax((double){self.real(depth)}, {lowest}), 99.5)"
        return self.pick([self.whole(depth), bounded])

    def cast(self, dtype, depth):
        form = self.pick(["(({})({}))", "static_cast<{}>({})"])
        return form.format(C_TYPES[dtype], self.fitting(dtype, depth))

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def block(self, depth, jumps=(), **variables):
        outer = self.variables, self.targets, self.jumps
        self.variables, self.targets = self.variables | variables, list(self.targets)
        self.jumps = self.jumps + list(jumps)
        text = "\n".join([self.statement(depth) for _ in range(self.pick([1, 2, 3]))])
        self.variables, self.targets, self.jumps = outer
        return f"{{\n{text}\n}}"

    def declare(self):
        name, dtype = self.fresh(), self.pick(list(C_TYPES))
        text = f"{C_TYPES[dtype]} {name} = {self.fitting(dtype, 2)};"
        self.variables[name] = dtype
        self.targets.append(name)
        return text

    def assign(self):
        dtype = self.variables[name := self.pick(self.targets)]
        if dtype[0] == "f":
            return f"{name} {self.pick(['', *'+-*/'])}= {self.any(2)};"
        steps = [f"{name} {self.pick('+-^|')}= {self.whole(2)};"]
        steps += [f"{name} = {self.fitting(dtype, 3)};"]
        return self.pick(steps + [f"{name}++;", f"--{name};"] * (dtype != "bool"))

    def loop(self, depth):
        name, count = self.fresh(), self.pick([0, 2, 3])
        also = self.pick(["", f"{self.test(1)} && "])
        body = self.block(depth, ["break;", "continue;"], **{name: "int32"})
        return f"for (int {name} = 0; {also}{name} < {count}; ++{name}) {body}"

    def switch(self, depth):
        labels = self.random.sample(["case 0:", "case 1:", "case 3:", "default:"], 3)
        ends = [self.pick(["", "break;"]) for _ in labels]
        cases = [f"{a} {self.block(depth)} {b}" for a, b in zip(labels, ends, strict=True)]
        return f"switch ({self.whole(1)} & 3) {{ {' '.join(cases)} }}"

    def statement(self, depth):
        choices = [self.declare, self.assign, self.assign, self.assign]
        if self.jumps:
            choices += [lambda: f"if {self.test(2)} {self.pick(self.jumps)}"] * 2
        if depth > 0:
            choices += [
                lambda: f"if {self.test(2)} {self.block(depth - 1)}",
                lambda: f"if ({self.any(1)}) {self.block(depth - 1)} else {self.block(depth - 1)}",
                lambda: self.loop(depth - 1),
                lambda: self.switch(depth - 1),
            ]
        return self.pick(choices)()

    def function(self):
        name, result = self.fresh(), self.pick(["float", "double"])
        self.variables, self.targets = {"u": "float32", "w": "int32"}, ["u", "w"]
        body = self.block(1, [f"return {self.any(2)};"])
        self.preamble += (
            f"template <typename W> __device__ {result} {name}(float u, W given) {{\n"
            f"int w = given % 99;\n{body}\nreturn {self.any(2)};\n}}\n"
        )
        self.functions.append(name)


def make_formula(seed):
    writer = Writer(seed)
    for _ in range(writer.pick([0, 1, 2])):
        writer.function()
    dtype = writer.pick([*C_TYPES, "float32", "float64", "float64"])
    writer.variables, writer.targets = NAMES | {"i": "int64"}, ["y"]
    first = f"y = {writer.fitting(dtype, 3)};"
    writer.variables["y"] = dtype
    return Formula(dtype, f"{first}\n{writer.block(2, ['continue;'])}", writer.preamble)


def run_natively(compiler, formulas, inputs):
    source = "#include <math.h>\n#include <stddef.h>\n#include <stdint.h>\n#define __device__\n"
    source += f"struct {{ long size() {{ return {SIZE}; }} }} _ind;\n"
    elements = "".join(
        f"const {C_TYPES[dtype]} {name} = (({C_TYPES[dtype]} *)_in[{k}])[i];"
        for k, (name, dtype) in enumerate(NAMES.items())
    )
    for number, (dtype, operation, preamble) in enumerate(formulas):
        source += f"""namespace space{number} {{\n{preamble}
            extern "C" void run{number}(void **_in, {C_TYPES[dtype]} *_out) {{
                const float *r = (float *)_in[{len(NAMES)}];
                for (long long i = 0; i < {SIZE}; i++) {{
                    {elements} auto &y = _out[i];\n{operation};\n}} }} }}\n"""
    with tempfile.TemporaryDirectory() as folder:
        flags = [
            "-xc++",
            "-std=c++17",
            "-w",
            "-ffp-contract=off",
            "-fwrapv",
            "-shared",
            "-fPIC",
            "-",
            "-o",
        ]
        subprocess.run([compiler, *flags, Path(folder, "f.so")], input=source.encode(), check=True)
        library = ctypes.CDLL(f"{folder}/f.so")
    addresses = (ctypes.c_void_p * len(inputs))(*[each.ctypes.data for each in inputs.values()])
    results = [np.zeros(SIZE, formula.dtype) for formula in formulas]
    for number, result in enumerate(results):
        library[f"run{number}"](addresses, ctypes.c_void_p(result.ctypes.data))
    return results


def run_with(cp, formula, inputs, **options):
    """`cp` is CuPy or the client."""
    kernel = cp.ElementwiseKernel(
        IN_PARAMS, f"{formula.dtype} y", formula.operation, preamble=formula.preamble, **options
    )
    return kernel(*map(cp.asarray, inputs.values())).get()


if __name__ == "__main__":
    import arrayd

    seeds = range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[1]))
    given, made = make_inputs(), [make_formula(seed) for seed in seeds]
    for seed, each, wanted in zip(seeds, made, run_natively("g++", made, given), strict=True):
        if not np.array_equal(run_with(arrayd, each, given), wanted, equal_nan=True):
            print(f"seed {seed} differs")
