"""Users' kernels. The client has classes of its own, which test_kernel_classes.py judges."""

ELSEWHERE = {
    "test_user_kernels.py": """ElementwiseKernel('T a', 'T c', 'c = a'); RawKernel('', 'k')
        ReductionKernel('T x', 'T y', 'x', 'a + b', 'y = a', '0'); RawModule(code='')
        elementwise_kernel(('k', 'T a', 'T c', '', '', '', 'c = a', ''), x)
        reduction_kernel(('k', 'T x', 'T y', '', '', 'x', 'a + b', 'y = a', '0', ''), x)"""
}
