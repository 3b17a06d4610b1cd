#include <fmt/format.h>

#include "baselines/formats/printed_results.hpp"
#include "harness/runner/adapters/command_adapter.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

class printing_command : public command_adapter {
 public:
  explicit printing_command(const benchmark_program& program)
      : command_adapter(program, methods::printed) {}

 private:
  bool is_pytest() const { return reading().kind == reading_kind::pytest_benchmark; }

  void prepare(process_request& request, const std::filesystem::path& scratch) const override {
    if (has_output_file()) return;
    if (is_pytest()) {
      request.arguments.push_back("--benchmark-json=" + output_file(scratch).string());
    } else {
      request.output = process_output::capture;
      request.output_limit_bytes = output_limit_bytes(reading());
    }
  }

  command_outcome read(const process_result& ended,
                       const std::filesystem::path& scratch) const override {
    if (is_pytest() && std::filesystem::is_empty(scratch))
      return read_printed_results("", reading());
    if (has_output_file() || is_pytest())
      return read_printed_results(read_file(written_file(scratch), output_limit_bytes(reading())),
                                  reading());
    // Many programs log their figures. A table or a document has stdout to itself.
    const bool has_log = reading().kind == reading_kind::text && !ended.err.empty();
    return read_printed_results(has_log ? ended.out + "\n" + ended.err : ended.out, reading());
  }

  // Some programs add an ending of their own, as in `{output}.gemm.csv`.
  static std::filesystem::path written_file(const std::filesystem::path& scratch) {
    if (exists(output_file(scratch))) return output_file(scratch);
    const std::vector<std::filesystem::path> files{std::filesystem::directory_iterator{scratch},
                                                   {}};
    if (files.size() == 1) return files.front();
    throw user_error(
        fmt::format("it wrote {} files for {}, and not one", files.size(), output_placeholder));
  }
};

}  // namespace

std::optional<case_listing> open_printing_command(listing_probe& probe) {
  const benchmark_program& program = probe.flagged.program;
  if (!program.reading) return std::nullopt;
  return listing_of_command(std::make_shared<printing_command>(program), probe);
}

}  // namespace perfcheck
