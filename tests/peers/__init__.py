"""Real JVM peers, installed by package name on first use and run on loopback."""
