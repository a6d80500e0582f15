porograph_module(proposal USES case solver)
