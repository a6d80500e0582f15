porograph_module()
