skep_layer(rest PUBLIC skep_catalog skep_http skep_observe PRIVATE PkgConfig::crypto)
