#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "base/environment.h"
#include "base/log.h"
#include "base/suggest.h"
#include "cluster/slurm/job_script.h"
#include "commands.h"
#include "expression/tokens.h"

namespace lobatto {
namespace {

using Arguments = std::vector<std::string>;

/// Bounds a number, with a plainer message than CLI::Range has.
CLI::Validator between(const std::string& least, const std::string& most) {
  const std::string range = least + " to " + most;
  return {[=](const std::string& text) {
            const std::optional<double> value = parse_number(text);
            const bool inside = value && value >= parse_number(least) && value <= parse_number(most);
            return inside ? std::string() : "'" + text + "' is not a number from " + range;
          },
          range};
}

CLI::Option* add_choice(CLI::App& command, const std::string& flag, std::string& value, const Arguments& choices,
                        const std::string& description) {
  const auto choose = [choices](std::string& text) {
    text = lower_case(text);
    const bool known = std::find(choices.begin(), choices.end(), text) != choices.end();
    return known ? std::string() : "'" + text + "' is not one of: " + listed(choices);
  };
  return command.add_option(flag, value, description + ": " + listed(choices))
      ->transform(CLI::Validator(choose, ""))
      ->type_name("NAME")
      ->capture_default_str();
}

void add_backend(CLI::App& command, std::string& backend) {
  command.add_option("--backend", backend, "auto, cpu, cpu/ref, or gpu/, cuda/ or hip/ with gen, shared, magma or ref")
      ->type_name("NAME")
      ->capture_default_str();
}

CLI::Option* add_json(CLI::App& command, bool& json) {
  return command.add_flag("--json", json, "Print one JSON document");
}

void add_overrides(CLI::App& command, Arguments& overrides) {
  command.add_option("--set", overrides, "Replace a value of the case; VALUE is YAML; a.0.b indexes a list")
      ->allow_extra_args(false)
      ->type_name("a.b=VALUE");
}

CLI::Option* add_slurm(CLI::App& command, SlurmOptions& options) {
  CLI::Option* slurm =
      command.add_option("--slurm", options.profile, "Submit to Slurm: " + listed(site_names()) + ", or a file")
          ->check([](const std::string& text) { return text.empty() ? "the profile's name is empty" : ""; })
          ->type_name("PROFILE");
  command.add_option("--sbatch", options.sbatch, "Options for sbatch, as one word")
      ->needs(slurm)
      ->type_name("'OPTIONS'");
  command.add_flag("--no-submit", options.no_submit, "Only write the job scripts")->needs(slurm);
  return slurm;
}

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Solve a case");
  command->add_option("CASE", options.case_file, "The case file, in YAML")->required()->type_name("");
  add_overrides(*command, options.overrides);
  add_backend(*command, options.backend);
  command->add_option("--output", options.output, "The folder for the results (default ./CASE-output)")
      ->type_name("DIR");
  command->add_flag("--quiet", options.quiet, "Print only notices and errors");
  command->add_flag("--restart", options.restart, "Go on from the output folder's checkpoint, if it has one");
  command->add_flag("--overwrite", options.overwrite, "Start afresh, and discard an unfinished run's checkpoint")
      ->excludes("--restart");
  CLI::Option* dry =
      command->add_flag("--dry-run", options.dry_run, "Check the case, and predict its DoFs and memory; solve nothing");
  command->add_option("--ranks", options.ranks, "How many ranks a dry run plans for, or a Slurm job has")
      ->check(between("1", "1e9"))
      ->type_name("N");
  CLI::Option* json = add_json(*command, options.json)->description("Print only the summary, or a dry run's plan");
  add_slurm(*command, options.slurm)->excludes(dry, json);
  command->footer(
      "`lobatto schema --markdown` lists the keys of a case.\n"
      "To run on several ranks: mpirun -n 2 lobatto run case.yaml\n"
      "Options for PETSc follow --, as in: lobatto run case.yaml -- -log_view");
}

void add_mesh(CLI::App& app, MeshOptions& options) {
  CLI::App* command = app.add_subcommand("mesh", "Describe a mesh or a geometry: its cells, size, quality and groups");
  command->add_option("FILE", options.file, "A Gmsh, Exodus II or Abaqus mesh, or a .geo, STEP, IGES or BREP geometry")
      ->required()
      ->type_name("");
  command->add_option("--size", options.size, "A geometry's largest cell, as mesh.size gives it")
      ->check(between("1e-30", "1e30"))
      ->type_name("X");
  command->add_flag("--apart", options.apart, "Do not glue a geometry's solids, as with mesh.seams: apart");
  add_json(*command, options.json);
}

void add_list(CLI::App& command, const std::string& flag, std::vector<int>& values, const std::string& most,
              const std::string& description) {
  command.add_option(flag, values, description)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between("1", most))
      ->type_name("LIST")
      ->capture_default_str();
}

