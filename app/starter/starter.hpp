#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"

namespace perfcheck {

struct starter_request {
  std::string folder = "perf";        // for the cases, below the project's root
  bool python = false;                // also where there is a CMakeLists.txt
  std::optional<std::string> ci;      // github, gitlab or none; by default what the project uses
  bool ordinary_runners = false;      // the job that needs no GPU, in place of those that do
  std::optional<std::string> runner;  // the label or tag of the GPU runners
  std::optional<std::string>
      pull_request_runner;           // of disposable ones, which may run a fork's code
  std::optional<std::string> image;  // for the job that needs no GPU
};

enum class edit_kind { create, append, keep };

struct starter_edit {
  edit_kind kind;
  std::filesystem::path path;  // relative to the project's root
  std::string text;
};

struct starter_plan {
  std::vector<starter_edit> edits;
  std::vector<std::string> left_to_do;
};

// What sets the project up. It replaces nothing, and a second time it changes nothing.
starter_plan plan_starter(const project& here, const starter_request& request);
void apply_edit(const project& here, const starter_edit& edit);

}  // namespace perfcheck
