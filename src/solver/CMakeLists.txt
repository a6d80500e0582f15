porograph_module(solver USES certificate)
