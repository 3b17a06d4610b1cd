#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/formats/printed_rows.hpp"

namespace perfcheck {

// What, besides their values, tells the rows of one case apart. A fraction is taken for another
// measurement, and so tells nothing.
class row_differences {
 public:
  void add(const printed_row& row, const command_reading& reading);

  // With the key that would name it. Empty if nothing does.
  std::string describe(const command_reading& reading) const;
  // Whether the rows are numbered as steps or repetitions are.
  bool counts_up() const;

 private:
  // The best clue first.
  enum class place { field, line, line_above };
  struct difference {
    place where = place::field;
    std::string field;
    std::string first;
    std::string other;
  };

  void consider(place where, const std::string& field, std::string_view first,
                std::string_view other);

  std::optional<printed_row> first_;
  std::optional<difference> found_;
  std::vector<std::optional<double>> repetitions_;  // of the first three rows
};

}  // namespace perfcheck
