#include "app/workflows/paired/builds/own_code.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/inputs/stale_code.hpp"
#include "baselines/record/quoting.hpp"
#include "harness/binary/elf_file.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_copy_advice =
    "have `build` in perfcheck.toml make it inside the repository (for a Python package, "
    "`build = \"python3 -m pip install .\"`), and reach it by a relative path";

std::string unless_common(const fs::path& file) {
  return fmt::format(
      "; or, if it is not your code, list it under `common_libraries` or pass "
      "--common-library {}",
      shell_word(file.filename().native()));
}

path_set inputs_of(const side_files& side) {
  path_set files;
  for (const used_files& each : side.programs) files.merge(each.uses.inputs());
  return files;
}

// A compiler that runs at run time names what it keeps by a digest of the source, if it is sound.
bool is_cached_by_name(const fs::path& file, const working_tree& tree) {
  static const RE2 digest{"[0-9a-f]{16}|[0-9A-Z]{32}|[0-9a-z]{40}|ComputeCache"};
  return tree.is_cached(file) && !RE2::PartialMatch(file.native(), digest);
}

// Looks at what one commit's build and programs took from outside its own place.
class borrowing_check {
 public:
  borrowing_check(const working_tree& tree, const side_files& side, const side_files& other,
                  const path_set& changed, const std::vector<std::string>& common)
      : tree_(tree),
        side_(side),
        place_(side.build->place),
        other_(other),
        changed_(changed),
        common_(common),
        by_programs_(inputs_of(side)),
        all_(by_programs_) {
    for (const auto& [file, nothing] : place_.record.at(place_ledger::read)) all_.insert(file);
    for (const auto& [file, nothing] : place_.record.at(place_ledger::made)) {
      if (is_within(file, place_.checkout)) made_names_.insert(library_name(file));
    }
    for (const fs::path& file : changed) {
      if (!all_.contains(own(file)) && !is_documentation(file) &&
          file.filename() != config_file_name)
        unread_.insert(file);
    }
  }

  void run() const {
    path_set borrowed = all_;
    std::erase_if(borrowed, [&](const fs::path& file) {
      return place_.holds_own(file) || is_common(file, common_) || is_package_metadata(file) ||
             (!tree_.tracked().contains(file) && (tree_.is_foreign(file) || is_machinery(file)));
    });
    for (const fs::path& file : borrowed) check_source(file);
    for (const auto& [copy, original] : copies_among(tree_, borrowed)) {
      if (!is_of_another_version(copy, original)) continue;
      refuse(copy, "a copy of another version of " + shown(original), own_copy_advice);
    }
    for (const fs::path& file : borrowed) check_output(file);
    for (const used_files& each : side_.programs) check_program(each);
  }

 private:
  fs::path own(const fs::path& tracked) const {
    return place_.checkout / tracked.lexically_relative(tree_.root());
  }
  std::string shown(const fs::path& tracked) const {
    return tracked.lexically_relative(tree_.root());
  }

  static std::string library_name(const fs::path& file) {
    const std::string name = file.filename();
    return name.substr(0, name.find(".so.")) + (name.find(".so.") == name.npos ? "" : ".so");
  }

  bool is_of_another_version(const fs::path& file, const fs::path& tracked) const {
    return changed_.contains(tracked) && content_digest(file) != content_digest(own(tracked));
  }

  [[noreturn]] void refuse(const fs::path& file, const std::string& what,
                           const std::string& fix) const {
    const fs::path users =
        place_.was_supplied(file) ? tree_.root() / file.lexically_relative(place_.checkout) : file;
    throw unchecked_error(fmt::format("{} {:.10} read {}, which is {}; {}",
                                      by_programs_.contains(file) ? "a program of" : "the build of",
                                      side_.commit.empty() ? "the working tree" : side_.commit,
                                      users.string(), what, fix));
  }

  void check_source(const fs::path& file) const {
    if (other_.build && other_.build != side_.build && other_.build->place.holds_own(file))
      refuse(file, "the other commit's", own_copy_advice);
    if (!tree_.holds(file) || !is_of_another_version(file, file)) return;
    // A build tool also looks for its project's description in the folders above the checkout.
    if (!by_programs_.contains(file) && is_within(place_.checkout, file.parent_path()) &&
        all_.contains(own(file)))
      return;
    refuse(file, "the working tree's, and not that commit's",
           "reach it by a relative path, or by a variable or an argument that holds its path");
  }

  void check_output(const fs::path& file) const {
    if (changed_.empty() || tree_.tracked().contains(file) || tree_.is_untracked_source(file))
      return;
    const bool is_packaged = tree_.packages().owner_of(file) != nullptr;
    if (is_in_python_environment(file) && !is_packaged) return;
    const bool is_in_project = place_.was_supplied(file) || tree_.holds(file);
    const bool has_another_maker =
        tree_.builds().at(tree_ledger::made).contains(file) ||
        (other_.build && other_.build->place.record.at(place_ledger::made).contains(file));
    if (has_another_maker && (by_programs_.contains(file) || is_code(file) || is_compiled(file)))
      refuse(file, "made by the other side's build", own_copy_advice + unless_common(file));
    if (is_compiled(file)) {
      const auto source = std::ranges::find_if(changed_, [&](const fs::path& each) {
        // A script that the programs run is no part of a build.
        return is_compiled_source(each) ||
               (is_build_script(each) &&
                !(each.extension() == ".sh" && by_programs_.contains(own(each))));
      });
      const bool is_projects = is_in_project || is_packaged || is_cached_by_name(file, tree_) ||
                               (!tree_.is_cached(file) && was_compiled_from_change(file));
      if (made_names_.contains(library_name(file)) && by_programs_.contains(file))
        refuse(file, "not the one that its own build made", own_copy_advice + unless_common(file));
      if (source != changed_.end() && is_projects) {
        refuse(file, "the same for both sides, though " + shown(*source) + " differs",
               own_copy_advice + unless_common(file));
      }
    } else {
      const auto is_its_source = [&](const fs::path& each) {
        if (!is_in_project) return is_script(file) && content_digest(each) == content_digest(file);
        if (tree_.holds(file) && tree_.was_built(file)) return true;
        if (each.stem() == file.filename()) return true;  // as of x.py.in
        if (!is_code(file) && !is_script(file)) return false;
        return each.stem() == file.stem() ||
               (is_code(each) && (is_script(file) || seems_generated(file, each)));
      };
      if (const auto source = std::ranges::find_if(unread_, is_its_source); source != unread_.end())
        refuse(file, "perhaps generated from " + shown(*source),
               own_copy_advice + unless_common(file));
    }
  }

