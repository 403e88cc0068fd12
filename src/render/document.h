#pragma once

// A view is built once, as a Document, and render/print.h prints it in each format. All text is
// foreign to the printers: whatever it holds, it comes out as text. In prose, `this` is code.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace clprobe::doc {

// How something reads at a glance. The names are classes in page.css.
enum class Tone { plain, faint, good, note, warning, error };
constexpr auto names_of(Tone /*tag*/) {
  return std::array{"plain", "faint", "good", "note", "warning", "error"};
}

// Prose.
struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
  bool strong = false;
};

// Lines that are not wrapped, so that they can be copied.
struct Code {
  std::string text;
  std::string language;
  bool is_log = false;  // it is only read, so a terminal does wrap it
};

// Shares are from 0 to 1. Markdown has no bars, so a figure must stand beside each.
struct Bar {
  double share = 0;
  Tone tone = Tone::note;
  std::optional<std::pair<double, double>> interval;
};

struct Cell {
  // NOLINTBEGIN(google-explicit-constructor): a row is written as a list of strings
  Cell(std::string words = {}, Tone how = Tone::plain) : text(std::move(words)), tone(how) {}
  Cell(const char* words) : text(words) {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;
  Tone tone = Tone::plain;
  bool is_prose = false;
  std::string hint;        // small print, in HTML only
  std::string link;        // an address of clprobe's own making, never a foreign one
  std::optional<Bar> bar;  // a terminal draws it only in a cell without text
};

inline Cell prose(std::string text, Tone tone = Tone::plain) {
  Cell cell(std::move(text), tone);
  cell.is_prose = true;
  return cell;
}

using Row = std::vector<Cell>;

struct Table {
  Row head;                          // may be empty
  std::vector<Row> rows;             // a row of one cell is a heading for those below it
  std::vector<std::size_t> figures;  // the columns that are aligned to the right
  bool last_is_spare = false;        // a narrow terminal may leave out the last column
  bool clipped = false;              // a terminal shows one line of each cell
  bool searchable = false;           // HTML gets a filter, and marks the rows whose cells differ
};

// Curves on a logarithmic scale. Only HTML draws them, so a table must hold the same figures.
struct Chart {
  struct Point {
    std::size_t x = 0;  // an index into `ticks`
    double y = 0;
    double low = 0;
    double high = 0;
    std::string label;
  };
  struct Curve {
    std::string name;
    std::vector<Point> points;
  };
  std::string title;
  std::vector<std::string> ticks;
  std::vector<std::size_t> steps;  // the ticks after which a line is drawn
  std::vector<Curve> curves;       // five at most
};

struct Block;
using Blocks = std::vector<Block>;

// A heading and what stands under it. One without blocks is not printed.
struct Section {
  std::string title;
  Blocks blocks;
  bool folded = false;  // in Markdown and HTML
};

// One remark, such as a finding: a word in its tone, a title beside it, and a body below.
struct Note {
  std::string label;
  Tone tone = Tone::plain;
  std::string title;
  Blocks blocks;
  bool folded = false;   // in HTML
  bool compact = false;  // a terminal puts no empty lines around it
};

struct Block {
  template <class Part>
  requires(!std::is_same_v<Part, Block>) Block(Part value)
      : part(std::move(value)) {}  // NOLINT(google-explicit-constructor)

  std::variant<Paragraph, Code, Table, Chart, Section, Note> part;
};

inline void append(Blocks& blocks, Blocks more) {
  for (Block& block : more) blocks.push_back(std::move(block));
}

struct Document {
  std::string title;  // a terminal does not print it
  Blocks blocks;
};

}  // namespace clprobe::doc
