#include "app/workflows/paired/pinned_packages.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "baselines/record/inputs.hpp"
#include "harness/binary/elf_file.hpp"

namespace perfcheck {
namespace {

using pinned_versions = std::map<std::string, std::set<std::string>>;  // by package

bool lists_requirements(const std::filesystem::path& file) {
  static const RE2 name{
      R"(.*/(?:[^/]*(?:requirements|constraints)[^/]*(?:/[^/]*)?\.(?:txt|in)|)"
      R"(pyproject\.toml|setup\.(?:py|cfg)|(?:uv|poetry|pdm)\.lock|environment[^/]*\.ya?ml))"};
  return RE2::FullMatch(file.native(), name);
}

// `triton==3.6.0`, conda's `- triton=3.6.0`, or a lock file's name and version.
pinned_versions pins_in(re2::StringPiece text) {
  static const RE2 pin{
      R"re(([A-Za-z][\w.-]*)(?:(?:\[[^\]]*\])? *===? *|=|"\r?\nversion = ")(\d[\w.+]*))re"};
  pinned_versions pins;
  for (std::string name, version; RE2::FindAndConsume(&text, pin, &name, &version);)
    pins[normal_package_name(name)].insert(version);
  return pins;
}

// The packages that a program of each side took in the same version.
std::set<std::string> shared_packages(const paired_runs& runs) {
  std::set<std::string> names;
  for (const program_inputs& ours : runs.candidate.details.inputs) {
    const program_inputs* theirs =
        inputs_of_case(runs.baseline.details, ours.commands.empty() ? "" : ours.commands.front());
    for (const auto& [name, used] : ours.dependencies) {
      if (theirs == nullptr || !theirs->dependencies.contains(name) ||
          theirs->dependencies.at(name) != used)
        continue;
      // A module that no installer lists goes by its file's name.
      names.insert(normal_package_name(
          name.ends_with(".py") ? std::filesystem::path{name}.stem().native() : name));
    }
  }
  return names;
}

}  // namespace

std::string unmeasured_upgrade(const working_tree& tree, const paired_runs& runs,
                               const std::string& candidate) {
  const std::string& baseline = runs.baseline.header.commit;
  const std::set<std::string> shared = shared_packages(runs);
  for (const std::filesystem::path& file : tree.changed_since(baseline, candidate)) {
    if (!lists_requirements(file)) continue;
    const std::string name = file.lexically_relative(tree.root());
    const auto pins_at = [&](const std::string& commit) {
      if (commit.empty()) return pins_in(mapped_file{file}.bytes());
      return pins_in(tree.here().git->run({"cat-file", "blob", commit + ":" + name}).out);
    };
    const pinned_versions before = pins_at(baseline);
    for (const auto& [package, versions] : pins_at(candidate)) {
      if (!shared.contains(package) || !before.contains(package) || before.at(package) == versions)
        continue;
      return fmt::format(
          "{} changes {} from {} to {}, but both sides ran the one that is installed; have `build` "
          "install the requirements, so that each commit gets its own",
          name, package, fmt::join(before.at(package), " or "), fmt::join(versions, " or "));
    }
  }
  return "";
}

}  // namespace perfcheck
