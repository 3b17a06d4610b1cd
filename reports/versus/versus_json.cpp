#include "baselines/record/dates.hpp"
#include "baselines/record/summaries.hpp"
#include "reports/text/json_document.hpp"
#include "reports/versus/versus_formats.hpp"

namespace perfcheck {
namespace {

void write_variant(json_writer& json, const std::string& role, const case_result& side) {
  json.field(role, side.name);
  json.field(role + "_status", name_of(side.status));
  json.field(role + "_ns",
             side.status == case_status::ok ? std::optional{level_ns(side)} : std::nullopt);
}

}  // namespace

std::string render_versus_json(const versus_result& result) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.key("runs").objects(result.runs, [&](const run_header& run) {
      json.field("run", run.id);
      json.field("commit", run.commit);
      json.field("dirty", run.dirty);
      json.field("gpu", run.gpu);
      json.field("date", format_timestamp(run.date));
      optional_text_field(json, "disturbance", run.disturbance);
    });
    json.key("rows").objects(result.rows, [&](const versus_row& row) {
      json.field("key", row.key);
      json.field("gpu", row.gpu);
      write_variant(json, "baseline", row.baseline);
      write_variant(json, "candidate", row.candidate);
      json.field("ratio", row.change ? std::optional{1 + *row.change} : std::nullopt);
      json.field("change", row.change);
      json.key("interval");
      row.interval ? json.value(std::vector{row.interval->low, row.interval->high}) : json.null();
      json.field("pairs", row.pairs);
    });
    json.field("unmatched", result.unmatched);
  });
  return json_document(json);
}

}  // namespace perfcheck
