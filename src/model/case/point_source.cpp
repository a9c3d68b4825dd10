#include "model/case/point_source.h"

#include "input/rule_words.h"

namespace lobatto {

KeyRule point_scale_key() {
  return schema::constant().above(0).as("scale", "Multiplies the points' coordinates.").by_default("1");
}

KeyRule point_outside_key() {
  return schema::choice({"error", "skip"})
      .as("outside", "What becomes of a point outside the mesh.")
      .by_default("error");
}

PointSource point_source_of(const Value& entry) {
  const Value* file = entry.find("file");
  return {file != nullptr ? file->place : entry.place, file != nullptr ? file->text : "", entry["scale"].number(),
          entry["outside"].text == "skip"};
}

}  // namespace lobatto
