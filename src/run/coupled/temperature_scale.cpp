#include "run/coupled/temperature_scale.h"

#include <fmt/core.h>

namespace lobatto {

void require_stated_temperatures(const Case& heat, const Case& user) {
  if (heat.analysis == Analysis::transient && !heat.time.initial)
    throw input_error(heat.time.place, "time.initial is missing, and the temperature itself is used, not just its rise",
                      "Add the temperature at the start to `time`, such as `initial: 20`.");
  for (const Value& entry : entries_of(heat.document, "points"))
    if (entry.find("conductance") != nullptr && entry.find("ambient") == nullptr && entry.find("file") == nullptr)
      throw input_error(entry.place, "this point has a conductance but no ambient, and the temperature itself is used",
                        "Add `ambient`, the temperature behind the conductance.");

  constexpr double coldest_plainly_kelvin = 250;
  if (heat.document.find("absolute_zero") != nullptr) return;
  for (const Value& material : entries_of(user.document, "materials"))
    if (const Value* reference = material.find("reference_temperature");
        reference && reference->expression().roughly({}) < coldest_plainly_kelvin)
      for (const Value& entry : entries_of(heat.document, "boundaries"))
        if (const Value* radiation = entry.find("radiation"))
          throw input_error(
              radiation->place,
              fmt::format("radiation needs the absolute temperature, and a reference_temperature of {} "
                          "could be in Celsius or in kelvin",
                          reference->text),
              "At the top level, add `absolute_zero: -273.15` for Celsius, or `absolute_zero: 0` for kelvin.");
}

}  // namespace lobatto
