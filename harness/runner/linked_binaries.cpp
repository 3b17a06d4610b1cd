#include "harness/runner/linked_binaries.hpp"

#include <set>
#include <utility>

#include "harness/binary/device_code.hpp"
#include "harness/binary/elf_file.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::set<std::filesystem::path> binaries_of(const std::vector<suite_program>& programs) {
  std::set<std::filesystem::path> files;
  for (const suite_program& entry : programs) {
    files.insert(entry.program.path);
    files.insert(entry.libraries.begin(), entry.libraries.end());
  }
  return files;
}

// Two files of one name share a hash, which changes when either does.
std::string hash_files_named(const std::string& name, const std::vector<suite_program>& programs) {
  std::string hash;
  for (const std::filesystem::path& file : binaries_of(programs)) {
    if (file.filename() == name)
      hash = hash.empty() ? hash_file(file) : hash_text(hash + hash_file(file));
  }
  return hash;
}

}  // namespace

std::vector<std::filesystem::path> linked_libraries(const benchmark_program& program) {
  if (!is_directory(program.directory)) return {};
  // Both sides of a pair are meant to share an interpreter's libraries.
  const std::filesystem::path subject = subject_of(program);
  if (subject == program.path && is_interpreter(program)) return {};
  const process_result listing = run_process({.arguments = {"ldd", subject},
                                              .directory = program.directory,
                                              .environment = program.environment});
  std::vector<std::filesystem::path> libraries;
  for (const std::string& line : split(listing.out, '\n')) {  // name => path (address)
    const std::size_t arrow = line.find(" => ");
    const std::size_t address = line.rfind(" (0x");
    if (arrow == std::string::npos || address == std::string::npos || address <= arrow + 4)
      continue;
    libraries.push_back(program.directory / line.substr(arrow + 4, address - arrow - 4));
  }
  return libraries;
}

std::map<std::string, std::string> hash_binaries(const std::vector<suite_program>& programs) {
  std::map<std::string, std::string> hashes;
  for (const std::filesystem::path& file : binaries_of(programs)) {
    hashes[file.filename()] = hash_files_named(file.filename(), programs);
  }
  return hashes;
}

std::map<std::string, std::vector<std::string>> binaries_compiled_at_load(
    const std::vector<suite_program>& programs, const device& target) {
  std::map<std::string, std::vector<std::string>> names;
  for (const std::filesystem::path& file : binaries_of(programs)) {
    const elf_file binary{file};
    if (const auto missing =
            missing_machine_code(binary.section(".nv_fatbin"), target.architecture))
      names[std::to_string(missing->architecture) + missing->suffix].push_back(file.filename());
  }
  return names;
}

binary_watch::binary_watch(const suite& cases)
    : programs_(cases.programs), hashes_(cases.binaries) {
  for (const auto& path : binaries_of(programs_)) written_[path] = last_write_time(path);
}

const std::string& binary_watch::changed_file() {
  for (auto& [path, written] : written_) {
    std::error_code gone;
    const auto now = last_write_time(path, gone);
    if (!changed_.empty() || std::exchange(written, now) == now) continue;
    if (gone || hash_files_named(path.filename(), programs_) != hashes_[path.filename()])
      changed_ = path.filename();
  }
  return changed_;
}

}  // namespace perfcheck
