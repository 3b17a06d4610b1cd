#include "baselines/formats/printed_rows.hpp"

#include "support/text.hpp"

namespace perfcheck {

std::vector<std::string> keyed_fields(const command_reading& reading) {
  std::vector<std::string> fields = reading.value_fields;
  for (const auto* conditions : {&reading.where, &reading.require}) {
    for (const auto& [field, allowed] : *conditions) fields.push_back(field);
  }
  fields.insert(fields.end(), reading.counters.begin(), reading.counters.end());
  return fields;
}

void pass_line(std::vector<std::string_view>& lines_above, std::string_view line) {
  constexpr std::size_t lines_kept = 4;
  if (trim(line).empty()) return;
  lines_above.insert(lines_above.begin(), trim(line));
  if (lines_above.size() > lines_kept) lines_above.pop_back();
}

}  // namespace perfcheck
