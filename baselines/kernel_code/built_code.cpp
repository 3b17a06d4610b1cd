#include "baselines/kernel_code/built_code.hpp"

#include <fmt/format.h>

#include "baselines/kernel_code/cubin.hpp"
#include "baselines/kernel_code/extraction.hpp"
#include "baselines/kernel_code/file_survey.hpp"
#include "baselines/kernel_code/kernel_linker.hpp"
#include "support/error.hpp"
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
    if (survey.cubins == 0) continue;
    const extraction unpacked{cuobjdump, file};
    if (unpacked.cubins().size() < survey.cubins) {
      throw user_error(fmt::format(
          "{} unpacks only {} of the {} cubins in {}: it is damaged, or from a newer toolkit",
          cuobjdump.string(), unpacked.cubins().size(), survey.cubins, file.string()));
    }
    for (const extracted_cubin& cubin : unpacked.cubins()) {
      throw_if_interrupted();
      auto functions = read_cubin(elf_file{cubin.path}, architecture_number(cubin.arch));
      if (!functions) {
        throw user_error(
            fmt::format("{} is damaged in its {} code; build it again", file.string(), cubin.arch));
      }
      linker.add_module(std::move(*functions), {file, cubin.module}, cubin.arch);
    }
  }
  code.kernels = linker.kernels();
  return code;
}

}  // namespace perfcheck
