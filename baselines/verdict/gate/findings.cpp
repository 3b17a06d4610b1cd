#include "baselines/verdict/gate/findings.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "baselines/model/comparison.hpp"

namespace perfcheck {
namespace {

// A sum that reads this much slower for a finding's cause may turn red in time.
constexpr double least_followed_change = 0.01;

bool is_slowdown(const case_verdict& row) {
  return row.size_to_accept && (row.change || row.verdict == verdict_kind::regressed);
}

std::string function_of(const std::string& kernel) { return kernel.substr(0, kernel.find('<')); }

const footprint_cause* first_cause(const case_verdict& row) {
  return row.causes && !row.causes->empty() ? &row.causes->front() : nullptr;
}

// The function of a kernel's own row, and else the subject of the first cause.
std::string culprit_of(const case_verdict& row) {
  const case_footprint* own = row.is_single_kernel() ? row.candidate_footprint.get() : nullptr;
  if (own != nullptr && !own->kernels.empty()) return function_of(own->kernels.front().name);
  return first_cause(row) != nullptr ? function_of(first_cause(row)->subject) : "";
}

bool is_hosts_doing(const case_verdict& row) {
  return row.is_elapsed() && row.reason.idle &&
         row.reason.idle->candidate_ns - row.reason.idle->baseline_ns > row.lost() / 2;
}

// Rows that share a clue are one finding.
class clue_finder {
 public:
  explicit clue_finder(const std::vector<case_verdict>& rows) : commands_(rows) {
    for (const case_verdict& row : rows) {
      if (!row.began || !row.method.is_traced()) continue;
      commit_range& newest = newest_beginnings_[in_command(row, "")];
      if (row.began->first_bad_date >= newest.first_bad_date) newest = *row.began;
    }
    for (const case_verdict& row : rows) {
      if (!is_slowdown(row)) continue;
      if (row.is_single_kernel())
        slower_kernels_.emplace(in_command(row, "of " + culprit_of(row)), since(row));
      if (is_hosts_doing(row)) with_host_.insert(in_command(row, since(row)));
    }
  }

  std::vector<std::string> clues_of(const case_verdict& row) const {
    std::vector<std::string> clues = row.method.is_traced() ? traced_clues(row) : other_clues(row);
    if (!row.is_elapsed()) clues.push_back(row.gpu + "\ncase " + row.name);
    return clues;
  }

  std::string in_command(const case_verdict& row, const std::string& clue) const {
    return row.gpu + "\n" + commands_.command_of(row) + "\n" + clue;
  }

  // A traced program, or the sum of its kernels.
  bool is_whole(const case_verdict& row) const {
    return row.method.is_traced() && !row.is_single_kernel() &&
           (row.method.is_of_a_kernel() || row.name == commands_.command_of(row));
  }

 private:
  // A row that is not red yet has no beginning of its own.
  std::string since(const case_verdict& row) const {
    if (row.began) return "since " + row.began->first_bad;
    const auto newest = newest_beginnings_.find(in_command(row, ""));
    return "since " + (newest == newest_beginnings_.end() ? "" : newest->second.first_bad);
  }

  // What holds the host up, such as a break in a compiled graph, may change any kernel with it.
  std::vector<std::string> traced_clues(const case_verdict& row) const {
    const std::string together = in_command(row, since(row));
    const std::string by_kernel = in_command(row, "of " + culprit_of(row));
    const bool is_kernels = slower_kernels_.contains(by_kernel) && !is_hosts_doing(row);
    std::vector<std::string> clues{is_kernels ? by_kernel : together};
    // The commands of a matrix run one kernel at several sizes.
    if (row.is_single_kernel())
      clues.push_back(row.gpu + "\nof " + culprit_of(row) + " " + since(row));
    if (with_host_.contains(together)) clues.push_back(together);
    if (!row.is_single_kernel()) {
      clues.push_back(together + " in " + row.name);
      // A range joins the kernels that slowed it together. The whole program would join them all.
      for (const footprint_cause& each :
           is_whole(row) ? cause_list{} : row.causes.value_or(cause_list{})) {
        const auto kernel =
            slower_kernels_.find(in_command(row, "of " + function_of(each.subject)));
        if (each.lost_ns && kernel != slower_kernels_.end() && kernel->second == since(row))
          clues.push_back(kernel->first);
      }
    } else if (row.candidate_footprint && row.candidate_footprint->place) {
      const std::string& range = row.candidate_footprint->place->range;
      clues.push_back(together + " in " + commands_.command_of(row) +
                      (range.empty() ? "" : "/" + range));
    }
    return clues;
  }

  // A small size may have turned red some nights after a large one, with the same change of code.
  std::vector<std::string> other_clues(const case_verdict& row) const {
    if (is_host_time(row.metric, row.method)) return {row.gpu + "\nhost " + since(row)};
    if (first_cause(row) == nullptr) return {};
    std::vector<std::string> clues{row.gpu + "\nof " + culprit_of(row) + " " + since(row)};
    for (const footprint_cause& each : *row.causes) {
      if (each.subject == first_cause(row)->subject && each.quantity == footprint_quantity::code)
        clues.push_back(row.gpu + "\ncode " + std::get<std::string>(each.candidate));
    }
    return clues;
  }

