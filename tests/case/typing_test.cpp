#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "case/case_fixture.h"

namespace lobatto {
namespace {

using test::full_case;
using test::smallest_case;
using Typing = test::CaseFixture;
using BadCase = test::CaseFixture;

struct Fault {
  std::string text;
  int line;
  std::string words;
};

template <class Unit>
std::string encoded(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text)
    for (std::size_t i = 0; i < sizeof unit; ++i)
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
  return bytes;
}

TEST_F(Typing, AnyEncodingAndLineEnd) {
#define CASE_TEXT "\uFEFFmesh: {file: a}\r\nmaterials:\r  - conductivity: 1\r\n    groups: \u00e9\u20ac\U0001F525\r\n"
  std::vector<std::string> files{CASE_TEXT, CASE_TEXT "# 20 \xB0 in Latin-1\n"};
  for (const bool big_endian : {false, true})
    for (const int skipped : {0, 1}) {
      files.push_back(encoded(std::u16string_view(u"" CASE_TEXT).substr(skipped), big_endian));
      files.push_back(encoded(std::u32string_view(U"" CASE_TEXT).substr(skipped), big_endian));
    }
#undef CASE_TEXT
  for (const std::string& file : files) {
    const Located<std::string> group = names_of(&read(file).document["materials"].children.at(0)["groups"]).at(0);
    EXPECT_EQ(group.value, "\u00e9\u20ac\U0001F525");
    EXPECT_EQ(group.place.line, 4);
  }
}

TEST_F(Typing, OtherSpellingsOfOneCase) {
  const std::string expected = read(smallest_case + "output: {matrix: true}").completed_text;
  for (const std::string& text :
       {std::string(
            "MESH: {Box: {Cells: [2.0, +2], shape: QUAD}}\nMaterials: [{Conductivity: 1}]\noutput: {MATRIX: Yes}"),
        "%YAML 1.2\n---\n" + smallest_case + "output:\t{matrix: !!bool TRUE}\t# it's [so\n\t\n---\n",
        smallest_case + "output: {\n\t\"matrix\": true\n}\n...\n",
        smallest_case + "output: {<<: [{matrix: true}, {matrix: false}]}",
        smallest_case + "output: {<<: {Matrix: false}, matrix: true}"})
    EXPECT_EQ(read(text).completed_text, expected) << text;
  EXPECT_EQ(read(smallest_case + "exact: >\n  x > 0 ? 1\n  : 2 +\n  3\n").exact.at(0)({}), 5);
}

TEST_F(Typing, SlipsAreNamed) {
  const Fault faults[] = {{"degree: 2\n\nDegree: 3", 5, "duplicate key 'Degree', first given on line 3"},
                          {"parameters:\n  a: 1\n  a: 2", 5, "duplicate key 'a'"},
                          {"solver:\n\trtol: 0.1", 4, "tab"},
                          {"solver:\n  \trtol: 0.1", 4, "tab"},
                          {"solver:\n\u00a0 rtol: 0.1", 4, "no-break space"},
                          {"degree:\u00a02", 3, "no-break space"},
                          {"```", 3, "Markdown fence"},
                          {"solver:\n  rtol: 0,1", 4, "decimal comma"},
                          {"solver: {rtol: 1,5e-3}", 3, "'1,5e-3' has a decimal comma"},
                          {"parameters: {a: 1,5}", 3, "decimal comma"},
                          {"report: {a: {probe: temperature, at: [0,5, 0,5]}}", 3, "decimal comma"},
                          {"exact: x < 1 ? 2 : 3", 3, "without quotes"},
                          {"boundaries:\n- {groups: a, temperature: x < 1 ? 2 : 3}", 4, "without quotes"},
                          {"report:\n  a:\n    at:\n    - x < 1 ? 2 : 3", 6, "without quotes"},
                          {"boundaries:\n- {groups: a, temperature: max(x, y)}", 4, "put quotes around"},
                          {"solver: {rtol:0.1}", 3, "space after"},
                          {"solver:\n  rtol:0.1", 3, "space after"},
                          {"solver:\nrtol: 0.1", 4, "It belongs in solver"},
                          {"solver: {rtol: 0.1\n\ndegree: 2\nexact: x", 3, "not closed"},
                          {"exact: \"x\ndegree: 2\n", 3, "quote is never closed"},
                          {"exact: \"C:\\meshes\"", 3, "backslash"},
                          {"exact: *absent", 3, "&name"},
                          {"solver: &a {<<: *a}", 3, "inside the value that it refers to"},
                          {"solver: {<<: 1}", 3, "merges only maps"},
                          {"solver: !include other.yaml", 3, "tag"},
                          {"boundaries:\n  groups: a", 3, "Start each entry with '- '"},
                          {"boundaries:\n  -\n\n  # next\n  - {groups: a, power: 1}", 4, "cannot be empty"},
                          {"exact:\n\ndegree: 2", 3, "exact cannot be empty"},
                          {"boundaries: [{groups: entr\xE9, power: 1}]", 3, "UTF-8"},
                          {"\nexact: \x01", 4, "not plain text"},
                          {"---\ndegree: 2", 3, "second YAML document"}};
  for (const Fault& fault : faults) expect_refused(smallest_case + fault.text, fault.line, fault.words);
}

TEST_F(Typing, WhatIsNoCaseIsNamed) {
  expect_refused("", 1, "is empty");
  expect_refused("# nothing yet\n", 1, "is empty");
  expect_refused("- a\n- b", 1, "the case cannot be a list");
  expect_refused("$MeshFormat\n4.1 0 8\n", 0, "this is a mesh");
  expect_refused(",", 1, "error");
}

TEST_F(Typing, HugeInputIsRefused) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i)
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  expect_refused(bomb, 6, "aliases expanded");
  expect_refused("a: " + std::string(1'000'000, '['), 1, "nested more than");
  expect_refused(std::string(1'000'000, ',').insert(0, "["), 1, "the case is over the limit");
  std::string dashes;
  for (int i = 0; i < 100'000; ++i) dashes += "- ";
  expect_refused(dashes, 1, "nested more than");
  expect_refused(std::string(2'000'000, '#'), 0, "1 MiB");
}

