porograph_module(train USES generate proposal)
