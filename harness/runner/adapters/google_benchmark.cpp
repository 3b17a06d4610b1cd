#include "baselines/formats/google_benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "baselines/record/case_name.hpp"
#include "baselines/record/quoting.hpp"
#include "baselines/record/summaries.hpp"
#include "harness/runner/adapters/batched_adapter.hpp"
#include "harness/runner/adapters/google_benchmark_listing.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr const char* filter_flag = "--benchmark_filter";
constexpr const char* out_flag = "--benchmark_out";
constexpr const char* format_flag = "--benchmark_format";
constexpr const char* time_flag = "--benchmark_min_time";
constexpr const char* warm_up_flag = "--benchmark_min_warmup_time";
constexpr const char* time_variable = "BENCHMARK_MIN_TIME";
constexpr const char* warm_up_variable = "BENCHMARK_MIN_WARMUP_TIME";

// Whether its code sets one of these, which its name then shows.
bool has_setting(const suite_case& entry, std::initializer_list<const char*> settings) {
  return std::ranges::any_of(settings, [&](const char* setting) {
    return entry.selector.front().find(fmt::format("/{}:", setting)) != std::string::npos;
  });
}

bool says_how_long_to_measure(const flagged_program& flagged) {
  const auto is_set = [&](const char* variable) {
    return environment_variable(variable) || flagged.program.environment.contains(variable);
  };
  return flagged.has(time_flag) || flagged.has(warm_up_flag) || is_set(time_variable) ||
         is_set(warm_up_variable);
}

// The tool's time is a mean over half a second or more. A short round may miss a rare stall in it,
// a slow start or a sinking clock. So a case's first rounds are by the tool's own rule, and short
// ones follow only while all agree: the level stays, and with it the method.
struct rounds_so_far {
  std::vector<double> own_rule_ns;
  std::vector<double> short_ns;

  bool is_near_level(double round_ns, double tolerance) const {
    return std::abs(round_ns / summarize(own_rule_ns).median_ns - 1) <= tolerance;
  }

  // One round alone may lack a stall that comes at random.
  bool is_steady(double tolerance) const {
    constexpr std::size_t fewest_by_own_rule = 3;
    return own_rule_ns.size() >= fewest_by_own_rule &&
           std::ranges::all_of(own_rule_ns,
                               [&](double each) { return is_near_level(each, tolerance); });
  }
};

// A few long calls are all that the tool's own rule takes. And a counter, such as a peak or a
// total, may depend on the number of calls.
bool suits_short_rounds(const case_result& result, const short_round_terms& terms) {
  constexpr double longest_call_ns = 1e8;
  return level_ns(result) < longest_call_ns &&
         std::ranges::none_of(result.rounds.front().counters, [&](const auto& counter) {
           return terms.gated_counters.contains(counter.first);
         });
}

std::string filter_for(const std::vector<suite_case>& cases) {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const suite_case& entry : cases) names.push_back(entry.selector.front());
  return fmt::format("{}={}", filter_flag, filter_for_names(names));
}

// A program that brings a file reporter of its own does nothing without a file.
process_result list_with_file(const flagged_program& flagged, const device& target,
                              std::vector<std::string> flags) {
  const temporary_folder scratch;
  flags.insert(flags.end(),
               {google_benchmark_list_flag, out_flag + ("=" + (scratch.path() / "out").string())});
  return run_listing(flagged.without({out_flag}).command(target, flags));
}

std::vector<listed_line> lines_listed_by(const flagged_program& program, const device& target) {
  const flagged_program flagged = program.without({format_flag});
  return find_listed_cases([&](const std::optional<std::string>& filter) {
    if (!filter) return list_with_file(flagged, target, {}).out;
    return list_with_file(flagged.without({filter_flag}), target, {filter_flag + ("=" + *filter)})
        .out;
  });
}

std::vector<suite_case> cases_of_lines(const std::vector<listed_line>& lines) {
  std::vector<std::string> texts;
  texts.reserve(lines.size());
  for (const listed_line& line : lines) texts.push_back(valid_utf8(line.text));
  const std::vector<std::string> names = google_benchmark_case_names(texts);
  std::vector<suite_case> cases;
  cases.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i)
    cases.push_back({.name = names[i], .selector = {lines[i].text}});
  return cases;
}

class google_benchmark_adapter : public batched_adapter {
 public:
  google_benchmark_adapter(const flagged_program& flagged, std::vector<listed_line> lines)
      : batched_adapter(
            flagged.without({filter_flag, out_flag, "--benchmark_out_format", format_flag})),
        lines_(std::move(lines)) {}

  // A case with a time of its own runs for however many calls fit into that.
  footprint_pass take_footprint_alone(const program_round& untimed,
                                      const suite_case& entry) const override {
    if (has_setting(entry, {"min_time", "min_warmup_time"})) return {};
    return batched_adapter::take_footprint_alone(untimed, entry);
  }

