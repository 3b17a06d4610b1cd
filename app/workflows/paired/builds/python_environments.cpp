#include "app/workflows/paired/builds/python_environments.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <fstream>

#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/paired/builds/relocation.hpp"
#include "baselines/record/json_writer.hpp"
#include "baselines/record/quoting.hpp"
#include "harness/binary/elf_file.hpp"
#include "harness/runner/benchmark_program.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

constexpr const char* describe_itself = R"(
import os, site, sys, sysconfig
sites = site.getsitepackages() + [site.getusersitepackages()]
print("\nperfcheck")
print(os.path.realpath(sys.prefix), sys.executable, sysconfig.get_path("scripts"), sep="\n")
print(site.getuserbase() + "/bin")
print("lib/" + os.path.basename(os.path.dirname(os.__file__)) + "/site-packages")
print(*(os.path.realpath(folder) for folder in sys.path if folder in sites), sep="\n")
)";

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries{fs::directory_iterator{folder, absent}, {}};
  std::ranges::sort(entries);
  return entries;
}

std::optional<python_environment> ask_python(const fs::path& launcher) {
  const process_result said = run_process(
      {.arguments = {launcher, "-E", "-c", describe_itself}, .timeout = std::chrono::minutes{1}});
  std::vector<std::string> lines = split(said.out, '\n');
  lines.erase(lines.begin(), std::ranges::find(lines, "perfcheck"));
  constexpr std::ptrdiff_t fixed_lines = 6;
  if (!said.succeeded() || std::ssize(lines) < fixed_lines) return std::nullopt;
  const fs::path executable = lines[2];
  return python_environment{
      .prefix = lines[1],
      .executable = weakly_canonical(executable),
      .site_suffix = lines[5],
      .sites = {lines.begin() + fixed_lines, lines.end()},
      .script_folders = {launcher.parent_path(), executable.parent_path(), lines[3], lines[4]},
      .is_behind_launcher = weakly_canonical(launcher) != weakly_canonical(executable)};
}

// That of PATH comes first.
std::vector<fs::path> likely_pythons(const working_tree& tree) {
  const project& here = tree.here();
  std::vector<fs::path> found{
      find_on_path("python3").value_or(find_on_path("python").value_or("")),
      environment_variable("VIRTUAL_ENV").value_or("/nonexistent") + "/bin/python",
      environment_variable("UV_PROJECT_ENVIRONMENT").value_or("/nonexistent") + "/bin/python"};
  for (const fs::path& folder : {tree.root(), here.root}) {
    for (const fs::path& entry : entries_of(folder)) found.push_back(entry / "bin/python");
  }
  for (const configured_benchmark& each : here.config.benchmarks) {
    const fs::path program = program_named(each.path, here.root / each.directory).path;
    const bool is_python = program.filename().native().starts_with("python");
    if (each.reading) found.push_back(is_python ? program : program.parent_path() / "python");
  }
  return found;
}

// Path files, and the modules through which they find an editable package.
std::vector<fs::path> import_hooks_of(const python_environment& python) {
  std::vector<fs::path> hooks;
  for (const fs::path& site : python.sites) {
    std::ranges::copy_if(entries_of(site), std::back_inserter(hooks), [](const fs::path& file) {
      return (file.extension() == ".pth" || file.extension() == ".py") && is_regular_file(file);
    });
  }
  return hooks;
}

bool holds_project(const python_environment& python, const working_tree& tree) {
  // One that the build creates is made by each commit's build.
  if (tree.holds(python.prefix)) return !tree.was_built(python.prefix / "pyvenv.cfg");
  const auto has_own_package = [&](const fs::path& site) {
    return std::ranges::any_of(tree.packages().in(site),
                               [&](const python_package& each) { return tree.owns(each); });
  };
  const auto names_tree = [&](const fs::path& hook) {
    return mapped_file{hook}.bytes().find(tree.root().native()) != std::string_view::npos;
  };
  return std::ranges::any_of(python.sites, has_own_package) ||
         std::ranges::any_of(import_hooks_of(python), names_tree);
}

