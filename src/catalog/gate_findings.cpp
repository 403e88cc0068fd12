// What `check` itself can find. These appear in its result, never among a report's findings.

#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr std::string_view kIfIntended =
    "Look at what changed in the driver or the machine. If it is intended, record a new baseline.";

constexpr FindingInfo kGateFindings[] = {
    {"nothing-to-check",
     "`check` found no device, so it cannot pass. No policy or baseline changes that.",
     "Run `clprobe info` to see why no device was found."},
    {"nothing-probed",
     "`check` judged a report without probe results, such as clinfo output. Its verdict rests on "
     "what the drivers claim.",
     "To insist on probes, give this finding the severity \"error\" in the policy."},
    {"report-incomplete",
     "The report or the baseline was interrupted or cut off, so `check` cannot decide. No waiver "
     "changes that.",
     "Record or paste the whole of it again."},
    {"result-contradictory",
     "A saved result contradicts itself, such as `verified` with a smaller size working than "
     "reported. It was edited or damaged, and decides nothing.",
     "Record the report again."},
    {"required-device-missing", "No device matches the `device` of a [[require]] in the policy.",
     "Run `clprobe info` to see the devices, and why a driver offers none."},
    {"requirement-not-met",
     "A device lacks a size, a feature, an extension or an OpenCL version that the policy "
     "requires, or reports a larger figure than the policy allows.",
     "Use another device or driver, or lower the requirement."},
    {"requirement-untested",
     "A requirement was neither seen to hold nor seen to fail: its probe was not run, was "
     "inconclusive, or was stopped by a budget. What a driver claims does not count as seen.",
     "Run the probe again with -v to see what stops it, or lower the requirement."},
    {"device-lost",
     "The baseline has a device that is now absent, or is now of another type. A device that only "
     "changed its name or position is not lost.",
     "Run `clprobe info` to see why. If the device is gone for good, record a new baseline."},
    {"version-lowered", "The device's OpenCL version is lower than in the baseline.", kIfIntended},
    {"extension-lost", "The device no longer lists an extension that it lists in the baseline.",
     kIfIntended},
    {"feature-lost",
     "A feature that works in the baseline no longer does, or an optional feature is no longer "
     "advertised.",
     kIfIntended},
    {"limit-shrank",
     "A limit works up to a smaller size than in the baseline, or fails at a size that worked "
     "there. Only conclusive verdicts are compared, and sizes that follow the machine's memory may "
     "fall by an eighth.",
     kIfIntended},
    {"limit-not-reached",
     "A limit was not seen to work as far as in the baseline, because a budget stopped its probe "
     "or memory ran out. A worse device and a busy one look alike here, so `check` cannot decide.",
     "Run again on an idle device, and give no smaller --memory-budget or --probe-time than the "
     "baseline had."},
    {"nothing-works",
     "No kernel was seen to work on the device. A baseline never excuses that, even one that was "
     "recorded in the same state.",
     "Mend the driver, or leave the device out with -d."},
    {"figure-lowered",
     "The device reports a lower limit than in the baseline, and no probe could compare the sizes "
     "that work. Figures that follow the machine's memory may fall by an eighth.",
     kIfIntended},
    {"baseline-not-compared",
     "The report lacks a device's results that the baseline has, though `check` was not told to "
     "leave them out. They may have got worse unseen.",
     "Audit with the baseline's options, or give `check` the same -d, --probe and --skip as the "
     "audit."},
    {"baseline-narrowed",
     "Part of the baseline was not compared: the options of `check` leave it out, or a probe's "
     "verdict is not conclusive on one side.",
     "Require the sizes that you depend on in a policy; a requirement is never passed over."},
    {"not-in-baseline",
     "The baseline has no result for a device, a probe or a case. The findings of a built-in "
     "probe or case that is newer than the baseline are shown, and do not fail the gate.",
     "Record a new baseline to cover it."},
    {"waiver-unused", "A waiver in the policy matches no finding of this run.",
     "Remove it if the finding is gone on every machine that uses the policy."},
    {"waiver-expired", "A waiver's `until` date has passed, so it no longer accepts anything.",
     "Remove it, or set a later date."},
};

}  // namespace

std::span<const FindingInfo> gate_finding_infos() { return kGateFindings; }

}  // namespace clprobe
