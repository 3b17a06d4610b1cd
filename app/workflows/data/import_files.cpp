#include "app/workflows/data/import_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "app/workflows/data/run_selection.hpp"
#include "baselines/formats/foreign_runs.hpp"
#include "baselines/formats/input_file.hpp"
#include "baselines/formats/record_file.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/record/quoting.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t import_memory_bytes = std::size_t{64} << 20;

std::size_t rough_size_of(const run_record& run) {
  std::size_t bytes = sizeof run;
  for (const case_result& result : run.cases) {
    bytes += sizeof result;
    for (const round_result& round : result.rounds) {
      bytes += sizeof round + round.samples_ns.size() * sizeof(float);
    }
  }
  return bytes;
}

std::optional<std::string> typed_key(const std::optional<std::string>& flag, const char* name) {
  if (!flag) return std::nullopt;
  if (trim(*flag).empty()) throw user_error(fmt::format("{} is empty; is a variable unset?", name));
  return valid_utf8(trim(*flag));
}

import_keys typed_keys(const import_request& request) {
  return {.commit = typed_key(request.commit, "--commit").value_or(unspecified_key),
          .is_commit_given = request.commit.has_value(),
          .branch = typed_key(request.branch, "--branch").value_or(unspecified_key),
          .gpu = typed_key(request.gpu, "--gpu"),
          .driver = typed_key(request.driver, "--driver"),
          .card = typed_key(request.card, "--card"),
          .date = request.date ? std::optional{typed_date(*request.date, "--date")} : std::nullopt,
          .prefix = typed_key(request.prefix, "--prefix").value_or("")};
}

void import_database(const std::filesystem::path& file, import_batch& batch) {
  const database other = database::open_for_reading(file);
  for (const stored_run& run : other.runs())
    batch.add(other.load_as_stored(run, run_detail::samples));
  for (const auto& [name, commit] : other.pins()) batch.add(pin{name, commit});
  for (const exclusion& excluded : other.exclusions()) batch.add(excluded);
}

void import_records(input_file& file, import_batch& batch) {
  const auto add = [&](auto part) { batch.add(std::move(part)); };
  record_assembler assembler{file.name(), {.on_run = add, .on_pin = add, .on_exclusion = add}};
  while (const auto line = file.next_line(record_line_limit_bytes)) assembler.add_line(*line);
  assembler.finish();
}

timestamp_us date_of_commit(const repository& git, const std::string& commit) {
  return microseconds_per_second *
         std::stoll(git.output({"log", "-1", "--no-show-signature", "--format=%ct", commit, "--"}));
}

// Returns warnings.
std::vector<std::string> import_foreign(std::vector<foreign_file> files, const project& here,
                                        import_keys keys, import_batch& batch) {
  const auto commit =
      here.git ? here.git->resolve(keys.is_commit_given ? keys.commit : "HEAD") : std::nullopt;
  keys.commit = commit.value_or(keys.commit);
  const bool is_of_work_tree = commit && !keys.is_commit_given;
  const bool is_tree_dirty = is_of_work_tree && here.git->is_dirty();
  const bool names_head = std::ranges::all_of(files, [&](const foreign_file& file) {
    return std::ranges::count(file.rounds, keys.commit, &foreign_round::commit) > 0;
  });
  const bool goes_by_date = is_of_work_tree && !keys.date && !names_head;
  const timestamp_us earliest = goes_by_date ? date_of_commit(*here.git, *commit) : 0;
  foreign_runs made = runs_of_files(std::move(files), keys, current_time());
  std::vector<std::string> warnings;
  std::ranges::transform(made.warnings, std::back_inserter(warnings), import_warning_text);
  for (run_record& run : made.runs) {
    run_header& header = run.header;
    if (!is_of_work_tree || header.commit != *commit) {
      batch.add(std::move(run));
      continue;
    }
    // Editing the tree, or putting it back, does not make the same files new results.
    std::string other_id = hash_text(header.id + " dirty");
    header.dirty = header.dirty || is_tree_dirty;
    if (header.dirty) std::swap(header.id, other_id);
    if (header.date < earliest) {
      header.id = hash_text(header.id + " early");  // `--commit` may yet vouch for the files
      header.disturbance = fmt::format("the files are from {}, before commit {:.10} was made",
                                       format_timestamp(header.date), *commit);
      warnings.push_back(header.disturbance +
                         ", so they do not count as its results; if they are, or are of "
                         "another commit, import them with --commit");
    }
    batch.add(std::move(run), std::move(other_id));
  }
  if (is_tree_dirty) {
    warnings.emplace_back(
        "the tree has uncommitted changes, so these results will be no baseline; if they are of "
        "HEAD as committed, import them with --commit HEAD");
  }
  if (here.git && keys.is_commit_given && !commit) {
    warnings.push_back("this repository has no commit " + keys.commit + "; it is kept as typed");
  }
  return warnings;
}

}  // namespace

