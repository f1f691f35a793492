#include "navbench/benchmarks.h"

int main(int argc, char** argv) {
    using namespace nav::tools;
    const Command program{.name = "navbench",
                          .summary = "Measures queries on a baked world.",
                          .subcommands = {
                              paths_benchmark(),
                              generate_command(),
                              flights_benchmark(),
                              preferences_benchmark(),
                              pick_benchmark(),
                              rays_benchmark(),
                              flow_benchmark(),
                              obstacles_benchmark(),
                              entities_benchmark(),
                              agents_benchmark(),
                              load_benchmark(),
                              streaming_benchmark(),
                          }};
    return run_program(program, argc, argv);
}
