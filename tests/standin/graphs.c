// CUDA graphs that are a row of kernels, which is all that arrayd makes.
#include "standin.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { ARGUMENT_BYTES = 3840 }; // arrayd always has room for so many behind the pointer

struct CUgraphNode_st {
    CUDA_KERNEL_NODE_PARAMS launch;
    CUgraphNode next;
    _Alignas(16) char arguments[ARGUMENT_BYTES];
};

struct CUgraph_st {
    CUgraphNode first, last;
};

struct CUgraphExec_st {
    struct CUgraph_st nodes;
};

cudaError_t cudaGraphCreate(cudaGraph_t *pGraph, unsigned flags) {
    *pGraph = standin_create(sizeof **pGraph);
    return cudaSuccess;
}

// The header makes this name stand for a later version.
#undef cuGraphAddKernelNode
CUresult cuGraphAddKernelNode(CUgraphNode *phGraphNode, CUgraph hGraph,
                              const CUgraphNode *dependencies, size_t numDependencies,
                              const CUDA_KERNEL_NODE_PARAMS *nodeParams) {
    standin_require(hGraph, 1, __func__);
    if (hGraph->last != (numDependencies == 1 ? *dependencies : NULL))
        abort();
    CUgraphNode node = *phGraphNode = standin_create(sizeof *node);
    node->launch = *nodeParams;
    memcpy(node->arguments, nodeParams->kernelParams[0], ARGUMENT_BYTES);
    *(hGraph->last ? &hGraph->last->next : &hGraph->first) = node;
    hGraph->last = node;
    return CUDA_SUCCESS;
}

static void destroy_nodes(CUgraphNode node) {
    for (CUgraphNode next; node; node = next) {
        next = node->next;
        standin_destroy(node, __func__);
    }
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    destroy_nodes(graph->first);
    standin_destroy(graph, __func__);
    return cudaSuccess;
}

// It takes the nodes, since arrayd makes only one of each graph.
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
    standin_require(graph, 1, __func__);
    if (standin_driver() < 11040)
        return cudaErrorCallRequiresNewerDriver;
    *pGraphExec = standin_create(sizeof **pGraphExec);
    (*pGraphExec)->nodes = *graph;
    graph->first = graph->last = NULL;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
    destroy_nodes(graphExec->nodes.first);
    standin_destroy(graphExec, __func__);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    standin_require(graphExec, 1, __func__);
    CUresult status = (CUresult)standin_fault("graph");
    for (CUgraphNode node = graphExec->nodes.first; node && !status; node = node->next) {
        const CUDA_KERNEL_NODE_PARAMS *launch = &node->launch;
        status =
            cuLaunchKernel(launch->func, launch->gridDimX, launch->gridDimY, 1, launch->blockDimX,
                           1, 1, 0, stream, &(void *){node->arguments}, NULL);
    }
    return (cudaError_t)status;
}
