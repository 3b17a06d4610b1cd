#include "reports/comparison/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "reports/footprint/cause_wording.hpp"
#include "reports/text/characters.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::vector<std::string> distinct_texts(std::vector<std::string> texts) {
  std::set<std::string> seen{""};
  std::erase_if(texts, [&](const std::string& text) { return !seen.insert(text).second; });
  return texts;
}

std::string summary_with_cause(const case_verdict& row, const std::string& cause) {
  std::string text = fmt::format("{}: {}", case_title(row), name_of(row.verdict));
  if (row.change) text += ", " + change_text(row);
  if (row.interval) text += " (95%: " + interval_text(row) + ")";
  if (row.baseline_value && row.candidate_value) {
    text += fmt::format(", from {} to {}", value_text(row, row.baseline_value),
                        value_text(row, row.candidate_value));
  }
  return text + "; " + explanation_of(row) + (cause.empty() ? "" : "; " + cause);
}

}  // namespace

std::vector<platform_section> sections_of(const comparison& result) {
  std::vector<platform_section> sections;
  for (const outcome_kind outcome :
       {outcome_kind::fail, outcome_kind::unknown, outcome_kind::pass}) {
    for (const platform_comparison& platform : result.platforms) {
      if (platform.outcome == outcome) sections.push_back({platform.gpu, &platform});
    }
  }
  const findings_by_row shared = shared_findings_of(result);
  std::set<const case_verdict*> listed;
  for (const case_verdict& row : result.cases) {
    if (listed.contains(&row)) continue;
    auto section = std::ranges::find(sections, row.gpu, &platform_section::gpu);
    if (section == sections.end()) section = sections.insert(section, {row.gpu});
    std::vector<verdict_group>& groups = section->groups;
    if (groups.empty() || groups.back().verdict != row.verdict) groups.push_back({row.verdict});
    if (!shared.contains(&row)) {
      groups.back().cases.push_back(&row);
      continue;
    }
    for (const std::size_t i : shared.at(&row)->rows) {
      if (result.cases[i].verdict == row.verdict)
        groups.back().cases.push_back(*listed.insert(&result.cases[i]).first);
    }
  }
  return sections;
}

std::string outcome_label(outcome_kind outcome) {
  return std::array{"PASS", "UNKNOWN", "FAIL"}.at(static_cast<std::size_t>(outcome));
}

std::string outcome_symbol(outcome_kind outcome) {
  return std::array{"✅", "⚠️", "❌"}.at(static_cast<std::size_t>(outcome));
}

tone outcome_tone(outcome_kind outcome) {
  return std::array{tone::good, tone::warning, tone::bad}.at(static_cast<std::size_t>(outcome));
}

std::string tally_of(const comparison& result, std::size_t width) {
  std::map<verdict_kind, std::size_t> counts;
  for (const case_verdict& row : result.cases) ++counts[row.verdict];
  const auto same = std::ranges::count_if(result.cases, [](const case_verdict& row) {
    return row.reason.code == reason_code::same_code;
  });
  std::size_t left_out = 0;
  for (const platform_comparison& platform : result.platforms) left_out += platform.left_out.size();
  const std::string unmeasured = left_out == 0 ? "" : fmt::format(", {} not measured", left_out);
  std::string tally;
  std::size_t untold = result.cases.size();
  for (const auto& [verdict, count] : counts) {
    std::string part = fmt::format("{}{} {}", tally.empty() ? "" : ", ", count, name_of(verdict));
    if (verdict == verdict_kind::unchanged && same > 0)
      part += fmt::format(" ({} with the same code)", same);
    const std::string rest = untold > count ? ", " + counted(untold - count, "other") : "";
    if (!tally.empty() && (tally + part + rest + unmeasured).size() > width) {
      return tally + ", " + counted(untold, "other") + unmeasured;
    }
    tally += part;
    untold -= count;
  }
  return (tally.empty() ? "no case was compared" : tally) + unmeasured;
}

