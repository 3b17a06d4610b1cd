#include "harness/timing/gpu/capture.hpp"

#include <algorithm>
#include <vector>

#include "harness/timing/gpu/refusals.hpp"

namespace perfcheck {
namespace {

std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
  std::size_t count = 0;
  check_cuda(cudaGraphGetNodes(graph, nullptr, &count), "cannot read the captured graph");
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) {
    check_cuda(cudaGraphGetNodes(graph, nodes.data(), &count), "cannot read the captured graph");
  }
  return nodes;
}

bool is_host_memory(const cudaPitchedPtr& side) {
  if (side.ptr == nullptr) return false;  // this side is a CUDA array
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, side.ptr), "cannot inspect a copy");
  return attributes.type == cudaMemoryTypeHost || attributes.type == cudaMemoryTypeUnregistered;
}

bool node_involves_host(cudaGraphNode_t node) {
  cudaGraphNodeType type{};
  check_cuda(cudaGraphNodeGetType(node, &type), "cannot read the captured graph");
  if (type != cudaGraphNodeTypeMemcpy) return type == cudaGraphNodeTypeHost;
  cudaMemcpy3DParms copy{};
  check_cuda(cudaGraphMemcpyNodeGetParams(node, &copy), "cannot inspect a copy");
  return is_host_memory(copy.srcPtr) || is_host_memory(copy.dstPtr);
}

}  // namespace

captured_work capture(cudaStream_t stream, const stream_work& work) {
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed),
             "cannot begin a capture");
  cudaError_t status = cudaSuccess;
  try {
    work(stream);
    status = cudaGetLastError();
  } catch (const std::exception&) {
    // It ran well a moment ago, so it has met a call that capture forbids.
    status = cudaErrorStreamCaptureUnsupported;
  }
  cudaGraph_t graph = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  forget_refusals();
  unique_graph owned{graph};
  if (status == cudaSuccess) status = ended;
  return {.status = status, .graph = status == cudaSuccess ? std::move(owned) : nullptr};
}

bool is_empty_graph(cudaGraph_t graph) { return nodes_of(graph).empty(); }

bool involves_host(cudaGraph_t graph) {
  const std::vector<cudaGraphNode_t> nodes = nodes_of(graph);
  return std::any_of(nodes.begin(), nodes.end(), node_involves_host);
}

}  // namespace perfcheck
