#include "app/cli/command.hpp"
#include "app/cli/measure_flags.hpp"
#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/measure_request.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_build_command(command& program) {
  command& self = program.subcommand("build", "Run perfcheck.toml's build command, and no more");
  auto& request = self.state<measure_request>();
  add_verbose_flag(self, request.shows_build);
  self.explain("A later `--no-build` then spends no GPU time on the build.");
  self.example("perfcheck build && srun --gpus 1 perfcheck run --no-build");
  self.on_run([&request](const project& here) {
    if (here.config.build.empty()) print_note("perfcheck.toml names no build command");
    build_project(here, request);
    return 0;
  });
}

}  // namespace perfcheck
