#include "baselines/kernel_code/extraction.hpp"

#include <ar.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <map>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"

namespace perfcheck {
namespace {

// A damaged header may claim any size.
constexpr std::size_t largest_likely_cubin_bytes = std::size_t{256} << 20;

bool is_machine_code(const device_image& image) { return image.kind == image_kind::machine_code; }

// PTX for an older architecture is only a fallback, but that for a newer one is what such cards
// run.
bool is_served_by_machine_code(int architecture, const device_module& images) {
  return std::ranges::any_of(images, [&](const device_image& each) {
    return is_machine_code(each) && (each.target.architecture >= architecture ||
                                     machine_code_runs_on(each.target, architecture));
  });
}

// Each of these answers whether its bytes were whole.

bool survey_fatbins(std::string_view bytes, file_survey& survey) {
  const fatbin_contents contents = read_fatbins(bytes);
  for (const device_module& images : contents.modules) {
    std::ranges::copy_if(images, std::back_inserter(survey.cubins), is_machine_code);
    for (const device_image& each : images) {
      if (!is_machine_code(each) && !is_served_by_machine_code(each.target.architecture, images))
        survey.uncompiled_modules.emplace(each.target.architecture, hash_text(each.contents));
    }
  }
  return contents.is_whole;
}

bool survey_object(std::string_view bytes, file_survey& survey) {
  if (is_fatbin(bytes)) return survey_fatbins(bytes, survey);
  if (!bytes.starts_with(ELFMAG)) return true;
  const elf_file file = elf_file::viewing(bytes);
  if (file.sections().empty()) return false;
  if (file.header().e_machine == EM_CUDA)
    survey.cubins.push_back({.kind = image_kind::machine_code, .contents = bytes});
  // A linked program may keep its relocatable code too, which is not what runs.
  const bool is_linked = file.header().e_type != ET_REL && !file.section(".nv_fatbin").empty();
  return std::ranges::all_of(file.sections(), [&](const elf_section& each) {
    const bool has_code =
        each.name == ".nv_fatbin" || (each.name == "__nv_relfatbin" && !is_linked);
    return !has_code || survey_fatbins(each.contents, survey);
  });
}

bool survey_archive(std::string_view members, file_survey& survey) {
  while (const auto header = struct_at<ar_hdr>(members, 0)) {
    members.remove_prefix(sizeof(ar_hdr));
    std::size_t size = 0;
    std::from_chars(std::begin(header->ar_size), std::end(header->ar_size), size);
    if (std::string_view{header->ar_fmag, 2} != ARFMAG || size > members.size() ||
        !survey_object(members.substr(0, size), survey))
      return false;
    members.remove_prefix(std::min(members.size(), size + size % 2));
  }
  return members.empty();
}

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

file_survey survey_file(const std::filesystem::path& path) {
  if (access(path.c_str(), R_OK) != 0) throw system_failure("cannot read " + path.string());
  if (!is_regular_file(path)) {
    throw user_error(fmt::format(
        "{} is not a file; name an executable, a library, an object or a cubin", path.string()));
  }
  file_survey survey{path, mapped_file{path}};
  const std::string_view bytes = survey.file.bytes();
  if (bytes.starts_with("!<thin>")) {
    throw user_error(fmt::format(
        "{} is a thin archive, which only points to its objects; name those", path.string()));
  }
  const bool is_whole = bytes.starts_with(ARMAG) ? survey_archive(bytes.substr(SARMAG), survey)
                                                 : survey_object(bytes, survey);
  if (!is_whole) throw user_error(path.string() + " is damaged or cut short; build it again");
  return survey;
}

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
