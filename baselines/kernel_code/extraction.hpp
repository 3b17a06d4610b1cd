#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "baselines/kernel_code/file_survey.hpp"
#include "support/files.hpp"

namespace perfcheck {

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