void add_bench(CLI::App& app, BenchOptions& options) {
  CLI::App* command = app.add_subcommand("bench", "Time the CEED bake-off problems");
  add_list(*command, "--bp", options.problems, "7", "The problems, such as 1,3; 7 is curl-curl on edge elements");
  add_list(*command, "--degree", options.degrees, "12", "The degrees, such as 2,4,6");
  command->add_option("--dofs", options.dofs, "About how many unknowns, over all ranks")
      ->check(between("1", "1e15"))
      ->type_name("N")
      ->capture_default_str();
  add_backend(*command, options.backend);
  add_choice(*command, "--shape", options.shape, {"hex", "tet", "quad", "tri"}, "The cells");
  add_choice(*command, "--geometry", options.geometry, {"stored", "auto"}, "Stored at each point, or the fastest way");
  add_choice(*command, "--mode", options.mode, {"apply", "cg"}, "Time the operator, or a whole CG iteration");
  command->add_flag("--tune", options.tune, "First find the fastest block shapes for this GPU, and keep them");
  CLI::Option* points =
      command->add_option("--points", options.points, "Apply BP1 or BP2 at about so many random points")
          ->check(between("1", "1e15"))
          ->type_name("N")
          ->excludes("--dofs", "--tune", "--geometry");
  command->add_option("--cell-points", options.cell_points, "How many of them a cell has on average")
      ->check(between("1", "100000"))
      ->type_name("N")
      ->capture_default_str()
      ->needs(points);
  command->add_flag("--crowded", options.crowded, "Put half of them in 1% of the cells")->needs(points);
  add_choice(*command, "--solid", options.solid, {"elasticity", "neo-hookean", "mooney-rivlin"},
             "Time a solid's stiffness or Jacobian");
  command->get_option("--solid")->excludes("--bp", "--points");
  command->add_option("--quadrature", options.quadrature, "Its points along a direction, if not the degree + 2")
      ->check(between("2", "16"))
      ->type_name("N")
      ->needs("--solid");
  add_json(*command, options.json);
}

void add_scale(CLI::App& app, ScaleOptions& options) {
  CLI::App* command = app.add_subcommand("scale", "Run a scaling study, here or as Slurm jobs");
  command->add_option("CASE", options.case_file, "The case file, in YAML")->type_name("");
  add_list(*command, "--ranks", options.ranks, "1e9", "The rank counts, such as 1,2,4");
  CLI::Option* strong = command->add_flag("--strong")->description("Keep the size of the case (the default)");
  command->add_flag("--weak", options.weak, "Grow the mesh with the ranks, from the first count")->excludes(strong);
  command->add_option("--repeats", options.repeats, "Runs at each point")
      ->check(between("1", "1000"))
      ->type_name("N")
      ->capture_default_str();
  add_overrides(*command, options.overrides);
  add_backend(*command, options.backend);
  command->add_option("--output", options.output, "The study's folder (default ./CASE-scaling)")->type_name("DIR");
  add_slurm(*command, options.slurm);
  command->add_option("--collect", options.collect, "Only write the table and page of this study again")
      ->type_name("DIR");
  command->footer("Options for the runs' PETSc follow --.");
}

void add_doctor(CLI::App& app, DoctorOptions& options) {
  CLI::App* command = app.add_subcommand("doctor", "Check this installation and this job's placement");
  add_backend(*command, options.backend);
  add_json(*command, options.json);
  CLI::Option* validate =
      command->add_flag("--validate", options.validate,
                        "Also check every family of kernels, solve cases with known answers, and write a report");
  command->add_option("--output", options.output, "The folder for that report")
      ->type_name("DIR")
      ->capture_default_str()
      ->needs(validate);
  add_choice(*command, "--part", options.part, {"all", "kernels", "cases"}, "What to validate")->needs(validate);
  command->add_option("--dofs", options.dofs, "About how many unknowns a rank has when kernels are timed")
      ->check(between("1", "1e9"))
      ->type_name("N")
      ->needs(validate);
}

void add_schema(CLI::App& app, SchemaOptions& options) {
  CLI::App* command = app.add_subcommand("schema", "Print the JSON Schema of a case file, for editors");
  command->add_flag("--markdown", options.markdown, "Print the reference page instead");
}

/// The command that was given, or the program itself.
const CLI::App& chosen(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : *app.get_subcommands().front();
}

/// The commands or long flags that may follow.
Arguments words_of(const CLI::App& app) {
  Arguments words;
  for (const CLI::App* command : app.get_subcommands(nullptr)) words.push_back(command->get_name());
  for (const CLI::Option* option : app.get_options())
    for (const std::string& name : option->get_lnames()) words.push_back("--" + name);
  return words;
}