TEST_F(Typing, RandomEditsAreRefusedOrRepeat) {
  std::mt19937 random(2);
  const std::string letters = " \t\n:,-?#&*!|>'\"[]{}()~.0ex\\";
  int accepted = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string text = full_case;
    for (int edit = 0; edit <= trial % 2; ++edit) {
      const std::size_t at = random() % text.size();
      const std::size_t removed = random() % 3;
      text.replace(at, removed, 1, letters[random() % letters.size()]);
    }
    SCOPED_TRACE(text);
    std::string completed;
    test::error_of([&] { completed = read(text).completed_text; });
    if (completed.empty()) continue;
    ++accepted;
    ASSERT_EQ(read(completed).completed_text, completed);
  }
  EXPECT_GT(accepted, 20);
}

TEST_F(BadCase, TopLevel) {
  const Fault faults[] = {
      {"times: {end: 1}", 3, "unknown key 'times'"},
      {"novelty: 1\nformat: 2", 4, "newer lobatto"},
      {"novelty: 1\nphysics: acoustics", 4, "physics cannot be 'acoustics'"},
      {"gravity: [0, -1]", 3, "gravity is not a key of heat"},
      {"boundaries: [{groups: a, voltage: 1}]", 3, "Set `physics:` to electric or electrostatic"},
      {"report: {a: {conductance: [a, b]}}", 3, "Set `physics:` to electric,"},
      {"physics: elasticity", 2, "conductivity is not a key of elasticity"},
      {"physics: maxwell\nanalysis: transient", 4, "no transient analysis of maxwell"},
      {"analysis: transient\ntime: {end: 1, step: 1}", 2, "needs density"},
      {"boundaries:\n- {groups: a, temperature: T}", 4, "cannot depend on the temperature"},
      {"analysis: transient", 1, "the case needs time"},
      {"degree: 13", 3, "from 1 to 12"},
      {"degree: 2.5", 3, "an integer"},
      {"degree: [2]", 3, "cannot be a list"},
      {"exact: .NaN", 3, "not finite"},
      {"solver: {rtol: 0}", 3, "solver.rtol must be above 0 and below 1"},
      {"solver: {max_iterations: 1e30}", 3, "an integer"},
      {"solver: {preconditioner: jacoby}", 3, "Did you mean 'jacobi'?"},
      {"solver: {deterministic: 2}", 3, "true or false"},
      {"parameters:\n  a: b\n  b: c + 1\n  c: 2 * b", 5, "runs through: b, c."},
      {"parameters: {a: a}", 3, "depends on itself"},
      {"parameters: {a: lenght, length: 1}", 3, "Did you mean 'length'?"},
      {"parameters: {T: 1}", 3, "already has a meaning"},
      {"parameters: {exp: 1}", 3, "already has a meaning"},
      {"parameters: {a-b: 1}", 3, "cannot name a parameter"},
      {"parameters: {a: 2 * x}", 3, "cannot vary"},
      {"parameters: {a: [1]}", 3, "cannot be a list"},
      {"boundaries:\n- groups: a", 4, "needs temperature, heat_flux, power, convection, radiation or"},
      {"boundaries:\n- temperature: 1", 4, "needs groups"},
      {"boundaries:\n- {groups: [], power: 1}", 4, "an empty list"},
      {"boundaries:\n- groups: a\n  power: 1\n  heat_flux: 1", 6, "both power and heat_flux"},
      {"boundaries:\n- groups: a\n  convection: {coefficient: 1}", 5, "convection needs ambient"},
      {"boundaries:\n- groups: a\n  convection: {coefficient: -1, ambient: 0}", 5, "at least 0"},
      {"report:\n  a: {probe: temperature}", 4, "report.a needs at"},
      {"report:\n  a: {max: temperature, at: [0]}", 4, "at goes only with probe"},
      {"report:\n  a: {max: temperature, min: temperature}", 4, "both max and min"},
      {"report:\n  a: {heat_flow: b, groups: c}", 4, "groups goes only with"},
      {"report:\n  a: {max: temprature}", 4, "Did you mean 'temperature'?"},
      {"output:\n  fields:\n  - temperature\n  - stress", 6, "cannot be 'stress'"}};
  for (const Fault& fault : faults) expect_refused(smallest_case + fault.text, fault.line, fault.words);
}

