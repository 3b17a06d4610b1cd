#include "app/workflows/data/sync_history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <thread>

#include "baselines/git/data_branch.hpp"
#include "baselines/record/quoting.hpp"
#include "baselines/store/database.hpp"
#include "baselines/sync/branch_format.hpp"
#include "support/console.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

// A long history goes in several pushes, as servers and proxies limit the size of one.
constexpr std::size_t push_batch_bytes = std::size_t{32} << 20;
// A race is lost only to a node that has won it, so a crowd thins out.
constexpr int most_lost_races = 200;
constexpr int most_plain_refusals = 2;
constexpr int most_refusals_for_a_lock = 8;

// At random, so that nodes that met do not meet again.
void pause_after(int failures) {
  std::random_device chance;
  const int longest_ms = 100 << std::min(failures, 5);
  std::this_thread::sleep_for(
      std::chrono::milliseconds{std::uniform_int_distribution{longest_ms / 8, longest_ms}(chance)});
}

std::string name_on_branch(const std::string& path) {
  return std::filesystem::path{path}.filename();
}

// The folder of the project whose file this is, if it is any project's.
std::optional<std::string> project_of_file(const std::string& path) {
  for (std::size_t start = 0;; ++start) {
    if (kind_of_branch_file(path.substr(start)) != branch_file_kind::foreign)
      return path.substr(0, start);
    start = path.find('/', start);
    if (start == path.npos) return std::nullopt;
  }
}

// What the clone knows its remotes to have.
class pushed_commits {
 public:
  explicit pushed_commits(std::optional<repository> git) : git_(std::move(git)) {}

  // Under the run's own branch: elsewhere it would look like a commit that a rewrite took off it.
  bool include(const run_header& run) {
    if (!git_) return false;
    const std::string refs =
        run.pairing || run.branch == unspecified_key ? "--remotes" : "--remotes=*/" + run.branch;
    const auto [commits, is_new] = by_refs_.try_emplace(refs);
    if (is_new) commits->second = git_->output({"rev-list", refs});
    return is_full_hash(run.commit) && commits->second.find(run.commit) != std::string::npos;
  }

 private:
  std::optional<repository> git_;
  std::map<std::string, std::string> by_refs_;
};

struct unpublished {
  std::vector<stored_run> runs;
  std::map<mark_key, mark_state> marks;
};

// One sync. Paths are from the project's folder, except on their way to and from `data_branch`.
class history_exchange {
 public:
  history_exchange(data_branch& branch, const project& here, bool publishes_all,
                   sync_summary& summary)
      : branch_(branch),
        results_(database::open_for_writing(here.database_path)),
        prefix_(here.git ? here.git->project_prefix() : ""),
        pushed_(here.git),
        publishes_all_(publishes_all),
        summary_(summary) {}

  void take_what_is_new() {
    // One transaction, since a part of a history could hide an open regression.
    results_.begin_changes();
    std::set<std::string> held;
    for (const stored_run& run : results_.runs()) held.insert(run_file_name(run.header.id));
    const std::vector<branch_file> wanted = files_to_read(held);
    progress_bar progress;
    std::size_t done = 0;
    branch_.read(wanted, [&](const branch_file& file, std::string_view content) {
      progress.show(static_cast<double>(done++) / static_cast<double>(wanted.size()), "reading");
      if (take_file(file.path, content, held.contains(name_on_branch(file.path))))
        checked_.insert(file.object);
    });
    const auto is_held = [&](const std::string& name) { return held.contains(name); };
    take_marks(!run_names_.empty() && std::ranges::none_of(run_names_, is_held));
    results_.commit_changes();
    branch_.remember_as_checked(checked_);
  }

  void count_what_is_left() {
    const unpublished left = find_unpublished();
    summary_.waiting = {left.runs.size(), left.marks.size()};
    summary_.branch_runs = run_names_.size();
  }

  void publish() {
    int lost_races = 0;
    int refusals = 0;
    while (auto complaint = push_all()) {
      const std::string tip = branch_.tip();
      pause_after(lost_races + refusals);
      if (!branch_.fetch()) take_what_is_new();
      const bool has_moved = branch_.tip() != tip;
      lost_races += has_moved ? 1 : 0;
      refusals = has_moved ? 0 : refusals + 1;
      // A node that is slow to move the branch holds its lock meanwhile.
      const bool met_lock = complaint->find("cannot lock ref") != std::string::npos;
      if (lost_races == most_lost_races ||
          refusals >= (met_lock ? most_refusals_for_a_lock : most_plain_refusals)) {
        summary_.refusal = std::move(complaint);
        return;
      }
    }
  }

