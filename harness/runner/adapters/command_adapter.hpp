#pragma once

#include <filesystem>
#include <functional>

#include "harness/runner/adapters/listing_probe.hpp"
#include "harness/runner/adapters/program_adapter.hpp"

namespace perfcheck {

// For a program that cannot be asked anything. It is run whole, and its cases are what that gives.
class command_adapter : public program_adapter {
 public:
  command_adapter(benchmark_program program, timing_method method)
      : program_(std::move(program)), method_(method) {}

  command_outcome run_once(const device& target, double timeout_seconds,
                           const std::function<void()>& on_tick, file_watch* watch = nullptr) const;
  void run_round(const program_round& round, std::vector<suite_case> cases) const override;

 protected:
  // What one round gives, for which most commands run once.
  virtual command_outcome measure(const program_round& round) const {
    return run_once(round.target, round.timeout_seconds, round.on_tick);
  }
  // `scratch` is an empty folder. The file `{output}` is `output_file(scratch)`.
  virtual void prepare(process_request& /*request*/,
                       const std::filesystem::path& /*scratch*/) const {}
  virtual process_result execute(const process_request& request,
                                 const std::filesystem::path& /*scratch*/) const {
    return run_process(request);
  }
  // After a good exit. It may throw the failure instead of returning it.
  virtual command_outcome read(const process_result& ended,
                               const std::filesystem::path& scratch) const = 0;

  static std::filesystem::path output_file(const std::filesystem::path& scratch) {
    return scratch / "output";
  }
  bool has_output_file() const;
  const benchmark_program& program() const { return program_; }
  const command_reading& reading() const { return *program_.reading; }

 private:
  case_result failed_case(const std::string& name, const device& target, std::string why) const;

  benchmark_program program_;
  timing_method method_;
};

// Runs the command once to learn its cases and its inputs, which also fills its caches.
case_listing listing_of_command(const std::shared_ptr<const command_adapter>& adapter,
                                listing_probe& probe);

// The program's command, with `file` in place of `{output}`. Its own timeout comes first.
process_request command_writing_to(const benchmark_program& program, const device& target,
                                   const std::filesystem::path& file, double timeout_seconds);

}  // namespace perfcheck
