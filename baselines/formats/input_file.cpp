#include "baselines/formats/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t input_piece_bytes = 65536;

user_error beyond_limit(const std::string& name, const char* what, std::size_t limit_bytes) {
  return user_error{fmt::format("cannot read {}: {} is larger than the size limit of {} MiB", name,
                                what, limit_bytes >> 20)};
}

}  // namespace

input_file::input_file(const std::filesystem::path& path)
    : name_(path), file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_) throw system_failure("cannot read " + name_);
}

bool input_file::read_more() {
  std::array<char, input_piece_bytes> piece;
  const ssize_t count = read(file_.get(), piece.data(), piece.size());
  if (count < 0) throw system_failure("cannot read " + name_);
  buffer_.erase(0, std::exchange(consumed_, 0)).append(piece.data(), count);
  return count > 0;
}

std::string_view input_file::start() {
  while (buffer_.size() < input_piece_bytes && read_more()) {
  }
  return buffer_;
}

std::optional<std::string_view> input_file::next_line(std::size_t limit_bytes) {
  std::size_t end = buffer_.find('\n', consumed_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - consumed_;
    if (searched > limit_bytes) throw beyond_limit(name_, "a line", limit_bytes);
    if (!read_more()) break;
    end = buffer_.find('\n', searched);
  }
  if (consumed_ == buffer_.size()) return std::nullopt;
  const std::string_view line = std::string_view{buffer_}.substr(0, end).substr(consumed_);
  consumed_ = std::min(consumed_ + line.size() + 1, buffer_.size());
  return line;
}

std::string input_file::rest(std::size_t limit_bytes) {
  struct stat status {};
  if (fstat(file_.get(), &status) != 0) throw system_failure("cannot read " + name_);
  do {
    const auto size = std::max<std::size_t>(status.st_size, buffer_.size());
    if (size > limit_bytes) throw beyond_limit(name_, "the file", limit_bytes);
    buffer_.reserve(size);
  } while (read_more());
  return std::exchange(buffer_, {});
}

}  // namespace perfcheck
