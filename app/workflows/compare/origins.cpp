#include "app/workflows/compare/origins.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <map>
#include <optional>
#include <span>

#include "app/project/quantities.hpp"
#include "app/workflows/compare/confirm.hpp"
#include "app/workflows/paired/bisect.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/record/quoting.hpp"
#include "reports/comparison/wording.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// With the GPU model, it is what an answer is stored under.
std::string bisected_question(const case_verdict& row) {
  return fmt::format("{}..{} {} of {}", row.began->last_good, row.began->first_bad,
                     row.metric.text(), row.name);
}

struct bisect_attempt {
  slowdown_origin origin;
  double seconds_allowed = 0;
};

class stored_origins {
 public:
  explicit stored_origins(const database& results) {
    for (const stored_run& run : results.runs()) {
      if (run.header.purpose != run_purpose::paired || run.header.pairing || !run.exclusion.empty())
        continue;
      auto settings = results.details(run).settings;
      const auto status = enum_named<origin_status>(settings["bisection"]);
      if (!status || !is_full_hash(settings["good"]) || !is_full_hash(run.header.commit)) continue;
      attempts_[{run.header.gpu, settings["bisected"]}].push_back(
          {{*status, settings["good"], run.header.commit},
           std::strtod(settings["seconds_allowed"].c_str(), nullptr)});
    }
  }

  static run_record record_of(const bisect_attempt& attempt, const case_verdict& row,
                              const device& target) {
    run_record run{.header = {.id = random_id(),
                              .purpose = run_purpose::paired,
                              .date = current_time(),
                              .commit = attempt.origin.bad,
                              .gpu = target.model,
                              .driver = target.driver,
                              .card = target.id,
                              .filter = exact_filter(row.name)}};
    run.details.settings = {{"bisected", bisected_question(row)},
                            {"bisection", std::string{name_of(attempt.origin.status)}},
                            {"good", attempt.origin.good},
                            {"seconds_allowed", fmt::format("{:.0f}", attempt.seconds_allowed)}};
    return run;
  }

  std::span<const bisect_attempt> attempts_for(const case_verdict& row) const {
    const auto found =
        row.began ? attempts_.find({row.gpu, bisected_question(row)}) : attempts_.end();
    if (found == attempts_.end()) return {};
    return found->second;
  }

  // The row that a finding is bisected by, if any can be. Its rows change places from night to
  // night, so one that was tried before comes first.
  const case_verdict* row_of(const finding& found, const comparison& result) const {
    const case_verdict* first = nullptr;
    for (const std::size_t i : found.rows) {
      const case_verdict& row = result.cases[i];
      if (!attempts_for(row).empty()) return &row;
      if (first == nullptr && row.verdict == verdict_kind::regressed && row.began &&
          is_full_hash(row.began->last_good) && is_full_hash(row.began->first_bad) &&
          row.began->last_good != row.began->first_bad)
        first = &row;
    }
    return first;
  }

 private:
  // By GPU model and question, oldest first.
  std::map<std::pair<std::string, std::string>, std::vector<bisect_attempt>> attempts_;
};

bool are_alike(const slowdown_origin& one, const slowdown_origin& other) {
  return one.status == other.status && one.good == other.good && one.bad == other.bad;
}

// Without an answer, a bisection goes on until it gets no further than the time before. Then only
// far more time is a reason to try again. What made one fail may have been mended on any day.
bool is_worth_trying(std::span<const bisect_attempt> attempts, double seconds_left) {
  if (attempts.empty()) return true;
  const auto& [last, seconds_allowed] = attempts.back();
  using enum origin_status;
  if (last.status == named || last.status == several_suspects) return false;
  return last.status == failed || attempts.size() == 1 ||
         !are_alike(last, attempts.rbegin()[1].origin) ||
         (last.status == out_of_time && seconds_left > 1.5 * seconds_allowed + 1);
}

// Interrupts this process when the time is up, so that even a build stops as it would on Ctrl-C.
class interrupting_timer {
 public:
  explicit interrupting_timer(double seconds) {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGTERM;
    const auto nanoseconds = static_cast<std::int64_t>(seconds * 1e9) + 1;  // 0 would disarm it
    const itimerspec when{.it_value = {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000}};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0 ||
        timer_settime(timer_, 0, &when, nullptr) != 0)
      throw system_failure("cannot set a timer");
  }
  ~interrupting_timer() { timer_delete(timer_); }
  interrupting_timer(const interrupting_timer&) = delete;
  interrupting_timer& operator=(const interrupting_timer&) = delete;

  double seconds_left() const {
    itimerspec left{};
    timer_gettime(timer_, &left);
    return static_cast<double>(left.it_value.tv_sec) +
           static_cast<double>(left.it_value.tv_nsec) / 1e9;
  }

 private:
  timer_t timer_{};
};

