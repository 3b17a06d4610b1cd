#include "harness/python/native/interface.hpp"

#include "harness/python/native/python_session.hpp"
#include "harness/turn.hpp"

namespace perfcheck {
namespace {

python_session& the_session() {
  static python_session session;
  return session;
}

const char* failure_of(const auto& action) {
  static std::string message;
  try {
    action(the_session());
    return nullptr;
  } catch (const std::exception& failure) {
    message = failure.what();
    return message.c_str();
  }
}

struct callback_failure : std::runtime_error {
  callback_failure() : std::runtime_error("the callable raised an exception") {}
};

int answer_of(perfcheck_callback callback, stream_handle stream) {
  const int answer = callback(stream);
  if (answer != 1 && answer != 2) throw callback_failure{};
  return answer;
}

detail::case_definition definition_of(const perfcheck_case& given) {
  const auto calling = [](perfcheck_callback callback) {
    return [callback](stream_handle stream) { answer_of(callback, stream); };
  };
  detail::case_definition definition{.callable = calling(given.callable),
                                     .bytes = given.bytes,
                                     .operations = given.operations,
                                     .warm_cache = given.warm_cache != 0,
                                     .is_transfer = given.transfer != 0,
                                     .sustained = given.sustained != 0,
                                     .counts_host_activity = given.count_host_activity != 0};
  if (given.reset != nullptr) definition.reset = calling(given.reset);
  if (given.check != nullptr)
    definition.check = [check = given.check] { return answer_of(check, nullptr) == 1; };
  if (given.has_stream != 0) definition.own_stream = static_cast<stream_handle>(given.stream);
  if (given.batch > 0) definition.batch = given.batch;
  if (given.precision > 0) definition.precision = given.precision;
  if (given.budget_seconds > 0) definition.budget_seconds = given.budget_seconds;
  return definition;
}

perfcheck_result result_of(const case_result& measured) {
  const round_result& round = measured.rounds.front();
  const auto host = round.counters.find(host_metric.text());
  return {.time_ns = round.summary.iqm_ns,
          .standard_error_ns = round.summary.standard_error_ns,
          .host_ns = host != round.counters.end() ? host->second : 0,
          .samples_ns = round.samples_ns.data(),
          .samples = round.samples_ns.size(),
          .kind = name_of(measured.kind).data(),
          .advice = measured.message.c_str()};
}

}  // namespace
}  // namespace perfcheck

using perfcheck::python_session;

const char* perfcheck_setting(const char* name) { return perfcheck::turn::setting(name); }

const char* perfcheck_begin(const char* name, int* is_avoided) {
  return perfcheck::failure_of(
      [&](python_session& session) { *is_avoided = session.begin(name) ? 0 : 1; });
}

const char* perfcheck_measure(const perfcheck_case* definition, perfcheck_result* result) {
  using namespace perfcheck;
  return failure_of([&](python_session& session) {
    try {
      *result = result_of(session.measure(
          {.name = definition->name != nullptr ? definition->name : "",
           .parameters = definition->parameters != nullptr ? definition->parameters : "",
           .definition = definition_of(*definition),
           .make_first_calls = [&] { answer_of(definition->first_calls, nullptr); }}));
    } catch (const callback_failure&) {
      result->has_raised = 1;
      throw;
    }
  });
}

const char* perfcheck_count(const char* name, const char* counter, double value) {
  return perfcheck::failure_of(
      [&](python_session& session) { session.count(name, counter, value); });
}

const char* perfcheck_end(const char* name, const char* status, const char* message) {
  using namespace perfcheck;
  return failure_of([&](python_session& session) {
    session.end(name, enum_named<case_status>(status).value(), message);
  });
}

int perfcheck_has_lost_device() {
  bool has_lost = false;
  perfcheck::failure_of([&](python_session& session) { has_lost = session.has_lost_device(); });
  return has_lost ? 1 : 0;
}
