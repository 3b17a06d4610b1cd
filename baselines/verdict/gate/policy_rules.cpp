#include "baselines/verdict/gate/policy_rules.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

// Lower case, with one space before and after each word.
std::string spaced_words(std::string_view text) {
  std::string words = " ";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      words += static_cast<char>(std::tolower(byte));
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  return words.back() == ' ' ? words : words + ' ';
}

bool rule_covers(const std::string& pattern, const std::string& gpu, const gated_subject& subject) {
  return is_named_by(pattern, subject) && (gpu.empty() || names_gpu(gpu, subject.gpu));
}

template <class Rule, class Predicate>
const Rule* last_rule(const std::vector<Rule>& rules, const Predicate& applies) {
  const auto found = std::find_if(rules.rbegin(), rules.rend(), applies);
  return found == rules.rend() ? nullptr : &*found;
}

}  // namespace

bool is_named_by(const std::string& pattern, const gated_subject& subject) {
  // A kernel's name may be typed with the place of its grid, which tells nothing more.
  static const RE2 place{R"((/grid=[^/]+)/place=\d+)"};
  if (std::string plain = pattern.find("/place=") == std::string::npos ? "" : pattern;
      !plain.empty() && RE2::Replace(&plain, place, R"(\1)") && is_named_by(plain, subject))
    return true;
  return matches_pattern(pattern, subject.name) ||
         (!subject.other_name.empty() && matches_pattern(pattern, subject.other_name));
}

bool names_gpu(std::string_view wanted, std::string_view gpu) {
  const std::string words = spaced_words(wanted);
  return wanted == gpu || (words.size() > 1 && spaced_words(gpu).find(words) != std::string::npos);
}

double threshold_for(const gate_policy& policy, const gated_subject& subject) {
  const gated_counter* counter = counter_for(policy, subject);
  if (counter != nullptr && !subject.metric.is_position())
    return counter->threshold.value_or(policy.threshold);
  const threshold_rule* rule = last_rule(policy.thresholds, [&](const threshold_rule& each) {
    return rule_covers(each.pattern, each.gpu, subject);
  });
  const double threshold = rule != nullptr ? rule->threshold : policy.threshold;
  return subject.metric.is_position() ? std::max(threshold, constants::position_threshold)
                                      : threshold;
}

bool applies_to(const acceptance& accepted, const gated_subject& subject) {
  const bool is_of_metric = accepted.metric == subject.metric ||
                            (accepted.metric.is_time() && subject.metric.is_position());
  return is_of_metric && rule_covers(accepted.pattern, accepted.gpu, subject);
}

const case_removal* removal_for(const gate_policy& policy, const gated_subject& subject) {
  // By a plain name, one test's removal would excuse that of all its namesakes.
  return last_rule(policy.removals, [&](const case_removal& each) {
    return rule_covers(each.pattern, each.gpu, {subject.name, subject.gpu});
  });
}

const gated_counter* counter_for(const gate_policy& policy, const gated_subject& subject) {
  return last_rule(policy.counters, [&](const gated_counter& each) {
    return each.name == subject.metric && is_named_by(each.pattern, subject);
  });
}

metric_scale scale_for(const gate_policy& policy, const gated_subject& subject) {
  const gated_counter* counter = counter_for(policy, subject);
  return {counter != nullptr && counter->higher_is_better};
}

series_rule rule_for(const gate_policy& policy, const gated_subject& subject,
                     std::size_t suite_size, timing_method method) {
  const metric_scale scale = scale_for(policy, subject);
  return {.alarm_tail = alarm_tail_among(suite_size),
          .scale = scale,
          .threshold = scale.difference_of(threshold_for(policy, subject)),
          .is_time = is_duration(subject.metric, method),
          .is_from_timer = !method.is_printed(),
          .least_run_deviation =
              is_host_time(subject.metric, method) ? constants::host_call_run_deviation : 0,
          .is_traced_elapsed = subject.metric == elapsed_metric && method.is_traced()};
}

}  // namespace perfcheck
