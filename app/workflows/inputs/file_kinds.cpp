#include "app/workflows/inputs/file_kinds.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "harness/binary/elf_file.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

std::string first_bytes_of(const std::filesystem::path& file, std::size_t count) {
  std::string bytes(count, '\0');
  std::ifstream stream{file, std::ios::binary};
  stream.read(bytes.data(), std::ssize(bytes));
  bytes.resize(stream.gcount());
  return bytes;
}

std::vector<std::filesystem::path> chosen_cache_folders() {
  std::vector<std::filesystem::path> folders;
  for (const char* name :
       {"XDG_CACHE_HOME", "CUDA_CACHE_PATH", "TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR",
        "TORCH_EXTENSIONS_DIR", "CUPY_CACHE_DIR", "NUMBA_CACHE_DIR", "JAX_COMPILATION_CACHE_DIR",
        "CCACHE_DIR", "SCCACHE_DIR", "PIP_CACHE_DIR", "UV_CACHE_DIR", "PYTHONPYCACHEPREFIX"}) {
    std::error_code unreachable;
    if (const auto folder = environment_variable(name))
      folders.push_back(weakly_canonical(std::filesystem::absolute(*folder), unreachable));
  }
  return folders;
}

}  // namespace

std::optional<std::filesystem::path> path_below(const std::filesystem::path& path,
                                                const std::filesystem::path& folder) {
  std::error_code no_path;
  for (const auto& spelling : {path.lexically_normal(), weakly_canonical(path, no_path)}) {
    const std::filesystem::path inner = spelling.lexically_relative(folder);
    if (!inner.empty() && *inner.begin() != "..") return inner;
  }
  return std::nullopt;
}

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  const std::string& text = path.native();
  const std::string& start = folder.native();
  return !start.empty() && text.starts_with(start) &&
         (text.size() == start.size() || text[start.size()] == '/' || start.ends_with('/'));
}

bool is_compiled(const std::filesystem::path& file) {
  static const RE2 ending{R"(\.(?:ptx|fatbin|jar|class|whl|rlib|bc|gch|pch|wasm)$)"};
  const std::string start = first_bytes_of(file, 7);
  return start.starts_with("\177ELF") || start == "!<arch>" ||
         RE2::PartialMatch(file.native(), ending);
}

bool is_text(const std::filesystem::path& file) {
  return first_bytes_of(file, 8000).find('\0') == std::string::npos;  // as git tells
}

bool is_compiled_source(const std::filesystem::path& file) {
  static const RE2 ending{R"((?i)\.(?:[ch](?:c|h|pp|xx|\+\+)?|cuh?|inl|ipp|tpp|inc|hip|ptx|s|asm|)"
                          R"(rs|pyx|pxd|f|f90|cuf|go|java|zig)(?:\.in)?$)"};
  return RE2::PartialMatch(file.native(), ending);
}

bool is_build_script(const std::filesystem::path& file) {
  static const RE2 name{
      R"(CMakeLists\.txt|CMakePresets\.json|(?:GNUm|[Mm])akefile|meson\.build|)"
      R"(Cargo\.(?:toml|lock)|setup\.py|BUILD|pyproject\.toml|[Jj]ustfile|configure|)"
      R"(.*\.(?:cmake|mk|bazel|bzl|ninja|ac|am|sh))"};
  return RE2::FullMatch(file.filename().native(), name);
}

bool is_code(const std::filesystem::path& file) {
  static const RE2 script{R"(\.(?:py|sh|bash|jl|js|lua|pl|rb|R|cl|mojo)(?:\.in)?$)"};
  return is_compiled_source(file) || is_build_script(file) ||
         RE2::PartialMatch(file.native(), script);
}

bool is_script(const std::filesystem::path& file) {
  return access(file.c_str(), X_OK) == 0 && is_text(file);
}

bool is_documentation(const std::filesystem::path& file) {
  static const RE2 name{R"((?i)(?:README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS|\.git).*|)"
                        R"(.*\.(?:md|rst|adoc|png|jpg|svg|pdf))"};
  return RE2::FullMatch(file.filename().native(), name) && !is_code(file);
}

