#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "support/console.hpp"

namespace perfcheck {
namespace {

// Each script asks `perfcheck complete`, and offers file names if that has no answer.
constexpr const char* bash_completion = R"sh(_perfcheck() {
  local line=${COMP_LINE:0:COMP_POINT} words offer
  # COMP_WORDS would split --flag=value.
  read -ra words <<<"$line"
  [[ $line != *[[:space:]] ]] || words+=("")
  COMPREPLY=()
  while IFS=$'\t' read -r offer _; do
    [[ $COMP_WORDBREAKS != *=* ]] || offer=${offer#*=}
    COMPREPLY+=("$offer")
  done < <("${1/#\~\//$HOME/}" complete -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _perfcheck perfcheck
)sh";

constexpr const char* zsh_completion = R"sh(#compdef perfcheck
_perfcheck() {
  local -a offers
  offers=(${(f)"$(${~words[1]} complete -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  offers=("${(@)offers/$'\t'/:}")
  if (($#offers)); then
    _describe perfcheck offers
  else
    compset -P '*='
    _files
  fi
}
# From fpath, this file is the function's body. Otherwise it is being sourced.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _perfcheck
else
  compdef _perfcheck perfcheck
fi
)sh";

constexpr const char* fish_completion = R"sh(function __perfcheck_offers
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    command -q $words[1]; or return
    $words[1] complete -- $words[2..] "$last" 2>/dev/null | string match -e ''
end
complete -c perfcheck -f -n '__perfcheck_offers >/dev/null' -a '(__perfcheck_offers)'
)sh";

using offer_list = std::map<std::string, std::string>;  // with what each means

offer_list choices_of(const command::parameter& parameter, const std::string& prefix = "") {
  offer_list offers;
  for (const std::string& choice : parameter.choices) offers[prefix + choice];
  return offers;
}

// What may stand in the place of `last`, after the words `before`.
offer_list offers_for(const command& program, std::span<const std::string> before,
                      const std::string& last) {
  const command* chosen = &program;
  std::vector<command::parameter> parameters;
  const command::parameter* awaits_value = nullptr;
  const auto flag_named = [&](const std::string& name) -> const command::parameter* {
    const auto found = std::ranges::find(parameters, name, &command::parameter::name);
    return found != parameters.end() && found->is_flag() && found->takes_value() ? &*found
                                                                                 : nullptr;
  };
  for (const std::string& word : before) {
    if (word == "--") return {};
    const auto children = chosen->public_subcommands();
    const auto child = std::ranges::find(children, word, &command::name);
    if (child != children.end()) {
      chosen = *child;
      parameters = chosen->public_parameters();
    }
    awaits_value = awaits_value == nullptr ? flag_named(word) : nullptr;
  }
  if (awaits_value != nullptr) return choices_of(*awaits_value);
  if (!before.empty() && before.back() == "--db") return {};  // it may precede the command
  if (const std::size_t sign = last.find('='); sign != std::string::npos) {
    const command::parameter* flag = flag_named(last.substr(0, sign));
    return flag == nullptr ? offer_list{} : choices_of(*flag, last.substr(0, sign + 1));
  }

  offer_list offers;
  const bool wants_flag = last.starts_with('-');
  if (wants_flag) offers["--help"] = "Show the flags and examples";
  if (wants_flag && chosen == &program) offers["--version"] = "Show the release";
  for (const command* child : chosen->public_subcommands())
    offers[child->name()] = child->summary();
  for (const command::parameter& parameter : parameters) {
    if (!parameter.is_flag()) offers.merge(choices_of(parameter));
    if (parameter.is_flag() && wants_flag) offers[parameter.name] = parameter.help;
  }
  return offers;
}

// Takes the words after the program's name, of which the last is being typed.
void add_complete_command(command& program) {
  command& self = program.subcommand("complete", "");
  auto& words = self.state<std::vector<std::string>>();
  self.pass_through(words);
  self.on_run_without_project([&] {
    if (words.empty()) words.emplace_back();
    const std::string& last = words.back();
    for (const auto& [offer, meaning] :
         offers_for(program, std::span{words}.first(words.size() - 1), last)) {
      if (offer.starts_with(last))
        print_result(offer + (meaning.empty() ? "" : "\t" + meaning) + "\n");
    }
    return 0;
  });
}

}  // namespace

void add_completion_command(command& program) {
  command& self = program.subcommand("completion", "Print a shell's script for tab completion");
  auto& shell = self.state<std::string>();
  self.add({"SHELL", &shell, "The shell", "", {"bash", "zsh", "fish"}, true});
  self.explain(
      "The script completes commands, flags and their choices. It asks the program each time, and "
      "so outlasts an upgrade. An [installation](reference/deployment.md#installations) has all "
      "three.");
  self.example("source <(perfcheck completion bash)");
  self.on_run_without_project([&shell] {
    const std::map<std::string, const char*> scripts{
        {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
    print_result(scripts.at(shell));
    return 0;
  });
  add_complete_command(program);
}

}  // namespace perfcheck
