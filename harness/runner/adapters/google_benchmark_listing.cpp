#include "harness/runner/adapters/google_benchmark_listing.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "baselines/formats/google_benchmark.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/record/quoting.hpp"
#include "harness/runner/adapters/batched_adapter.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t longest_joined_name = 1000;

std::ptrdiff_t line_ends_in(std::string_view text) { return std::ranges::count(text, '\n'); }

// What follows the last line end is no case.
std::vector<std::string> ended_lines(std::string_view text) {
  return split(text.substr(0, text.rfind('\n') + 1), '\n');
}

// Matches each ending of the line that starts at or before `last_start`.
std::string filter_for_endings(std::string_view line, std::size_t last_start) {
  const auto escaped = [](std::string_view text) {
    const std::string exact = exact_filter(text);
    return exact.substr(1, exact.size() - 2);
  };
  std::string filter = "^" + std::string(last_start, '(');
  for (std::size_t i = 0; i < last_start; ++i) filter += escaped(line.substr(i, 1)) + ")?";
  return filter + escaped(line.substr(last_start)) + "$";
}

// A message is known by its words, whatever its numbers, addresses and paths.
std::string form_of(std::string line) {
  static const RE2 varying{R"(0x[[:xdigit:]]+|[[:xdigit:]-]{12,}| /\S+|\d+)", RE2::Latin1};
  RE2::GlobalReplace(&line, varying, "0");
  return line;
}

// Messages that a program prints in some listings and not in others, such as "no case matched" or a
// summary of the cases.
class passing_messages {
 public:
  void learn_from(std::string_view listing, std::string_view but_for_name = "\n") {
    for (const std::string& line : ended_lines(listing)) {
      if (line.find(' ') != line.npos && !line.ends_with(but_for_name))
        forms_.insert(form_of(line));
    }
  }

  std::string removed_from(const std::string& listing) const {
    std::string rest;
    for (const std::string& line : ended_lines(listing)) {
      if (!forms_.contains(form_of(line))) rest += line + '\n';
    }
    return rest + listing.substr(listing.rfind('\n') + 1);
  }

 private:
  std::set<std::string> forms_;
};

// Banners may say anything, so this goes by how many lines a filter adds to them.
class listing_questions {
 public:
  listing_questions(const listing_source& list, std::string banner)
      : list_(list), banner_(std::move(banner)) {}

  const std::string& banner() const { return banner_; }

  std::ptrdiff_t cases_in(std::string_view listing) const {
    return line_ends_in(listing) - line_ends_in(banner_);
  }

  void add_names_among(std::vector<std::string> lines, std::set<std::string>& names) const {
    const std::string answer = list_(filter_for_names(lines));
    if (cases_in(answer) <= 0) return;
    std::erase_if(lines, [&](auto& line) { return answer.find(line + '\n') == answer.npos; });
    if (std::ssize(lines) <= cases_in(answer)) return names.insert(lines.begin(), lines.end());
    const auto middle = lines.begin() + std::ssize(lines) / 2;
    add_names_among({lines.begin(), middle}, names);
    add_names_among({middle, lines.end()}, names);
  }

