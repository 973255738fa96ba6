#pragma once

#include "catalog/session.h"
#include "cli/options.h"
#include "fs/remote.h"
#include "observe/log.h"
#include "rest/front.h"
#include "sql/url.h"
#include "thrift/front.h"

namespace skep::cli {

struct ServeSettings {
  // Checks every value, and touches nothing.
  static ServeSettings From(const Options& options);

  sql::Url database;
  size_t pool_size = 0;
  catalog::Settings catalog;
  fs::RemoteSettings remote;
  thrift::Settings thrift;
  rest::Settings rest;
  std::string bind;
  uint16_t thrift_port = 0;
  uint16_t http_port = 0;
  size_t max_connections = 0;
  log::Level log_level = log::Level::kInfo;
};

std::vector<Option> ServeOptions();

}  // namespace skep::cli