// Does nothing where there is a file already.
void link_if_free(const fs::path& target, const fs::path& link) {
  std::error_code taken;
  create_directories(link.parent_path(), taken);
  if (exists(target, taken)) create_symlink(target, link, taken);
}

class counterpart_maker {
 public:
  counterpart_maker(const python_environment& python, const relocation& moved)
      : python_(python),
        moved_(moved),
        tree_(moved.tree()),
        prefix_(moved.place_of(python)),
        site_(prefix_ / python.site_suffix) {}

  void make() const {
    write_file(prefix_ / "pyvenv.cfg",
               fmt::format("home = {}\ninclude-system-site-packages = false\n",
                           python_.executable.parent_path().string()));
    create_directories(site_);
    link_if_free(prefix_ / "lib", prefix_ / "lib64");
    add_scripts();
    add_import_hooks();
    for (const fs::path& site : python_.sites) {
      for (const python_package& package : tree_.packages().in(site)) {
        if (tree_.owns(package)) add_package(package, site);
      }
    }
  }

 private:
  void add_scripts() const {
    const fs::path bin = prefix_ / "bin";
    const std::string versioned = fs::path{python_.site_suffix}.parent_path().filename();
    for (const std::string& name : {{"python"}, {"python3"}, versioned})
      link_if_free(python_.executable, bin / name);
    for (const fs::path& folder : python_.script_folders) {
      for (const fs::path& script : entries_of(folder)) {
        const fs::path own = bin / script.filename();
        if (std::error_code unreadable; exists(own) || !is_regular_file(script, unreadable))
          continue;
        if (is_script_of_python(script)) {
          std::ofstream{own} << fmt::format("#!/bin/sh\nexec {} {} \"$@\"\n",
                                            shell_word((bin / "python").native()),
                                            shell_word(script.native()));
          permissions(own, fs::perms{0755});
        } else if (script.stem() == "activate") {
          write_file(own, replaced(read_file(script), python_.prefix.native(), prefix_.native()));
        } else if (tree_.holds(weakly_canonical(folder))) {
          link_if_free(script, own);
        }
      }
    }
  }

  // Where the path is long, pip has a shell start the interpreter, on the second line.
  bool is_script_of_python(const fs::path& script) const {
    const mapped_file file{script};
    const std::string_view text = file.bytes();
    const bool is_by_shell = text.starts_with("#!/bin/sh\n'''exec'");
    if (!text.starts_with("#!")) return false;
    const std::string_view start = text.substr(0, text.find('\n', is_by_shell ? 10 : 0));
    return std::ranges::any_of(python_.script_folders, [&](const fs::path& folder) {
      return start.find((folder / "python").native()) != start.npos;
    });
  }

  void add_import_hooks() const {
    std::string lines;
    for (const fs::path& site : python_.sites) lines += site.native() + "\n";
    for (const fs::path& hook : import_hooks_of(python_)) {
      const std::string text = read_file(hook);
      const bool is_path_file = hook.extension() == ".pth";
      for (const std::string& line : split(is_path_file ? text : "", '\n')) add_link_tree(line);
      if (const std::string own = moved_(text); own != text) {
        write_file(site_ / hook.filename(), without_absent_modules(own));
      } else if (is_path_file && text.find("__editable__") != text.npos) {
        write_file(site_ / hook.filename(), text);
      } else if (is_path_file) {
        lines += fmt::format("import site; site.addpackage({}, {}, None)\n",
                             json_string(hook.parent_path().native()),
                             json_string(hook.filename().native()));
      }
    }
    write_file(site_ / "!perfcheck.pth", lines);  // they are read in the order of their names
  }

  // A finder lists today's modules. Those that the commit has elsewhere are found the usual way.
  static std::string without_absent_modules(std::string finder) {
    static const RE2 entry{R"re(('[\w.]+': '(/[^']*\.py)'(?:, )?))re"};
    const std::string text = finder;
    re2::StringPiece rest{text};
    for (std::string whole, file; RE2::FindAndConsume(&rest, entry, &whole, &file);) {
      if (!fs::exists(file)) finder = replaced(std::move(finder), whole, "");
    }
    return finder;
  }

