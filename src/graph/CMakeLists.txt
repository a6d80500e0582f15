porograph_module(graph USES core)
