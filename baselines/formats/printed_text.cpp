#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/printed_cases.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* unit_group = "unit";

// Tables pad their last column, which nobody sees when writing `$`.
std::string_view trim_end(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

// The matches of one pattern in one line.
class line_matches {
 public:
  explicit line_matches(const std::string& pattern)
      : pattern_(pattern, RE2::Quiet), groups_(pattern_.NumberOfCapturingGroups() + 1) {}

  void start(std::string_view line) {
    line_ = trim_end(line);
    next_ = 0;
  }

  bool find_next() {
    if (next_ >= line_.size() ||
        !pattern_.Match({line_.data(), line_.size()}, next_, line_.size(), RE2::UNANCHORED,
                        groups_.data(), static_cast<int>(groups_.size())))
      return false;
    next_ = std::max<std::size_t>(next_ + 1, group(0).end() - line_.begin());
    return true;
  }

  const std::map<int, std::string>& names() const { return pattern_.CapturingGroupNames(); }
  bool took_part(int number) const { return groups_[number].data() != nullptr; }
  std::string_view group(int number) const {
    return {groups_[number].data(), groups_[number].size()};
  }
  std::string_view line() const { return line_; }

  // As `[\d.]+` does with 1,234.5 or 1.5e-3. Where the pattern goes on, it knows better.
  bool cuts_a_number(int number) const {
    static const RE2 starts_before{R"(\d[,.'hm]?$|\d[eE][-+]?$|(^|\s)-$)"};
    // As in 1 900,5 and 1:50.2, with a bar where the value starts.
    static const RE2 follows_larger_part{R"(\b\d{1,3} \|\d{3},\d|\b\d+:\|[0-5]\d\.)"};
    static const RE2 goes_on{R"(^(\d|[eE][-+]?\d))"};
    static const RE2 whole_goes_on{R"(^(\.\d|,\d{3}\b))"};
    constexpr std::size_t reach = 5;
    const std::string_view value = group(number);
    const std::size_t start = value.begin() - line_.begin();
    const std::string before{line_.substr(0, start).substr(start - std::min(start, reach))};
    const std::string after{line_.substr(start + value.size(), reach)};
    return (value.begin() == group(0).begin() &&
            (RE2::PartialMatch(before, starts_before) ||
             RE2::PartialMatch(fmt::format("{}|{}", before, value), follows_larger_part))) ||
           (value.end() == group(0).end() &&
            (RE2::PartialMatch(after, goes_on) ||
             (value.find('.') == value.npos && RE2::PartialMatch(after, whole_goes_on))));
  }

 private:
  RE2 pattern_;
  std::vector<re2::StringPiece> groups_;
  std::string_view line_;
  std::size_t next_ = 0;
};

// A program may go from ms to s as it gets slower, and the pattern then passes over its slow lines.
class other_units {
 public:
  explicit other_units(const command_reading& reading)
      : pattern_(reading.pattern, RE2::Quiet),
        unit_(nanoseconds_per(reading.unit) ? reading.unit : "") {}

  void consider(std::string_view unmatched, std::size_t number) {
    if (unit_.empty()) return;
    std::string line{trim_end(unmatched)};
    if (RE2::GlobalReplace(&line, time_, "\\1" + unit_) > 0 && RE2::PartialMatch(line, pattern_))
      near_misses_.emplace(form_of(std::move(line)), number);
  }

  // The number of an unmatched line that differs from a matched one only in its numbers and units.
  std::optional<std::size_t> find(const std::vector<std::string_view>& lines) const {
    for (std::size_t i = 0; i < lines.size() && !near_misses_.empty(); ++i) {
      const std::string line{trim_end(lines[i])};
      if (!RE2::PartialMatch(line, pattern_)) continue;
      const auto like = near_misses_.find(form_of(line));
      if (like != near_misses_.end()) return like->second;
    }
    return std::nullopt;
  }

 private:
  std::string form_of(std::string line) const {
    static const RE2 numbers{R"([\d.,\s]+)"};
    RE2::GlobalReplace(&line, time_, "0");
    RE2::GlobalReplace(&line, numbers, "0");
    return line;
  }

  const RE2 time_{R"((\d ?)([pnuµm]?s|sec|min)\b)"};
  RE2 pattern_;
  std::string unit_;
  std::map<std::string, std::size_t> near_misses_;  // by their form
};

class text_reader {
 public:
  text_reader(const command_reading& reading, printed_cases& cases)
      : reading_(reading), cases_(cases), rows_(reading.pattern), headings_(reading.heading) {}

  // Returns whether it has a row.
  bool read(std::string_view line) {
    ++number_;
    if (!reading_.heading.empty()) read_heading(line);
    std::vector<printed_row> rows = rows_in(line);
    // A tool that pads its names to one width gives a longer name a line of its own.
    if (rows.size() == 1 && lacks_own_name_ && !is_below_row_ && line.starts_with(' ')) {
      std::vector<printed_row> joined = rows_in(fmt::format("{}{}", previous_, line));
      if (joined.size() == 1 && !lacks_own_name_) rows = std::move(joined);
    }
    for (const printed_row& row : rows) cases_.add(row);
    if (!rows.empty()) bare_heading_ = {};
    if (rows.empty()) pass_line(lines_above_, line);
    is_below_row_ = !rows.empty();
    previous_ = line;
    return is_below_row_;
  }

  void note_heading_without_rows() {
    if (!bare_heading_.empty())
      cases_.note(fmt::format("no line under `{:.100}` matches `pattern`",
                              std::exchange(bare_heading_, {})));
  }

 private:
  bool is_value(const std::string& group) const {
    return std::ranges::count(reading_.value_fields, group) > 0;
  }

  // `where` only narrows, so its groups stay in the names.
  bool is_of_name(const std::string& group) const {
    return group != unit_group && !is_value(group) && !reading_.require.contains(group) &&
           std::ranges::count(reading_.counters, group) == 0;
  }

  // Groups that take no part keep their text if they come first, so headings can be nested.
  void read_heading(std::string_view line) {
    headings_.start(line);
    if (!headings_.find_next()) return;
    note_heading_without_rows();
    bool is_outer = true;
    for (const auto& [number, name] : headings_.names()) {
      is_outer = is_outer && !headings_.took_part(number);
      if (!is_outer) heading_.erase(number);
      if (!headings_.took_part(number)) continue;
      if (number == headings_.names().rbegin()->first) bare_heading_ = line;
      heading_[number] = {name, std::string{trim(headings_.group(number))}};
      cases_.remark(number_, {line_remark::use::heading, "", name, heading_[number].text});
    }
  }

  void add_field(printed_row& row, printed_field field) const {
    if (field.name == unit_group) return row.units.push_back(std::move(field.text));
    if (is_of_name(field.name) && !field.text.empty()) row.name.push_back(field.text);
    row.fields.push_back(std::move(field));
  }

  printed_row row_of_match() {
    printed_row row{.line = number_, .lines_above = lines_above_};
    if (!reading_.heading.empty() && heading_.empty())
      throw cases_.fault_at(number_, "matches `pattern`, but no line above it matches `heading`");
    for (const auto& [number, field] : heading_) add_field(row, field);
    const std::size_t inherited = row.name.size();
    bool could_be_named = false;
    // Only a match's own surroundings count, as a line may have many.
    constexpr std::size_t reach = 200;
    const std::string_view line = rows_.line();
    const std::size_t start = rows_.group(0).begin() - line.begin();
    std::size_t told = start - std::min(start, reach);
    for (const auto& [number, name] : rows_.names()) {
      could_be_named = could_be_named || is_of_name(name);
      if (!rows_.took_part(number)) continue;
      const std::string_view text = rows_.group(number);
      if (is_value(name) && rows_.cuts_a_number(number)) {
        throw cases_.fault_at(
            number_, fmt::format("has a number of which `{}` takes only `{:.60}`; match it whole, "
                                 R"(as with \S+)",
                                 name, text));
      }
      if (const std::size_t at = text.begin() - line.begin(); !is_of_name(name) && at >= told) {
        row.rest_of_line.append(line.substr(told, at - told)).append("…");
        told = at + text.size();
      }
      add_field(row, {name, std::string{trim(text)}});
    }
    row.rest_of_line += line.substr(told, reach);
    lacks_own_name_ = could_be_named && row.name.size() == inherited;
    return row;
  }

  std::vector<printed_row> rows_in(std::string_view line) {
    std::vector<printed_row> rows;
    for (rows_.start(line); rows_.find_next() && rows.size() <= most_printed_values;)
      rows.push_back(row_of_match());
    return rows;
  }

  const command_reading& reading_;
  printed_cases& cases_;
  line_matches rows_;
  line_matches headings_;
  std::map<int, printed_field> heading_;  // by the number of the group
  std::vector<std::string_view> lines_above_;
  std::string_view previous_;
  std::string_view bare_heading_;  // the last of the innermost kind, if no row has followed it
  std::size_t number_ = 0;
  bool is_below_row_ = false;
  bool lacks_own_name_ = false;  // the last match
};

}  // namespace