  // Ignored code is a local setting, or else it says that it is generated or came after the change.
  bool seems_generated(const fs::path& code, const fs::path& changed) const {
    static const RE2 notice{"(?i)generated|do not edit"};
    std::error_code gone;
    const mapped_file file{code};
    return code.filename().native().find("version") == std::string::npos &&
           (!is_build_script(code) || code.extension() == ".sh") &&
           (RE2::PartialMatch(file.bytes().substr(0, 500), notice) ||
            last_write_time(code, gone) >= last_write_time(changed, gone));
  }

  // Without `build`, a binary that was made after a source had changed is likely made of it.
  bool was_compiled_from_change(const fs::path& binary) const {
    const auto came_before = [&](const fs::path& source) {
      std::error_code gone;
      return is_compiled_source(source) && last_write_time(source, gone) <= last_write_time(binary);
    };
    return !sources_named_in(binary, changed_).empty() ||
           (side_.build->config.build.empty() && std::ranges::any_of(unread_, came_before));
  }

  void check_program(const used_files& used) const {
    const fs::path subject = subject_of(used.program);
    if (!used.uses.is_known || unread_.empty() || is_common(subject, common_)) return;
    const std::string name = shown_name(used.program);
    const auto code = std::ranges::find_if(unread_, is_code);
    if (used.uses.called_server && code != unread_.end()) {
      throw unchecked_error(fmt::format(
          "{} talks to a server on this machine, which may run the same {} for both commits; have "
          "the command start its server itself{}",
          name, shown(*code), unless_common(subject)));
    }
    const bool reads_its_own = std::ranges::any_of(used.uses.inputs(), [&](const fs::path& file) {
      return place_.holds_own(file) && !is_package_metadata(file);
    });
    if (!reads_its_own && (code != unread_.end() || place_.was_supplied(subject))) {
      throw unchecked_error(fmt::format(
          "{} reads nothing from the checkout of {:.10}, so both sides would run the same {}; {}{}",
          name, side_.commit, subject.filename().string(), own_copy_advice,
          unless_common(subject)));
    }
  }

  const working_tree& tree_;
  const side_files& side_;
  const built_place& place_;
  const side_files& other_;
  const path_set& changed_;
  const std::vector<std::string>& common_;
  path_set by_programs_;
  path_set all_;  // and by the build
  std::set<std::string> made_names_;
  path_set unread_;  // of the changed files
};

// Nothing is known of the sources of executables that the user built.
void refuse_shared_library(const working_tree& tree, const side_files& baseline,
                           const side_files& candidate, const std::vector<std::string>& common) {
  const path_set candidates = inputs_of(candidate);
  // Pairs that name a commit go into its history.
  for (const used_files& each :
       is_full_hash(baseline.commit) ? baseline.programs : std::vector<used_files>{}) {
    const fs::path subject = weakly_canonical(subject_of(each.program));
    if (candidates.contains(subject))
      throw unchecked_error(
          fmt::format("both sides would run {}; give --baseline-exe a build of {:.10}",
                      subject.string(), baseline.commit));
  }
  for (const fs::path& file : inputs_of(baseline)) {
    if (!candidates.contains(file) || file.filename().native().find(".so") == std::string::npos ||
        !tree.holds(file) || site_folder_of(file) || tree.is_cached(file) ||
        is_common(file, common) || !is_compiled(file))
      continue;
    throw unchecked_error(fmt::format(
        "both sides would load {}, so a change in it would go unseen. Link it with a run path "
        "relative to $ORIGIN and take it off LD_LIBRARY_PATH{}",
        file.string(), unless_common(file)));
  }
}

}  // namespace

void check_own_code(const working_tree& tree, const side_files& baseline,
                    const side_files& candidate, const std::vector<std::string>& common) {
  if (!baseline.build) return refuse_shared_library(tree, baseline, candidate, common);
  path_set changed = tree.changed_since(baseline.commit, candidate.commit);
  if (!candidate.build) {
    if (const std::string why = why_stale(tree, candidate.programs, common); !why.empty())
      throw unchecked_error(why);
    changed.merge(untracked_sources_of(candidate.programs, tree));
    for (const fs::path& file : inputs_of(candidate)) {
      if (!baseline.build->place.holds_own(file)) continue;
      throw unchecked_error(
          fmt::format("a program of the working tree read {}, which is the baseline's; {}",
                      file.string(), own_copy_advice));
    }
  }
  borrowing_check{tree, baseline, candidate, changed, common}.run();
  if (candidate.build) borrowing_check{tree, candidate, baseline, changed, common}.run();
}

}  // namespace perfcheck
