#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace perfcheck::tracer {

struct block_change {
  bool is_release = false;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  bool operator==(const block_change&) const = default;
};
using block_changes = std::vector<block_change>;

// The blocks that graphs allocate. One may outlive its launch, to be freed by another graph or a
// call.
class graph_blocks {
 public:
  void define(const void* graph, block_changes nodes) { nodes_[graph] = std::move(nodes); }

  // CUDA launches a graph whose blocks are still there only if it is to free them first.
  block_changes launch(const void* graph) {
    block_changes changes;
    std::erase_if(owners_, [&](const auto& block) {
      if (block.second == graph) changes.push_back({.is_release = true, .address = block.first});
      return block.second == graph;
    });
    for (const block_change& node : nodes_[graph]) {
      changes.push_back(node);
      if (node.is_release) {
        owners_.erase(node.address);
      } else {
        owners_[node.address] = graph;
      }
    }
    return changes;
  }

  block_changes free(std::uint64_t address) {
    if (owners_.erase(address) == 0) return {};
    return {{.is_release = true, .address = address}};
  }

 private:
  std::map<const void*, block_changes> nodes_;
  std::map<std::uint64_t, const void*> owners_;  // of the live blocks, by address
};

}  // namespace perfcheck::tracer
