#pragma once

#include "catalog/session.h"
#include "http/http.h"
#include "observe/metrics.h"

namespace skep::cli {

// Adds the gauges of the database pool and of locks. `session` must outlive `metrics`.
void AddServiceGauges(Metrics& metrics, const catalog::Session& session);

// Answers /healthz, /readyz and /metrics, and 404 for any other path.
http::Response AnswerMonitoring(const http::Request& request, const catalog::Session& session,
                                Metrics& metrics);

}  // namespace skep::cli
