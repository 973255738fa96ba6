#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace skep::net {

// The peer went away, stalled, or broke its protocol. Only this connection is lost.
class ConnectionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Owns one blocking TCP socket.
class Socket {
 public:
  Socket() = default;
  Socket(int descriptor, std::string peer) : descriptor_(descriptor), peer_(std::move(peer)) {}
  Socket(Socket&& other) noexcept;
  Socket& operator=(Socket&& other) noexcept;
  ~Socket();

  // How long one Read, and one stalled Write, may wait before it throws ConnectionError.
  void SetTimeouts(std::chrono::seconds read, std::chrono::seconds write) const;

  // Reads at least one byte, or returns 0 at the end of the stream.
  size_t Read(std::span<char> buffer) const;
  void Write(std::string_view bytes) const;

  // May be called from another thread, to end a blocked Read, or any blocked call.
  void StopReading() const;
  void Stop() const;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& peer() const { return peer_; }

 private:
  int descriptor_ = -1;
  std::string peer_;
};

// Tries each address of `host`. Throws Error, naming the address and the cause.
Socket Connect(const std::string& host, uint16_t port, std::chrono::seconds timeout);

class Listener {
 public:
  // Port 0 takes any free port. Throws Error, naming the address and the cause.
  Listener(const std::string& host, uint16_t port);

  // Returns a socket with descriptor -1 once Stop has been called.
  [[nodiscard]] Socket Accept() const;
  void Stop() const { socket_.Stop(); }

  [[nodiscard]] uint16_t port() const { return port_; }

 private:
  Socket socket_;
  uint16_t port_ = 0;
};

}  // namespace skep::net
