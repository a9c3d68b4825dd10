#include "backends/gpu/hiprtc_process/executable.h"

asm(".pushsection .rodata\n"
    ".globl lobatto_hiprtc_begin, lobatto_hiprtc_end\n"
    ".hidden lobatto_hiprtc_begin, lobatto_hiprtc_end\n"
    "lobatto_hiprtc_begin:\n"
    ".incbin \"" LOBATTO_HIPRTC_EXECUTABLE
    "\"\n"
    "lobatto_hiprtc_end:\n"
    ".popsection");

extern "C" const char lobatto_hiprtc_begin[], lobatto_hiprtc_end[];

std::string_view lobatto::hiprtc_process::executable() { return {+lobatto_hiprtc_begin, +lobatto_hiprtc_end}; }
