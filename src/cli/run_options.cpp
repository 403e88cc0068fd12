#include "cli/run_options.h"

#include <fmt/format.h>

#include <cstdlib>
#include <limits>

#include "cases/registry.h"
#include "import/load.h"
#include "model/text.h"
#include "model/units.h"
#include "system/progress.h"

namespace clprobe {

Option id_list_option(std::string names, std::string help, const std::string& what,
                      void (*require_known)(const std::string&), std::vector<std::string>& target) {
  return {std::move(names), "ID", std::move(help),
          [what, require_known, &target](const std::string& ids) {
            if (split(ids, ", ").empty())
              throw UserError(fmt::format("the {}'s id is empty", what));
            for (const std::string& id : split(ids, ", ")) {
              require_known(id);
              target.push_back(id);
            }
          },
          true};
}

Option seconds_option(std::string names, std::string help, double& target) {
  return {std::move(names), "SECONDS", std::move(help), [&target](const std::string& text) {
            char* end = nullptr;
            const double seconds = std::strtod(text.c_str(), &end);
            const std::string_view unit = end;
            if (!(seconds > 0 && seconds <= 1e6) || (!unit.empty() && unit != "s")) {
              throw UserError(
                  fmt::format("'{}' is not a number of seconds above 0 and at most 1000000", text));
            }
            target = seconds;
          }};
}

Option seed_option(std::string help, RunOptions& options) {
  return {"--seed", "N", std::move(help), [&options](const std::string& text) {
            const auto seed = parse_number(text);
            if (!seed || *seed > std::numeric_limits<std::uint32_t>::max()) {
              throw UserError(fmt::format("'{}' is not a whole number of at most 32 bits", text));
            }
            options.seed = static_cast<std::uint32_t>(*seed);
          }};
}

Option memory_budget_option(RunOptions& options) {
  return {"--memory-budget", "SIZE", "The most memory for one trial (half of what is free)",
          [&options](const std::string& text) {
            options.memory_budget = parse_size(text);
            if (options.memory_budget.value_or(0) == 0) {
              throw UserError(fmt::format("'{}' is not a size such as 512MiB or 1.5G", text));
            }
          }};
}

std::vector<Option> device_options(RunOptions& options) {
  return {
      {"-d,--device", "DEVICE", "Only this device: P:D, a type such as gpu, or part of a name",
       [&options](const std::string& selector) {
         if (trim(selector).empty()) throw UserError("the device's name is empty");
         options.devices.push_back(selector);
       },
       true},
      {"-v,--verbose", "", "Name each step on stderr before it starts",
       [](const std::string&) { enable_verbose_log(); }},
  };
}

std::vector<Option> driver_options(RunOptions& options) {
  return {seconds_option(
      "--timeout", "Time for one launch or query (10); a build or an allocation gets 12 times that",
      options.timeout)};
}

Option probe_file_option(RunOptions& options) {
  return {"--probe-file", "FILE", "Add your own probe, from an OpenCL C file with a header",
          [&options](const std::string& path) {
            for (std::string& id : add_user_probes(input_name(path), read_text(path)))
              options.user_probes.push_back(std::move(id));
          },
          true};
}

std::vector<Option> probe_options(RunOptions& options) {
  return {
      probe_file_option(options),  // first, so that the next two know its ids
      id_list_option("--probe", "Run only this probe, case or group: limits, features, compiler",
                     "probe", require_probe_name, options.probes),
      id_list_option("--skip", "Leave out this probe, case or group", "probe", require_probe_name,
                     options.skip),
      memory_budget_option(options),
      flag_option("--deep",
                  "Also try every built-in function, image format, extension and host call",
                  options.deep),
      flag_option("--beyond", "Look for the real ceiling past each limit; this can crash a driver",
                  options.beyond),
      flag_option("--thorough", "Check every word of large objects instead of a sample",
                  options.thorough),
      seconds_option("--probe-time", "Time for one probe's search (300)", options.probe_time),
      flag_option("--fresh-workers",
                  "One process and one build for each trial, one trial at a time",
                  options.fresh_workers),
      seed_option("Vary the data and the sampled places (1)", options),
  };
}

}  // namespace clprobe
