#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace perfcheck {

// Where a module's `__constant__` variables start, with their sizes.
using constant_layout = std::map<std::uint64_t, std::uint64_t>;

// Instructions name `__constant__` variables, and the addresses of globals, strings and external
// functions, by offsets that shift when another kernel of the file adds one. This numbers them in
// the order of their first use instead. The result is for hashing only, and does not tell one
// variable from another that is used in the same way.
std::string with_constants_renumbered(std::string_view code, const constant_layout& variables);

}  // namespace perfcheck
