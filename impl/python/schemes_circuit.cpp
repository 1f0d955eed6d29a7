#include "abebench/sampling/uniform.h"
#include "driver/kpabe/bench.h"
#include "schemes.h"

namespace abebench::python {
namespace {

// Leaves a machine idle when a call ends, however it ends. Its threads would otherwise be missed in
// a forked child, and an interruption would come up again in the next call.
struct Drain {
  ~Drain() {
    try {
      machine.finish_ns();
    } catch (const std::exception&) {
      // The call has waited for all that it needs, or is failing already.
    }
  }

  RowMachine& machine;
};

class CircuitAbe final : public AuthorityScheme {
 public:
  explicit CircuitAbe(driver::Job& job) : bench_(job) {}

  std::string_view form() const override { return "circuit"; }
  void check(Role role, View bytes) override {
    if (role == Role::ciphertext)
      read_whole(bytes);
    else
      check_role<kpabe::PublicKey, kpabe::MasterKey, kpabe::SecretKey, kpabe::Ciphertext>(
          params_, role, bytes);
  }

  Pair setup() override {
    Rng rng = Rng::from_os();
    const auto made = kpabe::setup(params_, rng);
    return {serialise(params_, made.pub), serialise(params_, made.master)};
  }

  Pair keygen(View pub, View master, const Label& label) override {
    Rng rng = Rng::from_os();
    const Drain drain{*bench_.machine};
    const kpabe::Context context = context_of(pub);
    const Row B_f = eval_pk(context, circuit_of(label));
    return {serialise(params_, kpabe::keygen(context, master_.read(params_, master), B_f, rng)),
            {}};
  }

  Pair encapsulate(View pub, const Label& label) override {
    Rng rng = Rng::from_os();
    const Message mu = sample_below(params_.ring().n(), 2, rng);
    const Drain drain{*bench_.machine};
    kpabe::MemoryRows C;
    const kpabe::Ciphertext c = encrypt(context_of(pub), label.held(), mu, C, rng);
    return {to_secret(mu), store(params_, kKind, [&](Writer& out) {
              formats::Usual<kpabe::Ciphertext>::write(params_, out, c);
              for (size_t i = 0; i <= params_.attributes(); ++i)
                write_plain_row(params_, *C.get(i), out);
            })};
  }

  std::optional<Bytes> decapsulate(View pub, View key, const Label& label, View bytes) override {
    auto [c, C] = read_whole(bytes);
    const policy::Circuit f = circuit_of(label);
    if (f.evaluate(c.x).back()) return std::nullopt;
    const Drain drain{*bench_.machine};
    const Row C_f = eval_changing(context_of(pub), f, c.x, C).C_f;
    return to_secret(kpabe::decrypt(secret_.read(params_, key), f, c, C_f).value());
  }

 private:
  static constexpr std::string_view kKind = "kpabe ciphertext with rows";

  static policy::Circuit circuit_of(const Label& label) {
    return policy::Circuit::compile(policy::parse(label.text), label.names);
  }
  kpabe::Context context_of(View pub) { return bench_.context(public_.read(params_, pub)); }

  std::pair<kpabe::Ciphertext, kpabe::MemoryRows> read_whole(View bytes) const {
    return restore(params_, kKind, bytes, [&](Reader& in) {
      std::pair whole{formats::Usual<kpabe::Ciphertext>::read(params_, in), kpabe::MemoryRows()};
      for (size_t i = 0; i <= params_.attributes(); ++i)
        whole.second.put(i, read_plain_row(params_, in));
      return whole;
    });
  }

  driver::KpabeBench bench_;
  const kpabe::Params& params_ = bench_.params;
  Last<kpabe::PublicKey> public_;
  Last<kpabe::MasterKey> master_;
  Last<kpabe::SecretKey> secret_;
};

}  // namespace

Factories circuit_schemes() { return {{"kpabe", make_bound<CircuitAbe>}}; }

}  // namespace abebench::python
