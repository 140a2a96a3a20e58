# Prints the seconds that mirt takes to fit a model with its default options, and the log-likelihood.
# Arguments: a response file, and 2PL, 3PL, graded or gpcm.

suppressMessages(library(mirt))
arguments <- commandArgs(trailingOnly = TRUE)
answers <- read.csv(arguments[1], row.names = 1)
timing <- system.time(fit <- suppressMessages(mirt(answers, 1, arguments[2], verbose = FALSE)))
cat(timing[["elapsed"]], sprintf("%.3f", extract.mirt(fit, "logLik")), "\n")
