// Separate from curl_curl.cpp, because these instantiations are slow to compile.
#include "kernels/laws/curl_curl.h"
#include "physics/maxwell/laws/curl_curl.h"

namespace lobatto {

void set_curl_curl_law(SubOperator& part, GeometryClass geometry, EdgeSlots slots) {
  using namespace kernels;
  const bool both = slots.values && slots.curl;
  if (geometry == GeometryClass::affine)
    return both ? part.set_linear_law(AffineCurlCurl<2>{}) : part.set_linear_law(AffineCurlCurl<1>{});
  if (geometry == GeometryClass::general)
    return both ? part.set_linear_law(StoredCurlCurl<2>{}) : part.set_linear_law(StoredCurlCurl<1>{});
  if (both) return part.set_linear_law(TrilinearCurlCurl</*has_values=*/true, /*has_curl=*/true>{});
  slots.curl ? part.set_linear_law(TrilinearCurlCurl</*has_values=*/false, /*has_curl=*/true>{})
             : part.set_linear_law(TrilinearCurlCurl</*has_values=*/true, /*has_curl=*/false>{});
}

}  // namespace lobatto
