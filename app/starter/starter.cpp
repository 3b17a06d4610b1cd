#include "app/starter/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/project/cmake_cache.hpp"
#include "app/starter/ci_files.hpp"
#include "app/starter/python_project.hpp"
#include "app/starter/starter_text.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

constexpr const char* architectures_variable = "CMAKE_CUDA_ARCHITECTURES";

using choices = std::set<std::string>;

void add_presets(const fs::path& file, choices& found, std::set<fs::path>& seen) {
  if (!exists(file) || !seen.insert(canonical(file)).second) return;
  const std::string text = read_file(file);
  const parsed_json presets{without_byte_order_mark(text), file.string()};
  for (const json_value& included : presets.root().items_of("include"))
    add_presets(file.parent_path() / included.text(), found, seen);
  for (const json_value& preset : presets.root().items_of("configurePresets")) {
    for (const auto& [group, name] :
         {std::pair{"cacheVariables", architectures_variable}, {"environment", "CUDAARCHS"}}) {
      const auto variables = preset.find(group);
      if (const auto chosen = variables ? variables->find(name) : std::nullopt) {
        found.insert(chosen->is(json_value::type::object) ? chosen->text_or("value")
                                                          : chosen->text());
        break;
      }
    }
  }
}

// An entry without a type came from the command line. One with a type may only repeat the
// compiler's default or CMakeLists.txt, and a copy would not follow a later change of those.
void add_build_folders(const fs::path& folder, int depth, bool lists_choose, choices& found) {
  const choices compiler_defaults{"52", "75"};
  std::error_code unreadable;
  if (exists(folder / "CMakeCache.txt", unreadable)) {
    for (const auto& [key, value] : read_cmake_cache(folder / "CMakeCache.txt")) {
      if (key.substr(0, key.find(':')) != architectures_variable) continue;
      if (key.ends_with(":UNINITIALIZED") || !(lists_choose || compiler_defaults.contains(value)))
        found.insert(value);
    }
  } else if (depth > 0) {
    for (const auto& each : fs::directory_iterator{folder, unreadable})
      add_build_folders(each.path(), depth - 1, lists_choose, found);
  }
}

// The values of CMAKE_CUDA_ARCHITECTURES that a new build folder would not inherit: those of the
// project's presets, else of its configured build folders. Throws if a file cannot be read.
std::set<std::string> architectures_set_outside_lists(const fs::path& root) {
  choices found;
  std::set<fs::path> seen;
  for (const char* name : {"CMakePresets.json", "CMakeUserPresets.json"}) {
    if (found.empty()) add_presets(root / name, found, seen);
  }
  const bool lists_choose =
      read_file(root / "CMakeLists.txt").find(architectures_variable) != std::string::npos;
  constexpr int deepest_build_folder = 3;  // out/build/release
  if (found.empty()) add_build_folders(root, deepest_build_folder, lists_choose, found);
  found.erase("");
  return found;
}

// The option that the starter's perfcheck.toml turns on.
constexpr const char* cases_option = "BUILD_PERF_CASES";

bool file_mentions(const fs::path& path, std::string_view text) {
  return exists(path) && read_file(path).find(text) != std::string::npos;
}

fs::path cases_folder(const std::string& typed) {
  fs::path folder = (fs::path{typed} / "").lexically_normal().parent_path();
  const bool is_plain = std::all_of(typed.begin(), typed.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.' || c == '/';
  });
  if (!is_plain || folder.empty() || folder.is_absolute() || *folder.begin() == "..") {
    throw user_error(fmt::format(
        "--folder takes a folder below the project's root, named with letters, digits and _-./, "
        "not '{}'",
        typed));
  }
  return folder;
}

std::string ci_in_use(const project& here) {
  if (exists(here.root / ".gitlab-ci.yml")) return "gitlab";
  const bool is_on_gitlab =
      here.git &&
      here.git->run({"remote", "get-url", "origin"}).out.find("gitlab") != std::string::npos;
  return is_on_gitlab && !exists(here.root / ".github") ? "gitlab" : "github";
}

