#include "app/starter/python_project.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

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

// A folder also takes in the tests that come later, but pytest finds only these names there.
std::string folder_or_file(const fs::path& test) {
  const std::string name = test.filename();
  const bool is_found = name.starts_with("test_") || name.ends_with("_test.py");
  return is_found && is_named_for_benchmarks(test.parent_path()) ? test.parent_path() : test;
}

void sort_file(python_project& found, const std::string& file, const std::string& text) {
  static const RE2 fixture{R"(def test\w*\([^)]*\bbenchmark\b)", RE2::Latin1};
  static const RE2 timer{R"(\b(?:do_bench\w*|perf_report|perfcheck\.measure)\()", RE2::Latin1};
  static const RE2 runs{R"((?m)^(?:if __name__|for |[\w.]+(?: = [\w.]+)?\())", RE2::Latin1};
  if (RE2::PartialMatch(text, fixture)) {
    const std::string place = folder_or_file(file);
    if (std::ranges::count(found.tests, place) == 0) found.tests.push_back(place);
  } else if (is_named_for_benchmarks(file) && RE2::PartialMatch(text, timer) &&
             RE2::PartialMatch(text, runs)) {
    found.scripts.push_back(file);
  }
}

std::string toml_string(const std::string& text) {
  json_writer json;
  json.value(text);
  return json.text();
}

std::string command_entry(const std::string& name, const std::vector<std::string>& arguments,
                          const python_project& found) {
  std::string words = R"("python3")";
  for (const std::string& each : arguments) words += ", " + toml_string(each);
  std::string entry = fmt::format("[[command]]\nname = {}\nrun = [{}]\nread = \"python\"\n",
                                  toml_string(name), words);
  if (!found.import_folder.empty())
    entry += fmt::format("env = {{ PYTHONPATH = \"{}\" }}\n", found.import_folder);
  return entry + "\n";
}

}  // namespace

python_project look_for_python(const project& here) {
  python_project found{.import_folder = "."};
  const fs::path manifest = here.root / "pyproject.toml";
  static const RE2 package{R"((?m)^\[(?:project|build-system)\])", RE2::Latin1};
  const bool is_package =
      exists(here.root / "setup.py") ||
      (exists(manifest) &&
       RE2::PartialMatch("\n" + replaced(read_file(manifest), "\xEF\xBB\xBF", ""), package));
  bool is_compiled = false;
  for (const std::string& file : own_files(here)) {
    is_compiled |= file.ends_with(".cu") || file.ends_with(".cpp") || file.ends_with(".pyx");
    if (!file.ends_with(".py")) continue;
    found.has_python = true;
    if (file.starts_with("src/")) found.import_folder = "src";
    sort_file(found, file, read_file(here.root / file));
  }
  found.has_python |= is_package;
  if (is_package && is_compiled) found.import_folder.clear();
  if (exists(here.root / "requirements.txt")) found.requirements += " -r requirements.txt";
  if (is_package) found.requirements += is_compiled ? " ." : " -e .";
  if (!found.tests.empty()) found.requirements += " pytest";
  found.requirements = trim(found.requirements);
  return found;
}

std::string python_config(const python_project& found) {
  std::map<std::string, int> bearers{{"pytest", found.tests.empty() ? 0 : 1}};
  for (const std::string& file : found.scripts) ++bearers[fs::path{file}.stem()];
  std::string commands;
  for (const std::string& file : found.scripts) {
    const fs::path script = file;
    commands += command_entry(bearers[script.stem()] > 1 ? script : script.stem(), {file}, found);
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
                     found.import_folder.empty() ? build : "", commands);
}

}  // namespace perfcheck
