lobatto_module(cluster lobatto_run)
lobatto_embed(lobatto_cluster scripts/slurm * cluster/slurm/job_script.h slurm_files)
set(validated_cases manufactured.yaml nonlinear-bar.yaml nonlinear-bar.msh nafems-t3.yaml nafems-t3.msh point-source.yaml
    cook.yaml cook.msh nafems-fv32.yaml nafems-fv32.msh sheared-cube.yaml unit-cube.msh cubic-cavity.yaml)
lobatto_embed_files(lobatto_cluster validated_case_files ${PROJECT_SOURCE_DIR}/configs "${validated_cases}"
                    cluster/doctor/validated_cases.h
                    "std::span<const lobatto::KernelFile> lobatto::validated_case_files() { return files; }")
