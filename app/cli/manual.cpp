#include "app/cli/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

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

std::string markdown_body(const command& described) {
  std::string text;
  for (const std::string& each : described.paragraphs()) text += "\n" + as_markdown(each) + "\n";
  for (const auto& [title, meanings] : glossaries_of(described)) {
    text += fmt::format("\n| {} | Meaning |\n|---|---|\n", title);
    for (const auto& [term, meaning] : meanings) {
      text += fmt::format("| `{}` | {} |\n", replaced(term, "|", "\\|"),
                          replaced(as_markdown(meaning), "|", "\\|"));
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

std::string render_man_page(const command& program) {
  std::string page = ".TH PERFCHECK 1 \"\" \"perfcheck " PERFCHECK_VERSION "\"\n.nh\n.ad l\n";
  page += ".SH NAME\n" + as_roff("perfcheck - " + program.summary());
  page += ".SH SYNOPSIS\n" + as_roff("`perfcheck` COMMAND [ARGUMENT...]");
  page += ".SH DESCRIPTION\n" + roff_body(program) + ".SH COMMANDS\n";
  for (const manual_section& section : sections_under(program)) {
    page += ".SS " + section.title + "\n" + as_roff("`" + usage_of(section) + "`") + ".PP\n" +
            as_roff(section.described->summary() + ".") + roff_body(*section.described);
  }
  return page + ".SH SEE ALSO\n" +
         as_roff("The whole manual is in `share/doc/perfcheck` of the installation.");
}

}  // namespace perfcheck
