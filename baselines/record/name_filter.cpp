#include "baselines/record/name_filter.hpp"

namespace perfcheck {

name_filter::name_filter(const std::string& pattern) : inverted_(pattern.starts_with('-')) {
  const int status =
      regcomp(&compiled_, pattern.c_str() + (inverted_ ? 1 : 0), REG_EXTENDED | REG_NOSUB);
  if (status == 0) return;
  char cause[200];
  regerror(status, &compiled_, cause, sizeof cause);
  fault_ = cause;
}

name_filter::~name_filter() {
  if (fault_.empty()) regfree(&compiled_);
}

bool name_filter::keeps(const std::string& name) const {
  return fault_.empty() && (regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0) != inverted_;
}

}  // namespace perfcheck
