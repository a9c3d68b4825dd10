#include "backends/gpu/block_shapes.h"

namespace lobatto {
namespace {

// From `lobatto bench --tune` at 6 to 10 million DoFs on an H100 and an H200.
// After the "=" come the members of BlockShape; the last two may be left out.
constexpr std::string_view sm_90 = R"(
AffineDiffusion<3, 1, false> double 3D 3 3 3 = 21 8 1 0 0 2 64
AffineDiffusion<3, 1, false> double 3D 4 4 4 = 16 8 1 0 0 2 64
AffineDiffusion<3, 1, false> double 3D 5 5 5 = 10 5 1 0 0 2 128
AffineDiffusion<3, 1, false> double 3D 6 6 6 = 3 8 1 0 0
AffineDiffusion<3, 1, false> double 3D 7 7 7 = 3 4 1 0 0
AffineDiffusion<3, 1, false> double 3D 8 8 8 = 2 5 0 0 0
AffineDiffusion<3, 1, false> double 3D 9 9 9 = 1 6 0 0 0
AffineDiffusion<3, 1, false> float 3D 3 3 3 = 14 12 0 0 0
AffineDiffusion<3, 1, false> float 3D 4 4 4 = 6 14 0 0 0
AffineDiffusion<3, 1, false> float 3D 5 5 5 = 5 10 0 0 0
AffineDiffusion<3, 1, false> float 3D 6 6 6 = 7 4 1 0 0
AffineDiffusion<3, 1, false> float 3D 7 7 7 = 3 7 0 0 0
AffineDiffusion<3, 1, false> float 3D 8 8 8 = 2 9 0 0 0
AffineDiffusion<3, 1, false> float 3D 9 9 9 = 1 10 0 0 0
MooneyRivlinTangent double 3D 4 4 4 = 4 3 1 1 0
MooneyRivlinTangent float 3D 4 4 4 = 4 7 1 1 0
NeoHookeanTangent double 3D 4 4 4 = 4 4 1 1 0
NeoHookeanTangent float 3D 4 4 4 = 4 10 0 0 0
NeoHookeanTangent float 3D 4 5 4 = 5 4 0 0 0
StoredDiffusion<3, 1, false> double 3D 3 4 3 = 4 14 0 0 0
StoredDiffusion<3, 1, false> double 3D 4 5 4 = 5 4 0 0 0
StoredDiffusion<3, 1, false> double 3D 5 6 5 = 1 12 1 1 0
StoredDiffusion<3, 1, false> double 3D 6 7 6 = 1 10 0 0 0
StoredDiffusion<3, 1, false> double 3D 7 8 7 = 1 8 0 0 0
StoredDiffusion<3, 1, false> double 3D 8 9 8 = 1 4 1 1 0
StoredDiffusion<3, 1, false> double 3D 9 10 9 = 1 3 1 1 0
StoredDiffusion<3, 1, false> float 3D 3 3 3 = 7 16 0 0 0
StoredDiffusion<3, 1, false> float 3D 3 4 3 = 6 9 0 0 0
StoredDiffusion<3, 1, false> float 3D 4 4 4 = 4 14 0 0 0
StoredDiffusion<3, 1, false> float 3D 4 5 4 = 5 7 0 0 0
StoredDiffusion<3, 1, false> float 3D 5 5 5 = 5 7 0 0 0
StoredDiffusion<3, 1, false> float 3D 5 6 5 = 3 10 1 1 0
StoredDiffusion<3, 1, false> float 3D 6 6 6 = 3 9 1 1 0
StoredDiffusion<3, 1, false> float 3D 6 7 6 = 1 16 0 0 0
StoredDiffusion<3, 1, false> float 3D 7 7 7 = 1 18 0 0 0
StoredDiffusion<3, 1, false> float 3D 7 8 7 = 1 12 0 0 0
StoredDiffusion<3, 1, false> float 3D 8 8 8 = 1 12 0 0 0
StoredDiffusion<3, 1, false> float 3D 8 9 8 = 1 8 0 0 0
StoredDiffusion<3, 1, false> float 3D 9 10 9 = 1 6 1 1 0
StoredDiffusion<3, 1, false> float 3D 9 9 9 = 1 8 0 0 0
StoredMass<1> double 3D 3 4 3 = 4 22 0 0 0
StoredMass<1> double 3D 4 5 4 = 5 11 0 0 0
StoredMass<1> double 3D 5 6 5 = 5 8 0 0 0
StoredMass<1> double 3D 6 7 6 = 1 20 0 0 0
StoredMass<1> double 3D 7 8 7 = 1 24 0 0 0
StoredMass<1> double 3D 8 9 8 = 1 12 0 0 0
StoredMass<1> double 3D 9 10 9 = 1 8 0 0 0
StoredMass<3> double 3D 3 4 3 = 4 24 0 0 0
StoredMass<3> double 3D 4 5 4 = 5 7 0 0 0
StoredMass<3> double 3D 5 6 5 = 2 13 0 0 0
StoredMass<3> double 3D 6 7 6 = 1 18 0 0 0
StoredMass<3> double 3D 7 8 7 = 1 14 0 0 0
StoredMass<3> double 3D 8 9 8 = 2 3 0 0 0
StoredMass<3> double 3D 9 10 9 = 1 5 1 1 0
TrilinearDiffusion<1, false> double 3D 3 3 3 = 14 7 1 0 0
TrilinearDiffusion<1, false> double 3D 3 4 3 = 32 5 0 0 0 2 128
TrilinearDiffusion<1, false> double 3D 4 4 4 = 8 7 1 0 0
TrilinearDiffusion<1, false> double 3D 4 5 4 = 16 5 0 0 0 2 128
TrilinearDiffusion<1, false> double 3D 5 5 5 = 5 5 0 0 0
TrilinearDiffusion<1, false> double 3D 5 6 5 = 12 4 0 0 0 2 128
TrilinearDiffusion<1, false> double 3D 6 6 6 = 3 5 1 0 0
TrilinearDiffusion<1, false> double 3D 6 7 6 = 10 3 1 0 0 2 128
TrilinearDiffusion<1, false> double 3D 7 7 7 = 3 4 1 0 0
TrilinearDiffusion<1, false> double 3D 7 8 7 = 1 8 1 0 0 1 64
TrilinearDiffusion<1, false> double 3D 8 8 8 = 1 10 1 0 0
TrilinearDiffusion<1, false> double 3D 8 9 8 = 3 4 1 0 0 1 128
TrilinearDiffusion<1, false> double 3D 9 10 9 = 5 2 1 0 0 1 256
TrilinearDiffusion<1, false> double 3D 9 9 9 = 1 5 1 0 0
TrilinearDiffusion<1, false> float 3D 3 3 3 = 42 8 1 0 0 2 128
TrilinearDiffusion<1, false> float 3D 3 4 3 = 40 8 1 0 0 2 128
TrilinearDiffusion<1, false> float 3D 4 4 4 = 16 10 1 0 0 2 128
TrilinearDiffusion<1, false> float 3D 4 5 4 = 16 8 0 0 0 2 128
TrilinearDiffusion<1, false> float 3D 5 5 5 = 5 8 0 0 0
TrilinearDiffusion<1, false> float 3D 5 6 5 = 12 6 0 0 0 2 128
TrilinearDiffusion<1, false> float 3D 6 6 6 = 7 5 1 0 0
TrilinearDiffusion<1, false> float 3D 6 7 6 = 10 6 0 0 0 2 128
TrilinearDiffusion<1, false> float 3D 7 7 7 = 5 4 1 0 0
TrilinearDiffusion<1, false> float 3D 7 8 7 = 4 7 1 0 0 1 128
TrilinearDiffusion<1, false> float 3D 8 8 8 = 2 7 0 0 0
TrilinearDiffusion<1, false> float 3D 8 9 8 = 3 7 1 0 0 1 128
TrilinearDiffusion<1, false> float 3D 9 10 9 = 1 6 0 0 0
TrilinearDiffusion<1, false> float 3D 9 9 9 = 3 3 1 0 0
TrilinearDiffusion<3, false> double 3D 3 3 3 = 7 10 1 0 0
TrilinearDiffusion<3, false> double 3D 3 4 3 = 7 8 0 0 0 2 64
TrilinearDiffusion<3, false> double 3D 4 4 4 = 8 3 1 0 0
TrilinearDiffusion<3, false> double 3D 4 5 4 = 5 6 0 0 0 2 64
TrilinearDiffusion<3, false> double 3D 5 5 5 = 2 8 1 0 0
TrilinearDiffusion<3, false> double 3D 5 6 5 = 4 4 0 0 0 2 64
TrilinearDiffusion<3, false> double 3D 6 6 6 = 1 10 1 0 1
TrilinearDiffusion<3, false> double 3D 6 7 6 = 1 6 1 0 0
TrilinearDiffusion<3, false> double 3D 7 7 7 = 1 6 1 0 0
TrilinearDiffusion<3, false> double 3D 7 8 7 = 1 6 1 0 1
TrilinearDiffusion<3, false> double 3D 8 8 8 = 1 6 1 0 0
TrilinearDiffusion<3, false> double 3D 8 9 8 = 1 4 1 0 1
TrilinearDiffusion<3, false> double 3D 9 10 9 = 1 3 1 0 1
TrilinearDiffusion<3, false> double 3D 9 9 9 = 1 4 1 0 1
TrilinearElasticity double 3D 3 4 3 = 7 6 1 0 0 2 64
TrilinearElasticity double 3D 4 4 4 = 4 8 1 0 0
TrilinearElasticity double 3D 4 5 4 = 5 6 1 0 0 2 64
TrilinearElasticity double 3D 5 6 5 = 4 4 1 0 0 2 64
TrilinearElasticity float 3D 3 4 3 = 14 6 1 0 0 2 128
TrilinearElasticity float 3D 4 4 4 = 4 14 1 0 0
TrilinearElasticity float 3D 4 5 4 = 10 5 1 0 0 2 128
TrilinearElasticity float 3D 5 6 5 = 7 4 1 0 0 2 128
)";

}  // namespace

std::string_view measured_block_shapes(std::string_view architecture) { return architecture == "sm_90" ? sm_90 : ""; }

}  // namespace lobatto
