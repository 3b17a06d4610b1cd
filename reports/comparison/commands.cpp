#include "reports/comparison/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "baselines/record/dates.hpp"
#include "baselines/record/quoting.hpp"

namespace perfcheck {
namespace {

// A star in a name, as in `sum<float*>`, must not take in `sum<float>` too.
std::string pattern_for(std::string name) {
  std::ranges::replace(name, '*', '?');
  return name;
}

class command_words {
 public:
  command_words(const char* name, const invocation& typed)
      : text_(std::string{"perfcheck "} + name), typed_(typed) {}

  command_words& word(std::string_view text) {
    text_ += " " + shell_word(text);
    return *this;
  }
  // Leaves out a flag without a value. One that starts with a dash would be read as a flag itself.
  command_words& flag(const char* name, const std::string& value) {
    if (value.empty()) return *this;
    return value.starts_with('-') ? word(name + ("=" + value)) : word(name).word(value);
  }
  command_words& commit(const char* name, const std::string& hash) {
    return flag(name, hash.substr(0, 12));
  }
  command_words& only_case(const std::string& name) {
    return flag("--filter", name.empty() ? "" : exact_filter(name));
  }
  command_words& named_case(const std::string& name) {
    return name.starts_with('-') ? flag("--case", name) : word(name);
  }
  command_words& metric(case_metric measured) {
    return flag("--metric", measured.is_time() ? "" : measured.text());
  }
  command_words& switch_if(bool is_set, const char* name) { return is_set ? word(name) : *this; }
  command_words& threshold() { return flag("--threshold", typed_.threshold.value_or("")); }
  command_words& sides(const next_step& step) {
    commit("--baseline", step.good).commit("--candidate", typed_.candidate ? step.bad : "");
    for (const std::string& path : typed_.baseline_executables) flag("--baseline-exe", path);
    return flag("--baseline-python", typed_.baseline_python.value_or(""));
  }

  std::string end() { return flag("--db", typed_.database.value_or("")).text_; }
  std::string end_with_pattern(const std::string& name) {
    return end() + (name.starts_with('-') ? " -- " + shell_word(pattern_for(name)) : "");
  }
  command_words& pattern(const std::string& name) {
    return name.starts_with('-') ? *this : word(pattern_for(name));
  }
  std::string end_measuring(const next_step& step) {
    flag("--device", step.on_host ? "host" : "");
    flag("--read", typed_.read.value_or(""));
    for (const std::string& path : typed_.executables) word(path);
    end();
    if (!typed_.arguments.empty()) word("--").word("ARGUMENTS");
    return text_;
  }

 private:
  std::string text_;
  const invocation& typed_;
};

std::string toml_line(std::string_view key, std::string_view text) {
  std::string quoted;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += byte < 0x20 || byte == 0x7f ? fmt::format("\\u{:04X}", byte) : std::string{c};
  }
  return fmt::format("{} = \"{}\"\n", key, quoted);
}

std::string exact_percentage(double fraction) { return fmt::format("{:.12g}%", fraction * 100); }

}  // namespace

