// The schemes as Python calls them: on stored objects, with randomness from the operating system.
// Encryption is a key encapsulation here, and abebench.crypto adds the AEAD.
#pragma once

#include "abebench/schemes/fields.h"
#include "abebench/schemes/message.h"
#include "bind.h"
#include "driver/protocol/job.h"

namespace abebench::python {

using Pair = std::pair<Bytes, Bytes>;

enum class Role {
  public_key,
  master_key,
  secret_key,
  delegation,
  reencryption_key,
  ciphertext,
  signature
};

class Bound {
 public:
  virtual ~Bound() = default;
  // Which of the classes in abebench.crypto presents it.
  virtual std::string_view form() const = 0;
  // Throws FormatError unless the bytes are an object of that role.
  virtual void check(Role role, View bytes) = 0;
};

// What a key is for, or what a ciphertext is under. Each scheme reads the fields that it needs.
struct Label {
  bool operator==(const Label&) const = default;
  std::vector<bool> held() const {
    std::vector<bool> values;
    for (const int sign : signs) values.push_back(sign > 0);
    return values;
  }

  std::string text;                // A policy or an identity.
  std::vector<std::string> names;  // Attributes, or all those of a fixed universe.
  std::vector<int> signs;          // For each of a universe: 1 present, -1 absent, 0 either.
};

// Attribute-based and identity-based encryption.
class AuthorityScheme : public Bound {
 public:
  // The public key and the master key.
  virtual Pair setup() = 0;
  // Throws InvalidArgument for the master key of another authority.
  virtual Bytes keygen(View pub, View master, const Label& label) = 0;
  // The published way, where that differs: the secret key, and the master key if it has changed.
  virtual Pair keygen_as_published(View pub, View master, const Label& label) {
    return {keygen(pub, master, label), {}};
  }
  // A secret, and the ciphertext that holds it.
  virtual Pair encapsulate(View pub, const Label& label) = 0;
  // `label` is the key's, where the key does not hold it. Nothing if the policy is not satisfied.
  // Throws kem::Rejected.
  virtual std::optional<Bytes> decapsulate(View pub, View key, const Label& label, View c) = 0;
};

class ProxyScheme : public Bound {
 public:
  // The public key and the secret key.
  virtual Pair keygen() = 0;
  // What the delegatee gives to rekeygen. Nothing where that is the public key.
  virtual std::optional<Bytes> preprocess(View key) = 0;
  virtual Bytes rekeygen(View key, View delegatee) = 0;
  virtual Pair encapsulate(View pub) = 0;
  virtual Bytes reencrypt(View rekey, View c) = 0;
  virtual Bytes decapsulate(View key, View c) = 0;
};

class SignatureScheme : public Bound {
 public:
  virtual Pair keygen() = 0;
  virtual Bytes sign(View key, View message) = 0;
  virtual bool verify(View pub, View message, View signature) = 0;
};

// Keeps what was last made of some bytes, since a program mostly uses one key many times. What
// was made of a SecretBytes dies with it.
template <class Value>
class Last {
 public:
  Value& get(View bytes, auto make) {
    if (!cached_ || !cached_->value || bytes.size() != cached_->bytes.size() ||
        !same_bytes(bytes.data(), cached_->bytes.data(), bytes.size())) {
      cached_.reset();
      cached_ = cache_entry(bytes);
      cached_->value.reset(new Value(make()));
    }
    return *static_cast<Value*>(cached_->value.get());
  }
  Value& read(const auto& params, View bytes) {
    return get(bytes, [&] { return deserialise<Value>(params, bytes); });
  }

 private:
  std::shared_ptr<Cached> cached_;
};

// Checks an object of a scheme with an authority.
template <class Public, class Master, class Secret, class Ciphertext>
void check_role(const auto& params, Role role, View bytes) {
  if (role == Role::public_key)
    deserialise<Public>(params, bytes);
  else if (role == Role::master_key)
    deserialise<Master>(params, bytes);
  else if (role == Role::secret_key)
    deserialise<Secret>(params, bytes);
  else
    deserialise<Ciphertext>(params, bytes);
}

// A lattice scheme's random message, as the secret that it encapsulates.
inline Bytes to_secret(const Message& m) {
  struct Counts : ByteWriter<Counts> {
  } out;
  for (const auto value : m) out.count(value);
  return out.bytes();
}

// What a factory in driver/protocol/scheme_list.h returns.
using BoundPointer = std::unique_ptr<Bound>;

template <class Scheme>
BoundPointer make_bound(driver::Job& job) {
  return std::make_unique<Scheme>(job);
}

}  // namespace abebench::python
