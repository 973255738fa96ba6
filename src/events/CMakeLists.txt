skep_layer(events PUBLIC skep_model PRIVATE nlohmann_json::nlohmann_json)
