#include "baselines/kernel_code/extraction.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {

extraction::extraction(const std::filesystem::path& cuobjdump, const std::filesystem::path& file,
                       const std::string& module) {
  const process_result result =
      run_process({.arguments = {absolute(cuobjdump), "--extract-elf", module, absolute(file)},
                   .directory = folder_.path(),
                   .output = process_output::capture_tail});
  if (!result.succeeded()) {
    throw user_error(fmt::format(
        "cannot unpack {}: it is damaged, or from a toolkit that {} cannot read: {:.300}",
        file.string(), cuobjdump.string(), result.complaint()));
  }
  static const RE2 ending{R"(((?:\.\d+)?\.(sm_\d+[a-z]?)\.cubin)$)", RE2::Latin1};
  for (const auto& entry : std::filesystem::directory_iterator{folder_.path()}) {
    extracted_cubin found{entry.path()};
    if (RE2::PartialMatch(found.path.native(), ending, &found.module, &found.arch))
      cubins_.push_back(found);
  }
  std::ranges::sort(cubins_, {}, [](const extracted_cubin& each) {
    return std::pair{each.module.rfind(".sm_"), each.module};  // shorter numbers first
  });
}

int architecture_number(const std::string& arch) { return std::stoi(arch.substr(3)); }

}  // namespace perfcheck
