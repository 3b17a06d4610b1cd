#include "support/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {

void print_result(std::string_view text) { write_all(STDOUT_FILENO, text, "to standard output"); }

void print_note(std::string_view message) {
  std::fputs(fmt::format("perfcheck: {}\n", printable(message)).c_str(), stderr);
}

void print_warning(std::string_view message) { print_note(fmt::format("warning: {}", message)); }

std::string time_left(double fraction, double seconds_so_far) {
  if (seconds_so_far < 5 || !(fraction > 0 && fraction < 1)) return "";
  const double seconds = seconds_so_far * (1 - fraction) / fraction;
  if (seconds < 100) return fmt::format("about {:.0f} s left", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("about {:.0f} min left", seconds / 60);
  return fmt::format("about {:.1f} h left", seconds / 3600);
}

void progress_bar::show(double fraction, std::string_view label) {
  const clock::time_point now = clock::now();
  std::string text = time_left(fraction, std::chrono::duration<double>(now - start_).count());
  text += (text.empty() ? "" : "; ") + printable(label);
  if (isatty(STDERR_FILENO) == 0 || environment_variable("TERM") == "dumb") {
    if (now - last_logged_ < std::chrono::minutes{1}) return;
    last_logged_ = now;
    return print_note(fmt::format("{:.0f}%, {}", 100 * fraction, text));
  }
  constexpr std::size_t width = 20;
  const std::string done(static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width), '#');
  // With wrapping off meanwhile, a long label cannot spill into a second line.
  const std::string line = fmt::format("\r\x1b[K\x1b[?7l[{:-<{}}] {}\x1b[?7h", done, width, text);
  std::fputs(line.c_str(), stderr);
  drawn_ = true;
}

progress_bar::~progress_bar() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
}

}  // namespace perfcheck
