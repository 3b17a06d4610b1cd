#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "baselines/kernel_code/cubin.hpp"
#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// Joins each kernel with what it calls, as the linker would.
class kernel_linker {
 public:
  void add_module(std::vector<device_function> functions, code_location location,
                  const std::string& arch);
  std::vector<compiled_kernel> kernels();

 private:
  struct placed_function : device_function {
    code_location location;
    std::string arch;
    std::size_t module_number = 0;
    std::vector<const placed_function*> definitions;  // of its callees; null for an external one
  };
  using function_list = std::vector<const placed_function*>;

  const placed_function* callee_named(const std::string& symbol,
                                      const placed_function& caller) const;
  static function_list reached_from(const placed_function& root);
  static kernel_resources resources_of(const function_list& reached);
  compiled_kernel link(const placed_function& root);

  std::deque<placed_function> functions_;
  std::size_t modules_ = 0;
  std::map<std::pair<std::size_t, std::string>, const placed_function*> by_module_;
  std::map<std::pair<std::string, std::string>, const placed_function*> exported_;
  std::unordered_map<std::string_view, kernel_names> names_;
};

}  // namespace perfcheck
