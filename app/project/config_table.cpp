#include "app/project/config_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "app/project/config_keys.hpp"
#include "app/project/quantities.hpp"

namespace perfcheck {

config_table::config_table(const toml::table& table, std::string source, std::string_view name)
    : table_(&table), source_(std::move(source)) {
  std::vector<std::string_view> known;
  for (const config_key& each : keys_of_table(name)) known.emplace_back(each.name);
  for (const auto& [key, value] : table) {
    if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
    throw user_error(fmt::format("{}, line {}: unknown key `{}`; the keys here are {}", source_,
                                 key.source().begin.line, key.str(), fmt::join(known, ", ")));
  }
}

std::string config_table::place_of(std::string_view key) const {
  const toml::node* node = table_->contains(key) ? table_->get(key) : table_;
  return fmt::format("{}, line {}: `{}`", source_, node->source().begin.line, key);
}

user_error config_table::wrong(std::string_view key, std::string_view expected) const {
  return user_error{fmt::format("{} must be {}", place_of(key), expected)};
}

std::optional<std::string> config_table::text(std::string_view key) const {
  if (!table_->contains(key)) return std::nullopt;
  if (const auto* value = table_->get_as<std::string>(key)) return value->get();
  throw wrong(key, "text in quotes");
}

std::string config_table::required_text(std::string_view key) const {
  std::string value = text(key).value_or("");
  if (value.empty()) throw wrong(key, "given in this entry, and not be empty");
  return value;
}

std::vector<std::string> config_table::texts(std::string_view key) const {
  std::vector<std::string> values;
  for (const toml::node* item : items(key)) {
    if (!item->is_string()) throw wrong(key, "a list of texts in quotes");
    values.push_back(item->as_string()->get());
  }
  return values;
}

std::optional<bool> config_table::flag(std::string_view key) const {
  if (!table_->contains(key)) return std::nullopt;
  if (const auto* value = table_->get_as<bool>(key)) return value->get();
  throw wrong(key, "true or false, without quotes");
}

std::optional<int> config_table::count(std::string_view key) const {
  if (!table_->contains(key)) return std::nullopt;
  const auto* value = table_->get_as<std::int64_t>(key);
  if (value != nullptr && value->get() >= 1 && value->get() <= 100'000) {
    return static_cast<int>(value->get());
  }
  throw wrong(key, "a whole number from 1 to 100000, without quotes");
}

std::optional<double> config_table::percentage(std::string_view key) const {
  if (!table_->contains(key)) return std::nullopt;
  if (!table_->get(key)->is_string()) throw wrong(key, "a percentage in quotes, such as \"1%\"");
  return parse_percentage(required_text(key), place_of(key));
}

double config_table::required_percentage(std::string_view key) const {
  if (const auto value = percentage(key)) return *value;
  throw wrong(key, "given in this entry, such as \"5%\"");
}

std::optional<double> config_table::seconds(std::string_view key) const {
  if (!table_->contains(key)) return std::nullopt;
  const toml::node& node = *table_->get(key);
  return parse_seconds(node.is_number() ? fmt::to_string(node.value_or(0.0)) : required_text(key),
                       place_of(key));
}

std::optional<timestamp_us> config_table::date(std::string_view key) const {
  if (!table_->contains(key)) return std::nullopt;
  const toml::node& node = *table_->get(key);
  if (!node.is_date() && !node.is_date_time()) {
    throw wrong(key, "a date without quotes, such as 2026-12-25 or 2026-12-25T02:00:00Z");
  }
  const toml::date_time given =
      node.is_date() ? toml::date_time{node.as_date()->get()} : node.as_date_time()->get();
  using namespace std::chrono;
  const sys_days midnight{year{given.date.year} / given.date.month / given.date.day};
  const auto time = midnight + hours{given.time.hour} +
                    minutes{given.time.minute - (given.offset ? given.offset->minutes : 0)} +
                    std::chrono::seconds{given.time.second} +
                    microseconds{given.time.nanosecond / 1000};
  return time.time_since_epoch().count();
}

std::vector<const toml::node*> config_table::items(std::string_view key) const {
  if (!table_->contains(key)) return {};
  const toml::array* list = table_->get_as<toml::array>(key);
  if (list == nullptr) return {table_->get(key)};
  std::vector<const toml::node*> nodes;
  for (const toml::node& item : *list) nodes.push_back(&item);
  return nodes;
}

std::vector<config_table> config_table::tables(std::string_view key) const {
  std::vector<config_table> found;
  for (const toml::node* item : items(key)) {
    if (!item->is_table())
      throw wrong(key, fmt::format("entries that each start with [[{}]]", key));
    found.emplace_back(*item->as_table(), source_, key);
  }
  return found;
}

std::vector<std::pair<std::string, std::vector<std::string>>> config_table::words_by_key(
    std::string_view key) const {
  if (!has(key)) return {};
  const toml::table* inner = table_->get_as<toml::table>(key);
  if (inner == nullptr) throw wrong(key, "a table, as in { name = ... }");
  std::map<toml::source_position, std::string> names;
  for (const auto& [name, value] : *inner) names.emplace(name.source().begin, name.str());
  std::vector<std::pair<std::string, std::vector<std::string>>> entries;
  const config_table table{*inner, source_};
  for (const auto& [position, name] : names) {
    std::vector<std::string>& words = entries.emplace_back(name, 0).second;
    for (const toml::node* item : table.items(name)) {
      if (item->is_string()) {
        words.push_back(item->as_string()->get());
      } else if (item->is_integer()) {
        words.push_back(std::to_string(item->as_integer()->get()));
      } else if (item->is_boolean()) {
        words.push_back(fmt::to_string(item->as_boolean()->get()));
      } else {
        throw table.wrong(name, "text in quotes, a whole number, true or false");
      }
    }
  }
  return entries;
}

}  // namespace perfcheck
