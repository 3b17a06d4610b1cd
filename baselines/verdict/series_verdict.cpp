#include "baselines/verdict/series_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "baselines/record/shell_word.hpp"
#include "baselines/verdict/advice.hpp"

namespace perfcheck {
namespace {

std::string flags_selecting(const case_verdict& row) {
  return fmt::format("{}--filter {}", row.driver == host_driver ? "--device host " : "",
                     shell_word(exact_filter(row.name)));
}

// Puts one finding into words.
class finding_writer {
 public:
  finding_writer(case_verdict& row, const series_question& question, const series_finding& finding,
                 const verdict_context& context)
      : row_(row),
        question_(question),
        finding_(finding),
        found_(finding.judged.found),
        context_(context),
        scale_(question.rule.scale) {}

  void write() {
    write_figures();
    if (finding_.judged.accepted_by && found_.is_slow()) {
      conclude(verdict_kind::accepted, "accepted",
               context_.policy->acceptances[finding_.judged.accepted_by->entry].reason);
    } else if (found_.standing == run_standing::slower) {
      write_regression();
    } else if (found_.standing == run_standing::seems_slower) {
      write_suspicion();
    } else if (found_.standing == run_standing::faster) {
      conclude(verdict_kind::improved, "faster", "better by more than " + margin_words());
    } else {
      write_no_change();
    }
    note_change_of_kind();
  }

 private:
  const run_header& header_of(const observation& run) const { return (*context_.runs)[run.run]; }
  std::string percent(double difference) const {
    return fmt::format("{:.1f}%", 100 * scale_.change_of(difference));
  }

  void conclude(verdict_kind verdict, std::string code, std::string reason) {
    row_.verdict = verdict;
    row_.reason_code = std::move(code);
    row_.reason = std::move(reason);
  }

  void write_figures() {
    const bool is_red = found_.standing == run_standing::slower && !finding_.judged.accepted_by;
    const double baseline = found_.reference.level.score + (is_red ? found_.reference.doubt : 0);
    const double excess = question_.runs.back().score - baseline;
    row_.baseline_commit = header_of(found_.reference.witness).commit;
    row_.baseline_run = header_of(found_.reference.witness).id;
    row_.baseline_value = scale_.measured_of(baseline);
    row_.margin = scale_.change_of(found_.red_margin.value_or(found_.notice_margin));
    if (row_.baseline_value > 0 || row_.baseline_value == row_.candidate_value) {
      row_.change = std::round(scale_.change_of(excess) * 1e12) / 1e12 + 0.0;
      row_.interval = {scale_.change_of(excess - found_.gap.half_interval - 1e-12),
                       scale_.change_of(excess + found_.gap.half_interval + 1e-12)};
    }
    if (finding_.open) {
      const run_header& first_bad = header_of(finding_.open->runs.front());
      row_.began = {header_of(finding_.open->last_good).commit, first_bad.commit, first_bad.date};
    }
  }

  std::string margin_words() const {
    const std::string size = percent(found_.red_margin.value_or(found_.notice_margin));
    if (found_.reference.other_cards && found_.red_margin > found_.gap.margin) {
      return fmt::format("the margin of {} for a card without results of its own", size);
    }
    switch (found_.gap.basis) {
      case margin_basis::threshold: return "the threshold of " + size;
      case margin_basis::noise: return "this case's noise margin of " + size;
      case margin_basis::one_round:
        return fmt::format("the conservative margin of {} for one round a side", size);
      case margin_basis::short_history: break;
    }
    return fmt::format("the margin of {} for a {} case with little history", size,
                       name_of(found_.reference.level.kind));
  }

  // The code and the words for what sets the baseline's bench apart.
  std::pair<std::string, std::string> other_bench() const {
    const observation& witness = found_.reference.witness;
    const std::string& driver = header_of(witness).driver;
    if (driver != row_.driver) {
      return {"other_driver", fmt::format("driver {}, not {}", driver, row_.driver)};
    }
    if (witness.setup != question_.runs.back().setup) {
      return {"other_method", "another timing method or cache mode"};
    }
    return {"other_card", "another card"};
  }

  void write_regression() {
    const bool is_older = finding_.open && finding_.open->runs.size() > 1;
    const bool is_creep = finding_.open && finding_.open->is_creep;
    std::string reason = finding_.judged.still_open ? "the regression is still there"
                                                    : "worse by more than " + margin_words();
    if (is_creep) reason += ", reached in small steps";
    if (is_older) reason += "; neither fixed nor accepted";
    if (found_.reference.doubt > 0) {
      reason += fmt::format("; a further {} came with a change of driver, method or card",
                            percent(found_.reference.doubt));
    }
    conclude(verdict_kind::regressed,
             is_creep ? "creep" : (is_older ? "open_regression" : "slower"), reason);
    if (row_.change) row_.accept_step = accept_command(row_);
    row_.next_step =
        context_.confirm_command.empty() ? history_command(row_) : step_towards_the_cause();
  }

