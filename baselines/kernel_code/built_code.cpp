#include "baselines/kernel_code/built_code.hpp"

#include <fmt/format.h>

#include "baselines/kernel_code/cubin.hpp"
#include "baselines/kernel_code/extraction.hpp"
#include "baselines/kernel_code/file_survey.hpp"
#include "baselines/kernel_code/kernel_linker.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
built_code read_built_code(const std::filesystem::path& cuobjdump,
                           const std::vector<std::filesystem::path>& files) {
  const interrupt_scope removes_unpacked_files;
  built_code code;
  kernel_linker linker;
  for (const std::filesystem::path& file : files) {
    file_survey survey = survey_file(file);
    code.uncompiled_modules.merge(survey.uncompiled_modules);
    if (survey.cubins.empty()) continue;
    const extraction unpacked{cuobjdump, survey, survey.cubins};
    for (std::size_t index = 0; index < unpacked.cubins().size(); ++index) {
      throw_if_interrupted();
      const auto& [path, arch] = unpacked.cubins()[index];
      auto functions = read_cubin(elf_file{path}, target_named(arch).architecture);
      if (!functions) {
        unpacked.fail(
            fmt::format("{} is damaged in its {} code; build it again", file.string(), arch));
      }
      linker.add_module(std::move(*functions), {file, index}, arch);
    }
  }
  code.kernels = linker.kernels();
  return code;
}

}  // namespace perfcheck
