porograph_module(transport USES case graph LIBRARIES Eigen3::Eigen)
