#pragma once

#include <array>
#include <string>
#include <string_view>

namespace perfcheck {

// `direction` is CUPTI's CUpti_ActivityMemcpyKind, in a trace as in an export of Nsight Systems.
inline std::string_view direction_words(int direction) {
  constexpr std::array<std::string_view, 10> words{
      "host to device",  "device to host",  "host to array",    "array to host", "array to array",
      "array to device", "device to array", "device to device", "host to host",  "peer to peer"};
  return direction >= 1 && direction <= std::ssize(words) ? words.at(direction - 1) : "";
}

inline std::string copy_name(int direction, bool is_pageable) {
  const std::string words{direction_words(direction)};
  return (words.empty() ? "copy" : "copy " + words) + (is_pageable ? " (pageable)" : "");
}

inline bool has_host_end(int direction) {
  return direction_words(direction).find("host") != std::string_view::npos;
}

}  // namespace perfcheck
