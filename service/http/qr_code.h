// QR codes for the page's links. A link can hold a secret, so it comes as the body of a POST.
#pragma once

#include "service/http/messages.h"

namespace tictactoe::service {

// Text with a line for each row of modules: '#' for a dark one, and '.' for a light one.
HttpResponse QrCodeResponse(const HttpRequest& request);

}  // namespace tictactoe::service
