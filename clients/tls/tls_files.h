// Certificates and keys that may be renewed in place while they are in use.
#pragma once

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>
#include <string>

#include "absl/status/status.h"

namespace tictactoe {

// gRPC rereads its files every second, but aborts on one that is empty or half written. So it is
// given copies in memory, which change only to a set that has been checked.
class TlsFiles {
 public:
  enum Part : uint8_t { kCert, kKey, kCa };

  // `cert` and `key` are both given or both empty. `ca` may be empty.
  TlsFiles(const std::string& cert, const std::string& key, const std::string& ca)
      : paths_{cert, key, ca} {}

  // Takes the files as they are now. If they are unfit, it says why and keeps the last good ones.
  // For one thread at a time.
  absl::Status Reread() {
    const Copies fresh;
    for (size_t part = 0; part < paths_.size(); ++part) {
      if (!paths_[part].empty() && !fresh[part].Fill(paths_[part])) {
        return absl::InvalidArgumentError(paths_[part] + ": " + std::strerror(errno));
      }
    }
    std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
    if (absl::Status status = Load(fresh, context.get()); !status.ok()) return status;
    context_ = std::move(context);
    for (size_t part = 0; part < paths_.size(); ++part) copies_[part].Become(fresh[part]);
    return absl::OkStatus();
  }

  // These two give the files as of the last Reread that succeeded. The path of a part that was not
  // given is empty.
  std::string PathOfCopy(Part part) const {
    return paths_[part].empty() ? "" : copies_[part].path();
  }
  const std::shared_ptr<SSL_CTX>& context() const { return context_; }

 private:
  class Copy {
   public:
    Copy() : fd_(memfd_create("tls", MFD_CLOEXEC)) {}
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy() { close(fd_); }

    // If it fails, `errno` says why.
    bool Fill(const std::string& source) const {
      constexpr size_t kMaxBytes = 16 << 20;
      const int file = open(source.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
      if (file < 0) return false;
      const bool copied = sendfile(fd_, file, nullptr, kMaxBytes) >= 0;
      close(file);
      return copied;
    }
    void Become(const Copy& other) const { dup3(other.fd_, fd_, O_CLOEXEC); }
    std::string path() const { return "/proc/self/fd/" + std::to_string(fd_); }

   private:
    const int fd_;
  };
  using Copies = std::array<Copy, 3>;

  absl::Status Load(const Copies& copies, SSL_CTX* tls) const {
    SSL_CTX_set_default_passwd_cb(tls, [](char*, int, int, void*) { return 0; });
    const auto unfit = [&](Part part, const std::string& expected) {
      ERR_clear_error();
      return absl::InvalidArgumentError(paths_[part] + ": expected " + expected);
    };
    if (!paths_[kCert].empty()) {
      if (SSL_CTX_use_certificate_chain_file(tls, copies[kCert].path().c_str()) != 1) {
        return unfit(kCert, "a PEM certificate");
      }
      if (SSL_CTX_use_PrivateKey_file(tls, copies[kKey].path().c_str(), SSL_FILETYPE_PEM) != 1 ||
          SSL_CTX_check_private_key(tls) != 1) {
        return unfit(kKey, "the unencrypted PEM key of --tls_cert");
      }
    }
    if (!paths_[kCa].empty() && SSL_CTX_load_verify_file(tls, copies[kCa].path().c_str()) != 1) {
      return unfit(kCa, "PEM certificates");
    }
    return absl::OkStatus();
  }

  const std::array<std::string, 3> paths_;
  const Copies copies_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace tictactoe
