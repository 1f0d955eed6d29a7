// The measure task of publish/subscribe.
#pragma once

#include <atomic>
#include <cmath>

#include "driver/pre/bench.h"
#include "driver/pre/broker.h"

namespace abebench::driver {

template <class S>
class PubsubBench {
  using Ciphertext = typename S::Ciphertext;

 public:
  // One message's way to all the subscribers. Times run from the publisher's call.
  struct Trip {
    double publish_ns, total_ns, receive_ns;
    std::vector<double> ready_ns;  // For each delivery, if they were asked for.
    bool right;
  };

  PubsubBench(Job& job, const typename S::Params& params, Rng& rng)
      : params_(params),
        rng_(rng),
        as_bytes_(job.choice("delivers", {"objects", "bytes"}) == "bytes"),
        payload_(job.integer("bytes", 1, 1 << 30)),
        broker_(params, read_hops(job), job.integer("subscribers", 1, 100'000), job, rng),
        outboxes_(broker_.subscribers()) {
    rng.fill(payload_);
  }

  size_t subscribers() const { return broker_.subscribers(); }

  // Off the clock, every subscriber decrypts its capsule. One of them, in turn, opens the payload.
  Trip send(bool time_each) {
    Trip trip{0, 0, 0, std::vector<double>(time_each ? subscribers() : 0), true};
    const Stopwatch watch;
    auto message = broker_.publish(payload_, rng_);
    const Bytes published = as_bytes_ ? serialise(params_, message.capsule) : Bytes();
    trip.publish_ns = watch.ns();
    broker_.distribute(as_bytes_ ? read(published) : std::move(message.capsule), rng_,
                       [&](size_t i, Ciphertext capsule) {
                         if (as_bytes_)
                           outboxes_[i].bytes = serialise(params_, capsule);
                         else
                           outboxes_[i].object = std::move(capsule);
                         if (time_each) trip.ready_ns[i] = watch.ns();
                       });
    trip.total_ns = watch.ns();

    const Stopwatch receiving;
    const auto opened = message.payload.open(secret_at(turn_++ % subscribers()));
    trip.receive_ns = receiving.ns();
    std::atomic<bool> right = opened == payload_;
    broker_.for_each_subscriber([&](size_t i) {
      if (secret_at(i) != message.secret) right = false;
    });
    trip.right = right;
    return trip;
  }

  void report_objects(Report& report) {
    const auto message = broker_.publish(payload_, rng_);
    const size_t size = serialise(params_, message.capsule).size() + message.payload.size();
    report["sizes"] = {{"delivery", size},
                       {"sent", size * subscribers()},
                       {"subscriber", serialise(params_, broker_.key_for(0)).size()}};
    if (params_.ring().n() < 64) return;  // A wrong key could guess so short a message.
    std::vector<std::optional<Ciphertext>> capsules(subscribers());
    broker_.distribute(message.capsule, rng_,
                       [&](size_t i, Ciphertext c) { capsules[i] = std::move(c); });
    const Message undelivered = broker_.decrypt(0, message.capsule);
    const Message by_other = broker_.decrypt(0, *capsules.back());
    report.check("wrong_subscriber",
                 !message.payload.open(undelivered) &&
                     (subscribers() == 1 || !message.payload.open(by_other)),
                 "a subscriber must open only what was re-encrypted for it");
  }

 private:
  // It keeps its last delivery until the next replaces it, so freeing that is on the clock.
  struct Outbox {
    std::optional<Ciphertext> object;
    Bytes bytes;
  };

  Ciphertext read(const Bytes& bytes) const { return deserialise<Ciphertext>(params_, bytes); }
  Message secret_at(size_t i) const {
    return as_bytes_ ? broker_.decrypt(i, read(outboxes_[i].bytes))
                     : broker_.decrypt(i, outboxes_[i].object.value());
  }

  const typename S::Params& params_;
  Rng& rng_;
  size_t turn_ = 0;
  bool as_bytes_;
  Bytes payload_;
  Broker<S> broker_;
  std::vector<Outbox> outboxes_;
};

// The least value that at least `share` of them do not exceed.
inline double percentile(std::vector<double>& values, double share) {
  const auto nth = values.begin() + static_cast<ptrdiff_t>(std::ceil(share * values.size())) - 1;
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

template <class S>
Json measure_pubsub(Job& job) {
  Report report;
  Rng rng = job.stream("measure");
  const auto params = report.precompute([&] { return read_params<S>(job); });
  const size_t hops = read_hops(job);
  check_trials<S>(report, params, hops, trial_count(job, params, hops), rng);

  PubsubBench<S> bench(job, params, rng);
  report["threads"] = job.threads;
  report.check("deliveries", bench.send(false).right, "every subscriber must get the payload");
  bench.report_objects(report);

  const auto time = [&](const char* op, bool time_each, auto figure) {
    report.time_batches(op, job.budget_s / 5, [&] {
      auto trip = bench.send(time_each);
      return Report::Batch{figure(trip), 1, trip.right};
    });
  };
  time("publish", false, [](auto& trip) { return trip.publish_ns; });
  time("deliver", false, [&](auto& trip) { return trip.total_ns / bench.subscribers(); });
  time("receive", false, [](auto& trip) { return trip.receive_ns; });
  for (const auto& [op, share] : {std::pair("latency_p50", 0.5), std::pair("latency_p99", 0.99)}) {
    time(op, true,
         [share](auto& trip) { return percentile(trip.ready_ns, share) + trip.receive_ns; });
  }
  return report.finish();
}

}  // namespace abebench::driver
