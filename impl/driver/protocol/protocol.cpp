#include "driver/protocol/protocol.h"

#include <malloc.h>

#include <new>

#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "abebench/pairing/groups.h"
#include "driver/checks/device_check.h"
#include "driver/protocol/provenance.h"
#include "driver/protocol/registry.h"
#include "driver/timing/clock.h"

namespace abebench::driver {
namespace {

Json describe() {
  Json description = {{"status", "ok"}};
  for (const auto& [name, scheme] : schemes()) description["schemes"].push_back(name);
  for (const Backend backend : available_backends()) {
    description["backends"].push_back(name_of(backend));
  }
  for (const Backend backend : pairing::Groups::backends()) {
    description["pairing_backends"].push_back(name_of(backend));
  }
  try {
    description["device"] = cuda::device_name();
    description["backends"].push_back(name_of(Backend::cuda));
  } catch (const std::runtime_error& error) {
    description["no_device"] = error.what();
  }
  return description;
}

// Fills in `record` as it goes, so that an error still says which job it belongs to. Returns false
// if the answer has been emitted as vectors.
bool run(const Json& request, Json& record, const Emit& emit, const Guest* guest) {
  require(request.is_object(), "a job must be a JSON object");
  require(request.value("schema", 0) == kSchema, "this driver reads jobs with schema 1");
  const std::string task = request.value("task", "");
  if (task == "describe") {
    record.update(describe());
    if (guest) record["schemes"] = guest->schemes;
    return true;
  }
  if (task == "check-device") {
    record["provenance"] = device_provenance();
    record.update(check_device(request.value("size", "small")));
    return true;
  }
  require(task == "measure" || task == "vectors",
          "task must be describe, measure, vectors or check-device");

  const std::string name = request.value("scheme", "");
  record["scheme"] = name;
  Job job(request);
  record.update({{"params", job.params()}, {"seed", to_json(job.seed)}, {"round", job.round}});
  const auto scheme = schemes().find(name);
  require(!guest || task == "measure", "this driver has no vectors");
  if (!guest && scheme == schemes().end()) throw InvalidArgument("unknown scheme '" + name + "'");
  if (task == "vectors" && request.value("digest", false)) {
    Digest digest{};
    scheme->second.vectors(job, [&](const Json& line) {
      const std::string text = line.dump();
      digest = sha256({digest, std::as_bytes(std::span(text))});
    });
    record.update({{"status", "ok"}, {"digest", to_hex(digest)}});
    return true;
  }
  if (task == "vectors") {
    scheme->second.vectors(job, emit);
    return false;
  }
  record.update({{"sizes", Json::object()}, {"threads", 1}});
  const Work work = job.threads > 1 ? Work::threads : Work::one_thread;
  const QuietWait quiet_wait(job.wait, job.backend == Backend::cuda ? Work::device : work);
  record.update(guest ? guest->measure(job) : scheme->second.measure(job));
  record["waited_s"] = quiet_wait.waited_s();
  record.update({{"params", job.params()}, {"backend", name_of(job.backend)}});
  if (job.device) record["provenance"] = device_provenance();
  if (job.backend == Backend::avx512) record["provenance"]["ifma"] = has_ifma() ? "yes" : "no";
  return true;
}

}  // namespace

void answer(const std::string& line, const Emit& emit, const Guest* guest) {
  Json record = {{"schema", kSchema}, {"impl", guest ? guest->impl : "abebench"}};
  if (is_emulated()) record["emulated"] = true;
  try {
    if (!run(Json::parse(line), record, emit, guest)) return;
  } catch (const Unavailable& error) {
    record.update({{"status", "skipped"}, {"reason", error.what()}});
  } catch (const std::bad_alloc&) {
    record.update({{"status", "error"}, {"reason", "out of memory"}});
  } catch (const std::exception& error) {
    record.update({{"status", "error"}, {"reason", error.what()}});
  }
  record["peak_rss_bytes"] = peak_rss_bytes();
  record["provenance"].update(provenance());
  emit(record);
}

std::string to_line(const Json& reply) {
  return reply.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 1 << 25);
#endif
}

}  // namespace abebench::driver
