porograph_module(LIBRARIES Eigen3::Eigen)
