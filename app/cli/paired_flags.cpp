#include "app/cli/paired_flags.hpp"

#include "app/cli/measure_flags.hpp"

namespace perfcheck {

void add_paired_flags(command& target, paired_request& request) {
  add_measure_flags(target, request.measure);
  target.add({"--budget", &request.measure.budget,
              "Every case gets --rounds pairs, and undecided ones get more for "
              "this long (default: 60s, or twice what the first pairs took)",
              "DURATION"});
  add_common_library_flag(target, request.common_libraries);
}

void add_measure_all_flag(command& target, paired_request& request) {
  target.add({"--measure-all", &request.measures_all,
              "Take all pairs also of a program that has the same code on both sides"});
}

void add_commit_flags(command& target, baseline_request& baseline,
                      std::optional<std::string>& candidate) {
  target.add({"--baseline", &baseline.ref,
              "The pin or git ref to build. A branch stands for its merge base with the candidate",
              "REF"});
  target.add({"--merge-base", &baseline.merge_base,
              "Build the merge base with REF, whatever kind of ref it is"});
  target.add({"--candidate", &candidate, "A commit to build (default: the working tree)", "REF"});
}

void add_side_flags(command& target, baseline_request& baseline,
                    std::optional<std::string>& candidate) {
  add_commit_flags(target, baseline, candidate);
  target.add({"--baseline-exe", &baseline.executables,
              "An executable of the old code, in place of a build. Repeatable", "PATH"});
  target.add({"--baseline-python", &baseline.python,
              "The interpreter of another environment, in which this code is the baseline",
              "PATH"});
}

void add_common_library_flag(command& target, std::vector<std::string>& patterns) {
  target.add({"--common-library", &patterns,
              "A library, program or other file that both sides may share, as it is not "
              "your code. Adds to `common_libraries`. Repeatable; takes * and ?",
              "FILE_NAME"});
}

}  // namespace perfcheck
