#include "reports/lists/pin_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "baselines/record/dates.hpp"
#include "reports/text/json_document.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {

std::string render_pins_table(const std::vector<listed_pin>& pins, const terminal_style& style) {
  if (pins.empty()) return "Nothing is pinned.\n";
  text_table table{{{"name"}, {"commit"}, {"runs", align::right}, {"measured"}, {"GPU"}}};
  for (const listed_pin& each : pins) {
    table.add_row({each.name, short_commit(each.commit), std::to_string(each.runs),
                   each.runs > 0 ? format_day(each.date) : "",
                   fmt::to_string(fmt::join(each.gpus, ", "))});
    if (each.runs == 0) table.add_note("none of its runs can be a baseline", tone::warning);
  }
  return table.render(style);
}

std::string render_pins_json(const std::vector<listed_pin>& pins) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.key("baselines").objects(pins, [&](const listed_pin& each) {
      json.field("name", each.name);
      json.field("commit", each.commit);
      json.field("runs", each.runs);
      json.field("gpus", each.gpus);
      optional_text_field(json, "date", each.runs > 0 ? format_timestamp(each.date) : "");
    });
  });
  return json_document(json);
}

}  // namespace perfcheck
