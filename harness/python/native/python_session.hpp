#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "baselines/model/case_metric.hpp"
#include "harness/timing/core/running_case.hpp"
#include "harness/timing/core/session.hpp"

namespace perfcheck {

struct python_case {
  std::string name;  // empty for an autotuner's candidate
  std::string parameters;
  detail::case_definition definition;
  std::function<void()> make_first_calls;
};

// The cases of one interpreter, in the order in which its program comes to them. Under the runner,
// a case that the plan does not name gets one sample, as the program expects a time back.
class python_session {
 public:
  python_session();

  bool begin(const std::string& name);  // false if it is to be avoided
  // The result stays until `end`, or for an autotuner until its next.
  const case_result& measure(const python_case& given);
  void count(const std::string& name, const std::string& counter, double value);
  void end(const std::string& name, case_status status, const std::string& message);

  bool has_lost_device() const;

 private:
  case_plan plan_for(const std::string& name) const;
  case_result take_samples(const python_case& given, running_case& running) const;
  void write(const std::string& lines);

  std::optional<record_file> records_;  // only under the runner
  std::optional<std::map<std::string, case_plan>> plan_;
  std::set<std::string> avoided_;
  bool is_on_host_;
  std::map<std::string, case_result> unended_;
  double reached_mhz_ = 0;
};

}  // namespace perfcheck