std::string command_for(const next_step& step, const invocation& typed,
                        const std::string& baseline) {
  const auto perfcheck = [&](const char* name) { return command_words{name, typed}; };
  const std::string& name = step.case_name;
  switch (step.kind) {
    case step_kind::none:
    case step_kind::accept: break;
    case step_kind::run:
      return perfcheck("run")
          .only_case(name)
          .flag("--shard", step.shard.count > 1
                               ? fmt::format("{}/{}", step.shard.index, step.shard.count)
                               : "")
          .end_measuring(step);
    case step_kind::run_more_rounds:
      return perfcheck("run").only_case(name).flag("--rounds", "30").end_measuring(step);
    case step_kind::confirm:
      return perfcheck("compare")
          .flag("--baseline", baseline)
          .flag("--candidate", typed.candidate.value_or(""))
          .threshold()
          .word("--confirm")
          .switch_if(typed.as_committed, "--as-committed")
          .end_measuring({});
    case step_kind::measure_pairs:
      return perfcheck("ab").sides(step).only_case(name).threshold().end_measuring(step);
    case step_kind::measure_more_pairs:
      return perfcheck("ab")
          .sides(step)
          .only_case(name)
          .threshold()
          .flag("--budget", "10m")
          .end_measuring(step);
    case step_kind::profile:
      return perfcheck("profile").named_case(name).sides(step).end_measuring(step);
    case step_kind::bisect:
      return perfcheck("bisect")
          .named_case(name)
          .metric(step.metric)
          .commit("--good", step.good)
          .commit("--bad", step.bad)
          .threshold()
          .end_measuring(step);
    case step_kind::show_history: return perfcheck("history").pattern(name).end_with_pattern(name);
    case step_kind::list_runs: return perfcheck("list").end();
    case step_kind::examine_node:
      return perfcheck("doctor").flag("--device", step.on_host ? "host" : "").end();
    case step_kind::deepen_clone:
      return "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'";
    case step_kind::show_branches: return "git log --oneline --graph --all";
  }
  return "";
}

std::string command_for(const comparison& result, const obstacle& hindrance) {
  return command_for(hindrance.step, result.typed, result.requested_baseline);
}

std::string next_command(const comparison& result, const case_verdict& row) {
  if (row.step.kind == step_kind::accept) return accept_command(result, row);
  return command_for(row.step, result.typed, result.requested_baseline);
}

namespace {

std::string accept_command(const comparison& result, const case_verdict& row,
                           const std::vector<std::string>& others) {
  if (!row.size_to_accept) return "";
  // Any acceptance of the case vouches for all of its positions.
  const bool is_for_case = row.reason.code == reason_code::other_count;
  command_words words{"accept", result.typed};
  words.pattern(row.name)
      .flag("--size", is_for_case ? "1%" : exact_percentage(*row.size_to_accept))
      .flag("--reason", "WHY")
      .metric(is_for_case ? time_metric : row.metric);
  for (const std::string& each : others) words.flag("--also", each);
  // Each model's step is its own, and two entries for all models would add up.
  return words.flag("--gpu", result.platforms.size() > 1 ? row.gpu : "").end_with_pattern(row.name);
}

}  // namespace

std::string accept_command(const comparison& result, const case_verdict& row) {
  return accept_command(result, row, {});
}

std::string accept_finding_command(const comparison& result, const finding& found) {
  std::vector<std::string> others;
  const auto add = [&](const case_verdict& row, double size) {
    others.push_back(fmt::format("{}{}={}", exact_percentage(size),
                                 row.metric.is_time() ? "" : ":" + row.metric.text(),
                                 pattern_for(row.name)));
  };
  for (const std::size_t i : std::span{found.rows}.subspan(1))
    add(result.cases[i], *result.cases[i].size_to_accept);
  for (const std::size_t i : found.followers)
    add(result.cases[i], std::ceil(*result.cases[i].change * 1000) / 1000);
  return accept_command(result, result.cases[found.rows.front()], others);
}

std::string removal_or_rename_lines(const comparison&, const case_verdict& row) {
  if (const std::string& new_name = row.reason.likely_new_name; !new_name.empty())
    return "[[rename]]\n" + toml_line("from", row.name) + toml_line("to", new_name);
  const bool is_gone =
      row.verdict == verdict_kind::missing || row.reason.code == reason_code::kernel_replaced;
  if (!is_gone || !row.metric.is_time()) return "";
  return "[[remove]]\n" + toml_line("case", row.name);
}

std::string acceptance_lines(const acceptance& accepted) {
  std::string lines = "[[accept]]\n" + toml_line("case", accepted.pattern);
  if (!accepted.gpu.empty()) lines += toml_line("gpu", accepted.gpu);
  if (!accepted.metric.is_time()) lines += toml_line("metric", accepted.metric.text());
  lines += toml_line("size", exact_percentage(accepted.size));
  lines += toml_line("reason", accepted.reason);
  if (accepted.date) lines += "date = " + format_exact_timestamp(*accepted.date) + "\n";
  return lines;
}

}  // namespace perfcheck
