// What a program that uses lobatto as a library includes. See docs/adding-a-law.md.
#pragma once

#include "backends/choice/open_backend.h"
#include "base/environment.h"
#include "mesh/load/load_mesh.h"
#include "operators/assembly.h"
#include "problem/forms/diffusion.h"
#include "problem/forms/mass.h"
#include "problem/results/error_norms.h"
#include "problem/run.h"
#include "solvers/linear_solver.h"