bool is_in_cache(const std::filesystem::path& path) {
  static const RE2 folder{
      R"((?:^|/)(?:\.[^/]*cache[^/]*|__pycache__|\.triton|\.nv|\.cupy|)"
      R"(torchinductor_[^/]*|\.cargo/(?:registry|git)|\.conan2?|\.gradle)(?:/|$))"};
  static const std::vector<std::filesystem::path> chosen = chosen_cache_folders();
  return RE2::PartialMatch(path.native(), folder) ||
         std::ranges::any_of(chosen, [&](const auto& each) { return is_within(path, each); });
}

bool is_machinery(const std::filesystem::path& file) {
  static const RE2 kind{
      R"(^/(?:etc|proc|sys|dev|var/(?:cache|lib/(?:sss|dpkg)))/|/\.git(?:/|$)|)"
      R"(^/usr/(?:share|lib\w*(?:/[\w-]+)?)/(?:locale|zoneinfo|gconv|terminfo|nvidia)/|)"
      R"(/perfcheck/(?:startup/sitecustomize|_\w+)\.py$|/libperfcheck_python\.so$|)"
      R"(/lib(?:cuda|nvidia-[^/]*|cupti|nvperf_\w+|pcsamplingutil|perfcheck_tracer)\.so[^/]*$)"};
  return RE2::PartialMatch(file.native(), kind);
}

bool is_installed_by_system(const std::filesystem::path& file) {
  static const RE2 place{R"(^/(?:usr/(?:bin|sbin|lib\w*|share|include|local/cuda[^/]*)|bin|sbin|)"
                         R"(lib\w*|nix|opt/nvidia)/|/lib/python3[^/]*/|/(?:bin/|lib)python3[^/]*$|)"
                         R"(/\.(?:pyenv|rustup)/)"};
  return RE2::PartialMatch(file.native(), place);
}

bool is_named_for_outputs(const std::filesystem::path& folder) {
  static const RE2 name{R"(_?build(?:[-_].*)?|cmake-build-.*|_skbuild|dist|__editable__.*)"};
  return RE2::FullMatch(folder.filename().native(), name);
}

std::optional<std::filesystem::path> build_folder_of(const std::filesystem::path& file) {
  for (auto folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    for (const char* mark : {"CMakeCache.txt", "meson-private", ".rustc_info.json"}) {
      if (std::error_code unreachable; exists(folder / mark, unreachable)) return folder;
    }
  }
  return std::nullopt;
}

std::string content_digest(const std::filesystem::path& file) {
  if (std::error_code absent; !is_regular_file(file, absent)) return "";
  return hash_text(mapped_file{file}.bytes());
}

std::string sampled_digest(const std::filesystem::path& file) {
  constexpr std::size_t most_read = std::size_t{16} << 20;
  constexpr std::size_t piece = std::size_t{1} << 20;
  if (std::error_code absent; !is_regular_file(file, absent)) return "";
  const mapped_file mapped{file};
  const std::string_view bytes = mapped.bytes();
  if (bytes.size() <= most_read) return hash_text(bytes);
  // A framework's libraries and a model's weights fill gigabytes. A linker's id is near the start.
  return hash_text(fmt::format("{} {} {}", bytes.size(), hash_text(bytes.substr(0, piece)),
                               hash_text(bytes.substr(bytes.size() - piece))));
}

std::string edit_digest(const std::filesystem::path& file) {
  return content_digest(file).substr(0, 12);
}

std::string stamp_of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return "absent";
  if (!S_ISREG(status.st_mode)) return "there";
  return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

path_set sources_named_in(const std::filesystem::path& binary, const path_set& sources) {
  // nvcc compiles x.cu as tmpxft_0000_0-6_x.cudafe1.cpp.
  static const RE2 from_nvcc{R"(tmpxft_\w+-\d+_(.*?)(?:\.compute_\w+)?\.cudafe1\.cpp)"};
  const elf_file file{binary};
  const elf_symbol_table symbols = file.symbols();
  std::set<std::string> names;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    if (ELF64_ST_TYPE(symbols[i].entry.st_info) != STT_FILE) continue;
    const std::string name = std::filesystem::path{symbols[i].name}.filename();
    std::string stem;
    names.insert(RE2::FullMatch(name, from_nvcc, &stem) ? stem + ".cu" : name);
  }
  path_set named;
  for (auto source = sources.begin(); !names.empty() && source != sources.end(); ++source) {
    if (names.contains(source->filename())) named.insert(*source);
  }
  return named;
}

}  // namespace perfcheck
