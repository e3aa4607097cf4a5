tickwire_library(team PUBLIC Threads::Threads)
