#include "baselines/kernel_code/extraction.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "support/error.hpp"
#include "support/process.hpp"

namespace perfcheck {
namespace {

// A damaged header may claim any size.
constexpr std::size_t largest_likely_cubin_bytes = std::size_t{256} << 20;

bool is_bare_cubin(const device_image& image) { return image.header.empty(); }

// In the order of their numbers. A lone cubin may have none.
std::vector<extracted_cubin> cubins_in(const std::filesystem::path& folder) {
  static const RE2 name{R"(packed(?:\.(\d+))?\.(sm_\d+a?)f?\.cubin)"};
  std::map<int, extracted_cubin> numbered;
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    std::string number;
    std::string arch;
    if (RE2::FullMatch(entry.path().filename().native(), name, &number, &arch))
      numbered[number.empty() ? 0 : std::stoi(number)] = {entry.path(), arch};
  }
  std::vector<extracted_cubin> cubins;
  cubins.reserve(numbered.size());
  for (auto& [number, cubin] : numbered) cubins.push_back(std::move(cubin));
  return cubins;
}

}  // namespace

extraction::extraction(const std::filesystem::path& cuobjdump, const file_survey& source,
                       std::span<const device_image> wanted)
    : cuobjdump_(absolute(cuobjdump)), source_(source.path) {
  while (!wanted.empty()) {
    // A bare cubin is a file by itself, and the others share one.
    const auto count =
        std::max<std::size_t>(std::ranges::find_if(wanted, is_bare_cubin) - wanted.begin(), 1);
    std::ranges::move(unpack(wanted.first(count)), std::back_inserter(cubins_));
    wanted = wanted.subspan(count);
  }
}

// cuobjdump names a cubin after its source file or its archive's member, so that one overwrites
// another. It numbers those of a fatbin that has no names.
std::vector<extracted_cubin> extraction::unpack(std::span<const device_image> images) {
  const std::filesystem::path folder = folder_.path() / std::to_string(cubins_.size());
  std::error_code ignored;  // the write fails too
  create_directory(folder, ignored);
  std::ofstream packed{folder / "packed.bin", std::ios::binary};
  std::size_t packed_bytes = 0;
  for (const device_image& each : images) {
    const std::string headers = is_bare_cubin(each) ? "" : nameless_module_headers(each);
    packed << headers << each.contents;
    packed_bytes += headers.size() + each.contents.size();
    largest_file_bytes_ = std::max({largest_file_bytes_, packed_bytes,
                                    std::min(each.unpacked_bytes, largest_likely_cubin_bytes)});
  }
  packed.close();
  if (!packed) fail(system_failure("cannot write to " + folder.string()).what());

  const process_result result =
      run_process({.arguments = {cuobjdump_, "--extract-elf", "all", "packed.bin"},
                   .directory = folder,
                   .output = process_output::capture_tail});
  if (!result.succeeded()) {
    fail(fmt::format(
        "cannot unpack {}: it is damaged, or from a toolkit that {} cannot read: {:.300}",
        source_.string(), cuobjdump_.string(), result.complaint()));
  }
  std::vector<extracted_cubin> cubins = cubins_in(folder);
  if (cubins.size() != images.size()) {
    fail(fmt::format("{} unpacks {} of {} cubins in {}: it is damaged, or from a newer toolkit",
                     cuobjdump_.string(), cubins.size(), images.size(), source_.string()));
  }
  return cubins;
}

void extraction::fail(const std::string& complaint) const {
  require_room_in(folder_.path(), largest_file_bytes_);
  throw user_error(complaint);
}

}  // namespace perfcheck
