#include "harness/runner/shard_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/plain_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

work_times read_work_times(const std::filesystem::path& file) {
  constexpr double longest_seconds = 1e9;
  const std::string text = read_file(file);
  work_times times;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(without_byte_order_mark(text))) {
    ++number;
    if (trim(line).empty()) continue;
    const std::size_t first = line.find('\t');
    const std::size_t second = first == line.npos ? first : line.find('\t', first + 1);
    const double seconds = parse_number(trim(line.substr(0, first))).value_or(-1);
    if (second == line.npos || !(seconds >= 0 && seconds < longest_seconds)) {
      throw user_error(
          place_of(file.string(), number) +
          ": expected seconds, a program and a name, between tabs, as `run --times` writes them");
    }
    // Several GPU models may have a line for it.
    times[{std::string{line.substr(first + 1, second - first - 1)},
           std::string{trim(line.substr(second + 1))}}] += seconds;
  }
  return times;
}

}  // namespace

void work_clock::share_out() {
  if (ended_.empty()) return;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - since_;
  for (const std::string& name : ended_)
    seconds_[name] += taken.count() / static_cast<double>(ended_.size());
  ended_.clear();
  restart();
}

std::string text_of(const work_times& times) {
  std::string text;
  for (const auto& [work, seconds] : times)
    text += fmt::format("{:.4f}\t{}\t{}\n", seconds, printable(work.first), printable(work.second));
  return text;
}

std::filesystem::path shard_times_beside(const std::filesystem::path& database) {
  return database.parent_path() / "shard-times.tsv";
}

// Each shard gets a stretch of the list, so that few have to start the same program.
shard_plan::shard_plan(shard_id shard, const std::filesystem::path& times_file) : shard_(shard) {
  if (shard.count == 1 || !exists(times_file)) return;
  const work_times times = read_work_times(times_file);
  double total = 0;
  for (const auto& [work, seconds] : times) total += seconds;
  if (total == 0) return;
  digest_ = hash_text(text_of(times));
  double before = 0;
  for (const auto& [work, seconds] : times) {
    const double middle = (before + seconds / 2) / total;
    indexes_[work.second] = std::min(static_cast<int>(middle * shard.count) + 1, shard.count);
    before += seconds;
  }
}

bool shard_plan::has(const std::string& name) const {
  if (shard_.count == 1) return true;
  const auto planned = indexes_.find(std::string{trim(printable(name))});
  if (planned != indexes_.end()) return planned->second == shard_.index;
  return static_cast<int>(hash_number(name) % shard_.count) + 1 == shard_.index;
}

}  // namespace perfcheck
