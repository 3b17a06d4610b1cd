#include <csignal>
#include <string>

#include "app/cli/command.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

#include "app/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace perfcheck;
  // Past a file size limit, a write then fails with a message instead of ending the process.
  std::signal(SIGXFSZ, [](int) {});
  try {
    command program{"perfcheck", "Tells whether a commit made your GPU code slower."};
    describe_program(program);
    for (const auto add : all_commands) add(program);
    return program.execute({argv + 1, argv + argc});
  } catch (const interrupted_error& interrupt) {
    print_note(interrupt.what());
    return interrupt.exit_code();
  } catch (const unchecked_error& doubt) {
    print_note(std::string{"not checked: "} + doubt.what());
    return 3;
  } catch (const std::exception& failure) {
    print_note(std::string{"error: "} + failure.what());
    return 2;
  }
}
