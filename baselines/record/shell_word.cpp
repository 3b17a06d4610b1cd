#include "baselines/record/shell_word.hpp"

#include <algorithm>
#include <cctype>

namespace perfcheck {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view{"%+,-./:=@_"}.find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return std::string{text};
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string{"'\\''"} : std::string{c};
  return quoted + "'";
}

std::string exact_filter(std::string_view name) {
  std::string pattern = "^";
  for (const char c : name) {
    if (std::string_view{"\\^$.|?*+()[{"}.find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern + "$";
}

}  // namespace perfcheck
