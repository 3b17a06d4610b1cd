#pragma once

#include <string>

#include "baselines/model/comparison.hpp"
#include "baselines/record/json_writer.hpp"
#include "reports/text/terminal_style.hpp"

// The formats of a comparison. Each has a source file of its own.
namespace perfcheck {

// Folding hides the unchanged cases, and the end of each long list.
enum class folding { folded, everything };

std::string render_comparison_table(const comparison& result, const terminal_style& style,
                                    folding fold = folding::folded);

// For a job summary or a comment. Lists are cut short until it fits GitHub's 65,536 characters.
std::string render_comparison_markdown(const comparison& result);

std::string render_comparison_json(const comparison& result);

// The same fields, into an object that the caller has opened.
void write_comparison_fields(json_writer& json, const comparison& result);
void write_platform_fields(json_writer& json, const comparison& result,
                           const platform_comparison& platform);

// A suite for each GPU model. An unknown outcome is an error, so that it never shows as green.
std::string render_comparison_junit(const comparison& result);

// Workflow commands for GitHub Actions, a line each.
std::string render_github_annotations(const comparison& result);

// For shell scripts, on nodes without a JSON parser: a line for each of
//   obstacle  CODE     GPU  MESSAGE
//   platform  OUTCOME  GPU  CANDIDATE_RUN  CANDIDATE_DRIVER  BASELINE_DRIVER
//   case      VERDICT  GPU  CARD  NAME  METRIC  BASELINE_COMMIT  CHANGE  LOOKS_SLOWER
//   kind      KIND     GPU  NAME  FORMER_KIND
//   not_measured  NAME  GPU
// Tabs separate the fields, an empty one is `-`, and `printf %b` undoes the escapes.
std::string render_comparison_tsv(const comparison& result);

}  // namespace perfcheck
