"""Seeded random loops over small arrays: kinds that are replayed, and kinds that nearly are.

The arrays are int64, so that any order of a sum gives NumPy's result.
"""

import random

START = """
def bump(target, k, by):
    target[k] += by
    return k + 1
a = arange(48) * 7 % 23
b = arange(48) * 5 % 19
m = arange(48 * 48).reshape(48, 48) * 11 % 29
w = m.T[::-1] % 13
old, kept, s, n, t, j = a.copy(), b * 2, a[0], 3, 0, 1
"""
END = "a, b, m, w, old, kept, s, n, t, j"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def index(self):
        """From -48 to 47, for counters from 0 to 39."""
        i, c = self.pick(*self.counters), self.random.randint(0, 8)
        return self.pick(
            *(i, i, i, f"{i} + {c}", f"{i} - {c}", f"47 - {i}", f"-{i}", f"{c}", f"2 * {i} - 40"),
            *(
                f"{i} // 13",
                f"{i} % 17",
                "j % 48",
                f"({i} if {i} < 20 else 20)",
                f"abs({i} - 20)",
                f"{i} * {i} % 48",
            ),
        )

    def span(self):
        """A slice. It may be empty, be clipped or cross the end."""
        i, c = self.pick(*self.counters), self.random.randint(1, 9)
        return self.pick(
            *(":", f"{c}:-{c}", f":{i}", f":{i} + {c}", f"{i}:", f"{i}:{i} + {c}", f"{i}:{i} + 20"),
            *(f"{i}::-1", f"{i}::{c}", f":2 * {i}", f"{i} - {c}:", f"{i}:30", f":2 * {i}:2"),
        )

    def vector(self, span, depth=2):
        if depth and self.random.random() < 0.6:
            first, second = self.vector(span, depth - 1), self.vector(span, depth - 1)
            return self.pick(
                *(f"({first} + {second})", f"({first} - {self.scalar(0)})", f"flip({first})"),
                *(f"maximum({first}, {second})", f"where({first} > {self.scalar(0)}, {second}, 1)"),
                *(f"({self.scalar(depth - 1)} * {first})", f"cumsum({first})", f"{first}.copy()"),
            )
        matrix = self.pick("m", "w")
        return self.pick(
            *(f"a[{span}]", f"b[{span}]", f"old[{span}]", f"a[::-1][{span}]"),
            *(f"{matrix}[{self.index()}, {span}]", f"{matrix}[{span}, {self.index()}]"),
        )

    def scalar(self, depth=2):
        span, i = self.span(), self.pick(*self.counters)
        if depth and self.random.random() < 0.6:
            first = self.vector(span, depth - 1)
            return self.pick(
                *(f"({first} @ {self.vector(span, 0)})", f"sum({first})", f"dot({first}, {first})"),
                *(f"({self.scalar(depth - 1)} ^ {self.scalar(0)})", f"({first}.size > 12)"),
            )
        return self.pick(
            *(f"a[{self.index()}]", f"b[{self.index()}]", f"m[{self.index()}, {self.index()}]"),
            *("3", "s", "n", i, f"a[{self.index()}]", "5"),
        )

    def statement(self):
        """NumPy assigns a vector onto one that overlaps it without a copy, hence the `+`."""
        span, i, op = self.span(), self.pick(*self.counters), self.pick("=", "+=", "-=", "^=")
        place = self.pick(f"a[{span}]", f"m[{self.index()}, {span}]", f"w[{span}, {self.index()}]")
        element = self.pick(f"b[{self.index()}]", f"m[{self.index()}, {self.index()}]")
        return self.pick(
            *[f"{place} {op} +{self.vector(span)}", f"{element} {op} {self.scalar()}"] * 6,
            f"m[{span}, {span}] += outer({self.vector(span, 0)}, {self.vector(span, 0)})",
            f"m[{span}, {span}] -= {self.vector(span, 0)}[:, None] * {self.vector(span, 0)}",
            f"b[{span}] = w[{span}, {span}] @ {self.vector(span, 0)}",
            *(f"a = {self.vector(':')} + 1", f"s = s + {self.scalar()}", "a, b = b, a"),
            *("old, a = a, a * 3 - old", "old = a.copy()", f"kept = {self.vector(span)} + 0"),
            *(f"kept = m[{self.index()}]", "n += 2", f"n = (n * 3 + {i}) % 101", f"t += {i} / 8"),
            *(f"j = {i} + 2", f"j = bump(b, {self.index()}, {self.scalar(0)})", "a[1:] = a[:-1]"),
            f"a = a[b % 48] + {self.scalar(0)}",
        )

    def condition(self):
        i, c = self.pick(*self.counters), self.random.randint(1, 30)
        return self.pick(f"{i} > {c}", f"{i} % {c} == 0", f"{i} == {c}", f"n < {c * 3}", f"not {i}")

    def block(self, depth):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            kind = self.random.random()
            if kind < 0.15 and depth < 2:
                lines += self.loop(depth + 1)
            elif kind < 0.3:
                action = self.pick(*[self.statement()] * 4, "continue", "break")
                lines += [f"if {self.condition()}:", f"    {action}"]
            else:
                lines.append(self.statement())
        return [f"    {line}" for line in lines]

    def loop(self, depth):
        name, most = "ikl"[depth], self.pick(40, 40, 25) if depth == 0 else self.pick(3, 6, 20)
        heads = [f"range({most})", f"range({most} - 1, -1, -1)", f"range(1, {most}, 2)"]
        heads += [f"range({i})" for i in self.counters[:1] if depth == 1]
        lines = [f"for {name} in {self.pick(*heads)}:"]
        if self.random.random() < 0.15:
            lines = [f"{name} = 0", f"while {name} < {most} - 1:", f"    {name} += 1"]
        self.counters.append(name)
        lines += self.block(depth)
        self.counters.pop()
        return lines


def random_loop(seed):
    return "\n".join([START, *Writer(seed).loop(0), END])
