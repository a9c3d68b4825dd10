#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "expression/parser.h"
#include "input/schema.h"

namespace lobatto {
namespace {

using Kind = KeyRule::Kind;

constexpr std::string_view introduction = R"page(# Case reference

<!-- Generated: lobatto schema --markdown > docs/case-reference.md -->

A case is one YAML document. Any key that is not on this page is an error. `lobatto schema` prints the same rules as a
JSON Schema, for editors.

- Keys and choices may be in any letter case. The names of groups, parameters and reports keep theirs.
- A meaning that starts with names in brackets is for those physics or analyses.
- A group is a name or number in the mesh file, or a name under `mesh.groups`. `boundary` is all the outer faces, unless the mesh defines that name.
- Units are your own, and must be consistent. Results in 2D are per unit thickness, unless they are axisymmetric.
- The file may be UTF-8, UTF-16 or UTF-32, of up to 1 MiB. Anchors, aliases and `<<` merge keys work.

)page";

constexpr std::string_view on_expressions = R"page(## Expressions

Wherever a table says "a number", an expression in `pi` and the parameters will do. Where it says "a number or
expression", `x`, `y` and `z` may appear too, and in a transient analysis the time `t`. Materials and loads
may use the temperature `T` where their row says so.

A table may stand for any expression: `{{table: [[20, 50], [400, 42]]}}` is one of `T`, and
`{{table: [[0, 0], [10, 1]], of: t}}` one of time. It is linear between its rows, and constant beyond them.
A table of time repeats if it has a `period`: `{{table: [[0, 0], [1, 50], [2, 0]], of: t, period: 10}}`. Its rows then lie
from 0 to the period.

`{{from: FOLDER, field: NAME}}` may stand for one too. It is [a field of another run](coupling.md#fields-of-another-run), on
any mesh. In a stage, an expression may also name [the fields of earlier stages](coupling.md#fields-of-earlier-stages).

| From loosest to tightest | Notes |
|---|---|
| `a ? b : c` | `b` if `a` is not 0, else `c`. Only that branch is evaluated. |
| `<` `<=` `>` `>=` `==` `!=` | 1 or 0. They do not chain: write `(0 < x) * (x < 1)`. |
| `+` `-` | |
| `*` `/` | `1/2` is 0.5. |
| `-a` | `-x^2` is `-(x^2)`. |
| `^` | `2^3^2` is `2^(3^2)`. |

The functions are `{}`.
Angles are in radians, `log` is natural, `atan2` takes `(y, x)`, and `min` and `max` take two or more arguments.
`mod(a, b)` is `a - b * floor(a / b)`, so `mod(t, 10) < 1` is 1 for the first tenth of each cycle. Numbers
may be written `1e-3`, `1.E-3` or `1d-3`.

YAML needs quotes around `"a ? b : c"` and, inside `[ ]` or `{{ }}`, around an expression with a comma.

)page";

constexpr std::string_view on_overrides = R"page(## Changing a case from the command line

`lobatto run CASE.yaml --set KEY=VALUE` acts as if the file said so. It may be repeated, and `VALUE` is YAML.

| Option | Effect |
|---|---|
| `--set solver.rtol=1e-10` | Sets a key, and makes `solver` if it is missing. |
| `--set 'mesh.box.cells=[16, 16]'` | Replaces a list or a map as a whole. |
| `--set materials.0.conductivity=5` | Lists count from 0. The index one past the end adds an entry. |
| `--set stages.warm.degree=3` | A [stage](stages.md) goes by its name, or by its index. |
| `--set exact=null` | Removes a key or an entry. |
)page";

std::vector<std::string> as_code(std::vector<std::string> names) {
  for (std::string& name : names) name = fmt::format("`{}`", name);
  return names;
}

std::string default_in_words(const KeyRule& rule) {
  if (rule.is_required) return "required";
  if (!rule.requirers.empty()) return "required for " + one_of(as_code(rule.requirers));
  if (rule.may_be_blank()) return "";
  return rule.has_fixed_default() ? fmt::format("`{}`", rule.default_text) : rule.default_text;
}

std::string row_of(const KeyRule& rule) {
  std::string meaning = rule.description;
  const std::vector<std::string>& scope = rule.users.empty() ? rule.physics : rule.users;
  if (!scope.empty()) meaning = fmt::format("({}) {}", listed(scope), meaning);
  if ((rule.kind == Kind::either ? rule.parts.front() : rule).takes_temperature) meaning += " May use `T`.";
  if (!rule.companions.empty()) meaning += fmt::format(" Goes with {}.", one_of(as_code(rule.companions)));
  return fmt::format("| `{}` | {} | {} | {} |\n", rule.key, rule.in_words(), default_in_words(rule), meaning);
}

/// The record's keys. A key that several physics declare alike is listed once.
std::vector<KeyRule> distinct_parts(const KeyRule& record) {
  const auto row_without_physics = [](KeyRule rule) {
    rule.physics.clear();
    return row_of(rule);
  };
  std::vector<KeyRule> parts;
  for (const KeyRule& part : record.parts) {
    const auto same = std::find_if(parts.begin(), parts.end(), [&](const KeyRule& other) {
      return other.key == part.key && row_without_physics(other) == row_without_physics(part);
    });
    if (same == parts.end())
      parts.push_back(part);
    else
      same->physics.insert(same->physics.end(), part.physics.begin(), part.physics.end());
  }
  return parts;
}

/// A section for each record at or below `rule`.
void add_sections(std::string& page, const KeyRule& rule, const std::string& path) {
  if (rule.kind == Kind::list) add_sections(page, rule.parts.front(), path + ".N");
  if (rule.kind == Kind::named) add_sections(page, rule.parts.front(), path + ".NAME");
  if (rule.kind != Kind::record) return;
  page += path.empty() ? "## Top level\n\n" : fmt::format("## `{}`\n\n", path);
  for (const KeyRule::KeySet& set : rule.key_sets)
    page += fmt::format("Give {} one of {}.\n\n",
                        !set.needed     ? "at most"
                        : set.exclusive ? "exactly"
                                        : "at least",
                        listed(as_code(set.keys)));
  page += "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
  const std::vector<KeyRule> parts = distinct_parts(rule);
  for (const KeyRule& part : parts) page += row_of(part);
  page += "\n";
  for (const KeyRule& part : parts) add_sections(page, part, path.empty() ? part.key : path + "." + part.key);
}

std::string analyses_section(const Schema& schema) {
  std::string section = "## Analyses\n\n| Physics | Analyses |\n|---|---|\n";
  std::set<std::string> known;
  for (const Study& first : schema.studies) {
    const std::string& physics = first.physics;
    if (!known.insert(physics).second) continue;
    std::vector<std::string> analyses;
    for (const Study& study : schema.studies)
      if (study.physics == physics) analyses.push_back(study.analysis);
    section += fmt::format("| {} | {} |\n", physics, listed(as_code(analyses)));
  }
  return section + "\n";
}

/// A row for each physics, and for each analysis that has other fields than the rest of its physics.
std::string fields_section(const Schema& schema) {
  std::string section = "## Fields\n\n| Of | Names | Written by default |\n|---|---|---|\n";
  std::set<std::string> physics;
  std::set<std::pair<std::string, std::vector<std::string>>> known;
  for (const Study& study : schema.studies) {
    if (!study.parts.empty() || !known.emplace(study.physics, study.fields).second) continue;
    section += fmt::format("| {} | {} | {} |\n", physics.insert(study.physics).second ? study.physics : study.analysis,
                           listed(as_code(study.fields)), listed(as_code(study.default_fields)));
  }
  return section + "\n";
}

}  // namespace

std::string reference_page(const Schema& schema) {
  std::string page(introduction);
  add_sections(page, schema.keys, "");
  page += analyses_section(schema) + fields_section(schema);
  return page.append(fmt::format(on_expressions, listed(function_names()))).append(on_overrides);
}

}  // namespace lobatto
