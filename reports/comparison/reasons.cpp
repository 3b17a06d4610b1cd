#include "reports/comparison/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/footprint/cause_wording.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::string tenths_of_percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string margin_words(const case_verdict& row) {
  const std::string size = tenths_of_percent(row.margin.value_or(0));
  switch (row.reason.basis) {
    case margin_basis::threshold: return "the threshold of " + size;
    case margin_basis::noise: return "this case's noise margin of " + size;
    case margin_basis::one_round:
      return fmt::format("the conservative margin of {} for one round a side", size);
    case margin_basis::unfamiliar_card:
      return fmt::format("the margin of {} for a card that is not yet known", size);
    case margin_basis::short_history: break;
  }
  return fmt::format(
      "the margin of {} for a {} case with little history", size,
      name_of(row.is_elapsed() ? case_kind::host : row.reason.former_kind.value_or(row.kind)));
}

std::string rename_hint(const case_verdict& row) {
  const verdict_reason& reason = row.reason;
  if (reason.likely_new_name.empty() || !row.baseline_value) return "";
  return fmt::format(
      "; it may have been renamed to {}, which is new{} and reads {} against its {}",
      reason.likely_new_name, reason.has_successors_kernels ? ", launches the same kernels" : "",
      format_level(*row.baseline_value * (1 + reason.successors_slowdown), row.method),
      format_level(*row.baseline_value, row.method));
}

std::string across(const case_verdict& row, const std::string& other) {
  if (row.verdict == verdict_kind::unchanged) return "compared with " + other;
  return row.blocks_pass
             ? fmt::format("looks worse, but the baseline is from {}, which could be the cause",
                           other)
             : fmt::format("the baseline is from {}, which could hide a slowdown", other);
}

std::string within_wide_margin(const case_verdict& row) {
  const std::string must_see = tenths_of_percent(row.reason.must_see);
  if (row.verdict == verdict_kind::unchanged) {
    return fmt::format("a slowdown of {} would have stood out, but red takes {}", must_see,
                       margin_words(row));
  }
  if (row.blocks_pass) return "looks worse, but red takes " + margin_words(row);
  return fmt::format("a slowdown of {} cannot be ruled out within {}", must_see, margin_words(row));
}

std::string why_not_measured(absence why) {
  if (why == absence::lost_shard) return "it may be in a shard that was not handed in";
  if (why == absence::cut_short) return "the run ended before it";
  return "a filter left it out, and it did not pass when it was last looked at";
}

