#include "app/cli/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <vector>

#include "app/project/config_keys.hpp"
#include "reports/text/terminal_style.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

struct manual_section {
  std::string title;  // "baseline set"
  const command* described;
};

std::vector<manual_section> sections_under(const command& parent, const std::string& prefix = "") {
  std::vector<manual_section> sections;
  for (const command* child : parent.public_subcommands()) {
    sections.push_back({prefix + child->name(), child});
    const auto nested = sections_under(*child, prefix + child->name() + " ");
    sections.insert(sections.end(), nested.begin(), nested.end());
  }
  return sections;
}

// "--format table|json", "--gpu MODEL" or "EXE...".
std::string typed_form(const command::parameter& parameter) {
  const std::string choices = fmt::format("{}", fmt::join(parameter.choices, "|"));
  if (!parameter.is_flag())
    return choices.empty() ? parameter.name + (parameter.takes_many() ? "..." : "") : choices;
  if (!parameter.takes_value()) return parameter.name;
  return parameter.name + " " + (choices.empty() ? parameter.value_name : choices);
}

std::string usage_of(const manual_section& section) {
  std::string usage = "perfcheck " + section.title;
  bool has_optional_flags = false;
  for (const command::parameter& parameter : section.described->public_parameters()) {
    if (parameter.required) {
      usage += " " + typed_form(parameter);
    } else if (parameter.is_flag()) {
      has_optional_flags = true;
    } else {
      usage += " [" + typed_form(parameter) + "]";
    }
  }
  if (!section.described->public_subcommands().empty()) usage += " COMMAND";
  if (has_optional_flags) usage += " [FLAG...]";
  return section.described->passes_through() ? usage + " [-- ARGUMENT...]" : usage;
}

std::vector<command::glossary> glossaries_of(const command& described) {
  command::glossary arguments{"Argument"};
  for (const command::parameter& parameter : described.public_parameters())
    arguments.meanings.emplace_back(typed_form(parameter), parameter.help);
  std::vector<command::glossary> all = described.glossaries();
  if (!arguments.meanings.empty()) all.insert(all.begin(), arguments);
  return all;
}

// "[text](page.md)" becomes "text".
std::string without_links(std::string text) {
  for (std::size_t middle = 0; (middle = text.find("](")) != std::string::npos;) {
    text.erase(middle, text.find(')', middle) + 1 - middle);
    text.erase(text.rfind('[', middle), 1);
  }
  return text;
}

// For the reference, which lies one folder below the pages that it links to.
std::string as_markdown(const std::string& text) {
  std::string escaped;
  bool in_code = false;
  for (const char each : replaced(text, "](", "](../")) {
    if (each == '`') in_code = !in_code;
    if (!in_code && (each == '*' || each == '<')) escaped += '\\';
    escaped += each;
  }
  return escaped;
}

std::string as_cell(const std::string& text) { return replaced(as_markdown(text), "|", "\\|"); }

std::string markdown_body(const command& described) {
  std::string text;
  for (const std::string& each : described.paragraphs()) text += "\n" + as_markdown(each) + "\n";
  for (const auto& [title, meanings] : glossaries_of(described)) {
    text += fmt::format("\n| {} | Meaning |\n|---|---|\n", title);
    for (const auto& [term, meaning] : meanings) {
      text += fmt::format("| `{}` | {} |\n", replaced(term, "|", "\\|"), as_cell(meaning));
    }
  }
  return text + fmt::format("\n```sh\n{}\n```\n", fmt::join(described.examples(), "\n"));
}

// One line. Unescaped, roff would print hyphens and quotes that a shell does not take.
std::string as_roff(const std::string& text) {
  std::string line = "\\&";  // so that a leading dot is no request
  bool in_code = false;
  for (const char each : without_links(text)) {
    if (each == '`') in_code = !in_code;
    switch (each) {
      case '`': line += in_code ? "\\fB" : "\\fR"; break;
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '^': line += "\\(ha"; break;
      case '~': line += "\\(ti"; break;
      default: line += each;
    }
  }
  return line + "\n";
}

std::string roff_body(const command& described) {
  std::string text;
  for (const std::string& each : described.paragraphs()) text += ".PP\n" + as_roff(each);
  for (const auto& [title, meanings] : glossaries_of(described)) {
    text += ".PP\n" + as_roff(title + "s:");
    for (const auto& [term, meaning] : meanings)
      text += ".TP\n" + as_roff("`" + term + "`") + as_roff(meaning);
  }
  text += ".PP\nExamples:\n.IP\n.EX\n";
  for (const std::string& example : described.examples()) text += as_roff(example);
  return text + ".EE\n";
}

