#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "baselines/model/kernel_code.hpp"
#include "harness/binary/device_code.hpp"
#include "harness/binary/elf_file.hpp"
#include "support/files.hpp"

// Finds the cubins in a built file, and unpacks them.
namespace perfcheck {

// What a built file holds, by its headers alone. cuobjdump passes over damage in silence.
struct file_survey {
  std::filesystem::path path;
  mapped_file file;
  std::vector<device_image> cubins;  // in the file's order; one outside a fatbin has no header
  uncompiled_code uncompiled_modules;
};

// Takes an executable, a library, an object, a fatbin or a cubin; any other file has no device
// code. Throws if it cannot be read, or is damaged.
file_survey survey_file(const std::filesystem::path& path);

struct extracted_cubin {
  std::filesystem::path path;
  std::string arch;  // code for the family sm_100f is code for sm_100, and is called so
};

// Some of a file's cubins, unpacked by cuobjdump into a folder that goes when this does.
class extraction {
 public:
  // Throws unless it gets all that are `wanted`.
  extraction(const std::filesystem::path& cuobjdump, const file_survey& source,
             std::span<const device_image> wanted);

  const std::vector<extracted_cubin>& cubins() const { return cubins_; }  // in the order wanted

  // Throws `complaint`, unless a full TMPDIR is the cause, which leaves cubins short in silence.
  [[noreturn]] void fail(const std::string& complaint) const;

 private:
  std::vector<extracted_cubin> unpack(std::span<const device_image> images);

  std::filesystem::path cuobjdump_;
  std::filesystem::path source_;
  temporary_folder folder_;
  std::size_t largest_file_bytes_ = 0;
  std::vector<extracted_cubin> cubins_;
};

}  // namespace perfcheck
