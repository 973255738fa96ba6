skep_layer(observe PUBLIC skep_model PkgConfig::prometheus PRIVATE spdlog::spdlog nlohmann_json::nlohmann_json)
