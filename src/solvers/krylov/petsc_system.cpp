#include "solvers/krylov/petsc_system.h"

#include <algorithm>
#include <utility>

#include "operators/assembly.h"
#include "operators/displacements.h"

namespace lobatto {
namespace {

using DeviceAction = std::function<void(const Array<double>& in, Array<double>& out)>;

PetscKrylov::Action on_host(const std::shared_ptr<Dofs>& dofs, DeviceAction action) {
  const auto vectors =
      std::make_shared<std::pair<Array<double>, Array<double>>>(dofs->zeros<double>(), dofs->zeros<double>());
  return [dofs, vectors, action = std::move(action)](std::span<const double> in, std::span<double> out) {
    upload_owned(*dofs, in, vectors->first);
    action(vectors->first, vectors->second);
    download_owned(*dofs, vectors->second, out);
    std::vector<double> allowed(in.begin(), in.end());
    project_on_host(*dofs, allowed);
    for (std::size_t i = 0; i < in.size(); ++i) out[i] += in[i] - allowed[i];
  };
}

}  // namespace

PetscKrylov::System petsc_system(const Form& form, Operator<double>& matrix,
                                 std::function<Preconditioner*()> preconditioner) {
  const auto set_up = [dofs = form.test, preconditioner = std::move(preconditioner)] {
    return on_host(dofs, [ours = preconditioner()](const Array<double>& r, Array<double>& z) {
      ours ? ours->apply(r, 1, z) : z.copy_from(r);
    });
  };
  return {form.test->owned_size(),
          on_host(form.test, [&matrix](const Array<double>& x, Array<double>& y) { matrix.apply(x, y); }), set_up,
          [form] { return Assembler(form).assemble(); }};
}

void download_owned(const Dofs& dofs, const Array<double>& vector, std::span<double> owned) {
  dofs.device().download(owned.data(), vector.data(), owned.size_bytes());
}

void upload_owned(Dofs& dofs, std::span<const double> owned, Array<double>& vector) {
  vector.upload(owned);
  dofs.spread_owned(vector);
  dofs.zero_fixed(vector);
}

}  // namespace lobatto
