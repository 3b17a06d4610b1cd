#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perfcheck {

// What code was compiled for.
struct code_target {
  int architecture = 0;  // 100 for sm_100, sm_100a and sm_100f
  std::string suffix;    // "a" for that architecture alone, "f" for its family, or none
};

code_target target_named(const std::string& name);  // such as sm_90a

// A card goes by its architecture.
bool machine_code_runs_on(const code_target& target, int card);
bool ptx_compiles_for(const code_target& target, int card);

enum class image_kind : std::uint16_t { ptx = 1, machine_code = 2 };  // or else code for link time

struct device_image {
  image_kind kind;
  code_target target;
  std::string_view header;
  std::string_view contents;       // may be compressed
  std::size_t unpacked_bytes = 0;  // 0 if it is not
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

// With the image's contents after them, these make a module of it alone, without the name of its
// source file.
std::string nameless_module_headers(const device_image& image);

// If a `.nv_fatbin` section has a module that reaches this card only through its PTX, which the
// driver then compiles when it loads it, this is the target to build for instead.
std::optional<code_target> missing_machine_code(std::string_view fatbins, int card);

}  // namespace perfcheck