void import_batch::add(run_record run, std::string other_id) {
  waiting_bytes_ += rough_size_of(run);
  waiting_.push_back({std::move(run), std::move(other_id)});
  if (waiting_bytes_ > import_memory_bytes) store_waiting_runs();
}

void import_batch::store_waiting_runs() {
  if (!results_) {
    results_ = database::open_for_writing(path_);
    results_->begin_changes();
    for (const stored_run& run : results_->runs()) held_ids_.insert(run.header.id);
  }
  std::vector<run_record> fresh;
  for (auto& [run, other_id] : waiting_) {
    const bool is_new = !held_ids_.contains(other_id) && held_ids_.insert(run.header.id).second;
    const auto failed = std::count_if(run.cases.begin(), run.cases.end(), [](const auto& result) {
      return result.status == case_status::failed;
    });
    summary_.runs.push_back(
        {run.header, run.cases.size(), static_cast<std::size_t>(failed), is_new});
    if (is_new) fresh.push_back(std::move(run));
  }
  results_->add(fresh);
  waiting_.clear();
  waiting_bytes_ = 0;
}

void import_batch::store_marks() {
  std::map<mark_key, mark_state> held = results_->mark_states();
  const auto store = [&](const mark_key& key, const std::string& value) {
    mark_state& state = held[key];
    if (!state.value.empty()) return;
    // It counts as old, so that a backup never overrules what other nodes have said since.
    state = {state.changed == 0 ? 0 : state.changed + 1, value};
    results_->set_mark_state(key, state);
    ++summary_.new_marks;
  };
  for (const auto& [name, commit] : pins_) {
    store({mark_kind::pin, name}, commit);
    if (const std::string& kept = held[{mark_kind::pin, name}].value; kept != commit) {
      summary_.warnings.push_back(fmt::format(
          "the pin {} stays at {}, though the import has it at {}", name, kept, commit));
    }
  }
  for (const auto& [scope, target, reason] : exclusions_)
    store(exclusion_key(scope, target), reason);
}

import_summary import_batch::commit() {
  store_waiting_runs();
  store_marks();
  results_->commit_changes();
  return std::move(summary_);
}

import_summary import_files(const project& here, const import_request& request) {
  const import_keys keys = typed_keys(request);
  import_batch batch{here.database_path};
  std::vector<foreign_file> foreign;
  for (const std::string& name : request.files) {
    // Closing a second descriptor of the database would also drop SQLite's locks on it.
    if (std::error_code absent; equivalent(here.database_path, name, absent)) {
      throw user_error(name +
                       " is the database that is being imported into; name another with --db");
    }
    input_file file{name == "-" ? "/dev/stdin" : name};
    if (file.start().starts_with("SQLite format 3")) {
      if (name == "-" || !std::filesystem::is_regular_file(name)) {
        throw user_error(name + ": a database cannot be read from a pipe; give its path");
      }
      import_database(name, batch);
    } else if (starts_like_records(file.start())) {
      import_records(file, batch);
    } else {
      foreign.push_back(
          {name, parse_foreign_results(file.rest(foreign_file_limit_bytes), file.name())});
    }
  }
  std::vector<std::string> warnings;
  if (!foreign.empty()) {
    warnings = import_foreign(std::move(foreign), here, keys, batch);
  } else if (request.commit || request.branch || keys.gpu || keys.driver || keys.card ||
             keys.date || request.prefix) {
    warnings.emplace_back(
        "perfcheck's own runs keep their keys; the flags are for other tools' files");
  }
  import_summary summary = batch.commit();
  summary.warnings.insert(summary.warnings.begin(), warnings.begin(), warnings.end());
  return summary;
}

}  // namespace perfcheck
