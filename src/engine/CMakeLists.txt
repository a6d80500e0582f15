porograph_module(engine USES solver proposal transport)
