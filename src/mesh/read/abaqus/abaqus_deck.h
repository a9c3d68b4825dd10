#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "mesh/read/abaqus/abaqus_lines.h"
#include "mesh/read/abaqus/abaqus_model.h"

namespace lobatto::foreign {

/// An Abaqus file that is being read.
struct AbaqusDeck {
  AbaqusDeck(const std::string& file, const Place& named_at) : in(file, named_at) {}

  AbaqusLines in;
  AbaqusModel whole;
  AbaqusModel* scope = &whole;                  ///< the part or instance that is open, or else the whole
  std::map<std::string, std::int64_t> offsets;  ///< of the instances' numbers
  std::int64_t own_offset = 0;                  ///< of what an assembly has outside them
  std::int64_t entities = 0;                    ///< nodes and elements
  std::int64_t members = 0;                     ///< of sets
  std::set<std::string> passed_over;

  /// What is added to the numbers under this keyword.
  std::int64_t offset_for(const Keyword& keyword) const;

  /// A number, NAME.NUMBER in an instance, or else the name of a set.
  struct Reference {
    std::int64_t number = 0;
    std::string set;
  };
  Reference reference_in(std::size_t field, const Keyword& keyword) const;

  /// Ranges, sets of sets and instances could make a short file fill any memory.
  void charge(std::int64_t more_members, const Place& place);
};

/// It is made if it is new.
AbaqusModel::Set& set_named(AbaqusModel::Sets& sets, const std::string& name, const Place& place);

// These read the data lines of *NSET or *ELSET, of *SURFACE, and of a section.
void read_set(AbaqusDeck& deck, const Keyword& keyword);
void read_surface(AbaqusDeck& deck, const Keyword& keyword);
void read_section(AbaqusDeck& deck, const Keyword& keyword);

/// Refuses a body whose sections make it other than its cells, each of unit thickness, or of one thickness.
void check_sections(const AbaqusModel& model, const MeshSource& source);

}  // namespace lobatto::foreign