// Keeps `origin` at what has been shown so far, so that it holds however the bisection ends.
void narrow_origin(slowdown_origin& origin, const project& here, bisect_request request) {
  request.good = origin.good;
  request.bad = origin.bad;
  std::string start;
  request.on_probe = [&](const bisect_probe& probe) {
    if (start.empty()) start = probe.baseline;
    if (probe.baseline != start || probe.commit == request.bad) return;
    if (probe.finding == probe_finding::slower) origin.bad = probe.commit;
    if (probe.finding != probe_finding::not_slower) return;
    origin.good = probe.commit;
    const bool was_reverted = here.git->merge_base(origin.bad, origin.good) == origin.bad;
    if (was_reverted) origin.bad = request.bad;
  };
  try {
    const bisection found = bisect_case(here, request);
    origin.status = origin_status::not_reproduced;
    if (found.suspects.empty()) return;
    origin = {found.outcome == bisect_outcome::commit ? origin_status::named
                                                      : origin_status::several_suspects,
              found.last_good, found.suspects.back().hash};
  } catch (const user_error& cause) {
    print_warning(std::string{"the bisection failed: "} + cause.what());
    origin.status = origin_status::failed;
  }
}

void bisect_finding(const case_verdict& row, std::span<const bisect_attempt> attempts,
                    const project& here, const device& target, bisect_request& request,
                    double seconds_left) {
  slowdown_origin origin{origin_status::out_of_time,
                         attempts.empty() ? row.began->last_good : attempts.back().origin.good,
                         attempts.empty() ? row.began->first_bad : attempts.back().origin.bad};
  request.case_name = row.name;
  request.metric = row.metric;
  request.pairs.measure.device = target.is_host ? "host" : target.id;
  const auto keep = [&] {
    if (origin.status == origin_status::failed && !attempts.empty() &&
        are_alike(origin, attempts.back().origin))
      return;
    database::open_for_writing(here.database_path)
        .add({stored_origins::record_of({origin, seconds_left}, row, target)});
  };
  print_note(
      fmt::format("bisecting {} in {:.10}..{:.10}", case_title(row), origin.good, origin.bad));
  try {
    narrow_origin(origin, here, request);
  } catch (const interrupted_error&) {
    keep();
    throw;
  }
  keep();
  // One commit often slows many cases.
  if (origin.status == origin_status::named) request.likely.insert({origin.good, origin.bad});
}

void describe_culprit(slowdown_origin& origin, const repository& git) {
  const process_result shown = git.run({"log", "-1", "--no-show-signature", "--encoding=UTF-8",
                                        "--format=%aN%n%s", origin.bad, "--"});
  const std::size_t line_end = shown.out.find('\n');
  if (!shown.succeeded() || line_end == std::string::npos) return;
  origin.author = shown.out.substr(0, line_end);
  origin.subject = trim(std::string_view{shown.out}.substr(line_end));
}

void aim_at_origin(case_verdict& row, const slowdown_origin& origin) {
  if (row.step.kind != step_kind::bisect) return;
  row.step.good = origin.good;
  row.step.bad = origin.bad;
  if (origin.status != origin_status::named) return;
  const bool can_profile = row.is_duration() && row.method.can_be_profiled();
  row.step.kind = can_profile ? step_kind::profile : step_kind::none;
}

}  // namespace

double parse_bisect_budget(const std::string& text) {
  return RE2::FullMatch(text, "0+[smh]?") ? 0 : parse_seconds(text, "--bisect-budget");
}

void bisect_findings(const comparison& result, const project& here, const paired_request& pairs,
                     const gate_policy& policy, double budget_seconds) {
  if (!here.git || result.findings.empty()) return;
  const stored_origins stored{database::open_for_reading(here.database_path)};
  std::map<std::string, device> devices;  // by GPU model
  for (const platform_comparison& platform : result.platforms) {
    try {
      if (platform.outcome == outcome_kind::fail)
        devices[platform.gpu] = device_to_confirm_on(*platform.candidate, pairs.measure);
    } catch (const user_error& cause) {
      print_warning(std::string{"not bisected: "} + cause.what());
    }
  }
  bisect_request request{.pairs = pairs, .policy = policy};
  request.pairs.skip_storing = true;

  const interrupt_scope interrupts;
  std::optional<interrupting_timer> timer{budget_seconds};
  try {
    for (const finding& found : result.findings) {
      const case_verdict* row = stored.row_of(found, result);
      if (row == nullptr || !devices.contains(row->gpu)) continue;
      if (const auto attempts = stored.attempts_for(*row);
          is_worth_trying(attempts, timer->seconds_left())) {
        bisect_finding(*row, attempts, here, devices.at(row->gpu), request, timer->seconds_left());
        throw_if_interrupted();
      }
    }
    timer.reset();  // its signal must not arrive after the next line
    throw_if_interrupted();
  } catch (const interrupted_error&) {
    if (timer && timer->seconds_left() > 0) throw;
    print_note("the time for bisecting is up");
  }
}

void recall_origins(comparison& result, const project& here, const database& results) {
  if (result.findings.empty()) return;
  const stored_origins stored{results};
  std::map<std::string, slowdown_origin> described;  // by commit
  for (finding& found : result.findings) {
    const case_verdict* row = stored.row_of(found, result);
    if (row == nullptr || stored.attempts_for(*row).empty()) continue;
    slowdown_origin& origin = found.origin.emplace(stored.attempts_for(*row).back().origin);
    if (origin.status == origin_status::named && here.git) {
      const auto [known, is_new] = described.try_emplace(origin.bad, origin);
      if (is_new) describe_culprit(known->second, *here.git);
      origin.subject = known->second.subject;
      origin.author = known->second.author;
    }
    for (const std::size_t i : found.rows) {
      case_verdict& each = result.cases[i];
      if (each.began && each.began->first_bad == row->began->first_bad) aim_at_origin(each, origin);
    }
  }
}

}  // namespace perfcheck
