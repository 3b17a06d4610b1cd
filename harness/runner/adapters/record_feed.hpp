#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "baselines/formats/record_reader.hpp"

namespace perfcheck {

// Reads a benchmark's records as they are written.
class record_feed {
 public:
  record_feed(std::filesystem::path file, std::string source)
      : file_(std::move(file)), source_(std::move(source)) {}

  // Calls `take` with the content of each new record.
  void catch_up(const auto& take) {
    std::ifstream lines{file_};
    lines.seekg(offset_);
    // A line without its end is still being written.
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
      offset_ += static_cast<std::streamoff>(line.size()) + 1;
      record parsed = parse_record(line, source_);
      std::visit(take, parsed);
    }
  }

 private:
  std::filesystem::path file_;
  std::string source_;
  std::streamoff offset_ = 0;
};

}  // namespace perfcheck