std::string main_reason(const case_verdict& row) {
  const verdict_reason& reason = row.reason;
  const auto quoted_or = [&](const char* otherwise) {
    return reason.quoted.empty() ? otherwise : reason.quoted;
  };
  using enum reason_code;
  switch (reason.code) {
    case kind_changed: return "its time is unchanged";
    case within_margin: return "within " + margin_words(row);
    case faster: return "better by more than " + margin_words(row);
    case slower: return "worse by more than " + margin_words(row);
    case creep: return "worse by more than " + margin_words(row) + ", reached in small steps";
    case open_regression:
      return row.blocks_pass
                 ? "a regression was open before this run, which cannot show that it is fixed"
                 : "the regression is still there; neither fixed nor accepted";
    case accepted: return reason.quoted;
    case other_card: return across(row, "another card");
    case other_driver:
      if (reason.baseline_driver == row.driver) return across(row, "an earlier change of driver");
      return across(row, fmt::format("driver {}, not {}", reason.baseline_driver, row.driver));
    case other_method: return across(row, "another timing method or cache mode");
    case driver_slowdown:
      if (reason.baseline_driver == row.driver && !reason.is_timed_alike) {
        return fmt::format("the timing method did it: the same code reads {} worse than before",
                           tenths_of_percent(row.change.value_or(0)));
      }
      return fmt::format("the driver did it: the same code is {} worse on driver {} than on {}",
                         tenths_of_percent(row.change.value_or(0)), row.driver,
                         reason.baseline_driver);
    case same_inputs:
      if (row.verdict == verdict_kind::unchanged)
        return "its inputs stayed the same, so the machine or chance made the difference";
      return row.blocks_pass ? "it became slower while its inputs stayed the same, so the machine "
                               "or chance is the cause"
                             : within_wide_margin(row);
    case lucky_baseline:
      return "worse than the baseline, but that is one run, and the runs before it were as slow";
    case one_round:
    case short_history:
    case noisy: return within_wide_margin(row);
    case disturbed: return "the run was disturbed: " + reason.quoted;
    case new_case: return "the baseline has no result for it";
    case case_failed: return quoted_or("it failed");
    case absent: return "the baseline has it, and the candidate does not" + rename_hint(row);
    case kernel_gone:
      return "the candidate no longer launches it; what replaced it is judged in the ranges and "
             "sums";
    case kernel_replaced:
      return "it was slower, and other kernels have taken its place; record which of them it "
             "became with a [[rename]], or else its removal";
    case small_kernel:
      return "it has under 2% of its range's time, so it is judged only as part of that";
    case less_backlog:
      return "faster kernels now hide less of its host code, and the whole program has gained";
    case command_failed: return fmt::format("its command, {}, failed", reason.quoted);
    case no_footprint:
      return "it is gated, and a side has no footprint; the run's notes say why, unless footprints "
             "were off";
    case counter_absent: return "the case no longer reports this gated counter";
    case newly_skipped: return "it is now skipped: " + quoted_or("no reason given");
    case skipped: return quoted_or("it was skipped");
    case removed:
      return "its removal is recorded" + (reason.quoted.empty() ? "" : ": " + reason.quoted);
    case not_measured: return why_not_measured(reason.why_absent);
    case same_code: return "both sides ran the same code, and their one pair of rounds agrees";
    case paired_same: return fmt::format("no slowdown over {} pairs of rounds", reason.pairs);
    case paired_faster: return fmt::format("better over {} pairs of rounds", reason.pairs);
    case paired_slower: return fmt::format("worse over {} pairs of rounds", reason.pairs);
    case paired_looks_slower:
      return fmt::format("looks worse, but {} pairs cannot prove it", reason.pairs);
    case paired_too_noisy:
      return fmt::format("too noisy to tell from {} pairs of rounds", reason.pairs);
    case method_changed: return "the two sides differ in timing method or cache mode";
    case other_workload:
      if (reason.is_upgrades_doing)
        return "its workload is not the baseline's, so no time can show what an upgrade did";
      return std::string{
                 row.paired
                     ? "the two commits cannot be given the same workload or parameters"
                     : "its workload is not the baseline's, and no pairs have joined the two"} +
             ", so its code was not checked; an argument or variable that does not change the "
             "problem belongs in `not_workload`";
    case other_count:
      return "the program now prints another number of values for this case, so this position "
             "may be another problem, and was not checked";
    case implausible_gain:
      return "it reads over 200 times better, which is more likely another unit or skipped work "
             "than a speed-up; check `unit`, or accept the gain if it is real";
    case unlike_commas:
      return "one output had a decimal comma, and another's comma was taken to stand between "
             "thousands, so the two cannot be compared; set `decimal_mark`";
    case few_digits:
      return fmt::format(
          "the printed numbers have too few digits to tell: their last ones leave {} open; print "
          "more",
          tenths_of_percent(reason.rounding));
    case baseline_failed: return "the baseline could not run it: " + reason.quoted;
    case failed_on_both_sides: return "it fails on the baseline too: " + reason.quoted;
  }
  return "";
}

std::string change_of_kind(case_kind before, case_kind now) {
  const bool waits = before == case_kind::device && now == case_kind::transfer;
  return fmt::format("; it was a {} case and is now a {} case{}", name_of(before), name_of(now),
                     waits ? ", so it now synchronises or copies" : "");
}

std::string change_of_clock(const clock_change& clock) {
  return fmt::format(
      "; the SM clock {} from {:.0f} to {:.0f} MHz, which can account for most of the change",
      clock.candidate_mhz < clock.baseline_mhz ? "fell" : "rose", clock.baseline_mhz,
      clock.candidate_mhz);
}

