skep_layer(store PUBLIC skep_sql)
file(GLOB schema CONFIGURE_DEPENDS schema/*.sql)
skep_embed(skep_store schema ${schema})
