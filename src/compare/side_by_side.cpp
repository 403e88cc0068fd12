#include "compare/side_by_side.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "cases/registry.h"
#include "compare/changes.h"
#include "compare/evidence.h"
#include "fit/resources.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

// One device's value in a row.
struct Cell {
  std::string text;            // empty where it is unknown
  const Fact* fact = nullptr;  // null where the text says all
  bool fails = false;
};

struct Row {
  DifferenceKind kind;
  std::string subject;
  std::vector<Cell> cells;
  Impact impact = Impact::cosmetic;  // of its worst fault
  bool only_if_failing = false;

  void note_fault(Impact of_fault) {
    kind = DifferenceKind::fault;
    impact = std::max(impact, of_fault);
  }

  // What a device does not tell is no difference, unless another fails there.
  bool differs() const {
    for (const Cell& one : cells) {
      for (const Cell& other : cells) {
        if (one.fails != other.fails) return true;
        if (one.text.empty() || other.text.empty() || (only_if_failing && !one.fails)) continue;
        const bool has_facts = one.fact != nullptr && other.fact != nullptr;
        if (has_facts ? differ(*one.fact, *other.fact) : one.text != other.text) return true;
      }
    }
    return false;
  }
};

class Rows {
 public:
  explicit Rows(std::size_t columns) : columns_(columns) {}

  Row& put(DifferenceKind kind, const std::string& subject, std::size_t column, Cell cell) {
    const auto [entry, is_new] = index_of_.try_emplace(subject, rows_.size());
    if (is_new) rows_.push_back({kind, subject, std::vector<Cell>(columns_)});
    rows_[entry->second].cells[column] = std::move(cell);
    return rows_[entry->second];
  }

  // For a device that is known to have nothing but what it has put there.
  void fill(DifferenceKind kind, std::size_t column, const std::string& text) {
    for (Row& row : rows_) {
      if (row.kind == kind && row.cells[column].text.empty()) row.cells[column].text = text;
    }
  }

  std::vector<DeviceDifference> differences() && {
    std::erase_if(rows_, [](const Row& row) { return !row.differs(); });
    std::stable_sort(rows_.begin(), rows_.end(), [](const Row& a, const Row& b) {
      return std::tie(a.kind, b.impact) < std::tie(b.kind, a.impact);
    });
    std::vector<DeviceDifference> all;
    for (const Row& row : rows_) {
      all.push_back({row.kind, row.subject});
      // Where it fails on every device, the values must tell the failures apart.
      const bool all_fail = std::ranges::all_of(row.cells, &Cell::fails);
      for (const Cell& cell : row.cells) {
        const bool says_how = all_fail && cell.fact != nullptr && cell.fact->failure;
        all.back().values.push_back(
            says_how ? fmt::format("{}: {}", cell.text, describe(*cell.fact->failure)) : cell.text);
        all.back().fails.push_back(cell.fails);
      }
    }
    return all;
  }

 private:
  std::size_t columns_;
  std::vector<Row> rows_;
  std::map<std::string, std::size_t> index_of_;
};

struct Column {
  std::size_t index;
  const Device& device;
  Facts facts;
};

// A limit is its reported figure, unless a probe found less.
void add_limit_rows(Rows& rows, const Column& column) {
  std::vector<ProbeInfo> probes{*known_probe("total-memory")};
  probes.front().id = "global-memory";
  for (const LimitProbe& probe : limit_probes()) {
    if (!probe.info.beyond_only) probes.push_back(probe.info);
  }
  for (const ResourceInfo* limit : reported_limits()) {
    if (limit->probes.empty()) probes.push_back(limit->probe_infos.front());
  }
  std::set<std::string> figures;
  for (const ProbeInfo& probe : probes) {
    const KnownLimit known = known_limit(probe, column.device);
    const bool is_fault = has_fault(column.device, probe.id);
    Cell cell;
    if (known.ends_early && known.failure != nullptr && (known.tried == Tried::fully || is_fault)) {
      cell = {known.works > 0 ? "fails past " + short_figure(known.works, probe.unit) : "broken",
              find_fact(column.facts, FactKind::size, probe.id), true};
    } else if (known.reported) {
      cell = {(known.rounding > 0 ? "about " : "") + short_figure(*known.reported, probe.unit),
              find_fact(column.facts, FactKind::figure, figure_subject(probe))};
    }
    Row& row = rows.put(DifferenceKind::limit, std::string(probe.id), column.index, cell);
    if (cell.fails && is_fault) row.note_fault(Impact::common);
    row.only_if_failing = !figures.insert(figure_subject(probe)).second;  // a second probe of it
  }
}

