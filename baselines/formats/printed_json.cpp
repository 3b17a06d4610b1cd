#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/printed_cases.hpp"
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
std::vector<std::string> keys_to(const std::string& place) {
  if (!place.empty() && !place.starts_with('/')) return {place};
  std::vector<std::string> keys = split(place, '/');
  for (std::string& key : keys) key = replaced(replaced(key, "~1", "/"), "~0", "~");
  return keys;
}

std::optional<json_value> value_at(const json_value& root, const std::string& place) {
  std::optional<json_value> found = root;
  for (const std::string& key : keys_to(place)) {
    if (found) found = child_named(*found, key);
  }
  return found;
}

// 4096.0 and 4096 are one name.
std::string as_name(const json_value& value) {
  if (value.is(json_type::null)) return "null";
  if (value.is(json_type::text)) return value.text();
  if (value.is(json_type::number)) return fmt::to_string(value.number());
  if (value.is(json_type::flag)) return fmt::to_string(value.flag());
  std::vector<std::string> items;  // such as a shape
  if (value.is(json_type::object)) {
    for (const json_value& member : value.members())
      items.push_back(fmt::format("{}={}", member.key(), as_name(member)));
    return fmt::to_string(fmt::join(items, ","));
  }
  for (const json_value& item : value.items()) items.push_back(as_name(item));
  return fmt::to_string(fmt::join(items, "x"));
}

std::string as_printed(const json_value& value) {
  return value.is(json_type::number) ? std::string{value.digits()} : as_name(value);
}

class document_reader {
 public:
  document_reader(std::string_view text, const command_reading& reading, printed_cases& cases)
      : text_(text), reading_(reading), cases_(cases), keyed_(keyed_fields(reading)) {
    unseen_.insert(keyed_.begin(), keyed_.end());
    unseen_.insert(reading.case_fields.begin(), reading.case_fields.end());
  }

  void read() {
    const std::vector<std::string_view> documents = embedded_json(text_);
    if (documents.empty()) throw user_error("the output holds no whole JSON object or array");
    std::size_t end = 0;
    for (const std::string_view each : documents) {
      const std::size_t start = each.begin() - text_.begin();
      refuse_damaged_rows(end, start);
      end = start + each.size();
      const parsed_json document{each, "the output's JSON"};
      const std::optional<json_value> rows = value_at(document.root(), reading_.rows);
      if (!rows) continue;
      for (const json_value& row : rows->is(json_type::array) ? rows->items() : std::vector{*rows})
        add_row(row, line_of(start + row.offset()));
    }
    refuse_damaged_rows(end, text_.size());
    if (!cases_.has_rows()) {
      throw user_error(
          fmt::format("the JSON has no row with `{}`{}", reading_.value_fields.front(),
                      reading_.rows.empty() ? "; does it need `rows`?" : " at " + reading_.rows));
    }
    if (!unseen_.empty())
      throw user_error(fmt::format("no row of the JSON has `{}`", *unseen_.begin()));
  }

 private:
  // Offsets must come in order.
  std::size_t line_of(std::size_t offset) {
    for (; counted_ < offset; ++counted_) {
      const char c = text_[counted_];
      line_ += c == '\n' || (c == '\r' && text_.substr(counted_, 2) != "\r\n") ? 1 : 0;
    }
    return line_;
  }

  // Text between the documents that has a row's keys is what is left of a row.
  void refuse_damaged_rows(std::size_t start, std::size_t end) {
    for (const auto* places : {&reading_.value_fields, &reading_.case_fields}) {
      for (const std::string& place : *places) {
        const std::vector<std::string> keys = keys_to(place);
        if (keys.empty()) continue;
        const std::string_view between = text_.substr(0, end);
        const std::string key = '"' + keys.front() + '"';
        for (std::size_t at = start; (at = between.find(key, at)) != between.npos; ++at) {
          const std::size_t next = between.find_first_not_of(" \t", at + key.size());
          if (next != between.npos && between[next] == ':')
            throw cases_.fault_at(line_of(at), "is part of a row that is not valid JSON");
        }
      }
    }
  }

  void add_keyed_field(printed_row& row, const json_value& object, const std::string& place) {
    const std::optional<json_value> found = value_at(object, place);
    if (!found) return;
    unseen_.erase(place);
    const bool is_list =
        found->is(json_type::array) && !found->items().empty() && !reading_.where.contains(place);
    for (const json_value& each : is_list ? found->items() : std::vector{*found})
      row.fields.push_back({place, as_printed(each)});
  }

  void add_other_fields(printed_row& row, const json_value& object, const std::string& path) const {
    for (const json_value& member : object.members()) {
      const std::string pointer = fmt::format("{}/{}", path, member.key());
      const std::string name = path.empty() ? std::string{member.key()} : pointer;
      if (std::ranges::count(keyed_, name) + std::ranges::count(keyed_, pointer) > 0) continue;
      if (member.is(json_type::object)) {
        add_other_fields(row, member, pointer);
      } else {
        row.fields.push_back({name, as_name(member)});
      }
    }
  }

  void add_row(const json_value& object, std::size_t line) {
    printed_row row{.line = line};
    for (const std::string& place : reading_.case_fields) {
      const std::optional<json_value> part = value_at(object, place);
      if (!part) continue;
      row.name.push_back(as_name(*part));
      unseen_.erase(place);
    }
    for (const std::string& place : std::set<std::string>{keyed_.begin(), keyed_.end()})
      add_keyed_field(row, object, place);
    const auto has = [&](const std::string& place) {
      return std::ranges::find(row.fields, place, &printed_field::name) != row.fields.end();
    };
    // With a name and no value it is a case that failed; with neither, a log line or the like.
    if (std::ranges::none_of(reading_.value_fields, has) &&
        (row.name.empty() || row.name.size() < reading_.case_fields.size())) {
      if (object.is(json_type::object)) cases_.remark(line, {line_remark::use::no_row});
      return;
    }
    for (const std::string& place : reading_.value_fields) {
      if (!has(place)) row.fields.push_back({place, "null"});
    }
    if (object.is(json_type::object)) add_other_fields(row, object, "");
    cases_.add(row);
  }

  std::string_view text_;
  const command_reading& reading_;
  printed_cases& cases_;
  std::vector<std::string> keyed_;
  std::set<std::string> unseen_;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

void read_json_rows(std::string_view text, const command_reading& reading, printed_cases& cases) {
  document_reader{text, reading, cases}.read();
}

}  // namespace perfcheck
