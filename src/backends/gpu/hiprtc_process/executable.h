#pragma once

#include <string_view>

namespace lobatto::hiprtc_process {

/// The executable of main.cpp. The library carries it, so that any program that links the library has it, wherever
/// that program is moved.
std::string_view executable();

}  // namespace lobatto::hiprtc_process
