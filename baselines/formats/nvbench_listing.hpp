#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Which states an NVBench executable has, and which of them a user's arguments leave.
namespace perfcheck {

// `-b BENCHMARK`, and the arguments up to the next `-b`, which apply to that benchmark alone.
struct nvbench_scope {
  std::string benchmark;  // a name or an index
  std::vector<std::string> words;
};

// A user's arguments to an NVBench executable. Its listing takes no notice of `-b` and `-a`, so
// perfcheck has to work out which states they leave.
struct nvbench_arguments {
  std::vector<std::string> global;  // those before the first `-b`
  std::vector<nvbench_scope> scopes;
};

nvbench_arguments split_nvbench_arguments(const std::vector<std::string>& words);

struct nvbench_axis_values {
  bool are_exponents = false;
  std::vector<std::string> values;  // as typed, with a range written out
};

// What the last `-a` among `words` that names this axis gives it.
std::optional<nvbench_axis_values> typed_axis_values(const std::vector<std::string>& words,
                                                     const std::string& axis, bool is_float);

struct listed_state {
  // What a result file of all states calls it. Namesakes end in `#2` and so on, which a file of one
  // state alone cannot know.
  std::string case_name;
  // `-b`, the user's arguments for that benchmark, and `-a` for each axis. An axis is left open if
  // its value holds a character that `-a` cannot take, so its other values run too.
  std::vector<std::string> arguments;
};

// The states that `chosen` leaves of what an NVBench executable prints for `--jsonlist-benches`.
// `source` names it in errors.
std::vector<listed_state> parse_nvbench_listing(std::string_view text, const std::string& source,
                                                const nvbench_arguments& chosen = {});

}  // namespace perfcheck
