#include "reports/profile/bisect_formats.hpp"
#include "reports/text/json_document.hpp"

namespace perfcheck {
namespace {

void write_probe_change(json_writer& json, const std::optional<bisect_probe>& probe) {
  const bool known = probe && probe->has_change();
  json.field("change", known ? std::optional{probe->change} : std::nullopt);
  json.field("interval", known
                             ? std::optional{std::vector{probe->interval.low, probe->interval.high}}
                             : std::nullopt);
}

}  // namespace

std::string render_bisect_json(const bisection& result) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.field("case", result.case_name);
    json.field("metric", result.metric.text());
    json.field("gpu", result.gpu);
    json.field("outcome", name_of(result.outcome));
    optional_text_field(
        json, "commit",
        result.outcome == bisect_outcome::commit ? result.suspects.front().hash : "");
    optional_text_field(json, "last_good", result.last_good);
    json.key("suspects").objects(result.suspects, [&](const suspect_commit& suspect) {
      json.field("commit", suspect.hash);
      json.field("subject", suspect.subject);
    });
    write_probe_change(json, result.step);
    optional_text_field(json, "merged_by", result.merged_by ? result.merged_by->hash : "");
    json.field("explains_part", result.explains_part);
    optional_text_field(json, "reason", bisect_reason(result));
    json.key("probes").objects(result.probes, [&](const bisect_probe& probe) {
      json.field("commit", probe.commit);
      json.field("baseline_commit", probe.baseline);
      json.field("finding", name_of(probe.finding));
      write_probe_change(json, probe);
      json.field("reason", probe.reason);
    });
  });
  return json_document(json);
}

}  // namespace perfcheck
