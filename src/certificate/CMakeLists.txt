porograph_module(certificate USES graph)
