porograph_module(train USES deck engine generate proposal)
