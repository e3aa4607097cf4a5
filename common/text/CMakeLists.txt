tickwire_library(text PRIVATE fmt::fmt)
