#include "reports/comparison/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/comparison/wording.hpp"
#include "reports/text/characters.hpp"
#include "reports/text/escapes.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

struct junit_case {
  std::string name;
  std::string_view element;  // failure, error or skipped; empty for a pass
  std::string type;
  std::vector<std::string> lines;  // the first is the message
  double seconds = 0;
};

struct junit_suite {
  std::string name;
  std::vector<junit_case> cases;
};

std::string_view junit_element_of(const case_verdict& row) {
  if (row.verdict == verdict_kind::failed || row.blocks_pass) return "error";
  if (is_red(row.verdict)) return "failure";
  const bool unjudged =
      row.verdict == verdict_kind::inconclusive || row.verdict == verdict_kind::skipped;
  return unjudged ? "skipped" : "";
}

// One finding is one failure, on its first row.
junit_case junit_case_of(const comparison& result, const case_verdict& row,
                         const findings_by_row& shared) {
  junit_case test{case_title(row),
                  junit_element_of(row),
                  std::string{name_of(row.verdict)},
                  {case_summary(row)}};
  if (row.metric.is_time()) test.seconds = row.candidate_value.value_or(0) / 1e9;
  const finding* found = shared.contains(&row) ? shared.at(&row) : nullptr;
  if (const case_verdict* first = row_told_by(result, shared, row)) {
    test.element = "skipped";
    test.lines.front().insert(0, "Part of the finding of " + case_title(*first) + ". ");
    return test;
  }
  if (found != nullptr) test.lines.front() = finding_summary(result, *found);
  const std::string next = next_command(result, row);
  const std::string accept =
      found != nullptr ? accept_finding_command(result, *found) : accept_command(result, row);
  const std::string config = removal_or_rename_lines(result, row);
  if (!next.empty()) test.lines.push_back("Next: " + next);
  if (!accept.empty()) test.lines.push_back(accept_title + (" " + accept));
  if (!config.empty()) test.lines.emplace_back(removal_title);
  for (const std::string& line : split(config, '\n')) test.lines.push_back(line);
  return test;
}

std::vector<junit_suite> junit_suites_of(const comparison& result) {
  std::vector<junit_suite> suites;
  junit_case checked{"everything was checked", "error", "unknown"};
  for (const worded_obstacle& each : obstacles_of(result)) {
    checked.lines.push_back("Not checked: " + each.message);
    if (!each.next_step.empty()) checked.lines.push_back("Next: " + each.next_step);
  }
  if (result.outcome == outcome_kind::unknown) checked.lines.push_back(tally_of(result));
  if (!checked.lines.empty()) suites.push_back({"outcome", {checked}});

  const findings_by_row shared = shared_findings_of(result);
  for (const platform_section& section : sections_of(result)) {
    junit_suite suite{section.gpu};
    for (const verdict_group& group : section.groups) {
      for (const case_verdict* row : group.cases)
        suite.cases.push_back(junit_case_of(result, *row, shared));
    }
    for (const std::string& name :
         section.sides != nullptr ? section.sides->left_out : std::vector<std::string>{}) {
      suite.cases.push_back(
          {name, "skipped", "", {name + ": not measured, as a filter left it out"}});
    }
    if (!suite.cases.empty()) suites.push_back(std::move(suite));
  }
  return suites;
}

std::string count_attributes(const std::vector<junit_case>& cases) {
  const auto count = [&](std::string_view element) {
    return std::ranges::count(cases, element, &junit_case::element);
  };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}")", cases.size(), count("failure"),
                     count("error"));
}

// GitLab shows an element's content and not its message, so the content has it all.
std::string testcase_xml(const junit_case& test, const std::string& suite) {
  std::string content;
  for (const std::string& line : test.lines) {
    content += content.empty() ? xml_text(line) : "\n" + without_log_commands(xml_text(line));
  }
  std::string inner = fmt::format("<system-out>{}</system-out>", content);
  const std::string message = xml_text(test.lines.front());
  if (test.element == "skipped") {
    inner = fmt::format("<skipped message=\"{}\"/>\n      {}", message, inner);
  } else if (!test.element.empty()) {
    inner = fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", test.element, test.type,
                        message, content);
  }
  return fmt::format(
      "    <testcase classname=\"perfcheck.{}\" name=\"{}\" time=\"{:.9f}\">\n      {}\n"
      "    </testcase>\n",
      xml_text(suite), xml_text(test.name), test.seconds, inner);
}

}  // namespace

std::string render_comparison_junit(const comparison& result) {
  std::string body;
  std::vector<junit_case> all;
  for (const auto& [name, cases] : junit_suites_of(result)) {
    body += fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\">\n", xml_text(name),
                        count_attributes(cases),
                        std::ranges::count(cases, "skipped", &junit_case::element));
    for (const junit_case& test : cases) body += testcase_xml(test, name);
    body += "  </testsuite>\n";
    all.insert(all.end(), cases.begin(), cases.end());
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"perfcheck\" {}>\n{}"
      "</testsuites>\n",
      count_attributes(all), body);
}

}  // namespace perfcheck
