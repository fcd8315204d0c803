"""Reads the PNG files that arrayd writes."""

import struct
import zlib

import numpy as np


class Png:
    """`values` are the file's own, levels of a palette or channels. `pixels` are colours."""

    def __init__(self, data):
        assert data[:8] == b"\x89PNG\r\n\x1a\n"
        chunks, at = {}, 8
        while at < len(data):
            (length,) = struct.unpack_from(">I", data, at)
            body = data[at + 4 : at + 8 + length]
            assert struct.unpack_from(">I", data, at + 8 + length) == (zlib.crc32(body),)
            chunks.setdefault(body[:4], []).append(body[4:])
            at += length + 12
        assert b"IEND" in chunks
        width, height, depth, kind = struct.unpack_from(">IIBB", chunks[b"IHDR"][0])
        assert depth == 8
        self.size = (width, height)
        text = dict(chunk.decode().split("\0") for chunk in chunks[b"tEXt"])
        self.plot, self.range = text["Plot"], tuple(map(float, text["Range"].split(",")))

        rows = np.frombuffer(zlib.decompress(b"".join(chunks[b"IDAT"])), "u1").reshape(height, -1)
        values = rows[:, 1:].copy()
        assert set(rows[:, 0]) <= {0, 2}, "only the filters None and Up are read here"
        for y in np.flatnonzero(rows[1:, 0]) + 1:
            values[y] += values[y - 1]
        if kind == 3:
            colours = np.frombuffer(chunks[b"PLTE"][0], "u1").reshape(-1, 3)
            self.palette = np.column_stack([colours, list(chunks[b"tRNS"][0])]).astype("u1")
            self.values, self.pixels = values, self.palette[values]
        else:
            self.values = self.pixels = values.reshape(height, width, {2: 3, 6: 4}[kind])
