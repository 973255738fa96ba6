skep_layer(model PUBLIC skep_idl fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