/// What a user who typed this word, which the command does not take, is likely to be after.
std::string advice_on(const std::string& word, const CLI::App& command) {
  const std::string name = word.substr(0, word.find('='));
  if (word.ends_with(".yaml") && command.get_parent() == nullptr)
    return "To solve it, write `lobatto run " + word + "`. ";
  if (name == "-n" || name == "-np") return "To run on N ranks, start with `mpirun -n N lobatto`. ";
  if (name == "-o" && command.get_option_no_throw("--output") != nullptr) return "Did you mean '--output'? ";
  if (std::string guess = did_you_mean(name, words_of(command)); !guess.empty()) return guess;
  if (word.starts_with('-') && !word.starts_with("--")) return "Options for PETSc follow `--`. ";
  const bool takes_a_case = command.get_option_no_throw("--set") != nullptr;
  return takes_a_case ? "To change a key of the case, write `--set KEY=VALUE`. " : "";
}

Error usage_error(const CLI::App& app, const std::string& cause) {
  const CLI::App& command = chosen(app);
  const std::string help = "See `lobatto " + (&command == &app ? "" : command.get_name() + " ") + "--help`.";
  const Arguments unused = app.remaining(true);
  if (unused.empty()) return input_error({}, cause, help);
  const std::string& word = unused.front();
  const bool is_flag = word.starts_with('-');
  const std::string kind = is_flag ? "unknown option" : &command == &app ? "unknown command" : "unexpected argument";
  return input_error({}, kind + " '" + word + "'", advice_on(word, command) + help);
}

/// False if the arguments asked only for help or the version, which is then printed.
bool parse(CLI::App& app, const Arguments& arguments) {
  try {
    app.parse(Arguments(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    const std::string help = app.help();
    log::info(help.substr(0, help.find_last_not_of('\n') + 1));
    return false;
  } catch (const CLI::CallForVersion& request) {
    log::info(request.what());
    return false;
  } catch (const CLI::ParseError& error) {
    throw usage_error(app, error.what());
  }
  if (app.get_subcommands().empty()) throw usage_error(app, "no command was given");
  return true;
}

ExitStatus dispatch(const Arguments& arguments, const Arguments& for_petsc) {
  CLI::App app("Matrix-free high-order finite elements, on CPUs and GPUs.", "lobatto");
  app.set_version_flag("--version", "lobatto " + std::string(version()), "Print the version and exit");
  app.require_subcommand(0, 1);

  RunOptions run;
  MeshOptions mesh;
  BenchOptions bench;
  ScaleOptions scale;
  DoctorOptions doctor;
  SchemaOptions schema;
  run.petsc_options = scale.petsc_options = for_petsc;
  add_run(app, run);
  add_mesh(app, mesh);
  add_bench(app, bench);
  add_scale(app, scale);
  add_doctor(app, doctor);
  add_schema(app, schema);
  if (!parse(app, arguments)) return ExitStatus::done;

  const std::string& command = chosen(app).get_name();

  if (command == "run") return run_command(run);

  if (command == "mesh") return mesh_command(mesh);

  if (command == "bench") return bench_command(bench);

  if (command == "scale") return scale_command(scale);

  if (command == "doctor") return doctor_command(doctor);

  if (command == "schema") return schema_command(schema);

  throw std::logic_error("nothing runs the command " + command);
}

/// What a command prints is often its result, so a script must learn if that was cut short.
ExitStatus run_and_check_output(const Arguments& arguments, const Arguments& for_petsc) {
  const ExitStatus status = dispatch(arguments, for_petsc);
  Communicator::world().together([] {
    if (const std::error_code failure = log::take_stdout_failure())
      throw resource_error("cannot write to standard output: " + failure.message(),
                           "Free some space, or send it to another file.");
  });
  return status;
}

}  // namespace
}  // namespace lobatto

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then an error like a full disk, and no crash
  const lobatto::Arguments all(argv + std::min(argc, 1), argv + argc);
  const auto dashes = std::find(all.begin(), all.end(), "--");
  const lobatto::Arguments ours(all.begin(), dashes);
  const lobatto::Arguments for_petsc(dashes == all.end() ? dashes : dashes + 1, all.end());
  // These solve nothing themselves, and -log_view would spoil what they print.
  const bool only_plans = std::any_of(ours.begin(), ours.end(), [&](const std::string& word) {
    return ours.front() == "scale" || word == "--dry-run" || word.starts_with("--slurm");
  });
  return lobatto::guarded_main([&] { return lobatto::run_and_check_output(ours, for_petsc); },
                               only_plans ? lobatto::Arguments() : for_petsc);
}
