skep_layer(model PUBLIC skep_idl fmt::fmt Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
