#include "baselines/record/json_writer.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <charconv>
#include <cmath>

#include "baselines/record/quoting.hpp"

namespace perfcheck {
namespace {

using rapid_writer = rapidjson::Writer<rapidjson::StringBuffer>;

void write_shortest(rapid_writer& writer, auto number) {
  if (!std::isfinite(number)) {
    writer.Null();
    return;
  }
  char digits[32];
  const char* end = std::to_chars(digits, digits + sizeof digits, number).ptr;
  writer.RawValue(digits, end - digits, rapidjson::kNumberType);
}

}  // namespace

struct json_writer::state {
  rapidjson::StringBuffer buffer;
  rapid_writer writer{buffer};
};

json_writer::json_writer() : state_(std::make_unique<state>()) {}
json_writer::~json_writer() = default;

json_writer& json_writer::key(std::string_view name) {
  value(name);
  return *this;
}

void json_writer::null() { state_->writer.Null(); }
void json_writer::value(std::string_view text) {
  const std::string valid = valid_utf8(text);
  state_->writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
}
void json_writer::value(bool flag) { state_->writer.Bool(flag); }
void json_writer::value(float number) { write_shortest(state_->writer, number); }
void json_writer::value(double number) { write_shortest(state_->writer, number); }
void json_writer::integer(std::int64_t number) { state_->writer.Int64(number); }
void json_writer::open_object() { state_->writer.StartObject(); }
void json_writer::close_object() { state_->writer.EndObject(); }
void json_writer::open_array() { state_->writer.StartArray(); }
void json_writer::close_array() { state_->writer.EndArray(); }

std::string json_writer::text() const {
  return {state_->buffer.GetString(), state_->buffer.GetSize()};
}

std::string json_string(std::string_view text) {
  json_writer json;
  json.value(text);
  return json.text();
}

}  // namespace perfcheck
