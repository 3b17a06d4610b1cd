#include "baselines/kernel_code/disassembly.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "baselines/kernel_code/extraction.hpp"
#include "baselines/kernel_code/kernel_names.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// A function inside a kernel's section is called $KERNEL$FUNCTION.
std::string function_called(const std::string& symbol, const std::string& own_symbol) {
  if (symbol == own_symbol) return "self";
  return names_of_kernel(symbol.substr(symbol.rfind('$') + 1)).function;
}

std::string with_plain_symbols(const std::string& instruction, const std::string& own_symbol) {
  static const RE2 symbol{R"((?:`|@lo|@hi)\(+([\w$][\w$.]*|\.text\.[\w$]+))"};
  std::string name;
  if (!RE2::PartialMatch(instruction, symbol, &name)) return instruction;
  if (name.starts_with("$str")) return replaced(instruction, name, "string");
  const bool is_own = name.starts_with(own_symbol + '.') || name == ".text." + own_symbol;
  return replaced(instruction, name, function_called(is_own ? own_symbol : name, own_symbol));
}

// Puts `word` in place of the number that the nearest such move before this line takes.
void hide_moved_number(std::vector<std::string>& lines, const std::string& move, const char* word) {
  constexpr std::size_t reach = 64;
  const RE2 pattern{"MOV\\S* " + move + "$"};
  for (std::size_t i = lines.size(); i-- > 0 && lines.size() - i <= reach;) {
    if (!RE2::PartialMatch(lines[i], pattern)) continue;
    lines[i].replace(lines[i].rfind(' ') + 1, std::string::npos, word);
    return;
  }
}

// A call's return address, and the offset of an external function's, reach it through a register.
void hide_moved_addresses(std::vector<std::string>& lines, const std::string& instruction,
                          std::uint64_t address) {
  static const RE2 indexed_address{R"(c\[0x4\]\[(R\d+)\])"};
  if (instruction.find("CALL.") != std::string::npos)
    hide_moved_number(lines, fmt::format(".*, {:#x}", address + 16), "return_address");
  if (std::string index; RE2::PartialMatch(instruction, indexed_address, &index))
    hide_moved_number(lines, index + ", 0x[0-9a-f]+", "…");
}

std::string disassembly_of(const disassembly_tools& tools,
                           const std::optional<compiled_kernel>& kernel) {
  std::string text;
  if (!kernel) return text;
  for (const code_location& part : kernel->parts) {
    const file_survey survey = survey_file(part.file);
    if (part.cubin_index >= survey.cubins.size())
      throw user_error(part.file + " changed while it was read");
    const extraction unpacked{tools.cuobjdump, survey, {&survey.cubins[part.cubin_index], 1}};
    const process_result listing =
        run_process({.arguments = {tools.nvdisasm, "--print-code", "--cuda-function-index",
                                   std::to_string(part.symbol_index), unpacked.cubins()[0].path}});
    if (!listing.succeeded()) {
      unpacked.fail(fmt::format("cannot disassemble {} for {}: nvdisasm failed: {:.300}",
                                kernel->names.instance, kernel->arch, listing.complaint()));
    }
    if (!text.empty()) text += "a called function:\n";
    text += without_addresses(listing.out);
  }
  return text;
}

std::vector<std::string> unified_difference(const std::string& before, const std::string& after) {
  const temporary_folder folder;
  require_room_in(folder.path(), before.size() + after.size());
  write_file(folder.path() / "a", before);
  write_file(folder.path() / "b", after);
  const process_result result =
      run_process({.arguments = {"git", "diff", "--no-index", "--no-color", "--no-ext-diff",
                                 "--no-textconv", "--text", "--unified=3", "a", "b"},
                   .directory = folder.path()});
  if (result.ending != process_ending::exited || result.code > 1)
    throw user_error(fmt::format("`git diff` failed: {:.300}", result.complaint()));
  std::vector<std::string> lines;
  for (const std::string& line : split(result.out, '\n')) {
    if (line.starts_with("@@")) {
      lines.emplace_back("@@");
    } else if (!lines.empty()) {
      lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

std::string without_addresses(std::string_view listing) {
  static const RE2 instruction{R"(\s*/\*([0-9a-f]+)\*/\s+(.*?)\s*;.*)"};
  static const RE2 section{R"(\.text\.(.*):)"};
  static const RE2 label{R"(\.L_\w+)"};
  static const RE2 shared_bank{R"((c\[0x[34]\])\[(?:0x[0-9a-f]+|U?RZ)\])"};
  static const RE2 branch_offset{R"((BRXU? U?R\d+) -?0x[0-9a-f]+)"};
  static const RE2 spaces{R"(\s+)"};
  std::vector<std::string> lines;
  std::string own_symbol;
  for (const std::string& line : split(listing, '\n')) {
    std::uint64_t address = 0;
    std::string text;
    if (RE2::FullMatch(line, section, &own_symbol)) continue;
    if (line.starts_with(".L_")) lines.emplace_back("label:");
    if (line.starts_with('$') && line.ends_with(':'))
      lines.push_back(function_called(line.substr(0, line.size() - 1), own_symbol) + ':');
    if (!RE2::FullMatch(line, instruction, RE2::Hex(&address), &text)) continue;
    hide_moved_addresses(lines, text, address);
    text = with_plain_symbols(text, own_symbol);
    RE2::GlobalReplace(&text, label, "label");
    RE2::GlobalReplace(&text, shared_bank, R"(\1[…])");
    RE2::GlobalReplace(&text, branch_offset, R"(\1)");
    RE2::GlobalReplace(&text, spaces, " ");
    lines.push_back("  " + text);
  }
  while (!lines.empty() && (lines.back() == "  NOP" || lines.back() == "label:")) lines.pop_back();
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

disassembly_diff compare_disassembly(const disassembly_tools& tools, const kernel_pair& pair) {
  disassembly_diff diff{pair.either().names.instance, pair.either().arch, pair.status};
  if (pair.status == kernel_status::same) return diff;
  diff.lines = unified_difference(disassembly_of(tools, pair.baseline),
                                  disassembly_of(tools, pair.candidate));
  return diff;
}

}  // namespace perfcheck