TEST_F(BadCase, AFeatureThatWeLackIsNoSlipInTyping) {
  const std::string solid = "physics: elasticity\nmesh: {file: a}\nmaterials: [{young: 1, poisson: 0}]\n";
  const std::pair<std::string, std::string> cases[] = {
      {solid + "creep: 1", "does not support creep"},
      {solid + "analysis: explicit", "does not support explicit dynamics"},
      {smallest_case + "solver: {tolerance: 0.1}", "There is one only in time."},
      {"mesh: {file: a}\nmaterials: [{conductivity: 1, emissivity: 1}]", "only in boundaries.radiation"}};
  for (const auto& entry : cases) {
    SCOPED_TRACE(entry.first);
    const std::string message = test::error_of([&] { read(entry.first); });
    EXPECT_THAT(message, testing::HasSubstr(entry.second));
    for (const char* false_hint : {"indentation", "Did you mean", "Set `physics:`"})
      EXPECT_THAT(message, testing::Not(testing::HasSubstr(false_hint)));
  }
}

TEST_F(BadCase, Materials) {
  const Fault faults[] = {{"source: 1", 3, "needs conductivity"},
                          {"conductivity: 1 - 1", 3, "conductivity must be above 0, but is 0"},
                          {"conductivity:\n  - 1\n  - -2", 5, "above 0"},
                          {"conductivity: [[1, 0], [0]]", 3, "square"},
                          {"conductivity: [[1, 0], 1]", 3, "cannot be '1'"},
                          {"conductivity: [[1, 0], [0, -1]]", 3, "positive definite"},
                          {"conductivity: {table: [[1, 1], [1, 2]]}", 3, "Sort the rows by rising T"},
                          {"conductivity: {table: [[1, 1], [2, 0]]}", 3, "must be above 0"},
                          {"conductivity: {table: [[1, 1], [2]]}", 3, "a list of 2 entries"},
                          {"conductivity: {table: []}", 3, "an empty list"},
                          {"conductivity: {table: [[0, 1]], of: x}", 3, "cannot be of 'x'"},
                          {"conductivity: 1\n  reaction: -1", 4, "at least 0"},
                          {"conductivity: 1\n  power: x", 4, "use source"},
                          {"conductivity: 1\n  power: 1\n  source: 1", 5, "both power and source"},
                          {"conductivity: 1\n  young: 1", 4, "Set `physics:` to elasticity or hyperelasticity"}};
  for (const Fault& fault : faults)
    expect_refused("mesh: {file: a}\nmaterials:\n- " + fault.text, fault.line, fault.words);
}

TEST_F(BadCase, Meshes) {
  const Fault faults[] = {{"", 1, "the case needs mesh"},
                          {"mesh: a.msh", 2, "with keys among: file, size, box"},
                          {"mesh: {scale: 1}", 2, "needs file or box"},
                          {"mesh: {file: a, scale: -1}", 2, "above 0"},
                          {"mesh: {box: {cells: [1, 1, 1, 1]}}", 2, "has 4 entries"},
                          {"mesh: {box: {cells: [1, 0]}}", 2, "cannot be '0'"},
                          {"mesh:\n  box:\n    cells: [1, 1]\n    upper: [1]", 5, "makes the box 2D"}};
  for (const Fault& fault : faults)
    expect_refused("materials: [{conductivity: 1}]\n" + fault.text, fault.line, fault.words);
}

}  // namespace
}  // namespace lobatto
