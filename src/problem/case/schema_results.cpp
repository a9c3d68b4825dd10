// The keys of reports and output.
#include "problem/case/schema_parts.h"

namespace lobatto {

std::vector<std::string> field_names(const Study& study) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name, const std::vector<std::string>& suffixes) {
    for (const std::string& suffix : suffixes) names.push_back(name + suffix);
  };
  const std::vector<std::string> vector{"", "_x", "_y", "_z", "_magnitude"};
  if (study.analysis == "fit") return {"value"};
  if (study.physics == "heat") {
    add("temperature", {""});
    add("heat_flux", vector);
  } else if (study.physics == "maxwell") {
    add("potential", vector);
    add("flux_density", vector);
  } else {
    add("displacement", vector);
    for (const char* tensor : {"stress", "strain"}) add(tensor, {"", "_xx", "_yy", "_zz", "_xy", "_yz", "_xz"});
    add("von_mises", {""});
    add("principal", {"_1", "_2", "_3"});
  }
  return names;
}

std::vector<Study> studies_with_fields() { return {{"heat"}, {"elasticity"}, {"maxwell"}, {"heat", "fit"}}; }

}  // namespace lobatto

namespace lobatto::schema {
namespace {

KeyRule field() { return KeyRule(Kind::field); }

std::string default_fields(const Value& /*output*/, const Study& study) {
  if (study.analysis == "fit") return "[value]";
  if (study.physics == "heat") return "[temperature, heat_flux]";
  return study.physics == "maxwell" ? "[potential, flux_density]" : "[displacement, stress, von_mises]";
}

KeyRule samples() {
  return record({
                    KeyRule(Kind::name).as("file", "A point file, relative to the case file."),
                    per_direction(constant()).as("from", "The first point of a line."),
                    per_direction(constant()).as("to", "The last.").only_with({"from"}).required(),
                    integer(1, 1e7).as("count", "How many, evenly spaced.").only_with({"from"}).by_default("101"),
                    point_scale(),
                    point_outside(),
                })
      .with_one_of({"file", "from"});
}

}  // namespace

KeyRule report() {
  return record(
             {
                 field().as("probe", "A field's value at a point."),
                 field().as("max", "A field's largest value, also between nodes, unaveraged."),
                 field().as("min", "Its smallest."),
                 field().as("mean", "Its integral divided by the volume, area or length."),
                 field().as("integral", "Its integral."),
                 groups().as("heat_flow", "The heat that leaves the body through these groups.").for_physics({"heat"}),
                 groups().as("reaction", "The force of these supports on the body.").for_physics(solids()),
                 groups().as("moment", "Their moment.").for_physics(solids()),
                 groups().as("energy",
                             "Half the integral of k grad T . grad T, or the strain or magnetic energy, over these "
                             "groups or over `all`."),
                 per_direction(constant()).as("at", "The point.").only_with({"probe"}).required(),
                 per_direction(constant())
                     .as("about", "The point.")
                     .for_physics(solids())
                     .only_with({"moment"})
                     .required(),
                 groups()
                     .as("groups", "Where to look. Without it, the whole mesh.")
                     .only_with({"probe", "max", "min", "mean", "integral"}),
             })
      .with_one_of({"probe", "max", "min", "mean", "integral", "heat_flow", "reaction", "moment", "energy"});
}

KeyRule output() {
  return record({
      KeyRule(Kind::either, {field(), list(field())})
          .as("fields", "What the files for ParaView hold. `[]` writes none.")
          .by_default("the physics' main fields", default_fields),
      integer(1, 1e9)
          .as("every", "Writes the fields at every so many steps, and at the last.")
          .used_by({"transient", "hyperelasticity"})
          .by_default("1"),
      KeyRule(Kind::named, {samples()})
          .as("samples", "Each writes the fields at its points to `NAME.csv`.")
          .by_default("{}"),
      boolean().as("matrix", "Writes the assembled matrix to `matrix.mtx`.").by_default("false"),
  });
}

}  // namespace lobatto::schema
