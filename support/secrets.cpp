#include "support/secrets.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include <set>

#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* secret_words =
    "token|secret|passw|passphrase|(?:\\b|_)pass\\b|_pass_|_pwd|pwd_|credential|auth|cookie|"
    "signature|(?:\\b|_|api|access)key";
// Shorter values are everywhere in a message: `1`, `true`, `float32`.
constexpr std::size_t shortest_named_secret = 4;
constexpr std::size_t shortest_given_secret = 8;
constexpr std::size_t shortest_inherited_secret = 12;

// A secret may hold another, so the longer goes first.
struct longer_first {
  bool operator()(const std::string& one, const std::string& other) const {
    return one.size() != other.size() ? one.size() > other.size() : one < other;
  }
};
using secret_set = std::set<std::string, longer_first>;

void add_secret(secret_set& secrets, std::string_view name, std::string_view value,
                std::size_t shortest) {
  const bool is_named = names_a_secret(name);
  const auto add = [&](const std::string& text, std::size_t least) {
    if (text.size() >= least && access(text.c_str(), F_OK) != 0) secrets.insert(text);
  };
  for (const std::string& line : split(value, '\n')) {
    const std::string text{trim(line)};
    add(text, is_named ? shortest_named_secret : shortest);
    if (is_named) add(replaced(text, "\\", "\\\\"), shortest_named_secret);  // as it is quoted
  }
  // A program may print only the secret part: of user:password, of a header, or of a document.
  static const RE2 after_user{R"(^[\w.@-]+:([^/\s]\S*)$)"};
  static const RE2 after_scheme{R"((?i)\b(?:Basic|Bearer|Token) (\S+))"};
  static const RE2 field{std::string{R"re((?i)"[^"]*(?:)re"} + secret_words +
                         R"re()[^"]*"\s*:\s*"([^"]*))re"};
  for (const RE2* part : {&after_user, &after_scheme, &field}) {
    re2::StringPiece rest{value};
    for (std::string text; RE2::FindAndConsume(&rest, *part, &text);) {
      if (text.find_first_not_of("0123456789.") != text.npos) add(text, shortest_named_secret);
    }
  }
}

secret_set& known_secrets() {
  static secret_set secrets = [] {
    secret_set inherited;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view variable = *entry;
      const std::size_t equals = variable.find('=');
      add_secret(inherited, variable.substr(0, equals), variable.substr(equals + 1),
                 shortest_inherited_secret);
    }
    return inherited;
  }();
  return secrets;
}

std::string without_tokens(std::string text) {
  static const RE2 token{R"(\b(?:hf_|gh[pousr]_|github_pat_|glpat-|sk-|xox[abp]-|nvapi-|AKIA|eyJ))"
                         R"([\w.-]{12,})"};
  // What follows a host is its port if it is digits alone.
  static const RE2 in_url{R"((://[^/\s:@]*:)(?:[^\s'"@]+(@)|\d*[^\s'"@&\d/:;,.)][^\s'"@&]{3,}))"};
  static const RE2 after_its_name{std::string{R"((?i)(\bBearer |(?:)"} + secret_words +
                                  R"()=['"]?)[^\s'"@&]{4,})"};
  static const RE2 after_its_label{
      R"((\b[A-Z_]*(?:TOKEN|SECRET|PASSWORD|_KEY)['"]?: *['"]?)[^\s'"]{4,})"};
  RE2::GlobalReplace(&text, after_its_label, R"(\1***)");
  RE2::GlobalReplace(&text, token, "***");
  RE2::GlobalReplace(&text, in_url, R"(\1***\2)");
  RE2::GlobalReplace(&text, after_its_name, R"(\1***)");
  return text;
}

}  // namespace

bool holds_a_token(const std::string& text) { return without_tokens(text) != text; }

bool names_a_secret(std::string_view name) {
  static const RE2 words{std::string{"(?i)(?:"} + secret_words + ")"};
  static const RE2 harmless{"(?i)tokens|tokenizer|author|SSH_AUTH_SOCK|keyboard"};
  return RE2::PartialMatch(name, words) && !RE2::PartialMatch(name, harmless);
}

void treat_as_secret(std::string_view name, std::string_view value) {
  add_secret(known_secrets(), name, value, shortest_given_secret);
}

std::string without_secrets(std::string text) {
  if (text.empty()) return text;
  for (const std::string& secret : known_secrets()) text = replaced(std::move(text), secret, "***");
  return without_tokens(std::move(text));  // which may have come from a file
}

}  // namespace perfcheck
