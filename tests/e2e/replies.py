"""What the clients of both transports raise and return."""

import base64
import io

import numpy as np


class ApiError(Exception):
    def __init__(self, status, error):
        super().__init__(f"{status} {error}")
        self.status, self.error = status, error
        self.code, self.type, self.message = error["code"], error["type"], error["message"]


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def as_file(data):
    return data if isinstance(data, bytes) else npy_bytes(data)


def encode(value):
    if not isinstance(value, np.ndarray | np.generic):
        return value
    data = base64.b64encode(value.tobytes()).decode()
    return {"base64": data, "dtype": value.dtype.name, "shape": value.shape}


def decode(reply):
    if "results" not in reply:
        data = base64.b64decode(reply["base64"])
        return np.frombuffer(data, reply["dtype"]).reshape(reply["shape"])
    if isinstance(reply["results"], dict):
        return {key: decode(part) for key, part in reply["results"].items()}
    return tuple(decode(part) for part in reply["results"])


class Programs:
    """Built on a client's `post`."""

    def run(self, expr, fields=None, **inputs):
        """The program's result as NumPy arrays."""
        inputs = {name: encode(value) for name, value in inputs.items()}
        return decode(self.post(expr, inputs=inputs, encoding="base64", **(fields or {})))

    def submit(self, expr, **fields):
        """The id of the job."""
        return self.post(expr, **fields, **{"async": True})["id"]

    def stats(self, expr, **fields):
        return self.post(expr, stats=True, encoding="base64", **fields)["stats"]
