#include "baselines/record/merge_rounds.hpp"

#include <algorithm>

namespace perfcheck {

const case_result* find_case(const std::vector<case_result>& cases, const std::string& name) {
  const auto found = std::ranges::lower_bound(cases, name, {}, &case_result::name);
  return found != cases.end() && found->name == name ? &*found : nullptr;
}

void merge_round(std::vector<case_result>& cases, case_result result, int round_index) {
  for (round_result& round : result.rounds) round.index = round_index;
  const auto known =
      std::partition_point(cases.begin(), cases.end(),
                           [&](const case_result& other) { return other.name < result.name; });
  if (known == cases.end() || known->name != result.name) {
    cases.insert(known, std::move(result));
  } else if (known->status == case_status::skipped) {
    *known = std::move(result);
  } else if (known->status == case_status::ok && result.status == case_status::failed) {
    known->status = case_status::failed;
    known->message = std::move(result.message);
  } else if (result.status == case_status::ok && result.held == known->held) {
    if (result.kind == case_kind::transfer) known->kind = case_kind::transfer;
    for (round_result& round : result.rounds) known->rounds.push_back(std::move(round));
  }
}

}  // namespace perfcheck