  traced_commands commands_;
  std::map<std::string, commit_range> newest_beginnings_;  // by command
  std::map<std::string, std::string> slower_kernels_;      // each with its `since`
  std::set<std::string> with_host_;
};

std::vector<finding> group_by_clues(const std::vector<case_verdict>& rows,
                                    const clue_finder& finder) {
  std::vector<std::size_t> parents(rows.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::size_t row) {
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
  };
  std::map<std::string, std::size_t> first_with;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!is_slowdown(rows[i])) continue;
    for (const std::string& clue : finder.clues_of(rows[i])) {
      const std::size_t one = root_of(first_with.try_emplace(clue, i).first->second);
      const std::size_t other = root_of(i);
      parents[std::max(one, other)] = std::min(one, other);
    }
  }
  std::map<std::size_t, finding> by_root;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (is_slowdown(rows[i])) by_root[root_of(i)].rows.push_back(i);
  }
  std::vector<finding> findings;
  findings.reserve(by_root.size());
  for (auto& [root, each] : by_root) findings.push_back(std::move(each));
  return findings;
}

// In a pass through its range, for a kernel.
double launches_of_row(const case_verdict& row) {
  const case_footprint* own = row.candidate_footprint.get();
  return own != nullptr && own->place ? own->place->launches : 1;
}

// The worst verdict first. Of a trace, the rows that are themselves the cause come before their
// sums, and the largest loss first.
void put_most_telling_first(finding& found, const std::vector<case_verdict>& rows,
                            const clue_finder& finder) {
  enum class role { cause, range, whole, counter };
  const auto role_of = [&](const case_verdict& row) {
    if (!row.is_duration()) return role::counter;
    if (finder.is_whole(row)) return role::whole;
    return row.is_single_kernel() || is_hosts_doing(row) ? role::cause : role::range;
  };
  std::ranges::stable_sort(found.rows, {}, [&](std::size_t i) {
    const case_verdict& row = rows[i];
    const double lost_ns = row.method.is_traced() ? row.lost() * launches_of_row(row) : 0;
    const bool repeats_time = row.is_elapsed() && !is_hosts_doing(row);
    return std::tuple{row.verdict, role_of(row), repeats_time, -lost_ns};
  });
}

// Each subject as the row tells it in which it lost the most. The whole program's sample is far
// longer than a range's, so it only adds subjects at the end.
cause_list causes_of(const finding& found, const std::vector<case_verdict>& rows,
                     const clue_finder& finder) {
  struct told_subject {
    cause_list causes;
    std::pair<bool, double> weight;
  };
  std::vector<told_subject> told;
  for (const std::size_t i : found.rows) {
    const cause_list all = rows[i].causes.value_or(cause_list{});
    for (auto first = all.begin(); first != all.end();) {
      const auto end = std::find_if(first, all.end(),
                                    [&](auto& each) { return each.subject != first->subject; });
      const double lost_ns = first->lost_ns.value_or(0) * launches_of_row(rows[i]);
      told.push_back({{first, end}, {lost_ns > 0 && !finder.is_whole(rows[i]), lost_ns}});
      first = end;
    }
  }
  std::ranges::stable_sort(told, std::greater{}, &told_subject::weight);
  cause_list causes;
  std::set<std::string> subjects;
  for (const told_subject& each : told) {
    if (subjects.insert(each.causes.front().subject).second)
      causes.insert(causes.end(), each.causes.begin(), each.causes.end());
  }
  return causes;
}

void add_followers(std::vector<finding>& findings, const std::vector<case_verdict>& rows,
                   const clue_finder& finder) {
  std::map<std::string, finding*> by_culprit;
  for (finding& each : findings) {
    for (const std::size_t i : each.rows) {
      if (!rows[i].method.is_traced()) continue;
      for (const footprint_cause& cause : each.causes)
        by_culprit.try_emplace(finder.in_command(rows[i], function_of(cause.subject)), &each);
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const case_verdict& row = rows[i];
    const bool passes =
        row.verdict == verdict_kind::unchanged || row.verdict == verdict_kind::inconclusive;
    if (!passes || is_slowdown(row) || !row.method.is_traced() || row.is_single_kernel() ||
        !row.is_duration() || !(row.change > least_followed_change) ||
        first_cause(row) == nullptr || !first_cause(row)->lost_ns)
      continue;
    const auto owner = by_culprit.find(finder.in_command(row, culprit_of(row)));
    if (owner != by_culprit.end()) owner->second->followers.push_back(i);
  }
}

}  // namespace

std::vector<finding> findings_among(const std::vector<case_verdict>& rows) {
  if (std::ranges::none_of(rows, is_slowdown)) return {};
  const clue_finder finder{rows};
  std::vector<finding> findings = group_by_clues(rows, finder);
  for (finding& each : findings) {
    put_most_telling_first(each, rows, finder);
    each.causes = causes_of(each, rows, finder);
  }
  add_followers(findings, rows, finder);
  return findings;
}

}  // namespace perfcheck
