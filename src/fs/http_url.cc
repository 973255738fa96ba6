#include "fs/http_url.h"

#include <algorithm>

#include "model/error.h"
#include "model/text.h"

namespace skep::fs {
namespace {

bool IsWordCharacterOr(std::string_view others, char c) {
  return IsWordCharacter(c) || others.find(c) != others.npos;
}

std::string EncodeAllBut(std::string_view kept, std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (IsWordCharacterOr(kept, c)) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

}  // namespace

std::optional<HttpUrl> HttpUrl::Parse(std::string_view text) {
  const size_t separator = text.find("://");
  if (separator == text.npos) return std::nullopt;
  const std::string_view rest = text.substr(separator + 3);
  HttpUrl url{.scheme = Lower(text.substr(0, separator)),
              .authority = Lower(rest.substr(0, rest.find('/')))};
  url.target = rest.substr(url.authority.size());
  const bool is_valid =
      (url.scheme == "http" || url.scheme == "https") && !url.Host().empty() &&
      std::ranges::all_of(url.authority, [](char c) { return IsWordCharacterOr("-.:[]", c); }) &&
      std::ranges::none_of(url.target, IsSpace);
  return is_valid ? std::optional(url) : std::nullopt;
}

HttpUrl HttpUrl::ParseBase(std::string_view text, std::string_view setting) {
  std::optional<HttpUrl> url = Parse(text);
  if (!url || url->target.find_first_of("?#") != std::string::npos) {
    Fail(ErrorKind::kRefused, "{} must look like http://host:port or https://host", setting);
  }
  while (url->target.ends_with('/')) url->target.pop_back();
  return *url;
}

std::string_view HttpUrl::Host() const { return HostOf(authority); }

bool HttpUrl::IsLoopback() const {
  const std::string_view host = Host();
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos);
}

std::string_view HostOf(std::string_view authority) {
  return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

std::string EncodePath(std::string_view path) { return EncodeAllBut("-.~/", path); }

std::string EncodeQuery(const HttpFields& fields) {
  std::string query;
  for (const auto& [name, value] : fields) {
    if (!query.empty()) query += '&';
    query += EncodeAllBut("-.~", name) + "=" + EncodeAllBut("-.~", value);
  }
  return query;
}

}  // namespace skep::fs
