#include "service/players/vapid.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "service/json/owned_json.h"

namespace tictactoe::service {
namespace {

constexpr size_t kCoordinateBytes = 32;

template <auto kFree, typename T>
auto Owned(T* pointer) {
  return std::unique_ptr<T, decltype(kFree)>(pointer, kFree);
}

const uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}
uint8_t* RoomIn(std::string& text) { return reinterpret_cast<uint8_t*>(text.data()); }

}  // namespace

std::string VapidKey::Generate() {
  const auto key = Owned<EVP_PKEY_free>(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  std::string der(std::max(i2d_PrivateKey(key.get(), nullptr), 0), '\0');
  uint8_t* out = RoomIn(der);
  i2d_PrivateKey(key.get(), &out);
  return der;
}

absl::StatusOr<VapidKey> VapidKey::FromStored(std::string_view der) {
  const uint8_t* in = BytesOf(der);
  EVP_PKEY* key = d2i_PrivateKey(EVP_PKEY_EC, nullptr, &in, std::ssize(der));
  if (key == nullptr) return absl::DataLossError("the key in the table push_key is damaged");
  return VapidKey({key, EVP_PKEY_free});
}

std::string VapidKey::PublicKey() const {
  std::string point(1 + 2 * kCoordinateBytes, '\0');
  EVP_PKEY_get_octet_string_param(key_.get(), OSSL_PKEY_PARAM_PUB_KEY, RoomIn(point), point.size(),
                                  nullptr);
  return absl::WebSafeBase64Escape(point);
}

std::string VapidKey::Authorize(const std::string& audience, const std::string& subject,
                                absl::Time expiry) const {
  const OwnedJson claims(json_pack("{s:s, s:I, s:s}", "aud", audience.c_str(), "exp",
                                   json_int_t{absl::ToUnixSeconds(expiry)}, "sub",
                                   subject.c_str()));
  const auto text = Owned<std::free>(json_dumps(claims.get(), JSON_COMPACT));
  const std::string token =
      absl::StrCat(absl::WebSafeBase64Escape(R"({"typ":"JWT","alg":"ES256"})"), ".",
                   absl::WebSafeBase64Escape(text.get()));
  return absl::StrCat("vapid t=", token, ".", absl::WebSafeBase64Escape(Sign(token)),
                      ", k=", PublicKey());
}

// OpenSSL gives the signature's two numbers in DER, and a JWT wants them side by side.
std::string VapidKey::Sign(const std::string& text) const {
  const auto context = Owned<EVP_MD_CTX_free>(EVP_MD_CTX_new());
  std::string der(EVP_PKEY_get_size(key_.get()), '\0');
  size_t size = der.size();
  EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get());
  EVP_DigestSign(context.get(), RoomIn(der), &size, BytesOf(text), text.size());

  const uint8_t* in = BytesOf(der);
  const auto numbers =
      Owned<ECDSA_SIG_free>(d2i_ECDSA_SIG(nullptr, &in, static_cast<int64_t>(size)));
  if (!numbers) return "";
  std::string signature(2 * kCoordinateBytes, '\0');
  BN_bn2binpad(ECDSA_SIG_get0_r(numbers.get()), RoomIn(signature), kCoordinateBytes);
  BN_bn2binpad(ECDSA_SIG_get0_s(numbers.get()), RoomIn(signature) + kCoordinateBytes,
               kCoordinateBytes);
  return signature;
}

}  // namespace tictactoe::service