std::vector<std::string> remedies_of(const comparison& result, row_remedy* remedy) {
  std::vector<std::string> texts;
  const findings_by_row shared = shared_findings_of(result);
  std::set<const finding*> told;
  for (const case_verdict& row : result.cases) {
    if (!shared.contains(&row)) {
      if (is_red(row.verdict) || row.blocks_pass) texts.push_back(remedy(result, row));
    } else if (told.insert(shared.at(&row)).second) {
      texts.push_back(remedy(result, result.cases[shared.at(&row)->rows.front()]));
    }
  }
  return distinct_texts(std::move(texts));
}

std::vector<std::string> accept_commands_of(const comparison& result, std::size_t most_rows) {
  std::vector<std::string> commands;
  std::set<std::size_t> in_findings;
  for (const finding& each : result.findings) {
    commands.push_back(
        each.rows.size() <= most_rows
            ? accept_finding_command(result, each)
            : fmt::format("# for the finding of {} rows, see --all or the JSON's accept_step",
                          each.rows.size()));
    in_findings.insert(each.rows.begin(), each.rows.end());
  }
  for (std::size_t i = 0; i < result.cases.size(); ++i) {
    if (!in_findings.contains(i)) commands.push_back(accept_command(result, result.cases[i]));
  }
  return distinct_texts(std::move(commands));
}

findings_by_row shared_findings_of(const comparison& result) {
  findings_by_row shared;
  for (const finding& each : result.findings) {
    for (const std::size_t i : each.rows) {
      if (each.rows.size() > 1) shared.emplace(&result.cases[i], &each);
    }
  }
  return shared;
}

const case_verdict* row_told_by(const comparison& result, const findings_by_row& shared,
                                const case_verdict& row) {
  if (!shared.contains(&row)) return nullptr;
  const case_verdict* first = &result.cases[shared.at(&row)->rows.front()];
  return first == &row ? nullptr : first;
}

std::string cause_text(const comparison& result, const finding& found) {
  return found.causes.empty() ? cause_text(result.cases[found.rows.front()])
                              : likely_cause_text(found.causes);
}

std::string finding_summary(const comparison& result, const finding& found) {
  constexpr std::size_t most_named = 8;
  std::string text =
      summary_with_cause(result.cases[found.rows.front()], cause_text(result, found));
  for (std::size_t i = 1; i < std::min(found.rows.size(), most_named + 1); ++i) {
    const case_verdict& row = result.cases[found.rows[i]];
    text +=
        fmt::format("{}{} {}", i == 1 ? "; with it: " : ", ", case_title(row), change_text(row));
  }
  if (found.rows.size() > most_named + 1)
    text += fmt::format(" and {} more", found.rows.size() - most_named - 1);
  return text;
}

std::string range_reason(origin_status status) {
  return std::array{"", "bisection could not tell these commits apart",
                    "bisection did not find the last slower than the first",
                    "bisection ran out of time", "bisection failed"}
      .at(static_cast<std::size_t>(status));
}

namespace {

std::string origin_text(const slowdown_origin& origin) {
  if (origin.status != origin_status::named) {
    return fmt::format("{}..{} ({})", short_commit(origin.good), short_commit(origin.bad),
                       range_reason(origin.status));
  }
  return short_commit(origin.bad) +
         (origin.subject.empty() ? "" : " “" + visible_text(origin.subject, 200) + "”") +
         (origin.author.empty() ? "" : " by " + visible_text(origin.author, 100));
}

}  // namespace

std::vector<std::string> origins_of(const comparison& result) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> places;
  std::map<std::string, std::vector<std::string>> slowed;
  for (const finding& each : result.findings) {
    if (!each.origin) continue;
    const case_verdict& first = result.cases[each.rows.front()];
    slowed[places.emplace_back(origin_text(*each.origin))].push_back(
        case_title(first) + (result.platforms.size() > 1 ? " on " + first.gpu : ""));
  }
  places = distinct_texts(std::move(places));
  for (std::string& place : places) place += " slowed " + first_names(slowed.at(place), most_named);
  return places;
}

