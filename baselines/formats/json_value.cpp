#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>

#include "baselines/formats/parsed_json.hpp"

namespace perfcheck {

bool json_value::is(type wanted) const { return document_->nodes_[index_].type == wanted; }

std::string_view json_value::key() const {
  return document_->string_at(document_->nodes_[index_].key);
}

std::size_t json_value::offset() const { return document_->nodes_[index_].offset; }

user_error json_value::error(std::string_view cause) const {
  return document_->error_at(offset(), cause);
}

void json_value::require(type wanted) const {
  if (is(wanted)) return;
  constexpr std::array names{"null",     "true or false", "a number",
                             "a string", "a list",        "an object"};
  throw error(fmt::format("{} must be {}, but is {}",
                          key().empty() ? "this value" : fmt::format("`{}`", key()),
                          names[static_cast<std::size_t>(wanted)],
                          names[static_cast<std::size_t>(document_->nodes_[index_].type)]));
}

bool json_value::flag() const {
  require(type::flag);
  return document_->nodes_[index_].number != 0;
}

double json_value::number() const {
  require(type::number);
  return document_->nodes_[index_].number;
}

std::string_view json_value::digits() const {
  require(type::number);
  const std::string_view to_its_end = document_->text_.substr(0, offset());
  return to_its_end.substr(to_its_end.find_last_of(",:[ \t\r\n") + 1);
}

int json_value::count() const {
  const double value = number();
  if (value >= 0 && value <= std::numeric_limits<int>::max() && value == std::floor(value)) {
    return static_cast<int>(value);
  }
  throw error(fmt::format("`{}` must be a whole number from 0, but is {}", key(), value));
}

std::string json_value::text() const {
  require(type::text);
  return std::string{document_->string_at(document_->nodes_[index_].text)};
}

std::vector<json_value> json_value::children() const {
  const auto& nodes = document_->nodes_;
  std::vector<json_value> found;
  for (std::uint32_t child = index_ + 1; child < nodes[index_].next; child = nodes[child].next) {
    found.push_back({*document_, child});
  }
  return found;
}

std::vector<json_value> json_value::items() const {
  require(type::array);
  return children();
}

std::vector<json_value> json_value::members() const {
  require(type::object);
  return children();
}

std::optional<json_value> json_value::find(std::string_view name) const {
  require(type::object);
  const auto& nodes = document_->nodes_;
  for (std::uint32_t child = index_ + 1; child < nodes[index_].next; child = nodes[child].next) {
    const json_value member{*document_, child};
    if (member.key() == name && !member.is(type::null)) return member;
  }
  return std::nullopt;
}

json_value json_value::at(std::string_view name) const {
  if (const auto member = find(name)) return *member;
  throw error(fmt::format("`{}` is missing", name));
}

std::string json_value::text_or(std::string_view name, std::string_view absent) const {
  const auto member = find(name);
  return member ? member->text() : std::string{absent};
}

bool json_value::flag_or(std::string_view name, bool absent) const {
  const auto member = find(name);
  return member ? member->flag() : absent;
}

std::vector<json_value> json_value::items_of(std::string_view name) const {
  const auto member = find(name);
  return member ? member->items() : std::vector<json_value>{};
}

std::vector<json_value> json_value::members_of(std::string_view name) const {
  const auto member = find(name);
  return member ? member->members() : std::vector<json_value>{};
}

}  // namespace perfcheck
