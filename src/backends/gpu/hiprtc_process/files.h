// The files through which lobatto and its hiprtc process talk. They are in a folder of their own.
#pragma once

namespace lobatto::hiprtc_process {

/// Texts that each end with a null: the source, the options, an empty one, and then each header's name and text.
inline constexpr const char* request_file = "request";
/// Made once the libraries have loaded.
inline constexpr const char* ready_file = "ready";
/// Appears whole: hiprtc's status in decimal and a newline, then the binary if that is 0, or else the log.
inline constexpr const char* outcome_file = "outcome";

}  // namespace lobatto::hiprtc_process