std::pair<std::string, std::string> pattern_fault(const command_reading& reading) {
  const RE2 pattern{reading.pattern, RE2::Quiet};
  const RE2 heading{reading.heading, RE2::Quiet};
  for (const auto& [key, compiled] : {std::pair{"pattern", &pattern}, {"heading", &heading}}) {
    if (!compiled->ok()) return {key, "a regular expression in RE2's syntax: " + compiled->error()};
  }
  if (!reading.heading.empty() && heading.NamedCapturingGroups().empty())
    return {"heading", "a regular expression with a named group, such as (?P<op>...)"};
  const auto has_group = [&](const std::string& name) {
    return pattern.NamedCapturingGroups().contains(name) ||
           (heading.NamedCapturingGroups().contains(name) &&
            std::ranges::count(reading.value_fields, name) == 0);
  };
  for (const std::string& name : keyed_fields(reading)) {
    if (!has_group(name))
      return {"pattern", fmt::format("a regular expression with a group (?P<{}>...)", name)};
  }
  if (reading.unit.empty() && !has_group(unit_group))
    return {"pattern", "given with a `unit`, or have a group (?P<unit>...)"};
  return {};
}

void read_text_rows(std::string_view text, const command_reading& reading, printed_cases& cases) {
  text_reader reader{reading, cases};
  other_units passed_over{reading};
  const std::vector<std::string_view> lines = lines_of(text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!reader.read(lines[i])) passed_over.consider(lines[i], i + 1);
  }
  if (const auto number = passed_over.find(lines)) {
    throw cases.fault_at(*number,
                         "is a row in another unit; match that with a group (?P<unit>...)");
  }
  reader.note_heading_without_rows();
  if (!cases.has_rows()) throw user_error("no line of the output matches `pattern`");
}

}  // namespace perfcheck