  // A strict editable install imports from a folder of links into the tree.
  void add_link_tree(const fs::path& folder) const {
    if (!folder.filename().native().starts_with("__editable__") || !is_directory(folder)) return;
    const auto inner = path_below(folder, tree_.root());
    if (!inner) return;
    std::vector<std::string> files;
    for (const auto& each : fs::recursive_directory_iterator{folder}) {
      if (!each.is_directory() && each.path().extension() != ".pyc")
        files.push_back(each.path().lexically_relative(folder));
    }
    link_to_sources(files, folder, moved_.place().checkout / *inner);
  }

  void add_package(const python_package& package, const fs::path& site) const {
    // With its metadata here, pip replaces this copy of the package and leaves the user's alone.
    std::error_code twice;
    copy(package.metadata, site_ / package.metadata.filename(), fs::copy_options::recursive, twice);
    std::vector<std::string> files = package.files;
    std::erase_if(files, [](const std::string& file) {
      return file.starts_with("..") || file.ends_with(".pth");
    });
    link_to_sources(files, site, site_);
  }

  std::optional<fs::path> source_of(const fs::path& installed, const std::string& name) const {
    const fs::path target = weakly_canonical(installed);
    if (tree_.tracked().contains(target)) return target;
    const fs::path nearest = tree_.nearest_namesake(installed);
    if (nearest.native().ends_with("/" + name)) return nearest;
    if (const fs::path twin = tree_.twin_of(installed); !twin.empty() && !fs::is_empty(twin))
      return twin;
    return std::nullopt;
  }

  // What has no source, such as a compiled extension, stays the user's unless `build` replaces it.
  void link_to_sources(const std::vector<std::string>& files, const fs::path& from,
                       const fs::path& to) const {
    std::map<fs::path, fs::path> folders;
    for (const std::string& name : files) {
      const auto source = source_of(from / name, name);
      const fs::path own =
          source ? moved_.place().checkout / source->lexically_relative(tree_.root()) : from / name;
      link_if_free(own, to / name);
      if (source && fs::path{name}.has_parent_path())
        folders.emplace((to / name).parent_path(), own.parent_path());
    }
    // The commit may have modules that have since gone.
    for (const auto& [installed, sources] : folders) {
      std::error_code absent;
      for (const auto& each : fs::recursive_directory_iterator{sources, absent}) {
        if (!each.is_directory())
          link_if_free(each, installed / each.path().lexically_relative(sources));
      }
    }
  }

  const python_environment& python_;
  const relocation& moved_;
  const working_tree& tree_;
  fs::path prefix_;
  fs::path site_;
};

}  // namespace

std::vector<python_environment> python_environments_of(const working_tree& tree) {
  const auto is_of_python = [](const fs::path& file) {
    return file.extension() == ".py" || file.filename() == "pyproject.toml";
  };
  if (std::ranges::none_of(tree.tracked(), is_of_python)) return {};
  std::vector<python_environment> found;
  path_set asked;
  bool is_on_path = true;
  for (const fs::path& launcher : likely_pythons(tree)) {
    std::error_code unreadable;
    const bool is_new = exists(launcher, unreadable) && asked.insert(launcher.parent_path()).second;
    auto python = is_new ? ask_python(absolute(launcher)) : std::nullopt;
    if (python) python->is_on_path = is_on_path;
    is_on_path = false;
    if (python && std::ranges::count(found, python->prefix, &python_environment::prefix) == 0 &&
        holds_project(*python, tree))
      found.push_back(std::move(*python));
  }
  return found;
}

std::string describe(const python_environment& python) {
  std::string text = python.prefix.native() + python.executable.native();
  for (const fs::path& site : python.sites) {
    for (const fs::path& entry : entries_of(site)) {
      if (entry.extension() == ".dist-info") text += entry.filename();
    }
  }
  for (const fs::path& hook : import_hooks_of(python)) text += content_digest(hook);
  return text;
}

void make_counterpart(const python_environment& python, const relocation& moved) {
  counterpart_maker{python, moved}.make();
}

}  // namespace perfcheck
