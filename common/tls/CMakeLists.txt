tickwire_library(tls PRIVATE OpenSSL::SSL)
