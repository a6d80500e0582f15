porograph_module(connectivity USES solver transport)
