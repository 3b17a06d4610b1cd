#include "baselines/formats/google_benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/record/case_name.hpp"
#include "baselines/record/shell_word.hpp"
#include "harness/runner/adapters/batched_adapter.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr const char* filter_flag = "--benchmark_filter";
constexpr const char* out_flag = "--benchmark_out";

std::string filter_for(const std::vector<suite_case>& cases) {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const suite_case& entry : cases) names.push_back(exact_filter(entry.selector.front()));
  return fmt::format("{}={}", filter_flag, fmt::join(names, "|"));
}

// A program that brings a file reporter of its own does nothing without a file.
process_result list_with_file(const flagged_program& flagged, const device& target,
                              std::vector<std::string> flags) {
  const temporary_folder scratch;
  flags.insert(flags.end(),
               {google_benchmark_list_flag, out_flag + ("=" + (scratch.path() / "out").string())});
  return run_listing(flagged.without({out_flag}).command(target, flags));
}

std::vector<suite_case> cases_listed_in(const process_result& listed) {
  const std::vector<std::string> lines = google_benchmark_listing(listed.out);
  const std::vector<std::string> names = google_benchmark_case_names(lines);
  std::vector<suite_case> cases;
  cases.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i)
    cases.push_back({.name = names[i], .selector = {lines[i]}});
  return cases;
}

class google_benchmark_adapter : public batched_adapter {
 public:
  google_benchmark_adapter(const flagged_program& flagged, std::size_t listed_lines)
      : batched_adapter(flagged.without(
            {filter_flag, out_flag, "--benchmark_out_format", "--benchmark_format"})),
        listed_lines_(listed_lines) {}

 private:
  std::vector<std::string> names_kept_by(const std::string& filter, const device& target) const {
    return google_benchmark_listing(list_with_file(flagged_, target, {filter}).out);
  }

  process_request command_for(const std::vector<suite_case>& cases, const program_round& round,
                              const std::string& results_file) const override {
    process_request request = flagged_.command(
        round.target,
        {filter_for(cases), out_flag + ("=" + results_file), "--benchmark_out_format=json"});
    // Every release takes a bare number of seconds here.
    if (round.watch != nullptr) request.environment["BENCHMARK_MIN_TIME"] = "0.000001";
    request.environment["BENCHMARK_FORMAT"] = "json";
    return request;
  }

  bool writes_as_it_goes() const override { return true; }

  // The screen makes up for a file that is in the program's own format, or that a second call of
  // RunSpecifiedBenchmarks has rewritten.
  std::vector<foreign_round> read_results(const std::filesystem::path& results_file,
                                          const process_result& ended) const override {
    std::vector<foreign_round> found = google_benchmark_results_in(ended.out);
    try {
      if (std::error_code absent; file_size(results_file, absent) != 0)  // else nothing matched
        found.insert(found.begin(), read_foreign_results(results_file).front());
    } catch (const user_error&) {
      if (found.empty()) throw;
    }
    return found;
  }

  // What sets a case apart from its namesake is dropped when it runs without that one.
  std::string other_name_of(const suite_case& entry, bool /*ran_alone*/) const override {
    return stored_case_name(entry.selector.front());
  }

  // A case is listed when the filter asks for it, and not otherwise. Any other line is a banner.
  std::vector<suite_case> real_cases(const program_round& round,
                                     std::vector<suite_case> unreported) const override {
    const auto asked_for = names_kept_by(filter_for(unreported), round.target);
    const auto unasked = names_kept_by(filter_flag + std::string{"=^$"}, round.target);
    std::erase_if(unreported, [&](const suite_case& entry) {
      const std::string& line = entry.selector.front();
      const bool is_always_there = std::ranges::count(unasked, line) > 0;
      // A program may also set its own filter, and its cases then look like banners.
      if (is_always_there && unasked.size() == listed_lines_) {
        round.add_note(fmt::format("{} listed `{}`, which gave no result and may be no case",
                                   flagged_.program.path.filename().string(), line));
      }
      return is_always_there || std::ranges::count(asked_for, line) == 0;
    });
    return unreported;
  }

  case_result empty_result(const suite_case& entry) const override {
    const bool is_gpu_timed = has_name_part(entry.selector.front(), "manual_time");
    return {.name = entry.name,
            .kind = is_gpu_timed ? case_kind::gpu : case_kind::host,
            .method = methods::google_benchmark};
  }

  std::size_t listed_lines_;
};

}  // namespace

std::optional<case_listing> open_google_benchmark(listing_probe& probe) {
  process_result listed = probe.ask(google_benchmark_list_flag);
  if (!listed.succeeded() && (listed.out + listed.err).find(out_flag) != std::string::npos)
    listed = list_with_file(probe.flagged, probe.target, {});
  if (!listed.succeeded()) return std::nullopt;
  case_listing listing{.traits = {.start_seconds = listed.seconds},
                       .cases = cases_listed_in(listed)};
  listing.adapter = std::make_shared<google_benchmark_adapter>(probe.flagged, listing.cases.size());
  if (const auto whole = without_google_benchmark_filter(probe.flagged))
    listing.unfiltered_cases = cases_listed_in(list_with_file(*whole, probe.target, {}));
  return listing;
}

}  // namespace perfcheck
