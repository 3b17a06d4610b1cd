#include "app/starter/python_project.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "app/starter/starter_text.hpp"
#include "baselines/record/json_writer.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

// Without hidden folders and environments, and what git ignores.
std::vector<std::string> own_files(const project& here) {
  std::vector<std::string> files;
  if (here.git) {
    files = split(
        here.git->output({"ls-files", "-z", "--cached", "--others", "--exclude-standard"}), '\0');
  } else {
    for (const auto& each :
         fs::recursive_directory_iterator{here.root, fs::directory_options::skip_permission_denied})
      files.push_back(each.path().lexically_relative(here.root));
  }
  static const RE2 foreign{R"((?:^|/)(?:\.|site-packages/|third_party/))"};
  std::erase_if(files, [&](const std::string& file) {
    return RE2::PartialMatch(file, foreign) || !is_regular_file(here.root / file);
  });
  std::ranges::sort(files);
  return files;
}

bool is_named_for_benchmarks(const std::string& path) {
  static const RE2 name{"(?i)bench|perf"};
  return RE2::PartialMatch(path, name);
}

bool is_named_as_a_test(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with("test_") || name.ends_with("_test.py");
}

// A folder also takes in the tests that come later.
std::string folder_or_file(const fs::path& test) {
  const bool is_found = is_named_as_a_test(test) && is_named_for_benchmarks(test.parent_path());
  return is_found ? test.parent_path() : test;
}

bool has_match(const std::string& text, const char* pattern) {
  return RE2::PartialMatch(replaced(text, "\xEF\xBB\xBF", ""), RE2{pattern, RE2::Latin1});
}

void sort_file(python_project& found, const std::string& file, const std::string& text) {
  const bool has_timer = has_match(
      text, R"(\b(?:do_bench\w*|perf_report|perfcheck\.measure)\(|from perfcheck import)");
  if (has_match(text, R"(def test\w*\([^)]*\bbenchmark\b)") ||
      (has_timer && is_named_as_a_test(file) && has_match(text, "def test"))) {
    const std::string place = folder_or_file(file);
    if (std::ranges::count(found.tests, place) == 0) found.tests.push_back(place);
  } else if (has_timer && is_named_for_benchmarks(file) &&
             has_match(text, R"((?m)^(?:if __name__|for |[\w.]+(?: = [\w.]+)?\())")) {
    found.scripts.push_back(file);
    if (has_match(text, R"((?m)^from \.)")) found.modules.insert(file);
  }
}

// Those of the usual folders that hold packages, and are none themselves; and the root.
std::string import_path_of(const std::vector<std::string>& files) {
  std::string path;
  for (const std::string folder : {"src", "python", "lib"}) {
    const auto is_inside = [&](const std::string& file) {
      return file.starts_with(folder + "/") && file.ends_with(".py");
    };
    if (std::ranges::any_of(files, is_inside) &&
        std::ranges::count(files, folder + "/__init__.py") == 0)
      path += folder + ":";
  }
  return path + ".";
}

std::vector<std::string> arguments_for(const std::string& script, const python_project& found) {
  if (!found.modules.contains(script)) return {script};
  std::string name = fs::path{script}.replace_extension();
  for (const std::string& folder : split(found.import_path, ':')) {
    if (name.starts_with(folder + "/")) name.erase(0, folder.size() + 1);
  }
  return {"-m", replaced(name, "/", ".")};
}

std::string command_entry(const std::string& name, const std::vector<std::string>& arguments,
                          const python_project& found) {
  std::string words = R"("python3")";
  for (const std::string& each : arguments) words += ", " + json_string(each);
  std::string entry = fmt::format("[[command]]\nname = {}\nrun = [{}]\nread = \"python\"\n",
                                  json_string(name), words);
  if (!found.import_path.empty())
    entry += fmt::format("env = {{ PYTHONPATH = \"{}\" }}\n", found.import_path);
  return entry + "\n";
}

}  // namespace

python_project look_for_python(const project& here) {
  std::string manifests;
  for (const char* name : {"pyproject.toml", "setup.py"})
    manifests += exists(here.root / name) ? read_file(here.root / name) + "\n" : "";
  const bool is_package = exists(here.root / "setup.py") ||
                          has_match(manifests, R"((?m)^\[(?:project|build-system)\])");
  const bool is_compiled = has_match(manifests, "ext.modules|scikit.build|maturin|mesonpy");
  const std::vector<std::string> files = own_files(here);
  python_project found{.has_python = is_package,
                       .import_path = is_compiled ? "" : import_path_of(files)};
  for (const std::string& file : files) {
    if (!file.ends_with(".py")) continue;
    found.has_python = true;
    sort_file(found, file, read_file(here.root / file));
  }
  if (exists(here.root / "requirements.txt")) found.requirements += " -r requirements.txt";
  if (is_package) found.requirements += is_compiled ? " ." : " -e .";
  if (!found.tests.empty()) found.requirements += " pytest pytest-benchmark";
  found.requirements = trim(found.requirements);
  return found;
}

std::string python_config(const python_project& found) {
  std::map<std::string, int> bearers{{"pytest", found.tests.empty() ? 0 : 1}};
  for (const std::string& file : found.scripts) ++bearers[fs::path{file}.stem()];
  std::string commands;
  for (const std::string& file : found.scripts) {
    const fs::path script = file;
    commands += command_entry(bearers[script.stem()] > 1 ? script : script.stem(),
                              arguments_for(file, found), found);
  }
  if (!found.tests.empty()) {
    std::vector<std::string> arguments{"-m", "pytest"};
    arguments.insert(arguments.end(), found.tests.begin(), found.tests.end());
    commands += command_entry("pytest", arguments, found);
  }
  const char* build =
      "# `ab`, `bisect` and `compare --confirm` build old commits with this too.\n"
      "build = \"python3 -m pip install --no-build-isolation --no-deps .\"\n\n";
  return fmt::format(fmt::runtime(starter_text("files/perfcheck.toml.in")),
                     found.import_path.empty() ? build : "", commands);
}

}  // namespace perfcheck
