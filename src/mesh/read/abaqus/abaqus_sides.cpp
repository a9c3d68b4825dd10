#include "mesh/read/abaqus/abaqus_sides.h"

#include <fmt/core.h>

#include <charconv>

namespace lobatto::foreign {
namespace {

/// 0 unless the label is `prefix` and a number.
int number_after(std::string_view prefix, const std::string& label) {
  int number = 0;
  const char* end = label.data() + label.size();
  return label.starts_with(prefix) && std::from_chars(label.data() + prefix.size(), end, number).ptr == end ? number
                                                                                                            : 0;
}

}  // namespace

SideLabel side_label(const std::string& label, const AbaqusType& type) {
  using Family = AbaqusType::Family;
  using Kind = SideLabel::Kind;
  const auto side = [&](int number) {
    return number >= 1 && number <= type.layout.value().sides() ? SideLabel{Kind::side, number} : SideLabel{};
  };
  const int face = number_after("s", label);
  const int edge = number_after("e", label);
  if (label == "interior") return {Kind::unsupported};
  if (type.family == Family::solid) {
    if (edge > 0 || label == "edge") return {Kind::unsupported};
    return label.empty() ? SideLabel{Kind::free_sides} : side(face);
  }
  if (label == "spos" || label == "sneg" || label == "sp" || label == "sn") return {Kind::element};
  if (type.family == Family::beam || type.family == Family::link) {
    // CalculiX numbers the long faces of the brick that it makes of a beam.
    const bool is_long_face = type.family == Family::beam && face > 0 && face != 4 && face < 6;
    if (label.empty() || label == "edge" || is_long_face) return {Kind::element};
    return side(face + edge + number_after("end", label));
  }
  if (label == "edge" || (label.empty() && type.family == Family::plane)) return {Kind::free_sides};
  if (type.family == Family::plane || edge > 0) return side(face + edge);
  // In CalculiX, a shell's two faces come before its edges.
  return label.empty() || face == 1 || face == 2 ? SideLabel{Kind::element} : side(face - 2);
}

std::string side_labels(const AbaqusType& type) {
  const ElementLayout& layout = type.layout.value();
  if (layout.dimension() == 1) return "END1, END2 or no label";
  return type.family == AbaqusType::Family::shell ? fmt::format("SPOS, SNEG, EDGE, or E1 to E{}", layout.sides())
                                                  : fmt::format("S1 to S{}", layout.sides());
}

}  // namespace lobatto::foreign
