#pragma once

#include <map>
#include <string>
#include <vector>

#include "baselines/record/case_plan.hpp"
#include "harness/runner/adapters/program_adapter.hpp"
#include "harness/runner/waiting_room.hpp"
#include "support/files.hpp"

namespace perfcheck {

// What one pass through a Python program gave. Names are the program's own.
struct python_pass {
  std::map<std::string, case_result> results;
  std::string failure;  // of the program, outside any case
  double seconds = 0;
};

// Runs a program with perfcheck's Python package in each of its interpreters. A case that ends its
// process fails, and the program runs again without it.
class python_program {
 public:
  python_program(benchmark_program program, const device& target);

  // Without a plan it takes a sample of every case. With a folder, it is traced for footprints.
  python_pass run(const program_round& round, const std::vector<case_plan>* plan,
                  const std::filesystem::path& trace_folder = {});

  // For a profiler to wrap.
  void prepare(process_request& request) const;
  const benchmark_program& program() const { return program_; }

 private:
  class follower;

  std::map<std::string, std::string> settings(bool reuses_tuning) const;
  process_result start(const program_round& round, const std::vector<case_plan>* plan,
                       const std::filesystem::path& trace_folder, follower& news);
  std::string ending_of(const process_result& ended, const std::string& when,
                        const program_round& round) const;

  benchmark_program program_;
  bool is_on_host_;
  temporary_folder folder_;
  std::map<std::string, std::string> avoided_;  // each with why
  waiting_room room_;
};

// A failure, with the kind and method that most such cases have.
case_result failed_python_case(const std::string& name, const device& target, std::string why);

}  // namespace perfcheck
