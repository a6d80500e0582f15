porograph_module(case USES core)
