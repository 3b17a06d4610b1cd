#include "baselines/record/case_name.hpp"

#include <algorithm>
#include <cstring>

namespace perfcheck {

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
  return strverscmp(one.c_str(), other.c_str()) < 0;
}

bool has_name_part(std::string_view benchmark_name, std::string_view part) {
  return (std::string{benchmark_name} + "/").find("/" + std::string{part} + "/") !=
         std::string::npos;
}

bool is_at_or_below(std::string_view name, std::string_view family) {
  return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '/');
}

}  // namespace perfcheck
