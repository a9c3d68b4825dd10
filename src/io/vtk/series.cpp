#include "io/vtk/series.h"

#include <fmt/core.h>

namespace lobatto::vtk {

std::string series_text(std::span<const Frame> frames) {
  std::string text = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  for (const Frame& frame : frames)
    text += fmt::format("  <DataSet timestep=\"{}\" file=\"{}\"/>\n", frame.time, frame.file);
  return text + "</Collection>\n</VTKFile>\n";
}

}  // namespace lobatto::vtk
