#include "replay/judge.h"

#include <algorithm>

#include "audit/workarounds.h"
#include "model/lists.h"
#include "model/text.h"
#include "replay/doubts.h"
#include "replay/testimony.h"
#include "system/parallel.h"
#include "system/resources.h"

namespace clprobe {
namespace {

// How the options of one maker's compiler begin. Another's would refuse them.
constexpr std::string_view kMakersOptions =
    "-cl-nv- -nv- -cl-intel- -cl-amd- -cl-arm- -cl-qcom- -qcom- -fbin- -fno-bin- -save-temps -O";
constexpr const char* kInstallOclgrind =
    "Install Oclgrind (Debian 12: oclgrind), which checks the kernel itself, and replay it again.";
constexpr const char* kInstallWitness =
    "Install another maker's driver, such as PoCL (Debian: pocl-opencl-icd) or Rusticl "
    "(mesa-opencl-icd), and replay it again.";

class LaunchJudge {
 public:
  LaunchJudge(const LaunchRequest& request, const LaunchFacts& facts, const Witnesses& witnesses)
      : as_recorded_(request), request_(request), facts_(facts), witnesses_(witnesses) {
    request_.build = without_options(request.build, split(kMakersOptions));
  }

  LaunchVerdict judge() {
    // First, so that no GPU is given a kernel that writes out of bounds.
    if (witnesses_.referee != nullptr) simulation_ = witnesses_.referee->check(request_);
    if (has_invalid_access()) return concluded(ReplayVerdict::program_fault);
    run_devices();
    take_sides();
    if (!dissenters_.empty() && witnesses_.referee != nullptr && witnesses_.waits_for_referee) {
      simulation_ = witnesses_.referee->check_whole(request_, simulation_);
      if (has_invalid_access()) return concluded(ReplayVerdict::program_fault);
      take_sides();
    }
    if (simulation_.result.outputs)
      variations_.emplace(*witnesses_.referee, request_, facts_, simulation_);
    return dissenters_.empty() ? without_dissent() : with_dissent();
  }

 private:
  bool has_invalid_access() const {
    const std::optional<KernelDefect>& defect = simulation_.log.defect;
    return defect && is_invalid_access(*defect) && !doubt_of_simulation(facts_);
  }

  const LaunchRequest& request_for(const Runner& runner) const {
    return runner.implementation().family == witnesses_.recorded.family ? as_recorded_ : request_;
  }

  void run_devices() {
    if (witnesses_.recorded_result) {
      heard_.push_back({&witnesses_.recorded, witnesses_.recorded.name + " (recorded)",
                        *witnesses_.recorded_result, nullptr, true});
    }
    const std::size_t first = heard_.size();
    for (Runner& runner : witnesses_.devices)
      heard_.push_back({&runner.implementation(), runner.label(), {}, &runner});
    in_parallel(witnesses_.devices.size(), usable_cores(), [&](std::size_t index) {
      Testimony& testimony = heard_[first + index];
      testimony.result = testimony.runner->run(request_for(*testimony.runner));
    });
    if (families_in(finished()) + (simulation_.is_whole ? 1 : 0) > 1) return;
    for (Runner& runner : witnesses_.devices) {
      LaunchResult result = runner.run(with_options(request_for(runner), "-cl-opt-disable"));
      if (result.outputs)
        heard_.push_back({&runner.implementation(), runner.label() + " unoptimised", result});
    }
  }

  Testimonies finished() const {
    Testimonies all;
    if (simulated_ && simulation_.is_whole) all.push_back(&*simulated_);
    for (const Testimony& each : heard_) {
      if (each.result.outputs) all.push_back(&each);
    }
    return all;
  }

  // Of a simulation of two groups, only what it wrote counts.
  bool is_backed_by_part(const Testimony& testimony) const {
    if (!simulation_.result.outputs || simulation_.is_whole) return false;
    MemoryReader before(facts_.inputs);
    MemoryReader simulated(*simulation_.result.outputs);
    bool agrees = true;
    Comparison(facts_, *testimony.result.outputs)
        .each_difference(*simulation_.result.outputs, [&](const Place& place, Gap /*gap*/) {
          return agrees = simulated.bits(place) == before.bits(place);
        });
    return agrees;
  }

