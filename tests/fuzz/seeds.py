"""Writes a few valid inputs for each fuzz target into FOLDER/TARGET."""

import gzip
import io
import json
import re
import struct
import sys
import zipfile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
CASES = DOCS.parent / "tests/cases/python"


class Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError("a pipe cannot seek")


def npy(descr, shape, data, version=1, fortran=False):
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + length + header + data


def npz(file, method, zip64, names):
    with zipfile.ZipFile(file, "w", method) as archive:
        for name in names:
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(npy("<i2", (2, 3), b"PK\7\10" * 3))
    return file.getvalue()


def zstd(data):
    """A frame of one block that is stored as it is."""
    return b"\x28\xb5\x2f\xfd\0\x58" + struct.pack("<I", len(data) << 3 | 1)[:3] + data


def safetensors(*tensors):
    header, end = {"__metadata__": {"k": "v"}}, 0
    for name, dtype, shape, size in tensors:
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [end, end := end + size]}
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + bytes(range(end))


PROGRAMS = [
    "x = arange(6).reshape(2, -1)[::-1, None, ...]; {'a': x.T @ x, \"b\": (1e-3, 0x1F, 2j)}",
    "a, b = 1_000 // 3 ** -2, not x < 1 <= y and ~z | 4  # note\nsum([a, b], axis=0) if a else b",
    "def f(a: int, b=1) -> int:\n  while a:\n    if b: break\n    elif a: continue\n"
    "    else: pass\n  return a\nfor i, (j, *k) in x: x[i] //= f(*k, b=j)\n"
    "else: x @= x\nx is not None",
    "import numpy.fft as t, math\nfrom scipy import (special as s,)\nwith errstate(): del a, b\n"
    "assert {k: v for k, v in d if k}, 'a' 'b'\nraise a.E('%d' % 1)\nf: int = lambda a, b=1: a\n"
    "print(f'{a!r} {{ {b=:>{3}}', 'n' + str(sum(i for i in x)), '{}'.format(*y), end='')",
    "0:10, ::2",
    "import itself\ndef f(): return x\nitself.f()",
    *(CASES / "scripts.txt").read_text().split("###"),
    *(
        "import functools, itertools\n" + line.replace(";; ", "\n").replace(" ## ", "\n")
        for line in (CASES / "expressions.txt").read_text().splitlines()
    ),
    *(
        program
        for page in sorted(DOCS.glob("*.md"))
        for program in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    ),
]
REQUESTS = [
    '{"expr": "x\\n", "inputs": {"x": [[1, NaN]], "n": "7", "r": {"ref": "a"}}, "seed": 1}',
    '{"expr": "x", "store": {"a": "b", "c": true}, "dry_run": true, "encoding": "base64"}',
    '{"inputs": {"x": {"base64": "AAAAAA==", "dtype": "f4", "shape": [1]}}, "timeout_ms": 5}',
    '{"args": [[1, {"data": [2], "dtype": "i1"}], null], "kwargs": {"axis": 0}, "store": ["a"]}',
    '{"expr": "x", "ttl_s": 1.5, "persist": true, "if_version": {"x": 0}, "async": true}',
    '{"piece": 1, "expr": "a=x", "inputs": {"x": {"ref": "a"}}, "keep": ["a"], "release": ["a"]}',
    '{"refs": ["a", "0123456789abcdef-1"], "ttl_s": 60}',
]
STEPS = [
    "v0=x\n"
    + "".join(
        f"t{i}=np.sum(v{i}.strided({8 * i},{9 - i},8),axis=0)*1e-5+x.astype('f4')\n"
        f"v{i + 1}=v{i};v{i + 1}[{i}]=t{i}\n"
        for i in range(9)
    ),
    "".join(f"v{i} = x; v{i}[:{i}] += {3 * i}\n" for i in range(12)),
]
JSON = [
    '\ufeff[[1, -2.5e-3, NaN], [true, 18446744073709551615, "-Infinity"]]',
    '{"data": [[1, 2], [3, 4]], "dtype": "c8", "shape": [-1], "device": "cpu"}',
    f"[{', '.join(str(7**power / 3 if power % 2 else -(power**9)) for power in range(60))}]",
    "[[[], []]]",
    '[{"a": 1.5, "\\u00b0": "x", "c": null}, {"c": "2", "a": true}]',
    '{"a": {"0": 1, "1": null}, "b": {"0": "x", "1": "y"}, "c": [3, 4]}',
    '{"columns": ["a", "b"], "index": [[0, 1], [0, 2]], "data": [[1, 2], [3, null]]}',
    '{"schema": {"fields": []}, "data": [{"a": 1}]}',
    '{"a": 1}\n{"a": 2}\n',
    '{"0": 1, "1": 2}',
]
CSV = [
    "a,b\n1,2.5\n3,\n-1e5,NA\n",
    '\ufeffTitle;;\r\n\r\n"a,b";a;b\r\nx;1,5;1.234,5\r\n"y ""z""\n";#N/A;−2\r\n;;\r\n',
    "# note\n  1.5   2  # two\n3\t4\n#5 6\ninf nan\n\x1a",
    "1,a\n" * 80 + '2,"b\nc"\x1a',
    "n,p,z,m\na,5%,(1+2j),-$1\n,,,\nb,6 %,2.5D-01,($2.50)\nTotal,11%,1j,1.2K\n",
    "p1,1\np2,2\n\n400.5,450,500\n1,2,3\n3,2,1\n9007199254740993,1,2\n",
    "Run\0\2\nid,t,v\n,[s],m/s\nA1,1,1.#INF\n7,2,-nan(ind)\nB2,3,4\n\nSource: x,,\nMean,2\n",
    '"x" "y"\n"1" 1.5 2\n"2" 2.5 3\n(2 rows)\n"3" 1 1\n',
    "sep=|\n|0|1\n0|1 234|1'000\n",
    "name\tb\n" + "".join(f"n{row}\t{row**5:,}\n" for row in range(40)),
    "".join(f"{row},{row / 7},true\r" for row in range(20)),
]
FILES = {
    "json": [text.encode(encoding) for text in JSON for encoding in ("utf-8", "utf-16")],
    "csv": [text.encode(encoding) for text in CSV for encoding in ("utf-8", "utf-16-be")],
    "npy": [
        npy("<f8", (2, 3), bytes(48)),
        npy(">c8", (3, 40), bytes(range(240)) * 4, version=2, fortran=True),
        npy("|b1", (), b"\2", version=3),
        npy("<i4", (0, 3), b""),
    ],
    "npz": [
        npz(file(), method, zip64, names)
        for file in (io.BytesIO, Pipe)
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        for zip64, names in ((True, ["a.npy"]), (False, ["notes", "b.npy", "a.npy"]))
    ],
    "safetensors": [
        safetensors(("a", "F32", [2, 3], 24)),
        safetensors(("b", "BOOL", [3], 3), ("a", "BF16", [100], 200), ("c", "I64", [0], 0)),
    ],
}
for files in FILES.values():
    files += [gzip.compress(files[0][:9], mtime=0) + gzip.compress(files[0][9:], mtime=0)]
    files += [zstd(files[0])]
