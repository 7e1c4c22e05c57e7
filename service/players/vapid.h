// The key by which a push service knows this server, and the signature of RFC 8292.
#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tictactoe::service {

class VapidKey {
 public:
  // A new private key on the curve P-256, as it is stored.
  static std::string Generate();
  static absl::StatusOr<VapidKey> FromStored(std::string_view der);

  // The uncompressed point, in base64url.
  std::string PublicKey() const;
  // The value of the Authorization header for a push service at the origin `audience`. `subject` is
  // an address at which its makers can learn who is posting.
  std::string Authorize(const std::string& audience, const std::string& subject,
                        absl::Time expiry) const;

 private:
  explicit VapidKey(std::shared_ptr<EVP_PKEY> key) : key_(std::move(key)) {}

  std::string Sign(const std::string& text) const;

  std::shared_ptr<EVP_PKEY> key_;
};

}  // namespace tictactoe::service
