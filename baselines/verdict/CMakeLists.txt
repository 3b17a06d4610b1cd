perfcheck_layer(verdict perfcheck_record fmt::fmt)
