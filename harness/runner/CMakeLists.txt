perfcheck_layer(runner perfcheck_formats perfcheck_record perfcheck_support ${CMAKE_DL_LIBS})