// A broken case has a row of its own, and then its probe needs none.
void add_feature_rows(Rows& rows, const Column& column) {
  for (const FeatureResult& feature : column.device.features) {
    const auto put_result = [&](const std::string& id, bool fails, Impact impact) -> Row* {
      const Fact* fact = find_fact(column.facts, FactKind::feature, id);
      if (fact == nullptr || fact->tried != Tried::fully) return nullptr;
      Row& row = rows.put(DifferenceKind::feature, id, column.index, {fact->text, fact, fails});
      if (fails) row.note_fault(impact);
      return &row;
    };
    bool is_told = false;
    for (const CaseResult& one : feature.cases) {
      const bool fails = one.result == Support::broken;
      if (Row* row = put_result(one.id, fails, one.impact)) row->only_if_failing = true;
      is_told = is_told || fails;
    }
    Row* row =
        put_result(feature.probe, feature.result == Support::broken && !is_told, Impact::common);
    if (row != nullptr && is_told) row->only_if_failing = true;
  }
}

void add_property_rows(Rows& rows, const Column& column) {
  // Neither value is the better one, but a program may depend on either.
  constexpr std::array<std::string_view, 4> kNeeded{"CL_DEVICE_ADDRESS_BITS",
                                                    "CL_DEVICE_ENDIAN_LITTLE", "CL_DEVICE_PROFILE",
                                                    "CL_DEVICE_MEM_BASE_ADDR_ALIGN"};
  for (const Fact* fact : column.facts) {
    const std::string& name = fact->subject;
    if (fact->kind == FactKind::version) {
      rows.put(DifferenceKind::feature, name == "opencl" ? "OpenCL" : "OpenCL C", column.index,
               {fact->text, fact});
    } else if (fact->items && fact->kind != FactKind::property) {
      for (const std::string& item : *fact->items)
        rows.put(DifferenceKind::extension, item, column.index, {"yes"});
    } else if ((fact->kind == FactKind::property || fact->kind == FactKind::feature) &&
               name.starts_with("CL_DEVICE_") && name != "CL_DEVICE_NAME") {
      const bool is_needed = fact->kind == FactKind::feature || contains(kNeeded, name);
      const std::string text = fact->items ? join(*fact->items, ", ") : fact->text;
      rows.put(is_needed ? DifferenceKind::feature : DifferenceKind::property, name, column.index,
               {text.empty() ? "none" : text, fact->items ? nullptr : fact});
    }
  }
}

// Those of probes show in the probes' own rows.
void add_finding_rows(Rows& rows, const Column& column) {
  const Device& device = column.device;
  for (const Finding& finding : device.findings) {
    const bool is_of_probe =
        device.limit(finding.subject) != nullptr || device.feature(finding.subject) != nullptr;
    const bool is_of_figure = find_fact(column.facts, FactKind::figure, finding.subject) != nullptr;
    if (finding.impact == Impact::common && !is_of_probe &&
        (finding.severity > Severity::note || is_of_figure)) {
      rows.put(DifferenceKind::finding, finding.id, column.index,
               {std::string(name_of(finding.severity))});
    }
  }
}

}  // namespace

DeviceComparison compare_devices(const std::vector<std::pair<std::string, Report>>& reports) {
  DeviceComparison comparison;
  FactStore store;
  std::vector<Column> columns;
  for (const auto& [file, report] : reports) {
    for (const Platform& platform : report.platforms) {
      for (const Device& device : platform.devices) {
        columns.push_back({columns.size(), device, store.facts_of(platform, device)});
        comparison.devices.push_back(
            {file, device.id, device.name, platform.name,
             std::string(trim(device.properties.text("CL_DRIVER_VERSION").value_or(""))),
             is_probed(device)});
      }
    }
  }
  Rows rows(columns.size());
  for (const Column& column : columns) {
    for (const auto add : {add_limit_rows, add_feature_rows, add_property_rows, add_finding_rows})
      add(rows, column);
  }
  for (const Column& column : columns) {
    rows.fill(DifferenceKind::finding, column.index, "none");
    if (!extensions(column.device.properties).empty())
      rows.fill(DifferenceKind::extension, column.index, "no");
  }
  comparison.differences = std::move(rows).differences();
  comparison.matters = !comparison.differences.empty() &&
                       comparison.differences.front().kind != DifferenceKind::property;
  return comparison;
}

}  // namespace clprobe
