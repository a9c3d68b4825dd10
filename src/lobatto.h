// What a program that uses lobatto as a library includes. See docs/adding-a-law.md.
#pragma once

#include "backends/choice/open_backend.h"
#include "base/environment.h"
#include "mesh/load/load_mesh.h"
#include "model/forms/diffusion.h"
#include "model/forms/mass.h"
#include "operators/assembly.h"
#include "results/error_norms.h"
#include "run/run.h"
#include "solvers/linear_solver.h"
