#pragma once

#include <filesystem>
#include <optional>

#include "baselines/formats/foreign_results.hpp"
#include "harness/runner/adapters/listing_probe.hpp"
#include "harness/runner/adapters/program_adapter.hpp"
#include "harness/runner/traced_process.hpp"

namespace perfcheck {

// Keeps a process's selection well within the limits of an argument and of std::regex.
constexpr std::size_t most_cases_a_process = 100;

constexpr const char* lasting_name_advice =
    "a name must be one line, and hold nothing that differs in each process, such as an address";

enum class tool_task {
  measure,
  touch,      // each case runs as briefly as it can, and no time is kept
  call_once,  // for a footprint
};

// For a tool that measures a selection of cases in one process, and writes a file of results. Such
// a tool does not say which case crashed, so after any failure each gets a process of its own.
class batched_adapter : public program_adapter {
 public:
  explicit batched_adapter(flagged_program flagged) : flagged_(std::move(flagged)) {}

  void run_round(const program_round& round, std::vector<suite_case> cases) const override;
  // Of the calls that the tool marks.
  footprint_pass take_footprints(const program_round& untimed,
                                 const std::vector<suite_case>& cases) const override;
  footprint_pass take_footprint_alone(const program_round& untimed,
                                      const suite_case& entry) const override;

 protected:
  // Only cases of one kind of process share one.
  virtual std::string kind_of_process(const program_round& round,
                                      const suite_case& entry) const = 0;
  virtual bool ends_its_process(const program_round& /*round*/, const suite_case& /*entry*/) const {
    return false;
  }
  // Sees each good result. A case that first proves heavy has its round taken again.
  virtual bool proves_heavy(const program_round& round, const suite_case& entry,
                            const case_result& result, const foreign_round& part) const = 0;
  virtual process_request command_for(const program_round& round,
                                      const std::vector<suite_case>& cases, tool_task task,
                                      const std::string& results_file) const = 0;
  // Whether the file grows with each case, so that each can have its own timeout.
  virtual bool writes_as_it_goes() const = 0;
  virtual std::vector<foreign_round> read_results(const std::filesystem::path& results_file,
                                                  const process_result& ended) const = 0;
  // The tool's own names for the cases whose calls it may have marked, in the order of the marks.
  virtual std::vector<std::string> marked_names(
      const std::filesystem::path& /*results_file*/) const {
    return {};
  }
  // Another name under which the tool may report the case; empty if there is none.
  virtual std::string other_name_of(const suite_case& entry, bool ran_alone) const = 0;
  // The cause, which is empty if it is unknown. None if what was listed turns out to be no case.
  virtual std::optional<std::string> why_unreported(const program_round& round,
                                                    const suite_case& entry,
                                                    const std::vector<foreign_round>& found,
                                                    const process_result& ended) const = 0;
  // With its kind, and the method that its rounds get.
  virtual case_result empty_result(const program_round& round, const suite_case& entry) const = 0;

  std::string own_name_of(const suite_case& entry) const {
    return entry.name.substr(flagged_.program.prefix.size());
  }

  const flagged_program flagged_;

 private:
  struct attempt {
    std::vector<case_result> results;
    std::string failure;  // why there are none
    bool found_heavy = false;
  };

  struct traced_group {
    trace_folders folders;
    std::filesystem::path results_file;
  };

  attempt read_attempt(const program_round& round, const std::vector<suite_case>& cases,
                       std::vector<foreign_round> found, const process_result& ended) const;
  process_result execute(process_request request, const program_round& round, std::size_t cases,
                         const std::filesystem::path& results_file) const;
  std::vector<std::vector<suite_case>> groups_of(const program_round& round,
                                                 std::vector<suite_case> cases) const;
  traced_group trace_group(const program_round& untimed, const std::vector<suite_case>& group,
                           const std::filesystem::path& scratch) const;
  attempt try_together(const program_round& round, const std::vector<suite_case>& cases) const;
  bool fails_alone(const program_round& round, const suite_case& entry) const;
  void run_group(const program_round& round, const std::vector<suite_case>& group) const;
};

}  // namespace perfcheck
