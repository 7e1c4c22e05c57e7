#include "service/net/certificates.h"

#include <utility>

#include "proto/glue/status_macros.h"
#include "service/ops/log.h"

namespace tictactoe::service {

absl::StatusOr<std::unique_ptr<Certificates>> Certificates::Load(const std::string& cert,
                                                                 const std::string& key,
                                                                 const std::string& client_ca) {
  if (cert.empty() && key.empty() && client_ca.empty()) return std::unique_ptr<Certificates>();
  if (cert.empty() || key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls_cert and --tls_key");
  }
  std::unique_ptr<Certificates> certificates(new Certificates(cert, key, client_ca));
  RETURN_IF_ERROR(certificates->Read());
  return certificates;
}

void Certificates::Reread() {
  const SteadyTime now = std::chrono::steady_clock::now();
  if (now < next_reading_) return;
  next_reading_ = now + std::chrono::seconds(1);
  const absl::Status status = Read();
  if (std::exchange(last_reading_, status) == status || status.ok()) return;
  Log(Level::kWarning, "keeping the old TLS files", {{"cause", std::string(status.message())}});
}

std::shared_ptr<SSL_CTX> Certificates::context() const {
  const MutexLock lock(mutex_);
  return context_;
}

absl::Status Certificates::Read() {
  RETURN_IF_ERROR(files_.Reread());
  SSL_CTX* tls = files_.context().get();
  SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
  // A session could not outlive its context, and must not outlive the files that admitted it.
  SSL_CTX_set_options(tls, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_session_cache_mode(tls, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(tls, 0);
  if (checks_clients_) {
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  }
  const MutexLock lock(mutex_);
  context_ = files_.context();
  return absl::OkStatus();
}

}  // namespace tictactoe::service
