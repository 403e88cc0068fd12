#include "kernel/offline_figures.h"

#include <algorithm>
#include <map>
#include <optional>

#include "model/text.h"

namespace clprobe {
namespace {

struct YamlMap {
  std::map<std::string, std::string> values;  // a bare value has an empty key

  std::string text(const std::string& key) const {
    return values.contains(key) ? values.at(key) : "";
  }
  std::optional<std::uint64_t> number(const std::string& key) const {
    return parse_number(text(key));
  }
};

// An entry of a list of kernels. The maps in it are merged into one.
struct YamlKernel : YamlMap {
  std::map<std::string, std::vector<YamlMap>> lists;
};

// Reads the list under a key at the margin, in the one layout that LLVM's writer gives it.
std::vector<YamlKernel> kernels_under(const std::string& text, const std::string& key) {
  constexpr std::size_t kKernelIndent = 4;
  constexpr std::size_t kItemIndent = 8;
  const std::size_t start = text.rfind("\n" + key + ":\n");
  if (start == std::string::npos) return {};
  std::vector<YamlKernel> kernels;
  std::string list;
  for (const std::string& line :
       split(std::string_view(text).substr(start + key.size() + 3), "\n")) {
    const std::size_t indent = line.find_first_not_of(" -");
    if (line.front() != ' ' || indent == std::string::npos) break;
    const bool starts_item = line.find('-') < indent;
    if (starts_item && indent == kKernelIndent) kernels.emplace_back();
    if (kernels.empty()) break;
    const std::size_t colon = line.find(':');
    const std::string name = colon == std::string::npos ? "" : line.substr(indent, colon - indent);
    std::string value(trim(line.substr(colon == std::string::npos ? indent : colon + 1)));
    if (value.starts_with("!str ")) value.erase(0, value.find(' ') + 1);
    std::erase(value, '\'');
    if (indent == kKernelIndent) list = name;
    std::vector<YamlMap>& items = kernels.back().lists[list];
    if (starts_item && indent == kItemIndent) items.emplace_back();
    (indent >= kItemIndent && !items.empty() ? items.back() : kernels.back()).values[name] = value;
  }
  return kernels;
}

void copy_figure(const YamlMap& from, const std::string& key, KernelFacts& to, const char* name) {
  if (const auto number = from.number(key)) to.figures[name] = *number;
}

// The rest of the line after the first `label` that follows `anchor`.
std::string text_after(const std::string& text, const std::string& anchor,
                       const std::string& label) {
  const std::size_t found = text.find(label, text.find(anchor));
  if (found == std::string::npos) return "";
  const std::size_t start = found + label.size();
  return text.substr(start, text.find('\n', start) - start);
}

// An older ocloc tells of them only here, with or without quotation marks round the name.
std::uint64_t spills_in_log(const std::string& log, const std::string& kernel) {
  for (const std::string& line : split(log, "\r\n")) {
    const std::vector<std::string> words = split(line, " ':");
    const auto named = std::find(words.begin(), words.end(), "kernel");
    if (words.end() - named < 2 || named[1] != kernel) continue;
    if (const auto spills = parse_number(trim(text_after(line, "", "spilled around "))))
      return *spills;
  }
  return 0;
}

// How many waves a SIMD holds. Where a kernel calls a function that is linked later, as printf
// does, clang leaves a formula: occupancy(most waves, registers in a block, registers in all,
// generation, waves by local memory, scalar registers, registers).
std::optional<std::uint64_t> occupancy_of(const std::string& assembly, const KernelFacts& kernel) {
  const std::string text =
      text_after(assembly, ".amdhsa_kernel " + kernel.name + "\n", "; Occupancy: ");
  const std::vector<std::string> words = split(text, "(), ");
  if (words.size() < 6 || words[0] != "occupancy") return parse_number(trim(text));
  const auto term = [&](std::size_t i) {
    return std::max<std::uint64_t>(1, parse_number(words[i]).value_or(1));
  };
  if (!kernel.figures.contains("registers") || !kernel.figures.contains("scalar_registers"))
    return std::nullopt;
  const std::uint64_t registers = std::max<std::uint64_t>(1, kernel.figures.at("registers"));
  const std::uint64_t blocks = (registers - 1) / term(2) + 1;
  const std::uint64_t waves = std::min({term(1), term(5), term(3) / term(2) / blocks});
  constexpr std::uint64_t kGfx10 = 9;  // from which scalar registers set no limit
  const std::uint64_t scalars = kernel.figures.at("scalar_registers");
  const std::uint64_t by_scalars = scalars <= 80 ? 10 : scalars <= 88 ? 9 : scalars <= 100 ? 8 : 7;
  return std::max<std::uint64_t>(1, term(4) >= kGfx10 ? waves : std::min(waves, by_scalars));
}

std::string offline_declaration(const std::string& type, const std::string& space,
                                const std::string& access) {
  if (type.ends_with('*')) return space + " " + type;
  return access.find('_') == std::string::npos ? type : access + " " + type;
}

}  // namespace

std::vector<KernelFacts> amd_kernels(const std::string& assembly) {
  std::vector<KernelFacts> kernels;
  for (YamlKernel& entry : kernels_under(assembly, "amdhsa.kernels")) {
    KernelFacts& facts = kernels.emplace_back(
        KernelFacts{.name = entry.text(".name"),
                    .work_group_size = entry.number(".max_flat_workgroup_size"),
                    .local_bytes = entry.number(".group_segment_fixed_size"),
                    .private_bytes = entry.number(".private_segment_fixed_size"),
                    .arguments = std::vector<std::string>()});
    for (const YamlMap& side : entry.lists[".reqd_workgroup_size"])
      facts.required_group.push_back(side.number("").value_or(1));
    for (const YamlMap& argument : entry.lists[".args"]) {
      if (argument.text(".value_kind").starts_with("hidden")) continue;
      facts.arguments->push_back(offline_declaration(
          argument.text(".type_name"), argument.text(".address_space"), argument.text(".access")));
    }
    copy_figure(entry, ".vgpr_count", facts, "registers");
    copy_figure(entry, ".sgpr_count", facts, "scalar_registers");
    copy_figure(entry, ".wavefront_size", facts, "simd_width");
    facts.figures["spills"] = entry.number(".vgpr_spill_count").value_or(0) +
                              entry.number(".sgpr_spill_count").value_or(0);
    if (const auto waves = occupancy_of(assembly, facts)) facts.figures["occupancy"] = *waves;
  }
  return kernels;
}

std::string undefined_function(const std::string& assembly) {
  constexpr std::string_view kHidden = "\t.hidden\t";
  for (std::size_t at = assembly.find(kHidden); at != std::string::npos;
       at = assembly.find(kHidden, at)) {
    at += kHidden.size();
    std::string name = assembly.substr(at, assembly.find_first_of(" \t\n", at) - at);
    if (assembly.find(" " + name + "@rel32") != std::string::npos &&
        assembly.find("\n" + name + ":") == std::string::npos) {
      return name;
    }
  }
  return "";
}

std::vector<KernelFacts> intel_kernels(const std::string& binary, const std::string& log,
                                       std::uint64_t register_bytes) {
  std::vector<YamlKernel> arguments = kernels_under(binary, "kernels_misc_info");
  std::vector<KernelFacts> kernels;
  for (YamlKernel& entry : kernels_under(binary, "kernels")) {
    if (entry.text("name") == "Intel_Symbol_Table_Void_Program") continue;  // the compiler's own
    KernelFacts& facts =
        kernels.emplace_back(KernelFacts{.name = entry.text("name"),
                                         .local_bytes = entry.number("slm_size").value_or(0),
                                         .private_bytes = 0});
    for (const std::string& side : split(entry.text("required_work_group_size"), "[], "))
      facts.required_group.push_back(parse_number(side).value_or(1));
    // A thread runs `simd_size` work-items. A buffer is for each of them only where it says so.
    const std::uint64_t lanes = std::max<std::uint64_t>(1, entry.number("simd_size").value_or(1));
    for (const YamlMap& buffer : entry.lists["per_thread_memory_buffers"]) {
      *facts.private_bytes +=
          buffer.number("size").value_or(0) / (buffer.text("is_simt_thread") == "true" ? 1 : lanes);
    }
    for (YamlKernel& described : arguments) {
      if (described.text("name") != facts.name) continue;
      facts.arguments.emplace();
      for (const YamlMap& argument : described.lists["args_info"]) {
        const std::string type = argument.text("type_name");  // "uint*;8"
        facts.arguments->push_back(offline_declaration(type.substr(0, type.find(';')),
                                                       argument.text("address_qualifier"),
                                                       argument.text("access_qualifier")));
      }
    }
    copy_figure(entry, "grf_count", facts, "registers");
    copy_figure(entry, "simd_size", facts, "simd_width");
    const std::optional<std::uint64_t> spilled_bytes = entry.number("spill_size");
    facts.figures["spills"] = spilled_bytes ? (*spilled_bytes + register_bytes - 1) / register_bytes
                                            : spills_in_log(log, facts.name);
  }
  return kernels;
}

}  // namespace clprobe