std::string meaning_of(const config_key& key) {
  std::vector<std::string_view> kinds;
  for (const reading_kind kind : key.readings) kinds.emplace_back(name_of(kind));
  if (kinds.empty()) return key.meaning;
  return fmt::format("{} It needs `read` to be `{}`.", key.meaning, fmt::join(kinds, "` or `"));
}

// Markdown's paragraphs, lists and fenced blocks.
std::string roff_of_prose(const std::string& markdown) {
  std::string text;
  bool is_fenced = false;
  std::istringstream lines{markdown};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      is_fenced = !is_fenced;
      text += is_fenced ? ".RS\n.EX\n" : ".EE\n.RE\n";
    } else if (is_fenced) {
      text += as_roff(line);
    } else if (line.starts_with("- ")) {
      text += ".IP \\(bu 2\n" + as_roff(line.substr(2));
    } else {
      text += line.empty() ? ".PP\n" : as_roff(std::string{trim(line)});
    }
  }
  return text;
}

std::string roff_of_configuration() {
  std::string text = ".SH CONFIGURATION\n" + roff_of_prose(config_introduction);
  for (const config_section& section : config_sections()) {
    text += ".SS " + section.title + "\n" + roff_of_prose(section.before_keys);
    for (const config_key& key : section.keys) {
      text += ".TP\n" + as_roff("`" + key.name + "`") + as_roff(meaning_of(key)) + ".br\n" +
              as_roff(fmt::format("Type: {}. Default: {}.", key.type, key.if_absent));
    }
    text += roff_of_prose(section.after_keys);
  }
  return text;
}

}  // namespace

std::string help_footer(const command& described) {
  std::string footer;
  for (const std::string& text : described.paragraphs())
    footer += paragraph(without_links(text), {}) + "\n";
  if (!described.examples().empty()) footer += "Examples:";
  for (const std::string& example : described.examples()) footer += "\n  " + example;
  return footer;
}

std::string render_manual_markdown(const command& program) {
  std::string page =
      "<!-- Written by `perfcheck manual --format markdown`. Edit app/commands/ instead. -->\n\n"
      "# Commands\n\n| Command | What it does |\n|---|---|\n";
  for (const command* child : program.public_subcommands())
    page += fmt::format("| [`{0}`](#{0}) | {1} |\n", child->name(), as_markdown(child->summary()));
  page += "\n## Every command\n" + markdown_body(program);
  for (const manual_section& section : sections_under(program)) {
    page +=
        fmt::format("\n## {}\n\n`{}`\n\n{}.\n{}", section.title, usage_of(section),
                    as_markdown(section.described->summary()), markdown_body(*section.described));
  }
  return page;
}

std::string render_configuration_markdown() {
  std::string page =
      "<!-- Written by `perfcheck manual configuration --format markdown`. "
      "Edit app/project/config_keys.cpp instead. -->\n\n# perfcheck.toml\n" +
      as_markdown(config_introduction);
  for (const config_section& section : config_sections()) {
    page += fmt::format("\n## {}\n{}\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n",
                        section.title, as_markdown(section.before_keys));
    for (const config_key& key : section.keys) {
      page += fmt::format("| `{}` | {} | {} | {} |\n", key.name, key.type, as_cell(key.if_absent),
                          as_cell(meaning_of(key)));
    }
    page += as_markdown(section.after_keys);
  }
  return page;
}

std::string render_man_page(const command& program) {
  // An example's end turns hyphenation on again, unless HY is 0.
  std::string page =
      ".TH PERFCHECK 1 \"\" \"perfcheck " PERFCHECK_VERSION "\"\n.nr HY 0\n.nh\n.ad l\n";
  page += ".SH NAME\n" + as_roff("perfcheck - " + program.summary());
  page += ".SH SYNOPSIS\n" + as_roff("`perfcheck` COMMAND [ARGUMENT...]");
  page += ".SH DESCRIPTION\n" + roff_body(program) + ".SH COMMANDS\n";
  for (const manual_section& section : sections_under(program)) {
    page += ".SS " + section.title + "\n" + as_roff("`" + usage_of(section) + "`") + ".PP\n" +
            as_roff(section.described->summary() + ".") + roff_body(*section.described);
  }
  return page + roff_of_configuration() + ".SH SEE ALSO\n" +
         as_roff("The whole manual is in `share/doc/perfcheck` of the installation.");
}

}  // namespace perfcheck
