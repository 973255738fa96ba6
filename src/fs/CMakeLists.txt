skep_layer(fs PUBLIC skep_model PRIVATE skep_observe)
