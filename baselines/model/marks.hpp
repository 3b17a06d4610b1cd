#pragma once

#include <array>
#include <compare>
#include <string>

#include "baselines/model/enum_names.hpp"
#include "baselines/model/timestamp.hpp"

// Marks are what users say about stored runs. Unlike the runs, they can be taken back.
namespace perfcheck {

struct pin {
  std::string name;
  std::string commit;

  bool operator==(const pin&) const = default;
};

enum class exclusion_scope { run, card };
constexpr auto names_of(exclusion_scope) { return std::array{"run", "card"}; }

struct exclusion {
  exclusion_scope scope = exclusion_scope::run;
  std::string target;  // a run's id, or a card
  std::string reason;  // never empty

  bool operator==(const exclusion&) const = default;
};

enum class mark_kind { pin, run, card };  // the last two are exclusions
constexpr auto names_of(mark_kind) { return std::array{"pin", "run", "card"}; }

struct mark_key {
  mark_kind kind = mark_kind::pin;
  std::string name;  // of a pin, or an exclusion's target

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the default
  auto operator<=>(const mark_key&) const = default;
};

inline mark_key exclusion_key(exclusion_scope scope, const std::string& target) {
  return {scope == exclusion_scope::run ? mark_kind::run : mark_kind::card, target};
}

// The last thing that was said about a mark. Of two states the greater stands, on every node.
struct mark_state {
  // Later than that of the state that it replaced, whatever the clocks say. 0 if it is unknown, as
  // for an imported mark.
  timestamp_us changed = 0;
  std::string value;  // a pin's commit or an exclusion's reason; empty if it was taken back

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the default
  auto operator<=>(const mark_state&) const = default;
};

}  // namespace perfcheck
