#include "baselines/formats/foreign_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "baselines/record/case_name.hpp"
#include "baselines/record/json_writer.hpp"
#include "baselines/record/summaries.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

// Ids must stay the same in every release, so this does not follow the record format as it grows.
std::string fingerprint(const foreign_round& round) {
  json_writer json;
  json.array([&] {
    json.value(round.date);
    for (const case_result& result : round.cases) {
      json.value(result.name);
      json.value(name_of(result.status));
      json.value(result.message);
      for (const round_result& only : result.rounds) {
        only.samples_ns.empty() ? json.value(only.summary.median_ns) : json.value(only.samples_ns);
        json.value(only.counters);
      }
    }
  });
  return hash_text(json.text());
}

// Oldest first, then by fingerprint.
using round_order = std::pair<std::optional<timestamp_us>, std::string>;
using ordered_rounds = std::map<round_order, foreign_round>;

// What the rounds of one run share.
struct run_origin {
  std::string commit;
  bool dirty;
  std::string gpu;
  std::string driver;
  std::string card;
  std::string host;  // only where it stands for the card

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the default
  auto operator<=>(const run_origin&) const = default;
};

std::string chosen_key(const std::optional<std::string>& flag, const std::string& from_file) {
  return flag.value_or(from_file.empty() ? unspecified_key : from_file);
}

run_origin origin_of(const foreign_round& round, const import_keys& keys) {
  const bool names_commit = !keys.is_commit_given && !round.commit.empty();
  const bool host_serves = !keys.card && round.card.empty() && round.environment.contains("host");
  return {
      names_commit ? round.commit : keys.commit, names_commit && round.dirty,
      chosen_key(keys.gpu, round.gpu),           chosen_key(keys.driver, round.driver),
      chosen_key(keys.card, round.card),         host_serves ? round.environment.at("host") : ""};
}

void refuse_to_pool_models(const foreign_file& file) {
  for (const foreign_round& round : file.rounds) {
    if (round.gpu == file.rounds.front().gpu) continue;
    throw user_error(fmt::format(
        "{}: it holds results of two GPU models, {} and {}, which --gpu would pool; leave --gpu "
        "out, and each model gets a run of its own",
        file.name, file.rounds.front().gpu, round.gpu));
  }
}

std::string id_of(const run_header& header, const std::optional<timestamp_us>& date,
                  const ordered_rounds& rounds) {
  json_writer json;
  json.array([&] {
    json.value(std::vector{header.commit, header.branch, header.gpu, header.driver, header.card});
    json.value(date);
    for (const auto& [order, round] : rounds) json.value(order.second);
  });
  return hash_text(json.text());
}

// Two tools' times of one name are two things. So are a cold and a warm cache, and two problems.
void refuse_unlike_rounds(const std::vector<case_result>& cases, const case_result& added) {
  const case_result* known = find_case(cases, added.name);
  if (known == nullptr || known->rounds.empty() || added.rounds.empty()) return;
  const bool is_timed_alike = known->method == added.method && known->cache == added.cache;
  if (is_timed_alike && known->workload == added.workload) return;
  throw user_error(fmt::format(
      "the files measure {} {}, so they are not rounds of one run; import them one by one",
      added.name, is_timed_alike ? "with different parameters" : "in two ways"));
}

// A test's namesake may be in another of the run's files.
test_names name_tests(ordered_rounds& rounds) {
  test_names tests;
  std::vector<std::pair<case_result*, std::string>> full_names;
  for (auto& [order, round] : rounds) {
    for (case_result& result : round.cases) {
      if (!result.test_id.empty()) full_names.emplace_back(&result, add_test(tests, result));
    }
  }
  const auto case_names = case_names_of(tests);
  for (const auto& [result, full] : full_names) {
    result->name = case_names.at(full);
    result->test_id.clear();
  }
  return tests;
}

// Which executable each case came from. Namesakes of two executables are no rounds of one case.
class case_origins {
 public:
  void add(const foreign_round& round, std::vector<import_warning>& warnings) {
    if (round.executable.empty()) return;
    const auto own = std::filesystem::path{round.executable}.lexically_normal();
    for (const case_result& result : round.cases) {
      const std::filesystem::path& first = origins_.try_emplace(result.name, own).first->second;
      if (first == own) continue;
      if (first.filename() != own.filename()) {
        throw user_error(
            fmt::format("{} and {} both have a case named {}; import each one's files with a "
                        "--prefix of its own",
                        first.string(), own.string(), result.name));
      }
      // A copy in each job's workspace is the same program.
      if (std::exchange(has_warned_, true)) continue;
      warnings.push_back({.what = import_warning::doubt::shared_case,
                          .subject = result.name,
                          .executable = first,
                          .other_executable = own});
    }
  }

 private:
  std::map<std::string, std::filesystem::path> origins_;
  bool has_warned_ = false;
};

// Takes the results out of `rounds`.
run_record run_of_rounds(const run_origin& where, ordered_rounds& rounds, const import_keys& keys,
                         timestamp_us now) {
  run_record run{.header = {.commit = where.commit,
                            .branch = keys.branch,
                            .dirty = where.dirty,
                            .gpu = where.gpu,
                            .driver = where.driver,
                            .card = where.card}};
  run.header.id = id_of(run.header, keys.date, rounds);
  if (!where.host.empty()) run.header.card = where.host;  // after the id, which must not change
  run.details.tests = name_tests(rounds);
  std::optional<timestamp_us> date = keys.date;
  int index = 0;
  for (auto& [order, round] : rounds) {
    if (!date) date = round.date;
    run.details.environment.merge(round.environment);
    run.details.peak_bytes_per_second =
        std::max(run.details.peak_bytes_per_second, round.peak_bytes_per_second);
    for (case_result& result : round.cases) {
      refuse_unlike_rounds(run.cases, result);
      merge_round(run.cases, std::move(result), index);
    }
    ++index;
  }
  run.header.date = date.value_or(now);
  run.details.settings["rounds"] = std::to_string(index);
  for (case_result& result : run.cases) {
    result.median_ns = pooled_median_ns(result.rounds);
    run.details.planned_cases.push_back(result.name);
  }
  return run;
}

}  // namespace

foreign_runs runs_of_files(std::vector<foreign_file> files, const import_keys& keys,
                           timestamp_us now) {
  foreign_runs made;
  std::map<run_origin, ordered_rounds> groups;
  std::map<run_origin, case_origins> origins;
  for (foreign_file& file : files) {
    if (keys.gpu) refuse_to_pool_models(file);
    for (foreign_round& round : std::exchange(file.rounds, {})) {
      for (const import_warning& warning : round.warnings)
        made.warnings.emplace_back(warning).file = file.name;
      for (case_result& result : round.cases) result.name.insert(0, keys.prefix);
      const run_origin where = origin_of(round, keys);
      origins[where].add(round, made.warnings);
      ordered_rounds& rounds = groups[where];
      round_order order{round.date, fingerprint(round)};
      // A copy is no new evidence, and would make the rounds look free of noise.
      if (rounds.try_emplace(std::move(order), std::move(round)).second) continue;
      made.warnings.push_back({.what = import_warning::doubt::repeated_results, .file = file.name});
    }
  }
  for (auto& [where, rounds] : groups) {
    made.runs.push_back(run_of_rounds(where, rounds, keys, now));
  }
  return made;
}

}  // namespace perfcheck
