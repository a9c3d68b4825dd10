// The keys of reports, output and sweeps.
#include <fmt/ranges.h>

#include <string>
#include <utility>
#include <vector>

#include "model/case/cylindrical_axes.h"
#include "model/case/point_source.h"
#include "run/case_keys.h"

namespace lobatto::schema {
namespace {

KeyRule field() { return KeyRule(Kind::field); }

std::string default_fields(const Value& /*output*/, const Study& study) {
  return fmt::format("[{}]", fmt::join(study.default_fields, ", "));
}

KeyRule samples() {
  return record({
                    KeyRule(Kind::name).as("file", "A point file, relative to the case file."),
                    per_direction(constant()).as("from", "The first point of a line."),
                    per_direction(constant()).as("to", "The last.").only_with({"from"}).required(),
                    integer(1, 1e7).as("count", "How many, evenly spaced.").only_with({"from"}).by_default("101"),
                    point_scale_key(),
                    point_outside_key(),
                })
      .with_one_of({"file", "from"});
}

}  // namespace

KeyRule report_keys() {
  const KeyRule of_fields = record({
      field().as("probe", "A field's value at a point."),
      field().as("max", "A field's largest value, also between nodes, unaveraged."),
      field().as("min", "Its smallest."),
      field().as("mean", "Its integral divided by the volume, area or length."),
      field().as("integral", "Its integral."),
  });
  std::vector<std::string> on_fields = independent_keys(of_fields);
  on_fields.emplace_back("linearize");
  const KeyRule options = record({
      per_direction(constant()).as("at", "The point.").only_with({"probe"}).required(),
      groups().as("groups", "Where to look. Without it, the whole mesh.").only_with(on_fields),
      record({cylindrical_key().required()}).as("axes", "Turns the field's components.").only_with(on_fields),
      choice({"time"}).as("over", "Takes the extreme of all the steps so far.").only_with({"max", "min"}),
  });
  const KeyRule derived = record({
      KeyRule(Kind::name)
          .as("value", "An expression in the parameters and the reports before it.")
          .advising("Give an expression, such as (hot - 40) / power."),
  });
  KeyRule all = joined({of_fields, keys_of_physics(&PhysicsKeys::report), derived, options});
  const std::vector<std::string> kinds = independent_keys(all);
  return std::move(all).with_one_of(kinds);
}

KeyRule output_keys() {
  return record({
      KeyRule(Kind::either, {field(), list(field())})
          .as("fields", "What the files for ParaView hold. `[]` writes none.")
          .by_default("the main ones", default_fields)
          .free_to_change(),
      integer(1, 1e9)
          .as("every", "Writes the fields at every so many steps, and at the last.")
          .used_by(users_of_steps())
          .by_default("1")
          .free_to_change(),
      KeyRule(Kind::named, {samples()})
          .as("samples", "Each writes the fields at its points to `NAME.csv`.")
          .by_default("{}"),
      boolean().as("matrix", "Writes the assembled matrix to `matrix.mtx`.").by_default("false").free_to_change(),
  });
}

/// CaseSweep checks it, and each value is then validated by the rule of its key.
KeyRule sweep_keys() {
  return record({
      KeyRule(Kind::named, {list(KeyRule(Kind::name)).at_least(1)})
          .as("sweep", "Lists of values, by keys as for `--set`. Every combination is [solved](sweeps.md).")
          .free_to_change(),
  });
}

}  // namespace lobatto::schema