# See reader.c: no options; a sniffed format of known length; a key or a header.
OPTIONS = [b"\0\0", b"\3\0", b"\x20\0"]
# See kernel.c: the operation or map, the preamble, the options, and a reduction's other parts.
KERNELS = [
    "T t = x * s; if (t > 0 && i) y = sqrt(t) + r[i - 1]; else w[k % 3] = (int)-x << 2u;",
    "for (int j = 0; j < 3; ++j) { if (x < j) continue; y += f<2>(x, j); } atomicAdd(&w[0], 1)|"
    "template <int N, class V> __device__ auto f(const V &a, int j = 1) { return a * c[j]; }\n"
    "const float c[] = {1, 2.f, 0x1p3};",
    "switch (k) { case 0: y = M(1); break; default: return; } do k2--; while (N < 0);|"
    "#if defined(N) && 1\n#define M(a) (a + N)\n#else\n#endif\n#define k2 y\n|-DN=2\n--std=c++11",
    "int a[2] = {}, *p = a; *++p = k; complex<float> z(x, r[a]); y = abs(z * z) + sizeof(T);"
    "typedef decltype(z) Z; y += static_cast<Z>(r.shape()[0]).imag(), _ind.get()[1]",
    "x * r[_J]|||max(a, b)|y = a / _in_ind.size()|std::numeric_limits<T>::lowest()|double",
    "k ? x : s|||a > b ? a : hypot(a, b)|y = a|0|",
]
SEEDS = {
    "kernel": [text.replace("|", "\1").encode() for text in KERNELS],
    "program": [text.encode() for text in PROGRAMS],
    "steps": [text.encode() for text in STEPS],
    "request": [text.encode() for text in REQUESTS],
    **{name: [lead + file for file in files for lead in OPTIONS] for name, files in FILES.items()},
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)
