#include "baselines/record/case_name.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

namespace perfcheck {
namespace {

// Takes a number or else a character off the name. Numbers sort where the digits would.
std::pair<unsigned char, double> take_piece(std::string_view& name) {
  std::pair<unsigned char, double> piece{name.front(), 0};
  const char* end = name.data() + 1;
  if (std::isdigit(piece.first) != 0) {
    piece.first = '0';
    end = std::from_chars(name.data(), name.data() + name.size(), piece.second,
                          std::chars_format::fixed)
              .ptr;
  }
  name.remove_prefix(end - name.data());
  return piece;
}

}  // namespace

std::string stored_case_name(std::string_view benchmark_name) {
  std::size_t start = std::min(benchmark_name.find('/'), benchmark_name.size());
  std::string name{benchmark_name.substr(0, start)};
  while (start < benchmark_name.size()) {
    const std::size_t end = std::min(benchmark_name.find('/', start + 1), benchmark_name.size());
    const std::string_view part = benchmark_name.substr(start, end - start);
    if (part != "/manual_time" && !part.starts_with("/iterations:")) name += part;
    start = end;
  }
  return name;
}

bool is_named_before(const std::string& one, const std::string& other) {
  std::string_view left = one;
  std::string_view right = other;
  while (!left.empty() && !right.empty()) {
    const auto first = take_piece(left);
    const auto second = take_piece(right);
    if (first != second) return first < second;
  }
  return left.empty() && right.empty() ? one < other : left.empty();
}

bool has_name_part(std::string_view benchmark_name, std::string_view part) {
  return (std::string{benchmark_name} + "/").find("/" + std::string{part} + "/") !=
         std::string::npos;
}

bool is_at_or_below(std::string_view name, std::string_view family) {
  return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '/');
}

std::string plain_test_name(const std::string& test_id) {
  const std::size_t file_end = test_id.find("::");
  if (file_end == std::string::npos) return test_id;
  return test_id.substr(test_id.rfind("::", test_id.find('[', file_end)) + 2);
}

std::string add_test(test_names& tests, const case_result& result) {
  const std::string& id = result.test_id;
  if (id.empty()) return "";
  const std::string plain = plain_test_name(id);
  const std::size_t own_size = result.name.ends_with(id) ? id.size() : plain.size();
  const std::string prefix = result.name.substr(0, result.name.size() - own_size);
  return tests.emplace(prefix + id, prefix + plain).first->first;
}

std::map<std::string, std::string> case_names_of(const test_names& tests) {
  std::map<std::string, int> bearers;
  for (const auto& [full, plain] : tests) ++bearers[plain];
  std::map<std::string, std::string> names;
  for (const auto& [full, plain] : tests) names[full] = bearers[plain] > 1 ? full : plain;
  return names;
}

}  // namespace perfcheck
