skep_layer(store PUBLIC skep_sql PRIVATE skep_observe)
file(GLOB schema CONFIGURE_DEPENDS schema/*.sql)
skep_embed(skep_store schema ${schema})
