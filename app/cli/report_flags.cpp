#include "app/cli/report_flags.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "reports/comparison/formats.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

struct report_file {
  std::string format;
  std::filesystem::path path;
};

report_file parse_output_flag(const std::string& value, const std::vector<std::string>& formats) {
  if (value.starts_with("html=")) {
    throw user_error("the HTML page has its own command: perfcheck report --output FILE");
  }
  const std::size_t equals = value.find('=');
  if (equals == std::string::npos || equals + 1 == value.size() ||
      std::ranges::count(formats, value.substr(0, equals)) == 0) {
    throw user_error(fmt::format(
        "--output {}: expected FORMAT=PATH, such as json=results.json, with one of the formats {}",
        value, fmt::join(formats, ", ")));
  }
  std::string path = value.substr(equals + 1);
  // Shells leave a tilde after `--output=json=` as it is.
  if (const auto home = environment_variable("HOME"); home && path.starts_with("~/")) {
    path.replace(0, 1, *home);
  }
  return {value.substr(0, equals), path};
}

std::string render_as(const std::string& format, const comparison& result,
                      const terminal_style& style, const report_request& request) {
  if (format == "json") return render_comparison_json(result);
  if (format == "markdown") return render_comparison_markdown(result);
  if (format == "junit") return render_comparison_junit(result);
  if (format == "tsv") return render_comparison_tsv(result);
  return render_comparison_table(result, style,
                                 request.all_cases ? folding::everything : folding::folded);
}

}  // namespace

void add_format_flags(command& target, report_request& request) {
  target.add(
      {"--format", &request.format, "What to print (default: table)", "FORMAT", request.formats});
  target.add({"--output", &request.outputs,
              "Also write a format to a file, and create its folder. Repeatable", "FORMAT=PATH"});
}

void add_report_flags(command& target, report_request& request) {
  add_format_flags(target, request);
  target.add({"--all", &request.all_cases, "List everything in the table, what is unchanged too"});
}

void check_output_file(const project& here, const std::filesystem::path& path) {
  std::error_code ignored;
  if (!path.has_filename() || is_directory(path, ignored)) {
    throw user_error(fmt::format("--output: '{}' is a folder; name a file", path.string()));
  }
  if (equivalent(path, here.database_path, ignored)) {
    throw user_error("--output names the database itself, which the report would destroy");
  }
}

void check_report_request(const project& here, const report_request& request) {
  std::set<std::filesystem::path> paths;
  for (const std::string& value : request.outputs) {
    const std::filesystem::path path = parse_output_flag(value, request.formats).path;
    check_output_file(here, path);
    if (!paths.insert(absolute(path).lexically_normal()).second) {
      throw user_error(fmt::format("--output {}: another --output names the same file", value));
    }
  }
}

void write_reports(const report_request& request, const report_renderer& render) {
  print_result(render(request.format, stdout_style()));
  for (const std::string& value : request.outputs) {
    const auto [format, path] = parse_output_flag(value, request.formats);
    write_file(path, render(format, terminal_style{}));
  }
}

int report_comparison(const comparison& result, const report_request& request) {
  write_reports(request, [&](const std::string& format, const terminal_style& style) {
    return render_as(format, result, style, request);
  });
  if (environment_variable("GITHUB_ACTIONS") == "true") {
    // The runner reads both streams, and stdout may be JSON or XML.
    write_all(STDERR_FILENO, render_github_annotations(result), "to standard error");
  }
  return exit_code_of(result.outcome);
}

terminal_style stdout_style() {
  terminal_style style;
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
    style.width = window.ws_col;
  }
  if (const auto columns = environment_variable("COLUMNS")) {
    std::from_chars(columns->data(), columns->data() + columns->size(), style.width);
  }
  style.width = std::clamp<std::size_t>(style.width, 40, 1000);
  style.colour = isatty(STDOUT_FILENO) != 0 && !environment_variable("NO_COLOR") &&
                 environment_variable("TERM") != "dumb";
  return style;
}

}  // namespace perfcheck