 private:
  bool is_short(const program_round& round, const suite_case& entry) const {
    const short_round_terms& terms = *round.short_rounds;
    return !terms.heavy_cases.contains(entry.name) &&
           rounds_[entry.name].is_steady(terms.tolerance);
  }

  process_request command_for(const program_round& round, const std::vector<suite_case>& cases,
                              tool_task task, const std::string& results_file) const override {
    const flagged_program flagged =
        task == tool_task::call_once ? flagged_.without({time_flag, warm_up_flag}) : flagged_;
    process_request request = flagged.command(
        round.target,
        {filter_for(cases), out_flag + ("=" + results_file), "--benchmark_out_format=json"});
    // Every release takes a bare number of seconds here.
    if (task != tool_task::measure) {
      request.environment[time_variable] = "0.000000001";
      request.environment[warm_up_variable] = "0";
    } else if (is_short(round, cases.front())) {
      request.environment[time_variable] = "0.03";
      request.environment[warm_up_variable] = "0.005";
    }
    request.environment["BENCHMARK_FORMAT"] = "json";
    return request;
  }

  std::string kind_of_process(const program_round& round, const suite_case& entry) const override {
    return is_short(round, entry) ? "short" : "own rule";
  }

  bool proves_heavy(const program_round& round, const suite_case& entry, const case_result& result,
                    const foreign_round& /*part*/) const override {
    rounds_so_far& own = rounds_[entry.name];
    if (is_short(round, entry)) {
      own.short_ns.push_back(level_ns(result));
      return !own.is_near_level(summarize(own.short_ns).median_ns, round.short_rounds->tolerance);
    }
    if (!says_how_long_to_measure(flagged_) &&
        !has_setting(entry, {"min_time", "min_warmup_time", "iterations"}) &&
        suits_short_rounds(result, *round.short_rounds))
      own.own_rule_ns.push_back(level_ns(result));
    return false;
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
    return stored_case_name(valid_utf8(entry.selector.front()));
  }

  // The name of a result that none of the listed lines stands for; empty if there is none.
  std::string unlisted_result(const std::vector<foreign_round>& found) const {
    std::set<std::string> listed;
    for (const suite_case& entry : cases_of_lines(lines_))
      listed.insert({entry.name, other_name_of(entry, true)});
    for (const foreign_round& part : found) {
      for (const case_result& result : part.cases) {
        if (!listed.contains(result.name)) return result.name;
      }
    }
    return "";
  }

  std::optional<std::string> why_unreported(const program_round& round, const suite_case& entry,
                                            const std::vector<foreign_round>& found,
                                            const process_result& ended) const override {
    const std::string& text = entry.selector.front();
    if (!std::ranges::find(lines_, text, &listed_line::text)->is_always_there) {
      const std::string listed = list_with_file(flagged_, round.target, {filter_for({entry})}).out;
      if (listed.find(text + '\n') != std::string::npos) return "";
      return std::string{"another process has no case of that name; "} + lasting_name_advice;
    }
    if (const std::string other = unlisted_result(found); !other.empty()) {
      return fmt::format(
          "it reported {}, which it did not list; {}, and any text before the list "
          "must end its line",
          other, lasting_name_advice);
    }
    if (holds_console_row(ended.out, text))
      return "its result is only in the table on the screen; call RunSpecifiedBenchmarks once";
    // No filter tells such a program's cases from its banners, but only those come again as it
    // measures.
    const bool has_own_filter = std::ranges::all_of(lines_, &listed_line::is_always_there);
    if (has_own_filter && !holds_message(ended.out, text)) return "";
    return std::nullopt;
  }

  case_result empty_result(const program_round& /*round*/, const suite_case& entry) const override {
    const bool is_gpu_timed = has_name_part(entry.selector.front(), "manual_time");
    return {.name = entry.name,
            .kind = is_gpu_timed ? case_kind::gpu : case_kind::host,
            .method = methods::google_benchmark};
  }

  std::vector<listed_line> lines_;
  mutable std::map<std::string, rounds_so_far> rounds_;
};

}  // namespace

std::optional<case_listing> open_google_benchmark(listing_probe& probe) {
  process_result listed = probe.ask(google_benchmark_list_flag);
  if (!listed.succeeded() && (listed.out + listed.err).find(out_flag) != std::string::npos)
    listed = list_with_file(probe.flagged, probe.target, {});
  if (!listed.succeeded()) return std::nullopt;
  // That answer is not used: a first start may print more than later ones, as when it fills a
  // cache.
  const std::vector<listed_line> lines = lines_listed_by(probe.flagged, probe.target);
  case_listing listing{.adapter = std::make_shared<google_benchmark_adapter>(probe.flagged, lines),
                       .traits = {.start_seconds = listed.seconds},
                       .cases = cases_of_lines(lines)};
  if (const auto whole = without_google_benchmark_filter(probe.flagged))
    listing.unfiltered_cases = cases_of_lines(lines_listed_by(*whole, probe.target));
  return listing;
}

}  // namespace perfcheck
