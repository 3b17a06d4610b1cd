#include "harness/tracer/injected/unreported_memory.hpp"

#include <mutex>
#include <stdexcept>

#include "harness/tracer/injected/graph_nodes.hpp"
#include "harness/tracer/injected/memory_blocks.hpp"
#include "harness/tracer/injected/trace_writer.hpp"

namespace perfcheck::tracer {
namespace {

block_changes releases_of(const mapped_blocks::numbers& blocks) {
  block_changes releases;
  for (const std::uint64_t block : blocks)
    releases.push_back({.is_release = true, .address = block});
  return releases;
}

block_changes changes_of(CUgraph graph) {
  block_changes changes;
  for (const graph_node& node : nodes_of(graph)) {
    if (node.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
      CUDA_MEM_ALLOC_NODE_PARAMS block{};
      call_for_graph("cuGraphMemAllocNodeGetParams", node.handle, &block);
      changes.push_back({.address = block.dptr, .bytes = block.bytesize});
    } else if (node.type == CU_GRAPH_NODE_TYPE_MEM_FREE) {
      CUdeviceptr address = 0;
      call_for_graph("cuGraphMemFreeNodeGetParams", node.handle, &address);
      changes.push_back({.is_release = true, .address = address});
    }
  }
  return changes;
}

class memory_follower {
 public:
  // The variants of a function all begin with the same arguments.
  block_changes follow(CUpti_CallbackId function, const void* arguments) {
    const std::lock_guard guard{mutex_};
    switch (function) {
      case CUPTI_DRIVER_TRACE_CBID_cuMemCreate:
        return follow(*static_cast<const cuMemCreate_params*>(arguments));
      case CUPTI_DRIVER_TRACE_CBID_cuMemMap:
        return follow(*static_cast<const cuMemMap_params*>(arguments));
      case CUPTI_DRIVER_TRACE_CBID_cuMemRetainAllocationHandle:
        return follow(*static_cast<const cuMemRetainAllocationHandle_params*>(arguments));
      case CUPTI_DRIVER_TRACE_CBID_cuMemRelease:
        return follow(*static_cast<const cuMemRelease_params*>(arguments));
      case CUPTI_DRIVER_TRACE_CBID_cuMemUnmap:
        return follow(*static_cast<const cuMemUnmap_params*>(arguments));
      case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiate:
      case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiate_v2:
      case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags:
      case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams:
      case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams_ptsz:
        return follow(*static_cast<const cuGraphInstantiateWithFlags_params*>(arguments));
      case CUPTI_DRIVER_TRACE_CBID_cuGraphExecUpdate:
      case CUPTI_DRIVER_TRACE_CBID_cuGraphExecUpdate_v2:
        return follow(*static_cast<const cuGraphExecUpdate_v2_params*>(arguments));
      case CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch:
      case CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz:
        return graphs_.launch(static_cast<const cuGraphLaunch_ptsz_params*>(arguments)->hGraphExec);
      case CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2:
      case CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync:
      case CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync_ptsz:
        return graphs_.free(static_cast<const cuMemFree_v2_params*>(arguments)->dptr);
      default: return {};
    }
  }

 private:
  block_changes follow(const cuMemCreate_params& call) {
    if (call.prop->location.type != CU_MEM_LOCATION_TYPE_DEVICE) return {};
    return {{.address = blocks_.create(*call.handle), .bytes = call.size}};
  }
  block_changes follow(const cuMemMap_params& call) {
    blocks_.map(call.ptr, call.size, call.handle);
    return {};
  }
  block_changes follow(const cuMemRetainAllocationHandle_params& call) {
    blocks_.retain(*call.handle, reinterpret_cast<std::uintptr_t>(call.addr));
    return {};
  }
  block_changes follow(const cuMemRelease_params& call) {
    return releases_of(blocks_.release(call.handle));
  }
  block_changes follow(const cuMemUnmap_params& call) {
    return releases_of(blocks_.unmap(call.ptr, call.size));
  }
  block_changes follow(const cuGraphInstantiateWithFlags_params& call) {
    graphs_.define(*call.phGraphExec, changes_of(call.hGraph));
    return {};
  }
  block_changes follow(const cuGraphExecUpdate_v2_params& call) {
    graphs_.define(call.hGraphExec, changes_of(call.hGraph));
    return {};
  }

  std::mutex mutex_;
  mapped_blocks blocks_;
  graph_blocks graphs_;
};

}  // namespace

bool write_unreported_memory(CUpti_CallbackId function, const void* arguments) {
  // Never destroyed, as other threads outlive `exit`.
  static auto* const follower = new memory_follower;
  trace_writer& trace = trace_writer::instance();
  try {
    const block_changes changes = follower->follow(function, arguments);
    for (const auto& [is_release, address, bytes] : changes)
      trace.write(is_release ? line::own_release : line::own_allocation, thread_number(), address,
                  bytes);
    return !changes.empty();
  } catch (const std::runtime_error& error) {
    trace.write(line::error, error.what());
    return false;
  }
}

}  // namespace perfcheck::tracer
