#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "support/file_watch.hpp"

// What can be told of a file from its path and its bytes.
namespace perfcheck {

// The rest of `path`, if it is in `folder`, by its spelling or through its links.
std::optional<std::filesystem::path> path_below(const std::filesystem::path& path,
                                                const std::filesystem::path& folder);
// The same question, quickly, for two paths whose links are resolved.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

bool is_compiled(const std::filesystem::path& file);  // machine code or bytecode
bool is_text(const std::filesystem::path& file);
bool is_compiled_source(const std::filesystem::path& file);  // C, C++, CUDA and the like
bool is_build_script(const std::filesystem::path& file);
bool is_code(const std::filesystem::path& file);    // either of those, or a script
bool is_script(const std::filesystem::path& file);  // text that can be executed
bool is_documentation(const std::filesystem::path& file);

// Of a compiler or a tool.
bool is_in_cache(const std::filesystem::path& path);
// Settings of the machine, its driver, git's own files and what perfcheck loads to trace.
bool is_machinery(const std::filesystem::path& file);
// Where the operating system's packages and the CUDA toolkit install.
bool is_installed_by_system(const std::filesystem::path& file);

bool is_named_for_outputs(const std::filesystem::path& folder);  // such as `build` or `dist`
// The nearest folder above `file` that CMake, Meson or Cargo keeps, and so keeps up to date.
std::optional<std::filesystem::path> build_folder_of(const std::filesystem::path& file);

// Empty for what is no file.
std::string content_digest(const std::filesystem::path& file);
// Of a large file, only its size and its ends. It is for dependencies, never for the project's own.
std::string sampled_digest(const std::filesystem::path& file);
std::string edit_digest(const std::filesystem::path& file);  // as a run's `edits` hold it
// Changes when the file does, and needs no reading.
std::string stamp_of(const std::filesystem::path& path);

// Those of `sources` that a binary was compiled from, as far as its symbol table tells.
path_set sources_named_in(const std::filesystem::path& binary, const path_set& sources);

}  // namespace perfcheck
