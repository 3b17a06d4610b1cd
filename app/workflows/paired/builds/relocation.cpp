#include "app/workflows/paired/builds/relocation.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

#include "app/workflows/inputs/file_kinds.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// What may stand around a path in a list, among flags or in a script. A space may also be in one.
constexpr std::string_view path_ends = ";:,=\"'\n\r\t()[]";
constexpr std::string_view path_ends_or_space = " ;:,=\"'\n\r\t()[]";

// With /src as the folder, -I/src/a names it, and /usr/src does not.
bool can_start_path(std::string_view before) {
  static const RE2 flag{"(?:-[A-Za-z]+)?"};
  return RE2::FullMatch(before.substr(before.find_last_of(path_ends_or_space) + 1), flag);
}

bool is_there(const std::filesystem::path& path) {
  std::error_code unreachable;
  return exists(path, unreachable);
}

}  // namespace

std::filesystem::path relocation::place_of(const python_environment& python) const {
  return tree_.holds(python.prefix)
             ? place_.checkout / python.prefix.lexically_relative(tree_.root())
             : place_.folder / ("python-" + hash_text(python.prefix.native()).substr(0, 6));
}

bool relocation::stays(const std::filesystem::path& inner) const {
  const std::filesystem::path users = (tree_.root() / inner / "").lexically_normal().parent_path();
  if (!tree_.holds(users) || is_within(users, place_.folder.parent_path())) return true;
  if (!is_there(users) || is_there(place_.checkout / inner)) return false;
  const auto holds_it = [&](const python_environment& each) {
    return is_within(users, each.prefix);
  };
  return tree_.is_cached(users) || std::ranges::any_of(pythons_, holds_it) ||
         (tree_.is_untracked(users) && !tree_.holds_outputs(users));
}

std::pair<std::size_t, std::string> relocation::move_at_start(std::string_view text,
                                                              bool always) const {
  const std::string_view word = text.substr(0, text.find_first_of(path_ends_or_space));
  const std::filesystem::path program{word};
  for (const python_environment& python : pythons_) {
    const std::filesystem::path own = place_of(python) / "bin" / program.filename();
    if (python.script_folders.contains(program.parent_path()) && is_there(own))
      return {word.size(), own};
  }
  // The user's shell may have come to the tree through a link.
  for (std::size_t end = 1; end <= text.size(); ++end) {
    if (end < text.size() && text[end] != '/' && path_ends_or_space.find(text[end]) == text.npos)
      continue;
    const std::filesystem::path start{text.substr(0, end)};
    if (std::error_code absent; equivalent(start, tree_.root(), absent)) {
      const std::string_view rest = text.substr(end);
      std::string inner = "." + std::string{rest.substr(0, rest.find_first_of(path_ends))};
      if (!is_there(tree_.root() / inner)) inner = inner.substr(0, inner.find(' '));
      if (!always && stays(inner)) break;
      return {end, place_.checkout};
    }
    if (end < text.size() && (text[end] == '\n' || (text[end] == '/' && !is_there(start)))) break;
  }
  return {};
}

std::string relocation::operator()(std::string_view text, bool always) const {
  std::string moved;
  for (std::size_t at = 0; at < text.size();) {
    const auto [length, replacement] = text[at] == '/' && can_start_path(text.substr(0, at))
                                           ? move_at_start(text.substr(at), always)
                                           : std::pair<std::size_t, std::string>{};
    length == 0 ? moved += text[at] : moved += replacement;
    at += std::max<std::size_t>(length, 1);
  }
  return moved;
}

std::map<std::string, std::string> relocation::environment() const {
  static const RE2 own_affair{R"(_|(?:OLD)?PWD|HOME|TMPDIR|(?:PERFCHECK|GIT)_\w*)"};
  std::map<std::string, std::string> changed;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::string name{variable.substr(0, variable.find('='))};
    const std::string_view value = variable.substr(std::min(name.size() + 1, variable.size()));
    if (RE2::FullMatch(name, own_affair)) continue;
    if (std::string moved = (*this)(value); moved != value) changed[name] = std::move(moved);
  }
  for (const python_environment& python : pythons_) {
    for (const char* name : {"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"}) {
      if (std::error_code unset;
          equivalent(environment_variable(name).value_or(""), python.prefix, unset))
        changed[name] = place_of(python);
    }
    if (!python.is_on_path) continue;
    changed.try_emplace("VIRTUAL_ENV", place_of(python));  // uv would go by CONDA_PREFIX
    prepend_to_search_path(changed, "PATH", place_of(python) / "bin");
  }
  // PyTorch keeps what it compiles there by its name alone.
  changed["TORCH_EXTENSIONS_DIR"] = place_.folder / "torch_extensions";
  return changed;
}

}  // namespace perfcheck
