#include "reports/lists/node_findings.hpp"

#include <fmt/format.h>

#include "reports/text/escapes.hpp"

namespace perfcheck {
namespace {

tone tone_of_fitness(fitness state) {
  constexpr std::array tones{tone::plain, tone::plain, tone::warning, tone::bad};
  return tones.at(static_cast<std::size_t>(state));
}

const char* conclusion_of(fitness worst) {
  if (worst == fitness::broken) return "This node cannot measure.";
  if (worst == fitness::disturbed) return "Times measured now could not be trusted.";
  return "This node is fit to measure.";
}

}  // namespace

std::string render_findings_table(const std::vector<node_finding>& findings, fitness worst,
                                  const terminal_style& style) {
  std::string text;
  for (const node_finding& finding : findings) {
    const std::string lead = fmt::format("{:<10} {:<12} ", name_of(finding.state), finding.subject);
    text += paragraph(finding.text, style, lead, tone_of_fitness(finding.state));
  }
  return text + "\n" + paragraph(conclusion_of(worst), style, "", tone::strong);
}

std::string render_findings_json(const std::vector<node_finding>& findings, fitness worst) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.field("fit", worst < fitness::disturbed);
    json.key("findings").objects(findings, [&](const node_finding& finding) {
      json.field("subject", finding.subject);
      json.field("state", name_of(finding.state));
      json.field("text", finding.text);
    });
  });
  return json_document(json);
}

}  // namespace perfcheck