  // Finds the result that most makers agree on. Oclgrind's wins a tie.
  void take_sides() {
    if (witnesses_.referee != nullptr)
      simulated_ = {&witnesses_.referee->implementation(), "Oclgrind", simulation_.result};
    const Testimonies all = finished();
    majority_.clear();
    std::size_t most = 0;
    for (const Testimony* candidate : all) {
      if (contains(majority_, candidate)) continue;
      Comparison comparison(facts_, *candidate->result.outputs);
      Testimonies side{candidate};
      for (const Testimony* other : all) {
        if (other != candidate && comparison.agrees_with(*other->result.outputs))
          side.push_back(other);
      }
      const bool is_backed = side.size() < all.size() && is_backed_by_part(*candidate);
      const std::size_t weight = 2 * families_in(side) + (is_backed ? 3 : 0);
      if (weight > most) majority_ = side;
      most = std::max(most, weight);
    }
    dissenters_.clear();
    for (const Testimony& each : heard_) {
      if (each.result.outputs ? !contains(majority_, &each) : has_died(each))
        dissenters_.push_back(&each);
    }
    // Oclgrind has faults of its own, so two makers outvote it.
    if (simulation_.is_whole && !contains(majority_, &*simulated_))
      simulation_ = {.result = {.reason = "its own result differs from the others'"},
                     .log = simulation_.log,
                     .checked_races = simulation_.checked_races,
                     .work_items = simulation_.work_items};
  }

  // Other deaths are only noted. A program may try launches that its driver refuses, and where two
  // makers agree, a third's crash is for an audit to judge.
  bool has_died(const Testimony& each) const {
    const std::optional<Failure>& death = each.result.death;
    if (!death || (each.is_recorded && death->kind == FailureKind::error)) return false;
    return each.from->family == witnesses_.recorded.family || families_in(majority_) < 2;
  }

  const MemoryFiles& witnessed() const { return majority_.front()->result.outputs.value(); }

  LaunchVerdict without_dissent() {
    if (is_racy() && variations_ && !doubt_from_source(facts_)) {
      if (std::optional<LaunchVerdict> verdict = race_in_reverse()) return *verdict;
    }
    if (const auto* dead = find_where(heard_, [](const auto& each) { return each.result.death; })) {
      kernel_.odd_one = dead->name;
      kernel_.failure = dead->result.death;
    }
    if (majority_.size() > 1) {
      if (families_in(majority_) == 1)
        kernel_.advice = witnesses_.referee != nullptr ? kInstallWitness : kInstallOclgrind;
      return concluded(ReplayVerdict::agrees);
    }
    kernel_.reason = "No two implementations gave a result.";
    if (witnesses_.devices.empty()) kernel_.advice = kInstallWitness;
    return concluded(ReplayVerdict::not_compared);
  }

  bool is_racy() const {
    const std::optional<KernelDefect>& defect = simulation_.log.defect;
    return defect && defect->kind >= DefectKind::misaligned_access;
  }

  // Drivers for a CPU run work-items in one order, which hides a race.
  std::optional<LaunchVerdict> race_in_reverse() {
    const std::optional<MemoryFiles>& reversed =
        (*variations_)[Variation::reverse_order].result.outputs;
    if (!reversed) return std::nullopt;
    const Dissent dissent = variations_->dissent_of(*reversed, *simulation_.result.outputs);
    if (dissent.far == 0) return std::nullopt;
    const Testimony odd{
        simulated_->from, "Oclgrind with the work-items in reverse order", {reversed}};
    if (!simulation_.is_whole) majority_ = {&*simulated_};
    note_difference(odd, dissent);
    return concluded(ReplayVerdict::program_fault);
  }

  // All that ran it died.
  LaunchVerdict without_witness() {
    const Testimony& first = *dissenters_.front();
    kernel_.odd_one = first.name;
    kernel_.failure = first.result.death;
    if (const std::optional<Doubt> doubt = private_memory_behind(first)) return doubted(*doubt);
    if (std::ranges::any_of(dissenters_, [](const Testimony* each) {
          return each->result.death && each->result.death->kind == FailureKind::hang;
        }))
      return doubted({"No implementation finished it.", "A longer --timeout may let one finish."});
    return doubted({families_in(dissenters_) > 1
                        ? "Drivers of two makers die in it, which points at the kernel."
                        : "No implementation finished it.",
                    witnesses_.referee == nullptr
                        ? kInstallOclgrind
                        : "Record a smaller input, or give Oclgrind longer with --timeout."});
  }

