#include "app/workflows/measure/run_keeping.hpp"

#include <fmt/format.h>

#include "baselines/record/quoting.hpp"
#include "baselines/record/record_writer.hpp"
#include "baselines/store/database.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

// CI systems check out a detached HEAD, and name the branch in a variable.
std::string branch_from_ci() {
  for (const char* name :
       {"GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BRANCH_NAME"}) {
    if (const auto branch = environment_variable(name)) return *branch;
  }
  return unspecified_key;
}

void write_runs(const std::filesystem::path& file, const std::vector<run_record>& runs) {
  std::string lines;
  for (const run_record& run : runs) lines += run_lines(run);
  write_file(file, lines);
}

}  // namespace

source_state read_source_state(const project& here) {
  if (!here.git) return {};
  return {.commit = here.git->resolve("HEAD").value_or(unspecified_key),
          .branch = here.git->current_branch().value_or(branch_from_ci()),
          .dirty = here.git->is_dirty()};
}

void mark_if_moved(source_state& source, const project& here) {
  const source_state now = read_source_state(here);
  source.dirty = source.dirty || now.dirty || now.commit != source.commit;
}

void set_source_state(run_header& header, const source_state& source) {
  header.commit = source.commit;
  header.branch = source.branch;
  header.dirty = source.dirty;
}

void keep_runs(const project& here, const std::vector<run_record>& runs,
               const std::optional<std::filesystem::path>& file) {
  if (runs.empty()) return;
  std::string cause;
  try {
    if (file) return write_runs(*file, runs);
    database::open_for_writing(here.database_path).add(runs);
    return;
  } catch (const user_error& refusal) {
    cause = refusal.what();
  }
  // What filled the database's disk may have filled this folder's too.
  const std::filesystem::path spare = environment_variable("TMPDIR").value_or("/tmp");
  for (const auto& folder : {std::filesystem::current_path(), spare}) {
    const std::string rescue = folder / ("perfcheck-" + runs.front().header.id + ".jsonl");
    try {
      write_runs(rescue, runs);
    } catch (const user_error&) {
      continue;
    }
    throw user_error(
        fmt::format("{}. The results are safe in a file; store them with `perfcheck import {}`",
                    cause, shell_word(rescue)));
  }
  throw user_error(cause + ". Neither this folder nor " + spare.string() +
                   " could take the results");
}

}  // namespace perfcheck
