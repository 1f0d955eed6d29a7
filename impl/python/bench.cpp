// The driver's protocol, clocks and reports, for a scheme that is written in Python.
#include "caches.h"
#include "driver/pairing/abe_system.h"
#include "driver/pairing/primitives.h"
#include "driver/protocol/protocol.h"
#include "engine.h"

namespace abebench::python {
namespace {

using driver::Json;

class Bench {
 public:
  explicit Bench(driver::Job& job)
      : job(job), context_(Context::of(driver::groups_for(job))), rng_(job.stream("policy")) {}

  Engine engine() const { return {context_, job.stream("measure")}; }
  Engine counting_engine() const { return {context_.counting(), job.stream("counts")}; }
  const driver::CpabeChoices& choices() { return choices_ ? *choices_ : choices_.emplace(job); }
  auto almost_satisfying() { return choices().almost_satisfying(rng_); }

  // Nothing is pending when the clock starts, nor when it stops, wherever a class has put it.
  void time(const std::string& op, double budget_s, const nb::callable& prepare,
            const nb::callable& run, const nb::callable& is_right) {
    report.time(
        op, budget_s, [&](size_t i) { return settled(prepare(i)); },
        [&](const nb::object& input) { return settled(run(input)); },
        [&](size_t i, const nb::object& output) { return bool(nb::bool_(is_right(i, output))); });
  }

  driver::Job& job;
  driver::Report report;

 private:
  static nb::object settled(nb::object result) {
    Context::settle_all();
    return result;
  }

  const NoLearning no_learning_;
  Context& context_;
  Rng rng_;
  std::optional<driver::CpabeChoices> choices_;
};

// measure(bench) returns why it could not finish, or None. The bench ends with the call.
std::string answer(const std::string& line, const std::string& impl,
                   const std::vector<std::string>& schemes, const nb::callable& measure) {
  const driver::Guest guest{impl, schemes, [&](driver::Job& job) {
                              Bench bench(job);
                              const nb::object failure =
                                  measure(nb::cast(&bench, nb::rv_policy::reference));
                              if (!failure.is_none())
                                throw std::runtime_error(nb::cast<std::string>(failure));
                              driver::report_clock(bench.report);
                              return bench.report.finish();
                            }};
  std::string reply;
  driver::keep_freed_memory();
  driver::answer(line, [&](const Json& record) { reply = driver::to_line(record); }, &guest);
  return reply;
}

}  // namespace

void bind_bench(nb::module_& module) {
  module.def("answer", &answer);
  nb::class_<Bench>(module, "Bench")
      .def_prop_ro("round", [](const Bench& b) { return b.job.round; })
      .def_prop_ro("trials", [](const Bench& b) { return b.job.trials; })
      .def_prop_ro("budget_s", [](const Bench& b) { return b.job.budget_s; })
      .def_prop_ro("policy", [](Bench& b) { return b.choices().text; })
      .def_prop_ro("held", [](Bench& b) { return b.choices().held; })
      .def_prop_ro("passed", [](const Bench& b) { return b.report.passed(); })
      .def("engine", &Bench::engine)
      .def("counting_engine", &Bench::counting_engine)
      .def("almost_satisfying", &Bench::almost_satisfying)
      .def("check", [](Bench& b, const std::string& name, bool passed,
                       const std::string& detail) { b.report.check(name, passed, detail); })
      .def("add", [](Bench& b, const char* field,
                     std::string_view json) { b.report[field] = Json::parse(json); })
      .def("time", &Bench::time);
}

}  // namespace abebench::python