const char* way_to_quiet(noise_source source, timing_method method) {
  using enum noise_source;
  switch (source) {
    case few_rounds: return "measure more rounds";
    case busy_host: return "give it idle cores of its own, as with `taskset`";
    case waits_for_host: return "take synchronisation and pageable copies out of the timed call";
    case copies:
      if (method.is_traced())
        return "leave out its copies with `kernels = [\"*\"]`, as its command's /kernels case does";
      return "time its kernels apart from its copies, or bind it to the card's NUMA node";
    case sm_clock:
      return "steady the SM clock, which differs between its rounds: cool the card or lock its "
             "clocks";
    case short_case: return "time it with .batched(), as it is very short";
    case samples: return "raise its .time_budget(), as its samples scatter";
    case between_processes:
      return "give it more rounds with `run --budget` or --rounds, as it differs from process to "
             "process";
    case between_runs: return "measure it in pairs, as its rounds agree better than its history";
  }
  return "";
}

}  // namespace

double idle_share(const case_verdict& row) {
  return std::clamp(row.reason.idle->candidate_ns / *row.candidate_value, 0.0, 1.0);
}

std::string reason_text(const case_verdict& row) {
  const verdict_reason& reason = row.reason;
  std::string text = main_reason(row);
  if (reason.has_older_library)
    text += "; one side links an older perfcheck library, so rebuild it with the other's";
  if (reason.too_small_acceptance > 0) {
    text +=
        fmt::format("; that is more than the {:.4g}% accepted", 100 * reason.too_small_acceptance);
  }
  if (reason.unattributed > 0) {
    text += fmt::format("; a further {} came with a change of driver, method, workload or card",
                        tenths_of_percent(reason.unattributed));
  }
  if (reason.is_upgrades_doing)
    text += "; pairs clear the code, but a dependency has changed since the baseline's run";
  if (reason.refuted > 0) {
    text +=
        fmt::format("; the stored run read {} worse, and the rest came from its card or its night",
                    tenths_of_percent(reason.refuted));
  }
  if (!row.paired && reason.pairs > 0)
    text += fmt::format("; {} pairs of rounds did not settle it", reason.pairs);
  if (reason.idle && row.candidate_value) {
    text += fmt::format("; the GPU is idle for {:.0f}% of it", 100 * idle_share(row));
  }
  if (reason.former_kind) text += change_of_kind(*reason.former_kind, row.kind);
  if (reason.clock) text += change_of_clock(*reason.clock);
  if (reason.noise)
    text += fmt::format("; to make it quieter, {}", way_to_quiet(*reason.noise, row.method));
  if (!reason.unlike_values.empty()) text += "; " + reason.unlike_values;
  return text;
}

std::string likely_cause_text(const cause_list& causes) {
  return "likely cause: " + causes_text(causes);
}

std::string cause_text(const case_verdict& row) {
  if (!row.causes) return "";
  if (!row.is_suspect()) {
    if (!row.uses_more) return "";
    cause_list growth = *row.causes;
    std::erase_if(growth, [](const footprint_cause& each) {
      return !is_amount_of_use(each.quantity) || !each.is_growth();
    });
    return "it uses more: " + causes_text(growth);
  }
  if (!row.causes->empty()) return likely_cause_text(*row.causes);
  if (is_host_time(row.metric, row.method))
    return "it launches and waits no more often: look at the Python code, or the machine";
  const auto lacks_code = [](const launched_kernel& kernel) { return kernel.code_hash.empty(); };
  if (std::ranges::any_of(row.baseline_footprint->kernels, lacks_code) ||
      std::ranges::any_of(row.candidate_footprint->kernels, lacks_code))
    return "its footprint is the same, but the code of a kernel was not seen";
  return "its footprint is the same: look at the input, the host code or the card";
}

bool is_worth_telling(const case_verdict& row) {
  return row.reason.former_kind || row.reason.has_older_library || row.reason.clock ||
         !row.reason.unlike_values.empty() || row.reason.idle ||
         (row.verdict != verdict_kind::improved && row.verdict != verdict_kind::added &&
          row.verdict != verdict_kind::unchanged);
}

}  // namespace perfcheck
