skep_layer(thrift PUBLIC skep_catalog skep_net skep_observe)
