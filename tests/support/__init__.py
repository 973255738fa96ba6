"""The test rig: real database servers and Skep processes, all on loopback."""
