#include "harness/runner/benchmark_process.hpp"

#include "support/text.hpp"

namespace perfcheck {

process_request benchmark_command(const benchmark_program& program, const device& target,
                                  const std::vector<std::string>& our_arguments) {
  process_request request{.arguments = {program.path},
                          .directory = program.directory,
                          .output = process_output::capture_tail,
                          .ends_daemons = true};
  for (const auto* words : {&program.arguments, &our_arguments}) {
    request.arguments.insert(request.arguments.end(), words->begin(), words->end());
  }
  if (!target.is_host) request.environment["CUDA_VISIBLE_DEVICES"] = target.id;
  return request;
}

std::string describe_ending(const process_result& ended) {
  constexpr std::size_t longest_quote = 300;
  const std::vector<std::string> lines = split(trim(ended.err), '\n');
  if (lines.empty()) return ended.describe();
  return ended.describe() + ": " + std::string{trim(lines.back()).substr(0, longest_quote)};
}

}  // namespace perfcheck
