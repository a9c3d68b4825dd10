#include "operators/stored_data.h"

#include "kernels/loops/vector.h"

namespace lobatto {

template <>
std::shared_ptr<Array<double>> StoredData::get() {
  auto array = doubles_.lock();
  if (!array) doubles_ = array = std::make_shared<Array<double>>(recipe_());
  return array;
}

template <>
std::shared_ptr<Array<float>> StoredData::get() {
  if (auto array = floats_.lock()) return array;
  const auto doubles = get<double>();
  Device& device = backend_->device();
  const int from_lanes = backend_->lanes(Precision::fp64);
  const int to_lanes = backend_->lanes(Precision::fp32);
  auto array = std::make_shared<Array<float>>();
  if (numbers_a_cell_ == 0 || from_lanes == to_lanes) {
    *array = Array<float>(device, doubles->size());
    device.for_each(doubles->size(), kernels::Scale<float, double>{{}, array->data(), 1, doubles->data()});
  } else {
    const Index cells = doubles->size() / numbers_a_cell_;
    *array = point_data_array<float>(*backend_, cells, numbers_a_cell_);
    device.for_each(cells,
                    kernels::NarrowCells{{}, array->data(), doubles->data(), to_lanes, from_lanes, numbers_a_cell_});
  }
  floats_ = array;
  return array;
}

std::shared_ptr<StoredData> data_from_host(Backend& backend, std::function<std::vector<double>()> recipe) {
  return std::make_shared<StoredData>(
      backend, [&backend, recipe = std::move(recipe)] { return Array<double>(backend.device(), recipe()); });
}

}  // namespace lobatto
