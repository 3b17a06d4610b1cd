#include <fmt/format.h>

#include <set>

#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/printed_figures.hpp"
#include "baselines/formats/program_output.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

using json_type = json_value::type;

std::optional<json_value> child_named(const json_value& parent, const std::string& name) {
  if (parent.is(json_type::object)) return parent.find(name);
  if (!parent.is(json_type::array)) return std::nullopt;
  const std::vector<json_value> items = parent.items();
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (std::to_string(i) == name) return items[i];
  }
  return std::nullopt;
}

// `place` is a JSON pointer, or else one key.
std::optional<json_value> value_at(const json_value& root, const std::string& place) {
  if (!place.empty() && !place.starts_with('/')) return child_named(root, place);
  std::optional<json_value> found = root;
  for (const std::string& name : split(place, '/')) {
    if (found) found = child_named(*found, replaced(replaced(name, "~1", "/"), "~0", "~"));
  }
  return found;
}

std::string as_printed(const std::optional<json_value>& value) {
  if (!value || value->is(json_type::null)) return "null";
  if (value->is(json_type::text)) return value->text();
  if (value->is(json_type::number)) return fmt::to_string(value->number());
  if (value->is(json_type::flag)) return fmt::to_string(value->flag());
  if (value->is(json_type::object)) return "{…}";
  std::vector<std::string> items;  // such as a shape
  for (const json_value& item : value->items()) items.push_back(as_printed(item));
  return fmt::to_string(fmt::join(items, "x"));
}

void add_json_row(std::vector<printed_figure>& figures, const json_value& row,
                  const command_reading& reading, std::set<std::string>& unseen_fields) {
  const std::optional<json_value> value = value_at(row, reading.value_field);
  std::vector<std::string> parts;
  for (const std::string& field : reading.case_fields) {
    const std::optional<json_value> part = value_at(row, field);
    if (!part) continue;
    parts.push_back(as_printed(part));
    unseen_fields.erase(field);
  }
  // With a name and no figure it is a case that failed; with neither, a log line or the like.
  if (!value && (parts.empty() || parts.size() < reading.case_fields.size())) return;
  if (parts.empty() && !reading.case_fields.empty()) {
    throw user_error(fmt::format("a row of the JSON has `{}`, but no `{}`", reading.value_field,
                                 reading.case_fields.front()));
  }
  const std::string name = fmt::to_string(fmt::join(parts, "/"));
  if (!value || !value->is(json_type::array) || value->items().empty())
    return add_figure(figures, {name, as_printed(value)});
  for (const json_value& sample : value->items()) add_figure(figures, {name, as_printed(sample)});
}

}  // namespace

std::vector<printed_figure> figures_in_json(std::string_view text, const command_reading& reading) {
  std::vector<printed_figure> figures;
  std::set<std::string> unseen_fields{reading.case_fields.begin(), reading.case_fields.end()};
  const std::vector<std::string_view> documents = embedded_json(text);
  for (const std::string_view each : documents) {
    const parsed_json document{each, "the output's JSON"};
    const std::optional<json_value> rows = value_at(document.root(), reading.rows);
    if (!rows) continue;
    for (const json_value& row : rows->is(json_type::array) ? rows->items() : std::vector{*rows})
      add_json_row(figures, row, reading, unseen_fields);
  }
  if (documents.empty()) throw user_error("the output holds no whole JSON object or array");
  if (figures.empty()) {
    throw user_error(
        fmt::format("the JSON has no row with `{}`{}", reading.value_field,
                    reading.rows.empty() ? "; does it need `rows`?" : " at " + reading.rows));
  }
  if (!unseen_fields.empty())
    throw user_error(fmt::format("no row of the JSON has `{}`", *unseen_fields.begin()));
  return figures;
}

}  // namespace perfcheck
