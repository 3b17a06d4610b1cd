#include "reports/jobs/job_formats.hpp"

#include <fmt/format.h>

#include "baselines/model/enum_names.hpp"
#include "reports/text/xml.hpp"

namespace perfcheck {

std::string render_job_summary(const job_report& report) {
  std::string text;
  if (!report.problems.empty()) {
    text = fmt::format("## perfcheck job: {}\n\n{}\n\n", name_of(report.outcome),
                       fmt::join(report.problems, "\n\n"));
  }
  text += report.comparison_markdown;
  for (const std::string& note : report.notes) text += "\n" + note + "\n";
  return text;
}

std::string render_job_junit(const job_report& report) {
  // GitLab shows an element's content and not its message.
  const std::string message = xml_text(fmt::format("{}", fmt::join(report.problems, " ")));
  const std::string error =
      message.empty() ? "" : fmt::format(R"(<error message="{0}">{0}</error>)", message);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="perfcheck job" tests="1" failures="0" errors="{}">
    <testcase classname="perfcheck" name="the job did all its work">{}</testcase>
  </testsuite>
</testsuites>
)",
                     error.empty() ? 0 : 1, error);
}

}  // namespace perfcheck
