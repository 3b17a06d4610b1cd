#include "baselines/sync/branch_format.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <zstd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <vector>

#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/record_file.hpp"
#include "baselines/formats/record_reader.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/record/json_writer.hpp"
#include "baselines/record/record_writer.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/secrets.hpp"

namespace perfcheck {
namespace {

// About 100,000 cases. A small file can unpack to any size.
constexpr std::size_t unpacked_limit_bytes = std::size_t{256} << 20;
constexpr int compression_level = 9;
constexpr int mark_format_version = 1;

std::string compressed(std::string_view text) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx};
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
  // Short matches among digits are chance, and cost more than they save.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, 7);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), text.data(), text.size());
  if (ZSTD_isError(size) != 0)
    throw user_error(fmt::format("it cannot be compressed: {}", ZSTD_getErrorName(size)));
  return packed.substr(0, size);
}

std::string unpacked(const std::string& path, std::string_view packed) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx};
  std::string text;
  std::vector<char> piece(ZSTD_DStreamOutSize());
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  while (true) {
    ZSTD_outBuffer output{piece.data(), piece.size(), 0};
    const std::size_t to_come = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(to_come) != 0)
      throw user_error(fmt::format("{}: it is damaged ({})", path, ZSTD_getErrorName(to_come)));
    if (text.size() + output.pos > unpacked_limit_bytes) {
      throw user_error(fmt::format("{}: it unpacks to more than the limit of {} MiB", path,
                                   unpacked_limit_bytes >> 20));
    }
    text.append(piece.data(), output.pos);
    if (input.pos < input.size) continue;
    if (to_come == 0) return text;
    if (output.pos < output.size) throw user_error(path + ": it is damaged (cut short)");
  }
}

// perfcheck's own runs were cleaned as they were measured, but imported ones may hold anything.
void hide_tokens(std::string& text) {
  if (!text.empty() && holds_a_token(text)) text = without_secrets(std::move(text));
}

void prepare_to_publish(run_record& run) {
  for (auto* entries : {&run.details.environment, &run.details.settings}) {
    for (auto& [name, value] : *entries) {
      if (names_a_secret(name)) value = "***";
      hide_tokens(value);
    }
  }
  std::ranges::for_each(run.details.notes, hide_tokens);
  hide_tokens(run.header.disturbance);
  for (case_result& result : run.cases) {
    hide_tokens(result.message);
    for (round_result& round : result.rounds) round.samples_ns.clear();
  }
}

}  // namespace

branch_file_kind kind_of_branch_file(const std::string& path) {
  static const RE2 run{R"(runs/[\d-]+/[0-9a-f]{32}\.jsonl\.zst)"};
  static const RE2 mark{R"(marks/[0-9a-f]{32}\.json)"};
  if (RE2::FullMatch(path, run)) return branch_file_kind::run;
  return RE2::FullMatch(path, mark) ? branch_file_kind::mark : branch_file_kind::foreign;
}

std::string run_file_name(const std::string& id) {
  const bool is_plain = id.size() == 32 && id.find_first_not_of("0123456789abcdef") == id.npos;
  return (is_plain ? id : hash_text(id)) + ".jsonl.zst";
}

std::string run_file_path(const run_header& header) {
  // git writes a folder's whole listing with each new file, so folders are kept short.
  return fmt::format("runs/{:.7}/{}", format_timestamp(header.date), run_file_name(header.id));
}

std::string run_file(run_record run) {
  prepare_to_publish(run);
  const std::string text = run_lines(run);
  if (text.size() <= unpacked_limit_bytes) {
    if (std::string packed = compressed(text); packed.size() <= branch_file_limit_bytes)
      return packed;
  }
  throw user_error(fmt::format("it is larger than the limit of {} MiB, or {} MiB compressed",
                               unpacked_limit_bytes >> 20, branch_file_limit_bytes >> 20));
}

run_record read_run_file(const std::string& path, std::string_view content) {
  const std::string text = unpacked(path, content);
  const std::string name = std::filesystem::path{path}.filename();
  const user_error misnamed{path + ": it must hold the run that it is named for, and nothing else"};
  std::vector<run_record> runs;
  const auto refuse = [&](const auto&) { throw user_error{misnamed}; };
  const auto keep = [&](run_record run) {
    if (!runs.empty() || run_file_name(run.header.id) != name) refuse(run);
    runs.push_back(std::move(run));
  };
  record_assembler assembler{path, {.on_run = keep, .on_pin = refuse, .on_exclusion = refuse}};
  for (const std::string_view line : lines_of(text)) assembler.add_line(line);
  assembler.finish();
  if (runs.empty()) refuse(runs);
  return std::move(runs.front());
}

bool is_run_file_whole(std::string_view content) {
  try {
    return !unpacked("", content).empty();
  } catch (const user_error&) {
    return false;
  }
}

std::string mark_file(const mark_key& key, const mark_state& state) {
  std::string value = state.value;
  hide_tokens(value);
  json_writer json;
  json.object([&] {
    json.field("perfcheck_format", mark_format_version);
    json.field("kind", name_of(key.kind));
    json.field("name", key.name);
    json.field("value", value);
    json.field("changed", format_exact_timestamp(state.changed));
  });
  return json.text() + "\n";
}

std::string mark_file_path(std::string_view content) {
  return "marks/" + hash_text(content) + ".json";
}

std::pair<mark_key, mark_state> read_mark_file(const std::string& path, std::string_view content) {
  if (path != mark_file_path(content))
    throw user_error(path + ": it is damaged (it does not match the checksum in its name)");
  const parsed_json document{content, path};
  const json_value root = document.root();
  if (root.at("perfcheck_format").count() > mark_format_version)
    throw root.error("a newer perfcheck wrote it, so upgrade this one");
  const auto kind = enum_named<mark_kind>(root.at("kind").text());
  if (!kind) throw root.error("this kind of mark is unknown, so upgrade perfcheck");
  const auto changed = parse_timestamp(root.at("changed").text());
  if (!changed) throw root.error("`changed` is no ISO 8601 date");
  return {{*kind, required_text(root, "name")}, {*changed, root.at("value").text()}};
}

}  // namespace perfcheck
