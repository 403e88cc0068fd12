#pragma once

// A feature or compiler probe is a list of cases, read from a file. docs/probes.md has the format.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/probe.h"

namespace clprobe {

// One `// key: text` line of a header.
struct HeaderLine {
  std::string key;
  std::string text;
  std::string place;  // "FILE:LINE"

  // Throws UserError.
  [[noreturn]] void refuse(const std::string& why) const;
};

struct Builtin;
namespace tree {
struct RandomKernel;
}

struct Case {
  CaseInfo info;
  bool from_user = false;                                   // then no result may quote its code
  std::map<std::string, HeaderLine, std::less<>> settings;  // by key, with those of its probe
  std::vector<HeaderLine> needs;
  std::vector<HeaderLine> arguments;

  // OpenCL C: what its probe's cases have in common, and its own. Either may be empty.
  std::string shared_source;
  std::string own_source;
  std::string kernel;
  std::vector<std::string> parameters;  // the kernel's, by name, where they could be made out
  std::string expression;               // of a row

  std::shared_ptr<const Builtin> builtin;  // of a row that a table of functions made

  // Where the host computes the right results, this adds the arguments that hold them, and the
  // launch. That is left until a trial is wanted, so that every command starts sooner.
  std::function<void(Case&, std::uint32_t seed)> add_arguments;
  std::shared_ptr<const tree::RandomKernel> generated;  // that its source was printed from
  bool is_deep = false;  // it is for --deep alone, though its probe is not

  // Of a host case.
  std::string file;
  std::string function;
  std::string shared_host_code;  // of its probe
  std::string own_host_code;

  // Null if the header does not have it.
  const HeaderLine* setting(std::string_view key) const;
  // The id of the case that must not have failed for this one to run; usually empty.
  std::string_view prerequisite() const;
  // Its own C, after the helpers that it uses. Empty unless it is a host case.
  std::string host_code() const;
  // A hash of all that decides what it does.
  std::uint32_t revision() const;
};

struct FeatureProbe {
  ProbeInfo info;
  std::string attribute;  // that it is about, as a compiler's log spells it; usually empty
  std::vector<Case> cases;

  std::uint32_t revision() const;
};

// The probes of a .cl file, or of a built-in .c file of host cases. Throws UserError, naming
// the line.
std::vector<FeatureProbe> read_probes(const std::string& file, std::string_view text,
                                      bool is_built_in);

}  // namespace clprobe
