"""cupy.cuda.compiler."""


class CompileException(Exception):
    """CUDA source did not compile."""
