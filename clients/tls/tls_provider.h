// Hands checked TLS files to gRPC.
#pragma once

#include <grpcpp/security/tls_certificate_provider.h>

#include "clients/tls/tls_files.h"

namespace tictactoe {

// Only after a Reread that succeeded. `files` must outlive the provider.
inline std::shared_ptr<grpc::experimental::CertificateProviderInterface> NewProvider(
    const TlsFiles& files) {
  return std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
      files.PathOfCopy(TlsFiles::kKey), files.PathOfCopy(TlsFiles::kCert),
      files.PathOfCopy(TlsFiles::kCa), /*refresh_interval_sec=*/1);
}

}  // namespace tictactoe
