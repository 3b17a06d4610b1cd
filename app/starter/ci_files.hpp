#pragma once

#include <string>
#include <vector>

#include "app/starter/starter.hpp"

namespace perfcheck {

struct ci_file {
  std::string path;  // relative to the project's root
  std::string text;
  bool follows_flags = false;  // it holds a label or an image that was asked for
};

struct ci_files {
  std::vector<ci_file> files;
  std::string gitlab_include;  // the file that .gitlab-ci.yml must include
  std::vector<std::string> advice;
};

// The jobs for `system`: github, gitlab or none. Throws if a flag of the request does not fit them.
ci_files ci_files_for(const std::string& system, const starter_request& request);

// Gives the jobs that measure an environment, in which pip installs `requirements`.
void set_python_up(ci_files& jobs, const std::string& requirements);

}  // namespace perfcheck
