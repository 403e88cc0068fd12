#include "replay/oclgrind_log.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// How each message begins.
constexpr std::pair<std::string_view, DefectKind> kMessages[] = {
    {"Invalid read of size", DefectKind::invalid_read},
    {"Invalid write of size", DefectKind::invalid_write},
    {"Invalid write to read-only buffer", DefectKind::write_to_read_only},
    {"Invalid read from write-only buffer", DefectKind::read_of_write_only},
    {"Invalid memory load", DefectKind::misaligned_access},
    {"Invalid memory store", DefectKind::misaligned_access},
    {"Unaligned address", DefectKind::misaligned_access},
    {"Index (", DefectKind::index_past_array},
    {"Read-write data race", DefectKind::race},
    {"Write-write data race", DefectKind::race},
    {"Work-group divergence", DefectKind::divergent_barrier},
};

// The upper bits of an address number the buffers, from 1.
constexpr unsigned kOffsetBits = 48;

std::string word_after(const std::vector<std::string>& words, std::string_view word) {
  const auto found = std::ranges::find(words, word);
  return words.end() - found > 1 ? found[1] : "";
}

void find_argument(std::uint64_t address, const SavedLaunch& launch, KernelDefect& defect) {
  const std::uint64_t buffer = (address + (std::uint64_t{1} << (kOffsetBits - 1))) >> kOffsetBits;
  const auto offset = static_cast<std::int64_t>(address - (buffer << kOffsetBits));
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const SavedArgument& argument = launch.arguments[i];
    if (argument.kind != SavedKind::memory || argument.memory + 1 != buffer) continue;
    // Of several in one buffer, the last that starts before the access.
    const std::int64_t within = offset - static_cast<std::int64_t>(argument.offset);
    if (defect.offset && (within < 0 || (*defect.offset >= 0 && within >= *defect.offset)))
      continue;
    defect.argument = {.index = i};
    defect.offset = within;
    defect.argument_bytes = argument.size;
  }
}

// "Invalid read of size 4 at global memory address 0x1000000000020".
KernelDefect defect_from(DefectKind kind, std::string_view line, const SavedLaunch& launch) {
  const std::vector<std::string> words = split(line);
  KernelDefect defect{.kind = kind, .bytes = parse_number(word_after(words, "size")).value_or(0)};
  const std::string space = word_after(words, "at");
  if (contains(split("global constant local private"), space)) defect.space = space;
  const std::optional<std::uint64_t> address = parse_number(word_after(words, "address"));
  if (address && defect.space == "global") find_argument(*address, launch, defect);
  return defect;
}

// "At line 2 (column 77) of input.cl:".
void add_place(std::string_view line, KernelDefect& defect) {
  const std::optional<std::uint64_t> number = parse_number(word_after(split(line), "line"));
  if (defect.line) {
    defect.other_line = number;
    return;
  }
  defect.line = number;
  const std::size_t of = line.find(") of ");
  if (of == std::string_view::npos) return;
  const std::string_view file =
      line.substr(of + 5, std::min<std::size_t>(line.size() - of - 6, 200));
  if (file != "input.cl" && file != "source") defect.file = file;
}

}  // namespace

OclgrindLog read_oclgrind_log(std::string_view text, const SavedLaunch& launch) {
  OclgrindLog log;
  bool is_kept = false;  // the message that is being read
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with("\tAt line ") && is_kept) add_place(trim(line), *log.defect);
    if (line.empty() || line.starts_with('\t') || line.starts_with("Oclgrind: ")) continue;
    const auto* known =
        find_where(kMessages, [&](const auto& each) { return line.starts_with(each.first); });
    is_kept =
        known != nullptr &&
        (!log.defect || (known->second < log.defect->kind && !is_invalid_access(*log.defect)));
    if (is_kept) log.defect = defect_from(known->second, line, launch);
    if (known != nullptr) continue;
    if (!contains_ignoring_case(line, "uninitialized")) {
      log.gave_up = true;
      break;
    }
    // A value may be copied about unwritten, so long as nothing comes of it.
    log.uses_unwritten =
        log.uses_unwritten || !line.starts_with("Uninitialized value written to local");
  }
  return log;
}

}  // namespace clprobe
