#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace perfcheck {

enum class image_kind : std::uint16_t { ptx = 1, machine_code = 2 };  // or else code for link time

struct device_image {
  image_kind kind;
  std::uint32_t architecture;  // 90 for sm_90
  std::string_view contents;   // may be compressed
};

// What one source file was compiled to: an image for each target.
using device_module = std::vector<device_image>;

struct fatbin_contents {
  std::vector<device_module> modules;
  bool is_whole = true;
};

// Reads a `.nv_fatbin` section, up to where it is damaged.
fatbin_contents read_fatbins(std::string_view fatbins);
bool is_fatbin(std::string_view bytes);

// Machine code runs on later cards of the same major version too.
constexpr bool runs_on(int machine_code, int card) {
  return machine_code <= card && machine_code / 10 == card / 10;
}

// Whether a `.nv_fatbin` section has a module that reaches this architecture only through its PTX,
// which the driver then compiles when it loads it.
bool needs_ptx_compilation(std::string_view fatbins, int architecture);

}  // namespace perfcheck
