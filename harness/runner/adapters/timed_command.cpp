#include "baselines/formats/foreign_results.hpp"
#include "harness/runner/adapters/command_adapter.hpp"
#include "harness/runner/adapters/program_kinds.hpp"

namespace perfcheck {
namespace {

class timed_command : public command_adapter {
 public:
  explicit timed_command(const benchmark_program& program)
      : command_adapter(program, methods::process) {}

 private:
  // A look at the card takes milliseconds, which would be added to a process that ends meanwhile.
  void prepare(process_request& request, const std::filesystem::path& /*scratch*/) const override {
    request.keep_running = nullptr;
  }

  command_outcome read(const process_result& ended,
                       const std::filesystem::path& /*scratch*/) const override {
    case_result result{.name = reading().name, .method = methods::process};
    set_samples(result, {1e9 * ended.seconds});
    return {.cases = {result}};
  }
};

}  // namespace

std::optional<case_listing> open_timed_command(listing_probe& probe) {
  const benchmark_program& program = probe.flagged.program;
  if (!program.reading || program.reading->kind != reading_kind::time) return std::nullopt;
  return listing_of_command(std::make_shared<timed_command>(program), probe);
}

}  // namespace perfcheck
