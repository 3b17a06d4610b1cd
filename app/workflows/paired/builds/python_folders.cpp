#include "app/workflows/paired/builds/python_folders.hpp"

#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// An editable install says in direct_url.json where its sources are (PEP 610).
constexpr const char* list_folders = R"(
import importlib.metadata, json, sys, urllib.parse
print(*sys.path, sep="\n")
for package in importlib.metadata.distributions():
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        print(urllib.parse.unquote(urllib.parse.urlparse(origin["url"]).path))
)";

std::optional<std::filesystem::path> python_of(const benchmark_program& program) {
  const std::string name = program.path.filename();
  if (name.starts_with("python")) return program.path;
  const bool is_python_tool = name.starts_with("pytest") || name == "torchrun";
  const std::filesystem::path beside = program.path.parent_path() / "python3";
  return is_python_tool && exists(beside) ? beside : find_on_path("python3");
}

}  // namespace

std::vector<std::filesystem::path> python_folders_of(const benchmark_program& program) {
  const std::optional<std::filesystem::path> python = python_of(program);
  if (!python || !exists(*python) || !is_directory(program.directory)) return {};
  const process_result listed = run_process({.arguments = {*python, "-c", list_folders},
                                             .directory = program.directory,
                                             .environment = program.environment,
                                             .timeout = std::chrono::minutes{1}});
  const std::vector<std::string> lines = split(listed.out, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace perfcheck
