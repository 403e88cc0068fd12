#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "catalog/properties.h"
#include "import/paste.h"
#include "import/rows.h"
#include "import/values.h"
#include "model/text.h"

namespace clprobe {
namespace {

bool has_type(const ClinfoEntry& entry, PropertyType type) {
  const PropertyInfo* info = find_property(entry.name);
  return info != nullptr && info->type == type;
}

// Gathers an entry from the rows that make it up, and hands it on when the next one starts.
class EntryReader {
 public:
  explicit EntryReader(const std::function<void(const ClinfoEntry&)>& take) : take_(take) {}

  void read_line(std::string_view line, bool is_whole) {
    if (open_ && continue_queue_families(trim(line))) return;
    std::optional<ClinfoRow> row = parse_row(line);
    std::string uncoloured;
    if (line.find('\x1b') != line.npos && (!row || line.find('\x1b') < line.find(row->value))) {
      line = uncoloured = without_terminal_codes(line);
      row = parse_row(line);
    }
    if (row) {
      read_row(*row);
    } else if (!continue_list(line)) {
      const auto label = label_by_layout(line);
      if (label && !is_version_entry(line))
        take_({{.kind = RowKind::ignored}, std::string(*label)});
      return;
    }
    ends_inside_line_ = !is_whole;
  }

  void finish() {
    if (!open_) return;
    const bool is_fp_config = open_->name.ends_with("_FP_CONFIG");
    open_->may_be_cut =
        ends_inside_line_ || open_->label.kind == RowKind::list_entry ||
        (open_->is_plain && (is_fp_config || has_type(*open_, PropertyType::version_list) ||
                             has_type(*open_, PropertyType::queue_families)));
    hand_on();
  }

 private:
  void read_row(const ClinfoRow& row) {
    const RowKind kind = row.label.kind;
    if (kind == RowKind::bit) return read_bit(row);
    if (kind == RowKind::list_entry && open_ && open_->label.kind == kind) {
      open_->text.append(" ").append(row.value);
      return;
    }
    hand_on();
    if (kind == RowKind::ignored ||
        (kind == RowKind::list_entry && !row.label.text.ends_with("[0]:"))) {
      return;
    }
    open_ = {.label = row.label,
             .name = std::string(row.label.target),
             .text = std::string(row.value),
             .tag = std::string(row.tag),
             .is_plain = !row.raw && !row.label.text.ends_with(':')};
    if (row.raw) open_->label = {};  // its views do not outlive the line
    bits_seen_ = bits_set_ = 0;
    if (open_->is_plain && has_type(*open_, PropertyType::queue_families)) {
      open_->text.clear();
      if (!continue_queue_families(row.value)) open_->text = row.value;
    }
  }

  void read_bit(const ClinfoRow& row) {
    if (!open_ || open_->label.kind != RowKind::bit_group) return;
    const auto bit = parse_constant(find_property(open_->name)->constants, row.label.target);
    const auto is_set = parse_yes_or_no(row.value);
    if (!bit || !is_set || (bits_seen_ & *bit) != 0) return;
    bits_seen_ |= *bit;
    if (*is_set) bits_set_ |= *bit;
  }

  bool continue_list(std::string_view line) {
    if (!open_) return false;
    const bool continues = has_type(*open_, PropertyType::version_list)
                               ? is_version_entry(line) || is_extension_line(line)
                               : open_->name.ends_with("_EXTENSIONS") && is_extension_line(line);
    if (!continues) return false;
    open_->text.append(" ").append(trim(line));
    return true;
  }

  // The plain form gives a family three lines: "NAME (COUNT)", its properties, its capabilities.
  bool continue_queue_families(std::string_view line) {
    if (!open_->is_plain || !has_type(*open_, PropertyType::queue_families)) return false;
    for (const std::string_view heading : {"Queue properties ", "Capabilities"}) {
      if (!line.starts_with(heading) || line.find('(') != line.npos) continue;
      open_->text.append(":").append(trim(line.substr(heading.size())));
      return true;
    }
    const std::vector<std::string> words = split(line, " \t()");
    if (words.size() != 2 || !line.ends_with(')') || !parse_number(words[1])) return false;
    open_->text += fmt::format(" {}:{}", words[0], words[1]);
    return true;
  }

  void hand_on() {
    if (!open_) return;
    ClinfoEntry entry = *std::exchange(open_, std::nullopt);
    const bool failed = parse_placeholder(entry.text).has_value();
    if (entry.label.kind == RowKind::bit_group && !failed) {
      // Where rows are missing, a bit that is not seen is not thereby clear.
      if ((bits_seen_ & entry.label.bits) != entry.label.bits) return;
      entry.text = std::to_string(bits_set_);
    }
    if (entry.label.kind == RowKind::bit_group || entry.label.kind == RowKind::list_entry) {
      entry.label.kind = RowKind::property;
    }
    const std::vector<std::string> names = split(entry.name);
    if (names.size() < 2) return take_(entry);

    const auto texts = failed ? std::vector{entry.text} : split_shared_row(entry.text);
    for (std::size_t i = 0; i < std::min(names.size(), texts.size()); ++i) {
      entry.name = names[i];
      entry.text = texts[i];
      take_(entry);
    }
  }

  const std::function<void(const ClinfoEntry&)>& take_;
  std::optional<ClinfoEntry> open_;
  std::uint64_t bits_seen_ = 0;
  std::uint64_t bits_set_ = 0;
  bool ends_inside_line_ = false;
};

}  // namespace

void read_entries(std::string_view text, const std::function<void(const ClinfoEntry&)>& take) {
  EntryReader reader(take);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    reader.read_line(line, !rest.empty() || text.ends_with('\n'));
  }
  reader.finish();
}

}  // namespace clprobe
