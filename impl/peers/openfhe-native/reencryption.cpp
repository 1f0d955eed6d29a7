// OpenFHE's BGV re-encryption, with the settings and the checks of ../openfhe/driver.py.
#include <openfhe.h>

#include <random>

#include "report.h"

namespace {

using namespace lbcrypto;
using Context = CryptoContext<DCRTPoly>;
using Sealed = Ciphertext<DCRTPoly>;

// At our k, OpenFHE 1.5 decrypts about one re-encryption in a thousand wrongly. One more bit in
// each digit widens q far more than the noise. Its time depends on the number of digits, which
// stays.
Json with_wider_digits(Json params) {
  const int k = params["k"], r = params["r"], wider = (k + r - 1) / r * (r + 1);
  if (wider <= MAX_MODULUS_SIZE) params.update({{"k", wider}, {"r", r + 1}});
  return params;
}

Context make_context(const Json& params) {
  CCParams<CryptoContextBGVRNS> settings;
  settings.SetSecurityLevel(HEStd_NotSet);
  settings.SetKeySwitchTechnique(BV);
  settings.SetScalingTechnique(FIXEDMANUAL);
  settings.SetPREMode(INDCPA);
  settings.SetMultiplicativeDepth(0);
  settings.SetRingDim(params["n"]);
  settings.SetFirstModSize(params["k"]);
  settings.SetDigitSize(params["r"]);
  settings.SetPlaintextModulus(params["p"]);
  const Context context = GenCryptoContext(settings);
  for (const auto feature : {PKE, KEYSWITCH, LEVELEDSHE, PRE}) context->Enable(feature);
  return context;
}

// Users with fresh keys, and one message's ciphertext for each.
struct Chain {
  Chain(const Context& context, const Json& params, std::mt19937_64& dice)
      : context(context), p(params["p"]), message(params["n"].get<size_t>()) {
    for (int64_t& x : message) x = static_cast<int64_t>(dice() % p) - (p - 1) / 2;
    plaintext = context->MakeCoefPackedPlaintext(message);
    users.push_back(context->KeyGen());
    sealed.push_back(context->Encrypt(users[0].publicKey, plaintext));
    for (size_t hop = 0; hop < params["hops"]; ++hop) {
      users.push_back(context->KeyGen());
      keys.push_back(context->ReKeyGen(users[hop].secretKey, users[hop + 1].publicKey));
      sealed.push_back(context->ReEncrypt(sealed[hop], keys[hop]));
    }
  }

  Plaintext decrypt(const KeyPair<DCRTPoly>& user, const Sealed& c) const {
    Plaintext out;
    context->Decrypt(user.secretKey, c, &out);
    return out;
  }
  bool is_message(const Plaintext& out) const {
    const std::vector<int64_t>& values = out->GetCoefPackedValue();
    return std::equal(values.begin(), values.end(), message.begin(), message.end(),
                      [&](int64_t a, int64_t b) { return (a - b) % p == 0; });
  }
  bool opens(size_t user, const Sealed& c) const { return is_message(decrypt(users[user], c)); }

  Context context;
  int64_t p;
  std::vector<int64_t> message;
  Plaintext plaintext;
  std::vector<KeyPair<DCRTPoly>> users;
  std::vector<EvalKey<DCRTPoly>> keys;
  std::vector<Sealed> sealed;
};

}  // namespace

Json measure_reencryption(const Json& job) {
  const Json params = with_wider_digits(job["params"]);
  if (params["k"] > MAX_MODULUS_SIZE)
    return skipped("this OpenFHE has primes of up to " + std::to_string(MAX_MODULUS_SIZE) +
                   " bits");
  Report report(job, 5);
  const Context context = make_context(params);
  const uint64_t q = context->GetModulus().ConvertToInt();
  report["params"] = params;
  report["params"].update({{"k", GetMSB(q)}, {"sigma", 3.19}});
  report["params"]["q"] = q >> 53 ? Json(std::to_string(q)) : Json(q);
  if (params != job["params"])
    report["notes"] = {"OpenFHE ran with as many digits, each one bit wider, to decrypt reliably"};

  std::mt19937_64 dice(std::hash<Json>()(job["seed"]) + job.value("round", 0));
  std::vector<Chain> chains;
  bool others_open = true;
  while (chains.size() < kInputs) {
    const Chain& chain = chains.emplace_back(context, params, dice);
    for (size_t user = 0; user < chain.users.size(); ++user)
      report.check("round_trip", chain.opens(user, chain.sealed[user]));
    others_open &= chain.opens(1, chain.sealed[0]);
  }
  report.check("wrong_key", !others_open);

  const auto time = [&](const char* op, auto run, auto is_right) {
    report.time(
        op, kInputs, [&](size_t i) { return run(chains[i]); },
        [&](size_t i, const auto& out) { return is_right(chains[i], out); });
  };
  time(
      "keygen", [&](const Chain&) { return context->KeyGen(); },
      [&](const Chain& c, const auto& user) {
        return c.is_message(c.decrypt(user, context->Encrypt(user.publicKey, c.plaintext)));
      });
  time(
      "rekeygen",
      [&](const Chain& c) { return context->ReKeyGen(c.users[0].secretKey, c.users[1].publicKey); },
      [&](const Chain& c, const auto& key) {
        return c.opens(1, context->ReEncrypt(c.sealed[0], key));
      });
  time(
      "encrypt",
      [&](const Chain& c) { return context->Encrypt(c.users[0].publicKey, c.plaintext); },
      [](const Chain& c, const Sealed& out) { return c.opens(0, out); });
  time(
      "reencrypt", [&](const Chain& c) { return context->ReEncrypt(c.sealed[0], c.keys[0]); },
      [](const Chain& c, const Sealed& out) { return c.opens(1, out); });
  time(
      "decrypt", [](const Chain& c) { return c.decrypt(c.users.back(), c.sealed.back()); },
      [](const Chain& c, const Plaintext& out) { return c.is_message(out); });
  return report.finish();
}
