lobatto_module(cluster lobatto_run)
lobatto_embed(lobatto_cluster scripts/slurm * cluster/slurm/job_script.h slurm_files)
