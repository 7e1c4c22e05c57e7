// The server's TLS files, which both transports use.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "clients/tls/tls_files.h"
#include "service/base/clock.h"
#include "service/base/mutex.h"

namespace tictactoe::service {

class Certificates {
 public:
  // Null if no file is named, which is plain text. Fails if the files are unfit.
  static absl::StatusOr<std::unique_ptr<Certificates>> Load(const std::string& cert,
                                                            const std::string& key,
                                                            const std::string& client_ca);

  // Takes up renewed files, at most once a second. Unfit ones are logged, and the last good stay.
  // It and `files` are for one thread.
  void Reread();
  const TlsFiles& files() const { return files_; }

  // For a new connection. Any thread may call it.
  std::shared_ptr<SSL_CTX> context() const;
  bool checks_clients() const { return checks_clients_; }

 private:
  Certificates(const std::string& cert, const std::string& key, const std::string& client_ca)
      : files_(cert, key, client_ca), checks_clients_(!client_ca.empty()) {}

  absl::Status Read();

  TlsFiles files_;
  const bool checks_clients_;
  SteadyTime next_reading_;
  absl::Status last_reading_;
  mutable Mutex mutex_;
  std::shared_ptr<SSL_CTX> context_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
