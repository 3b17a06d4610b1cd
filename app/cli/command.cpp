#include "app/cli/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/manual.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

using word_list = std::vector<std::string>;

std::string complaint_if_empty(const std::string& value) {
  return value.empty() ? "the value is empty; is a variable unset?" : "";
}

// CLI11 takes a sign, and reads a leading zero as octal.
std::string as_whole_number(std::string value) {
  if (value.empty() || value.find_first_not_of("0123456789") != std::string::npos)
    throw CLI::ValidationError("a whole number is needed, not '" + value + "'");
  return value.erase(0, std::min(value.find_first_not_of('0'), value.size() - 1));
}

command::parameter database_parameter(std::optional<std::string>* path) {
  return {"--db", path,
          "The results database (default: PERFCHECK_DB, or .perfcheck/results.db at the project's "
          "root)",
          "PATH"};
}

}  // namespace

// Translates the declarations for CLI11.
class command_parser {
 public:
  explicit command_parser(command& root) : app_(root.summary_, root.name_) {
    app_.set_version_flag("--version", "perfcheck " PERFCHECK_VERSION);
    if (!root.action_) app_.add_option("--db", database_flag_)->group("");
    declare(root, app_);
  }

  int execute(word_list arguments, const command& chosen) {
    if (arguments.empty()) arguments = {"--help"};
    try {
      app_.parse(word_list{arguments.rbegin(), arguments.rend()});
      if (chosen.job_action_ && database_flag_)
        throw CLI::ValidationError("--db", "a job's flags go after its name");
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& wrong) {
      if (chosen.refusal_) return chosen.refusal_(arguments, wrong.what());
      throw user_error(std::string{wrong.what()} + "; see `" + typed_command() + " --help`");
    }
    if (chosen.plain_action_) return chosen.plain_action_();
    if (chosen.job_action_) return chosen.job_action_();
    if (!chosen.action_) {
      throw user_error("a subcommand is needed; see `" + typed_command() + " --help`");
    }
    return chosen.action_(open_project(database_flag_));
  }

  word_list arguments_for(const std::set<std::string>& names, const word_list& arguments) {
    try {
      app_.parse(word_list{arguments.rbegin(), arguments.rend()});
    } catch (const CLI::Success&) {
      return {};
    } catch (const CLI::ParseError& wrong) {
      throw user_error("`perfcheck " + app_.get_name() + "` refuses its flags: " + wrong.what());
    }
    word_list kept;
    for (const CLI::Option* option : app_.get_options()) {
      if (!names.contains(option->get_name())) continue;
      for (const std::string& value : option->results()) {
        if (option->nonpositional()) kept.push_back(option->get_name());
        if (option->get_items_expected_max() > 0) kept.push_back(value);
      }
    }
    return kept;
  }

 private:
  std::string typed_command() const {
    std::string words = app_.get_name();
    for (const CLI::App* app = &app_; !app->get_subcommands().empty();) {
      app = app->get_subcommands().front();
      words += " " + app->get_name();
    }
    return words;
  }

  static void declare(const command::parameter& parameter, CLI::App& app, bool is_of_job) {
    CLI::Option* option = std::visit(
        [&]<class T>(T* variable) {
          if constexpr (std::is_same_v<T, bool>) {
            return app.add_flag(parameter.name, *variable, parameter.help);
          } else {
            return app.add_option(parameter.name, *variable, parameter.help)
                ->type_name(parameter.value_name);
          }
        },
        parameter.variable);
    // A repeatable flag takes one value each time, and so cannot swallow positional arguments.
    if (option->nonpositional()) option->allow_extra_args(false);
    if (!parameter.choices.empty()) option->check(CLI::IsMember(parameter.choices));
    if (parameter.help.empty()) option->group("");
    option->required(parameter.required);
    if (!is_of_job || option->get_positional()) return;
    if (std::holds_alternative<int*>(parameter.variable))
      option->take_last()->transform(as_whole_number);
    if (std::holds_alternative<std::string*>(parameter.variable))
      option->take_last()->check(complaint_if_empty);
  }

  void declare(command& declared, CLI::App& app) {
    for (const command::parameter& parameter : declared.parameters_)
      declare(parameter, app, declared.job_action_ != nullptr);
    app.footer([&declared] { return help_footer(declared); });
    if (declared.summary_.empty()) app.group("");
    if (declared.action_) declare(database_parameter(&database_flag_), app, false);
    app.require_subcommand(0, 1);
    for (command& child : declared.subcommands_) {
      declare(child, *app.add_subcommand(child.name_, child.summary_));
    }
  }

  CLI::App app_;
  std::optional<std::string> database_flag_;
};

command::command(std::string name, std::string summary)
    : name_(std::move(name)), summary_(std::move(summary)) {}

command& command::subcommand(std::string name, std::string summary) {
  return subcommands_.emplace_back(std::move(name), std::move(summary));
}

command* command::find_subcommand(const std::string& name) {
  const auto found = std::ranges::find(subcommands_, name, &command::name_);
  return found == subcommands_.end() ? nullptr : &*found;
}

std::vector<command::parameter> command::public_parameters() const {
  std::vector<parameter> shown = parameters_;
  std::erase_if(shown, [](const parameter& each) { return each.help.empty(); });
  if (action_) shown.push_back(database_parameter(nullptr));
  return shown;
}

std::vector<const command*> command::public_subcommands() const {
  std::vector<const command*> shown;
  for (const command& child : subcommands_) {
    if (!child.summary_.empty()) shown.push_back(&child);
  }
  return shown;
}

word_list command::arguments_for(const std::set<std::string>& names, word_list arguments) {
  arguments.erase(std::ranges::find(arguments, "--"), arguments.end());
  return command_parser{*this}.arguments_for(names, arguments);
}

int command::execute(word_list arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  command* chosen = this;
  word_list own;
  for (const std::string& word : word_list{arguments.begin(), dashes}) {
    command* child = own.empty() || own.back() != "--db" ? chosen->find_subcommand(word) : nullptr;
    if (child != nullptr) chosen = child;
    const bool expects_subcommand =
        !chosen->subcommands_.empty() && (own.empty() || own.back() == chosen->name_);
    // CLI11 2.1 would give `--flag=` the next word as its value.
    const bool has_empty_value = std::ranges::any_of(
        chosen->parameters_, [&](const parameter& each) { return word == each.name + "="; });
    own.push_back(expects_subcommand && word == "help" ? "--help" : word);
    if (!has_empty_value || !chosen->job_action_) continue;
    own.back().pop_back();
    own.emplace_back();
  }
  // Nor can it tell what follows `--` from positional arguments.
  if (dashes != arguments.end() && chosen->passed_through_ != nullptr) {
    chosen->passed_through_->assign(dashes + 1, arguments.end());
  } else {
    own.insert(own.end(), dashes, arguments.end());
  }
  return command_parser{*this}.execute(std::move(own), *chosen);
}

}  // namespace perfcheck
