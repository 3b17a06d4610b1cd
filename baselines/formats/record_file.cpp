#include "baselines/formats/record_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/plain_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {

bool starts_like_records(std::string_view start) {
  const std::string_view content = trim(without_byte_order_mark(start));
  const std::string_view line = content.substr(0, content.find('\n'));
  return line.starts_with("{\"type\"") ||
         (line.starts_with('{') && line.find("\"perfcheck_format\"") != std::string_view::npos);
}

void record_assembler::add_line(std::string_view line) {
  ++line_;
  line = trim(without_byte_order_mark(line));
  if (line.empty()) return;
  std::visit([this](auto&& parsed) { add(std::forward<decltype(parsed)>(parsed)); },
             parse_record(line, place_of(source_, line_)));
}

void record_assembler::add(run_record run) {
  require_no_open_run();
  if (run.header.id.empty()) refuse("this run has no `id`");
  if (run.header.shard.count > most_shards) {
    refuse(fmt::format("this run is one of {} shards, and the limit is {}", run.header.shard.count,
                       most_shards));
  }
  open_run_ = std::move(run);
}

void record_assembler::add(case_result result) {
  if (!open_run_) refuse("this case belongs to no run; the file's start is missing");
  open_run_->cases.push_back(std::move(result));
}

void record_assembler::add(const end_record& end) {
  if (!open_run_) refuse("this line ends a run that never started");
  std::vector<case_result>& cases = open_run_->cases;
  if (cases.size() != end.case_count) {
    refuse(fmt::format("the run should have {} cases, but has {}", end.case_count, cases.size()));
  }
  std::sort(cases.begin(), cases.end(),
            [](const case_result& a, const case_result& b) { return a.name < b.name; });
  const auto twice = std::adjacent_find(
      cases.begin(), cases.end(),
      [](const case_result& a, const case_result& b) { return a.name == b.name; });
  if (twice != cases.end()) refuse(fmt::format("the run has the case {} twice", twice->name));
  ++seen_.run_count;
  sink_.on_run(std::move(*open_run_));
  open_run_.reset();
}

void record_assembler::add(const export_record& opening) {
  finish();
  promised_ = opening;
  seen_ = {};
}

void record_assembler::add(const pin& pinned) {
  ++seen_.mark_count;
  sink_.on_pin(pinned);
}

void record_assembler::add(const exclusion& excluded) {
  ++seen_.mark_count;
  sink_.on_exclusion(excluded);
}

void record_assembler::finish() {
  require_no_open_run();
  if (seen_.run_count >= promised_.run_count && seen_.mark_count >= promised_.mark_count) return;
  refuse(fmt::format("the export is truncated: it has {} of its {} runs, and {} of its {} marks",
                     seen_.run_count, promised_.run_count, seen_.mark_count, promised_.mark_count));
}

void record_assembler::require_no_open_run() const {
  if (!open_run_) return;
  refuse(fmt::format("run {} is truncated: the benchmark did not finish, or the file was cut short",
                     open_run_->header.id));
}

void record_assembler::refuse(std::string_view cause) const {
  throw user_error(fmt::format("{}: {}", place_of(source_, line_), cause));
}

}  // namespace perfcheck
