#include "baselines/record/valid_utf8.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

namespace perfcheck {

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
