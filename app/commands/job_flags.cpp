#include "app/commands/job_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "support/error.hpp"

namespace perfcheck {
namespace {

struct job_flag_help {
  std::string_view value_name;
  std::string_view meaning;
};

job_flag_help help_of_job_flag(const job_definition& job, std::string_view flag) {
  const std::map<std::string_view, job_flag_help> all{
      {"--baseline",
       {"REF", job.judges_a_branch
                   ? "The branch whose history this is (default: the one checked out)"
                   : "The branch to be merged into"}},
      {"--output-dir", {"DIR", "Where the reports go (default: perfcheck-results)"}},
      {"--db", {"PATH", "The results database (default: PERFCHECK_DB, or as perfcheck chooses)"}},
      {"--device", {"DEVICE", "An ordinal, a UUID or host (default: PERFCHECK_DEVICE, or 0)"}},
      {"--wait", {"SECONDS", "How long to wait for a busy or throttled GPU (default: 300)"}},
      {"--profiles", {"N", "Profile at most N regressions (default: 3)"}},
      {"--gpu", {"MODEL", "Judge only this GPU model, where each model has a job of its own"}},
      {"--budget", {"DURATION", "How long undecided cases are measured in pairs (default: 60s)"}},
      {"--group",
       {"OPTIONS", "sbatch's options for one GPU of one model; repeatable (default: --gpus=1)"}},
      {"--shards", {"N", "The tasks that share a model's cases (default: 1)"}},
      {"--cpu-jobs", {"OPTIONS", "sbatch's options for the jobs that need no GPU"}}};
  return all.at(flag);
}

std::vector<std::string_view> all_flags_of(const job_definition& job) {
  std::vector<std::string_view> flags{"--baseline", "--output-dir"};
  flags.insert(flags.end(), job.flags.begin(), job.flags.end());
  return flags;
}

int whole_number_of(const std::string& flag, const std::string& value) {
  if (value.size() > 6 || value.find_first_not_of("0123456789") != std::string::npos) {
    throw user_error(fmt::format("{} takes a whole number, not '{}'", flag, value));
  }
  return std::stoi(value);
}

// Blanks separate words, but not in quotes or after a backslash. Nothing is expanded.
command_words quoted_words_of(const std::string& flag, const std::string& value) {
  command_words words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const char c = value[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word) words.emplace_back();
    is_in_word = true;
    if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else {
      words.back() += quote == 0 && c == '\\' && i + 1 < value.size() ? value[++i] : c;
    }
  }
  if (quote != 0) throw user_error(flag + " has an unmatched quote");
  return words;
}

void set_job_flag(const std::string& flag, const std::string& value, job_request& request) {
  if (value.empty() && flag != "--group") {
    throw user_error(flag + " is empty; is a variable unset?");
  }
  if (flag == "--baseline") request.baseline = value;
  if (flag == "--output-dir") request.output_folder = value;
  if (flag == "--db") request.database = value;
  if (flag == "--device") request.device = value;
  if (flag == "--wait") request.wait_seconds = whole_number_of(flag, value);
  if (flag == "--profiles") request.profile_count = whole_number_of(flag, value);
  if (flag == "--gpu") request.gpu = value;
  if (flag == "--budget") request.budget = value;
  if (flag == "--group") request.groups.push_back(quoted_words_of(flag, value));
  if (flag == "--shards") request.shard_count = whole_number_of(flag, value);
  if (flag == "--cpu-jobs") request.cpu_options = quoted_words_of(flag, value);
}

}  // namespace

std::filesystem::path output_folder_among(const command_words& arguments) {
  std::filesystem::path folder = job_request{}.output_folder;
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    if (*word == "--output-dir") folder = word + 1 == arguments.end() ? "" : word[1];
    if (word->starts_with("--output-dir=")) folder = word->substr(word->find('=') + 1);
  }
  return folder;
}

bool parse_job_flags(const job_definition& job, const command_words& arguments,
                     job_request& request) {
  auto word = arguments.begin();
  for (; word != arguments.end() && *word != "--"; ++word) {
    if (*word == "--help" || *word == "-h") return false;
    const std::size_t equals = word->find('=');
    const std::string flag = word->substr(0, equals);
    if (std::ranges::count(all_flags_of(job), flag) == 0) {
      throw user_error(fmt::format("unknown argument '{}'", *word));
    }
    if (equals == std::string::npos && ++word == arguments.end()) {
      throw user_error(flag + " needs a value");
    }
    set_job_flag(flag, equals == std::string::npos ? *word : word->substr(equals + 1), request);
  }
  request.typed_flags.assign(arguments.begin(), word);
  if (word != arguments.end()) request.passed_on.assign(word + 1, arguments.end());
  if (request.shard_count == 0) throw user_error("--shards must be at least 1");
  if (request.groups.empty()) request.groups.push_back({"--gpus=1"});
  return true;
}

std::string job_help(const job_definition& job) {
  std::string text =
      fmt::format("{}\nUsage: perfcheck-{} {}\n\n", job.purpose, job.name, job.operands);
  for (const std::string_view flag : all_flags_of(job)) {
    const auto [value_name, meaning] = help_of_job_flag(job, flag);
    text += fmt::format("  {:<18} {}\n", fmt::format("{} {}", flag, value_name), meaning);
  }
  text += "\nExamples:\n";
  for (const std::string_view example : job.examples) {
    text += fmt::format("  perfcheck-{} {}\n", job.name, example);
  }
  return text;
}

}  // namespace perfcheck
