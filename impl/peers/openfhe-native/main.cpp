// The driver for an OpenFHE that was built on this machine: the protocol.
#include <iostream>

#include "report.h"

namespace {

Json answer(const Json& job) {
  if (job["task"] == "describe")
    return {{"status", "ok"}, {"schemes", {"bv-pre", "gpv"}}, {"backends", {"native"}}};
  if (job["task"] != "measure" || (job["scheme"] != "bv-pre" && job["scheme"] != "gpv"))
    return skipped("this driver only measures the schemes bv-pre and gpv");
  if (job["params"].contains("primes") || !job.value("backend", Json()).is_null())
    return skipped("OpenFHE runs here with one prime, and chooses its own back end");
  try {
    return job["scheme"] == "gpv" ? measure_signatures(job) : measure_reencryption(job);
  } catch (const std::exception& error) {
    return skipped(std::string("OpenFHE refuses these parameters: ") + error.what());
  }
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    const Json job = Json::parse(line);
    Json record = {
        {"schema", 1}, {"impl", "openfhe-native"}, {"backend", "native"}, {"threads", 1}};
    for (const char* key : {"scheme", "params", "seed"}) record[key] = job.value(key, Json());
    record["provenance"] = {{"library", LIBRARY}, {"flags", FLAGS}, {"compiler", __VERSION__}};
    record.update(answer(job));
    std::cout << record << std::endl;
  }
}