std::string idle_summary(const comparison& result, const std::string& gpu) {
  constexpr std::size_t most_named = 4;
  verdict_list rows;
  for (const case_verdict& row : result.cases) {
    if (row.gpu == gpu && row.reason.idle && row.candidate_value) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, std::greater{}, [](auto* row) { return *row->candidate_value; });
  std::vector<std::string> shares;
  for (const case_verdict* row : std::span{rows}.first(std::min(rows.size(), most_named)))
    shares.push_back(fmt::format("{} {:.0f}%", row->name, 100 * idle_share(*row)));
  return fmt::to_string(fmt::join(shares, ", "));
}

std::vector<std::string> next_steps_of(const comparison& result) {
  std::vector<std::string> steps = remedies_of(result, next_command);
  auto place = result.outcome == outcome_kind::fail ? steps.end() : steps.begin();
  for (const worded_obstacle& each : obstacles_of(result))
    place = steps.insert(place, each.next_step) + 1;
  for (const case_verdict& row : result.cases) {
    if (row.verdict == verdict_kind::inconclusive) steps.push_back(next_command(result, row));
  }
  return distinct_texts(std::move(steps));
}

std::string case_title(const case_verdict& row) {
  return row.metric.is_time() ? row.name : row.name + " [" + row.metric.text() + "]";
}

std::string value_text(const case_verdict& row, const std::optional<double>& value) {
  if (!value) return "";
  return row.is_duration() ? format_level(*value, row.method) : counter_text(row.metric, *value);
}

std::string change_text(const case_verdict& row) {
  return row.change ? format_change(*row.change) : "";
}

std::string interval_text(const case_verdict& row) {
  if (!row.interval) return "";
  std::string low = format_change(row.interval->low);
  if (low.ends_with('%')) low.pop_back();
  return low + ".." + format_change(row.interval->high);
}

std::string trend_text(const case_verdict& row, std::size_t length) {
  std::vector<double> levels = row.trend;
  for (double& level : levels) level = row.method.as_shown(level);
  return levels.size() > 2 ? sparkline(levels, length) : "";
}

std::string explanation_of(const case_verdict& row) {
  std::string reason = reason_text(row);
  if (!row.began || row.began->first_bad == unspecified_key) return reason;
  const std::string last_good =
      row.began->last_good == row.began->first_bad ? "" : short_commit(row.began->last_good);
  return fmt::format("{}; began in {}{}{} ({})", reason, last_good, last_good.empty() ? "" : "..",
                     short_commit(row.began->first_bad), format_day(row.began->first_bad_date));
}

std::string case_summary(const case_verdict& row) {
  return summary_with_cause(row, cause_text(row));
}

std::string run_summary(const run_header& run) {
  std::string text = short_commit(run.commit);
  if (run.commit == unspecified_key) text += " commit";
  if (run.dirty) text += " with uncommitted changes";
  if (run.branch != unspecified_key && !run.branch.empty()) text += " on " + run.branch;
  text += ", " + format_minute(run.date);
  const bool on_host = run.driver == host_driver;
  if (!on_host && run.driver != unspecified_key) text += ", driver " + run.driver;
  if (run.card != unspecified_key) text += (on_host ? ", host " : ", card ") + short_card(run.card);
  return text;
}

std::string side_summary(const std::optional<run_header>& run) {
  return run ? run_summary(*run) : "none";
}

std::string difference_text(const environment_difference& difference) {
  const auto or_none = [](const std::string& text) { return text.empty() ? "none" : text; };
  return fmt::format("{}: {} → {}", difference.what, or_none(difference.baseline),
                     or_none(difference.candidate));
}

}  // namespace perfcheck