 private:
  std::vector<branch_file> files_to_read(const std::set<std::string>& held) {
    run_names_.clear();
    damaged_runs_.clear();
    branch_marks_.clear();
    std::vector<branch_file> wanted;
    std::set<std::string> projects;
    for (branch_file& file : branch_.files()) {
      const auto project = project_of_file(file.path);
      if (project) projects.insert(*project);
      if (!project || !file.is_plain) summary_.foreign_files.insert(file.path);
      if (project != prefix_ || !file.is_plain) continue;
      file.path.erase(0, prefix_.size());
      if (file.bytes > branch_file_limit_bytes) {
        summary_.oversized_files.insert(file.path);
        continue;
      }
      const std::string name = name_on_branch(file.path);
      if (kind_of_branch_file(file.path) == branch_file_kind::run) run_names_.insert(name);
      if (file.is_checked && held.contains(name)) {
        checked_.insert(file.object);
      } else {
        wanted.push_back(std::move(file));
      }
    }
    if (!projects.contains(prefix_)) summary_.other_projects = projects;
    return wanted;
  }

  // Returns whether it is sound.
  bool take_file(const std::string& path, std::string_view content, bool is_held) {
    std::vector<run_record> runs;
    try {
      if (kind_of_branch_file(path) == branch_file_kind::mark) {
        auto [key, state] = read_mark_file(path, content);
        const auto entry = branch_marks_.try_emplace(std::move(key), state).first;
        entry->second = std::max(entry->second, state);
      } else if (!is_held) {
        runs.push_back(read_run_file(path, content));
      } else if (!is_run_file_whole(content)) {
        damaged_runs_[name_on_branch(path)] = path;
        read_run_file(path, content);  // which says what is wrong
      }
    } catch (const user_error& fault) {
      summary_.unreadable_files[path] = fault.what();
      return false;
    }
    if (!runs.empty()) summary_.taken_runs += results_.add(runs);
    return true;
  }

  // A newcomer named its pins without knowing the team's, and must not move those.
  void take_marks(bool is_newcomer) {
    std::map<mark_key, mark_state> own = results_.mark_states();
    for (const auto& [key, state] : branch_marks_) {
      // Of two with the same date, such as two that were imported, the team has seen the branch's.
      if ((state.changed < own[key].changed && !is_newcomer) || state == own[key]) continue;
      results_.set_mark_state(key, state);
      if (state.value != own[key].value) summary_.taken_marks[key] = state;
    }
  }

  unpublished find_unpublished() {
    std::vector<stored_run> runs = results_.runs();
    std::set<std::pair<std::string, std::string>> team_cards;
    for (const auto& [row, header, exclusion, case_count] : runs) {
      if (exclusion.empty() && run_names_.contains(run_file_name(header.id)))
        team_cards.insert({header.gpu, header.card});
    }
    const auto reason_to_keep = [&](const run_header& run) -> std::optional<keep_reason> {
      if (run.purpose == run_purpose::profiled) return keep_reason::profiled;
      if (run.dirty) return keep_reason::dirty;
      if (publishes_all_ || run_names_.contains(run_file_name(run.id))) return std::nullopt;
      if (!team_cards.contains({run.gpu, run.card})) return keep_reason::other_card;
      if (!pushed_.include(run)) return keep_reason::unpushed_commit;
      return std::nullopt;
    };
    std::erase_if(runs, [&](const stored_run& run) {
      const std::string name = run_file_name(run.header.id);
      return run_names_.contains(name) && !damaged_runs_.contains(name);
    });
    std::map<std::string, keep_reason> kept_pairings;  // one side of a pair says nothing
    for (const auto& [row, header, exclusion, case_count] : runs) {
      const auto reason = reason_to_keep(header);
      if (reason && header.pairing) kept_pairings[header.pairing->id] = *reason;
    }
    unpublished found;
    summary_.kept_runs.clear();
    for (stored_run& run : runs) {
      const run_header& header = run.header;
      const auto reason = header.pairing && kept_pairings.contains(header.pairing->id)
                              ? kept_pairings.at(header.pairing->id)
                              : reason_to_keep(header);
      if (reason) {
        ++summary_.kept_runs[*reason];
      } else if (!summary_.unpublishable_runs.contains(header.id)) {
        found.runs.push_back(std::move(run));
      }
    }
    for (const auto& [key, state] : results_.mark_states()) {
      const auto theirs = branch_marks_.find({key.kind, valid_utf8(key.name)});
      if (theirs == branch_marks_.end() || theirs->second.changed < state.changed)
        found.marks[key] = state;
    }
    return found;
  }

