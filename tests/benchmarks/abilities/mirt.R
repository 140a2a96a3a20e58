# Prints the seconds that mirt takes to fit three abilities with its default options, and the log-likelihood.
# Argument: a response file.

suppressMessages(library(mirt))
answers <- read.csv(commandArgs(trailingOnly = TRUE)[1], row.names = 1)
timing <- system.time(fit <- suppressMessages(mirt(answers, 3, "2PL", verbose = FALSE)))
cat(timing[["user.self"]] + timing[["sys.self"]], sprintf("%.3f", extract.mirt(fit, "logLik")), "\n")
