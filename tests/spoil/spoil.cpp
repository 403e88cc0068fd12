// Runs each case on the only device, and then again while the lying driver spoils its results. An
// audit would do, but it proves every failure with a worker and a build of its own.
//
//   spoil MODE... < IDS_TO_LEAVE_OUT
//
// A mode is a file. The driver's script has faults that strike while it exists. Each case that
// works gets a line: its id, and the first mode that it noticed, or "nothing". A kernel case gets
// only the first mode.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cases/batches.h"
#include "cases/case_trial.h"
#include "cases/registry.h"
#include "drivers/inventory.h"
#include "worker/serve.h"

namespace clprobe {
namespace {

class Spoiler {
 public:
  Spoiler(const Inventory& inventory, std::vector<std::string> modes)
      : device_(inventory.report.devices().at(0)->properties),
        session_(inventory.locations.begin()->second, {.timeout = 60}),
        modes_(std::move(modes)) {}

  void try_all(const std::set<std::string>& left_out) {
    std::vector<const Case*> cases;
    for (const FeatureProbe& probe : feature_probes()) {
      for (const Case& each : probe.cases) {
        const bool is_large = each.setting("memory") != nullptr && each.info.impact == Impact::edge;
        if (!left_out.contains(each.info.id) && !is_large && why_unsupported(each, device_).empty())
          cases.push_back(&each);
      }
    }
    for (const Batch& batch : plan_batches(cases, device_)) try_batch(batch);
  }

 private:
  Outcome run(const Trial& trial) {
    session_.open();
    const std::variant<Outcome, Loss> result = session_.run(trial);
    const Loss* loss = std::get_if<Loss>(&result);
    return loss != nullptr ? loss->outcome : std::get<Outcome>(result);
  }

  void try_batch(const Batch& batch) {
    if (batch.size() == 1) return try_case(*batch.front(), case_trial(*batch.front(), device_, 1));
    const std::vector<Trial> trials = batch_trials(batch, device_, 1, Rows::in_one_kernel);
    if (run({trials.front().program}).passed()) {
      for (std::size_t i = 0; i < batch.size(); ++i) try_case(*batch[i], trials[i]);
      return;
    }
    const auto middle = batch.begin() + static_cast<std::ptrdiff_t>(batch.size() / 2);
    try_batch({batch.begin(), middle});
    try_batch({middle, batch.end()});
  }

  void try_case(const Case& each, const Trial& trial) {
    const bool needs_own_worker = spoils_context(each, device_);
    if (needs_own_worker) session_.close();
    const bool works = run(trial).passed();
    if (needs_own_worker) session_.close();
    if (!works) return;
    std::string noticed = "nothing";
    for (const std::string& mode : modes_) {
      std::ofstream(mode).flush();
      const Outcome outcome = run(trial);
      std::filesystem::remove(mode);
      if (needs_own_worker) session_.close();
      if (outcome.failure && outcome.failure->kind == FailureKind::wrong_data) noticed = mode;
      if (noticed == mode || each.function.empty()) break;
    }
    std::cout << each.info.id << ' ' << noticed << std::endl;
  }

  const Properties& device_;
  DeviceSession session_;
  std::vector<std::string> modes_;
};

}  // namespace
}  // namespace clprobe

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a test may abort
  if (argc == 2 && argv[1] == clprobe::kWorkerArgument) clprobe::serve();
  const clprobe::Inventory inventory = clprobe::list_devices({});
  using Words = std::istream_iterator<std::string>;
  clprobe::Spoiler(inventory, {argv + 1, argv + argc}).try_all({Words(std::cin), Words()});
}