  // Returns git's complaint about the first push that fails.
  std::optional<std::string> push_all() {
    unpublished left = find_unpublished();
    progress_bar progress;
    for (std::size_t next = 0; next < left.runs.size() || !left.marks.empty();) {
      std::map<std::string, std::string> files;
      // First, so that no run is on the branch without its exclusion.
      for (const auto& [key, state] : left.marks) {
        const std::string content = mark_file(key, state);
        files[mark_file_path(content)] = content;
      }
      // The two sides of a pair go together.
      const auto continues_pair = [&] {
        const auto& pairing = left.runs[next].header.pairing;
        const auto& before = left.runs[next - 1].header.pairing;
        return pairing && before && pairing->id == before->id;
      };
      for (std::size_t bytes = 0;
           next < left.runs.size() && (bytes < push_batch_bytes || continues_pair()); ++next) {
        progress.show(static_cast<double>(next) / static_cast<double>(left.runs.size()), "writing");
        bytes += add_run_file(left.runs[next], files);
      }
      if (auto complaint = push_files(files, left.marks)) return complaint;
      left.marks.clear();
    }
    return std::nullopt;
  }

  std::size_t add_run_file(const stored_run& run, std::map<std::string, std::string>& files) {
    run_record record = results_.load(run, run_detail::summaries);
    const auto damaged = damaged_runs_.find(run_file_name(run.header.id));
    const std::string path =
        damaged == damaged_runs_.end() ? run_file_path(run.header) : damaged->second;
    try {
      return (files[path] = run_file(std::move(record))).size();
    } catch (const user_error& fault) {
      summary_.unpublishable_runs[run.header.id] = fault.what();
      return 0;
    }
  }

  std::optional<std::string> push_files(const std::map<std::string, std::string>& files,
                                        const std::map<mark_key, mark_state>& marks) {
    if (files.empty()) return std::nullopt;
    const sync_counts added{files.size() - marks.size(), marks.size()};
    std::map<std::string, std::string> placed;
    for (const auto& [path, content] : files) placed[prefix_ + path] = content;
    if (auto complaint = branch_.push(placed, sync_commit_message(added))) return complaint;
    summary_.published.runs += added.runs;
    summary_.published.marks += added.marks;
    for (const auto& [key, state] : marks) branch_marks_[{key.kind, valid_utf8(key.name)}] = state;
    for (const auto& [path, content] : files) {
      if (kind_of_branch_file(path) == branch_file_kind::run)
        run_names_.insert(name_on_branch(path));
      damaged_runs_.erase(name_on_branch(path));
      if (summary_.unreadable_files.erase(path) + summary_.oversized_files.erase(path) > 0)
        summary_.mended_files.insert(path);
    }
    return std::nullopt;
  }

  data_branch& branch_;
  database results_;
  std::string prefix_;
  pushed_commits pushed_;
  bool publishes_all_;
  sync_summary& summary_;
  // What the branch has.
  std::set<std::string> run_names_;
  std::set<std::string> checked_;                    // contents that need not be read again
  std::map<std::string, std::string> damaged_runs_;  // that we hold: their paths, by name
  std::map<mark_key, mark_state> branch_marks_;
};

}  // namespace

sync_summary sync_history(const project& here, const sync_request& request) {
  if (request.remote.empty()) throw user_error("the remote is empty; is a variable unset?");
  sync_summary summary{.remote = without_credentials(request.remote), .branch = data_branch_name()};
  // Beside the database, so that whatever keeps the one between nights keeps the other.
  data_branch branch{here.git, request.remote, here.database_path.string() + "-sync"};
  std::optional<std::string> complaint = branch.fetch();
  if (complaint) {
    pause_after(2);
    complaint = branch.fetch();
  }
  if (complaint) {
    throw user_error(
        fmt::format("cannot read {} from {}: {}", summary.branch, summary.remote, *complaint));
  }
  history_exchange exchange{branch, here, request.publishes_all, summary};
  exchange.take_what_is_new();
  if (!request.read_only) exchange.publish();
  exchange.count_what_is_left();
  // The server may have taken a push whose answer was lost.
  if (!summary.waiting.any()) summary.refusal.reset();
  return summary;
}

}  // namespace perfcheck