  // The source does not show the arrays inside a struct. The witnesses' figures do, but some are
  // several times too high, so they excuse only a death.
  std::optional<Doubt> private_memory_behind(const Testimony& odd) {
    constexpr std::uint64_t kStockFigure = 1024;  // PoCL 3.1 gives it for every kernel
    if (!declared_private_bytes_)
      declared_private_bytes_ = declared_private_bytes(request_, witnesses_.devices);
    std::uint64_t bytes = *declared_private_bytes_;
    for (const Testimony& each : heard_) {
      if (odd.result.death && each.result.private_bytes > kStockFigure)
        bytes = std::max(bytes, each.result.private_bytes);
    }
    return doubt_of_private_memory(facts_.launch, bytes, odd.from->properties.properties);
  }

  LaunchVerdict with_dissent() {
    if (majority_.empty()) return without_witness();
    std::optional<LaunchVerdict> worst;
    Testimonies excused;
    for (const Testimony* odd : dissenters_) {
      const Testimony* twin = twin_of(*odd);
      if (twin != nullptr && contains(dissenters_, twin)) continue;  // which speaks for both
      kernel_ = {};
      std::optional<LaunchVerdict> verdict = against(*odd);
      if (!verdict) excused.push_back(odd);
      if (verdict && (!worst || verdict->kernel.verdict > worst->kernel.verdict)) worst = verdict;
      if (worst && worst->kernel.verdict >= ReplayVerdict::driver_fault) break;
    }
    if (worst) return *worst;
    kernel_ = {.reason =
                   "The results differ by no more than other rounding moves them on Oclgrind."};
    append(majority_, excused);
    return without_dissent();
  }

  // For the recording, the same driver and device at hand.
  const Testimony* twin_of(const Testimony& testimony) const {
    if (!testimony.is_recorded) return nullptr;
    return find_where(heard_, [&](const Testimony& other) {
      return other.runner != nullptr && other.from->is_same_as(*testimony.from) &&
             (other.result.outputs || other.result.death);
    });
  }

  // Empty if rounding explains all that differs.
  std::optional<LaunchVerdict> against(const Testimony& odd) {
    kernel_.odd_one = odd.name;
    kernel_.failure = odd.result.death;
    Dissent dissent;
    if (odd.result.outputs) {
      dissent = dissent_of(*odd.result.outputs);
      if (!dissent.first) return std::nullopt;
      note_difference(odd, dissent);
    }
    if (const std::optional<Doubt> doubt = doubt_from_source(facts_)) return doubted(*doubt);
    if (std::optional<Doubt> doubt =
            doubt_of_device(facts_.leeway, odd.from->properties.properties))
      return doubted(*doubt);
    // A harmless race must not take the blame for legal arithmetic.
    if (is_racy() && odd.result.outputs && !arithmetic_behind(dissent))
      return concluded(ReplayVerdict::program_fault);
    if (const std::optional<Doubt> doubt = private_memory_behind(odd)) return doubted(*doubt);
    if (const std::optional<Doubt> doubt = doubt_of_kernel(odd, dissent)) return doubted(*doubt);
    if (const std::optional<Doubt> doubt = doubt_of_driver(odd, dissent)) return doubted(*doubt);

    LaunchVerdict verdict = concluded(ReplayVerdict::driver_fault);
    verdict.wrong_launch = {odd.runner != nullptr ? request_for(*odd.runner) : as_recorded_,
                            odd.from->properties,
                            witnessed_values(facts_.leeway, dissent.first_far, witnessed(),
                                             odd.result.outputs.value_or(MemoryFiles()))};
    return verdict;
  }

  Dissent dissent_of(const MemoryFiles& odd) {
    if (variations_) return variations_->dissent_of(odd, witnessed());
    Dissent dissent;
    Comparison(facts_, witnessed()).each_difference(odd, [&](const Place& place, Gap gap) {
      if (!dissent.first) dissent.first = place;
      ++dissent.elements;
      dissent.far += gap == Gap::far ? 1 : 0;
      return true;
    });
    return dissent;
  }

