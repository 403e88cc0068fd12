#include "rules/replayed.h"

#include <fmt/format.h>

#include <algorithm>

#include "catalog/findings.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

std::string argument_text(const ArgumentName& argument) {
  return fmt::format("argument {}{}", argument.index,
                     argument.name.empty() ? "" : " (" + argument.name + ")");
}

// Where an invalid access goes.
std::string invalid_target(const KernelDefect& defect) {
  const std::string bytes = quantity(defect.bytes, "bytes");
  if (!defect.argument || !defect.offset) {
    return defect.space == "global"
               ? bytes + " through a pointer that is null or points into no argument"
               : fmt::format("{} outside its {} memory", bytes, defect.space);
  }
  const std::string argument = argument_text(*defect.argument);
  const auto offset = static_cast<std::uint64_t>(*defect.offset);
  if (*defect.offset < 0) {
    return fmt::format("{}, {} before the start of {}", bytes, quantity(-offset, "bytes"),
                       argument);
  }
  if (offset > defect.argument_bytes) {
    return fmt::format("{}, {} past the end of {}", bytes,
                       quantity(offset - defect.argument_bytes, "bytes"), argument);
  }
  return fmt::format("{} past the end of {}",
                     quantity(offset + defect.bytes - defect.argument_bytes, "bytes"), argument);
}

std::string defect_clause(const KernelDefect& defect) {
  switch (defect.kind) {
    case DefectKind::invalid_read:
      return "reads " + invalid_target(defect);
    case DefectKind::invalid_write:
      return "writes " + invalid_target(defect);
    case DefectKind::write_to_read_only:
      return fmt::format(
          "writes to {} was made with CL_MEM_READ_ONLY",
          defect.argument ? argument_text(*defect.argument) + ", which" : "memory that");
    case DefectKind::read_of_write_only:
      return "reads, or writes part of a vector in, memory that was made with CL_MEM_WRITE_ONLY";
    case DefectKind::misaligned_access:
      return "uses a pointer that is not aligned for its type";
    case DefectKind::index_past_array:
      return "indexes past the declared size of an array";
    case DefectKind::divergent_barrier:
      return "not all work-items of a group reach the same barrier or asynchronous copy";
    case DefectKind::race:
      break;
  }
  const bool has_other_line = defect.other_line && defect.other_line != defect.line;
  return fmt::format("work-items race for {}{}",
                     defect.argument ? argument_text(*defect.argument) : defect.space + " memory",
                     has_other_line ? fmt::format(", with line {}", *defect.other_line) : "");
}

// "line 4: reads 4 bytes past the end of argument 0 (a)."
std::string defect_text(const KernelDefect& defect) {
  const std::string line = defect.line ? fmt::format("line {}", *defect.line) : "an unknown line";
  return fmt::format("{}{}: {}.", line, defect.file.empty() ? "" : " of " + defect.file,
                     defect_clause(defect));
}

// "launch 3: argument 0, element 4 is 3 on PoCL 7.1, and 4 on Rusticl 22.3 and Oclgrind."
std::string dissent_text(const ReplayedKernel& kernel) {
  if (kernel.failure) {
    const std::string others =
        kernel.witnesses.empty()
            ? ""
            : fmt::format(" It ends on {}.", listed_with_and(kernel.witnesses));
    const Failure& failure = *kernel.failure;
    return fmt::format("launch {}: on {}, {}.{}", kernel.launch, kernel.odd_one,
                       failure.call.empty() ? failure.detail : describe(failure), others);
  }
  const ResultDifference& difference = kernel.difference.value();
  std::vector<std::string> values;
  for (const SeenValue& seen : difference.values)
    values.push_back(fmt::format("{} on {}", seen.value, listed_with_and(seen.on)));
  return fmt::format("launch {}: {} is {}.{}", kernel.launch, element_name(difference),
                     join(values, ", and "),
                     difference.elements > 1
                         ? fmt::format(" In all, {} elements differ.", grouped(difference.elements))
                         : "");
}

std::string sentences_of(std::vector<std::string> sentences) {
  std::erase(sentences, "");
  return join(sentences, " ");
}

}  // namespace

std::string element_name(const ResultDifference& difference) {
  return fmt::format("{}, element {}", argument_text(difference.argument),
                     grouped(difference.element));
}

std::string oclgrind_sentence(const ReplayedKernel& kernel) {
  if (kernel.defect) return "Oclgrind saw this at " + defect_text(*kernel.defect);
  if (kernel.work_items_checked == 0) return "";
  if (kernel.work_items_checked == kernel.work_items)
    return "Oclgrind saw nothing wrong in the kernel.";
  return fmt::format("Oclgrind saw nothing wrong in the {} of {} work-items that it had time for.",
                     grouped(kernel.work_items_checked), grouped(kernel.work_items));
}

std::string workaround_sentence(const ReplayedKernel& kernel) {
  std::vector<std::string> cures;
  std::vector<std::string> others;
  for (const Workaround& each : kernel.workarounds)
    (each.cured ? cures : others).push_back(each.change);
  // The driver's own switch comes last among those tried, and leaves kernels quicker.
  std::ranges::reverse(cures);
  if (!cures.empty()) return join(cures, " or ") + " cures it.";
  return others.empty() ? "" : listed_with_and(others) + " did not cure it.";
}

std::string replayed_message(const ReplayedKernel& kernel) {
  const bool has_dissent = kernel.difference || kernel.failure;
  if (kernel.defect && kernel.verdict == ReplayVerdict::program_fault) {
    return sentences_of({kernel.name + ", " + defect_text(*kernel.defect),
                         has_dissent ? "In " + dissent_text(kernel) : ""});
  }
  if (has_dissent) {
    return sentences_of({kernel.name + ", " + dissent_text(kernel), oclgrind_sentence(kernel),
                         workaround_sentence(kernel), kernel.reason});
  }
  if (kernel.defect && kernel.verdict == ReplayVerdict::agrees)
    return fmt::format("{}, {} Its results agree all the same.", kernel.name,
                       defect_text(*kernel.defect));
  std::vector<std::string> sentences{kernel.name + ":", kernel.reason};
  for (const AbsentWitness& absent : kernel.absent)
    sentences.push_back(fmt::format("{}: {}.", absent.name, absent.reason));
  if (kernel.defect) sentences.push_back(oclgrind_sentence(kernel));
  return sentences_of(sentences);
}

std::vector<Finding> judge_replay(const Report& report) {
  std::vector<Finding> findings;
  if (!report.replay) return findings;
  for (const ReplayedKernel& kernel : report.replay->kernels) {
    const auto add = [&](std::string_view id, Severity severity) {
      findings.push_back(
          make_finding(id, kernel.name, severity, replayed_message(kernel),
                       kernel.verdict == ReplayVerdict::differs ? kernel.advice : ""));
    };
    if (kernel.verdict == ReplayVerdict::driver_fault) {
      add("replay-driver-fault", Severity::error);
    } else if (kernel.verdict == ReplayVerdict::program_fault) {
      add("replay-program-fault", Severity::error);
    } else if (kernel.verdict == ReplayVerdict::differs) {
      add("replay-differs", Severity::warning);
    } else if (kernel.defect) {
      add("replay-latent-fault", Severity::warning);
    }
  }
  return findings;
}

}  // namespace clprobe
