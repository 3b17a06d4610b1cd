#pragma once

#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <vector>

// The lives of the blocks of device memory that CUPTI's records miss.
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

// The blocks of `cuMemCreate`. One lives until its handles are released and its mappings are gone,
// in either order. Blocks are numbered from 1, far below any address.
class mapped_blocks {
 public:
  using numbers = std::vector<std::uint64_t>;

  std::uint64_t create(std::uint64_t handle) {
    handles_.emplace(handle, std::make_shared<std::uint64_t>(++created_));
    return created_;
  }

  // A handle that was imported from another process is unknown, and its memory not ours. CUDA may
  // reuse a handle before another thread has told of its release, so the newest block is meant.
  void map(std::uint64_t address, std::uint64_t bytes, std::uint64_t handle) {
    if (const auto [oldest, end] = handles_.equal_range(handle); oldest != end)
      mappings_[address] = {address + bytes, std::prev(end)->second};
  }

  void retain(std::uint64_t handle, std::uint64_t address) {
    const auto next = mappings_.upper_bound(address);
    if (next != mappings_.begin() && address < std::prev(next)->second.end)
      handles_.emplace(handle, std::prev(next)->second.mapped);
  }

  // These two return the blocks that they free.
  numbers release(std::uint64_t handle) {
    numbers freed;
    if (const auto [oldest, end] = handles_.equal_range(handle); oldest != end)
      let_go(handles_.extract(oldest).mapped(), freed);
    return freed;
  }

  numbers unmap(std::uint64_t address, std::uint64_t bytes) {
    numbers freed;
    for (auto each = mappings_.lower_bound(address);
         each != mappings_.end() && each->first < address + bytes; each = mappings_.erase(each))
      let_go(each->second.mapped, freed);
    return freed;
  }

 private:
  using block = std::shared_ptr<std::uint64_t>;
  struct mapping {
    std::uint64_t end = 0;
    block mapped;
  };

  static void let_go(const block& used, numbers& freed) {
    if (used.use_count() == 1) freed.push_back(*used);
  }

  std::multimap<std::uint64_t, block> handles_;
  std::map<std::uint64_t, mapping> mappings_;  // by their first address
  std::uint64_t created_ = 0;
};

}  // namespace perfcheck::tracer
