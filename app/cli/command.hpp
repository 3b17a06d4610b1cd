#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "app/project/project.hpp"

namespace perfcheck {

// Declares the program or one of its subcommands. The variables that flags fill must outlive it;
// `state` makes one that does.
class command {
 public:
  using target = std::variant<bool*, std::string*, std::optional<std::string>*, int*,
                              std::optional<int>*, std::vector<std::string>*>;
  using action = std::function<int(const project&)>;  // returns the exit code

  struct parameter {
    std::string name;  // "--filter", or "CASE" for a positional one
    target variable;
    std::string help;  // empty hides it
    std::string value_name;
    std::vector<std::string> choices;
    bool required = false;

    bool is_flag() const { return name.starts_with('-'); }
    bool takes_value() const { return !std::holds_alternative<bool*>(variable); }
    bool takes_many() const { return std::holds_alternative<std::vector<std::string>*>(variable); }
  };

  // A list for the reference and the man page, such as that of the exit codes.
  struct glossary {
    std::string title;
    std::vector<std::pair<std::string, std::string>> meanings;
  };

  command(std::string name, std::string summary);

  command& subcommand(std::string name, std::string summary);  // an empty summary hides it
  command* find_subcommand(const std::string& name);

  template <class T>
  T& state() {
    auto owned = std::make_shared<T>();
    states_.push_back(owned);
    return *owned;
  }

  void add(parameter declared) { parameters_.push_back(std::move(declared)); }
  // Receives what follows `--`. Without this, those words are positional arguments.
  void pass_through(std::vector<std::string>& arguments) { passed_through_ = &arguments; }
  void example(std::string command_line) { examples_.push_back(std::move(command_line)); }
  // Adds a paragraph. It may hold `code`, and Markdown links that are relative to docs/.
  void explain(std::string paragraph) { paragraphs_.push_back(std::move(paragraph)); }
  void define(glossary terms) { glossaries_.push_back(std::move(terms)); }
  // Also gives the command `--db`.
  void on_run(action run) { action_ = std::move(run); }
  // For a command that must work anywhere, even beside a damaged perfcheck.toml.
  void on_run_without_project(std::function<int()> run) { plain_action_ = std::move(run); }

  // For a command that CI templates call. The last value of a flag wins, so that a template's can
  // be overridden, and an empty one is refused, as a variable was unset. No project is opened, and
  // `refuse` gets the arguments before `--` and what is wrong with them: such a command must clear
  // its last results whatever goes wrong.
  using refusal = std::function<int(const std::vector<std::string>&, const std::string& cause)>;
  void on_run_as_job(std::function<int()> run, refusal refuse) {
    job_action_ = std::move(run);
    refusal_ = std::move(refuse);
  }

  // Of this command's `arguments` before `--`, those that give the named parameters. Throws
  // `user_error` if the command would refuse them.
  std::vector<std::string> arguments_for(const std::set<std::string>& names,
                                         std::vector<std::string> arguments);

  // Parses the arguments after the program's name and runs the subcommand that they choose.
  int execute(std::vector<std::string> arguments);

  // For the reference and the completion. What is hidden is left out.
  const std::string& name() const { return name_; }
  const std::string& summary() const { return summary_; }
  const std::vector<std::string>& paragraphs() const { return paragraphs_; }
  const std::vector<glossary>& glossaries() const { return glossaries_; }
  const std::vector<std::string>& examples() const { return examples_; }
  bool passes_through() const { return passed_through_ != nullptr; }
  std::vector<parameter> public_parameters() const;
  std::vector<const command*> public_subcommands() const;

 private:
  friend class command_parser;

  std::string name_;
  std::string summary_;
  std::vector<parameter> parameters_;
  std::vector<std::string> paragraphs_;
  std::vector<glossary> glossaries_;
  std::vector<std::string> examples_;
  std::vector<std::string>* passed_through_ = nullptr;
  action action_;
  std::function<int()> plain_action_;
  std::function<int()> job_action_;
  refusal refusal_;
  std::list<command> subcommands_;
  std::vector<std::shared_ptr<void>> states_;
};

}  // namespace perfcheck