bool reads_python(const configured_benchmark& entry) {
  return entry.reading && entry.reading->kind == reading_kind::python;
}

class starter_planner {
 public:
  explicit starter_planner(const project& here) : here_(here) {}

  void add_cases(const fs::path& folder) {
    if (file_mentions(here_.root / "CMakeLists.txt", cases_option)) {
      // The first cases may have been moved or deleted on purpose.
      plan_.edits.push_back({edit_kind::keep, "CMakeLists.txt", ""});
      return;
    }
    const fs::path listing = here_.root / folder / "CMakeLists.txt";
    if (exists(listing) && !file_mentions(listing, "add_executable(perf_cases")) {
      throw user_error(fmt::format(
          "{} has a CMakeLists.txt of its own; choose another with --folder", folder.string()));
    }
    for (const std::string name : {"CMakeLists.txt", "gpu_case.cu", "host_case.cpp"}) {
      create(folder / name, starter_text("files/" + name + ".in"));
    }
    append("CMakeLists.txt",
           fmt::format("\noption({0} \"Build the cases that perfcheck measures\" OFF)\n"
                       "if({0})\n  add_subdirectory({1})\nendif()\n",
                       cases_option, folder.string()));
  }

  void add_config() {
    const std::string build =
        fmt::format(fmt::runtime(starter_text("files/cmake_build.toml.in")), architectures_flag());
    create(config_file_name,
           fmt::format(fmt::runtime(starter_text("files/perfcheck.toml.in")), build, ""));
    const bool is_ignored =
        file_mentions(here_.root / ".gitignore", "/build-perf/") ||
        (here_.git && here_.git->run({"check-ignore", "--quiet", "build-perf/"}).succeeded());
    if (!is_ignored) append(".gitignore", "/build-perf/\n");
  }

  void add_python(python_project found, const fs::path& folder) {
    if (found.scripts.empty() && found.tests.empty()) {
      found.scripts = {folder / "first_case.py"};
      create(found.scripts.front(), starter_text("files/first_case.py.in"));
    } else {
      plan_.left_to_do.emplace_back(
          "`perfcheck try` runs each command of perfcheck.toml. Delete those that you do not "
          "want.");
    }
    create(config_file_name, python_config(found));
  }

  void add_jobs(const ci_files& jobs) {
    for (const ci_file& file : jobs.files) {
      create(file.path, file.text);
      if (file.follows_flags && plan_.edits.back().kind == edit_kind::keep &&
          read_file(here_.root / file.path) != file.text) {
        plan_.left_to_do.push_back(
            fmt::format("{} was kept, so the flags did not change it. Edit it, or delete it and\n"
                        "run `init` again.",
                        file.path));
      }
    }
    if (!jobs.gitlab_include.empty()) include_in_gitlab(jobs.gitlab_include);
    plan_.left_to_do.insert(plan_.left_to_do.end(), jobs.advice.begin(), jobs.advice.end());
  }

  const starter_plan& plan() const { return plan_; }

 private:
  void include_in_gitlab(const std::string& jobs) {
    create(".gitlab-ci.yml", "include:\n  - local: " + jobs + "\n");
    if (plan_.edits.back().kind == edit_kind::keep &&
        !file_mentions(here_.root / ".gitlab-ci.yml", jobs)) {
      plan_.left_to_do.push_back("Add `- local: " + jobs + "` under `include:` in .gitlab-ci.yml.");
      plan_.left_to_do.emplace_back(
          "Give it `workflow: rules` that admit merge requests and schedules, or a merge\n"
          "request's pipeline will leave your other jobs out.");
    }
  }

