skep_layer(http PUBLIC skep_net PRIVATE Boost::headers skep_observe)
