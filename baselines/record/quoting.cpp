#include "baselines/record/quoting.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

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

std::string valid_utf8(std::string_view text) {
  std::string valid;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    rapidjson::MemoryStream rest{text.data() + at, text.size() - at};
    unsigned code_point = 0;
    if (rapidjson::UTF8<>::Decode(rest, &code_point)) {
      at += rest.Tell();
    } else {
      constexpr std::string_view digits = "0123456789abcdef";
      const auto byte = static_cast<unsigned char>(text[at]);
      valid.append(text.substr(copied, at - copied));
      valid.append({'\\', 'x', digits[byte / 16], digits[byte % 16]});
      copied = ++at;
    }
  }
  return valid.append(text.substr(copied));
}

}  // namespace perfcheck
