// Reads jobs as JSON lines on stdin and answers each on stdout.
#include <iostream>

#include "driver/protocol/protocol.h"

int main(int argc, char**) {
  using abebench::driver::Json;
  if (argc > 1) {
    std::cerr << "abebench-driver takes no arguments: it reads jobs on stdin, such as\n"
              << R"({"schema":1,"task":"measure","scheme":"NAME","params":{...}})"
              << "\nThe job {\"schema\":1,\"task\":\"describe\"} lists the schemes.\n";
    return 2;
  }
  abebench::driver::keep_freed_memory();
  for (std::string line; std::getline(std::cin, line);) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    abebench::driver::answer(line, [](const Json& reply) {
      std::cout << abebench::driver::to_line(reply) << std::endl;
    });
  }
  return std::cout ? 0 : 1;
}
