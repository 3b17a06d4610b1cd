#include "app/workflows/measure/try_commands.hpp"

#include <fmt/format.h>

#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "baselines/formats/printed_results.hpp"
#include "baselines/record/case_name.hpp"
#include "harness/runner/card_lock.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

project_config with_chosen_commands(project_config config, const std::string& name) {
  std::erase_if(config.benchmarks, [](const configured_benchmark& each) { return !each.reading; });
  if (config.benchmarks.empty()) throw user_error("perfcheck.toml has no [[command]] to try");
  const std::string example = config.benchmarks.front().reading->name;
  std::erase_if(config.benchmarks, [&](const configured_benchmark& each) {
    return !name.empty() && !is_at_or_below(each.reading->name, name);
  });
  if (config.benchmarks.empty())
    throw user_error(fmt::format("no [[command]] is named {}; the first is {}", name, example));
  return config;
}

command_outcome outcome_of_saved(const std::string& file, const command_reading& reading) {
  if (reading.kind == reading_kind::time || reading.kind == reading_kind::trace ||
      reading.kind == reading_kind::python) {
    throw user_error(
        fmt::format("--from: {} reads no output; name a command that does", reading.name));
  }
  return read_printed_results(
      read_file(file == "-" ? "/dev/stdin" : file, output_limit_bytes(reading)), reading);
}

}  // namespace

void try_commands(
    const project& here, const try_request& request,
    const std::function<void(const std::string& name, const command_outcome&)>& show) {
  const project_config config = with_chosen_commands(here.config, request.name);
  if (request.saved_output) {
    const command_reading& reading = *config.benchmarks.front().reading;
    return show(reading.name, outcome_of_saved(*request.saved_output, reading));
  }
  const double timeout = requested_settings(request.measure, config).timeout_seconds;
  const device target = requested_device(request.measure);
  build_project(here, request.measure);
  const card_lock turn{target};
  for (const benchmark_program& program : requested_programs(request.measure, config, here.root))
    show(program.reading->name, list_cases(program, target, timeout).trial);
}

}  // namespace perfcheck