  // The cases get a build folder of their own, which must target what the project's does.
  std::string architectures_flag() {
    std::string doubt;
    try {
      const std::set<std::string> found = architectures_set_outside_lists(here_.root);
      if (found.empty()) return "";
      const std::string& first = *found.begin();
      if (found.size() == 1 &&
          first.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-;") == std::string::npos)
        return fmt::format(" \\\n  '-DCMAKE_CUDA_ARCHITECTURES={}'", first);
      doubt = fmt::format("it has {}", fmt::join(found, " and "));
    } catch (const user_error& cause) {
      doubt = cause.what();
    }
    plan_.left_to_do.push_back(
        fmt::format("Add -DCMAKE_CUDA_ARCHITECTURES to `build` in {}, as the project's choice is "
                    "unclear: {}.",
                    config_file_name, printable(doubt)));
    return "";
  }

  void create(const fs::path& path, std::string text) {
    for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path()) {
      if (exists(here_.root / above) && !is_directory(here_.root / above)) {
        throw user_error(
            fmt::format("cannot create {}: {} is a file", path.string(), above.string()));
      }
    }
    const bool is_there = exists(symlink_status(here_.root / path));
    plan_.edits.push_back({is_there ? edit_kind::keep : edit_kind::create, path, std::move(text)});
  }

  void append(const fs::path& path, std::string text) {
    const bool is_there = exists(here_.root / path);
    plan_.edits.push_back(
        {is_there ? edit_kind::append : edit_kind::create, path, std::move(text)});
  }

  const project& here_;
  starter_plan plan_;
};

// `text` after `old`, from a new line and with the line ends that `old` has.
std::string joined_lines(std::string old, std::string text) {
  const bool has_crlf = old.find("\r\n") != std::string::npos;
  if (!old.empty() && !old.ends_with('\n')) text.insert(0, "\n");
  for (const char c : text) {
    if (c == '\n' && has_crlf) old += '\r';
    old += c;
  }
  return old;
}

}  // namespace

starter_plan plan_starter(const project& here, const starter_request& request) {
  const fs::path folder = cases_folder(request.folder);
  starter_planner planner{here};
  const bool has_lists = exists(here.root / "CMakeLists.txt");
  std::optional<python_project> python;
  if (here.config.benchmarks.empty() ? request.python || !has_lists
                                     : std::ranges::any_of(here.config.benchmarks, reads_python))
    python = look_for_python(here);
  // A project that names its benchmarks has its cases, however they are built.
  if (here.config.benchmarks.empty()) {
    if (python && !python->has_python && !request.python) {
      throw user_error(
          fmt::format("{} has no CMakeLists.txt and no Python. For another layout or build system, "
                      "put `build = \"COMMAND\"` "
                      "and `benchmarks = [\"PATH\"]` in {} there; `init` then adds the CI jobs",
                      here.root.string(), config_file_name));
    }
    if (exists(here.root / config_file_name)) {
      throw user_error(fmt::format(
          "{} is there already, and names no `benchmarks`: add them, or move the file aside for "
          "`init` to write one with a first case",
          config_file_name));
    }
    if (python) {
      planner.add_python(*python, folder);
    } else {
      planner.add_cases(folder);
      planner.add_config();
    }
  }
  const std::string ci = request.ci.value_or(ci_in_use(here));
  if (here.git && !here.git->project_prefix().empty() && ci != "none") {
    throw user_error(fmt::format(
        "the ready-made CI jobs start at the repository's root; in a job of your own, call "
        "perfcheck-nightly or perfcheck-pull-request from {}",
        here.git->project_prefix()));
  }
  ci_files jobs = ci_files_for(ci, request);
  if (python) set_python_up(jobs, python->requirements);
  planner.add_jobs(jobs);
  return planner.plan();
}

void apply_edit(const project& here, const starter_edit& edit) {
  const fs::path path = here.root / edit.path;
  if (edit.kind == edit_kind::create) write_file(path, edit.text);
  if (edit.kind == edit_kind::append) write_file(path, joined_lines(read_file(path), edit.text));
}

}  // namespace perfcheck
