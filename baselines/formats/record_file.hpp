#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "baselines/formats/record_reader.hpp"

namespace perfcheck {

// A file of records may be of any length.
constexpr std::size_t record_line_limit_bytes = std::size_t{256} << 20;

// Whether a file that starts like this is an export or a shard.
bool starts_like_records(std::string_view start);

struct record_sink {
  std::function<void(run_record)> on_run;
  std::function<void(const pin&)> on_pin;
  std::function<void(const exclusion&)> on_exclusion;
};

// Puts a file's lines together, and hands on each run once it is whole. Files may be joined.
class record_assembler {
 public:
  record_assembler(std::string source, record_sink sink)
      : source_(std::move(source)), sink_(std::move(sink)) {}

  void add_line(std::string_view line);
  void finish();  // throws if the file was cut short

 private:
  void add(run_record run);
  void add(case_result result);
  void add(const end_record& end);
  void add(const export_record& opening);
  void add(const pin& pinned);
  void add(const exclusion& excluded);
  void add(const progress_record&) {}
  void add(const card_report&) {}
  void add(std::monostate) {}

  void require_no_open_run() const;
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string source_;
  record_sink sink_;
  std::size_t line_ = 0;
  std::optional<run_record> open_run_;
  export_record promised_;
  export_record seen_;
};

}  // namespace perfcheck
