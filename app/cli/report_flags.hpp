#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "baselines/model/comparison.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

struct report_request {
  std::vector<std::string> formats{"table", "json", "markdown", "junit", "tsv"};  // on offer
  std::string format = "table";
  std::vector<std::string> outputs;  // FORMAT=PATH
  bool all_cases = false;
};

// --format and --output.
void add_format_flags(command& target, report_request& request);
// Those, and --all.
void add_report_flags(command& target, report_request& request);

// Throws if `path` is a folder, or the database.
void check_output_file(const project& here, const std::filesystem::path& path);

// Throws on a malformed `--output`. Call it before any long work.
void check_report_request(const project& here, const report_request& request);

// Prints the requested format, and writes the requested files.
using report_renderer =
    std::function<std::string(const std::string& format, const terminal_style&)>;
void write_reports(const report_request& request, const report_renderer& render);

// Writes every requested format and returns the outcome's exit code.
int report_comparison(const comparison& result, const report_request& request);

// The width of COLUMNS, else of the terminal, else 80. Colour only on a terminal, without NO_COLOR.
terminal_style stdout_style();

}  // namespace perfcheck
