#pragma once

#include <compare>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace perfcheck {

// A text and what it means, in the size of a pointer. Each distinct text is parsed once, by
// `Meaning::of`, and kept until the process ends, so this suits only texts of which there are few.
template <class Meaning>
class interned_text {
 public:
  const std::string& text() const { return entry_->first; }

  friend bool operator==(interned_text one, interned_text other) {
    return one.entry_ == other.entry_;
  }
  friend std::strong_ordering operator<=>(interned_text one, interned_text other) {
    return one == other ? std::strong_ordering::equal : one.text() <=> other.text();
  }

 protected:
  explicit interned_text(std::string_view text) : entry_(&entry_for(text)) {}

  const Meaning& meaning() const { return entry_->second; }

 private:
  using table = std::map<std::string, Meaning, std::less<>>;

  static const typename table::value_type& entry_for(std::string_view text) {
    static std::mutex mutex;
    static table known;
    const std::lock_guard lock{mutex};
    const auto found = known.find(text);
    return found != known.end() ? *found : *known.emplace(text, Meaning::of(text)).first;
  }

  const typename table::value_type* entry_;
};

}  // namespace perfcheck
