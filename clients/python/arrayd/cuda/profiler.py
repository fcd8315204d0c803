"""cupy.cuda.profiler. A profiler must run on the server, so these only wait for the work so far."""

from .runtime import profilerStart, profilerStop

start, stop = profilerStart, profilerStop