  std::string step_towards_the_cause() const {
    const std::string& good = row_.began ? row_.began->last_good : row_.baseline_commit;
    const std::string& bad =
        row_.began ? row_.began->first_bad : header_of(question_.runs.back()).commit;
    if (good == bad || row_.metric != time_metric) return context_.confirm_command;
    const std::string subject =
        shell_word(row_.name) + (row_.driver == host_driver ? " --device host" : "");
    const commit_chain& chain = *context_.chain;
    const bool is_one_commit = chain.contains(bad)
                                   ? chain.contains(good) && chain.at(good) == chain.at(bad) + 1
                                   : good == context_.candidate_parent;
    if (is_one_commit) {
      return fmt::format("perfcheck profile {} --baseline {:.12}", subject, good);
    }
    return fmt::format("perfcheck bisect {} --good {:.12} --bad {:.12}", subject, good, bad);
  }

  void write_suspicion() {
    const auto [code, bench] = other_bench();
    row_.blocks_pass = row_.looks_slower = true;
    if (row_.change > 0) row_.accept_step = accept_command(row_);
    row_.next_step = settling_command(row_, context_);
    if (finding_.lucky_baseline) {
      conclude(verdict_kind::inconclusive, "lucky_baseline",
               "worse than the baseline, but that is one run, and the runs before it were as slow");
    } else if (finding_.judged.still_open) {
      conclude(verdict_kind::inconclusive, "open_regression",
               "a regression was open before this run, which cannot show that it is fixed");
    } else if (found_.reference.doubt > 0 && found_.reference.doubted == doubt_source::driver) {
      conclude(verdict_kind::inconclusive, "driver_slowdown",
               fmt::format("the driver did it: the same code is {} worse on driver {} than on {}",
                           percent(found_.reference.doubt), row_.driver,
                           header_of(found_.reference.witness).driver));
      row_.looks_slower = false;
      row_.next_step = row_.accept_step;
    } else {
      conclude(
          verdict_kind::inconclusive, code,
          fmt::format("looks worse, but the baseline is from {}, which could be the cause", bench));
    }
  }

  void write_no_change() {
    const level_gap& gap = found_.gap;
    const bool same_bench = found_.reference.relation == bench_relation::same;
    const double must_see = std::max(scale_.difference_of(0.05), gap.least_change);
    // A faster bench could be hiding a slowdown of the same size.
    const double reach = (same_bench ? gap.excess : std::abs(gap.excess)) + gap.half_interval;
    const bool is_sharp = found_.notice_margin <= must_see;
    const auto [code, bench] = other_bench();
    if (is_sharp && reach <= must_see && found_.standing == run_standing::on_level) {
      conclude(verdict_kind::unchanged, same_bench ? "within_margin" : code,
               same_bench ? "within " + margin_words() : "compared with " + bench);
      return;
    }
    const bool would_stand_out = same_bench && gap.visible_change && *gap.visible_change < must_see;
    if (would_stand_out && std::abs(gap.excess) + *gap.visible_change <= must_see) {
      conclude(verdict_kind::unchanged,
               gap.basis == margin_basis::one_round ? "one_round" : "short_history",
               fmt::format("a slowdown of {} would have stood out, but red takes {}",
                           percent(must_see), margin_words()));
      return;
    }
    row_.looks_slower =
        gap.excess > std::max(gap.least_change, would_stand_out ? 0 : gap.half_interval / 2);
    row_.next_step = settling_command(row_, context_);
    if (!same_bench && gap.margin <= must_see) {
      conclude(verdict_kind::inconclusive, code,
               fmt::format("the baseline is from {}, which could hide a slowdown", bench));
      return;
    }
    const char* cause = gap.basis == margin_basis::one_round       ? "one_round"
                        : gap.basis == margin_basis::short_history ? "short_history"
                                                                   : "noisy";
    conclude(verdict_kind::inconclusive, cause,
             fmt::format("a slowdown of {} cannot be ruled out within {}", percent(must_see),
                         margin_words()));
  }

  void note_change_of_kind() {
    const case_kind before = found_.reference.witness.kind;
    if (before == row_.kind) return;
    row_.reason +=
        fmt::format("; it was a {} case and is now a {} case", name_of(before), name_of(row_.kind));
    if (row_.verdict == verdict_kind::unchanged) row_.reason_code = "kind_changed";
  }

  case_verdict& row_;
  const series_question& question_;
  const series_finding& finding_;
  const assessment& found_;
  const verdict_context& context_;
  metric_scale scale_;
};

}  // namespace

void describe_finding(case_verdict& row, const series_question& question,
                      const series_finding& finding, const verdict_context& context) {
  finding_writer{row, question, finding, context}.write();
}

std::string rerun_command(const case_verdict& row) {
  return "perfcheck run " + flags_selecting(row);
}

std::string settling_command(const case_verdict& row, const verdict_context& context) {
  if (context.confirm_command.empty()) return rerun_command(row) + " --rounds 30";
  if (row.looks_slower) return context.confirm_command;
  return fmt::format("perfcheck ab --baseline {:.12} {}", row.baseline_commit,
                     flags_selecting(row));
}

}  // namespace perfcheck