  std::optional<Doubt> arithmetic_behind(const Dissent& dissent) const {
    Comparison comparison(facts_, simulation_.result.outputs.value_or(witnessed()));
    return doubt_of_arithmetic(facts_.leeway, dissent, comparison.changed_words());
  }

  // Whether the kernel has one right answer at those places.
  std::optional<Doubt> doubt_of_kernel(const Testimony& odd, const Dissent& dissent) {
    if (witnesses_.referee == nullptr)
      return Doubt{"Nothing here can tell whether the kernel itself is at fault.",
                   kInstallOclgrind};
    if (!variations_) {
      return Doubt{"Oclgrind gives no evidence on the kernel: " + simulation_.result.reason + ".",
                   "Record a smaller input, or cut the kernel down and replay that with --source."};
    }
    if (simulation_.log.defect)
      return Doubt{"That may or may not be its cause.", "Mend it, and replay that with --source."};
    if (!simulation_.checked_races)
      return Doubt{"Its memory is too large for Oclgrind to look for races.",
                   "Record a smaller input."};
    if (odd.result.outputs && dissent.far == 0) {
      return simulation_.is_whole
                 ? Doubt{"That is more than rounding seems to explain, and too little to prove a fault.",
                         "Compare it with a result in higher precision."}
                 : part_was_checked();
    }
    return variations_->doubt_at(dissent.first_far);
  }

  static Doubt part_was_checked() {
    return {"A fault of the kernel may lie in the part that Oclgrind did not run.",
            "Record a smaller input, or give Oclgrind longer with --timeout."};
  }

  // Whether the driver does it again, and whether anything cures it.
  std::optional<Doubt> doubt_of_driver(const Testimony& odd, const Dissent& dissent) {
    if (twin_of(odd) != nullptr) {
      return Doubt{"The same driver gets it right here.",
                   "Compare the variables that the program ran with, and record it again."};
    }
    if (odd.runner == nullptr && !odd.is_recorded)
      return Doubt{"The program does not use that build.", kInstallWitness};
    if (odd.is_recorded && odd.result.death) {
      return Doubt{"The program may have been ended by something else.",
                   "Replay it on the machine that has that driver."};
    }
    if (odd.is_recorded && facts_.leeway.may_keep_state) {
      return Doubt{"A macro may declare a global variable, whose value no recording holds.",
                   "Replay it on the machine that has that driver."};
    }
    if (shares_fault(odd, dissent)) {
      return Doubt{"Drivers of two makers give that value.",
                   "Work out that element by hand, to see which side is right."};
    }
    if (odd.runner != nullptr && !repeats(odd)) {
      return Doubt{
          "It could not be repeated in a fresh worker.",
          "Replay it a few more times; a fault that comes and goes may be the hardware's."};
    }
    if (odd.runner != nullptr) try_workarounds_on(*odd.runner);

    const std::vector<Workaround>& tried = kernel_.workarounds;
    const bool is_cured = contains(tried, true, &Workaround::cured);
    if (!simulation_.is_whole && !is_cured) return part_was_checked();
    if (odd.result.was_busy && !is_cured)
      return Doubt{"The driver may still have been compiling.", "Give it longer with --timeout."};
    // A switch of the driver's own leaves its arithmetic as it is, and -cl-opt-disable may not.
    const bool keeps_arithmetic = std::ranges::any_of(tried, [](const Workaround& workaround) {
      return workaround.cured && !workaround.change.starts_with('-');
    });
    if (odd.result.outputs && !keeps_arithmetic) {
      if (std::optional<Doubt> doubt = arithmetic_behind(dissent)) return doubt;
    }
    // A cured build is a witness of the driver's own making.
    Testimonies witnesses = majority_;
    witnesses.push_back(&*simulated_);
    if (families_in(witnesses) < 2 && !is_cured)
      return Doubt{"Oclgrind is the only witness, and it has faults of its own.", kInstallWitness};
    return std::nullopt;
  }

