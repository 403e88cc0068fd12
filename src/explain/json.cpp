#include <string>

#include "explain/views.h"
#include "model/json_codec.h"

namespace clprobe {

std::string explanation_json(const Explanation& explanation) {
  JsonOut json{{"topics", JsonOut::array()}, {"related", JsonOut::array()}};
  for (const Topic* topic : explanation.answers) {
    json["topics"].push_back(encode(*topic));
    for (const Topic* one : case_topics(*topic)) json["topics"].push_back(encode(*one));
  }
  for (const Topic* topic : explanation.related) json["related"].push_back(encode(*topic));
  return json_text(json, 2) + "\n";
}

}  // namespace clprobe
