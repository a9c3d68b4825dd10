#include "mesh/read/gmsh/other_formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/suggest.h"
#include "base/text.h"
#include "mesh/read/gmsh/records.h"

namespace lobatto::gmsh {
namespace {

constexpr std::string_view convert_it =
    "Convert it (gmsh FILE -save -o NEW.msh), or export it for Gmsh, Exodus II or Abaqus.";
constexpr std::string_view export_it = "Export it for Gmsh, Exodus II or Abaqus; meshio can convert many formats.";

struct OtherFormat {
  std::string_view extensions;
  std::string_view start;  ///< of its contents; empty if that does not tell
  std::string_view cause;
  std::string_view remedy;
};

constexpr OtherFormat other_formats[] = {
    {"", "ISO-10303", "this is a STEP geometry, not a mesh", "Give it the extension .step, and it is meshed."},
    {"", "DBRep_", "this is an OpenCASCADE geometry, not a mesh", "Give it the extension .brep, and it is meshed."},
    {".x_t .x_b .sat .sldprt .ipt .f3d .fcstd .dwg .dxf", "", "this is a CAD model, not a mesh",
     "Export it as STEP, and name that file."},
    {".stl .obj .ply .off", "", "this is a surface for graphics or printing, in a format that is not supported",
     "Mesh the body inside it with Gmsh, and name the .msh file."},
    {".vtk .unv .bdf .nas .mesh .p3d", "# vtk", "this mesh is in a format that is not supported", convert_it},
    {".vtu .xdmf .xmf .xml .cdb .k .su2 .cas .mphtxt .vol .frd .odb .cae .cub", "",
     "this mesh is in a format that is not supported", export_it},
    {".gz .zip .bz2 .xz", "\x1f\x8b", "this file is compressed", "Unpack it, and name the mesh that comes out."},
    {"", "(", "this is a Fluent mesh, which is not supported", export_it}};

}  // namespace

Error not_gmsh(const std::string& file, std::string_view text) {
  if (text.empty()) return input_error({file, 1}, "the mesh file is empty", save_again);
  if (text.size() <= 12 && std::string_view("$MeshFormat\r").starts_with(text))
    return input_error({file, 1}, "the file is cut off", save_again);
  if (text.starts_with("$NOD")) return input_error({file, 1}, "this is version 1 of Gmsh's format", save_again);
  const std::string extension = lower_case(std::filesystem::path(file).extension().string());
  for (const OtherFormat& format : other_formats) {
    const std::vector<std::string> known = split(format.extensions, ' ');
    if ((!extension.empty() && std::find(known.begin(), known.end(), extension) != known.end()) ||
        (!format.start.empty() && text.starts_with(format.start)))
      return input_error({file, 1}, format.cause, format.remedy);
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return input_error({file, 1}, "this file is in UTF-16",
                       "Save it as UTF-8; or, if it is an Abaqus file, name it .inp.");
  return input_error({file, 1}, "this is not a Gmsh mesh: it has no $MeshFormat section",
                     fmt::format("{} Exodus II and Abaqus .inp files are read too.", save_again));
}

}  // namespace lobatto::gmsh
