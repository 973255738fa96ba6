skep_layer(sql PUBLIC skep_model PRIVATE skep_observe PkgConfig::sqlite PkgConfig::pq PkgConfig::mariadb)
