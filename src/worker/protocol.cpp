#include "worker/protocol.h"

#include "model/json_codec.h"

namespace clprobe {
namespace {

constexpr int kDeepestMessage = 16;

template <class T>
std::optional<T> parse_line(std::string_view line) {
  const auto within_depth = [](int depth, JsonIn::parse_event_t /*event*/, JsonIn& /*parsed*/) {
    if (depth > kDeepestMessage) throw JsonShapeError("less nesting");
    return true;
  };
  try {
    T value;
    decode(JsonIn::parse(line, within_depth), value);
    return value;
  } catch (const JsonShapeError&) {
    return std::nullopt;
  } catch (const JsonIn::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string to_line(const Request& request) { return json_text(encode(request)) + "\n"; }
std::string to_line(const Message& message) { return json_text(encode(message)) + "\n"; }

std::optional<Request> parse_request(std::string_view line) { return parse_line<Request>(line); }
std::optional<Message> parse_message(std::string_view line) { return parse_line<Message>(line); }

void LineReader::feed(std::string_view bytes) {
  buffer_.erase(0, start_);
  searched_ -= start_;
  start_ = 0;
  buffer_ += bytes;
}

std::optional<std::string> LineReader::next_line() {
  const std::size_t end = std::min(buffer_.find('\n', searched_), buffer_.size());
  searched_ = end;
  if (end == buffer_.size() && end - start_ <= longest_) return std::nullopt;
  std::string line = buffer_.substr(start_, end - start_);
  start_ = searched_ = std::min(end + 1, buffer_.size());
  return line;
}

}  // namespace clprobe
