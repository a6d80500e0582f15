porograph_module(proposal USES case solver nn LIBRARIES Eigen3::Eigen)
porograph_embed(porograph_proposal paper_network ${PROJECT_SOURCE_DIR}/models/paper.safetensors)
