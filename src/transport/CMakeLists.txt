porograph_module(transport USES case certificate LIBRARIES Eigen3::Eigen)