  bool shares_fault(const Testimony& odd, const Dissent& dissent) const {
    if (!odd.result.outputs) return false;
    Comparison comparison(facts_, *odd.result.outputs);
    return std::ranges::any_of(dissenters_, [&](const Testimony* other) {
      if (other->from->family == odd.from->family || !other->result.outputs) return false;
      MemoryReader reader(*other->result.outputs);
      return std::ranges::all_of(dissent.first_far, [&](const Place& place) {
        return comparison.gap(place, reader.bits(place)) <= Gap::rounding;
      });
    });
  }

  bool is_right(const LaunchResult& result) const {
    return result.outputs && Comparison(facts_, witnessed()).agrees_with(*result.outputs);
  }

  // The recording is the first time, if the same driver failed there.
  bool repeats(const Testimony& odd) {
    const Testimony& first = heard_.front();
    kernel_.repeated =
        twin_of(first) == &odd && (first.result.death || contains(dissenters_, &first));
    if (kernel_.repeated) return true;
    odd.runner->end_worker();
    const LaunchResult again = odd.runner->run(request_for(*odd.runner));
    return kernel_.repeated = again.death || (again.outputs && !is_right(again));
  }

  void try_workarounds_on(Runner& runner) {
    for (const std::string& change : workarounds_for(runner.target())) {
      const bool is_option = change.starts_with('-');
      Runner changed(runner.implementation(),
                     is_option ? runner.target() : with_variable(runner.target(), change));
      const LaunchRequest request = with_options(request_for(runner), is_option ? change : "");
      LaunchResult result;
      int passes = 0;
      while (passes < kPassesForCure && is_right(result = changed.run(request))) ++passes;
      if (result.outputs || result.death)
        kernel_.workarounds.push_back({change, passes == kPassesForCure});
    }
  }

  void note_difference(const Testimony& odd, const Dissent& dissent) {
    Testimonies all{&odd};
    for (const Testimony* each : majority_) add_new(all, each);
    for (const Testimony* each : dissenters_) add_new(all, each);
    const Place place =
        dissent.first_far.empty() ? dissent.first.value() : dissent.first_far.front();
    kernel_.difference = difference_at(facts_, place, all);
    kernel_.difference->elements = dissent.elements;
  }

  LaunchVerdict doubted(const Doubt& doubt) {
    kernel_.reason = doubt.reason;
    kernel_.advice = doubt.advice;
    return concluded(ReplayVerdict::differs);
  }

  LaunchVerdict concluded(ReplayVerdict verdict) const {
    ReplayedKernel kernel = kernel_;
    kernel.verdict = verdict;
    kernel.launch = facts_.launch.number;
    kernel.witnesses = names_in(majority_);
    kernel.work_items = work_items_in(facts_.launch.global);
    kernel.work_items_checked = simulation_.work_items;
    if (simulation_.log.defect) {
      const LaunchResult any = simulation_.result.outputs
                                   ? simulation_.result
                                   : witnesses_.recorded_result.value_or(LaunchResult());
      kernel.defect = with_argument(*simulation_.log.defect, facts_, any.outputs);
    }
    for (const Testimony& each : heard_) {
      if (!each.result.outputs && !contains(dissenters_, &each))
        kernel.absent.push_back({each.name, each.result.reason});
    }
    if (witnesses_.referee != nullptr && !simulation_.result.outputs && !has_invalid_access())
      kernel.absent.push_back({"Oclgrind", simulation_.result.reason});
    return {std::move(kernel)};
  }

  const LaunchRequest& as_recorded_;
  LaunchRequest request_;  // for other makers' compilers
  const LaunchFacts& facts_;
  const Witnesses& witnesses_;
  Simulation simulation_;
  std::optional<Variations> variations_;
  std::optional<std::uint64_t> declared_private_bytes_;
  std::vector<Testimony> heard_;  // the recording first
  std::optional<Testimony> simulated_;
  Testimonies majority_;  // the others are held against the first of these
  Testimonies dissenters_;
  ReplayedKernel kernel_;
};

}  // namespace

LaunchVerdict judge_launch(const LaunchRequest& request, const LaunchFacts& facts,
                           const Witnesses& witnesses) {
  return LaunchJudge(request, facts, witnesses).judge();
}

}  // namespace clprobe
