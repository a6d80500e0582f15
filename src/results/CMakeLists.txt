porograph_module(results USES case)
