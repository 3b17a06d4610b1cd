#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "baselines/model/marks.hpp"
#include "baselines/model/run.hpp"

// The files of the branch that `sync` writes; see docs/reference/file-formats.md. Paths are from
// the project's folder. A reader throws a `user_error` that starts with the path.
namespace perfcheck {

// GitHub refuses files of over 100 MiB.
constexpr std::size_t branch_file_limit_bytes = std::size_t{64} << 20;

enum class branch_file_kind { run, mark, foreign };
branch_file_kind kind_of_branch_file(const std::string& path);

// A run's file is named for its id alone, so a listing tells which runs are new.
std::string run_file_name(const std::string& id);
std::string run_file_path(const run_header& header);

// Without samples, and without what looks like a secret. Throws if no node would read it.
std::string run_file(run_record run);
run_record read_run_file(const std::string& path, std::string_view content);
// Whether it passes its checksum, which takes far less time than reading it.
bool is_run_file_whole(std::string_view content);

std::string mark_file(const mark_key& key, const mark_state& state);
std::string mark_file_path(std::string_view content);
std::pair<mark_key, mark_state> read_mark_file(const std::string& path, std::string_view content);

}  // namespace perfcheck
