from pathlib import Path

from spack.package import depends_on, license, variant, version  # type: ignore[import]
from spack_repo.builtin.build_systems.cmake import CMakePackage  # type: ignore[import]


class Lobatto(CMakePackage):  # type: ignore[misc]
    """A matrix-free, high-order finite-element solver for CPUs and for NVIDIA and AMD GPUs."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("MIT")

    version("main", branch="main")

    variant("int64", default=False, description="64-bit indices in PETSc and hypre")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("cli11", type="build")

    # No GPU toolkit: its run-time compiler is loaded when a run starts.
    depends_on("mpi")
    depends_on("petsc@3.18: +mpi +hypre +ptscotch +double ~complex")
    depends_on("petsc +int64", when="+int64")
    depends_on("petsc ~int64", when="~int64")
    depends_on("lapack")
    depends_on("eigen")
    depends_on("fenics-basix")
    depends_on("fmt")
    depends_on("icu4c")
    depends_on("intel-tbb@2021:")
    depends_on("libunistring")
    depends_on("lz4")
    depends_on("netcdf-c")
    depends_on("nlohmann-json")
    depends_on("xxhash@0.8:")
    depends_on("yaml-cpp")
