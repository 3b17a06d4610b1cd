#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/model/timestamp.hpp"
#include "support/error.hpp"

namespace perfcheck {

// Typed access to one table of perfcheck.toml. Every error names the file, the line and the key.
class config_table {
 public:
  // Throws if the table has a key that config_keys.cpp does not declare for tables of that `name`.
  config_table(const toml::table& table, std::string source, std::string_view name);

  bool has(std::string_view key) const { return table_->contains(key); }
  bool is_list(std::string_view key) const { return table_->get_as<toml::array>(key) != nullptr; }

  std::optional<std::string> text(std::string_view key) const;
  std::string required_text(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<int> count(std::string_view key) const;
  std::optional<double> percentage(std::string_view key) const;
  double required_percentage(std::string_view key) const;
  std::optional<double> seconds(std::string_view key) const;
  std::optional<timestamp_us> date(std::string_view key) const;

  // The items of a list. A single value counts as a list of one.
  std::vector<const toml::node*> items(std::string_view key) const;
  std::vector<config_table> tables(std::string_view key) const;

  // A table of texts, whole numbers, flags or lists of them, in the file's order.
  std::vector<std::pair<std::string, std::vector<std::string>>> words_by_key(
      std::string_view key) const;

  user_error wrong(std::string_view key, std::string_view expected) const;

 private:
  config_table(const toml::table& table, std::string source)
      : table_(&table), source_(std::move(source)) {}

  std::string place_of(std::string_view key) const;

  const toml::table* table_;
  std::string source_;
};

}  // namespace perfcheck
