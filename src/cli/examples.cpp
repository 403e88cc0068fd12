#include "cli/examples.h"

namespace clprobe {
namespace {

constexpr Example kExamples[] = {
    {"", "-d gpu -o report.json", "Audit the GPUs, and save a file for a bug report"},
    {"", "show pasted.txt", "Judge what clinfo or an application printed on another machine"},
    {"", "check --baseline report.json", "Fail if anything has got worse since that report"},
    {"", "explain CL_OUT_OF_RESOURCES", "Look up an error code, a finding or a word"},
    {"audit", "-d gpu -o report.json", "Audit the GPUs, and save a file for a bug report"},
    {"audit", "--deep -o report.json", "Try every built-in, format and extension too"},
    {"audit", "--probe constant-buffer", "See whether the constant buffer is as large as claimed"},
    {"audit", "--skip compiler -v", "Name each step first, in case the machine freezes"},
    {"audit", "--probe-file my-bug.cl", "Run a probe of your own as well"},
    {"info", "-l", "List the devices"},
    {"info", "--prop LOCAL_MEM -d 0:0", "Show what one device says of its local memory"},
    {"show", "pasted.txt", "Judge what clinfo or an application printed on another machine"},
    {"show", "report.json -o report.html", "Turn a saved report into a page"},
    {"show", "report.json --full", "Show every result and finding"},
    {"show", "report.json --finding long-loop --format markdown",
     "Write a bug report on one fault"},
    {"check", "--init", "Print a policy to start from"},
    {"check", "--init needs.json -o clprobe.toml", "Make a policy of a watched program's needs"},
    {"check", "--policy clprobe.toml --junit results.xml", "Gate a CI job on what a project needs"},
    {"check", "--baseline report.json", "Fail if anything has got worse since that report"},
    {"diff", "before.json after.json", "See what a driver update changed"},
    {"diff", "--devices works.txt fails.txt", "See why a program runs on only one of two GPUs"},
    {"diff", "--fleet reports/", "Find the machines that differ from the rest"},
    {"repro", "report.json --probe local-memory -o repro.c", "Write a C program for a bug report"},
    {"repro", "report.json --finding long-loop", "The same for a finding, by its id or subject"},
    {"kernel", "blur.cl", "Build a source on every device, and see whether its kernels fit"},
    {"kernel", "blur.cl --options=\"-DRADIUS=4 -Werror\"", "Build it as the application does"},
    {"kernel", "a.cl b.cl -I include -D RADIUS=4",
     "Check several files, each as a program of its own"},
    {"kernel", "blur.cl --for clinfo.txt", "See whether they fit the devices in someone's paste"},
    {"kernel", "blur.cl --target gfx906",
     "Build with AMD's or Intel's offline compiler, without a GPU"},
    {"watch", "-o needs.json -- python3 app.py", "Run a program, and say what it needs"},
    {"watch", "--for customer.txt -- ./app", "See whether it would fit a pasted device"},
    {"watch", "--sync --report audit.json -- ./app",
     "Pin a crash on a kernel and a measured limit"},
    {"watch", "--replay -- python3 app.py", "Find the kernel that gives wrong results, and why"},
    {"replay", "run.zip", "Judge what watch --record saved, on this machine or another"},
    {"replay", "run.zip --kernel blur --source fixed.cl", "Try a fix on the recorded data"},
    {"fuzz", "--time 300 --keep faults", "Search for five minutes, and save each fault"},
    {"fuzz", "-d gpu --seed 2", "Try other kernels, on the GPUs"},
    {"bench", "-d gpu --probe memory-spaces", "See whether local and constant memory are faster"},
    {"bench", "--probe function-calls", "See what a function call costs"},
    {"explain", "huge-constant-buffer", "Say what a finding means, and what to do"},
    {"explain", "-54", "Look up an error code, by its number or its name"},
    {"explain", "gentype", "Ask in your own words"},
    {"generate", "bash", "Print the completions for bash"},
    {"help", "check", "The same as clprobe check --help"},
    {"version", "", "The same as clprobe --version"},
};

}  // namespace

std::string Example::line() const {
  std::string typed = "clprobe";
  for (const std::string_view part : {command, arguments}) {
    if (!part.empty()) typed.append(" ").append(part);
  }
  return typed;
}

std::span<const Example> all_examples() { return kExamples; }

}  // namespace clprobe
