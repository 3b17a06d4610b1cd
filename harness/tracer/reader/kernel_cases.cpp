#include "harness/tracer/reader/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "baselines/record/footprint_record.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

// Each step adds a part to the names that are still shared, if it tells any of them apart.
template <class Part>
void tell_apart(std::vector<std::string>& names, const std::vector<kernel_shape>& shapes,
                const Part& longer_name) {
  std::map<std::string, std::set<std::string>> spellings;
  std::vector<std::string> longer;
  for (std::size_t i = 0; i < shapes.size(); ++i)
    spellings[names[i]].insert(longer.emplace_back(longer_name(names[i], shapes[i])));
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (spellings[names[i]].size() > 1) names[i] = longer[i];
  }
}

// Among doubling sizes, another tile gives one problem the grid that another had. A name therefore
// has its grid's place too. Places count from the largest, as a larger tile merges the smallest.
// Grids of one size keep their order, so two problems that trade grids change places.
void tell_grids_apart(std::vector<std::string>& names, const std::vector<kernel_shape>& shapes) {
  const auto blocks = [](const launch_extent& grid) { return grid[0] * grid[1] * grid[2]; };
  std::map<std::string, std::vector<launch_extent>> largest_first;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    std::vector<launch_extent>& grids = largest_first[names[i]];
    const launch_extent& grid = shapes[i].launch.grid;
    if (std::ranges::find(grids, grid) == grids.end())
      grids.insert(std::ranges::upper_bound(grids, blocks(grid), std::greater{}, blocks), grid);
  }
  tell_apart(names, shapes, [&](const std::string& name, const kernel_shape& each) {
    const std::vector<launch_extent>& grids = largest_first.at(name);
    return fmt::format("{}/grid={}/place={}", name, extent_text(each.launch.grid),
                       std::ranges::find(grids, each.launch.grid) - grids.begin() + 1);
  });
}

}  // namespace

std::vector<std::string> kernel_case_names(const std::vector<kernel_shape>& shapes) {
  std::vector<std::string> names;
  names.reserve(shapes.size());
  for (const kernel_shape& each : shapes) names.push_back(each.kernel.function);
  using text = const std::string&;
  using shape = const kernel_shape&;
  tell_apart(names, shapes, [](text, shape each) { return each.kernel.instance; });
  tell_apart(names, shapes, [](text name, shape each) {
    return name + "#" + hash_text(each.kernel.signature).substr(0, 6);
  });
  tell_grids_apart(names, shapes);
  tell_apart(names, shapes, [](text name, shape each) {
    return name + "/block=" + extent_text(each.launch.block);
  });
  tell_apart(names, shapes, [](text name, shape each) {
    return fmt::format("{}/shared={}", name, each.launch.shared_bytes);
  });
  // Kernels that are compiled at run time share a name between their variants.
  tell_apart(names, shapes, [](text name, shape each) {
    return fmt::format("{}/registers={}+{}", name, each.launch.registers, each.launch.local_bytes);
  });
  return names;
}

}  // namespace perfcheck
