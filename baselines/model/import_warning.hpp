#pragma once

#include <cstddef>
#include <string>

namespace perfcheck {

// What is doubtful about another tool's file that was imported all the same.
struct import_warning {
  // A comment names the fields that are set.
  enum class doubt {
    unreadable_date,   // subject (the date)
    pooled_namesakes,  // subject (the first such case), cases
    no_sample_files,   // subject (the result file's name), cases
    repeated_results,
    shared_case,  // subject (the case), both executables
  };

  doubt what = doubt::unreadable_date;
  std::string file;  // as typed; empty if it is about several
  std::string subject;
  std::size_t cases = 0;
  std::string executable;
  std::string other_executable;
};

}  // namespace perfcheck
