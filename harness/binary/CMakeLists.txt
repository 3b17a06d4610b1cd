perfcheck_layer(binary ${CMAKE_DL_LIBS})