  // The longest name that ends the line, if one does.
  std::optional<std::string> name_ending(std::string_view line) const {
    line.remove_prefix(line.size() - std::min(line.size(), longest_joined_name));
    std::size_t first = 0;
    std::size_t last = line.size() - 1;
    if (cases_in(list_(filter_for_endings(line, last))) <= 0) return std::nullopt;
    while (first < last) {
      const std::size_t middle = (first + last) / 2;
      if (cases_in(list_(filter_for_endings(line, middle))) > 0) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    return std::string{line.substr(first)};
  }

 private:
  const listing_source& list_;
  std::string banner_;
};

// How much of the line's start the banner has too.
std::size_t likeness(std::string_view line, std::string_view banner) {
  std::size_t size = 0;
  while (size < line.size() && banner.find(line.substr(0, size + 1)) != banner.npos) ++size;
  return size;
}

// Of the lines that no filter asks for, `count` are cases all the same. The rest are cleared.
void find_hidden_cases(std::vector<listed_line*> unknown, std::ptrdiff_t count,
                       std::set<std::string> names, const listing_questions& program) {
  std::erase_if(unknown, [&](listed_line* line) {
    const auto name = count > 0 ? program.name_ending(line->text) : std::nullopt;
    if (!name || !names.insert(*name).second) return false;
    line->text = *name;
    --count;
    return true;
  });
  // If this takes the wrong line, that one fails instead.
  std::ranges::stable_sort(unknown, {},
                           [&](auto* line) { return likeness(line->text, program.banner()); });
  for (listed_line* line : unknown) {
    if (count-- <= 0) line->text.clear();
  }
}

std::vector<listed_line> cases_among_banners(const std::string& printed,
                                             const listing_questions& program) {
  std::map<std::string, int> banners;
  for (const std::string& line : ended_lines(program.banner())) ++banners[line];
  const std::ptrdiff_t count = program.cases_in(printed);
  std::vector<listed_line> lines;
  std::vector<std::string> asked;
  for (std::string& text : ended_lines(printed)) {
    const bool stays = count <= 0 || banners[text]-- > 0;
    if (!stays) asked.push_back(text);
    lines.push_back({std::move(text), stays});
  }
  std::set<std::string> names;
  for (std::size_t first = 0; first < asked.size(); first += most_cases_a_process) {
    const std::size_t last = std::min(asked.size(), first + most_cases_a_process);
    program.add_names_among({asked.data() + first, asked.data() + last}, names);
  }
  std::vector<listed_line*> unknown;
  for (listed_line& line : lines) {
    if (!line.is_always_there && !names.contains(line.text)) unknown.push_back(&line);
  }
  const std::ptrdiff_t known = std::ssize(asked) - std::ssize(unknown);
  find_hidden_cases(unknown, count - known, std::move(names), program);
  std::erase_if(lines, [](const listed_line& line) { return line.text.empty(); });
  return lines;
}

std::vector<listed_line> as_listed(const std::vector<std::string>& names) {
  std::vector<listed_line> lines(names.size());
  std::ranges::transform(names, lines.begin(), [](auto& name) { return listed_line{name}; });
  return lines;
}

}  // namespace

std::vector<listed_line> find_listed_cases(const listing_source& list) {
  const std::string printed = list(std::nullopt);
  const std::vector<std::string> names = google_benchmark_listing(printed);
  if (!names.empty()) return as_listed(names);

  const std::string banner = list("^$");
  passing_messages messages;
  messages.learn_from(banner);
  const std::vector<std::string> lines = ended_lines(messages.removed_from(printed));
  const auto is_new = [&](const std::string& line) {
    return banner.find(line + '\n') == banner.npos;
  };
  // No filter changes anything, so the program has its own, and its cases are among those messages.
  if (std::ranges::none_of(lines, is_new)) return cases_among_banners(printed, {list, banner});

  const auto is_a_word = [&](const std::string& line) {
    return line.find(' ') == line.npos && is_new(line);
  };
  // A name that differs in each process matches nothing, and so shows no summary.
  int tries = std::ranges::all_of(lines, is_a_word) ? 0 : 3;
  for (const std::string& line : lines) {
    if (!is_a_word(line) || tries-- <= 0) continue;
    const std::string answer = list(exact_filter(line));
    messages.learn_from(answer, line);
    if (answer.find(line + '\n') != answer.npos) break;
  }
  if (banner.empty()) return as_listed(ended_lines(messages.removed_from(printed)));
  const listing_source quiet = [&](const auto& filter) {
    return messages.removed_from(list(filter));
  };
  std::vector<listed_line> cases =
      cases_among_banners(messages.removed_from(printed), {quiet, messages.removed_from(banner)});
  // What never changes may be a case of a group that the program runs whatever the filter.
  for (std::string& line : ended_lines(printed)) {
    if (!is_new(line) && messages.removed_from(line + '\n').empty())
      cases.push_back({std::move(line), true});
  }
  return cases;
}

bool holds_message(std::string_view output, const std::string& message) {
  const auto on_own_lines = [](std::string_view text) {
    return '\n' + form_of(without_terminal_codes(text)) + '\n';
  };
  return on_own_lines(output).find(on_own_lines(message)) != std::string::npos;
}

bool holds_console_row(std::string_view output, const std::string& name) {
  const RE2 row{"(?m)^" + RE2::QuoteMeta(name) + R"( +[\d.]+ [num]?s )", RE2::Latin1};
  return RE2::PartialMatch(without_terminal_codes(output), row);
}

std::string filter_for_names(std::span<const std::string> names) {
  std::vector<std::string> filters(names.size());
  std::ranges::transform(names, filters.begin(), exact_filter);
  return fmt::to_string(fmt::join(filters, "|"));
}

}  // namespace perfcheck
